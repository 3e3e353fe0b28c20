"""Decide which headings to write, and go on until a further run would find nothing to do."""

from collections import Counter
from collections.abc import Sequence

from docstyle.document import DEEPEST_LEVEL, Document
from docstyle.headings.detection import find_outline
from docstyle.models.model import AnyModel, PaperModel
from docstyle.results import Action, Change, Heading
from docstyle.word.heading_styles import TITLE
from docstyle.word.package import Package
from docstyle.word.paragraphs import Body
from docstyle.word.reading import read_document
from docstyle.word.writing import Mark, Outcome, Writer


def fitted_levels(headings: Sequence[Heading]) -> list[int]:
    """Levels for new headings that agree with the authored ones around them, which keep theirs."""
    parents: list[int] = []
    path: list[int] = []
    by_parent: dict[int, Counter[int]] = {}
    by_depth: dict[int, Counter[int]] = {}
    for index, heading in enumerate(headings):
        del path[heading.level - 1 :]
        parents.append(path[-1] if path else -1)
        path.append(index)
        if heading.styled_level:
            by_parent.setdefault(parents[-1], Counter())[heading.styled_level] += 1
            by_depth.setdefault(heading.level, Counter())[heading.styled_level] += 1
    levels: list[int] = []
    for index, (heading, parent) in enumerate(zip(headings, parents, strict=True)):
        peers = by_parent.get(parent) or by_depth.get(heading.level) or Counter([1])
        above_children = min(by_parent.get(index, [DEEPEST_LEVEL + 1])) - 1
        below_parent = levels[parent] + 1 if parent >= 0 else 1
        level = max(min(peers.most_common(1)[0][0], above_children), below_parent)
        levels.append(heading.styled_level or min(level, DEEPEST_LEVEL))
    return levels


def _plan(document: Document, model: AnyModel, max_level: int) -> list[Change]:
    outline = find_outline(document, model)
    # The paper's two classes are Heading 1 and Heading 2, wherever they stand.
    fixed = [heading.styled_level or heading.level for heading in outline.headings]
    levels = fixed if isinstance(model, PaperModel) else fitted_levels(outline.headings)
    plan = [
        Change("kept" if h.styled_level else "styled", h.text, level, h.paragraph, h.line, h.number)
        for h, level in zip(outline.headings, levels, strict=True)
        if h.styled_level or level <= max_level
    ]
    plan += [
        Change("doubted", m.text, m.styled_level, m.paragraph, m.line) for m in outline.near_misses if m.styled_level
    ]
    if outline.title and not any(block.markup.style == "title" and block.text for block in document.blocks):
        # A title is not worth splitting a paragraph for.
        for paragraph in (paragraph for paragraph, line in outline.title_lines if line is None):
            blocks = [block for block in document.blocks if block.paragraph == paragraph and block.text]
            if not blocks[0].markup.level:
                plan.append(Change("styled", " ".join(block.shown for block in blocks), TITLE, paragraph, None))
    return plan


def _action(change: Change, outcome: Outcome) -> Action:
    if outcome.element is None:
        return "skipped"
    return "levelled" if outcome.note else "styled" if change.line is None else "split"


def restyle_package(package: Package, model: AnyModel, max_level: int) -> tuple[Change, ...]:
    """New styles are evidence for the next run, so that run is made here: twice then equals once."""
    writer = Writer(Body(package))
    positions = {paragraph.element: index for index, paragraph in enumerate(writer.body.paragraphs)}
    report: dict[tuple[int, str], Change] = {}
    while True:
        body = writer.body
        document = read_document(body)
        plan = _plan(document, model, max_level)
        origins, origin = [], 0  # a paragraph that was split off belongs to the one before it
        for paragraph in body.paragraphs:
            origins.append(origin := positions.get(paragraph.element, origin))
        if not report:
            report = {(change.paragraph, change.text): change for change in plan if change.action != "styled"}
        new = [change for change in plan if change.action == "styled"]
        outcomes = writer.apply([Mark(change.paragraph, change.line, change.level) for change in new]) if new else []
        for change, outcome in zip(new, outcomes, strict=True):
            origin = origins[change.paragraph]
            done = Change(
                _action(change, outcome), change.text, change.level, origin, change.line, change.number, outcome.note
            )
            report[origin, change.text] = done
        if writer.body is body:
            return tuple(sorted(report.values(), key=lambda change: (change.paragraph, change.line or 0)))
