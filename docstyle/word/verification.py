"""Check an edited document against its input: text, numbers and effective formatting must be as they were."""

from collections.abc import Mapping
from typing import NamedTuple

from docstyle.errors import DocstyleError
from docstyle.word.appearance import appearances
from docstyle.word.paragraphs import Body, Paragraph
from docstyle.word.properties import Properties
from docstyle.word.splitting import Part
from docstyle.word.xml import Element


class Shown(NamedTuple):
    paragraph: Paragraph
    appearance: Properties
    mark: Properties


def snapshot(body: Body) -> list[Shown]:
    """Every paragraph of the body, headers, footers, notes and comments. Later edits do not affect it."""
    stories = [body.paragraphs, *map(body.story, body.package.stories()[1:])]
    return [
        Shown(paragraph, appearance, body.mark(paragraph).properties)
        for story in stories
        for paragraph, appearance in zip(story, appearances(story), strict=True)
    ]


def _difference(old: Shown, parts: list[Part], new: list[Shown]) -> str | None:
    replaced = {part.replaced for part in parts}
    before = [piece for piece in old.paragraph.pieces if piece not in replaced]
    after = [piece for shown in new for piece in shown.paragraph.pieces]
    if [(piece[0], piece[2]) for piece in before] != [(piece[0], piece[2]) for piece in after]:
        return "text"
    if [shown.paragraph.item for shown in new] != [old.paragraph.item, *[None] * (len(new) - 1)]:
        return "number"
    if [piece[1].properties for piece in before] != [piece[1].properties for piece in after]:
        return "character formatting"
    if new[-1].mark != old.mark or (old.paragraph.item and new[0].mark != old.mark):
        return "paragraph mark"
    if [shown.appearance for shown in new] != [part.properties for part in parts]:
        return "paragraph formatting"
    if [shown.paragraph.ends_section for shown in new] != [*[False] * (len(new) - 1), old.paragraph.ends_section]:
        return "section break"
    return None


def _refusal(what: str) -> DocstyleError:
    return DocstyleError(f"was left alone, because restyling would have changed {what}; please report this to docstyle")


def verify(before: list[Shown], after: list[Shown], splits: Mapping[Element, list[Part]]) -> None:
    added = {part.element for parts in splits.values() for part in parts[1:]}
    now = {shown.paragraph.element: shown for shown in after}
    if [element for element in now if element not in added] != [
        old.paragraph.element for old in before
    ] or not added <= now.keys():
        raise _refusal("the order of its paragraphs")
    for index, old in enumerate(before):
        parts = splits.get(old.paragraph.element) or [Part(old.paragraph.element, old.appearance, None)]
        if what := _difference(old, parts, [now[part.element] for part in parts]):
            raise _refusal(f"the {what} of paragraph {index}")
