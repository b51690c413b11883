"""Arguments and options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from conceptlearn.registry import MODULES


def _together[F: Callable[..., Any]](*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def examples(*commands: str) -> str:
    """The end of a command's help. `\\b` keeps click from joining its lines."""
    return "\b\nExamples:\n" + "\n".join(f"  conceptlearn {command}" for command in commands)


def complete_learner(_context: object, _parameter: object, start: str) -> list[str]:
    return [name for name in MODULES if name.startswith(start)]


def output[F: Callable[..., Any]](name: str, meaning: str) -> Callable[[F], F]:
    return click.option("-o", "--output", type=click.Path(), metavar=name, help=meaning)


def json[F: Callable[..., Any]](each: str) -> Callable[[F], F]:
    meaning = f"Print a list with an object for each {each}."
    return click.option("--json", "as_json", is_flag=True, help=meaning)


encoding = click.option("--encoding", metavar="NAME", help="For a file that is not UTF-8.")
reading = _together(
    click.option("--missing", multiple=True, metavar="WORD", help="A word that means missing."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="Day or month first."),
    click.option("--header/--no-header", default=None, help="Whether the first row has the names."),
    click.option(
        "--sheet",
        "--table",
        metavar="NAME",
        help="The sheet of a workbook, or the one table of a database to use.",
    ),
    encoding,
)
table = _together(
    click.option(
        "--target",
        metavar="COLUMN",
        help="The column to predict, or TABLE.COLUMN. Default: the last.",
    ),
    click.option("--positive", metavar="VALUE", help="The class that a version space is about."),
    click.option("--ignore", multiple=True, metavar="COLUMN", help="Leave a column out."),
    click.option("--nominal", multiple=True, metavar="COLUMN", help="Read a column as names."),
    click.option("--numeric", multiple=True, metavar="COLUMN", help="Read a column as numbers."),
    click.option(
        "--key",
        "keys",
        multiple=True,
        metavar="A.X=B.Y",
        help="Link two tables, as in orders.buyer=customers.id.",
    ),
    click.option(
        "--sample",
        type=click.IntRange(1),
        metavar="ROWS",
        help="The most rows to hold in memory. Default: 1,000,000.",
    ),
    reading,
)
settings = click.option(
    "--set", "settings", multiple=True, metavar="OPTION=VALUE", help="An option of the learner."
)
learner = click.option(
    "--learner",
    metavar="NAME",
    shell_complete=complete_learner,
    help="One of those that `conceptlearn learners` lists.",
)
file = click.argument("file", type=click.Path())
model = click.argument("model", type=click.Path())
