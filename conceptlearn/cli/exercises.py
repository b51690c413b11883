"""The command that sets fresh problems."""

import os
from pathlib import Path

import click

from conceptlearn.cli import options
from conceptlearn.cli.options import examples
from conceptlearn.errors import ConceptLearnError, Location, harmless, notify, plural
from conceptlearn.files import reason, write_text
from conceptlearn.output.documents import FORMS

KINDS = ["converges", "splits", "collapses", "no-tie"]
_SUFFIXES = {"text": "txt", "markdown": "md", "latex": "tex", "html": "html"}


@click.command(
    epilog=examples(
        "exercise converges --seed 1",
        "exercise converges --seed 1 --solution --mitchell",
        "exercise no-tie --seed 1 --count 30 --format latex -o week3",
    )
)
@click.argument("kind", type=click.Choice(KINDS))
@click.option("--seed", type=click.IntRange(min=0), help="The same seed gives the same problem.")
@click.option("--attributes", type=int, default=4, help="How many. Default: 4.")
@click.option("--examples", "size", type=int, help="How many. Default: 4 to 10, by the kind.")
@click.option("--solution", is_flag=True, help="Print the solution in place of the problem.")
@options.output("FOLDER", "Write each problem and its solution here.")
@click.option("--count", type=click.IntRange(1, 1000), default=1, help="How many problems.")
@click.option("--format", "form", type=click.Choice(list(FORMS)), default="text")
@click.option("--mitchell", is_flag=True, help="Write hypotheses as <Sunny, ?, Strong>.")
def exercise(
    kind: str,
    seed: int | None,
    attributes: int,
    size: int | None,
    solution: bool,
    output: str | None,
    count: int,
    form: str,
    mitchell: bool,
) -> None:
    """Make a problem, with its solution, that has a chosen property.

    The version space converges or collapses at the last example, or G splits into several members,
    or ID3's root has no tie.
    """
    from conceptlearn.api import exercises

    if count > 1 and not output:
        raise click.UsageError("Several problems need a folder. Name it with -o.")
    if seed is None:
        seed = int.from_bytes(os.urandom(3))
        notify(f"the seed is {seed}. For the same again, say --seed {seed}.")
    made = {n: exercises.exercise(kind, n, attributes, size) for n in range(seed, seed + count)}
    if not output:
        print(made[seed].solution(form, mitchell) if solution else made[seed].text, end="")
        return
    files = {}
    for number, problem in made.items():
        files[f"{kind}-{number}.cl"] = problem.text
        files[f"{kind}-{number}-solution.{_SUFFIXES[form]}"] = problem.solution(form, mitchell)
    _write_new(Path(output), files)
    what = plural(count, "problem and its solution", "problems and their solutions")
    click.echo(f"Wrote {what} to {harmless(output)}.", err=True)


def _write_new(folder: Path, files: dict[str, str]) -> None:
    """A problem that was handed out, or edited, is never replaced by another."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            if (path := folder / name).exists() and path.read_bytes() != text.encode():
                message = "it exists, and differs. Choose another folder or seed."
                raise ConceptLearnError(message, Location(str(path)))
    except OSError as error:
        message = f"cannot write there: {reason(error)}. Choose another folder."
        raise ConceptLearnError(message, Location(str(folder))) from None
    for name, text in files.items():
        write_text(folder / name, text)
