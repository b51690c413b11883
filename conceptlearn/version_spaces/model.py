"""A version space as a model, and the questions that it answers without listing its members."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, reduce
from itertools import chain, islice
from random import Random
from typing import Any, Self

import numpy as np

from conceptlearn.data.instances import code_values
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError, Location
from conceptlearn.logic.terms import Struct, Term, struct
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.shapes import Graph, Outline
from conceptlearn.model.verdicts import NEGATIVE, POSITIVE, UNKNOWN, VERDICTS
from conceptlearn.version_spaces.attributes import priors
from conceptlearn.version_spaces.attributes.conflicts import collapse_test, minimal_conflict
from conceptlearn.version_spaces.attributes.estimating import Estimate
from conceptlearn.version_spaces.attributes.noise import MAX_WORK, Fit, best_fit
from conceptlearn.version_spaces.attributes.priors import Prior
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Conjunction, Point
from conceptlearn.version_spaces.attributes.tolerant import TolerantSpace
from conceptlearn.version_spaces.attributes.unbiased import UnbiasedSpace
from conceptlearn.version_spaces.attributes.version_space import VersionSpace
from conceptlearn.version_spaces.concepts import Concept
from conceptlearn.version_spaces.lattice import boundary_outlines, lattice_graph
from conceptlearn.version_spaces.space import Boundaries, Collapsed, Tally
from conceptlearn.version_spaces.text import space_lines


@dataclass(frozen=True)
class SpaceSettings:
    shown: str = "SG"  # the boundaries that the learner is about
    errors: int = 0
    unbiased: bool = False
    prior: Prior = Prior.UNIFORM


class SpaceModel(Concept):
    """Every hypothesis that fits the examples. It answers only where they all agree."""

    noun = "a version space"
    interface = "version space"
    picture_name = "lattice"
    locate: Callable[[int], Location | None] | None = None

    def lines(self, most_rules: int | None = None) -> Iterator[str]:
        return space_lines(self)

    def picture(self, most_leaves: int) -> Graph:
        return lattice_graph(self)

    def outlines(self, across: int, up: int) -> Iterable[Outline]:
        return [] if self.settings.unbiased else boundary_outlines(self, (across, up))

    def boundaries(self) -> dict[str, Iterator[Term]]:
        term = self.members.space.term
        return {"S": map(term, self.members.specific()), "G": map(term, self.members.general())}

    def __init__(self, examples: Table, space: AttributeSpace, settings: SpaceSettings) -> None:
        super().__init__(examples, space)
        self.settings = settings
        self.columns, self.is_positive = space.coordinates(examples), examples.positives()
        rows = np.flatnonzero(self.is_positive), np.flatnonzero(~self.is_positive)
        self.strict = VersionSpace.of(space, self.columns, *rows)
        self.members: Boundaries[Any] = self.strict
        if settings.unbiased:
            self.members = UnbiasedSpace(space, examples)
        elif settings.errors:
            self.members = TolerantSpace(space, self.columns, self.is_positive, settings.errors)

    @property
    def is_strict(self) -> bool:
        """Whether its members are just the conjunctions that fit every example."""
        return self.members is self.strict

    @cached_property
    def reads(self) -> Collection[int]:
        return {order.position for order in self.strict.orders} if self.is_strict else super().reads

    def deciding_rows(self) -> list[int]:
        if not self.is_strict or self.strict.is_collapsed():
            return super().deciding_rows()
        return sorted([*self.witnesses(), *np.flatnonzero(~self.is_positive).tolist()])

    def within(self, examples: Table, space: AttributeSpace) -> Self:
        return type(self)(examples, space, self.settings)

    def verdicts(self, columns: Sequence[Array]) -> Array:
        positive, negative = self.members.verdicts(columns)
        return np.select([positive, negative], [POSITIVE, NEGATIVE], UNKNOWN).astype(np.uint8)

    def decision_list(self) -> DecisionList:
        self.need_conjunctions()
        if self.members.is_collapsed():
            raise Collapsed
        common = reduce(self.space.meet, self.members.specific())
        disputed = (g for g in self.members.general() if g != common)
        sure, unsure = self.rules_for([common], POSITIVE), self.rules_for(disputed, UNKNOWN)
        return self.listed(chain(sure, unsure))

    def reasons(self, table: Table) -> Iterator[list[Struct]]:
        """A member that covers each instance, and one that does not, where there are such."""
        self.need_conjunctions()
        if (model := self.widened(table)) is not self and len(table) > 1:
            for row in range(len(table)):
                yield from self.reasons(self._alone(table, row))
            return
        space, specific = model.space, list(model.members.specific())
        reason = lru_cache(lambda name, member: struct(name, space.term(member)))
        verdicts = model.predict(table) if specific else np.full(len(table), NEGATIVE)
        for point, verdict in zip(space.points(table), verdicts, strict=True):
            wide = () if verdict == NEGATIVE else model._members_near(point)
            covering = islice((h for h in wide if space.covers(h, point)), 1)
            missing = islice((h for h in specific if not space.covers(h, point)), 1)
            found = [reason("covered_by", member) for member in covering]
            yield found + [reason("not_covered_by", member) for member in missing]

    def _members_near(self, point: Point) -> Iterator[Conjunction]:
        if self.is_strict:
            return self.strict.with_positive(point).specific()
        return self.members.general()

    def need_conjunctions(self) -> None:
        if self.settings.unbiased:
            raise ConceptLearnError("a space without bias cannot do this. Learn it with a bias.")

    def count(self) -> int:
        return 0 if self.members.is_collapsed() else self.counts.total

    @cached_property
    def counts(self) -> Tally:
        return self._tally(Prior.UNIFORM)

    @cached_property
    def weights(self) -> Tally:
        prior = self.settings.prior
        return self.counts if prior is Prior.UNIFORM else self._tally(prior)

    def _tally(self, prior: Prior) -> Tally:
        if self.members.is_collapsed():
            raise Collapsed
        return self.members.tally(priors.savings(self.space, prior))

    def votes(self, table: Table, weighed: bool = False) -> list[tuple[int, int]]:
        """For each instance, the members that cover it and all the members."""
        if (model := self.widened(table)) is not self and len(table) > 1:
            # A new value makes a new space, which other rows must not share.
            return [self.votes(self._alone(table, row), weighed)[0] for row in range(len(table))]
        tally = model.weights if weighed else model.counts
        vote = cache(tally.vote)
        return [(vote(tuple(point)), tally.total) for point in model.space.points(table)]

    def _alone(self, table: Table, row: int) -> Table:
        """One row, under a schema that has only its own new values."""
        attributes, columns = [], []
        pairs = zip(self.schema.attributes, table.schema.attributes, strict=True)
        for (own, theirs), cell in zip(pairs, table.row(row), strict=True):
            opened = replace(own, open=own.is_coded)
            grown, column = code_values(opened, [theirs.term_of(cell)], strict=True)
            attributes.append(replace(grown, open=own.open))
            columns.append(column)
        return Table.unlabelled(replace(self.schema, attributes=tuple(attributes)), columns, 1)

    def probabilities(self, table: Table) -> Array:
        votes = self.votes(table, weighed=True)
        shares = [(yes / total, (total - yes) / total) for yes, total in votes]
        return np.reshape(shares, (-1, 2))

    def bayes_optimal(self, table: Table) -> list[str]:
        """The verdict with the greater posterior, which is `unknown` only at an exact tie."""
        votes = self.votes(table, weighed=True)
        return [VERDICTS[2 if 2 * yes == total else 2 * yes < total] for yes, total in votes]

    def estimated_count(self, seed: int = 0) -> Estimate:
        return self._plain().estimate(Random(seed))

    def estimated_vote(self, table: Table, seed: int = 0) -> Estimate:
        """The share of the members that cover one instance."""
        model = self.widened(table)
        if not (whole := model.estimated_count(seed)).value:
            raise Collapsed
        part = model.strict.with_positive(next(model.space.points(table))).estimate(Random(seed))
        ratios = part.value / whole.value, part.low / whole.high, part.high / whole.low
        return Estimate(*(min(ratio, 1.0) for ratio in ratios))

    def _plain(self) -> VersionSpace:
        if not self.is_strict:
            raise ConceptLearnError(
                "estimates need a space without the options errors and unbiased."
            )
        return self.strict

    def posterior(self, hypothesis: Conjunction) -> float:
        saved = priors.savings(self.space, self.settings.prior)
        total = self.weights.total
        return priors.weight(saved, hypothesis) / total if hypothesis in self.members else 0.0

    def shortest_first(self) -> Iterator[Any]:
        return self.members.cheapest([1] * len(self.space.orders))

    def most_probable(self) -> Conjunction:
        """Among members of equal posterior, one with the shortest description."""
        self.need_conjunctions()
        if self.members.is_collapsed():
            raise Collapsed
        best: Conjunction = next(self.members.cheapest(priors.constraint_bits(self.space)))
        return best

    @cached_property
    def fewest_errors(self) -> Fit:
        if not self.strict.is_collapsed():
            return Fit(next(self.strict.specific()), [], exact=True)
        return self.search_for_fewest_errors(MAX_WORK)

    def search_for_fewest_errors(self, budget: int) -> Fit:
        """Among hypotheses with equally many errors, the shortest wins."""
        costs = [1.0] * len(self.space.orders)
        return best_fit(self.space, self.columns, self.is_positive, costs, len(costs) + 1, budget)

    @cached_property
    def shortest_description(self) -> Fit:
        """The bits of the hypothesis, and those that name each of its exceptions, are least."""
        bits = math.log2(max(len(self.examples), 2))
        costs = priors.constraint_bits(self.space)
        return best_fit(self.space, self.columns, self.is_positive, costs, bits)

    @cached_property
    def conflict(self) -> list[int]:
        """A minimal set of rows that no hypothesis fits exactly. Empty if one fits them all."""
        collapses = collapse_test(self.space, self.columns, self.is_positive)
        if isinstance(self.members, UnbiasedSpace):
            collapses = self.members.contradicts
        everything = np.arange(len(self.examples))
        return minimal_conflict(len(everything), collapses) if collapses(everything) else []
