"""Hypotheses and the models made of them, for Python callers."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from conceptlearn.api.inputs import given_term, instance_term, is_term
from conceptlearn.api.model import Model
from conceptlearn.data.new_rows import read_cells
from conceptlearn.data.nominal import cell_term
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.arguments import as_example, as_hypothesis, as_instance, as_pattern
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.generality import Generality
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.predicates.examples import retract_example
from conceptlearn.logic.printing import brief, show
from conceptlearn.logic.terms import Term
from conceptlearn.model.verdicts import VERDICTS
from conceptlearn.version_spaces.concepts import need_disjunction
from conceptlearn.version_spaces.notation import constraints
from conceptlearn.version_spaces.space import Language

MEMBERS_IN_A_REPR = 10


class Hypothesis:
    """It prints as the term that the language has for it."""

    __slots__ = ("_knowledge", "_member", "_space")

    def __init__(self, knowledge: Knowledge, space: Language[Any], member: object) -> None:
        self._knowledge, self._space, self._member = knowledge, space, member

    @property
    def term(self) -> Term:
        return self._space.term(self._member)

    @property
    def constraints(self) -> dict[str, str]:
        """What it asks of each attribute that it does not leave free."""
        return constraints(self._space, self._member)

    def covers(self, instance: object) -> bool:
        schema = self._knowledge.schema
        term = instance_term(self._knowledge, instance, schema)
        if schema and not is_term(instance):
            term = read_cells(term, schema)
        state = self._knowledge.state
        return Generality(state).covers(self.term, as_instance(state, term))

    def __ge__(self, other: Hypothesis | str) -> bool:
        """Whether it is at least as general. Of two hypotheses, neither may be."""
        if isinstance(other, Hypothesis) and other._space is self._space and self.constraints:
            return self._space.more_general(self._member, other._member)
        term = hypothesis_term(self._knowledge, other)
        return Generality(self._knowledge.state).more_general(self.term, term)

    def __le__(self, other: Hypothesis | str) -> bool:
        if isinstance(other, Hypothesis):
            return other >= self
        term = hypothesis_term(self._knowledge, other)
        return Generality(self._knowledge.state).more_general(term, self.term)

    def __gt__(self, other: Hypothesis | str) -> bool:
        return self >= other and not self <= other

    def __lt__(self, other: Hypothesis | str) -> bool:
        return self <= other and not self >= other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hypothesis) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __repr__(self) -> str:
        return show(self.term)


def hypothesis_term(knowledge: Knowledge, hypothesis: Hypothesis | str) -> Term:
    if not isinstance(hypothesis, Hypothesis | str):
        raise TypeError(f"give a hypothesis or its text, not a {type(hypothesis).__name__}")
    if isinstance(hypothesis, str):
        return as_hypothesis(knowledge.state, given_term(knowledge, hypothesis))
    return hypothesis.term


class Members:
    """Hypotheses that are listed only as far as they are asked for."""

    def __init__(
        self, learned: Learned, space: Language[Any], members: Callable[[], Iterator[Any]]
    ) -> None:
        self._knowledge, self._space, self._members = learned.knowledge, space, members

    def __iter__(self) -> Iterator[Hypothesis]:
        knowledge, space = self._knowledge, self._space
        return (Hypothesis(knowledge, space, member) for member in self._members())

    def __getitem__(self, position: int) -> Hypothesis:
        for member in islice(self, position, None) if position >= 0 else list(self)[position:]:
            return member
        raise IndexError("there are not so many members")

    def __repr__(self) -> str:
        shown = list(map(repr, islice(self, MEMBERS_IN_A_REPR + 1)))
        more = ", ..." if shown[MEMBERS_IN_A_REPR:] else ""
        return f"[{', '.join(shown[:MEMBERS_IN_A_REPR])}{more}]"


class ConceptModel(Model):
    """A model of one concept. It follows the examples of its knowledge base."""

    def classify(self, instance: object) -> str:
        """`positive`, `negative` or `unknown`."""
        return VERDICTS[int(self.learned.model.predict(self.code_one(instance))[0]) - 1]

    def add_example(self, instance: object, label: object) -> None:
        add_example(self.learned.knowledge, instance, label)

    def retract_example(self, instance: object) -> None:
        remove_example(self.learned.knowledge, instance)


class Hypotheses(ConceptModel):
    """One hypothesis, as Find-S gives, or a disjunction of several."""

    @property
    def disjuncts(self) -> list[Hypothesis]:
        model = need_disjunction(self.learned.model)
        return [Hypothesis(self.learned.knowledge, model.space, h) for h in model.disjuncts]

    specific = disjuncts


def add_example(knowledge: Knowledge, instance: object, label: object) -> None:
    term = instance_term(knowledge, instance, knowledge.schema)
    knowledge.add_example(as_example(knowledge.state, term), cell_term(label))
    knowledge.update_models()


def remove_example(knowledge: Knowledge, instance: object) -> None:
    term = as_pattern(knowledge.state, instance_term(knowledge, instance, knowledge.schema))
    if not retract_example(knowledge, term):
        raise ConceptLearnError(f"no example is like {brief(term)}.")
    knowledge.update_models()
