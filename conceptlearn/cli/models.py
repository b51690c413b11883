"""The commands that use a saved model."""

from typing import Any

import click

from conceptlearn import api
from conceptlearn.api.inputs import sheet_of
from conceptlearn.cli.options import examples, model_argument, reading_options
from conceptlearn.data.nominal import cell_term
from conceptlearn.data.options import TableOptions
from conceptlearn.errors import notify
from conceptlearn.export import LANGUAGES
from conceptlearn.logic.printing import show

DIFFERENT = 1
_missing_option = click.option(
    "--incomplete", is_flag=True, help="Count instances with missing values too."
)


@click.command(epilog=examples("predict model.cl new.csv --explain"))
@model_argument
@click.argument("table", type=click.Path())
@click.option("--explain", is_flag=True, help="Add a column `explanation`.")
@reading_options
def predict(model: str, table: str, explain: bool, **options: Any) -> None:
    """Print a table as CSV, with a column `prediction`."""
    from conceptlearn.cli.spreadsheet import write_csv

    opened, sheet = api.load_model(model), sheet_of(table, TableOptions.of(**options))
    added = {"prediction": opened.predict(sheet, **options)}
    write_csv(sheet, added | ({"explanation": opened.explain(sheet, **options)} if explain else {}))


@click.command(epilog=examples("export model.cl --to sql --dialect spark"))
@model_argument
@click.option("--to", "language", required=True, type=click.Choice(list(LANGUAGES)))
@click.option("--dialect", help="For SQL: spark, bigquery, mysql, snowflake, tsql and others.")
def export(model: str, language: str, dialect: str | None) -> None:
    """Print a saved model in another language."""
    print(api.load_model(model).export(language, dialect), end="")


@click.command(epilog=examples("simplify model.cl --class good"))
@model_argument
@click.option("--class", "labels", multiple=True, metavar="CLASS", help="Default: every class.")
@_missing_option
def simplify(model: str, labels: tuple[str, ...], incomplete: bool) -> None:
    """Print the simplified formula for each class."""
    opened = api.load_model(model)
    for label in labels or opened.classes:
        print(f"{show(cell_term(label))}: {opened.formula(label, incomplete)}")


@click.command(epilog=examples("compare old.cl new.cl"))
@model_argument
@click.argument("other", type=click.Path())
@click.option(
    "--class", "label", metavar="CLASS", help="Ask only whether MODEL's CLASS implies OTHER's."
)
@_missing_option
def compare(model: str, other: str, label: str | None, incomplete: bool) -> int:
    """Say whether two models are equivalent. If not, give a counter-example."""
    first, second = api.load_model(model), api.load_model(other)

    def comparison(missing: bool) -> Any:
        return (
            first.equivalent(second, missing)
            if label is None
            else first.implies(second, label, missing)
        )

    if result := comparison(incomplete):
        print("They are equivalent." if label is None else "The first implies the second.")
        if not incomplete and not comparison(True):
            notify("this does not hold where values are missing. Add --incomplete to see why.")
        return 0
    row = result.counter_example
    values = ", ".join(f"{show(name)} = {show(cell_term(value))}" for name, value in row.items())
    answers = (_answer(opened, row) for opened in (first, second))
    print(
        "They differ for {}: the first says {}, and the second {}.".format(
            values or "every instance", *answers
        )
    )
    return DIFFERENT


def _answer(model: api.Model, row: dict[str, object]) -> str:
    """A model written by hand may have no rule for the row."""
    rows, rules = [row | {"": 0}], model.learned.model.decision_list()
    if rules.fired(model.code(rows))[0] == len(rules.rules):
        return "nothing"
    return show(cell_term(model.predict(rows)[0]))
