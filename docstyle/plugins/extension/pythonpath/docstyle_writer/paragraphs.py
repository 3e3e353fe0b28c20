"""Writer's paragraphs in reading order, with their text as a reader sees it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any


def items(container: Any) -> Iterator[Any]:
    enumeration = container.createEnumeration()
    while enumeration.hasMoreElements():
        yield enumeration.nextElement()


def flow(text: Any) -> Iterator[Any]:
    """Those in tables too."""
    for part in items(text):
        if part.supportsService("com.sun.star.text.TextTable"):
            for name in part.CellNames:
                yield from flow(part.getCellByName(name))
        else:
            yield part


def in_frames(document: Any) -> Iterator[Any]:
    for name in document.TextFrames.ElementNames:
        yield from flow(document.TextFrames.getByName(name))


def texts(paragraphs: Iterable[Any]) -> list[str]:
    """Without note marks and tracked deletions, which may run on from one paragraph to the next."""
    found, deleted = [], False
    for paragraph in paragraphs:
        parts = []
        for portion in items(paragraph):
            kind = portion.TextPortionType
            if kind == "Redline":
                deleted = portion.IsStart if portion.RedlineType == "Delete" else deleted
            elif kind != "Footnote" and not deleted:
                parts.append(portion.String)
        found.append("".join(parts))
    return found
