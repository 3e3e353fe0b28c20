"""Weka 3.8's behaviour on scikit-learn: four classifiers, InfoGain, resampling, ARFF and the evaluation summary.

Data is a float array with a column for each attribute. A nominal value is its index, and a missing one is NaN.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from weka_compat.arff import ArffError, Attribute, Dataset, read_arff, write_arff
    from weka_compat.classifiers import IBk, LibSVM, NaiveBayes, RandomForest
    from weka_compat.evaluation import Evaluation, cross_validate
    from weka_compat.ranking import info_gain
    from weka_compat.resampling import resample, top_up

__all__ = [
    "ArffError", "Attribute", "Dataset", "Evaluation", "IBk", "LibSVM", "NaiveBayes", "RandomForest", "cross_validate",
    "info_gain", "read_arff", "resample", "top_up", "write_arff",
]  # fmt: skip


def __getattr__(name: str) -> object:
    """Load on first use, since ARFF, ranking and resampling need numpy alone."""
    for module in ("arff", "ranking", "resampling", "classifiers", "evaluation") if name in __all__ else ():
        if name in vars(loaded := import_module(f"weka_compat.{module}")):
            return getattr(loaded, name)
    raise AttributeError(f"module 'weka_compat' has no attribute {name!r}")
