"""Recognise a contents list that was typed by hand."""

import re
from collections.abc import Collection, Sequence

from docstyle.document import Block
from docstyle.headings.numbers import split_number

_LEAST_ENTRIES = 3
_PAGE = re.compile(r"(?:\t|[.…_·]{2}| {2}|(?<=\S) (?=\d))[\s.…_·]*(?:\d{1,4}|[ivxlc]{1,6})$")
_TITLE = re.compile(
    r"(table of )?contents?|(table des )?mati[eè]res|sommaire|inhalt\w*|inhoud\w*|[ií]nd(ice|ex)\b.*|contenidos?|"
    r"sum[aá]rio|sommario|innehåll\w*|indhold\w*|sisäl\w+|spis treści|obsah|tartalom\w*|cuprins|içindekiler|daftar isi|"
    r"mục lục|kazalo.*|sadržaj|turinys|содержание|оглавление|зміст|съдържание|садржај|περιεχόμενα|الفهرس|المحتويات|"
    r"สารบัญ|目\s*[录錄次]|목\s*차|차\s*례",
    re.IGNORECASE,
)


def is_contents_title(text: str) -> bool:
    return _TITLE.fullmatch(text.strip(" :")) is not None


def _words(text: str) -> str:
    return "".join(filter(str.isalpha, split_number(text)[1].casefold()))


def typed_contents(blocks: Sequence[Block], headings: Collection[int]) -> list[int]:
    """The paragraphs of the longest list that names later headings; `headings` are paragraphs too.

    Its text will be deleted, so each line must name a heading or end in a page number, and most must do the first.
    Without page numbers it needs a title such as "Contents", for an agenda is not a contents list.
    """
    last = {_words(block.shown): row for row, block in enumerate(blocks) if block.paragraph in headings}
    lists: list[list[tuple[int, bool, bool]]] = [[]]
    for row, block in enumerate(blocks):
        paged = _PAGE.search(block.text[-60:]) is not None
        words = _words(_PAGE.sub("", block.shown) if paged else block.shown) if len(block.text) < 300 else ""
        names = bool(words) and last.get(words, -1) > row
        plain = not (block.cell or block.boxed or block.has_object or block.in_contents or block.paragraph in headings)
        if plain and words and (names or paged):
            lists[-1].append((row, names, paged))
        elif lists[-1]:
            lists.append([])

    def is_contents(entries: list[tuple[int, bool, bool]]) -> bool:
        rows, names, paged = zip(*entries, strict=True)
        outside = [blocks[row] for row in (rows[0] - 1, rows[-1] + 1) if 0 <= row < len(blocks)]
        whole = not {block.paragraph for block in outside} & {blocks[row].paragraph for row in rows}
        titled = rows[0] > 0 and is_contents_title(blocks[rows[0] - 1].text)
        return whole and sum(names) >= max(_LEAST_ENTRIES, len(rows) / 2) and (titled or sum(paged) > len(rows) / 2)

    best = max((entries for entries in lists if entries and is_contents(entries)), key=len, default=[])
    return sorted({blocks[row].paragraph for row, _, _ in best})
