"""The steps that follow once the headings have their styles: their look, their numbers and the contents table."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from docstyle.document import TITLE_LEVEL, Block
from docstyle.editing.contents import typed_contents
from docstyle.editing.numbers import References, scheme
from docstyle.headings.numbers import is_label, split_number
from docstyle.results import Restyled
from docstyle.word import live_numbers
from docstyle.word.contents import existing_field, is_counted_on, write_contents
from docstyle.word.draft import Draft
from docstyle.word.reading import read_document
from docstyle.word.redressing import redress

if TYPE_CHECKING:
    from docstyle.editing.running import Job


def _headings(blocks: tuple[Block, ...], doubted: Collection[int]) -> dict[int, Block]:
    """The first line of each, by its paragraph."""
    found: dict[int, Block] = {}
    for block in blocks:
        if block.text and block.markup.level and block.paragraph not in doubted and not block.in_contents:
            found.setdefault(block.paragraph, block)
    return found


def _number(draft: Draft, blocks: tuple[Block, ...], headings: dict[int, Block]) -> tuple[int, int, list[str]]:
    labels = {index: label for index, block in headings.items() if (label := split_number(block.text)[0])}
    fixed = live_numbers.fixed_numbers(draft, {index: len(label) for index, label in labels.items()})
    found = scheme(list(headings.values()), {index: block.markup.level for index, block in headings.items()}, fixed)
    if not found.members:
        return 0, 0, found.notes
    live_numbers.number(draft, found)
    skipped = {*headings, *typed_contents(blocks, headings)}
    prose = dict.fromkeys(block.paragraph for block in blocks if block.paragraph not in skipped and not block.boxed)
    references = References(found.members, [*labels.values(), *(block.number for block in blocks if block.number)])
    return len(found.members), live_numbers.link_references(draft, references, prose), found.notes


def _contents(draft: Draft, doubted: Collection[int]) -> tuple[int, list[str]]:
    blocks = read_document(draft.body).blocks
    headings, field = _headings(blocks, doubted), existing_field(draft)
    first = next((row for row, block in enumerate(blocks) if block.paragraph in headings and not block.boxed), None)
    if first and is_label(blocks[first - 1].shown):
        first -= 1
    typed = [] if field else typed_contents(blocks, headings)
    if typed and is_counted_on(draft, range(typed[0], typed[-1] + 1)):
        return 0, ["the typed contents list stays, since later numbers count on from it"]
    return write_contents(draft, field, typed, None if first is None else blocks[first].paragraph), []


def finish(draft: Draft, job: "Job", doubted: Collection[int], so_far: Restyled) -> Restyled:
    """`doubted` are paragraphs with a heading style that do not read as headings."""
    blocks = read_document(draft.body).blocks
    headings, redressed = _headings(blocks, doubted), 0
    if job.template or job.uniform:
        levels = {block.paragraph: TITLE_LEVEL for block in blocks if block.markup.style == "title" and job.template}
        levels |= {index: block.markup.level for index, block in headings.items()}
        redressed = redress(draft, levels, job.template, uniform=job.uniform)
    if job.numbering and not so_far.numbered:
        numbered, references, notes = _number(draft, blocks, headings)
        so_far = replace(so_far, numbered=numbered, references=references, notes=(*so_far.notes, *notes))
    entries, notes = _contents(draft, doubted) if job.toc else (0, [])
    notes = list(dict.fromkeys([*so_far.notes, *notes]))
    return replace(
        so_far, redressed=so_far.redressed + redressed, contents=entries or so_far.contents, notes=tuple(notes)
    )
