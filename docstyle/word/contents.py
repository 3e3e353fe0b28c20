"""Write a contents field with its entries filled in. Page numbers are left for the word processor to work out."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from docstyle.word import properties, runs
from docstyle.word.draft import Draft
from docstyle.word.looks import points
from docstyle.word.paragraphs import BREAKS, NOTE, OBJECT, Paragraph
from docstyle.word.properties import value
from docstyle.word.verification import Intent
from docstyle.word.xml import Element

_CODE = 'TOC \\o "1-3" \\h \\z \\u'
_OF_OTHER_THINGS = re.compile(r"\\[acb]\b", re.IGNORECASE)  # figures, tables, or a bookmarked part
_RANGE = re.compile(r'\\o\s*"?(\d)\s*-\s*(\d)', re.IGNORECASE)
_STYLES = re.compile(r'\\t\s*"([^"]*)"', re.IGNORECASE)
_DEFAULT_WIDTH = 468  # points of text on a Letter page


class Field(NamedTuple):
    code: str
    runs: list[Element]  # from its beginning to its end
    paragraphs: list[Element]


class Entry(NamedTuple):
    level: int
    number: str
    text: str
    target: Element


def _paragraph_of(draft: Draft, element: Element) -> Element:
    return next(element.iterancestors(draft.w.p), element)


def _is_deleted(draft: Draft, run: Element) -> bool:
    return next(run.iterancestors(draft.w.qualified("del"), draft.w.moveFrom), None) is not None


def existing_field(draft: Draft) -> Field | None:
    """The first table of headings."""
    w, depth, code, found = draft.w, 0, "", list[Element]()
    for run in draft.package.xml(draft.package.main).iter(w.r):
        kinds = [mark.get(w.fldCharType) for mark in run.iterchildren(w.fldChar)]
        if (depth or "begin" in kinds) and _paragraph_of(draft, run) in draft.shown and not _is_deleted(draft, run):
            found.append(run)
            depth += kinds.count("begin")
            code += "".join(part.text or "" for part in run.iterchildren(w.instrText)) if depth == 1 else ""
            if (depth := max(depth - kinds.count("end"), 0)) == 0:
                lists_headings = re.search(
                    r"\\[otu]\b|^\s*TOC\s*$", code, re.IGNORECASE
                ) and not _OF_OTHER_THINGS.search(code)
                if code.upper().split()[:1] == ["TOC"] and lists_headings:
                    order = list(draft.shown)
                    first, last = (order.index(_paragraph_of(draft, found[end])) for end in (0, -1))
                    return Field(code.strip(), found, order[first : last + 1])
                code, found = "", []
    return None


def _text(paragraph: Paragraph) -> str:
    return " ".join(
        "".join(" " if c in BREAKS else c for c in runs.seen_text(paragraph) if c not in (OBJECT, NOTE)).split()
    )


def _entries(draft: Draft, code: str) -> list[Entry]:
    """What the field's own switches ask for."""
    limits, listed = _RANGE.search(code), _STYLES.search(code)
    low, high = map(int, limits.groups()) if limits else (1, 9 if not listed or re.search(r"\\[ou]", code) else 0)
    words = [word.strip().lower() for word in re.split("[,;]", listed[1])] if listed else []
    named = {
        name: int(level) for name, level in zip(words[::2], words[1::2], strict=False) if level in tuple("123456789")
    }
    entries = []
    for paragraph in draft.body.paragraphs:
        level = paragraph.format.level * (low <= paragraph.format.level <= high)
        level = named.get(draft.body.cascade.styles.name(paragraph.format.style_id), level) if named else level
        if (
            level
            and not (paragraph.place.boxed or paragraph.place.spare or paragraph.in_contents)
            and any(map(str.isalnum, text := _text(paragraph)))
        ):
            number = paragraph.item.label if paragraph.item and not paragraph.item.bullet else ""
            entries.append(Entry(level, number, text, paragraph.element))
    return entries


def _is_current(draft: Draft, field: Field, entries: Sequence[Entry]) -> bool:
    """Then its page numbers, which only a word processor can know, are worth keeping."""
    w, own = draft.w, set(field.runs)
    inside = [draft.shown[element].paragraph for element in field.paragraphs]
    lines = [
        ("".join(text for text, _, seen, it in one.pieces if seen and it.getparent() in own), one) for one in inside
    ]
    lines = [(text, one) for text, one in lines if any(map(str.isalnum, text))]
    if len(lines) != len(entries):
        return False
    for (text, paragraph), entry in zip(lines, entries, strict=True):
        rest = "".join(text.split()).casefold().removeprefix("".join((entry.number + entry.text).split()).casefold())
        anchors = {link.get(w.anchor) for link in paragraph.element.iter(w.hyperlink)}
        linked = not anchors or anchors & {start.get(w.name) for start in entry.target.iter(w.bookmarkStart)}
        level = draft.body.cascade.styles.name(paragraph.format.style_id).removeprefix("toc ")
        if not (
            re.fullmatch(r"\d*|[ivxlc]+", rest) and linked and (level == str(entry.level) or not level.isdecimal())
        ):
            return False
    return True


def _text_width(draft: Draft, place: Element) -> float:
    w = draft.w
    section = next(iter(place.xpath("(.//w:sectPr | following::w:sectPr)[1]", namespaces={"w": w.uri})), None)
    size, margins, columns = (w.child(section, name) for name in ("pgSz", "pgMar", "cols"))
    if size is None or margins is None:
        return _DEFAULT_WIDTH
    width = points(size.get(w.w, "")) - sum(
        points(margins.get(w.qualified(side), "")) for side in ("left", "right", "gutter")
    )
    count = 1 if columns is None else max(points(columns.get(w.num, ""), 1), 1)
    return max((width - (count - 1) * 36) / count, 72)


def _write(draft: Draft, place: Element, code: str, entries: Sequence[Entry]) -> list[Element]:
    """The entries' paragraphs, put before `place`."""
    w, bookmarks, added = draft.w, runs.Bookmarks(draft, "_Toc"), list[Element]()
    stop = str(round(20 * _text_width(draft, place)))
    styles = {level: draft.styles.contents_style(level) for level in sorted({entry.level for entry in entries})}
    for entry in entries:
        place.addprevious(paragraph := place.makeelement(w.p))
        holder = w.add(paragraph, "pPr")
        tab = value(val="end" if w.strict else "right", leader="dot", pos=stop)
        properties.write(w, holder, {"pStyle": value(val=styles[entry.level]), f"tabs/{stop}": tab})
        if not added:
            runs.open_field(w, paragraph, code, dirty="true")  # so that Word fills in the page numbers on opening
        link = w.add(paragraph, "hyperlink", anchor=(name := bookmarks.around(entry.target)), history="1")
        runs.add_text(w, link, f"{entry.number} {entry.text}\t".lstrip(" "))
        runs.open_field(w, link, f"PAGEREF {name} \\h")
        runs.close_field(w, link)
        added.append(paragraph)
    runs.close_field(w, added[-1])
    for paragraph in added:
        draft.revisions.inserted(paragraph)
    return added


def _clear(draft: Draft, paragraphs: Sequence[Element], doomed: set[Element]) -> None:
    """Delete the runs, and the paragraphs that they leave empty. Page breaks and anything but text stay."""
    w = draft.w
    precious = w.drawing, w.pict, w.object, w.footnoteReference, w.endnoteReference, w.commentReference
    for paragraph in paragraphs:
        record = draft.shown[paragraph].paragraph
        if record.deleted or record.place.boxed != draft.shown[paragraphs[0]].paragraph.place.boxed:
            continue
        live = [run for run in paragraph.iter(w.r) if not _is_deleted(draft, run)]
        kept = {
            run
            for run in live
            if run not in doomed
            or any(part.tag in precious or part.get(w.type) in ("page", "column") for part in run.iter())
        }
        draft.revisions.delete_runs(run for run in live if run not in kept and _paragraph_of(draft, run) is paragraph)
        alone = not any(True for way in (True, False) for _ in paragraph.itersiblings(w.p, preceding=way))
        if not (kept or alone or record.ends_section):
            draft.revisions.delete_paragraph(paragraph)


def is_counted_on(draft: Draft, stretch: range) -> bool:
    """Whether deleting these paragraphs would change the automatic numbers of later ones."""
    lists = [it.item.list_id if it.item and not it.item.bullet else None for it in draft.body.paragraphs]
    return bool(set(lists[stretch.start : stretch.stop]) & set(lists[stretch.stop :]) - {None})


def write_contents(draft: Draft, field: Field | None, typed: Sequence[int], first_heading: int | None) -> int:
    """Refresh the field; or else replace the `typed` paragraphs; or else insert one before the first heading.

    Returns the number of entries written.
    """
    w, body, code = draft.w, draft.body.paragraphs, field.code if field else _CODE
    entries = _entries(draft, code)
    if not entries or (field and _is_current(draft, field, entries)):
        return 0
    if field:
        old, doomed = field.paragraphs, set(field.runs)
    else:
        old = [body[index].element for index in range(typed[0], typed[-1] + 1)] if typed else []
        doomed = {run for paragraph in old for run in paragraph.iter(w.r)}
    if old:
        leading = list(takewhile(lambda run: run not in doomed, old[0].iter(w.r)))  # such as the word "Contents"
        place = old[1] if len(old) > 1 and any(w.child(run, "t") is not None for run in leading) else old[0]
    else:
        start = entries[0].target if first_heading is None else body[first_heading].element
        place = [start, *takewhile(lambda above: above.tag != w.body, start.iterancestors())][-1]
    # Their neighbours change, so spacing that depended on those is spelled out.
    formatter, order = draft.formatter(), list(draft.shown)
    edge = order.index(old[0] if old else next(place.iter(w.p)))
    for element in order[max(edge - 1, 0) : edge + len(old) + 1]:
        paragraph, appearance, _ = draft.shown[element]
        if element not in old and (appearance != paragraph.format.properties):
            formatter.set_paragraph(element, paragraph, appearance)
    added = _write(draft, place, code, entries)
    _clear(draft, old, doomed)
    draft.check(Intent(replaced={*old, *added}))
    return len(entries)
