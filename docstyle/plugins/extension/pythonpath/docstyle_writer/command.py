"""Run the docstyle that built this extension on the open document."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import uno
from com.sun.star.beans import PropertyValue

_WORD_FILTERS = ("MS Word 2007 XML", "Office Open XML Text")
_GONE = (
    "The docstyle that built this extension is no longer at {}.\n"
    "Install docstyle again, then run: docstyle plugin libreoffice --install"
)


class Failure(Exception):
    """Its message is for the user."""


def _options(**values: object) -> tuple[Any, ...]:
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def _run(*words: str, given: str = "") -> str:
    program = json.loads(Path(__file__).with_name("command.json").read_text())
    # LibreOffice points these at its own Python and libraries.
    environment = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONHOME", "PYTHONPATH", "LD_LIBRARY_PATH")
    }
    try:
        done = subprocess.run(
            [*program, *words], input=given.encode(), capture_output=True, env=environment, check=False,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )  # fmt: skip
    except OSError:
        raise Failure(_GONE.format(program[0])) from None
    if done.returncode:
        raise Failure(
            done.stderr.decode(errors="replace").strip() if done.returncode == 3 else _GONE.format(program[0])
        )
    return done.stdout.decode()


def _saved_word_file(document: Any) -> str | None:
    """The file on disk, if it is just what is open. It is better evidence than a copy that Writer has converted."""
    is_word = any(it.Name == "FilterName" and it.Value.startswith(_WORD_FILTERS) for it in document.getArgs())
    encrypted = any(it.Name in ("Password", "EncryptionData") for it in document.getArgs())
    if is_word and not encrypted and not document.isModified() and document.URL.startswith("file:"):
        return str(uno.fileUrlToSystemPath(document.URL))
    return None


def _copy(document: Any, path: Path) -> str:
    document.storeToURL(path.as_uri(), _options(FilterName=_WORD_FILTERS[0], EncryptionData=()))
    return str(path)


def headings(document: Any, flow: list[str], frames: list[str]) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory(prefix="docstyle-") as folder:
        path = _saved_word_file(document) or _copy(document, Path(folder, "document.docx"))
        return list(
            json.loads(_run("plugin", "locate", path, given=json.dumps({"flow": flow, "frames": frames})))["lines"]
        )


def compare(desktop: Any, document: Any, other_url: str) -> str:
    """If Writer must convert one side it converts both, or its own differences would show as changes."""
    with tempfile.TemporaryDirectory(prefix="docstyle-") as folder:
        if (new := _saved_word_file(document)) and other_url.lower().endswith(".docx"):
            return _run("diff", uno.fileUrlToSystemPath(other_url), new)
        options = _options(Hidden=True, AsTemplate=True, MacroExecutionMode=0, UpdateDocMode=0)
        other = desktop.loadComponentFromURL(other_url, "_blank", 0, options)
        if other is None:
            raise Failure("LibreOffice cannot open that file. Choose a text document.")
        try:
            if not other.supportsService("com.sun.star.text.TextDocument"):
                raise Failure("That is not a text document. Choose another file.")
            old = _copy(other, Path(folder, "old.docx"))
        finally:
            other.close(True)
        return _run("diff", old, _copy(document, Path(folder, "new.docx")))
