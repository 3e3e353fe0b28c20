"""Cutting runs at character positions, and making new runs, fields and bookmarks."""

import copy
from collections.abc import Iterator

from docstyle.word.draft import Draft
from docstyle.word.paragraphs import Paragraph
from docstyle.word.xml import Element, Names

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def seen_text(paragraph: Paragraph) -> str:
    return "".join(text for text, _, seen, _ in paragraph.pieces if seen)


def _pieces_between(paragraph: Paragraph, start: int, end: int) -> Iterator[tuple[Element, int, int]]:
    """The elements that hold this stretch of `seen_text`, and the stretch within each."""
    position = 0
    for text, _, seen, element in paragraph.pieces:
        if seen and text and position < end and position + len(text) > start:
            yield element, max(start - position, 0), min(end - position, len(text))
        position += len(text) * seen


def is_plain(w: Names, paragraph: Paragraph, start: int, end: int) -> bool:
    """Whether the stretch is ordinary text of one look: in no link, field, control or revision."""
    own, depth, outside = {element for element, _, _ in _pieces_between(paragraph, start, end)}, 0, set()
    for run in paragraph.element.iterchildren(w.r):
        for child in run:
            depth += {"begin": 1, "end": -1}.get(child.get(w.fldCharType, ""), 0)
            if depth <= 0 and child.tag in (w.t, w.tab) and w.child(w.child(run, "rPr"), "rPrChange") is None:
                outside.add(child)
    looks = [it.properties for _, it, _, element in paragraph.pieces if element in own]
    return own <= outside and not paragraph.in_contents and all(look == looks[0] for look in looks)


def set_text(element: Element, text: str) -> None:
    element.text = text
    element.set(_SPACE, "preserve")


def _start_run_at(draft: Draft, element: Element | None) -> None:
    run = None if element is None else element.getparent()
    if (
        element is not None
        and run is not None
        and any(it.tag != draft.w.rPr for it in element.itersiblings(preceding=True))
    ):
        run.addnext(twin := run.makeelement(run.tag))
        twin.extend([*map(copy.deepcopy, run.iterchildren(draft.w.rPr)), element, *element.itersiblings()])
        draft.revisions.divided(run, twin)


def isolate(draft: Draft, paragraph: Paragraph, start: int, end: int) -> list[Element]:
    """Runs that hold just this plain stretch. Several stretches of one paragraph must be taken from the last back."""
    runs = []
    for element, first, last in list(_pieces_between(paragraph, start, end)):
        text = element.text or ""
        for cut in (last, first):
            if 0 < cut < len(text):
                element.addnext(rest := element.makeelement(element.tag))
                set_text(rest, (element.text or "")[cut:])
                set_text(element, text[:cut])
                element = rest if cut == first else element
        _start_run_at(draft, element.getnext())
        _start_run_at(draft, element)
        runs.append(next(element.iterancestors()))
    return runs


def add_run(w: Names, parent: Element, look: Element | None = None) -> Element:
    run = w.add(parent, "r")
    run.extend([] if look is None else [copy.deepcopy(look)])
    return run


def add_text(w: Names, parent: Element, text: str, look: Element | None = None) -> Element:
    run = add_run(w, parent, look)
    for index, part in enumerate(text.split("\t")):
        if index:
            w.add(run, "tab")
        if part:
            set_text(w.add(run, "t"), part)
    return run


def open_field(w: Names, parent: Element, code: str, look: Element | None = None, **flags: str) -> list[Element]:
    """Its result comes next, and then `close_field`."""
    runs = [add_run(w, parent, look) for _ in range(3)]
    w.add(runs[0], "fldChar", fldCharType="begin", **flags)
    set_text(w.add(runs[1], "instrText"), f" {code} ")
    w.add(runs[2], "fldChar", fldCharType="separate")
    return runs


def close_field(w: Names, parent: Element, look: Element | None = None) -> Element:
    w.add(run := add_run(w, parent, look), "fldChar", fldCharType="end")
    return run


class Bookmarks:
    """Hidden bookmarks around whole paragraphs. Their names are ours, never the document's text."""

    def __init__(self, draft: Draft, prefix: str) -> None:
        self._draft, self._prefix, w = draft, prefix, draft.w
        starts = (start for story in draft.package.stories() for start in story.iter(w.bookmarkStart))
        self._taken = {start.get(w.name, "") for start in starts}

    def around(self, paragraph: Element) -> str:
        w = self._draft.w
        for start in paragraph.iterchildren(w.bookmarkStart):
            if (name := start.get(w.name, "")).startswith(self._prefix) and name[len(self._prefix) :].isdecimal():
                return name
        number = self._draft.revisions.new_id()
        name = f"{self._prefix}9{number:0>8}"
        while name in self._taken:
            name += "0"
        paragraph.insert(w.child(paragraph, "pPr") is not None, w.add(paragraph, "bookmarkStart", id=number, name=name))
        w.add(paragraph, "bookmarkEnd", id=number)
        return name
