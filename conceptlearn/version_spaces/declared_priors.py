"""The user's own priors, `prior(H, P)`, and the posteriors that follow by Bayes's rule."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from random import Random
from typing import NamedTuple

from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.control import answers
from conceptlearn.logic.database import Database
from conceptlearn.logic.printing import brief
from conceptlearn.logic.syntax import Sentence
from conceptlearn.logic.terms import Struct, Term, Var, arguments, struct
from conceptlearn.model.learner import Problem
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Conjunction, Point

# Priors may add up to this much, so that six of 0.167 pass.
MAX_TOTAL = Fraction(101, 100)


class _Declaration(NamedTuple):
    hypothesis: Term
    probability: Term
    origin: object

    def error(self, message: str) -> ConceptLearnError:
        place = self.origin.locate() if isinstance(self.origin, Sentence) else None
        return ConceptLearnError(message, place)


def declared_priors(problem: Problem, space: AttributeSpace) -> dict[Conjunction, Fraction]:
    """Each hypothesis that has a prior, in the order of the declarations."""
    priors: dict[Conjunction, Fraction] = {}
    total = Fraction(0)
    for declared in _declarations(problem):
        hypothesis = space.read(declared.hypothesis)
        if hypothesis is None or not _is_in_language(space, hypothesis):
            raise declared.error(
                f"{brief(declared.hypothesis)} has a prior, but is not a hypothesis of this space."
                " Check its values, and the operators that are on."
            )
        if hypothesis in priors:
            raise declared.error(f"{brief(declared.hypothesis)} already has a prior. Keep one.")
        priors[hypothesis] = _probability(declared)
        total += priors[hypothesis]
        if total > MAX_TOTAL:
            raise declared.error(f"the priors add up to {float(total):g} here. Keep them within 1.")
    return priors


def _is_in_language(space: AttributeSpace, hypothesis: Conjunction) -> bool:
    return hypothesis == space.bottom or hypothesis in space.closures(hypothesis)


def _declarations(problem: Problem) -> list[_Declaration]:
    """Nothing, if prior/2 is about something else: an attribute, the target or plain objects."""
    if not problem.background or not problem.background.database.defines(("prior", 2)):
        return []
    database, schema = problem.background.database, problem.table.schema
    derived = [(attribute.name, 2) for attribute in schema.attributes if attribute.derived]
    is_helper = any(p is database.procedure(("prior", 2)) for p in database.reachable(derived))
    if is_helper or "prior" in (*schema.positions, schema.target.name):
        return []
    found = list(_answers(database))
    return found if any(type(one.hypothesis) in (Struct, Var) for one in found) else []


def _answers(database: Database) -> Iterator[_Declaration]:
    for clause in database.procedure(("prior", 2)).clauses():
        for head in answers(database, clause.head, clause.body):
            hypothesis, probability = arguments(head)
            yield _Declaration(_named(database, hypothesis), probability, clause.origin)


def _named(database: Database, hypothesis: Term) -> Term:
    """What hypothesis/2 calls by this name, or else the term itself."""
    if type(hypothesis) is not str or not database.defines(("hypothesis", 2)):
        return hypothesis
    meaning = Var()
    found = answers(database, meaning, struct("hypothesis", hypothesis, meaning))
    return next(iter(found), hypothesis)


def _probability(declared: _Declaration) -> Fraction:
    """Decimals are read as they were written, so that 0.1 and 0.2 tie with 0.3."""
    match declared.probability:
        case int(number) | float(number) if 0 <= number <= 1:
            return Fraction(str(number))
        case Struct("/", (int(part), int(whole))) if whole and 0 <= part <= whole:
            return Fraction(part, whole)
    raise declared.error(
        f"a prior is a number from 0 to 1, as 0.25 or 1/4, not {brief(declared.probability)}."
    )


class DeclaredTally:
    """The members that have a prior, with whole weights in proportion to it."""

    def __init__(self, space: AttributeSpace, priors: Mapping[Conjunction, Fraction]) -> None:
        unit = math.lcm(*(prior.denominator for prior in priors.values()))
        self.space = space
        self.weights = {member: int(prior * unit) for member, prior in priors.items()}
        self.total = sum(self.weights.values())
        if not self.total:
            raise ConceptLearnError(
                "no hypothesis with a prior above 0 fits the examples, so there is no posterior."
                " Give one to a member, or learn with the option prior(uniform)."
            )

    def vote(self, instance: Point) -> int:
        return sum(w for member, w in self.weights.items() if self.space.covers(member, instance))

    def sample(self, random: Random) -> Conjunction:
        shares = [weight / self.total for weight in self.weights.values()]
        return random.choices(list(self.weights), shares)[0]

    def heaviest(self) -> list[Conjunction]:
        most = max(self.weights.values())
        return [member for member, weight in self.weights.items() if weight == most]
