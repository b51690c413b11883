"""A version space, for Python callers."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any, NamedTuple

from conceptlearn.api.concepts import ConceptModel, Hypothesis, Members, hypothesis_term
from conceptlearn.knowledge.inquiry import best_of_pool, next_query
from conceptlearn.knowledge.loading.merging import merged
from conceptlearn.knowledge.predicates.spaces import is_member, posterior
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term
from conceptlearn.version_spaces import bounds
from conceptlearn.version_spaces.attributes.estimating import Estimate
from conceptlearn.version_spaces.attributes.noise import Fit
from conceptlearn.version_spaces.model import VersionSpaceModel, need_version_space
from conceptlearn.version_spaces.remedies import remedies


class Example(NamedTuple):
    """`row` counts the examples from 0, and `place` is where this one stands in its file."""

    row: int
    instance: Term
    label: Term
    place: str | None


class BestFit(NamedTuple):
    """`exact` is False if the search ran out of budget, so that a better hypothesis may exist."""

    hypothesis: Hypothesis
    exceptions: list[Example]
    exact: bool


class VersionSpace(ConceptModel):
    @property
    def _model(self) -> VersionSpaceModel:
        return need_version_space(self.learned.model)

    def _members(self, members: Callable[[], Iterator[Any]]) -> Members:
        return Members(self.learned, self._model.members.space, members)

    def _hypothesis(self, member: object) -> Hypothesis:
        return Hypothesis(self.learned.knowledge, self._model.space, member)

    @property
    def specific(self) -> Members:
        return self._members(self._model.members.specific)

    @property
    def general(self) -> Members:
        return self._members(self._model.members.general)

    @property
    def shortest_general(self) -> Members:
        """G, with the members that constrain the fewest attributes first."""
        return self._members(self._model.shortest_first)

    @property
    def status(self) -> str:
        """`open`, `converged` or `collapsed`."""
        return self._model.members.status().value

    @property
    def members(self) -> Members:
        """Every hypothesis that fits. There may be far too many to list them all."""
        return self._members(self._model.members.members)

    def __iter__(self) -> Iterator[Hypothesis]:
        return iter(self.members)

    def __contains__(self, hypothesis: str | Hypothesis) -> bool:
        term = hypothesis_term(self.learned.knowledge, hypothesis)
        return is_member(self.learned.state, self._model, term)

    def count(self) -> int:
        """The exact number of hypotheses. Raises ResourceError if that is too hard."""
        return self._model.count()

    def vote(self, instance: object) -> tuple[int, int]:
        """The number of hypotheses that cover the instance, and the number of all."""
        return self._model.votes(self.code_one(instance))[0]

    def estimated_count(self, seed: int = 0) -> Estimate:
        return self._model.estimated_count(seed)

    def estimated_vote(self, instance: object, seed: int = 0) -> Estimate:
        """The share of the hypotheses that cover the instance."""
        return self._model.estimated_vote(self.code_one(instance), seed)

    def next_query(self, pool: Any = None) -> Term | int | None:
        """The instance that best halves the space. From a table, the number of its row.

        None if no answer would teach anything.
        """
        if pool is None:
            return next_query(self.learned, self._model)
        return best_of_pool(self._model, self.code(pool))

    def posterior(self, hypothesis: str | Hypothesis) -> float:
        term = hypothesis_term(self.learned.knowledge, hypothesis)
        return posterior(self.learned.state, self._model, term)

    def map_hypothesis(self) -> Hypothesis:
        return self._hypothesis(self._model.most_probable())

    def ml_hypothesis(self) -> Hypothesis:
        return self.best_hypothesis().hypothesis

    def best_hypothesis(self) -> BestFit:
        """The conjunction that gets the fewest examples wrong."""
        return self._fit(self._model.fewest_errors)

    def mdl_hypothesis(self) -> BestFit:
        return self._fit(self._model.shortest_description)

    def bayes_optimal(self, instance: object) -> str:
        return self._model.bayes_optimal(self.code_one(instance))[0]

    def gibbs_sample(self, count: int = 1, seed: int = 0) -> list[Hypothesis]:
        random = Random(seed)
        return [self._hypothesis(self._model.weights.sample(random)) for _ in range(count)]

    def language_size(self) -> bounds.Bound:
        return bounds.language_size(self._model.attributes, self._model)

    def sample_bound(self, error: float, risk: float) -> bounds.Bound:
        return bounds.sample_bound(self.language_size().value, error, risk)

    def mistake_bound(self) -> bounds.Bound:
        return bounds.mistake_bound(self.language_size().value)

    def conflict(self) -> list[Example]:
        """A minimal set of examples that no hypothesis fits. The last collapsed the space."""
        return self._examples(self._model.conflict)

    def remedies(self) -> list[str]:
        return list(map(show, remedies(self._model))) if self._model.conflict else []

    def merge(self, other: VersionSpace) -> VersionSpace:
        """The space of the examples of both, under this one's operators. Neither changes."""
        return VersionSpace(merged(self.learned, other.learned))

    def _fit(self, fit: Fit) -> BestFit:
        return BestFit(self._hypothesis(fit.hypothesis), self._examples(fit.exceptions), fit.exact)

    def _examples(self, rows: list[int]) -> list[Example]:
        examples = self.learned.state.examples

        def example(row: int) -> Example:
            place, label = examples.locate(row), examples.table.label(row)
            return Example(row, examples.instance(row), label, str(place) if place else None)

        return list(map(example, rows))
