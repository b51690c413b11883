"""Models made of first-order clauses, for Python callers."""

from typing import cast

from conceptlearn.api.concepts import ConceptModel, Members
from conceptlearn.logic.terms import Term
from conceptlearn.model.program import Coverage, Program
from conceptlearn.version_spaces.clauses.model import ClauseSpaceModel
from conceptlearn.version_spaces.clauses.space import ClauseBoundaries


class ClauseVersionSpace(ConceptModel):
    @property
    def _members(self) -> ClauseBoundaries:
        return cast(ClauseSpaceModel, self.learned.model).members

    @property
    def specific(self) -> Members:
        return Members(self.learned, self._members.space, self._members.specific)

    @property
    def general(self) -> Members:
        return Members(self.learned, self._members.space, self._members.general)

    @property
    def status(self) -> str:
        return self._members.status().value


class LogicProgram(ConceptModel):
    @property
    def clauses(self) -> list[Term]:
        return list(cast(Program, self.learned.model).clauses)

    @property
    def coverage(self) -> Coverage | None:
        """The examples that it proves. None for a program that was opened from a file."""
        report = cast(Program, self.learned.model).report
        return report.coverage if report else None
