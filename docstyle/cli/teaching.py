"""What `train` and `evaluate` share: their labelled input, and the choice of how to fit."""

from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from docstyle.cli import inputs
from docstyle.cli.printing import complain
from docstyle.errors import DocstyleError

if TYPE_CHECKING:
    from docstyle.training.evaluation import Trainer
    from docstyle.training.examples import Example

paths_argument = click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
labels_option = click.option("--labels", type=click.Path(path_type=Path), help="A labels file, in place of documents.")
scratch_option = click.option(
    "--from-scratch", is_flag=True, help="Fit a whole new model, which takes hundreds of documents."
)


def is_labels_file(paths: Sequence[Path]) -> bool:
    return len(paths) == 1 and paths[0].suffix.lower() == ".jsonl"


def examples(paths: Sequence[Path], labels: Path | None) -> "list[Example]":
    from docstyle.training.examples import from_labels, from_styles

    if bool(paths) == bool(labels):
        raise click.UsageError("Give either documents or --labels.")
    if labels or is_labels_file(paths):
        if found := from_labels(labels or paths[0]):
            return found
        raise DocstyleError("has no labels; write one JSON object on each line", str(labels or paths[0]))
    found = []
    for item in inputs.gather(paths):
        try:
            example = None if item.problem else from_styles(item.path)
            if example is None or not example.headings:
                raise DocstyleError(item.problem or "has no heading styles to learn from", str(item.path))
            found.append(example)
        except DocstyleError as error:
            complain(f"left out {error}")
    if not found:
        raise DocstyleError("no document has heading styles; name well-styled documents, or use --labels")
    return found


def trainer(model: str, from_scratch: bool) -> "Trainer":
    if not from_scratch:
        from docstyle.models.storage import load
        from docstyle.training.adapting import adapt

        return partial(adapt, load(model))
    if find_spec("sklearn") is None:
        raise DocstyleError("--from-scratch needs scikit-learn; install docstyle with its train extra")
    from docstyle.training.fitting import fit

    return fit
