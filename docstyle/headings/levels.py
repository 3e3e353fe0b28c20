"""Turn judgements about pairs of headings into one tree for the whole document."""

from collections.abc import Sequence

import numpy as np

from docstyle.document import DEEPEST_LEVEL
from docstyle.headings.pairs import Pairs
from docstyle.headings.wording import Floats

_BEAM = 12
_RANKS = np.arange(10)
_FIRST_RANK = 3  # leaves room for shallower headings to come
_SKIP_COST = 1.0
_RELATION = np.sign(_RANKS - _RANKS[:, None]) + 1  # [earlier, later]
_STEP_COST = _SKIP_COST * np.maximum(_RANKS - _RANKS[:, None] - 1, 0)


def depths(levels: Sequence[int]) -> list[int]:
    """Levels without gaps, counted from 1."""
    path: list[int] = []
    found = []
    for level in levels:
        path = [*(above for above in path if above < level), level]
        found.append(min(len(path), DEEPEST_LEVEL))
    return found


def decode(pairs: Pairs, chances: Floats, count: int) -> list[int]:
    """A beam search for the ranks that agree best with every pair's chances of shallower, level and deeper."""
    gains = np.log(chances + 0.01)[:, _RELATION]
    bounds = np.searchsorted(pairs.later, np.arange(count + 1)).tolist()
    ranks = np.full((_BEAM, count), _FIRST_RANK, np.int8)
    scores = np.append(0.0, np.full(_BEAM - 1, -np.inf))
    for index in range(1, count):
        start, end = bounds[index : index + 2]
        options = gains[np.arange(start, end), ranks[:, pairs.earlier[start:end]]].sum(axis=1)
        options = (options + scores[:, None] - _STEP_COST[ranks[:, index - 1]]).ravel()
        best = np.argsort(-options, kind="stable")[:_BEAM]
        ranks, scores = ranks[best // len(_RANKS)], options[best]
        ranks[:, index] = best % len(_RANKS)
    return depths(ranks[0].tolist())
