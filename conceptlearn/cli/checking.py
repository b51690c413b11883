"""The commands that set problems and mark answers."""

from typing import Any

import click

from conceptlearn import api
from conceptlearn.cli import options, status
from conceptlearn.cli.options import examples


@click.command(
    epilog=examples(
        "check sport.cl '<Sunny, Warm, ?, ?, ?, ?>'",
        "check objects.cl -S 'obj(_, red, ball)' -G 'obj(_, red, _)'",
    )
)
@options.file
@click.argument("hypothesis", required=False)
@click.option("-S", "specific", multiple=True, metavar="HYPOTHESIS", help="A member of your S.")
@click.option("-G", "general", multiple=True, metavar="HYPOTHESIS", help="A member of your G.")
@options.table
def check(
    file: str,
    hypothesis: str | None,
    specific: tuple[str, ...],
    general: tuple[str, ...],
    **given: Any,
) -> int:
    """Check a hypothesis, or an S and a G, against the examples."""
    if not (hypothesis or specific or general):
        raise click.UsageError("Give a hypothesis, or members of S and G.")
    mistakes = api.load(file, **given).check(hypothesis, specific or None, general or None)
    print("\n".join(mistake.text for mistake in mistakes) or "Right.")
    return status.NO if mistakes else status.YES
