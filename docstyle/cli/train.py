"""docstyle train"""

from pathlib import Path

import click

from docstyle import files
from docstyle.cli import teaching
from docstyle.cli.printing import counted, one_line


@click.command("train")
@teaching.paths_argument
@teaching.labels_option
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path, dir_okay=False), help="The model file to write."
)
@click.option("--model", default="default", metavar="NAME_OR_FILE", help="The model to start from.")
@teaching.scratch_option
@click.option("--force", is_flag=True, help="Replace an existing output that differs.")
def command(
    paths: tuple[Path, ...], labels: Path | None, output: Path, model: str, from_scratch: bool, force: bool
) -> None:
    """Teach a model your house conventions.

    It learns from well-styled documents (a PATH is a file or a folder), or from a labels file. Pass the result to
    --model.
    """
    from docstyle.models.storage import save

    train, examples = teaching.trainer(model, from_scratch), teaching.examples(paths, labels)
    with files.writing(output, force=force) as stream:
        save(train(examples), stream)
    headings = counted(sum(len(example.headings) for example in examples), "heading")
    click.echo(one_line(f"{output}: trained on {headings} in {counted(len(examples), 'document')}"))
