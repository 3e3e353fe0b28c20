"""Documents with their right outlines: from a labels file, or from their own heading styles."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from docstyle.api import read
from docstyle.document import DEEPEST_LEVEL, Document
from docstyle.errors import DocstyleError, about
from docstyle.files import Source, name_of
from docstyle.headings.evidence import LONGEST_HEADING

_KINDS = ("headings", "title", "maybe")


class Entry(NamedTuple):
    text: str
    paragraph: int
    line: int | None = None
    level: int = 0


@dataclass(frozen=True)
class Example:
    name: str
    document: Document
    headings: tuple[Entry, ...]
    title: tuple[Entry, ...] = ()
    maybe: tuple[Entry, ...] = ()  # lines that editors would disagree on
    owner: str = ""  # documents of one owner stay on one side of every split
    fields: dict[str, Any] = field(default_factory=dict)  # fold, genre, language and whatever else the labels say


def _entries(record: dict[str, Any], name: str) -> tuple[Entry, ...]:
    entries = tuple(Entry(e["text"], e["paragraph"], e.get("line"), e.get("level", 0)) for e in record[name])
    for text, paragraph, line, level in entries:
        if not (isinstance(text, str) and isinstance(paragraph, int) and isinstance(line, int | None)):
            raise TypeError
        if name == "headings" and level not in range(1, DEEPEST_LEVEL + 1):
            raise ValueError
    return tuple(sorted(entries, key=lambda entry: (entry.paragraph, entry.line or 0)))


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


def _labelled(line: bytes, number: int, folder: Path, names: Collection[str]) -> Example | None:
    try:
        record = json.loads(line)
        name = Path(record["file"])
        headings, title, maybe = (_entries({"title": (), "maybe": (), **record}, kind) for kind in _KINDS)
        owner = record.get("source", {}).get("repo", str(name)).partition("/")[0]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise DocstyleError(
            f'line {number} is not a label; write one JSON object on each line, in UTF-8, with "file" and "headings", '
            'each heading with "text", "paragraph" and a "level" from 1 to 9'
        ) from None
    if names and name.name not in names:
        return None
    document = read(folder / "docx" / name if (folder / "docx" / name).exists() else folder / name)
    texts: dict[int, str] = {}
    for block in document.blocks:
        texts[block.paragraph] = texts.get(block.paragraph, "") + _letters(block.shown)
    for entry in headings:
        if entry.paragraph not in texts or _letters(entry.text) not in texts[entry.paragraph]:
            raise DocstyleError(
                f'line {number}: {name} has no "{entry.text}" at paragraph {entry.paragraph}; label it afresh'
            )
    return Example(str(name), document, headings, title, maybe, owner, record)


def from_labels(path: Path, names: Collection[str] = ()) -> list[Example]:
    """The documents lie in `docx/` beside the labels, or beside them directly. `names` chooses some of them."""
    with about(str(path)):
        lines = enumerate(path.read_bytes().splitlines(), 1)
        found = [one for number, line in lines if line.strip() and (one := _labelled(line, number, path.parent, names))]
        if missing := set(names) - {Path(example.name).name for example in found}:
            raise DocstyleError(f"has no label for {min(missing)}; add one, or leave that document out")
        if not found:
            raise DocstyleError("has no labels; write one JSON object on each line")
        return found


def from_styles(source: Source) -> Example:
    """Take a document's heading styles as its labels."""
    document = read(source)
    firsts = {block.paragraph: block for block in reversed(document.blocks) if block.text and not block.in_contents}
    lines = [
        (b, Entry(" ".join(b.text.split()), b.paragraph, b.line, b.markup.level)) for b in reversed(firsts.values())
    ]
    headings = tuple(entry for _, entry in lines if entry.level and len(entry.text) <= LONGEST_HEADING)
    title = tuple(entry for block, entry in lines if block.markup.style in ("title", "subtitle") and not entry.level)
    name = name_of(source) or ""
    return Example(name, document, headings, title, owner=name)


def deal(examples: Sequence[Example], parts: int) -> dict[str, int]:
    """A part for each owner, such that the parts hold about as many documents."""
    sizes, dealt = [0] * parts, {}
    for owner, count in Counter(example.owner for example in examples).most_common():
        dealt[owner] = sizes.index(min(sizes))
        sizes[dealt[owner]] += count
    return dealt
