"""Opening what callers pass in, and writing files so that an interruption loses nothing."""

import contextlib
import errno
import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Protocol, TypeAlias

from docstyle.errors import DocstyleError, may_be_locked
from docstyle.staging import Staged


class Saveable(Protocol):
    """A python-docx `Document`."""

    def save(self, path_or_stream: Any, /) -> None: ...


FilePath: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = FilePath | bytes | IO[bytes] | Saveable


def path_of(source: object) -> Path | None:
    if not isinstance(source, str | os.PathLike):
        return None
    with contextlib.suppress(UnicodeError):
        if b"\0" not in os.fsencode(source):
            return Path(source)
    raise DocstyleError(f"{os.fspath(source)!a} cannot be the name of a file; correct it")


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


def version(path: Path) -> tuple[int, int, int] | None:
    """Differs after the file is written to or replaced; None if there is no file."""
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _pass_on_permissions(temporary: Path, target: Path, like: Path | None) -> None:
    """A replaced file keeps its permissions, and a new one is no more open than the document it came from."""
    model = target if target.exists() else like
    if model is None or not model.exists():
        return
    status = model.stat()
    if hasattr(os, "chown"):
        with contextlib.suppress(OSError):
            os.chown(temporary, -1, status.st_gid)
            if model is target:
                os.chown(temporary, status.st_uid, -1)
    with contextlib.suppress(OSError):  # where a disk has no permissions; the file was made private
        temporary.chmod(stat.S_IMODE(status.st_mode) | (0 if model is target else stat.S_IWUSR))


def _holds(path: Path, stream: IO[bytes]) -> bool:
    if path.stat().st_size != stream.seek(0, os.SEEK_END):
        return False
    stream.seek(0)
    with path.open("rb") as other:
        return all(chunk == other.read(len(chunk)) for chunk in iter(lambda: stream.read(2**16), b""))


def _next_step(error: OSError) -> str:
    if may_be_locked(error):
        return "close it in Word"
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "make room"
    return "make its folder writable" if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS) else "check the path"


@contextmanager
def writing(path: Path, *, force: bool, like: Path | None = None) -> Iterator[IO[bytes]]:
    """A stream whose content takes the place of `path` in one step, if the block ends without an error."""
    try:
        target = Path(os.path.realpath(path))
        if (before := version(target)) and not target.is_file():
            raise DocstyleError(f"{path} is not a regular file; choose another output")
        with Staged(target, private=bool(before or like)) as staged:
            yield staged.stream
            staged.stream.flush()
            os.fsync(staged.stream.fileno())
            if target.exists():
                if _holds(target, staged.stream):
                    return
                if not force:
                    raise DocstyleError(f"{path} already exists and differs; use --force to replace it")
                if not os.access(target, os.W_OK):
                    raise DocstyleError(f"{path} is read-only; make it writable, or choose another output")
            _pass_on_permissions(staged.path, target, like)
            published = version(target) == before and staged.publish(replace=bool(before))
            if not published and not (target.exists() and _holds(target, staged.stream)):
                raise DocstyleError(f"{path} was changed by someone else meanwhile; look at it before you try again")
    except OSError as error:
        raise DocstyleError(
            f"cannot write {path} ({error.strerror or error}); {_next_step(error)}, or choose another output"
        ) from error
