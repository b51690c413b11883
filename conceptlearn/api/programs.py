"""A learned logic program, for Python callers."""

from typing import cast

from conceptlearn.api.concepts import ConceptModel
from conceptlearn.logic.terms import Term
from conceptlearn.model.program import Coverage, Program


class LogicProgram(ConceptModel):
    @property
    def clauses(self) -> list[Term]:
        return list(cast(Program, self.learned.model).clauses)

    @property
    def coverage(self) -> Coverage | None:
        """The examples that it proves. None for a program that was opened from a file."""
        report = cast(Program, self.learned.model).report
        return report.coverage if report else None
