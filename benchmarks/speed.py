"""Time the command and the library on one core, as ratios to docling, to bare parsing and to smaller inputs."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

from lxml import etree

import docstyle
from benchmarks import CORPUS, ROOT, SHARED
from tests.building import docx, report


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command(*words: object, repeats: int = 1) -> float:
    return seconds(lambda: subprocess.run(list(map(str, words)), check=True, capture_output=True), repeats)


def parse(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        etree.fromstring(archive.read(next(name for name in archive.namelist() if name.startswith("word/document"))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--docling", metavar="PYTHON", help="the Python of an environment that has docling")
    docling, ours = parser.parse_args().docling, (sys.executable, "-m", "docstyle")
    paths, sample = sorted(CORPUS.glob("*.docx")), ROOT / "samples" / "report.docx"
    with tempfile.TemporaryDirectory() as folder:
        cold = command(*ours, "restyle", sample, "--out-dir", folder, repeats=5)
        one, two = (command(*ours, "outline", "--json", "--jobs", jobs, CORPUS) for jobs in (1, 2))
        print(f"restyle of a sample from cold: {cold:.2f} s")
        print(f"outline of the corpus: {len(paths) / one:.0f} documents a second")
        print(f"two workers / one, throughput: {one / two:.2f}")
        if docling:
            peer = docling, SHARED / "peers" / "run_docling.py", Path(folder, "docling.jsonl")
            print(f"restyle from cold / docling from cold, time: {cold / command(*peer, sample, repeats=3):.2f}")
            print(f"outline / docling, throughput: {command(*peer, *paths) / one:.1f}")
    outline = seconds(lambda: [docstyle.outline(path).headings for path in paths])
    restyle = seconds(lambda: [docstyle.restyle(path, allow_protected=True).changed for path in paths])
    print(f"library outline / unzip and parse, time: {outline / seconds(lambda: list(map(parse, paths))):.1f}")
    print(f"library restyle / outline, time: {restyle / outline:.1f}")
    small, large = (
        docx(*report(names=[f"{n // 90 + 1}.{n % 90 + 1} Survey of the banks" for n in range(size // 3)]))
        for size in (10**4, 10**5)
    )
    finished = partial(docstyle.restyle, toc=True, numbering=True, uniform=True, track_changes=True)
    for name, call in {
        "outline": docstyle.outline,
        "restyle": docstyle.restyle,
        "restyle with options": finished,
    }.items():
        ratio = seconds(partial(call, large), 2) / seconds(partial(call, small), 2)
        print(f"{name} of 100,000 paragraphs / 10,000, time: {ratio:.1f}")


if __name__ == "__main__":
    main()
