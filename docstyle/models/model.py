"""A heading model, and the few lines of numpy that run it."""

import threading
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from docstyle.headings.tables import Floats, Table
from docstyle.models.house import House

_ROWS_AT_ONCE = 8192
_THREAD_POOLS = ThreadpoolController()
_LIMITING = threading.Lock()  # the limit is process-wide, so overlapping calls would restore each other's


def softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))


@dataclass(frozen=True)
class Network:
    """An ensemble of small ReLU networks. It takes its inputs by name, so features added later do not affect it."""

    inputs: tuple[str, ...]
    layers: tuple[Floats, ...]  # each is [member, input, output], with the biases as the last input

    def scores(self, table: Table) -> Floats:
        """Log odds, one column for each class."""
        values = table.values
        if table.names != self.inputs:
            values = values[:, [table.names.index(name) for name in self.inputs]]
        starts = range(0, max(len(values), 1), _ROWS_AT_ONCE)
        # On a busy machine, BLAS threads wait for one another far longer than these small products take.
        with _LIMITING, _THREAD_POOLS.limit(limits=1, user_api="blas"):
            return np.concatenate([self._run(values[start : start + _ROWS_AT_ONCE]) for start in starts])

    def _run(self, values: Floats) -> Floats:
        for index, layer in enumerate(self.layers):
            values = (np.maximum(values, 0) if index else values) @ layer[:, :-1] + layer[:, -1:]
        return np.asarray(values.mean(axis=0))


@dataclass(frozen=True)
class Model:
    wording: NDArray[np.float16]  # n-gram weights for: a heading; a title, not a heading; a top-level heading
    lines: Network  # body text, heading or title
    context: Network  # the same, from what `lines` made of the rest of the document
    levels: Network  # shallower, level or deeper
    house: House = field(default_factory=House)


@dataclass(frozen=True)
class PaperModel:
    """A classifier over the paper's eight features, as its answer to every combination of them."""

    chances: Floats  # an axis for each feature, then one for the classes


AnyModel: TypeAlias = Model | PaperModel
