"""Check an edited document against its input: text, numbers and effective formatting must be as they were."""

from collections.abc import Collection, Mapping
from operator import itemgetter
from typing import NamedTuple

from docstyle.errors import DocstyleError
from docstyle.word.appearance import appearances, without
from docstyle.word.looks import layout
from docstyle.word.paragraphs import Body, Paragraph
from docstyle.word.properties import Properties
from docstyle.word.splitting import Part
from docstyle.word.xml import Element

_TEXT_AND_SEEN = itemgetter(0, 2)  # of a piece


class Shown(NamedTuple):
    paragraph: Paragraph
    appearance: Properties
    mark: Properties


class Intent(NamedTuple):
    """The paragraphs that a step means to change in ways that show."""

    splits: Mapping[Element, list[Part]] = {}
    redressed: Collection[Element] = ()  # their text and number stay
    retyped: Collection[Element] = ()  # a reader sees the same, though part of it is now a number or a field
    replaced: Collection[Element] = ()  # added, emptied or removed


def snapshot(body: Body) -> dict[Element, Shown]:
    """Every paragraph of the body, headers, footers, notes and comments. Later edits do not affect it."""
    stories = [body.paragraphs, *map(body.story, body.package.stories()[1:])]
    return {
        paragraph.element: Shown(paragraph, appearance, body.mark(paragraph).properties)
        for story in stories
        for paragraph, appearance in zip(story, appearances(story), strict=True)
    }


def _characters(shown: Shown) -> list[tuple[str, Properties]]:
    label = shown.paragraph.item.label if shown.paragraph.item else ""
    stretches = [(label, shown.mark), *((text, it.properties) for text, it, seen, _ in shown.paragraph.pieces if seen)]
    return [(character, look) for text, look in stretches for character in text if not character.isspace()]


def _retyped_difference(old: Shown, new: Shown) -> str | None:
    if _characters(old) != _characters(new):
        return "text, number or character formatting"
    sides = [
        (layout(it.appearance), without(it.appearance, "numPr/", "spacing/before", "spacing/after"))
        for it in (old, new)
    ]
    return "paragraph formatting" if sides[0] != sides[1] else None


def _difference(old: Shown, parts: list[Part], new: list[Shown], redressed: bool) -> str | None:
    before, after = old.paragraph.pieces, new[0].paragraph.pieces
    if len(parts) > 1:
        replaced = {part.replaced for part in parts}
        before = [piece for piece in before if piece not in replaced]
        after = [piece for shown in new for piece in shown.paragraph.pieces]
    if list(map(_TEXT_AND_SEEN, before)) != list(map(_TEXT_AND_SEEN, after)):
        return "text"
    if [shown.paragraph.item for shown in new] != [old.paragraph.item, *[None] * (len(new) - 1)]:
        return "number"
    if [shown.paragraph.ends_section for shown in new] != [*[False] * (len(new) - 1), old.paragraph.ends_section]:
        return "section break"
    if redressed:
        return None
    if [piece[1].properties for piece in before] != [piece[1].properties for piece in after]:
        return "character formatting"
    if new[-1].mark != old.mark or (old.paragraph.item and new[0].mark != old.mark):
        return "paragraph mark"
    return "paragraph formatting" if [it.appearance for it in new] != [part.properties for part in parts] else None


def _refusal(what: str) -> DocstyleError:
    return DocstyleError(f"was left alone, because restyling would have changed {what}; please report this to docstyle")


def verify(before: Mapping[Element, Shown], after: Mapping[Element, Shown], intent: Intent) -> None:
    added = {part.element for parts in intent.splits.values() for part in parts[1:]}
    orders = [[one for one in side if one not in added and one not in intent.replaced] for side in (before, after)]
    if orders[0] != orders[1] or not added <= after.keys():
        raise _refusal("the order of its paragraphs")
    for index, (element, old) in enumerate(before.items()):
        if element in intent.replaced:
            continue
        if element in intent.retyped:
            what = _retyped_difference(old, after[element])
        else:
            parts = intent.splits.get(element) or [Part(element, old.appearance, None)]
            what = _difference(old, parts, [after[part.element] for part in parts], element in intent.redressed)
        if what:
            raise _refusal(f"the {what} of paragraph {index}")
