"""Peak memory and processor time of a batch as the number of files grows. Linux only.

The files are empty, so the figures are those of the batch itself. `outline` gives each its error line. In `restyle`,
whose journal takes only successes, the work on a file is replaced by a fixed report.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import ROOT

WITHOUT_WORK = """
from docstyle.cli import batch, main, restyle
def nothing(task, **options): return batch.Report("{}")
restyle._work = nothing
import multiprocessing; multiprocessing.set_start_method("fork")
main()
"""
RESTYLE = ("-c", WITHOUT_WORK, "restyle", "in", "--out-dir", "out", "--journal", "journal")
RUNS = {"outline": ("-m", "docstyle", "outline", "in"), "restyle --journal": RESTYLE, "its rerun": RESTYLE}


def measure(words: tuple[str, ...], folder: str, count: int) -> str:
    command, environment = [sys.executable, *words, "--json", "--jobs", "2"], os.environ | {"PYTHONPATH": str(ROOT)}
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    if (lines := sum(1 for _ in process.stdout or ())) != count:
        sys.exit(f"{lines} result lines for {count} files")
    usage = os.wait4(process.pid, 0)[2]  # the largest process's memory, and the time of them all
    return f"{usage.ru_maxrss / 1024:.0f} MB, {(usage.ru_utime + usage.ru_stime) / count * 1000:.2f} ms a file"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="*", default=[20_000, 1_000_000])
    parser.add_argument("--per-folder", type=int, default=sys.maxsize, help="by default, all are in one folder")
    given = parser.parse_args()
    for count in given.counts:
        with tempfile.TemporaryDirectory() as folder:
            for start in range(0, count, given.per_folder):
                Path(folder, "in", str(start)).mkdir(parents=True)
                for number in range(start, min(count, start + given.per_folder)):
                    os.mknod(f"{folder}/in/{start}/document-{number}.docx")
            for name, words in RUNS.items():
                print(f"{count:>9,} files, {name}: {measure(words, folder, count)}", flush=True)


if __name__ == "__main__":
    main()
