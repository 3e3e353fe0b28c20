"""Digests that are equal only where the same work would be done."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import docstyle
from docstyle.errors import about


def digest(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]


def _contents(root: Path, files: Iterable[Path]) -> str:
    found = []
    for path in files:
        with about(str(path)), path.open("rb") as stream:
            found.append((path.relative_to(root).as_posix(), hashlib.file_digest(stream, "sha256").hexdigest()))
    return digest(sorted(found))


@cache
def program() -> str:
    """Of docstyle's own code and embedded models."""
    root = Path(docstyle.__file__).parent
    return _contents(root, (path for path in root.rglob("*") if path.is_file() and path.suffix != ".pyc"))


def _option(value: object) -> object:
    """A model or template may be rewritten under its old name."""
    if isinstance(value, str | Path) and value and os.path.exists(value):  # noqa: PTH110 (it never raises)
        path = Path(value)
        return _contents(path, filter(Path.is_file, [path, *path.rglob("*")]))
    return value


def settings(command: str, options: Mapping[str, object]) -> str:
    return digest(program(), command, sorted((name, _option(value)) for name, value in options.items()))
