"""What each example did to S and G, as text."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from conceptlearn.logic.terms import Term
from conceptlearn.version_spaces.notation import Line, boundary_lines
from conceptlearn.version_spaces.searches import Change, Fate, Update
from conceptlearn.version_spaces.space import Space

_REASONS = {
    Fate.MISSES_THIS_POSITIVE: "does not cover this positive",
    Fate.COVERS_THIS_NEGATIVE: "covers this negative",
    Fate.MISSES_A_POSITIVE: "does not cover an earlier positive",
    Fate.COVERS_A_NEGATIVE: "covers an earlier negative",
    Fate.ABOVE_G: "is below no member of G",
    Fate.BELOW_S: "is above no member of S",
}


class ExampleSeen(NamedTuple):
    """One step of a trace. The first, before any example, has no instance."""

    space: Space[Any, Any]
    row: int
    instance: Term | None
    positive: bool
    update: Update[Any]


def step_lines(event: ExampleSeen) -> Iterator[str]:
    update, lines = event.update, []
    if event.instance is None:
        yield "Start (false covers nothing, and _ any value)"
    else:
        yield f"Example {event.row + 1} is {'positive' if event.positive else 'negative'}"
        remark = "" if update.changes else "changes nothing"
        lines.append(Line("example", instance=event.instance, remark=remark))
    for change in update.changes:
        lines += change_lines(event.space, change)
    yield from boundary_lines(event.space, lines, boundaries_after(event))


def boundaries_after(event: ExampleSeen) -> dict[str, Iterable[Any]]:
    """S and G, or the one of them that the search keeps."""
    both = {"S": event.update.specific, "G": event.update.general}
    return {name: members for name, members in both.items() if members is not None}


def change_lines(space: Space[Any, Any], change: Change[Any]) -> Iterator[Line]:
    yield Line(f"drop from {change.boundary}", change.hypothesis, remark=_REASONS[change.reason])
    for candidate, fate in change.candidates:
        if fate is Fate.KEPT:
            remark = _how(space, change, candidate)
            yield Line(f"  add to {change.boundary}", candidate, remark=remark)
        else:
            extreme = "specific" if change.boundary == "S" else "general"
            redundant = f"is no more {extreme} than another member"
            yield Line("  reject", candidate, remark=_REASONS.get(fate, redundant))


def _how(space: Space[Any, Any], change: Change[Any], candidate: Any) -> str:
    """Operators generalize, so S moves by applying them and G by undoing them."""
    if change.boundary == "S":
        by, operators = "by", space.operators(change.hypothesis, candidate)
    else:
        by, operators = "by undoing", space.operators(candidate, change.hypothesis)
    return f"{by} {', '.join(operators)}" if operators else "the least change"
