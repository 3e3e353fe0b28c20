"""How paragraphs look once their neighbours are taken into account."""

from docstyle.word.paragraphs import Paragraph
from docstyle.word.properties import Properties


def neighbours(paragraphs: list[Paragraph]) -> list[list[int | None]]:
    """For each paragraph, the positions of those directly above and below it."""
    found: list[list[int | None]] = [[None, None] for _ in paragraphs]
    last: dict[object, int] = {}
    for index, paragraph in enumerate(paragraphs):
        place = paragraph.place
        flow = paragraph.element.getparent() if place.boxed else place.spare
        above = last.get(flow)
        if above is not None and paragraphs[above].place.cell == place.cell:
            found[index][0], found[above][1] = above, index
        last[flow] = index
    return found


def without(found: Properties, *prefixes: str) -> Properties:
    return {key: content for key, content in found.items() if not key.startswith(prefixes)}


def spaced(found: Properties, style_id: str, around: list[str | None]) -> Properties:
    """Spell out `contextualSpacing`, which drops the space towards a neighbour of the same style."""
    if "contextualSpacing" not in found:
        return found
    dropped = [f"spacing/{side}" for side, other in zip(("before", "after"), around, strict=True) if other == style_id]
    return without(found, "contextualSpacing", *dropped)


def appearances(paragraphs: list[Paragraph]) -> list[Properties]:
    return [
        spaced(
            paragraph.format.properties,
            paragraph.format.style_id,
            [None if index is None else paragraphs[index].format.style_id for index in around],
        )
        for paragraph, around in zip(paragraphs, neighbours(paragraphs), strict=True)
    ]
