"""What each example did to S and G, as text."""

from collections.abc import Iterator
from typing import Any

from conceptlearn.data.table import Table
from conceptlearn.version_spaces.changes import Change, Fate
from conceptlearn.version_spaces.notation import Line, boundary_lines
from conceptlearn.version_spaces.search import Update
from conceptlearn.version_spaces.space import Space

_REASONS = {
    Fate.MISSES_THIS_POSITIVE: "does not cover this positive",
    Fate.COVERS_THIS_NEGATIVE: "covers this negative",
    Fate.MISSES_A_POSITIVE: "does not cover an earlier positive",
    Fate.COVERS_A_NEGATIVE: "covers an earlier negative",
    Fate.ABOVE_G: "is below no member of G",
    Fate.BELOW_S: "is above no member of S",
}


def update_lines(space: Space[Any], table: Table, update: Update) -> Iterator[str]:
    lines = []
    if (example := update.example) is None:
        yield "Start (false covers nothing, and _ any value)"
    else:
        yield f"Example {example.row + 1} is {'positive' if example.is_positive else 'negative'}"
        remark = "" if update.changes else "changes nothing"
        lines.append(Line("example", instance=table.instance(example.row), remark=remark))
    for change in update.changes:
        lines += change_lines(space, change)
    yield from boundary_lines(space, lines, update.boundaries)


def change_lines(space: Space[Any], change: Change[Any]) -> Iterator[Line]:
    yield Line(f"drop from {change.boundary}", change.hypothesis, remark=_REASONS[change.reason])
    for candidate, fate in change.candidates:
        if fate is Fate.KEPT:
            remark = _how(space, change, candidate)
            yield Line(f"  add to {change.boundary}", candidate, remark=remark)
        else:
            extreme = "specific" if change.boundary == "S" else "general"
            redundant = f"is no more {extreme} than another member"
            yield Line("  reject", candidate, remark=_REASONS.get(fate, redundant))


def _how(space: Space[Any], change: Change[Any], candidate: Any) -> str:
    """Operators generalize, so S moves by applying them and G by undoing them."""
    if change.boundary == "S" and not space.more_general(candidate, change.hypothesis):
        return "by another choice of parent"
    if change.boundary == "S":
        by, operators = "by", space.operators(change.hypothesis, candidate)
    else:
        by, operators = "by undoing", space.operators(candidate, change.hypothesis)
    return f"{by} {', '.join(operators)}" if operators else "the least change"
