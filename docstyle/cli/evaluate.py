"""docstyle evaluate"""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from docstyle import files
from docstyle.cli import batch, teaching
from docstyle.cli.outline import record
from docstyle.cli.printing import complain, json_line, one_line

if TYPE_CHECKING:
    from docstyle.training.examples import Example
    from docstyle.training.scoring import Score


def _groups(examples: "Sequence[Example]", scores: "Sequence[Score]", by: Sequence[str]) -> "dict[str, list[Score]]":
    groups: dict[str, list[Score]] = {}
    for example, score in zip(examples, scores, strict=True):
        names = [f"{name} {example.fields[name]}" for name in by if name in example.fields]
        if example.fields.get("styling") in ("none", "partial"):
            names.append("none + partial")
            if "language" in example.fields:
                names.append(f"none + partial, {'' if example.fields['language'] == 'en' else 'not '}English")
        for name in names:
            groups.setdefault(name, []).append(score)
    return {**dict(sorted(groups.items())), "all": list(scores)}


def _table(rows: Sequence[dict[str, object]]) -> str:
    cells = [
        list(rows[0]),
        *([f"{v:.3f}" if isinstance(v, float) else one_line(str(v)) for v in row.values()] for row in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in cells)


@click.command("evaluate")
@teaching.paths_argument
@teaching.labels_option
@batch.model_option
@click.option("--cross-validate", is_flag=True, help="Score what train would make, on documents that it has not seen.")
@teaching.scratch_option
@click.option(
    "--by", multiple=True, default=["styling"], metavar="FIELD", help="Break the figures down by a field of the labels."
)
@click.option("--reliability", is_flag=True, help="Also show how often each confidence is right.")
@click.option(
    "--predictions",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write the outlines here, as outline --json would.",
)
@click.option("--force", is_flag=True, help="Replace an existing predictions file that differs.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each row.")
@batch.jobs_option
def command(
    paths: tuple[Path, ...],
    labels: Path | None,
    model: str,
    cross_validate: bool,
    from_scratch: bool,
    by: tuple[str, ...],
    reliability: bool,
    predictions: Path | None,
    force: bool,
    as_json: bool,
    jobs: int | None,
) -> None:
    """Score a model on a labels file, or on well-styled documents with their heading styles hidden."""
    from docstyle.models.storage import load
    from docstyle.training import evaluation, scoring

    if from_scratch and not cross_validate:
        raise click.UsageError("--from-scratch goes with --cross-validate.")
    examples = teaching.examples(paths, labels)
    if cross_validate:
        fitted = {}
        for fold, one in evaluation.fold_models(
            teaching.trainer(model, from_scratch), examples, jobs or os.cpu_count() or 1
        ):
            complain(f"fitted without fold {fold}")
            fitted[fold] = one
        models = [fitted[fold] for fold in evaluation.folds(examples)]
    else:
        models = [load(model)] * len(examples)
    if paths and not teaching.is_labels_file(paths):
        examples = evaluation.without_styles(examples)
    outlines = evaluation.predict(examples, models)
    scores = [scoring.score(example, outline.headings) for example, outline in zip(examples, outlines, strict=True)]
    tables = [
        [{"group": name, **scoring.summarise(group)._asdict()} for name, group in _groups(examples, scores, by).items()]
    ]
    if reliability and (bands := evaluation.reliability(examples, outlines)):
        tables.append([band._asdict() for band in bands])
    click.echo(
        "\n".join(json_line(row) for rows in tables for row in rows) if as_json else "\n\n".join(map(_table, tables))
    )
    if predictions:
        with files.writing(predictions, force=force) as stream:
            for example, outline in zip(examples, outlines, strict=True):
                stream.write(
                    json_line(record(replace(outline, file=example.name))).encode(errors="backslashreplace") + b"\n"
                )
