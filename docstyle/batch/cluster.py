"""Hand files to a Dask cluster. Only their names go out and their reports come back; the disk must be shared."""

import contextlib
import gc
import logging
import multiprocessing
import os
import pickle
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from docstyle.batch import fingerprints
from docstyle.batch.tasks import Report, Task, Work, failure
from docstyle.batch.workers import Worker
from docstyle.errors import DocstyleError, require

CONNECTING = 10  # seconds, also for finding a lost scheduler again

_AT_ONCE = 64  # files in one message to the scheduler
_AHEAD_PER_THREAD = 64
_PATIENCE = 5  # seconds between looks at the cluster's size
_THREAD = threading.local()


def _in_folder(folder: Path, thresholds: tuple[int, int, int], work: Work, task: Task) -> Report:
    os.chdir(folder)
    gc.set_threshold(*thresholds)
    return work(task)


def _on_cluster(order: bytes) -> Report:
    """Each thread of a Dask worker has a process of its own, so no file can crash or hang the worker itself."""
    program, folder, timeout, work, task = pickle.loads(order)
    if program != fingerprints.program():
        raise DocstyleError("has a worker with another docstyle; install this one there, and restart the worker")
    if not folder.is_dir():
        raise DocstyleError(f"has a worker that cannot see {folder}; run the command in a folder that all share")
    if not hasattr(_THREAD, "worker"):
        multiprocessing.current_process().daemon = False  # or it could start no process; ours end with their parent
        _THREAD.worker = Worker("spawn")
    _THREAD.worker.begin(work, task, timeout)
    while not (finished := Worker.finished([_THREAD.worker])):
        pass
    return finished[0][1]


def _reports(
    client: Any, order: Callable[[Task], bytes], tasks: Iterator[Task | Report], tell: Callable[[str], None]
) -> Iterator[Report]:
    from distributed import KilledWorker

    queue: deque[tuple[Any, Any]] = deque()  # a task with its future, or a report with None
    looked, threads, told = float("-inf"), 0, False
    while True:
        if time.monotonic() - looked > _PATIENCE:
            looked, threads = time.monotonic(), sum(client.nthreads().values())
            if not threads and not told:
                tell("the scheduler has no workers; waiting for one")
            told = not threads
        while len(queue) < _AHEAD_PER_THREAD * (threads + 1) and (block := list(islice(tasks, _AT_ONCE))):
            orders = [order(task) for task in block if isinstance(task, Task)]
            keys = [f"docstyle-{uuid.uuid4().hex}" for _ in orders]
            futures = iter(client.map(_on_cluster, orders, key=keys) if orders else ())
            queue.extend((task, next(futures) if isinstance(task, Task) else None) for task in block)
        if not queue:
            return
        task, future = queue[0]
        try:
            error = future and future.exception(_PATIENCE)
        except TimeoutError:
            continue
        if future is None or isinstance(error, KilledWorker):
            queue.popleft()
            yield failure(task, "lost its worker several times; try it alone") if future else task
            continue
        ready = takewhile(lambda it: it and it.status == "finished", (it for _, it in islice(queue, 1, None)))
        with contextlib.suppress(KilledWorker):  # a result was lost with its worker, and could not be had again
            for report in client.gather([future, *ready]):
                queue.popleft()
                yield report


def _connect(address: str) -> Any:
    require("distributed", "dask")
    from distributed import Client

    logging.disable()  # Dask logs the tracebacks of errors that it raises
    client: Any = Client.__new__(Client)  # one that failed to connect must be closed too, or it holds up the exit
    try:
        client.__init__(address, timeout=CONNECTING, set_as_default=False)
    except Exception as error:
        with contextlib.suppress(Exception):
            client.close()
        raise DocstyleError(
            "is no Dask scheduler that answers; check the address, its TLS settings, and that it runs", address
        ) from error
    return client


def on_cluster(
    work: Work, tasks: Iterable[Task | Report], address: str, timeout: float, tell: Callable[[str], None]
) -> Generator[Report, None, None]:
    """A report for each task, in order. What is a report already keeps its place."""
    folder = Path.cwd()
    there = (fingerprints.program(), folder, timeout, partial(_in_folder, folder, gc.get_threshold(), work))
    with _connect(address) as client:
        try:
            yield from _reports(client, lambda task: pickle.dumps((*there, task)), iter(tasks), tell)
        except DocstyleError as error:
            error.file = error.file or address
            raise
        except Exception as error:
            if client.status != "running" or isinstance(error, OSError | CancelledError):
                raise DocstyleError(
                    "was lost during the run; start it again, and rerun the command", address
                ) from error
            raise DocstyleError(
                f"cannot run docstyle ({type(error).__name__}: {error}); install the same docstyle on all its machines",
                address,
            ) from error
