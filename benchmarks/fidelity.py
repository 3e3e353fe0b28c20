"""Restyle the corpus, and have docx2python, LibreOffice and the Open XML SDK compare each result with its input."""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import docstyle
from benchmarks import CORPUS
from tests import witnesses

BATCH = 25


def check(paths: list[Path], validate_every: int) -> list[dict[str, object]]:
    """For each document that changed, what each witness objects to."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        before = [path for path in paths if docstyle.restyle(path, folder / path.name, allow_protected=True).changed]
        after = [folder / path.name for path in before]
        pdfs = zip(witnesses.convert(before, folder / "old"), witnesses.convert(after, folder / "new"), strict=True)
        rows = []
        for index, (old, new, pair) in enumerate(zip(before, after, pdfs, strict=True)):
            row = {"file": old.name, "lost": witnesses.losses(old, new)}
            if pair[0].exists():
                row["moved"] = witnesses.first_moved(*pair) if pair[1].exists() else "no longer opens"
            if index % validate_every == 0:
                errors = witnesses.schema_errors(new)
                row["invalid"] = errors and errors - witnesses.schema_errors(old)
            rows.append(row)
        return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--validate-every", type=int, default=3, help="the validator takes over a second a file")
    every, paths, rows = parser.parse_args().validate_every, sorted(CORPUS.glob("*.docx")), []
    batches = [paths[start : start + BATCH] for start in range(0, len(paths), BATCH)]
    with ProcessPoolExecutor() as pool:
        for found in pool.map(check, batches, [every] * len(batches)):
            rows += found
            for row in found:
                if faults := {name: fault for name, fault in row.items() if name != "file" and fault}:
                    print(row["file"], faults, flush=True)
    print(f"{len(rows)} of {len(paths)} documents changed")
    for name in ("lost", "moved", "invalid"):
        print(f"{name}: {sum(bool(row.get(name)) for row in rows)} of {sum(name in row for row in rows)} checked")


if __name__ == "__main__":
    main()
