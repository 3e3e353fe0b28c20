"""docstyle restyle"""

import sys
from collections import Counter
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import click

import docstyle
from docstyle.cli import DIFFERENT, batch, inputs
from docstyle.cli.batch import Report, Task
from docstyle.cli.inputs import OUTPUT_MARK, Input, identity
from docstyle.cli.printing import counted, dim, json_line, label, one_line, tree
from docstyle.document import DEEPEST_LEVEL
from docstyle.results import Change, Restyled
from docstyle.word.formats import CONVERTED_SUFFIXES

_REMARKS = {
    "styled": "{style}",
    "split": "{style}, split from its paragraph",
    "levelled": "outline level {level} only: {note}",
    "kept": "already level {level}",
    "doubted": "already level {level}, but may not be a heading",
    "skipped": "left as it is: {note}",
}


def _target(item: Input, out_dir: Path | None, *, keep_suffix: bool = False) -> Path:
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
    counts = Counter(identity(_target(item, out_dir)) for item in found)
    return {
        item: _target(item, out_dir, keep_suffix=_is_converted(item) and counts[identity(_target(item, out_dir))] > 1)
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


def _entry(change: Change) -> tuple[int, str]:
    style = f"Heading {change.level}" if change.level else "Title"
    remark = _REMARKS[change.action].format(style=style, level=change.level, note=change.note)
    return change.level or DEEPEST_LEVEL + 1, f"{label(change.number, change.text)}  {dim(f'[{remark}]')}"


def _summary(result: Restyled, output: Path | None) -> str:
    counts = Counter(change.action for change in result.changes if change.level)
    written = counts["styled"] + counts["split"] + counts["levelled"]
    verb = "styled" if output else "would be styled"
    facts = [
        f"{counted(written, 'heading')} {verb}"
        if written
        else f"title {verb}"
        if result.changed
        else "nothing to change"
    ]
    others = {"kept": "already styled", "doubted": "doubtful", "skipped": "left as found"}
    facts += [f"{count} {others[action]}" for action, count in counts.items() if action in others]
    names = one_line(f"{result.file} → {output}" if output and str(output) != result.file else result.file or "")
    shown = [change for change in result.changes if result.changed or change.action != "kept"]
    return "\n".join([f"{click.style(names, bold=True)}: {', '.join(facts)}", *tree(list(map(_entry, shown)))])


def _work(task: Task, *, as_json: bool, **options: Any) -> Report:
    result = docstyle.restyle(task.path, task.output, **options)
    output = None if options["dry_run"] else task.output
    if not as_json:
        return Report(_summary(result, output), result.changed)
    changes = list(map(asdict, result.changes))
    record = {"file": result.file, "output": output and str(output), "changed": result.changed, "changes": changes}
    return Report(json_line(record), result.changed)


@click.command("restyle")
@batch.paths_argument
@click.option("-o", "--output", type=click.Path(path_type=Path, dir_okay=False), help="Write one input's result here.")
@click.option(
    "--out-dir", type=click.Path(path_type=Path, file_okay=False), help="Write results here, under their own names."
)
@click.option("--in-place", is_flag=True, help="Replace each input.")
@click.option("--force", is_flag=True, help="Replace an existing output that differs.")
@click.option("--allow-protected", is_flag=True, help="Restyle signed and protected documents too. Signatures break.")
@click.option(
    "--max-level",
    type=click.IntRange(1, DEEPEST_LEVEL),
    default=DEEPEST_LEVEL,
    metavar="N",
    help="Style no deeper than this.",
)
@click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")
@click.option("--check", is_flag=True, help="As --dry-run, and exit with 1 if anything would change.")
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
    from docstyle.models.storage import load

    load(options["model"])  # a bad model is one error, not one for each file
    found, dry_run = inputs.gather(paths, out_dir), dry_run or check
    tasks = (
        [Task(item.path, problem=item.problem) for item in found] if check else _tasks(found, output, out_dir, in_place)
    )
    work = partial(_work, as_json=as_json, force=force or in_place, dry_run=dry_run, **options)
    if batch.run(work, tasks, jobs=jobs, as_json=as_json) and check:
        sys.exit(DIFFERENT)
