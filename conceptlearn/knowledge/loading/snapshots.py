"""A knowledge base as it was at one moment, from which a new one can be made."""

from dataclasses import dataclass, field
from pathlib import Path

from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.examples import Inputs
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.predicates import new_knowledge
from conceptlearn.logic.operators import Operators
from conceptlearn.logic.procedure import Clause
from conceptlearn.logic.terms import Indicator, Term
from conceptlearn.model.program import Program


@dataclass(frozen=True)
class Snapshot:
    """Two are equal if nothing has changed between them."""

    clauses: dict[Indicator, tuple[bool, list[Clause]]]
    examples: Inputs
    current: Learned | None
    operators: Operators
    files: set[Path] = field(compare=False)
    goals: list[Term] = field(compare=False)

    @classmethod
    def of(cls, knowledge: Knowledge) -> Snapshot:
        database = knowledge.database
        clauses = {
            key: (database.is_tabled(key), list(database.procedure(key).clauses()))
            for key in database.own_keys()
        }
        inputs, current = knowledge.inputs, knowledge.current
        return cls(clauses, inputs, current, database.operators, knowledge.files, knowledge.goals)

    def restored(self) -> Knowledge:
        knowledge = new_knowledge()
        for key, (tabled, clauses) in self.clauses.items():
            knowledge.database.define(key, tabled, (c for c in clauses if c.origin is not Program))
        knowledge.database.operators = self.operators
        knowledge.inputs = self.examples
        knowledge.files, knowledge.goals = set(self.files), list(self.goals)
        if self.current:
            knowledge.adopt(self.current.moved_to(knowledge))
        return knowledge
