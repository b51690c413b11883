"""How S and G differ after the examples have changed."""

from collections.abc import Iterator
from itertools import islice

from conceptlearn.errors import ResourceError
from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.printing import show
from conceptlearn.output.text import model_lines

MEMBERS_COMPARED = 200
CHANGES_SHOWN = 8


def shown_boundaries(learned: Learned | None) -> dict[str, list[str]]:
    try:
        both = learned.model.boundaries() if learned else {}
        return {name: list(map(show, islice(both[name], MEMBERS_COMPARED))) for name in both}
    except ResourceError:
        return {}


def change_report(before: dict[str, list[str]], learned: Learned) -> Iterator[str]:
    for name, new in shown_boundaries(learned).items():
        if MEMBERS_COMPARED in (len(before[name]), len(new)):
            yield f"{name} is too large to compare."
        elif set(before[name]) == set(new):
            yield f"{name} is unchanged."
        else:
            yield from _difference(f"{name} lost", before[name], new)
            yield from _difference(f"{name} gained", new, before[name])
    yield from model_lines(learned)


def _difference(start: str, members: list[str], others: list[str]) -> Iterator[str]:
    changed = [text for text in members if text not in others]
    yield from (f"{start} {text}" for text in changed[:CHANGES_SHOWN])
    if len(changed) > CHANGES_SHOWN:
        yield f"{start} {len(changed) - CHANGES_SHOWN} more."
