"""docstyle diff"""

import sys
from pathlib import Path

import click

import docstyle
from docstyle import files
from docstyle.cli import DIFFERENT, batch, changes
from docstyle.cli.inputs import identity
from docstyle.cli.printing import json_line, printable


@click.command("diff")
@click.argument("old", type=click.Path(path_type=Path, readable=False))
@click.argument("new", type=click.Path(path_type=Path, readable=False))
@click.option("--stat", is_flag=True, help="Show one line for each changed section.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--html", is_flag=True, help="Print a page with the two versions side by side.")
@click.option("-o", "--output", type=click.Path(path_type=Path, dir_okay=False), help="Write to this file.")
@batch.force_option
@click.option("--exit-code", is_flag=True, help="Exit with 1 if anything but formatting changed.")
@click.option("--color/--no-color", default=None, help="By default, colour is used in a terminal.")
@batch.model_option
def command(
    old: Path,
    new: Path,
    stat: bool,
    as_json: bool,
    html: bool,
    output: Path | None,
    force: bool,
    exit_code: bool,
    color: bool | None,
    model: str,
) -> None:
    """Compare two versions of a document, section by section."""
    if stat + as_json + html > 1:
        raise click.UsageError("Choose one of --stat, --json and --html.")
    if output and identity(output) in (identity(old), identity(new)):
        raise click.UsageError("The output may not be one of the documents.")
    with batch.failure_as_json(as_json):
        diff = docstyle.diff(old, new, model=model)
    if html:
        from docstyle.versions.page import render

        text = printable(render(diff))
    else:
        text = json_line(changes.record(diff)) if as_json else "\n".join(changes.lines(diff, stat=stat))
    if output:
        with files.writing(output, force=force, like=new) as stream:
            stream.write(click.unstyle(text).encode(errors="backslashreplace") + b"\n")
    else:
        click.echo(text, color=color)
    sys.exit(DIFFERENT if exit_code and diff.differs else 0)
