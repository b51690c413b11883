"""The commands for a first hour: the lessons, and completion in the shell."""

from importlib.resources import files
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from conceptlearn.cli.options import examples
from conceptlearn.errors import ConceptLearnError, Location, notify
from conceptlearn.files import write_bytes
from conceptlearn.views.grid import aligned


@click.command("examples", epilog=examples("examples lessons"))
@click.argument("folder", required=False, type=click.Path())
def lessons(folder: str | None) -> None:
    """List the lessons, or copy them into FOLDER."""
    sources = sorted(
        (f for f in files("conceptlearn.examples").iterdir() if f.is_file() and f.name[0] != "_"),
        key=lambda f: f.name,
    )
    if folder is None:
        firsts = (
            (f.name, f.read_text("utf-8").partition("\n")[0])
            for f in sources
            if f.name.endswith(".cl")
        )
        print("\n".join(aligned([[name, first.lstrip("% ")] for name, first in firsts])))
        return
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError:
        raise ConceptLearnError(
            "cannot make this folder. Choose another.", Location(folder)
        ) from None
    for source in sources:
        if (target := Path(folder, source.name)).exists():
            notify(f"{target} is there already, and stays as it is.")
        else:
            write_bytes(target, source.read_bytes())


@click.command(epilog='\b\nExample:\n  eval "$(conceptlearn completion bash)"')
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a completion script for a shell."""
    if kind := get_completion_class(shell):
        print(
            kind(context.find_root().command, {}, "conceptlearn", "_CONCEPTLEARN_COMPLETE").source()
        )
