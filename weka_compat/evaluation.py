"""Cross-validation, and the figures and layout of Weka's evaluation summary."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

from weka_compat.arff import Array


class ClassFigures(NamedTuple):
    """NaN where a figure is undefined, which Weka prints as "?"."""

    tp_rate: float
    fp_rate: float
    precision: float
    recall: float
    f_measure: float
    mcc: float
    roc_area: float
    prc_area: float


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan


def priors(y: Array, classes: int) -> Array:
    """The Laplace-counted class shares that relative errors are measured against."""
    return np.asarray((np.bincount(y, minlength=classes) + 1) / (len(y) + classes))


@dataclass(frozen=True, eq=False)
class Evaluation:
    classes: Sequence[str]
    actual: Array  # class indices
    chances: Array  # a row of predicted probabilities for each
    baseline: Array | None = None  # the training data's `priors`, for all rows or each; by default those of `actual`

    @cached_property
    def confusion(self) -> Array:
        """Rows are actual classes, and columns predicted ones."""
        return np.asarray(confusion_matrix(self.actual, self.chances.argmax(axis=1), labels=range(len(self.classes))))

    def overall(self) -> dict[str, float]:
        matrix, count, truth = self.confusion, len(self.actual), np.eye(len(self.classes))[self.actual]
        correct, by_chance = int(matrix.trace()), matrix.sum(axis=0) @ matrix.sum(axis=1) / count**2
        baseline = priors(self.actual, len(self.classes)) if self.baseline is None else self.baseline
        absolute, absolute_base = (float(np.abs(guess - truth).mean()) for guess in (self.chances, baseline))
        squared, squared_base = (math.sqrt(((guess - truth) ** 2).mean()) for guess in (self.chances, baseline))
        return {
            "correct": correct,
            "incorrect": count - correct,
            "kappa": float((correct / count - by_chance) / (1 - by_chance)) if by_chance < 1 else 1.0,
            "mae": absolute,
            "rmse": squared,
            "rae": _ratio(absolute, absolute_base),
            "rrse": _ratio(squared, squared_base),
        }

    def _figures(self, index: int) -> ClassFigures:
        matrix, members = self.confusion.astype(float), self.actual == index
        hits, actual, predicted, count = matrix[index, index], matrix[index].sum(), matrix[:, index].sum(), matrix.sum()
        recall, precision = _ratio(hits, actual), _ratio(hits, predicted)
        return ClassFigures(
            recall,
            _ratio(predicted - hits, count - actual),
            precision,
            recall,
            _ratio(2 * hits, actual + predicted) if actual and predicted else math.nan,
            _ratio(
                hits * count - actual * predicted,
                math.sqrt(actual * predicted * (count - actual) * (count - predicted)),
            ),
            float(roc_auc_score(members, self.chances[:, index])) if 0 < actual < count else math.nan,
            float(average_precision_score(members, self.chances[:, index])) if actual else math.nan,
        )

    @cached_property
    def by_class(self) -> dict[str, ClassFigures]:
        return {name: self._figures(index) for index, name in enumerate(self.classes)}

    @property
    def weighted(self) -> ClassFigures:
        sizes, figures = self.confusion.sum(axis=1), np.array(list(self.by_class.values()))
        return ClassFigures(*(sizes[sizes > 0] @ figures[sizes > 0] / sizes.sum()).tolist())

    def summary(self) -> str:
        found, count = self.overall(), len(self.actual)
        lines = ["=== Summary ===", ""]
        for name in ("correct", "incorrect"):
            title = f"{name.capitalize()}ly Classified Instances"
            lines.append(f"{title:<33}{found[name]:>9}{100 * found[name] / count:>22.4f} %")
        plain = {"kappa": "Kappa statistic", "mae": "Mean absolute error", "rmse": "Root mean squared error"}
        relative = {"rae": "Relative absolute error", "rrse": "Root relative squared error"}
        lines += [f"{title:<33}{found[name]:>14.4f}" for name, title in plain.items()]
        lines += [f"{title:<33}{100 * found[name]:>14.4f} %" for name, title in relative.items()]
        lines += [f"{'Total Number of Instances':<33}{count:>9}", "", "=== Detailed Accuracy By Class ===", ""]

        def row(start: str, cells: Iterable[str], end: str) -> str:
            return f"{start:<17}{''.join(f'{cell:<11}' for cell in cells)}{end}".rstrip()

        lines.append(
            row("", ("TP Rate", "FP Rate", "Precision", "Recall", "F-Measure", "MCC", "ROC Area", "PRC Area"), "Class")
        )
        for start, figures, end in (
            *(("", it, name) for name, it in self.by_class.items()),
            ("Weighted Avg.", self.weighted, ""),
        ):
            lines.append(row(start, ("?" if math.isnan(value) else f"{value:.3f}" for value in figures), end))
        width, letters = len(str(self.confusion.max())) + 2, [_letters(index) for index in range(len(self.classes))]
        lines += [
            "",
            "=== Confusion Matrix ===",
            "",
            "".join(f"{it:>{width}}" for it in letters) + "   <-- classified as",
        ]
        for letter, name, cells in zip(letters, self.classes, self.confusion, strict=True):
            lines.append("".join(f"{cell:>{width}}" for cell in cells) + f" | {letter} = {name}")
        return "\n".join(lines)


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("a") + index % 26)


def stratified_folds(y: Array, count: int = 10, seed: int = 1) -> Array:
    """A fold for each row, dealt at random within each class."""
    order = np.random.default_rng(seed).permutation(len(y))
    return np.asarray(np.argsort(order[np.argsort(y[order], kind="stable")]) % count)


def cross_validate(
    classifier: Any,
    X: Array,
    y: Array,
    classes: Sequence[str],
    folds: Array | None = None,
    balance: Callable[[Array], Array] | None = None,
) -> Evaluation:
    """`folds` has each row's fold, by default one of ten. `balance`, such as `top_up`, sees training rows only."""
    folds = stratified_folds(y) if folds is None else folds
    chances, baseline = np.zeros((2, len(y), len(classes)))
    for fold in np.unique(folds):
        held, rows = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        baseline[held] = priors(y[rows], len(classes))
        rows = rows[balance(y[rows])] if balance else rows
        fitted = clone(classifier).fit(X[rows], y[rows])
        chances[np.ix_(held, fitted.classes_)] = fitted.predict_proba(X[held])
    return Evaluation(classes, y, chances, baseline)
