"""A scorecard as clauses, with the table that turns a total into an answer."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from conceptlearn.data.schema import tidy_number
from conceptlearn.data.table import Array
from conceptlearn.errors import listing
from conceptlearn.logic.operators import ARGUMENT_PRIORITY
from conceptlearn.logic.printing import plain_text, show
from conceptlearn.logic.terms import Term, make_list, struct
from conceptlearn.model.blocks import Block, Grid, paragraph
from conceptlearn.model.clauses import predicate_name
from conceptlearn.model.conditions import Not
from conceptlearn.model.declaring import fact, lines_that_clauses_need
from conceptlearn.model.grid import aligned
from conceptlearn.model.listing import RulePrinter, laid_out
from conceptlearn.model.plain import definitions, plain_conjunction

if TYPE_CHECKING:
    from conceptlearn.model.scorecard import Scorecard

TOTALS_SHOWN = 11
# The table of totals spans the probabilities from this to 1 less this.
LEAST_PROBABILITY_SHOWN = 0.005
MISSING_IN_WORDS = (
    'A missing value meets only a condition that says "missing", "is not" or "none of".'
)


def scorecard_lines(model: Scorecard) -> Iterator[str]:
    yield from lines_that_clauses_need(model.bodies)
    yield from scorecard_clause_lines(model)


def scorecard_clause_lines(model: Scorecard) -> Iterator[str]:
    yield fact(_directive(model), ":- ")
    printer = RulePrinter(model.schema)
    for rule, points in zip(model.rules, model.points, strict=True):
        name = show(model.name_of(rule.outcome), priority=ARGUMENT_PRIORITY)
        yield laid_out(
            f"points({'X' if rule.conditions else '_'}, {name}, {points})", *printer.body(rule)
        )
    # A class's name may have a line break, after which the comment must go on.
    notes = "\n".join(_notes(model, "clauses"))
    yield from (f"% {line}" for line in notes.splitlines())
    if any(isinstance(test, Not) for rule in model.rules for test in rule.conditions):
        yield "% A missing value fails a test, and so passes its negation."
    elif model.rules:
        yield "% A missing value fails a test, and so gets none of its points."


def plain_scorecard_lines(model: Scorecard) -> Iterator[str]:
    yield from aligned(_point_rows(model), right={0})
    yield from definitions(model.schema)
    yield from _notes(model, "rules")
    yield MISSING_IN_WORDS


def _notes(model: Scorecard, parts: str) -> Iterator[str]:
    yield meaning(model, parts)
    yield from aligned(total_rows(model), right=range(1, TOTALS_SHOWN + 1))
    yield from remarks(model)


def scorecard_blocks(model: Scorecard) -> Iterator[Block]:
    yield Grid(_point_rows(model))
    yield from map(paragraph, definitions(model.schema))
    yield paragraph(meaning(model, "rules"))
    if totals := total_rows(model):
        yield Grid(totals)
    yield from map(paragraph, [*remarks(model), MISSING_IN_WORDS])


def _point_rows(model: Scorecard) -> list[list[str]]:
    rows = [["points", "for", "if"]]
    for rule, points in zip(model.rules, model.points, strict=True):
        body = plain_conjunction(model.schema, rule.conditions) or "always"
        rows.append([f"{points:+d}", plain_text(model.name_of(rule.outcome)), body])
    return rows


def remarks(model: Scorecard) -> Iterator[str]:
    """What a reader with a pencil could not guess."""
    if model.costs and len(model.scored) == 1:
        code, totals = model.scored[0], _all_totals(model)
        if len(deciding := totals[model.answers_for(totals) == code, code - 1]):
            name = plain_text(model.name_of(code))
            side, total = ("from", deciding[0]) if model.unit > 0 else ("up to", deciding[-1])
            yield f"With these costs, the answer is {name} {side} a total of {total}."
    if len(model.scored) > 1 and (never := _classes_never_named(model)):
        yield f"No total makes the answer {listing(never)}. Try a lower penalty, or class_weights."


def _classes_never_named(model: Scorecard) -> list[str]:
    """Those that lose even with their own best points, against the worst of all the others."""
    codes = range(1, len(model.bases) + 1)
    extremes = np.zeros((len(codes), len(codes)), int)
    for rule, points in zip(model.rules, model.points, strict=True):
        is_own = np.equal(codes, rule.outcome)
        extremes[:, int(rule.outcome) - 1] += np.where(is_own, max(points, 0), min(points, 0))
    winners = zip(codes, model.answers_for(extremes), strict=True)
    return [plain_text(model.name_of(code)) for code, winner in winners if winner != code]


def _all_totals(model: Scorecard) -> Array:
    """The totals of the one class that gets points, from the lowest to the highest."""
    lowest, highest = (sum(extreme(n, 0) for n in model.points) for extreme in (min, max))
    totals = np.zeros((min(highest - lowest + 1, 10_000), len(model.bases)), int)
    totals[:, model.scored[0] - 1] = np.linspace(lowest, highest, len(totals)).round()
    return totals


def _directive(model: Scorecard) -> Term:
    def by_class(numbers: Sequence[float]) -> Term:
        pairs = enumerate(map(tidy_number, numbers), 1)
        return make_list(struct("-", model.name_of(code), number) for code, number in pairs)

    base = by_class(model.bases) if model.outcomes.is_coded else tidy_number(model.bases[0])
    options = [struct("base", base), struct("unit", tidy_number(model.unit))]
    options += [struct("costs", by_class(model.costs))] if model.costs else []
    return struct("scorecard", struct("/", predicate_name(model.schema), 2), make_list(options))


def meaning(model: Scorecard, parts: str) -> str:
    start = f"Add up the points of all the {parts} that hold."
    if not model.outcomes.is_coded:
        base, unit = (show(tidy_number(number)) for number in (model.bases[0], model.unit))
        return f"{start} The answer is {base}, plus {unit} for each point."
    if len(model.scored) > 1:
        return f"{start} A class's odds go as exp(base + unit * points)."
    return start


def total_rows(model: Scorecard) -> list[list[str]]:
    """Where one class gets points, some of its totals with their probabilities."""
    if not model.outcomes.is_coded or len(model.scored) != 1:
        return []
    column, totals = model.scored[0] - 1, _all_totals(model)
    shares = model.probabilities_for(totals)[:, column]
    is_telling = np.abs(shares - 0.5) < 0.5 - LEAST_PROBABILITY_SHOWN
    totals = totals[is_telling] if np.count_nonzero(is_telling) > 1 else totals
    totals = totals[:: -(-len(totals) // TOTALS_SHOWN)]
    shares = model.probabilities_for(totals)[:, column]
    labels = list(map(str, totals[:, column]))
    if totals[0, column] > sum(min(points, 0) for points in model.points):
        labels[0] += " or less"
    return [
        ["total", *labels],
        [f"P({plain_text(model.name_of(column + 1))})", *(f"{share:.1%}" for share in shares)],
    ]
