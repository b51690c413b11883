"""The command that marks answers: one student's, or a whole class's."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from conceptlearn import api
from conceptlearn.cli import options, status
from conceptlearn.cli.options import examples
from conceptlearn.errors import harmless
from conceptlearn.files import decode, read_bytes


@click.command(
    epilog=examples(
        "check sport.cl '<Sunny, Warm, ?, ?, ?, ?>'",
        "check objects.cl --after 2 -S 'obj(_, red, ball)' -G 'obj(_, red, _)'",
        "check tennis.csv --gain outlook=0.247 --tree my_tree.txt",
        "check trains.cl 'eastbound(T) :- has_car(T, C), short(C)'",
        "check sport.cl --answers class.csv --json",
    )
)
@options.file
@click.argument("hypothesis", required=False)
@click.option("-S", "specific", multiple=True, metavar="HYPOTHESIS", help="Your S, or a member.")
@click.option("-G", "general", multiple=True, metavar="HYPOTHESIS", help="Your G, or a member.")
@click.option("--empty/--not-empty", default=None, help="Whether no hypothesis fits.")
@click.option("--after", type=int, metavar="K", help="Use only the first K examples.")
@click.option("--gain", "gains", multiple=True, metavar="ATTRIBUTE=BITS", help="Your gain.")
@click.option("--entropy", metavar="BITS", help="Your entropy.")
@click.option("--at", metavar="TESTS", help="Their node, as in 'outlook = sunny'. Default: root.")
@click.option("--tree", metavar="FILE|TEXT", help="Your ID3 tree. - reads standard input.")
@click.option("--answers", type=click.Path(), metavar="CLASS.csv", help="Mark a whole class.")
@options.json("mistake, or student")
@options.table
def check(file: str, answers: str | None, as_json: bool, **given: Any) -> int:
    """Check a hypothesis, a clause, S and G, a gain or a tree, and show each mistake."""
    from conceptlearn.output.marks import class_lines, mistake_record, script_record

    claims = _claims(given)
    if answers and claims:
        raise click.UsageError("With --answers, the file has all the answers. Give no others.")
    if not answers and claims.keys() <= {"after", "at"}:
        raise click.UsageError(
            "Give a hypothesis, -S, -G, --empty, --gain, --entropy, --tree or --answers."
        )
    base = api.load(file, **given)
    if answers:
        scripts = base.mark(answers, given["encoding"])
        records, lines = list(map(script_record, scripts)), list(class_lines(scripts))
        is_right = all(script.score == len(script.answers) for script in scripts)
    else:
        mistakes = base.check(**claims)
        records, is_right = list(map(mistake_record, mistakes)), not mistakes
        lines = [mistake.text for mistake in mistakes] or ["Right."]
    if as_json:
        import json

        print(json.dumps(records, indent=2))
    else:
        print(harmless("\n".join(lines)))
    return status.YES if is_right else status.NO


def _claims(given: dict[str, Any]) -> dict[str, Any]:
    """Take the answers out of the arguments, which leaves the options of the table."""
    names = "hypothesis", "specific", "general", "empty", "after", "gains", "entropy", "at", "tree"
    claims = {name: value for name in names if (value := given.pop(name)) not in (None, ())}
    if "gains" in claims:
        claims["gains"] = _gains(claims["gains"])
    if "tree" in claims:
        claims["tree"] = _tree_text(claims["tree"], given["encoding"])
    return claims


def _gains(claims: tuple[str, ...]) -> dict[str, str]:
    gains = {}
    for claim in claims:
        attribute, _, figure = map(str.strip, claim.rpartition("="))
        if not attribute:
            raise click.UsageError("Write --gain ATTRIBUTE=BITS, as in --gain outlook=0.247.")
        if attribute in gains:
            raise click.UsageError(f"--gain {harmless(attribute)} is given twice. Keep one.")
        gains[attribute] = figure
    return gains


def _tree_text(argument: str, encoding: str | None) -> str:
    if argument == "-":
        return sys.stdin.read()
    # Every tree has a colon before a class. Unlike Path's, this test bears a very long name.
    if ":" in argument and not os.path.exists(argument):
        return argument
    return decode(read_bytes(Path(argument)), argument, encoding)
