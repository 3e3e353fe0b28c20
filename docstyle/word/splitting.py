"""Split a heading off the paragraph that it shares with body text, so that each line stays where it was."""

import copy
from collections.abc import Collection
from typing import NamedTuple

from docstyle.word.appearance import without
from docstyle.word.formatting import properties_of
from docstyle.word.paragraphs import LINE_BREAK, PAGE_BREAK, Paragraph, Piece
from docstyle.word.properties import ON, PARAGRAPH_ORDER, Properties
from docstyle.word.reading import line_text, split_lines
from docstyle.word.xml import Element, Names


class Part(NamedTuple):
    """One of the paragraphs that a paragraph became, and how it must look."""

    element: Element
    properties: Properties
    replaced: Piece | None  # the break that its paragraph mark stands for


def breaks_around(paragraph: Paragraph, line: int) -> dict[int, Piece]:
    """The breaks that part a line from other text, by the line that each ends."""
    lines = split_lines(paragraph)
    worded = [number for number, pieces in enumerate(lines) if line_text(pieces)]
    ends = [line - 1] * (line > worded[0]) + [line] * (line < worded[-1])
    return {end: lines[end][-1] for end in ends}


def obstacle(w: Names, paragraph: Paragraph, breaks: Collection[Piece]) -> str | None:
    """Why the paragraph cannot be split at these breaks without harm, if so."""
    if paragraph.holder is not None and any(
        True for _ in paragraph.holder.iter(w.pPrChange, w.ins, w.qualified("del"))
    ):
        return "its paragraph has a tracked change"
    order = {element: place for place, element in enumerate(paragraph.element.iter())}
    for kind, _, _, element in breaks:
        if kind != LINE_BREAK and (kind != PAGE_BREAK or paragraph.place.cell or paragraph.place.boxed):
            return "a column or page break parts it from the other text"
        wrappers = [above.tag for above in element.iterancestors() if above in order][1:-1]
        marks = [mark.get(w.fldCharType) for mark in paragraph.element.iter(w.fldChar) if order[mark] < order[element]]
        if not {w.hyperlink, w.smartTag}.issuperset(wrappers) or marks.count("begin") > marks.count("end"):
            return "its line break is inside a field, a content control or a tracked change"
        floating = [*paragraph.element.iter("{*}anchor")]
        floating += [
            shape for shape in paragraph.element.iterfind(f".//{w.pict}/*") if "absolute" in shape.get("style", "")
        ]
        if any(order[shape] > order[element] for shape in floating):
            return "a floating picture is positioned from the top of its paragraph"
    return None


def _cut(w: Names, paragraph: Element, at: Element) -> Element:
    """Remove the break `at`, and move all that follows it to a new paragraph."""
    moved, node = None, at
    while node is not paragraph:
        parent = node.getparent()
        assert parent is not None
        twin = parent.makeelement(parent.tag, {} if parent is paragraph else dict(parent.attrib))
        content = [*([] if moved is None else [moved]), *node.itersiblings()]
        twin.extend([*map(copy.deepcopy, parent.iterchildren(w.pPr, w.rPr, w.smartTagPr)), *content])
        moved, node = twin if content or parent is paragraph else None, parent
    run = at.getparent()
    assert moved is not None and run is not None
    paragraph.addnext(moved)
    run.remove(at)
    return moved


def _take_mark_from(w: Names, paragraph: Element, run_holder: Element | None) -> None:
    holder = properties_of(w, paragraph)
    w.remove(holder, "rPr")
    if run_holder is not None:
        mark = copy.deepcopy(run_holder)
        w.remove(mark, "rPrChange")
        w.insert(holder, mark, PARAGRAPH_ORDER)


def split(w: Names, paragraph: Paragraph, appearance: Properties, breaks: list[Piece]) -> list[Part]:
    """Cut at each break, in order. The caller gives each part its paragraph properties."""
    parts: list[Part] = []
    element, wanted = paragraph.element, appearance
    for piece in breaks:
        run_holder = w.child(piece[3].getparent(), "rPr")
        rest = _cut(w, element, piece[3])
        w.remove(w.child(element, "pPr"), "sectPr")
        if parts or paragraph.item is None:  # a mark sets the height of its line, but also the look of its number
            _take_mark_from(w, element, run_holder)
        held = "keepLines" in appearance and piece[0] == LINE_BREAK
        parts.append(Part(element, without(wanted, "spacing/after") | ({"keepNext": ON} if held else {}), piece))
        element = rest
        wanted = without(appearance, "spacing/before", "ind/firstLine", "numPr/", "pageBreakBefore")
        if piece[0] == PAGE_BREAK:
            wanted["pageBreakBefore"] = ON
    return [*parts, Part(element, wanted, None)]
