"""The commands that use a saved model."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from conceptlearn import api
from conceptlearn.api.rows import map_rows
from conceptlearn.cli import options, status
from conceptlearn.cli.options import examples
from conceptlearn.cli.task import learner_options
from conceptlearn.data.nominal import cell_term
from conceptlearn.errors import notify
from conceptlearn.files import check_output
from conceptlearn.logic.printing import show
from conceptlearn.output.export import LANGUAGES
from conceptlearn.output.text import model_lines
from conceptlearn.repl.session import say

_missing_option = click.option(
    "--incomplete", is_flag=True, help="Count instances with missing values too."
)


@click.command(epilog=examples("predict model.cl new.csv --explain"))
@options.model
@click.argument("table", type=click.Path())
@click.option("--explain", is_flag=True, help="Add a column `explanation`.")
@click.option(
    "--probabilities",
    is_flag=True,
    help="Add a column for each class, and the rule's number or the points.",
)
@options.reading
def predict(model: str, table: str, explain: bool, probabilities: bool, **given: Any) -> None:
    """Print a table as CSV, with a column `prediction`."""
    from conceptlearn.cli.spreadsheet import answered_csv, print_parts

    job = partial(answered_csv, explain, probabilities)
    print_parts(map_rows(job, api.load_model(model), table, given))


@click.command(
    epilog=examples(
        "refit edited.cl loans.csv -o model.cl",
        "refit policy.cl loans.csv --extend --set max_rules=5 -o model.cl",
    )
)
@options.model
@click.argument("table", type=click.Path())
@click.option("--extend", is_flag=True, help="Learn further rules in place of the default clause.")
@options.settings
@options.output("NEW.cl", "Save the refitted model.")
@options.reading
def refit(model: str, table: str, extend: bool, output: str | None, **given: Any) -> None:
    """Keep a model's rules, and count them afresh on a labelled table."""
    from conceptlearn.knowledge.refitting import learner_settings

    settings = learner_options(given.pop("settings"))
    learner_settings(settings, extend)  # Or else --set could pass for a reading option.
    opened = api.load_model(model)
    sheet = opened.sheet(table, **given)
    if output:  # Before a long search, and not after it.
        check_output(Path(output))
    refitted = opened.refit(sheet, extend, **given, **settings)
    if output:
        refitted.save(output)
    say(model_lines(refitted.learned))


@click.command(epilog=examples("export model.cl --to sql --dialect spark"))
@options.model
@click.option("--to", "language", required=True, type=click.Choice(list(LANGUAGES)))
@click.option("--dialect", help="For SQL: postgres, sqlite, duckdb, mysql, tsql and others.")
@click.option("--typed", is_flag=True, help="For SQL: the short form, for typed, clean columns.")
@click.option("--probability", metavar="CLASS", help="For SQL: give the probability of this class.")
def export(
    model: str, language: str, dialect: str | None, typed: bool, probability: str | None
) -> None:
    """Print a saved model in another language."""
    print(api.load_model(model).export(language, dialect, typed, probability), end="")


@click.command(epilog=examples("simplify model.cl --class good"))
@options.model
@click.option("--class", "labels", multiple=True, metavar="CLASS", help="Default: every class.")
@_missing_option
def simplify(model: str, labels: tuple[str, ...], incomplete: bool) -> None:
    """Print the simplified formula for each class."""
    opened = api.load_model(model)
    for label in labels or opened.classes:
        print(f"{show(cell_term(label))}: {opened.formula(label, incomplete)}")


@click.command(epilog=examples("compare old.cl new.cl"))
@options.model
@click.argument("other", type=click.Path())
@click.option(
    "--class", "label", metavar="CLASS", help="Ask only whether MODEL's CLASS implies OTHER's."
)
@_missing_option
def compare(model: str, other: str, label: str | None, incomplete: bool) -> int:
    """Say whether two models are equivalent. If not, give a counter-example."""
    first: api.Model = api.load_model(model)
    second: api.Model = api.load_model(other)

    def counter_example(missing: bool) -> dict[str, object] | None:
        if label is None:
            return first.equivalent(second, missing).counter_example
        return first.implies(second, label, missing).counter_example

    row = counter_example(incomplete)
    if row is None:
        print("They are equivalent." if label is None else "The first implies the second.")
        if not incomplete and counter_example(missing=True) is not None:
            notify("this does not hold where values are missing. Add --incomplete to see why.")
        return status.YES
    values = ", ".join(f"{show(name)} = {show(cell_term(value))}" for name, value in row.items())
    answers = f"the first says {_answer(first, row)}, and the second {_answer(second, row)}"
    print(f"They differ for {values or 'every instance'}: {answers}.")
    return status.NO


def _answer(model: api.Model, row: dict[str, object]) -> str:
    """A model written by hand may have no rule for the row."""
    rows = [row | {"": 0}]  # A table needs a column, even if the row has no values.
    rules = model.learned.model.decision_list()
    if rules.fired(model.code(rows))[0] == len(rules.rules):
        return "nothing"
    return show(cell_term(model.predict(rows)[0]))


@click.command(
    "describe-model", epilog=examples("describe-model clusters.cl shops.csv --names small,large")
)
@options.model
@options.file
@click.option("--names", metavar="A,B,...", help="Names for the clusters, in their order.")
@options.output("RULES.cl", "Save the rules.")
@options.settings
@options.reading
def describe_model(
    model: str, file: str, names: str | None, output: str | None, **given: Any
) -> None:
    """Fit rules to a saved model's answers on the rows of FILE."""
    settings = given.pop("settings")
    clusters = names.split(",") if names else []
    rules = api.load_model(model).describe_on(file, given, clusters, learner_options(settings))
    if output:
        rules.save(output)
    print(rules)
