"""The work on one file, and what comes of it."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeAlias

from docstyle.errors import DocstyleError


class Task(NamedTuple):
    path: Path
    output: Path | None = None
    problem: str | None = None  # known before any work


class Report(NamedTuple):
    text: str = ""
    changed: bool = False
    error: DocstyleError | None = None
    entry: str = ""  # its line in a journal
    skipped: bool = False  # taken from a journal


Work: TypeAlias = Callable[[Task], Report]


def failure(task: Task, problem: str) -> Report:
    return Report(error=DocstyleError(problem, str(task.path)))


def attempt(work: Work, task: Task) -> Report:
    try:
        return work(task)
    except DocstyleError as error:
        return Report(error=error)
    except MemoryError:
        return failure(task, "needs more memory than is free; try it alone")
    except Exception as error:
        return failure(
            task, f"hit a fault in docstyle ({type(error).__name__}: {error}) and was left alone; please report this"
        )
