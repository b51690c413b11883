"""Version spaces, and each step of the searches through them."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from conceptlearn.errors import plural
from conceptlearn.learners.version_spaces import ExampleSeen
from conceptlearn.models.concepts import Disjunction, MostSpecific, SpaceModel
from conceptlearn.spaces.protocol import Space, Status
from conceptlearn.spaces.searches import Change, Fate
from conceptlearn.views.hypotheses import Line, hypothesis_lines

MEMBERS_SHOWN = 20
_REASONS = {
    Fate.MISSES_THIS_POSITIVE: "does not cover this positive",
    Fate.COVERS_THIS_NEGATIVE: "covers this negative",
    Fate.MISSES_A_POSITIVE: "does not cover an earlier positive",
    Fate.COVERS_A_NEGATIVE: "covers an earlier negative",
    Fate.ABOVE_G: "is below no member of G",
    Fate.BELOW_S: "is above no member of S",
}
_MEANINGS = {
    Status.OPEN: "several hypotheses fit",
    Status.CONVERGED: "one hypothesis fits",
    Status.COLLAPSED: "no hypothesis fits",
}


def space_lines(model: SpaceModel) -> Iterator[str]:
    status, size = model.members.status(), len(model.examples)
    yield f"The version space is {status.value}: {_MEANINGS[status]} the {plural(size, 'example')}."
    if status is Status.COLLAPSED:
        return
    if status is Status.CONVERGED:
        boundaries = {"S = G": model.members.specific()}
    else:
        both = {"S": model.members.specific(), "G": model.members.general()}
        boundaries = {name: both[name] for name in model.shown}
    yield from _boundary_lines(model.space, [], boundaries)


def disjunction_lines(model: Disjunction) -> Iterator[str]:
    if isinstance(model, MostSpecific):
        positives = plural(int(model.examples.positives().sum()), "positive example")
        yield f"The most specific hypothesis for {positives}:"
        yield from hypothesis_lines(model.space, [Line("", model.disjuncts[0])])
        return
    yield "An instance is positive if one of these covers it:"
    yield from hypothesis_lines(
        model.space, [Line(str(n), h) for n, h in enumerate(model.disjuncts, 1)]
    )


def step_lines(event: ExampleSeen) -> Iterator[str]:
    update, lines = event.update, []
    if event.instance is None:
        yield "Start (false covers nothing, and _ any value)"
    else:
        yield f"Example {event.row + 1} is {'positive' if event.positive else 'negative'}"
        lines.append(
            Line(
                "example",
                instance=event.instance,
                remark="" if update.changes else "changes nothing",
            )
        )
    for change in update.changes:
        lines += _change_lines(event.space, change)
    both = {"S": update.specific, "G": update.general}
    yield from _boundary_lines(event.space, lines, {n: m for n, m in both.items() if m is not None})


def _change_lines(space: Space[Any, Any], change: Change[Any]) -> Iterator[Line]:
    yield Line(f"drop from {change.boundary}", change.hypothesis, remark=_REASONS[change.reason])
    for candidate, fate in change.candidates:
        upward = change.boundary == "S"
        if fate is Fate.KEPT:
            pair = (change.hypothesis, candidate) if upward else (candidate, change.hypothesis)
            operators = ", ".join(space.operators(*pair))
            remark = (
                f"by {'' if upward else 'undoing '}{operators}" if operators else "the least change"
            )
            yield Line(f"  add to {change.boundary}", candidate, remark=remark)
        else:
            redundant = f"is no more {'specific' if upward else 'general'} than another member"
            yield Line("  reject", candidate, remark=_REASONS.get(fate, redundant))


def _boundary_lines(
    space: Space[Any, Any], lines: list[Line], boundaries: Mapping[str, Iterable[Any]]
) -> Iterator[str]:
    notes = []
    for name, members in boundaries.items():
        shown = list(islice(members, MEMBERS_SHOWN + 1))
        lines += [Line("" if n else name, h) for n, h in enumerate(shown[:MEMBERS_SHOWN])] or [
            Line(name)
        ]
        if len(shown) > MEMBERS_SHOWN:
            goal = "specific(H)" if name == "S" else "general(H)"
            notes.append(f"  {name} has more members than these. The query {goal} lists them all.")
    yield from hypothesis_lines(space, lines)
    yield from notes
