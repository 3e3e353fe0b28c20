"""Fitting the parts of a model with scikit-learn, and exporting them as plain arrays."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from docstyle.headings import wording
from docstyle.headings.evidence import Array
from docstyle.headings.wording import Floats
from docstyle.models.model import Network

_CLASSES = (0, 1, 2)
_BATCH = 256
_ROUNDS = 24
HIDDEN = (64, 32)
ALPHA = 0.02
DROP = 0.1
LR = 0.002


def gram_matrix(texts: list[str]) -> csr_matrix:
    buckets, starts = wording.grams(texts)
    sizes, total = buckets.shape
    values = np.repeat(wording.gram_scale(starts, total), np.diff(starts, append=total) * sizes)
    matrix = csr_matrix(
        (values, buckets.T.ravel().astype(np.int32), np.append(starts, total) * sizes),
        (len(texts), 2**wording.HASH_BITS),
    )
    matrix.sum_duplicates()
    return matrix


def fit_wording(grams: csr_matrix, answers: Array, weights: Array) -> Floats:
    if len(set(answers.tolist())) < 2:
        return np.zeros(grams.shape[1], np.float32)
    fitted = LogisticRegression(C=0.5, solver="liblinear", dual=True, tol=0.1, fit_intercept=False, random_state=0)
    return np.asarray(fitted.fit(grams, answers, sample_weight=weights).coef_[0], np.float32)


def fit_network(
    names: tuple[str, ...], values: Floats, answers: Array, weights: Array, draws: int, seed: int
) -> Network:
    """One member of an ensemble. Rows are drawn by weight, and the result is the mean over the later rounds."""
    chance = np.random.default_rng(seed)
    network = MLPClassifier(
        HIDDEN, alpha=ALPHA, batch_size=_BATCH, learning_rate_init=LR, shuffle=False, random_state=seed
    )
    kept = []
    for rows in chance.choice(len(values), (_ROUNDS, max(draws // _ROUNDS, _BATCH)), p=weights / weights.sum()):
        batch = values[rows]
        if DROP:
            batch *= (chance.random(batch.shape, np.float32) > DROP) / np.float32(1 - DROP)
        network.partial_fit(batch, answers[rows], classes=_CLASSES)
        kept.append([np.vstack([w, b]) for w, b in zip(network.coefs_, network.intercepts_, strict=True)])
    return Network(names, tuple(np.mean(layers, axis=0)[None] for layers in zip(*kept[_ROUNDS // 2 :], strict=True)))


def ensemble(members: Sequence[Network]) -> Network:
    return Network(
        members[0].inputs, tuple(map(np.concatenate, zip(*(member.layers for member in members), strict=True)))
    )
