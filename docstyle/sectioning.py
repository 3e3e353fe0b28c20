"""Divide a document's content among its headings."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from docstyle.document import Block, Document
from docstyle.headings.numbers import is_label
from docstyle.results import Heading, Section


class Placed(NamedTuple):
    """A heading among the document's blocks."""

    heading: Heading
    rows: range
    label: str = ""  # "Chapter 2", where that stands on a line of its own; `rows` then begins with it


def _labels(block: Block, heading: Block) -> bool:
    stands_out = block.look == heading.look or block.look.bold or block.text.isupper()
    return stands_out and not (block.cell or block.in_contents or heading.new_page) and is_label(block.shown)


def place(document: Document, headings: Sequence[Heading]) -> list[Placed]:
    blocks, rows_of = document.blocks, dict[int, list[int]]()
    for row, block in enumerate(blocks):
        if block.text:
            rows_of.setdefault(block.paragraph, []).append(row)
    found: list[Placed] = []
    for heading in headings:
        rows = [row for row in rows_of[heading.paragraph] if heading.line in (None, blocks[row].line)]
        free = rows[0] > (found[-1].rows[-1] + 1 if found else 0)
        label = blocks[rows[0] - 1].shown if free and _labels(blocks[rows[0] - 1], blocks[rows[0]]) else ""
        found.append(Placed(heading, range(rows[0] - bool(label), rows[-1] + 1), label))
    return found


def extras_by_row(document: Document) -> dict[int, list[str]]:
    """An extra goes with its line, or with the last one before it; -1 is before them all."""
    places, found = [(block.paragraph, block.line or 0) for block in document.blocks], dict[int, list[str]]()
    for extra in document.extras:
        found.setdefault(bisect_right(places, (extra.paragraph, extra.line)) - 1, []).append(extra.shown)
    return found


def _passages(blocks: Sequence[Block], rows: range, extras: dict[int, list[str]]) -> Iterator[str]:
    """A passage is a line, or a row of a table. Generated contents lists and automatic numbers are left out."""

    def passage(row: int) -> object:
        return cell[:2] if (cell := blocks[row].cell) else row

    tables = set()
    for _, group in groupby(rows, passage):
        own = [
            (blocks[row].cell, ["" if blocks[row].in_contents else blocks[row].text, *extras.get(row, ())])
            for row in group
        ]
        first = own[0][0]
        cells: list[list[str]] = [[] for _ in range(first.columns if first else 1)]
        for cell, parts in own:
            cells[cell.column if cell else 0] += parts
        if first and first.row == 0 and first.table not in tables:
            tables.add(first.table)
            yield f"[table: {first.rows} row{'s' * (first.rows > 1)}]"
        text = " ".join(" | ".join(" ".join(parts) for parts in cells).split())
        if text:
            yield text


def divide(document: Document, placed: Sequence[Placed]) -> tuple[Section, ...]:
    """The first section is whatever comes before the first heading, and may be empty."""
    blocks, extras = document.blocks, extras_by_row(document)
    ends = [one.rows.start for one in placed] + [len(blocks)]
    sections = [_section((), None, [*extras.get(-1, ()), *_passages(blocks, range(ends[0]), extras)])]
    path: list[Heading] = []
    for (heading, rows, _), end in zip(placed, ends[1:], strict=True):
        path = [*(above for above in path if above.level < heading.level), heading]
        of_heading = [extra for row in rows for extra in extras.get(row, ())]
        passages = [*of_heading, *_passages(blocks, range(rows.stop, end), extras)]
        sections.append(_section(tuple(above.text for above in path), heading, passages))
    return tuple(sections)


def _section(path: tuple[str, ...], heading: Heading | None, passages: list[str]) -> Section:
    text = "\n".join(passages)
    return Section(path, heading, text, hashlib.sha256(text.encode()).hexdigest())
