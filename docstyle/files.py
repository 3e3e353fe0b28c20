"""Opening what callers pass in, and writing files so that an interruption loses nothing."""

import contextlib
import filecmp
import io
import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Protocol, TypeAlias

from docstyle.errors import DocstyleError


class Saveable(Protocol):
    """A python-docx `Document`."""

    def save(self, path_or_stream: Any, /) -> None: ...


FilePath: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = FilePath | bytes | IO[bytes] | Saveable


def path_of(source: object) -> Path | None:
    return Path(source) if isinstance(source, str | os.PathLike) else None


def name_of(source: Source) -> str | None:
    name = source if path_of(source) else getattr(source, "name", None)
    return os.fspath(name) if isinstance(name, str | os.PathLike) else None


@contextmanager
def reading(source: Source) -> Iterator[IO[bytes]]:
    """A seekable stream of the source."""
    if path := path_of(source):
        if path.exists() and not path.is_file():
            raise DocstyleError("is not a regular file; name a document")
        with path.open("rb") as stream:
            yield stream
    elif isinstance(source, bytes | bytearray | memoryview):
        yield io.BytesIO(source)
    elif isinstance(source, io.TextIOBase):
        raise DocstyleError('is open in text mode; open it with "rb"')
    elif hasattr(source, "read"):
        file: Any = source
        yield file if getattr(file, "seekable", bool)() else io.BytesIO(file.read())
    elif hasattr(source, "save"):
        source.save(buffer := io.BytesIO())
        yield buffer
    else:
        raise TypeError(f"expected a path, bytes, a binary file or a python-docx Document, not {type(source).__name__}")


def version(path: Path) -> tuple[int, int] | None:
    """Differs after the file is written to; None if there is no file."""
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None


def _pass_on_permissions(temporary: Path, target: Path, like: Path | None) -> None:
    """A replaced file keeps its permissions, and a new one is no more open than the document it came from."""
    model = target if target.exists() else like
    if model is None:
        return
    status = model.stat()
    if hasattr(os, "chown"):
        with contextlib.suppress(PermissionError):
            os.chown(temporary, -1, status.st_gid)
            if model is target:
                os.chown(temporary, status.st_uid, -1)
    temporary.chmod(stat.S_IMODE(status.st_mode) | (0 if model is target else stat.S_IWUSR))


@contextmanager
def writing(path: Path, *, force: bool, like: Path | None = None) -> Iterator[IO[bytes]]:
    """A stream whose content takes the place of `path` in one step, if the block ends without an error."""
    try:
        target = path.resolve()
        if target.exists() and not target.is_file():
            raise DocstyleError(f"{path} is not a regular file; choose another output")
        target.parent.mkdir(parents=True, exist_ok=True)
        # A private folder, so that the file gets the usual permissions yet nobody sees it half written.
        with tempfile.TemporaryDirectory(prefix=".docstyle-", dir=target.parent) as folder:
            temporary = Path(folder, "output")
            with temporary.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                if filecmp.cmp(temporary, target, shallow=False):
                    return
                if not force:
                    raise DocstyleError(f"{path} already exists and differs; use --force to replace it")
                if not os.access(target, os.W_OK):
                    raise DocstyleError(f"{path} is read-only; make it writable, or choose another output")
            _pass_on_permissions(temporary, target, like)
            temporary.replace(target)
    except OSError as error:
        raise DocstyleError(
            f"cannot write {path} ({error.strerror or error}); close it, or choose another output"
        ) from error
