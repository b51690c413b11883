"""The group of all the commands. Each of them is thin over the Python API."""

from collections import Counter

import click

from conceptlearn.cli.checking import check
from conceptlearn.cli.exercises import exercise
from conceptlearn.cli.learning import describe, evaluate, learn, learners
from conceptlearn.cli.models import compare, describe_model, export, predict, refit, simplify
from conceptlearn.cli.options import examples
from conceptlearn.cli.quizzing import quiz
from conceptlearn.cli.running import query, repl, run
from conceptlearn.cli.setting_up import completion, lessons
from conceptlearn.cli.showing import draw, report, worked


class _Commands(click.Group):
    def resolve_command(
        self, context: click.Context, arguments: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Of an option that is given twice, click would keep the last without a word."""
        name, command, rest = super().resolve_command(context, arguments)
        if command and not context.resilient_parsing:
            own = click.Context(command, context, name, resilient_parsing=True)
            *_, given = command.make_parser(own).parse_args(list(rest))
            for option, uses in Counter(given).items():
                if uses > 1 and not option.multiple:
                    raise click.UsageError(f"{option.opts[-1]} is given twice. Keep one.", own)
        return name, command, rest


@click.group(
    cls=_Commands,
    commands=[
        *(run, repl, query),
        *(describe, learners, learn, evaluate),
        *(predict, refit, export, simplify, compare, describe_model),
        *(worked, check, quiz, exercise, draw, report),
        *(lessons, completion),
    ],
    invoke_without_command=True,
    epilog=examples(
        "examples lessons", "run lessons/enjoy_sport.cl --trace", "learn loans.csv -o model.cl"
    ),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="conceptlearn")
@click.pass_context
def conceptlearn(context: click.Context) -> None:
    """Learn concepts as logic clauses. With no command, start the prompt."""
    if context.invoked_subcommand is None:
        context.invoke(repl)
