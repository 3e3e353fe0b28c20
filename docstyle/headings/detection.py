"""From a document to its outline: score the lines twice, choose the headings, then give them levels."""

from typing import NamedTuple

import numpy as np

from docstyle.document import Block, Document
from docstyle.headings import levels, wording
from docstyle.headings.evidence import LONGEST_HEADING, Evidence
from docstyle.headings.features import Table, context_features, line_features
from docstyle.headings.pairs import heading_pairs
from docstyle.headings.wording import Floats, Indices
from docstyle.models.house import line_traits, pair_traits
from docstyle.models.model import Model, softmax
from docstyle.results import Heading, NearMiss, Outline

BODY, HEADING, TITLE = range(3)

_WORTH_A_SECOND_LOOK = 0.005
_NEAR_MISS = 0.15
_MOST_WRAPPED_LINES = 3


class Scored(NamedTuple):
    """One row for each candidate line."""

    wording: Floats
    chances: Floats


def second_pass_features(evidence: Evidence, first: Table, chances: Floats) -> tuple[Indices, Table]:
    """Which candidates are looked at again, and their features."""
    chosen = np.flatnonzero(chances[:, BODY] < 1 - _WORTH_A_SECOND_LOOK)
    context = context_features(evidence, chances, chosen)
    return chosen, Table(first.names + context.names, np.hstack([first.values[chosen], context.values]))


def score_lines(evidence: Evidence, model: Model) -> Scored:
    words = wording.scores(model.wording, [evidence.words[row] for row in evidence.candidates.tolist()])
    table = line_features(evidence, words)
    chances = softmax(model.lines.scores(table))
    chosen, table = second_pass_features(evidence, table, chances)
    chances[chosen] = softmax(model.context.scores(table))
    if model.house:
        chances = softmax(np.log(chances + 1e-4) + model.house.correction(line_traits(evidence, evidence.candidates)))
    return Scored(words, chances)


def feature_names() -> tuple[tuple[str, ...], ...]:
    """The inputs on offer to the first pass, the second pass and the level model."""
    evidence = Evidence(Document((Block("One", 0), Block("Two", 1))))
    scores = np.zeros((2, 3), np.float32)
    first = line_features(evidence, scores)
    pairs = heading_pairs(evidence, evidence.candidates, scores[:, 0])
    return first.names, second_pass_features(evidence, first, scores)[1].names, pairs.features.names


def choose_headings(chances: Floats) -> Indices:
    return np.flatnonzero(chances[:, HEADING] > 0.5)


def _extent(evidence: Evidence, row: int, headings: set[int]) -> range:
    """The lines of a heading: all of its paragraph's, where breaks only wrap it or set its number apart."""
    blocks, alone = evidence.blocks, range(row, row + 1)
    if blocks[row].line is None:
        return alone
    nearby = range(max(0, row - _MOST_WRAPPED_LINES), min(len(blocks), row + _MOST_WRAPPED_LINES + 1))
    rows = [other for other in nearby if blocks[other].paragraph == blocks[row].paragraph]
    if len(rows) > _MOST_WRAPPED_LINES or evidence.lengths[rows].sum() > LONGEST_HEADING:
        return alone
    c = evidence.columns
    worded = [other for other in rows if blocks[other].text and not c["only_number"][other]]
    stands_out = not c["body_look"][row] or c["caps"][row] or c["centered"][row]
    wrapped = stands_out and all(
        evidence.loose[other] == evidence.loose[row]
        and not (other in headings and c["numbered"][other] and other > worded[0])
        for other in worded
    )
    return range(rows[0], rows[-1] + 1) if wrapped or len(worded) < 2 else alone


def _text(blocks: tuple[Block, ...], rows: range) -> str:
    return " ".join(" ".join(blocks[row].text for row in rows).split())


def _title(evidence: Evidence, chances: Floats, taken: set[int]) -> list[range]:
    """The most prominent of the likely lines, with those next to it that look the same."""
    likely = [row for row in evidence.candidates[chances[:, TITLE] > 0.5].tolist() if row not in taken]
    if not likely:
        return []
    c = evidence.columns
    first = last = max(likely, key=lambda row: (c["style_title"][row], c["prominence"][row]))
    while last + 1 in likely and evidence.loose[last + 1] == evidence.loose[first]:
        last += 1
    return list(dict.fromkeys(_extent(evidence, row, set()) for row in range(first, last + 1)))


def find_outline(document: Document, model: Model, *, explain: bool = False) -> Outline:
    if not document.blocks or not len((evidence := Evidence(document)).candidates):
        return Outline(None, None, (), (), (), document)
    blocks, (words, chances) = document.blocks, score_lines(evidence, model)
    confidence = np.zeros(evidence.count)
    confidence[evidence.candidates] = chances[:, HEADING]
    chosen = choose_headings(chances)
    found = evidence.candidates[chosen].tolist()
    found_set = set(found)
    extents: dict[range, int] = {}  # each with the candidate that stands for it
    for candidate, row in zip(chosen.tolist(), found, strict=True):
        extents.setdefault(_extent(evidence, row, found_set), candidate)
    chosen = np.array(list(extents.values()), np.intp)
    rows, depths = evidence.candidates[chosen], [1] * len(chosen)
    if len(rows) > 1:
        pairs = heading_pairs(evidence, rows, words[chosen, 2])
        scores = model.levels.scores(pairs.features)
        if model.house:
            scores += model.house.correction(pair_traits(evidence, rows, pairs))
        depths = levels.decode(pairs, softmax(scores), len(rows))
    taken = {row for extent in extents for row in extent}
    title = _title(evidence, chances, taken)
    taken.update(*title)

    def place(extent: range) -> tuple[int, int | None]:
        return blocks[extent[0]].paragraph, blocks[extent[0]].line if len(extent) == 1 else None

    reasons = _no_reasons
    if explain:
        from docstyle.headings.explaining import Explainer

        reasons = Explainer(evidence, rows, words).reasons
    headings = tuple(
        Heading(
            _text(blocks, extent), depth, *place(extent), round(float(confidence[row]), 3),
            blocks[extent[0]].number, blocks[row].markup.level, reasons(row),
        )
        for extent, row, depth in zip(extents, rows.tolist(), depths, strict=True)
    )  # fmt: skip
    named = {blocks[row].paragraph for row in taken}
    doubted = (evidence.level > 0) & (evidence.lengths > 0) & (evidence.columns["continues"] == 0)
    near_misses = tuple(
        NearMiss(
            _text(blocks, range(row, row + 1)), blocks[row].paragraph, blocks[row].line, round(float(confidence[row]), 3),
            blocks[row].markup.level if doubted[row] and blocks[row].paragraph not in named else 0, reasons(row),
        )
        for row in np.flatnonzero((confidence > _NEAR_MISS) | doubted).tolist()
        if row not in taken
    )  # fmt: skip
    title_text = " ".join(_text(blocks, extent) for extent in title)
    return Outline(None, title_text or None, headings, near_misses, tuple(map(place, title)), document)


def _no_reasons(row: int) -> tuple[str, ...]:
    return ()
