"""Feature tables, and the array operations that the feature modules share."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float32]
Indices: TypeAlias = NDArray[np.intp]
Columns: TypeAlias = dict[str, Array]
Key = TypeVar("Key", bound=Hashable)


class Table(NamedTuple):
    """Named features (columns) of some lines or pairs (rows)."""

    names: tuple[str, ...]
    values: Floats


class TableBuilder:
    def __init__(self) -> None:
        self._names: list[str] = []
        self._parts: list[Array] = []

    def add(self, columns: Columns, rows: Indices | slice = slice(None)) -> None:
        self.add_block("", tuple(columns), np.array(list(columns.values()), np.float32)[:, rows])

    def add_constants(self, values: Mapping[str, Any], count: int) -> None:
        self.add_block("", tuple(values), np.repeat(np.array(list(values.values()))[:, None], count, axis=1))

    def add_block(self, prefix: str, names: tuple[str, ...], block: Array) -> None:
        """`block` has a row for each name."""
        self._names += [prefix + name for name in names] if prefix else names
        self._parts.append(block)

    def build(self) -> Table:
        return Table(tuple(self._names), np.concatenate(self._parts, dtype=np.float32).T)


def select(columns: Columns, names: tuple[str, ...]) -> Floats:
    """The named columns as rows, with zeros at the end for index -1 to find."""
    block = np.zeros((len(names), len(columns[names[0]]) + 1), np.float32)
    block[:, :-1] = [columns[name] for name in names]
    return block


def identify(keys: Iterable[Key]) -> tuple[Indices, list[Key]]:
    """A number for each key, equal for equal keys, and the distinct keys in order."""
    distinct: dict[Key, int] = {}
    return np.array([distinct.setdefault(key, len(distinct)) for key in keys], np.intp), list(distinct)


def combine(*identities: Array) -> Indices:
    """Groups that agree in all of the given identities."""
    code = np.zeros(len(identities[0]), np.int64)
    for identity in identities:
        code = code * 1_000_003 + identity.astype(np.int64)
    ordered = np.sort(code)
    return np.asarray(ordered[ordered != above(ordered, ~ordered[0])].searchsorted(code))


def above(values: Array, default: object = 0) -> Array:
    """For each line, the value of the line above it."""
    found = np.empty_like(values)
    found[0], found[1:] = default, values[:-1]
    return found


def below(values: Array, default: object = 0) -> Array:
    return above(values[::-1], default)[::-1]


def neighbours_in_group(group: Indices) -> tuple[Indices, Indices]:
    """The previous and the next member of each line's group, or -1."""
    order = group.argsort(kind="stable")
    joined = group[order[1:]] == group[order[:-1]]
    previous, following = np.full((2, len(group)), -1, np.intp)
    previous[order[1:][joined]], following[order[:-1][joined]] = order[:-1][joined], order[1:][joined]
    return previous, following


def group_means(block: Array, group: Indices) -> Array:
    """For each row of `block` and each group, the mean over the group's lines. Every group has a line."""
    sizes = np.bincount(group)
    return np.asarray(np.add.reduceat(block[:, group.argsort(kind="stable")], sizes.cumsum() - sizes, axis=1) / sizes)


def squash(values: Array) -> Array:
    """A signed logarithm, which keeps rare large values from swamping a network."""
    return np.asarray(np.sign(values) * np.log1p(np.abs(values)))
