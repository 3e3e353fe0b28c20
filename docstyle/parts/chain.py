"""A linear-chain conditional random field over segments, whose states are the parts."""

from typing import NamedTuple

import numpy as np

from docstyle.headings.tables import Array
from docstyle.parts.results import ROLES

STATES = (*ROLES, "other")  # the last is `other` after the front matter, so that the chain keeps its place


class Beliefs(NamedTuple):
    states: Array  # [segment, state]: the chance of each
    steps: Array  # [segment, state before, state]
    evidence: float  # the logarithm of the sum over all paths


def step_scores(contents: Array, borders: Array, order: Array) -> Array:
    """[segment, state before, state]. `order` has a last row for the document's start."""
    return np.asarray(contents[:, None, :] + borders[:, None, :] * (1 - np.eye(len(STATES))) + order[:-1])


def beliefs(scores: Array, lengths: Array, order: Array) -> Beliefs:
    """Forward and backward over several documents at once. Their segments follow one another in `scores`."""
    firsts = lengths.cumsum() - lengths
    scores = scores.copy()
    scores[firsts] = np.diagonal(scores[firsts], axis1=1, axis2=2)[:, None, :] + order[-1] - np.diagonal(order)
    peaks = scores.max(axis=(1, 2))
    weights = np.exp(np.maximum(scores - peaks[:, None, None], -200))
    by_length = firsts[np.argsort(-lengths, kind="stable")]
    running = len(lengths) - np.sort(lengths).searchsorted(np.arange(lengths.max()), "right")
    steps = [by_length[:count] + step for step, count in enumerate(running.tolist())]
    before, after = np.full((2, *weights.shape[:2]), 1 / len(STATES))
    for rows in steps[1:]:
        reached = (before[rows - 1, None] @ weights[rows - 1])[:, 0]
        before[rows] = reached / reached.sum(axis=1, keepdims=True)
    for rows in steps[:0:-1]:
        reached = (weights[rows] @ after[rows, :, None])[..., 0]
        after[rows - 1] = reached / reached.sum(axis=1, keepdims=True)
    weights *= before[:, :, None]
    evidence = float((np.log(weights.sum(axis=(1, 2))) + peaks).sum())
    weights *= after[:, None, :]
    weights /= weights.sum(axis=(1, 2), keepdims=True)
    return Beliefs(weights.sum(axis=1), weights, evidence)
