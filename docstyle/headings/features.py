"""The inputs of the two detection passes: a line with its surroundings, then what the first pass made of them."""

from typing import NamedTuple

import numpy as np

from docstyle.headings.evidence import Array, Evidence, combine, neighbours_in_group, squash
from docstyle.headings.wording import Floats, Indices

_OF_NEIGHBOURS = (
    "length", "no_text", "object", "prominence", "bold", "size", "centered", "body_look", "in_table", "bullet", "numbered",
    "number_word", "authored", "ends_stop", "ends_colon", "starts_lower", "entry", "new_page", "blank_before", "start",
    "inner_colon", "wording", "only_number", "present",
)  # fmt: skip
_OF_FAR_NEIGHBOURS = ("length", "prominence", "in_table", "numbered", "entry", "wording", "present")
_OF_GROUPS = (
    "length", "ends_stop", "ends_colon", "inner_colon", "wording", "authored", "listed", "contents_target", "like_next",
    "before_prose", "blank_before", "in_sequence", "position", "gap_above", "repeats",
)  # fmt: skip
_OF_DOCUMENT = (
    "length", "in_table", "bold", "authored", "listed", "contents_target", "numbered", "blank_before", "body_look",
    "ends_stop", "centered", "inner_colon",
)  # fmt: skip


class Table(NamedTuple):
    """Named features (columns) of some lines or pairs (rows)."""

    names: tuple[str, ...]
    values: Floats


class TableBuilder:
    def __init__(self) -> None:
        self._names: list[str] = []
        self._parts: list[Array] = []

    def add(self, columns: dict[str, Array], rows: Indices | slice = slice(None)) -> None:
        self.add_block("", tuple(columns), np.array(list(columns.values()), np.float32)[:, rows])

    def add_block(self, prefix: str, names: tuple[str, ...], block: Array) -> None:
        self._names += [prefix + name for name in names]
        self._parts.append(block)

    def build(self) -> Table:
        return Table(tuple(self._names), np.concatenate(self._parts, dtype=np.float32).T)


def select(columns: dict[str, Array], names: tuple[str, ...]) -> Floats:
    """The named columns as rows, with zeros at the end for index -1 to find."""
    block = np.zeros((len(names), len(columns[names[0]]) + 1), np.float32)
    block[:, :-1] = [columns[name] for name in names]
    return block


def group_sums(block: Array, group: Indices) -> Array:
    """For each row of `block` and each group, the sum over the group's lines."""
    size = int(group.max()) + 1
    cells = group + size * np.arange(len(block))[:, None]
    return np.bincount(cells.ravel(), block[:, : len(group)].ravel(), size * len(block)).reshape(len(block), size)


def _step(rows: Indices, offset: int, count: int) -> Indices:
    moved = rows + offset
    return np.where((moved >= 0) & (moved < count), moved, -1)


def _distances(evidence: Evidence, other: Indices, offsets: Array) -> tuple[Array, Array]:
    """In lines and in characters; zero where there is no other line."""
    there = other >= 0
    return (
        there * np.log1p(np.abs(other - np.arange(evidence.count))) / 2,
        there * np.log1p(np.abs(offsets[other] - offsets) / 50) / 2,
    )


def line_features(evidence: Evidence, wording: Floats) -> Table:
    """`wording` holds the text model's scores of the candidates."""
    rows, count = evidence.candidates, evidence.count
    index, offsets = np.arange(count), np.cumsum(evidence.lengths)
    c = dict(evidence.columns)
    for name, scores, default in zip(
        ("wording", "wording_title", "wording_top"), wording.T, (-1.5, -1, 0), strict=True
    ):
        c[name] = np.full(count, default, np.float32)
        c[name][rows] = scores / 3
    previous, following, parent, child = np.array(evidence.sequences[1:])
    for name, other in {
        "number_before": previous, "number_after": following, "number_parent": parent, "number_child": child,
        **dict(zip(("alike_before", "alike_after"), neighbours_in_group(evidence.alike), strict=True)),
    }.items():  # fmt: skip
        c[name] = other >= 0
        c[f"{name}_lines"], c[f"{name}_text"] = _distances(evidence, other, offsets)
    for name, group in {
        "like": evidence.alike,
        "look": evidence.look,
        "layout": evidence.layout,
        "table": evidence.table,
    }.items():
        same = group[1:] == group[:-1]
        c[f"{name}_previous"], c[f"{name}_next"] = np.append(False, same), np.append(same, False)
    prose = (c["length"] > 0.9) & (c["prominence"] < 0.5)
    prose_above = np.cumsum(prose) - prose
    c |= {
        "present": np.ones(count),
        "before_prose": np.append(prose[1:], False),
        "prose_above": np.log1p(prose_above) / 2,
        "no_prose_above": prose_above == 0,
        "no_prose_below": prose_above == prose.sum(),
        "in_sequence": c["number_before"] | c["number_after"],
        "position": offsets / max(offsets[-1], 1),
        "from_start": np.log1p(index) / 2 - 1.5,
        "from_end": np.log1p(np.minimum(index[::-1], 20)) - 3,
        "first": index == 0,
        "most_prominent": np.maximum(c["prominence"] - c["prominence"].max(), -2),
        "pages_above": np.minimum(np.cumsum(c["new_page"]), 3) / 3,
        "authored_above": np.cumsum(c["authored"]) > c["authored"],
    }
    table = TableBuilder()
    table.add(c, rows)
    for names, distances in ((_OF_NEIGHBOURS, (-1, 1)), (_OF_FAR_NEIGHBOURS, (-2, 2, 3))):
        block = select(c, names)
        for distance in distances:
            table.add_block(f"{distance:+}:", names, block[:, _step(rows, distance, count)])
    block = select(c, _OF_GROUPS)
    for name, group in {"loose": evidence.loose, "alike": evidence.alike, "exact": evidence.exact}.items():
        sizes = np.bincount(group)
        table.add_block(f"{name}:", _OF_GROUPS, (group_sums(block, group) / sizes)[:, group[rows]])
        table.add(
            {f"{name}:size": np.log(sizes) / 2, f"{name}:share": np.sqrt(sizes / count), f"{name}:alone": sizes == 1},
            group[rows],
        )
    overall = np.append(
        np.sqrt(np.abs(select(c, _OF_DOCUMENT).sum(axis=1) / count)),
        np.log([count / 100, offsets[-1] / 1e4 + 0.01]) / 2,
    )
    table.add_block("document:", (*_OF_DOCUMENT, "lines", "characters"), np.repeat(overall[:, None], len(rows), axis=1))
    return table.build()


def logit(probability: Array) -> Array:
    return np.asarray(np.log((probability + 1e-4) / (1 - probability + 1e-4)))


def context_features(evidence: Evidence, chances: Floats, chosen: Indices) -> Table:
    """`chances` has each candidate's chance of being body text, a heading and a title; `chosen` picks among candidates."""
    count, rows, c = evidence.count, evidence.candidates[chosen], evidence.columns
    index, offsets = np.arange(count), np.cumsum(evidence.lengths)
    block = np.zeros((2, count + 1), np.float32)
    block[:, evidence.candidates] = chances[:, 1:].T
    heading, title = block[:, :-1]
    names = "heading", "title"
    table = TableBuilder()
    table.add_block("own:", names, logit(block[:, rows]) / 3)
    related = dict(
        zip(
            ("number_before", "number_after", "number_parent", "number_child"),
            np.array(evidence.sequences[1:]),
            strict=True,
        )
    )
    related |= {"same_before": evidence.earlier, "same_after": evidence.later}
    related |= dict(zip(("alike_before", "alike_after"), neighbours_in_group(evidence.alike), strict=True))
    table.add(
        {f"{name}:heading": np.where(other >= 0, 2 * heading[other] - 1, 0) for name, other in related.items()}, rows
    )
    for distance in (-2, -1, 1, 2):
        table.add_block(f"{distance:+}:", names, block[:, _step(rows, distance, count)])
    groups = {
        "loose": evidence.loose, "alike": evidence.alike, "exact": evidence.exact, "series": evidence.series,
        "markup": evidence.markup, "wording": evidence.wording, "first_word": combine(evidence.first_word, evidence.look),
        "spacing": combine(evidence.look, evidence.layout),
    }  # fmt: skip
    for name, group in groups.items():
        others = (np.bincount(group, heading)[group] - heading)[rows].clip(0)
        size = np.bincount(group)[group[rows]] - 1
        table.add(
            {f"{name}:heading_mean": (2 * others - size) / (size + 0.5), f"{name}:heading_sum": np.log1p(others) / 2}
        )
    sure = np.flatnonzero(heading > 0.5)
    around = np.concatenate(([-1], sure, [-1]))
    sides = {"above": around[np.searchsorted(sure, index)], "below": around[np.searchsorted(sure, index, "right") + 1]}
    for name, other in sides.items():
        there = other >= 0
        lines, text = _distances(evidence, other, offsets)
        table.add(
            {
                f"{name}:present": there,
                f"{name}:lines": lines,
                f"{name}:text": text,
                f"{name}:prominence": there * squash(c["prominence"][other] - c["prominence"]),
                f"{name}:alike": there & (evidence.alike[other] == evidence.alike),
                f"{name}:look": there & (evidence.look[other] == evidence.look),
                f"{name}:numbered": there * c["numbered"][other],
                f"{name}:authored": there * c["authored"][other],
            },
            rows,
        )
    total, above = heading.sum(), np.cumsum(heading) - heading
    mean = {
        name: (heading * c[name]).sum() / (total + 0.1)
        for name in ("authored", "numbered", "prominence", "listed", "in_table", "ends_colon")
    }
    overall = {
        **{f"headings:{name}": value for name, value in mean.items()},
        "headings:total": np.log1p(total) / 2,
        "headings:sureness": (heading**2).sum() / (total + 0.1),
        "headings:best": heading.max(),
        "headings:density": np.sqrt(total / count),
        "titles:best": title.max(),
    }
    table.add_block("", tuple(overall), np.repeat(np.array(list(overall.values()))[:, None], len(rows), axis=1))
    table.add(
        {
            "headings:above": np.log1p(above.clip(0)) / 2,
            "headings:below": np.log1p((total - above - heading).clip(0)) / 2,
            "titles:above": np.minimum(np.cumsum(title) - title, 2),
            "titles:below": np.minimum(title.sum() - np.cumsum(title), 2),
            "headings:more_prominent": squash(c["prominence"] - mean["prominence"]),
        },
        rows,
    )
    return table.build()
