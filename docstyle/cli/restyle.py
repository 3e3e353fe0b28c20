"""docstyle restyle"""

import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import click

import docstyle
from docstyle.cli import DIFFERENT, batch, inputs, summaries
from docstyle.cli.batch import Report, Task
from docstyle.cli.inputs import OUTPUT_MARK, Input, identity
from docstyle.cli.printing import json_line
from docstyle.document import DEEPEST_LEVEL
from docstyle.word.formats import CONVERTED_SUFFIXES


def target_of(item: Input, out_dir: Path | None, *, keep_suffix: bool = False) -> Path:
    stem = item.path.name if keep_suffix else item.path.stem
    suffix = ".docx" if _is_converted(item) else item.path.suffix
    return (
        out_dir / item.relative.parent / (stem + suffix)
        if out_dir
        else item.path.parent / (stem + OUTPUT_MARK + suffix)
    )


def _is_converted(item: Input) -> bool:
    return item.path.suffix.lower() in CONVERTED_SUFFIXES


def _targets(found: list[Input], out_dir: Path | None) -> dict[Input, Path]:
    """Beside report.docx, report.doc gives report.doc.restyled.docx."""
    counts = Counter(identity(target_of(item, out_dir)) for item in found)
    return {
        item: target_of(
            item, out_dir, keep_suffix=_is_converted(item) and counts[identity(target_of(item, out_dir))] > 1
        )
        for item in found
    }


def _tasks(found: list[Input], output: Path | None, out_dir: Path | None, in_place: bool) -> list[Task]:
    """No output may be another input's output, nor, unless that was asked for, any input."""
    usable = [item for item in found if not item.problem]
    targets = {item: output or item.path for item in usable} if output or in_place else _targets(usable, out_dir)
    outputs = {identity(target) for item, target in targets.items() if identity(target) != identity(item.path)}
    found = [item for item in found if not (item.path.stem.endswith(OUTPUT_MARK) and identity(item.path) in outputs)]
    sources, claimed, tasks = {identity(item.path) for item in found}, dict[str, Path](), []
    for item in found:
        target, problem = targets.get(item), item.problem
        if in_place and _is_converted(item):
            problem = "gives a .docx, so it cannot be restyled in place; leave out --in-place"
        elif target and not in_place:
            first = claimed.setdefault(identity(target), item.path)
            if identity(target) in sources:
                problem = f"its output {target} is an input; choose another output, or use --in-place"
            elif first != item.path:
                problem = f"its output {target} is also that of {first}; restyle it separately, with -o"
        tasks.append(Task(item.path, target, problem))
    return tasks


def _work(task: Task, *, as_json: bool, check: bool, **options: Any) -> Report:
    result = docstyle.restyle(task.path, task.output, **options)
    output = None if options["dry_run"] else task.output
    if not as_json:
        return Report(
            "\n".join(summaries.findings(result) if check else summaries.summary(result, output)), result.changed
        )
    record = {"file": result.file, "output": output and str(output), "changed": result.changed, **asdict(result)}
    return Report(json_line({name: found for name, found in record.items() if name != "data"}), result.changed)


def finishing_options(command: Callable[..., None]) -> Callable[..., None]:
    """Those that `review` has too."""
    file = click.Path(path_type=Path, dir_okay=False)
    for option in (
        click.option("--allow-protected", is_flag=True, help="Restyle signed and protected documents too."),
        click.option(
            "--track-changes/--no-track-changes",
            default=None,
            help="Record revisions; by default as the document does.",
        ),
        click.option("--uniform", is_flag=True, help="Make all headings of a level look alike."),
        click.option("--template", type=file, help="Give the headings the look of this file's heading styles."),
        click.option("--numbering", is_flag=True, help="Turn typed heading numbers into a multilevel list."),
        click.option("--toc", is_flag=True, help="Insert or refresh a table of contents."),
    ):
        command = option(command)
    return command


@click.command("restyle")
@batch.paths_argument
@click.option("-o", "--output", type=click.Path(path_type=Path, dir_okay=False), help="Write one input's result here.")
@click.option(
    "--out-dir", type=click.Path(path_type=Path, file_okay=False), help="Write results here, under their own names."
)
@click.option("--in-place", is_flag=True, help="Replace each input.")
@batch.force_option
@click.option("--outline", type=click.Path(path_type=Path, dir_okay=False), help="Apply this edited outline --json.")
@click.option("--repair", is_flag=True, help="Also mend misused heading styles, and wrong or skipped levels.")
@finishing_options
@click.option(
    "--max-level",
    type=click.IntRange(1, DEEPEST_LEVEL),
    default=DEEPEST_LEVEL,
    metavar="N",
    help="Style no deeper than this.",
)
@click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")
@click.option("--check", is_flag=True, help="List the faults, write nothing, and exit with 1 if anything would change.")
@batch.json_option
@batch.model_option
@batch.jobs_option
def command(
    paths: tuple[Path, ...],
    output: Path | None,
    out_dir: Path | None,
    in_place: bool,
    force: bool,
    dry_run: bool,
    check: bool,
    as_json: bool,
    jobs: int | None,
    **options: Any,
) -> None:
    """Give headings real Heading styles, keeping the look.

    A PATH is a file or a folder. report.docx gives report.restyled.docx.
    """
    if sum(map(bool, (output, out_dir, in_place))) > 1:
        raise click.UsageError("Choose one of -o, --out-dir and --in-place.")
    if output and (len(paths) > 1 or paths[0].is_dir()):
        raise click.UsageError("-o takes one input file; use --out-dir for several.")
    if options["outline"] and options["repair"]:
        raise click.UsageError("An --outline is applied as it stands, so --repair does not go with it.")
    from docstyle.api import read_template
    from docstyle.models.storage import load

    load(options["model"])  # a bad model is one error, not one for each file
    if options["template"]:
        read_template(options["template"])
    found, dry_run = inputs.gather(paths, out_dir), dry_run or check
    tasks = (
        [Task(item.path, problem=item.problem) for item in found] if check else _tasks(found, output, out_dir, in_place)
    )
    work = partial(_work, as_json=as_json, check=check, force=force or in_place, dry_run=dry_run, **options)
    if batch.run(work, tasks, jobs=jobs, as_json=as_json) and check:
        sys.exit(DIFFERENT)
