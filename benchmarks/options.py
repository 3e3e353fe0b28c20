"""Run each of restyle's options over the corpus, and check its text, its revisions and a second run."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import docstyle
from benchmarks import CORPUS
from tests.options import OPTIONS, faults


def check(path: Path, option: str) -> tuple[Counter[str], list[str]]:
    try:
        result, found = faults(path, option)
    except docstyle.DocstyleError as error:
        return Counter(), [error.problem]
    counts = {
        name: bool(getattr(result, name)) for name in ("changed", "redressed", "numbered", "references", "contents")
    }
    return Counter(counts), found


def main() -> None:
    paths = sorted(CORPUS.iterdir())
    with ProcessPoolExecutor() as pool:
        for option in OPTIONS:
            results = list(pool.map(check, paths, [option] * len(paths), chunksize=10))
            print(f"{option}, documents:", dict(sum((counts for counts, _ in results), Counter())), flush=True)
            for path, (_, found) in zip(paths, results, strict=True):
                for fault in found:
                    print(f"  {path.name}: {fault}", flush=True)


if __name__ == "__main__":
    main()
