"""Weka's data file format, with numeric and nominal attributes, dense or sparse."""

import math
import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

MAX_CELLS = 50_000_000

_TOKEN = re.compile(r"""[\s,]*+(?:(%.*|$)|'((?:[^'\\]|\\.)*+)'|"((?:[^"\\]|\\.)*+)"|([{}]|[^\s,{}%'"]+)|(.))""")
_ESCAPES = {"\n": "n", "\r": "r", "\t": "t", "\\": "\\", "'": "'", '"': '"', "%": "%"}
_UNESCAPES = {letter: character for character, letter in _ESCAPES.items()}


class ArffError(ValueError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(line, problem)
        self.line, self.problem = line, problem

    def __str__(self) -> str:
        return f"line {self.line}: {self.problem}"


class Attribute(NamedTuple):
    name: str
    values: tuple[str, ...] | None = None  # None for a numeric attribute


@dataclass(frozen=True, eq=False)
class Dataset:
    """As is usual in Weka, the last attribute is the class."""

    relation: str
    attributes: tuple[Attribute, ...]
    rows: Array

    @property
    def nominal(self) -> tuple[int, ...]:
        """For each attribute but the class, its number of values; 0 if it is numeric."""
        return tuple(len(attribute.values or ()) for attribute in self.attributes[:-1])

    def labelled(self) -> tuple[Array, Array]:
        """The features and classes of the rows that have a class."""
        rows = self.rows[~np.isnan(self.rows[:, -1])]
        return rows[:, :-1], rows[:, -1].astype(int)


class _Token(NamedTuple):
    text: str
    quoted: bool = False


_OPEN, _CLOSE, _MISSING = _Token("{"), _Token("}"), _Token("?")


def _tokens(line: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(line):
        end, single, double, bare, stray = match.groups()
        if end is not None:
            return
        if stray:
            raise ValueError("a quotation is not closed")
        quoted = double if single is None else single
        yield _Token(bare) if bare else _Token(re.sub(r"\\(.)", lambda m: _UNESCAPES.get(m[1], m[1]), quoted), True)


def _attribute(tokens: list[_Token]) -> Attribute:
    if len(tokens) < 2:
        raise ValueError("an attribute needs a name and a type")
    name, kind = tokens[0].text, tokens[1]
    if kind.text.lower() in ("numeric", "real", "integer"):
        return Attribute(name)
    if kind != _OPEN:
        raise ValueError(f"{name} is of type {kind.text}, and only numeric and nominal attributes are read")
    if tokens[-1] != _CLOSE:
        raise ValueError(f"the values of {name} do not end with }}")
    values = tuple(token.text for token in tokens[2:-1])
    if not values or len(set(values)) < len(values):
        raise ValueError(f"{name} needs values, each given once")
    return Attribute(name, values)


_Column: TypeAlias = tuple[str, dict[str, int] | None]  # an attribute's name, and the position of each value


def _cell(token: _Token, column: _Column) -> float:
    name, positions = column
    if token == _MISSING:
        return math.nan
    try:
        number = float(token.text) if positions is None else positions.get(token.text, math.nan)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{token.text[:60]!r} is not a value of {name}")
    return number


def _row(tokens: list[_Token], attributes: list[_Column]) -> list[float]:
    if _OPEN in tokens[1:]:
        raise ValueError("row weights are not read")
    if tokens[0] != _OPEN:
        if len(tokens) != len(attributes):
            raise ValueError(f"{len(tokens)} values for {len(attributes)} attributes")
        return list(map(_cell, tokens, attributes))
    if tokens[-1] != _CLOSE or len(tokens) % 2:
        raise ValueError("a sparse row is pairs of an index and a value, in braces")
    row = [0.0] * len(attributes)
    for index, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
        if not re.fullmatch("[0-9]{1,9}", index.text) or int(index.text) >= len(attributes):
            raise ValueError(f"{index.text[:60]!r} is not the index of an attribute")
        row[int(index.text)] = _cell(token, attributes[int(index.text)])
    return row


def read_arff(lines: Iterable[str]) -> Dataset:
    """Read from a text file, or any other lines. Raises `ArffError`, which has the line's number."""
    relation, in_data, number = None, False, 0
    attributes: list[Attribute] = []
    columns: list[_Column] = []
    cells = array("d")
    for number, line in enumerate(lines, 1):
        try:
            if not (tokens := list(_tokens(line))):
                continue
            keyword = tokens[0].text.lower()
            if in_data:
                cells.extend(_row(tokens, columns))
                if len(cells) > MAX_CELLS:  # a few bytes of sparse rows can stand for any number
                    raise ValueError(f"the table has more than {MAX_CELLS:,} values")
            elif relation is None:
                if keyword != "@relation" or len(tokens) != 2:
                    raise ValueError("expected @relation and a name")
                relation = tokens[1].text
            elif keyword == "@attribute":
                attributes.append(new := _attribute(tokens[1:]))
                columns.append((new.name, {value: n for n, value in enumerate(new.values)} if new.values else None))
            elif not (in_data := keyword == "@data" and bool(attributes)):
                raise ValueError("expected @attribute" + " or @data" * bool(attributes))
        except ValueError as error:
            raise ArffError(number, str(error)) from None
    if relation is None or not in_data:
        raise ArffError(max(number, 1), "the file ends before @data")
    return Dataset(relation, tuple(attributes), np.array(cells, float).reshape(-1, len(attributes)))


def _quoted(text: str) -> str:
    if re.fullmatch(r"[\w.+\-]+", text):
        return text
    return "'" + "".join("\\" + _ESCAPES[c] if c in _ESCAPES else c for c in text) + "'"


def write_arff(dataset: Dataset, output: IO[str]) -> None:
    spellings = [None if values is None else list(map(_quoted, values)) for _, values in dataset.attributes]
    output.write(f"@relation {_quoted(dataset.relation)}\n\n")
    for (name, _), values in zip(dataset.attributes, spellings, strict=True):
        output.write(f"@attribute {_quoted(name)} {'numeric' if values is None else '{' + ','.join(values) + '}'}\n")
    output.write("\n@data\n")
    for row in dataset.rows.tolist():
        cells = zip(row, spellings, strict=True)
        output.write(
            ",".join("?" if math.isnan(v) else names[int(v)] if names else repr(v) for v, names in cells) + "\n"
        )
