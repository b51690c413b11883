"""What the worked solutions of the statistical learners share: their limits and their notation."""

from collections.abc import Iterable, Iterator

from conceptlearn.data.table import Table
from conceptlearn.errors import ResourceError
from conceptlearn.logic.printing import show
from conceptlearn.model.blocks import Block, Grid, Heading, paragraph
from conceptlearn.statistical.encoder import Encoder

# Each table should fit a page.
MAX_EXAMPLES = 40
MAX_CLUSTERS = 6
MAX_PARAMETERS = 40
# Later iterations change little, and are only counted.
ITERATIONS_SHOWN = 20
# What is smaller than this many decimals can show is rounding error.
_DECIMALS = 12


def need_at_most(most: int, count: int, things: str, advice: str) -> None:
    if count > most:
        raise ResourceError(
            f"the steps are shown for at most {most} {things}, and here are {count:,}. {advice}"
        )


def need_few_examples(table: Table) -> None:
    need_at_most(MAX_EXAMPLES, len(table), "examples", "Take a sample of them.")


def need_small_clustering(table: Table, clusters: int, parameters: int) -> None:
    need_few_examples(table)
    need_at_most(MAX_CLUSTERS, clusters, "clusters", "Lower k.")
    need_at_most(
        MAX_PARAMETERS, parameters, "parameters of a cluster", "Leave some attributes out."
    )


def number(value: float) -> str:
    """Four significant digits, or all those before the point."""
    value = round(float(value), _DECIMALS) + 0.0
    return f"{value:.0f}" if 1_000 <= abs(value) < 10**_DECIMALS else f"{value:.4g}"


def numbers(values: Iterable[float]) -> list[str]:
    return list(map(number, values))


def example_set(rows: Iterable[int]) -> str:
    return "{" + ", ".join(str(row + 1) for row in rows) + "}"


def numbered_examples(table: Table) -> Iterator[Block]:
    yield Heading("Examples")
    rows = ([str(row + 1), show(table.instance(row))] for row in range(len(table)))
    yield Grid([["example", "instance"], *rows])


def units(encoder: Encoder, scale: bool) -> Iterator[Block]:
    """How the points differ from the table's cells."""
    if scale and encoder.numeric_positions:
        yield paragraph(
            "Each number is measured in standard deviations from its mean."
            " For the table's own units, set scale=false."
        )
    if any(encoder.codes):
        yield paragraph("Each nominal value is an axis of its own, and two values are 1 apart.")
