"""How exactly `diff` names seeded edits of the corpus, and what it costs beside other tools."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import docstyle
from benchmarks import CORPUS, SHARED
from benchmarks.timing import seconds
from tests.building import PROSE, docx, p
from tests.editing import Editor

REDLINES = """import sys, pathlib, python_redlines
python_redlines.DocxodusEngine().run_redline("a", *(pathlib.Path(name).read_bytes() for name in sys.argv[1:]))"""


def is_exact(path: Path) -> bool | None:
    editor = Editor(path.read_bytes(), f"benchmark {path.name}")
    edited = editor.edited()
    return not any(editor.mistakes(docstyle.diff(path, edited))) if editor.made else None


def command(*words: object) -> None:
    subprocess.run(list(map(str, words)), check=True, capture_output=True)


def pandoc_and_git(pair: tuple[Path, Path]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for path in pair:
            command("pandoc", path, "--wrap=none", "-o", Path(folder, f"{path.stem}.md"))
        subprocess.run(
            ["git", "diff", "--no-index", "--word-diff", "old.md", "new.md"], cwd=folder, capture_output=True
        )


def many_sections(order: list[int], changed: str) -> bytes:
    texts = {n: f"Station {n} was {changed if n % 10 == 0 else 'read'} on day {n * 7}. {PROSE}" for n in order}
    return docx(*(part for n in order for part in (p(f"Station {n} readings", "<b/><sz 28/>"), p(texts[n]))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--redlines", metavar="PYTHON", help="the Python of an environment with python-redlines[docxodus]"
    )
    redlines = parser.parse_args().redlines
    with ProcessPoolExecutor() as pool:
        results = [
            result for result in pool.map(is_exact, sorted(CORPUS.iterdir()), chunksize=20) if result is not None
        ]
    print(f"seeded edits named exactly: {sum(results)} of {len(results)}")
    pairs = [(folder / "old.docx", folder / "new.docx") for folder in sorted((SHARED / "versions").glob("[0-9]*"))]
    old, new = many_sections([*range(2000)], "read"), many_sections([*range(50, 2000), *range(25)], "missed")
    print(f"{len(docstyle.outline(old).headings)} sections: {seconds(lambda: docstyle.diff(old, new).changes):.2f} s")
    some = pairs[::4]
    ours = seconds(lambda: [command(sys.executable, "-m", "docstyle", "diff", *pair) for pair in some])
    if shutil.which("pandoc"):
        print(
            f"pandoc and git diff / docstyle diff, time: {seconds(lambda: list(map(pandoc_and_git, some))) / ours:.2f}"
        )
    if redlines:
        theirs = seconds(lambda: [command(redlines, "-c", REDLINES, *pair) for pair in some])
        print(f"python-redlines / docstyle diff, time: {theirs / ours:.2f}")


if __name__ == "__main__":
    main()
