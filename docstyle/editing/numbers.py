"""Work out the one multilevel list that would show every typed heading number exactly as it stands."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from docstyle import numerals
from docstyle.document import DEEPEST_LEVEL, Block
from docstyle.headings.numbers import Number, sequences

# The words that mark a number as a reference to a part of the text.
_CUES = (
    r"(?:sub-?)?(?:sections?|clauses?|chapters?|articles?)|sec\.|§|abschnitt|kapitel|ziffer|chapitre|secci[oó]n|"
    r"se[cç]+[aã]o|sezione|cap[ií]t[ou]lo|apartado|hoofdstuk|paragraaf|avsnitt|afsnit|rozdzia\w+|kapitol\w+|"
    r"(?:под)?раздел\w*|розділ\w*|глав\w+|пункт\w*"
)
# "Section 2 of the Housing Act" is about another text, unlike "section 2 of this report".
_ELSEWHERE = re.compile(
    r"\s*(?:\(\w{1,3}\))*\s+(?:of|in|des?|der|du|del|d[aoi]|van)\s+(?!this|these|dies|ce\b|est[ea]\b)", re.I
)
_NUMERAL = re.compile(r"\d+|[一二三四五六七八九十]+|(?<![^\W\d_])(?:[IVX]+|[ivx]+|[^\W\d_])(?![^\W\d_])")


class Pattern(NamedTuple):
    text: str  # with %1 for the first level's number, and so on
    kinds: tuple[str, ...]  # of each number in it, by the first symbol of its series
    separator: str  # after the label: a space, a tab or nothing


class Typed(NamedTuple):
    paragraph: int
    level: int  # of its heading
    depth: int  # in the list, from 0
    label: str
    values: tuple[int, ...]
    pattern: Pattern


class Scheme(NamedTuple):
    patterns: dict[int, Pattern]  # by depth
    starts: dict[int, int]
    members: list[Typed]
    notes: list[str]


def _typed(block: Block, level: int, number: Number, shift: int) -> Typed | None:
    label, depth = block.text[: number.length].rstrip(), level - 1 + shift
    numerals_found = list(_NUMERAL.finditer(label))[-len(number.values) :]
    kinds = (number.kind, *"1" * (len(number.values) - 1))
    spelled = [numerals.spell(kind, value) for kind, value in zip(kinds, number.values, strict=True)]
    if label.rstrip(".").endswith(".0"):  # 2.0 is chapter 2
        numerals_found = list(_NUMERAL.finditer(label))[: len(number.values)]
    if (
        [match[0] for match in numerals_found] != spelled
        or "%" in label
        or block.typed_indent
        or depth >= DEEPEST_LEVEL
    ):
        return None
    text = label
    for place, match in zip(range(depth + 1, 0, -1), reversed(numerals_found), strict=False):
        text = f"{text[: match.start()]}%{place}{text[match.end() :]}"
    separator = block.text[len(label) :][:1]
    return Typed(
        block.paragraph, level, depth, label, number.values, Pattern(text, kinds, separator * (separator in " \t"))
    )


def _first_break(members: Sequence[Typed]) -> tuple[Typed, tuple[int, ...]] | None:
    """The first number that counting would not give, and what it would give."""
    starts, counts = _starts(members), dict[int, int]()
    for one in members:
        counts = {depth: count for depth, count in counts.items() if depth <= one.depth}
        counts[one.depth] = counts[one.depth] + 1 if one.depth in counts else starts[one.depth]
        shown = range(one.depth + 1 - len(one.values), one.depth + 1)
        if (expected := tuple(counts.setdefault(depth, starts[depth]) for depth in shown)) != one.values:
            return one, expected
    return None


def _starts(members: Sequence[Typed]) -> dict[int, int]:
    return {one.depth - back: value for one in reversed(members) for back, value in enumerate(reversed(one.values))}


def _breach(one: Typed, expected: tuple[int, ...]) -> str:
    wanted = one.pattern.text
    for place, kind, value in zip(
        range(one.depth + 2 - len(expected), one.depth + 2), one.pattern.kinds, expected, strict=False
    ):
        wanted = wanted.replace(f"%{place}", numerals.spell(kind, value))
    what = "leaves a gap" if one.values > expected else "repeats or goes back"
    return f"{one.label} (paragraph {one.paragraph}) {what}, where {wanted} is due, so level {one.level} stays typed"


def _candidates(blocks: Sequence[Block], numbers: Sequence[Number | None], levels: Mapping[int, int]) -> list[Typed]:
    """The typed numbers that have their level's commonest pattern. Others, such as an appendix's, stay typed."""
    numbered = [
        (block, levels[block.paragraph], number)
        for block, number in zip(blocks, numbers, strict=True)
        if number and not number.is_all_of(block.text) and not block.boxed and not block.item
    ]
    shifts = Counter(len(number.values) - level for _, level, number in numbered)
    shift = max(shifts.most_common(1)[0][0], 0) if shifts else 0  # in one chapter of a book, the top level shows 3.1
    found = [
        one
        for block, level, number in numbered
        if len(number.values) <= level + shift and (one := _typed(block, level, number, shift))
    ]
    by_depth: dict[int, Counter[Pattern]] = {}
    for one in found:
        by_depth.setdefault(one.depth, Counter())[one.pattern] += 1
    return [one for one in found if one.pattern == by_depth[one.depth].most_common(1)[0][0]]


def scheme(blocks: Sequence[Block], levels: Mapping[int, int], untouchable: set[int]) -> Scheme:
    """`blocks` are the headings' first lines, and `levels` has each one's level by its paragraph."""
    numbers = sequences([block.text for block in blocks]).numbers
    members = [one for one in _candidates(blocks, numbers, levels) if one.paragraph not in untouchable]
    if members and any(block.number for block in blocks):
        return Scheme({}, {}, [], ["some headings already have automatic numbers, so the typed ones stay typed"])
    notes = []
    while broken := _first_break(members):
        notes.append(_breach(*broken))
        members = [one for one in members if one.depth != broken[0].depth]
    patterns = {one.depth: one.pattern for one in members}
    # A level shows those above it in their own kind of number, or all as digits.
    for depth, pattern in sorted(patterns.items()):
        above = [
            patterns[at].kinds[-1] if at in patterns else kind
            for at, kind in enumerate(pattern.kinds, depth + 1 - len(pattern.kinds))
        ]
        if above != list(pattern.kinds) and set(pattern.kinds) != {"1"}:
            return Scheme({}, {}, [], [*notes, "the levels' numbers are of kinds that one list cannot show together"])
    if members and (left := sum(map(bool, numbers)) - len(members)):
        notes.append(f"{left} of the headings' numbers stay typed")
    return Scheme(patterns, _starts(members), members, notes)


class References:
    """Finds typed references, such as "see section 2.1", that can mean only one heading."""

    def __init__(self, members: Sequence[Typed], all_labels: Sequence[str]) -> None:
        counts = Counter(label.rstrip(".") for label in all_labels)
        self._targets = {label: one.paragraph for one in members if counts[label := one.label.rstrip(".")] == 1}
        bare = sorted((label for label in self._targets if re.fullmatch(r"[\dA-Z.]+", label)), key=len, reverse=True)
        worded = [label for label in self._targets if re.fullmatch(r"[^\W\d_]{2,} [\dA-Z.]+|第.+[章节節条]", label)]
        choices = [
            f"(?i:{_CUES})\\s?({'|'.join(map(re.escape, bare)) or '(?!)'})",
            f"({'|'.join(map(re.escape, worded)) or '(?!)'})",
        ]
        self._pattern = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(choices)})(?![0-9A-Za-z]|[.\-–]\d)")

    def find(self, text: str) -> Iterator[tuple[int, int, int]]:
        """The start and end of each number, and the paragraph of its heading."""
        for match in self._pattern.finditer(text):
            if not _ELSEWHERE.match(text, match.end()):
                group = 1 if match[1] else 2
                yield *match.span(group), self._targets[match[group]]
