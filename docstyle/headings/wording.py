"""What the characters of a line say: their shape, and hashed n-grams that a model weighs without storing any text."""

import numpy as np
from numpy.typing import NDArray

from docstyle.headings.tables import Array, Columns, Floats, Indices

HASH_BITS = 18

_GRAM_SIZES = 5
_HEAD, _TAIL = 40, 12
_ENDINGS = {"stop": ".。．।", "colon": ":：", "question": "?？؟!！", "comma": ",;，；、،", "bracket": ")]）"}


def _codes(texts: list[str]) -> tuple[NDArray[np.uint32], Indices]:
    """All texts as one array of code points, each after a line feed, and where each begins."""
    codes = np.frombuffer(("\n" + "\n".join(texts) + "\n").encode("utf-32-le", "replace"), np.uint32)
    lengths = np.fromiter(map(len, texts), np.intp, len(texts)) + 1
    return codes, np.cumsum(lengths) - lengths


def _among(codes: NDArray[np.uint32], characters: str) -> NDArray[np.bool_]:
    found = codes == ord(characters[0])
    for character in characters[1:]:
        found |= codes == ord(character)
    return np.asarray(found)


def shapes(texts: list[str]) -> Columns:
    """Case, digits and punctuation. `texts` are without their numbers, and long ones have lost their middle."""
    codes, starts = _codes(texts)
    characters = codes.view("U1")
    alpha, upper, digit = np.strings.isalpha(characters), np.strings.isupper(characters), np.strings.isdigit(characters)
    lower, space = np.strings.islower(characters), codes <= 32
    word_start = np.append(False, space[:-1] & alpha[1:])
    before_space = np.append(codes[1:] == 32, False)
    marks = [
        alpha, upper, lower, digit, word_start, word_start & upper, codes == 9, _among(codes, ",;，；、،"),
        (_among(codes, ".") & before_space) | _among(codes, "。"), _among(codes, ":："), _among(codes, "_…"),
        _among(codes, "=<>{}@/\\|*"), _among(codes, "(（["), codes >= 0x2E80,
    ]  # fmt: skip
    (
        letters,
        capitals,
        small,
        digits,
        words,
        capital_words,
        tabs,
        commas,
        stops,
        colons,
        blanks,
        symbols,
        brackets,
        wide,
    ) = np.add.reduceat(np.stack(marks), starts, axis=1, dtype=np.float32)
    ends = np.append(starts[1:], len(codes) - 1) - 1
    length, first, last = np.maximum(ends - starts, 1), starts + 1, codes[ends]
    endings = {f"ends_{name}": _among(last, marks) for name, marks in _ENDINGS.items()}
    return {
        **endings,
        "ends_digit": digit[ends],
        "letter_share": letters / length,
        "no_letters": letters == 0,
        "typed_caps": (capitals > 2) & (capitals > 4 * small),
        "caseless": capitals + small < letters / 2,
        "wide_share": wide / length,
        "digit_share": digits / length,
        "words": np.log1p(words) - 1.5,
        "title_case": capital_words / np.maximum(words, 1),
        "starts_lower": lower[first],
        "starts_symbol": ~(alpha | digit)[first],
        "tabs": np.minimum(tabs, 2),
        "commas": np.log1p(commas),
        "inner_stop": stops > 0,
        "inner_colon": colons > endings["ends_colon"],
        "blanks": np.log1p(blanks) / 2,
        "symbols": np.log1p(symbols),
        "brackets": brackets > 0,
    }


def abridged(text: str) -> str:
    return text if len(text) <= _HEAD + _TAIL else text[:_HEAD] + text[-_TAIL:]


def grams(texts: list[str]) -> tuple[Array, Indices]:
    """The bucket of each size of n-gram (a row) that ends at each character (a column), and where texts begin."""
    codes, starts = _codes([f"{abridged(text).lower()}\r" for text in texts])
    codes = np.where(codes - np.uint32(48) < 10, np.uint32(48), codes)[:-1]  # one digit is as good as another
    hashes = np.empty((_GRAM_SIZES, len(codes)), np.uint32)
    hashes[0] = codes * np.uint32(2654435761)
    for size in range(1, _GRAM_SIZES):
        hashes[size, 1:] = (hashes[size - 1, :-1] ^ (hashes[size - 1, :-1] >> 15)) * np.uint32(2246822519) + hashes[
            0, 1:
        ]
        hashes[size, starts] = 0  # no n-gram reaches back into the text before
    return hashes >> (32 - HASH_BITS), starts


def gram_scale(starts: Indices, total: int) -> Floats:
    return np.asarray(np.diff(starts, append=total) ** -0.5, np.float32)


def scores(weights: NDArray[np.float16], texts: list[str]) -> Floats:
    """One column for each row of `weights`."""
    buckets, starts = grams(texts)
    summed = np.add.reduceat(weights.take(buckets, axis=1).sum(axis=1, dtype=np.float32), starts, axis=1)
    return np.asarray((summed * gram_scale(starts, buckets.shape[1])).T)
