"""The words of headings and of the text under them, as hashes that a model weighs without storing any text."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from docstyle.headings import wording
from docstyle.headings.tables import Array, Floats, Indices

BODY_PARTS = ("introduction", "methods", "results", "conclusion")  # the others show in their form
HASH_BITS = 16

_SAMPLE = 2500  # characters of each segment
_STEM = re.compile(r"[\u2e80-\ud7ff\u0e00-\u0e7f]{2}|\b[^\W\d_]{3,6}")


class Bag(NamedTuple):
    """A sparse matrix of unit rows."""

    size: int  # rows
    rows: Indices
    buckets: Indices
    values: Array

    def scores(self, weights: Array) -> Floats:
        """A column for each row of `weights`."""
        columns = [np.bincount(self.rows, it[self.buckets] * self.values, self.size) for it in weights]
        return np.array(columns, np.float32).T


def _bag(count: int, rows: Array, buckets: Array) -> Bag:
    codes = np.sort(rows.astype(np.intp) << HASH_BITS | buckets.astype(np.intp) % 2**HASH_BITS)
    rows, buckets = np.divmod(codes[np.diff(codes, prepend=-1) > 0], 2**HASH_BITS)
    return Bag(count, rows, buckets, np.bincount(rows)[rows] ** -0.5)


def heading_bag(headings: list[str]) -> Bag:
    buckets, starts = wording.grams(headings)
    rows = np.repeat(np.arange(len(headings)), np.diff(starts, append=buckets.shape[1]))
    return _bag(len(headings), np.tile(rows, len(buckets)), buckets.ravel())


def text_bag(text: str, starts: Sequence[int]) -> Bag:
    """The beginnings of the words of each stretch of `text`."""
    ends = [*starts[1:], len(text)]
    stems = [set(_STEM.findall(text[a : min(b, a + _SAMPLE)].lower())) for a, b in zip(starts, ends, strict=True)]
    buckets = np.array([crc32(stem.encode()) for own in stems for stem in own], np.intp)
    return _bag(len(starts), np.repeat(np.arange(len(starts)), list(map(len, stems))), buckets)
