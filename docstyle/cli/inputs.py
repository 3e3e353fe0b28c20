"""Turn the files and folders on a command line into a list of documents."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from docstyle.errors import DocstyleError
from docstyle.files import reading
from docstyle.word.formats import CONVERTED_SUFFIXES, HEAD_BYTES, WORD_SUFFIXES, is_flat

OUTPUT_MARK = ".restyled"

_LOCK_FILES = ("~$", "._")  # Word's, and the resource forks that macOS leaves on other file systems


class Input(NamedTuple):
    path: Path
    relative: Path  # to the folder that it was found in
    problem: str | None = None


def identity(path: Path) -> str:
    """Equal for two names of one file, which need not exist yet."""
    real = os.path.realpath(path)
    return real if sys.platform == "linux" else real.casefold()


def _is_document(path: Path) -> bool:
    suffix = path.suffix.lower()
    if (
        suffix not in WORD_SUFFIXES | CONVERTED_SUFFIXES
        or path.name.startswith(_LOCK_FILES)
        or path.stem.endswith(OUTPUT_MARK)
    ):
        return False
    if suffix != ".xml":
        return True
    try:
        with reading(path) as stream:
            return is_flat(stream.read(HEAD_BYTES))
    except (OSError, DocstyleError):
        return False


def _search(root: Path, skipped: Path | None) -> Iterator[Input]:
    errors: list[OSError] = []
    for folder, subfolders, names in os.walk(root, onerror=errors.append):
        subfolders[:] = sorted(
            name
            for name in subfolders
            if not name.startswith(".") and not (skipped and identity(Path(folder, name)) == identity(skipped))
        )
        paths = (Path(folder, name) for name in sorted(names))
        yield from (Input(path, path.relative_to(root)) for path in paths if _is_document(path))
    for error in errors:
        yield Input(Path(error.filename), Path(), f"cannot be listed ({error.strerror}); check its permissions")


def gather(paths: Sequence[Path], skipped: Path | None = None) -> list[Input]:
    """Each document once. Folders are searched without lock files, earlier outputs and the folder `skipped`."""
    found: dict[str, Input] = {}
    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where a folder above it is unreadable)
            nothing = Input(path, Path(), "holds no Word documents; check the path")
            inputs = list(_search(path, skipped)) or [nothing]
        else:
            inputs = [] if len(paths) > 1 and path.name.startswith("~$") else [Input(path, Path(path.name))]
        for item in inputs:
            found.setdefault(identity(item.path), item)
    return list(found.values())
