"""Run a command over many files: in parallel, in order, and without one bad file stopping the rest."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from docstyle.cli import FAILED
from docstyle.cli.printing import complain, counted, json_line
from docstyle.errors import DocstyleError

_FILES_WORTH_A_WORKER = 16
_QUEUED_PER_WORKER = 16

paths_argument = click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
)
model_option = click.option("--model", default="default", metavar="NAME_OR_FILE", help="The model to use.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each input.")
force_option = click.option("--force", is_flag=True, help="Replace an existing output that differs.")
jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Workers; by default up to one for each core."
)


class Task(NamedTuple):
    path: Path
    output: Path | None = None
    problem: str | None = None  # known before any work


class Report(NamedTuple):
    text: str = ""
    changed: bool = False
    error: DocstyleError | None = None


def _print_failure(error: DocstyleError) -> None:
    click.echo(json_line({"file": error.file, "error": error.problem}))


@contextmanager
def failure_as_json(as_json: bool) -> Iterator[None]:
    try:
        yield
    except DocstyleError as error:
        if as_json:
            _print_failure(error)
        raise


def _attempt(work: Callable[[Task], Report], task: Task) -> Report:
    try:
        return Report(error=DocstyleError(task.problem, str(task.path))) if task.problem else work(task)
    except DocstyleError as error:
        return Report(error=error)
    except Exception as error:
        problem = f"hit a fault in docstyle ({type(error).__name__}: {error}) and was left alone; please report this"
        return Report(error=DocstyleError(problem, str(task.path)))


def _in_parallel(work: Callable[[Task], Report], tasks: Sequence[Task], workers: int) -> Iterator[Report]:
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    done, alone = 0, False
    while done < len(tasks):
        # When a worker dies, the first unfinished file is tried by itself, to learn whether it was the cause.
        remaining = tasks[done : done + 1] if alone else tasks[done:]
        pool = ProcessPoolExecutor(1 if alone else workers)
        queue: deque[Future[Report]] = deque()
        try:
            for count, task in enumerate(remaining, 1):
                queue.append(pool.submit(work, task))
                while queue and (len(queue) > workers * _QUEUED_PER_WORKER or count == len(remaining)):
                    yield queue.popleft().result()
                    done += 1
            alone = False
        except BrokenExecutor:
            if alone:
                yield Report(
                    error=DocstyleError(
                        "ended its worker, perhaps for lack of memory; try it alone", str(tasks[done].path)
                    )
                )
                done += 1
            alone = not alone
        finally:
            pool.shutdown(cancel_futures=True)


def run(work: Callable[[Task], Report], tasks: Sequence[Task], *, jobs: int | None, as_json: bool) -> bool:
    """Print every report. Exits if any file failed; otherwise returns whether any changed."""
    attempt = partial(_attempt, work)
    workers = min(jobs or min(os.cpu_count() or 1, len(tasks) // _FILES_WORTH_A_WORKER), len(tasks))
    reports = _in_parallel(attempt, tasks, workers) if workers > 1 else map(attempt, tasks)
    failures, changed, with_bar = 0, False, len(tasks) > 1 and sys.stderr.isatty()
    with click.progressbar(reports, len(tasks), file=sys.stderr, show_pos=True, hidden=not with_bar) as bar:
        for report in bar:
            if with_bar:
                click.echo("\r\033[K", nl=False, err=True)
            changed |= report.changed
            if report.error is None:
                click.echo(report.text)
                continue
            failures += 1
            complain(str(report.error))
            if as_json:
                _print_failure(report.error)
    if failures:
        if len(tasks) > 1:
            complain(f"{failures} of {counted(len(tasks), 'file')} could not be processed")
        sys.exit(FAILED)
    return changed
