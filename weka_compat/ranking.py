"""Weka's InfoGainAttributeEval: bits of information about the class, with numbers cut by Fayyad and Irani's rule."""

from collections.abc import Sequence

import numpy as np

from weka_compat.arff import Array


def _entropy(counts: Array) -> Array:
    """In bits, of each row of class counts."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-300)
    return np.asarray(-(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1))


def _best_cut(counts: Array) -> int | None:
    """`counts` has a row for each distinct value, in order. A cut must save more bits than it takes to describe."""
    if len(counts) < 2:
        return None
    whole, left = counts.sum(axis=0), counts.cumsum(axis=0)[:-1]
    right, size = whole - left, whole.sum()
    after = (left.sum(axis=1) * _entropy(left) + right.sum(axis=1) * _entropy(right)) / size
    best = int(after.argmin())
    spread = [np.count_nonzero(part) * _entropy(part) for part in (whole, left[best], right[best])]
    cost = np.log2(len(left)) + np.log2(3.0 ** np.count_nonzero(whole) - 2) - spread[0] + spread[1] + spread[2]
    return best + 1 if _entropy(whole) - after[best] > max(cost / size, 0) else None


def _intervals(counts: Array) -> Array:
    found, pending = [], [counts]
    while pending:
        part = pending.pop()
        if cut := _best_cut(part):
            pending += part[:cut], part[cut:]
        else:
            found.append(part.sum(axis=0))
    return np.array(found)


def info_gain(X: Array, y: Array, nominal: Sequence[int] | None = None) -> Array:
    """One score for each column. Rows that lack a value are shared among the values by their frequency."""
    classes, y = np.unique(y, return_inverse=True)
    gains = []
    for index, column in enumerate(np.asarray(X, float).T):
        known = ~np.isnan(column)
        values, inverse = np.unique(column[known], return_inverse=True)
        counts = np.zeros((len(values), len(classes)))
        np.add.at(counts, (inverse, y[known]), 1)
        if not (nominal and nominal[index]):
            counts = _intervals(counts)
        shares = counts.sum(axis=1) / max(known.sum(), 1)
        counts += np.outer(shares, np.bincount(y[~known], minlength=len(classes)))
        gains.append(max(0, _entropy(counts.sum(axis=0)) - shares @ _entropy(counts)))
    return np.array(gains, float)
