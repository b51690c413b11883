"""Learned programs, and version spaces of clauses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from conceptlearn.errors import ResourceError, plural
from conceptlearn.logic.terms import Term
from conceptlearn.model.listing import clause_text

if TYPE_CHECKING:
    from conceptlearn.version_spaces.clauses.model import ClauseSpaceModel


def clause_space_lines(model: ClauseSpaceModel) -> Iterator[str]:
    members = model.members
    if members.is_collapsed():
        yield "The version space is collapsed: S would cover a negative example."
        yield from _boundary("It would be", [members.least])
        return
    if model.shown != "G":
        title = "S" if model.shown else "The most specific hypothesis"
        yield from _boundary(title, [members.least])
    try:
        if "G" in model.shown:
            title = f"G, up to {plural(members.space.max_literals, 'literal')}"
            yield from _boundary(title, list(members.general()))
        if model.shown:
            yield f"The version space is {members.status()}."
    except ResourceError as error:
        yield f"G is not shown: {error.message}"


def _boundary(title: str, clauses: list[Term]) -> Iterator[str]:
    yield f"{title}:"
    yield from (f"  {line}" for clause in clauses for line in clause_text(clause).splitlines())
