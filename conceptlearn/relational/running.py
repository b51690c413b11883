"""Running a candidate program in the solver, which has the last word on what it proves."""

import math
from collections.abc import Sequence

from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.control import answers, holds
from conceptlearn.logic.database import Layer
from conceptlearn.logic.machine import Limits
from conceptlearn.logic.terms import Term, Var, struct, variables
from conceptlearn.model.program import install_alone
from conceptlearn.relational.costs import BITS_PER_LITERAL
from conceptlearn.relational.lookups import Row
from conceptlearn.relational.relations import Relations
from conceptlearn.relational.rule_calls import MAX_STEPS

# A query with more answers than this does not count as computing its last argument.
MAX_ANSWERS = 100


class Trial:
    def __init__(self, relations: Relations, clauses: Sequence[Term], tabled: bool = False) -> None:
        self.name, self.constants = relations.target[0], relations.constants
        self.world = Layer(relations.background.database)
        self.world.limits, self.world.write = Limits(MAX_STEPS), len
        install_alone(self.world, relations.target, clauses, tabled)

    def proves(self, atom: Row) -> bool | None:
        """None if the query raises an error, or does not end."""
        try:
            return holds(self.world, struct(self.name, *(self.constants.terms[n] for n in atom)))
        except ConceptLearnError:
            return None

    def answer_bits(self, atoms: Sequence[Row]) -> list[float]:
        """The bits that name each example's last argument, given the program and the others.

        A program that computes the argument saves spelling it out. One that has endless answers to
        one query is not asked again.
        """
        bits = [BITS_PER_LITERAL * self.constants.sizes[atom[-1]] for atom in atoms]
        for n, atom in enumerate(atoms):
            if (found := self._answers(atom[:-1])) is None:
                break
            if atom[-1] in found:
                bits[n] = min(math.log2(len(found)), bits[n])
        return bits

    def _answers(self, inputs: Row) -> set[int] | None:
        goal = struct(self.name, *(self.constants.terms[n] for n in inputs), answer := Var())
        found = set()
        try:
            for count, term in enumerate(answers(self.world, answer, goal)):
                if count == MAX_ANSWERS or variables(term):
                    return None
                found.add(self.constants.number(term))
        except ConceptLearnError:
            return None
        return found
