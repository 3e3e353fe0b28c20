"""Trees, JSON lines and messages for the terminal. Nothing in a document can send it a control sequence."""

import json
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence

import click

from docstyle.errors import DocstyleError

# Lone surrogates stand for the bytes of a file name that is in another encoding.
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LONGEST_LABEL = 100


def printable(text: str) -> str:
    """Keeps line feeds."""
    return _CONTROLS.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ")


def label(number: str, text: str) -> str:
    shown = one_line(f"{number} {text}".strip())
    return shown if len(shown) <= _LONGEST_LABEL else shown[: _LONGEST_LABEL - 1] + "…"


def dim(text: str) -> str:
    return click.style(one_line(text), dim=True)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def json_line(record: Mapping[str, object]) -> str:
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(record, ensure_ascii=False))


def show(result: str) -> None:
    try:
        click.echo(result)
    except BrokenPipeError:  # the reader has had enough, and click ends quietly
        raise
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again as it exits
        raise DocstyleError(f"cannot write the results ({error.strerror}); send them elsewhere") from error


def complain(message: str) -> None:
    click.echo(one_line(message), err=True)


def tree(entries: Sequence[tuple[int, str]]) -> list[str]:
    """Lines that draw entries, each a level and a label, as a tree. A label's further lines hang under it."""
    path: list[int] = []
    depths, is_last = [], [True] * len(entries)
    for index, (level, _) in enumerate(entries):
        sibling = None
        while path and entries[path[-1]][0] >= level:
            sibling = path.pop()
        if sibling is not None:
            is_last[sibling] = False
        depths.append(len(path))
        path.append(index)
    lines: list[str] = []
    rails: list[str] = []
    for (_, text), depth, last in zip(entries, depths, is_last, strict=True):
        first, *rest = text.split("\n")
        lines.append("".join(rails[:depth]) + ("└─ " if last else "├─ ") + first)
        rails[depth:] = ["   " if last else "│  "]
        lines += ["".join(rails) + "   " + line for line in rest]
    return lines


def table(rows: Sequence[Mapping[str, object]]) -> str:
    cells = [
        list(rows[0]),
        *([f"{v:.3f}" if isinstance(v, float) else one_line(str(v)) for v in row.values()] for row in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in cells)


def show_tables(tables: Iterable[Sequence[Mapping[str, object]]], as_json: bool) -> None:
    for rows in tables:
        click.echo("\n".join(map(json_line, rows)) if as_json else table(rows) + "\n")
