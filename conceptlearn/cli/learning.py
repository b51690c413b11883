"""The commands that look at a table, learn from it and score what was learned."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from conceptlearn import api
from conceptlearn.api.inputs import is_program, rows_of
from conceptlearn.cli import options
from conceptlearn.cli.options import complete_learner, examples
from conceptlearn.cli.task import Task, learner_options
from conceptlearn.data.options import TableOptions
from conceptlearn.errors import is_url
from conceptlearn.files import text_of_lines, write_text
from conceptlearn.output.export.starter import starter_lines
from conceptlearn.output.learners import learner_lines
from conceptlearn.output.text import model_lines
from conceptlearn.repl.session import say

if TYPE_CHECKING:
    from conceptlearn.api.evaluation import Evaluations


@click.command(epilog=examples("describe loans.xlsx -o start.cl"))
@options.file
@options.output("START.cl", "Write a starting file.")
@options.table
def describe(file: str, output: str | None, **given: Any) -> None:
    """Show how a file was understood."""
    if output and is_url(file):
        raise click.UsageError("A starting file cannot name a URL. Leave -o out.")
    base = api.load(file, **given)
    print(base.describe())
    if output:
        in_place = file == "-" or is_program(file)
        path = None if in_place else os.path.relpath(file, Path(output).parent)
        lines = starter_lines(base.knowledge.state.problem, path, TableOptions.of(**given))
        write_text(Path(output), text_of_lines(lines))


@click.command()
def learners() -> None:
    """List the learners and their options."""
    say(learner_lines())


@click.command(
    epilog=examples(
        "learn loans.csv -o model.cl",
        "learn loans.csv --learner tree --set max_depth=3",
        "learn shop.sqlite --target customers.churned",
    )
)
@options.file
@options.learner
@options.settings
@click.option("--trace", is_flag=True, help="Show every step.")
@click.option("--plain", is_flag=True, help="Show rules, a tree or a scorecard in plain words.")
@options.output("MODEL.cl", "Save the model.")
@options.table
def learn(trace: bool, plain: bool, output: str | None, **given: Any) -> None:
    """Learn a model from a table, a database or a .cl file, and show it."""
    task = Task(**given)
    model = task.learn(task.load(output))
    if output:
        model.save(output)
    if trace:
        say(model.trace())
    say([model.plain()] if plain else model_lines(model.learned))


@click.command(
    epilog=examples(
        "evaluate loans.csv --learner rules --learner tree",
        "evaluate loans.csv --time opened",
        "evaluate new.csv --model old.cl --model new.cl",
    )
)
@options.file
@click.option(
    "--learner",
    "names",
    multiple=True,
    metavar="NAME",
    shell_complete=complete_learner,
    help="Give it several times to compare.",
)
@click.option(
    "--model",
    "models",
    multiple=True,
    type=click.Path(),
    metavar="MODEL.cl",
    help="Score this model, rule by rule. Give it several times to compare.",
)
@click.option("--folds", type=int, help="Parts of the cross-validation. Default: 10.")
@click.option(
    "--holdout", type=float, metavar="SHARE", help="Test once, on this share of the rows."
)
@click.option("--time", metavar="COLUMN", help="Learn from the earlier rows, test on the later.")
@click.option("--group", metavar="COLUMN", help="Keep the rows of each group on one side.")
@click.option("--test", type=click.Path(), metavar="FILE", help="Test on this other table.")
@click.option("--seed", type=int, default=0, help="Fixes how the rows are dealt.")
@click.option("--curve", is_flag=True, help="Also learn from growing shares of the examples.")
@options.json("learner")
@options.settings
@options.table
def evaluate(file: str, models: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Score learners on unseen examples, or saved models."""
    names, settings = given.pop("names"), learner_options(given.pop("settings"))
    seed = given.pop("seed")
    plan = {name: given.pop(name) for name in ("folds", "holdout", "time", "group", "test")}
    plan = {name: value for name, value in plan.items() if value is not None}
    if given.pop("curve"):
        plan["curve"] = True
    if models:
        if names or plan or settings.keys() - {"class_weights"}:
            raise click.UsageError(
                "--model scores a model as it is, and --set takes only class_weights with it."
                " Evaluate learners separately."
            )
        results = _score_models(models, file, given | settings)
    else:
        base = api.load(file, **given)
        if "test" in plan:
            reading = base.knowledge.state.schema.reading
            plan["test"] = rows_of(plan["test"], TableOptions.of(**given), reading)
        results = base.evaluate(names, **{"seed": seed} | plan | settings)
    print(json.dumps(results.to_json(), ensure_ascii=False) if as_json else results)


def _score_models(paths: tuple[str, ...], file: str, given: dict[str, Any]) -> Evaluations:
    from conceptlearn.api.scoring import compare_models

    if len(paths) == 1:
        return api.load_model(paths[0]).evaluate(file, **given)
    models = {click.format_filename(path): api.load_model(path) for path in paths}
    return compare_models(models, file, **given)
