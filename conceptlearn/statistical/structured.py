"""Collins's structured perceptron, which chooses among the candidates that a generator gives."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Self

from conceptlearn.errors import ConceptLearnError

Features = Mapping[Hashable, float] | Iterable[Hashable]


class StructuredPerceptron[X, Y]:
    """A linear model that picks the best of `candidates(x)`.

    `features(x, y)` gives a dict of numbers, or an iterable of keys, which are counted. After
    `fit`, `weights` holds a weight for each feature, and `mistakes` the number of updates.
    """

    def __init__(
        self, candidates: Callable[[X], Iterable[Y]], features: Callable[[X, Y], Features]
    ) -> None:
        self.candidates, self.features = candidates, features
        self.weights: dict[Hashable, float] = {}
        self.mistakes = 0

    def _vector(self, x: X, y: Y) -> Mapping[Hashable, float]:
        features = self.features(x, y)
        return features if isinstance(features, Mapping) else Counter(features)

    def _update(self, x: X, truth: Y, guess: Y) -> Iterator[tuple[Hashable, float]]:
        for sign, answer in (1, truth), (-1, guess):
            for key, value in self._vector(x, answer).items():
                yield key, sign * value

    def score(self, x: X, y: Y) -> float:
        return sum(self.weights.get(key, 0) * value for key, value in self._vector(x, y).items())

    def predict(self, x: X) -> Y:
        """The candidate with the highest score, and of equal ones the first."""
        if not (candidates := list(self.candidates(x))):
            raise ConceptLearnError(f"the generator gave no candidate for {x!r}.")
        return max(candidates, key=lambda y: self.score(x, y))

    def fit(
        self, examples: Iterable[tuple[X, Y]], epochs: int = 20, averaged: bool = False
    ) -> Self:
        """Learn the weights. With `averaged`, they are the mean over all steps."""
        self.weights, self.mistakes = {}, 0
        pairs = list(examples)
        steps = 0
        # The sum of each update times its step, from which the averaged weights follow.
        weighted_updates = defaultdict[Hashable, float](float)
        for _ in range(epochs):
            before = self.mistakes
            for x, y in pairs:
                guess = self.predict(x)
                if guess != y:
                    self.mistakes += 1
                    for key, change in self._update(x, y, guess):
                        self.weights[key] = self.weights.get(key, 0) + change
                        weighted_updates[key] += steps * change
                steps += 1
            if self.mistakes == before:
                break
        if averaged:
            self.weights = {
                key: weight - weighted_updates[key] / steps for key, weight in self.weights.items()
            }
        return self
