"""Replace typed heading numbers by a multilevel list, and typed references to them by fields."""

from collections.abc import Iterable

from docstyle import numerals
from docstyle.editing.numbers import Pattern, References, Scheme
from docstyle.word import properties, runs
from docstyle.word.appearance import without
from docstyle.word.draft import Draft
from docstyle.word.formatting import properties_of
from docstyle.word.looks import layout
from docstyle.word.numbering import LEVELS
from docstyle.word.properties import Properties, value
from docstyle.word.styles import heading_level
from docstyle.word.verification import Intent
from docstyle.word.xml import Element, integer

_FORMATS = {
    "1": "decimal", "I": "upperRoman", "i": "lowerRoman", "A": "upperLetter", "a": "lowerLetter",
    "一": "chineseCounting", numerals.CYRILLIC[0]: "russianLower", numerals.CYRILLIC[0].upper(): "russianUpper",
}  # fmt: skip
_SUFFIXES = {" ": "space", "\t": "tab", "": "nothing"}


def _free_id(draft: Draft, numbering: Element, name: str) -> str:
    """One that nothing refers to either: documents do name lists that they never define."""
    w, tag, styles = draft.w, draft.w.qualified(name), draft.package.part("styles")
    parts = numbering, *draft.package.stories(), *([] if styles is None else [styles])
    taken = [other.get(tag) for other in numbering] + [it.get(w.val) for part in parts for it in part.iter(tag)]
    return str(max([0, *map(integer, taken)]) + 1)


def _define_list(draft: Draft, scheme: Scheme, styles: dict[int, str]) -> str:
    """The levels have no indents of their own, so the headings stay where they are."""
    w, root = draft.w, draft.package.edit("numbering")
    ids = {name: _free_id(draft, root, name) for name in ("abstractNumId", "numId")}
    order = "numPicBullet", "abstractNum", "num", "*"
    w.insert(root, definition := w.add(root, "abstractNum", abstractNumId=ids["abstractNumId"]), order)
    w.add(definition, "multiLevelType", val="multilevel")
    kinds = {
        depth - back: kind
        for depth, it in sorted(scheme.patterns.items(), reverse=True)
        for back, kind in enumerate(reversed(it.kinds))
    }
    for depth in range(LEVELS):
        pattern = scheme.patterns.get(depth, Pattern("", (), ""))
        level = w.add(definition, "lvl", ilvl=str(depth))
        w.add(level, "start", val=str(scheme.starts.get(depth, 1)))
        w.add(level, "numFmt", val=_FORMATS[kinds.get(depth, "1")])
        if depth in styles:
            w.add(level, "pStyle", val=styles[depth])
        if any(kinds[depth - back] != kind for back, kind in enumerate(reversed(pattern.kinds))):
            w.add(level, "isLgl")
        w.add(level, "suff", val=_SUFFIXES[pattern.separator])
        w.add(level, "lvlText", val=pattern.text)
    w.insert(root, instance := w.add(root, "num", numId=ids["numId"]), order)
    w.add(instance, "abstractNumId", val=ids["abstractNumId"])
    return ids["numId"]


def _item(list_id: str, depth: int) -> Properties:
    return {"numPr/numId": value(val=list_id), "numPr/ilvl": value(val=str(depth))}


def _with_fixed_spacing(found: Properties) -> Properties:
    """Automatic space would vanish between two headings once they are items of one list."""
    for side in ("before", "after"):
        if f"spacing/{side}Autospacing" in found:
            amount = str(round(20 * getattr(layout(found), side)))
            found = without(found, f"spacing/{side}") | {f"spacing/{side}": value(**{side: amount})}
    return found


def fixed_numbers(draft: Draft, lengths: dict[int, int]) -> set[int]:
    """Of paragraphs that open with a number this long, those whose number a list cannot replace."""
    found = set()
    for index, length in lengths.items():
        paragraph = draft.body.paragraphs[index]
        if not runs.is_plain(draft.w, paragraph, 0, length) or not runs.is_plain(
            draft.w, paragraph, length, length + 1
        ):
            found.add(index)
    return found


def number(draft: Draft, scheme: Scheme) -> None:
    before, old_styles = draft.shown, draft.body.cascade.styles
    members = {draft.body.paragraphs[one.paragraph].element: one for one in scheme.members}
    bound = {
        one.depth: style_id
        for element, one in members.items()
        if heading_level(old_styles.name(style_id := before[element].paragraph.format.style_id)) == one.level
        # A change to a style cannot be tracked in every program.
        and (not draft.revisions.tracking or style_id in draft.styles.defined)
    }
    for style_id in bound.values():
        draft.styles.detach(style_id)
    list_id = _define_list(draft, scheme, bound)
    for depth, style_id in bound.items():
        draft.styles.extend(style_id, _item(list_id, depth))
    formatter = draft.formatter()
    for element, (paragraph, appearance, _) in before.items():
        if one := members.get(element):
            draft.revisions.remember(element, paragraph.format.properties)
            properties.write(draft.w, properties_of(draft.w, element), dict.fromkeys(_item("", 0)))
            context = formatter.set_paragraph(
                element, paragraph, _with_fixed_spacing(appearance) | _item(list_id, one.depth)
            )
            formatter.set_mark(
                paragraph, next(it.properties for text, it, seen, _ in paragraph.pieces if seen and text), context
            )
            draft.revisions.delete_runs(runs.isolate(draft, paragraph, 0, len(one.label + one.pattern.separator)))
        elif paragraph.format.style_id in bound.values():
            formatter.set_paragraph(element, paragraph, paragraph.format.properties)  # it stays without a number
    draft.check(Intent(retyped=members))


def link_references(draft: Draft, references: References, paragraphs: Iterable[int]) -> int:
    """Returns how many became fields."""
    w, body, count = draft.w, draft.body.paragraphs, 0
    changed: set[Element] = set()
    bookmarks = runs.Bookmarks(draft, "_Ref")
    for paragraph in (draft.shown[body[index].element].paragraph for index in paragraphs):
        text = runs.seen_text(paragraph)
        found = [span for span in references.find(text) if runs.is_plain(w, paragraph, *span[:2])]
        for start, end, target in reversed(found):
            typed = runs.isolate(draft, paragraph, start, end)
            look, parent = w.child(typed[0], "rPr"), paragraph.element
            code = f"REF {bookmarks.around(body[target].element)} \\n \\h"
            field = [
                *runs.open_field(w, parent, code, look),
                runs.add_text(w, parent, text[start:end], look),
                runs.close_field(w, parent, look),
            ]
            for run in reversed(field):
                typed[-1].addnext(run)
                draft.revisions.inserted(run)
            draft.revisions.delete_runs(typed)
            changed.add(parent)
        count += len(found)
    if changed:
        draft.check(Intent(retyped=changed))
    return count
