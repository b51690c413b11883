"""A version space as text: its boundaries, or why it has collapsed."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from conceptlearn.errors import ResourceError, harmless, plural
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Struct, split
from conceptlearn.version_spaces.attributes.intervals import RealIntervals
from conceptlearn.version_spaces.clauses.space import ClauseSpace
from conceptlearn.version_spaces.notation import (
    MEMBERS_SHOWN,
    Line,
    boundary_lines,
    clause_lines,
    hypothesis_lines,
)
from conceptlearn.version_spaces.remedies import remedies
from conceptlearn.version_spaces.version_space import Status

if TYPE_CHECKING:
    from conceptlearn.version_spaces.model import VersionSpaceModel

# Counting is hard in general, so it is done unasked only for a table of textbook size.
CELLS_COUNTED_UNASKED = 400
_MEANINGS = {
    Status.OPEN: "several hypotheses fit",
    Status.CONVERGED: "one hypothesis fits",
    Status.COLLAPSED: "no hypothesis fits",
}


def space_lines(model: VersionSpaceModel) -> Iterator[str]:
    errors, members = model.settings.errors, model.members
    scope = f"all but {errors:,} of the" if errors else "the"
    try:
        status = members.status()
        size = plural(len(model.examples), "example")
        yield f"The version space is {status}: {_MEANINGS[status]} {scope} {size}."
        if status is Status.CONVERGED:
            yield from boundary_lines(members.space, [], {"S = G": members.specific()})
        elif status is Status.OPEN:
            both = {"S": members.specific, "G": members.general}
            shown = {name: both[name]() for name in model.settings.algorithm.boundaries}
            yield from boundary_lines(members.space, [], shown)
            yield from _size_lines(model)
    except ResourceError as error:
        yield f"The rest is not shown: {error.message}"
    if errors:
        yield from _fit_lines(model)
    elif members.is_collapsed():
        yield from _collapse_lines(model)


def clause_space_lines(model: VersionSpaceModel) -> Iterator[str]:
    members, shown = model.members, model.settings.algorithm.boundaries
    assert isinstance(model.space, ClauseSpace)
    if members.is_collapsed():
        yield "The version space is collapsed: S would cover a negative example."
        yield from _collapse_lines(model)
        return
    if "S" in shown:
        yield from ("S:", *clause_lines(members.specific()))
    try:
        if "G" in shown:
            general = list(clause_lines(members.general()))
            yield from (f"G, up to {plural(model.space.max_literals, 'literal')}:", *general)
        yield f"The version space is {members.status()}."
    except ResourceError as error:
        yield f"G is not shown: {error.message}"


def _size_lines(model: VersionSpaceModel) -> Iterator[str]:
    """The count, where it is sure to come at once."""
    if len(model.examples) * len(model.attributes.orders) <= CELLS_COUNTED_UNASKED:
        reals = any(isinstance(order, RealIntervals) for order in model.attributes.orders)
        note = ", counted over the observed cut points" if reals else ""
        yield f"It has {plural(model.count(), 'hypothesis', 'hypotheses')}{note}."


def _collapse_lines(model: VersionSpaceModel) -> Iterator[str]:
    yield f"It collapsed at example {model.conflict[-1] + 1}. No hypothesis fits these together:"
    conflict = [_example_line(model, row) for row in model.conflict]
    yield from hypothesis_lines(model.space, conflict)
    if found := list(remedies(model)):
        yield "Any one of these would help:"
    for remedy in found:
        if isinstance(remedy, Struct) and remedy.name == "learn":
            yield f"  ?- {show(remedy)}."
        else:
            yield "  " + " ".join(f"{show(declaration)}." for declaration in split(",", remedy))


def _fit_lines(model: VersionSpaceModel) -> Iterator[str]:
    fit = model.fewest_errors
    whose = "The" if fit.exact else "The search ran out of budget. Its"
    yield f"{whose} best hypothesis has {plural(len(fit.exceptions), 'exception')}:"
    shown = [_example_line(model, row) for row in fit.exceptions[:MEMBERS_SHOWN]]
    yield from hypothesis_lines(model.space, [Line("best", fit.hypothesis), *shown])
    if len(fit.exceptions) > MEMBERS_SHOWN:
        yield "  There are more. The query best_hypothesis(H, Wrong) lists them all."


def _example_line(model: VersionSpaceModel, row: int) -> Line:
    locate = model.problem.locate
    label, place = show(model.examples.label(row)), locate and locate(row)
    remark = f"{label}, at {place._replace(column=0)}" if place else label
    return Line(
        f"example {row + 1}", instance=model.examples.instance(row), remark=harmless(remark)
    )
