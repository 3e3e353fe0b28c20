"""Fit a whole model from labelled documents.

Each stage feeds the next, so each must hand on scores for documents that it has not seen. The owners are dealt into
parts; every member of an ensemble leaves one part out, and scores that part for the next stage.
"""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np

from docstyle.errors import DocstyleError
from docstyle.headings import wording
from docstyle.headings.detection import BODY, HEADING, TITLE, second_pass_features
from docstyle.headings.evidence import Array
from docstyle.headings.features import Table, line_features
from docstyle.headings.wording import Floats
from docstyle.models.model import Model, Network, softmax
from docstyle.training import variants
from docstyle.training.examples import Example, deal
from docstyle.training.lessons import UNDECIDED, Lesson, lessons
from docstyle.training.networks import ensemble, fit_network, fit_wording, gram_matrix

PARTS = 4
VARIANTS = 6  # for each document
DRAWS = 1000  # rows for each document
VW = 2.0
POW = 0.5


def _fit_wording(taught: Sequence[Lesson], parts: Array, weights: Array) -> list[Floats]:
    sizes = [len(lesson.answers) for lesson in taught]
    grams, part = gram_matrix([text for lesson in taught for text in lesson.texts]), np.repeat(parts, sizes)
    answers, levels = (
        np.concatenate([lesson.answers for lesson in taught]),
        np.concatenate([lesson.levels for lesson in taught]),
    )
    weight = np.repeat(weights / weights.mean(), sizes)
    questions = (
        (answers == HEADING, answers != UNDECIDED),
        (answers == TITLE, answers > BODY),
        (levels == 1, answers == HEADING),
    )
    return [
        np.array(
            [
                fit_wording(grams[rows], truth[rows], weight[rows])
                for truth, asked in questions
                for rows in [asked & (part != held)]
            ]
        )
        for held in range(PARTS)
    ]


def _fit_members(
    tables: Sequence[Table], answers: Sequence[Array], weights: Array, draws: int, parts: Array | None = None
) -> list[Network]:
    sizes, values, answer = (
        list(map(len, answers)),
        np.concatenate([table.values for table in tables]),
        np.concatenate(answers),
    )
    weight = np.repeat(weights, sizes) * (answer != UNDECIDED)
    return [
        fit_network(
            tables[0].names,
            values,
            answer,
            weight if parts is None else weight * np.repeat(parts != seed, sizes),
            draws,
            seed,
        )
        for seed in range(PARTS)
    ]


def fit(examples: Sequence[Example]) -> Model:
    if len({example.owner for example in examples if len(example.headings) > 1}) < 2 * PARTS:
        raise DocstyleError(
            f"training from scratch needs documents with headings from at least {2 * PARTS} sources; add more"
        )
    chance, part_of = random.Random(0), deal(examples, PARTS)
    donors = [e for e in examples if e.headings and not any(block.markup.level for block in e.document.blocks)]
    real = lessons(examples)
    taught = real + lessons(variants.variant(example, donors, chance) for example in examples for _ in range(VARIANTS))
    parts = np.array([part_of[lesson.owner] for lesson in taught])
    headings = np.array([(lesson.answers == HEADING).sum() for lesson in taught])
    # Scores are means over documents, so a line counts for more in a short one; and a prolific owner counts for less.
    owners = Counter(lesson.owner for lesson in real)
    importance = np.array([owners[lesson.owner] or 1 for lesson in taught]) ** -POW * np.where(
        np.arange(len(taught)) < len(real), 1, VW / max(VARIANTS, 1)
    )
    weights, draws = importance * (headings + 8) ** -0.75, DRAWS * len(examples)

    word_weights = _fit_wording(real, parts[: len(real)], weights[: len(real)])
    words = [wording.scores(word_weights[part], lesson.texts) for lesson, part in zip(taught, parts, strict=True)]
    tables = [line_features(lesson.evidence, scores) for lesson, scores in zip(taught, words, strict=True)]
    lines = _fit_members(tables, [lesson.answers for lesson in taught], weights, draws, parts)
    answers = []
    for index, (lesson, part) in enumerate(zip(taught, parts, strict=True)):
        chosen, tables[index] = second_pass_features(
            lesson.evidence, tables[index], softmax(lines[part].scores(tables[index]))
        )
        answers.append(lesson.answers[chosen])
    context = _fit_members(tables, answers, weights, draws // 2)
    paired = {index: found for index, lesson in enumerate(taught) if (found := lesson.pairs(words[index]))}
    tables, answers = [pairs.features for pairs, _ in paired.values()], [truth for _, truth in paired.values()]
    levels = _fit_members(
        tables, answers, importance[list(paired)] * (np.array(list(map(len, answers))) + 30) ** -0.75, draws
    )
    return Model(np.mean(word_weights, axis=0).astype(np.float16), ensemble(lines), ensemble(context), ensemble(levels))
