"""A version space as a model, and the questions that it answers without listing its members."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial, reduce
from itertools import islice
from random import Random
from typing import Any, Self

import numpy as np

from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.terms import Struct, Term, struct
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.learner import Problem
from conceptlearn.model.model import Model
from conceptlearn.model.shapes import Graph, Outline
from conceptlearn.model.verdicts import NEGATIVE, POSITIVE, UNKNOWN
from conceptlearn.version_spaces.attributes import priors
from conceptlearn.version_spaces.attributes.estimating import Estimate
from conceptlearn.version_spaces.attributes.noise import MAX_WORK, Fit, best_fit
from conceptlearn.version_spaces.attributes.priors import Prior
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Columns, Conjunction
from conceptlearn.version_spaces.attributes.tolerant import TolerantSpace
from conceptlearn.version_spaces.attributes.unbiased import UnbiasedSpace
from conceptlearn.version_spaces.attributes.unseen import one_row
from conceptlearn.version_spaces.attributes.version_space import (
    ConjunctionVersionSpace,
    collapse_test,
)
from conceptlearn.version_spaces.candidate_elimination import candidate_elimination
from conceptlearn.version_spaces.concepts import Concept
from conceptlearn.version_spaces.conflicts import minimal_conflict
from conceptlearn.version_spaces.declared_priors import DeclaredTally, declared_priors
from conceptlearn.version_spaces.lattice import boundary_outlines, lattice_graph
from conceptlearn.version_spaces.search import Algorithm, AnySpace, version_space
from conceptlearn.version_spaces.space import Space
from conceptlearn.version_spaces.text import clause_space_lines, space_lines
from conceptlearn.version_spaces.version_space import Collapsed, Tally, VersionSpace


@dataclass(frozen=True)
class SpaceSettings:
    algorithm: Algorithm = Algorithm(candidate_elimination, "SG")
    errors: int = 0
    unbiased: bool = False
    prior: Prior = Prior.UNIFORM
    # Whether prior/2, if the program has it, takes the place of `prior`.
    reads_priors: bool = False


class VersionSpaceModel(Concept):
    """Every hypothesis that fits the examples. It answers only where they all agree."""

    noun = "a version space"
    interface = "version space"

    def __init__(self, problem: Problem, space: AnySpace, settings: SpaceSettings) -> None:
        super().__init__(problem.table, space)
        self.problem, self.settings = problem, settings
        self.is_positive = self.examples.positives()
        self.declared: dict[Conjunction, Fraction] = {}
        if settings.reads_priors and not self.uses_facts:
            self.declared = declared_priors(problem, self.attributes)
        if self.declared and settings.unbiased:
            raise ConceptLearnError("a space without bias cannot use prior/2. Set prior=uniform.")
        self.members: VersionSpace[Any]
        if settings.unbiased:
            self.members = UnbiasedSpace(self.attributes, self.examples)
        elif settings.errors:
            self.members = TolerantSpace(
                self.attributes, self.columns, self.is_positive, settings.errors
            )
        else:
            self.members = version_space(settings.algorithm, space, self.examples)

    def within(self, examples: Table, space: AttributeSpace) -> Self:
        return type(self)(replace(self.problem, table=examples), space, self.settings)

    @cached_property
    def columns(self) -> Columns:
        return self.attributes.coordinates(self.examples)

    @property
    def is_strict(self) -> bool:
        """Whether its members are just the hypotheses of its space that fit every example."""
        return not (self.settings.errors or self.settings.unbiased)

    @property
    def strict(self) -> ConjunctionVersionSpace:
        """The members, for what only the exact space over attributes can do."""
        if not isinstance(self.members, ConjunctionVersionSpace):
            raise ConceptLearnError(
                "this needs a space over attributes, without the options errors and unbiased."
            )
        return self.members

    def need_bias(self) -> None:
        if self.settings.unbiased:
            raise ConceptLearnError("a space without bias cannot do this. Learn it with a bias.")

    # Classifying

    @cached_property
    def reads(self) -> Collection[int]:
        if self.uses_facts or not self.is_strict:
            return super().reads
        return {order.position for order in self.strict.orders}

    def predict(self, table: Table) -> Array:
        model = self.widened(table)
        asked = (
            model.space.instances(table) if self.uses_facts else model.attributes.coordinates(table)
        )
        positive, negative = model.members.verdicts(asked)
        return np.select([positive, negative], [POSITIVE, NEGATIVE], UNKNOWN).astype(np.uint8)

    def reasons(self, table: Table) -> Iterator[list[Struct]]:
        """A member that covers each instance, and one that does not, where there are such."""
        self.need_bias()
        if (model := self.widened(table)) is not self and len(table) > 1:
            for row in range(len(table)):
                yield from self.reasons(one_row(self.schema, table, row))
            return
        space: Space[Any] = model.space
        specific = list(model.members.specific())
        reason = lru_cache(lambda name, member: struct(name, space.term(member)))
        verdicts = model.predict(table) if specific else np.full(len(table), NEGATIVE)
        for instance, verdict in zip(space.instances(table), verdicts, strict=True):
            covering = () if verdict == NEGATIVE else model.members.covering(instance)
            missing = (h for h in specific if not space.covers(h, instance))
            found = [reason("covered_by", member) for member in islice(covering, 1)]
            yield found + [reason("not_covered_by", member) for member in islice(missing, 1)]

    def decision_list(self) -> DecisionList:
        self.need_bias()
        if self.members.is_collapsed():
            raise Collapsed
        common = reduce(self.attributes.meet, self.members.specific())
        disputed = (g for g in self.members.general() if g != common)
        return self._decision_list(([common], POSITIVE), (disputed, UNKNOWN))

    # Counting and weighing

    def votes(self, table: Table, weighed: bool = False) -> list[tuple[int, int]]:
        """For each instance, the members that cover it and all the members."""
        if (model := self.widened(table)) is not self and len(table) > 1:
            # A new value makes a new space, which other rows must not share.
            rows = (one_row(self.schema, table, row) for row in range(len(table)))
            return [self.votes(row, weighed)[0] for row in rows]
        tally = model.weights if weighed else model.counts
        vote = cache(tally.vote)
        return [(vote(point), tally.total) for point in model.attributes.points(table)]

    def count(self) -> int:
        return 0 if self.members.is_collapsed() else self.counts.total

    @cached_property
    def counts(self) -> Tally:
        return self._tally(Prior.UNIFORM)

    @cached_property
    def member_priors(self) -> dict[Conjunction, Fraction]:
        """The declared priors of the hypotheses that fit the examples."""

        def fits(hypothesis: Conjunction) -> bool:
            is_wrong = self.attributes.covered(hypothesis, self.columns) != self.is_positive
            return bool(is_wrong.sum() <= self.settings.errors)

        return {h: prior for h, prior in self.declared.items() if fits(h)}

    @cached_property
    def declared_weights(self) -> DeclaredTally:
        if self.members.is_collapsed():
            raise Collapsed
        return DeclaredTally(self.attributes, self.member_priors)

    @cached_property
    def weights(self) -> Tally:
        if self.declared:
            return self.declared_weights
        prior = self.settings.prior
        return self.counts if prior is Prior.UNIFORM else self._tally(prior)

    def _tally(self, prior: Prior) -> Tally:
        if self.members.is_collapsed():
            raise Collapsed
        return self.members.tally(
            [] if self.uses_facts else priors.bits_saved_if_free(self.attributes, prior)
        )

    def probabilities(self, table: Table) -> Array:
        votes = self.votes(table, weighed=True)
        shares = [(yes / total, (total - yes) / total) for yes, total in votes]
        return np.reshape(shares, (-1, 2))

    def bayes_optimal(self, table: Table) -> list[str]:
        """The verdict with the greater posterior, which is `unknown` only at an exact tie."""
        votes = self.votes(table, weighed=True)
        margins = (2 * yes - total for yes, total in votes)
        return ["positive" if m > 0 else "negative" if m < 0 else "unknown" for m in margins]

    def estimated_count(self, seed: int = 0) -> Estimate:
        return self.strict.estimate(Random(seed))

    def most_probable(self) -> Conjunction:
        """Among members of equal posterior, one with the shortest description."""
        self.need_bias()
        if self.members.is_collapsed():
            raise Collapsed
        if self.declared:
            bits = partial(priors.description_length, self.attributes)
            return min(self.declared_weights.heaviest(), key=bits)
        best: Conjunction = next(self.members.cheapest(priors.constraint_bits(self.attributes)))
        return best

    def search_for_fewest_errors(self, budget: int) -> Fit:
        """Among hypotheses with equally many errors, the shortest wins."""
        costs = [1.0] * len(self.attributes.orders)
        return best_fit(
            self.attributes, self.columns, self.is_positive, costs, len(costs) + 1, budget
        )

    def estimated_vote(self, table: Table, seed: int = 0) -> Estimate:
        """The share of the members that cover one instance."""
        model = self.widened(table)
        if not (whole := model.estimated_count(seed)).value:
            raise Collapsed
        (instance,) = model.attributes.points(table)
        part = model.strict.with_positive(instance).estimate(Random(seed))
        ratios = part.value / whole.value, part.low / whole.high, part.high / whole.low
        return Estimate(*(min(ratio, 1.0) for ratio in ratios))

    def need_posterior(self) -> None:
        self.need_bias()
        if self.uses_facts or self.members.is_collapsed():
            self._tally(self.settings.prior)  # It raises the error that says why there is none.

    def posterior(self, member: Conjunction) -> float:
        total = self.weights.total
        if self.declared:
            return self.declared_weights.weights.get(member, 0) / total
        return (
            priors.weight(priors.bits_saved_if_free(self.attributes, self.settings.prior), member)
            / total
        )

    def shortest_first(self) -> Iterator[Any]:
        return self.members.cheapest([1] * len(self.schema.attributes))

    # When nothing fits

    @cached_property
    def fewest_errors(self) -> Fit:
        exact = self.members
        if not self.is_strict or self.uses_facts:
            exact = version_space(self.settings.algorithm, self.attributes, self.examples)
        if exact.is_collapsed():
            return self.search_for_fewest_errors(MAX_WORK)
        return Fit(next(exact.specific()), [], exact=True)

    @cached_property
    def shortest_description(self) -> Fit:
        """The bits of the hypothesis, and those that name each of its exceptions, are least."""
        bits = math.log2(max(len(self.examples), 2))
        costs = priors.constraint_bits(self.attributes)
        return best_fit(self.attributes, self.columns, self.is_positive, costs, bits)

    @cached_property
    def conflict(self) -> list[int]:
        """A minimal set of rows that no hypothesis fits exactly. Empty if one fits them all."""
        collapses: Callable[[Array], bool] = self._collapses
        if isinstance(self.members, UnbiasedSpace):
            collapses = self.members.contradicts
        elif not self.uses_facts:
            collapses = collapse_test(self.attributes, self.columns, self.is_positive)
        everything = np.arange(len(self.examples))
        return minimal_conflict(len(everything), collapses) if collapses(everything) else []

    def _collapses(self, rows: Array) -> bool:
        part = self.examples.take(rows)
        return version_space(self.settings.algorithm, self.space, part).is_collapsed()

    # Printing, drawing and saving

    def boundaries(self) -> dict[str, Iterator[Term]]:
        term = self.members.space.term
        return {"S": map(term, self.members.specific()), "G": map(term, self.members.general())}

    def lines(self, most_rules: int | None = None) -> Iterator[str]:
        return clause_space_lines(self) if self.uses_facts else space_lines(self)

    @property
    def picture_name(self) -> str | None:
        return "lattice"

    def picture(self, most_leaves: int) -> Graph:
        return lattice_graph(self)

    def outlines(self, across: int, up: int) -> Iterable[Outline]:
        has_rectangles = not (self.settings.unbiased or self.uses_facts)
        return boundary_outlines(self, (across, up)) if has_rectangles else []

    def deciding_rows(self) -> Sequence[int]:
        if not self.is_strict or self.members.is_collapsed():
            return super().deciding_rows()
        return sorted([*self._deciding_positives(), *np.flatnonzero(~self.is_positive).tolist()])


def as_version_space(model: Model) -> VersionSpaceModel | None:
    return model if isinstance(model, VersionSpaceModel) else None


def need_version_space(model: Model) -> VersionSpaceModel:
    if not (space := as_version_space(model)):
        raise ConceptLearnError(
            f"this needs {VersionSpaceModel.noun}, but the model is {model.noun}."
            " Ask learn(candidate_elimination) first."
        )
    return space
