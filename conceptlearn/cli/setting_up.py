"""The commands for a first hour: the lessons, and completion in the shell."""

from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from conceptlearn.cli.options import examples
from conceptlearn.errors import ConceptLearnError, Location, notify
from conceptlearn.files import write_bytes
from conceptlearn.model.grid import aligned


@click.command("examples", epilog=examples("examples lessons"))
@click.argument("folder", required=False, type=click.Path())
def lessons(folder: str | None) -> None:
    """List the lessons, or copy them into FOLDER."""
    entries = sorted(files("conceptlearn.examples").iterdir(), key=lambda entry: entry.name)
    sources = [entry for entry in entries if not entry.name.startswith(("_", "."))]
    if folder is None:
        rows = [[source.name, _title(source)] for source in sources if source.name.endswith(".cl")]
        print("\n".join(aligned(rows)))
    else:
        _copy(sources, folder)


def _title(lesson: Traversable) -> str:
    return lesson.read_text("utf-8").partition("\n")[0].lstrip("% ")


def _copy(sources: list[Traversable], folder: str) -> None:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError:
        message = "cannot make this folder. Choose another."
        raise ConceptLearnError(message, Location(folder)) from None
    for source in sources:
        target = Path(folder, source.name)
        if source.is_dir():
            _copy([entry for entry in source.iterdir() if entry.is_file()], str(target))
        elif target.exists():
            notify(f"{target} is there already, and stays as it is.")
        else:
            write_bytes(target, source.read_bytes())


@click.command(epilog='\b\nExample:\n  eval "$(conceptlearn completion bash)"')
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a completion script for a shell."""
    if kind := get_completion_class(shell):
        script = kind(context.find_root().command, {}, "conceptlearn", "_CONCEPTLEARN_COMPLETE")
        print(script.source())
