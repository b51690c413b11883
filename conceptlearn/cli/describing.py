"""The command that turns any model into rules."""

from typing import Any

import click

from conceptlearn import api
from conceptlearn.api.inputs import sheet_of
from conceptlearn.cli.options import (
    check_output,
    examples,
    file_argument,
    learner_options,
    model_argument,
    reading_options,
    set_option,
)
from conceptlearn.data.options import TableOptions


@click.command(
    "describe-model", epilog=examples("describe-model clusters.cl shops.csv --names small,large")
)
@model_argument
@file_argument
@click.option("--names", metavar="A,B,...", help="Names for the clusters, in their order.")
@click.option("-o", "--output", type=click.Path(), metavar="RULES.cl", help="Save the rules.")
@set_option
@reading_options
def describe_model(
    model: str,
    file: str,
    names: str | None,
    output: str | None,
    settings: tuple[str, ...],
    **options: Any,
) -> None:
    """Fit rules to a saved model's answers on the rows of FILE."""
    check_output(output, file, model)
    sheet = sheet_of(file, TableOptions.of(**options))
    rules = api.load_model(model).describe(
        sheet, names.split(",") if names else (), **learner_options(settings)
    )
    if output:
        rules.save(output)
    print(rules)
