"""The weights of rules that add up: ridge logistic or linear regression, by Newton's method."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array, Mask
from conceptlearn.model.scorecard import softmax

# Shrinks the weight of a rule as this many rows of no effect would. It keeps a pure rule finite.
RIDGE_ROWS = 8.0
# The curvature of a row's log loss at even odds. That of its squared loss is 1.
EVEN_CURVATURE = 0.25
# Where noise is less than this share of the variance, the final ridge is less. Chosen default.
FULL_RIDGE_NOISE = 0.25
# No weight moves further than this in one step, in log odds, which keeps the steps from diverging.
MAX_STEP = 2.0
# The steps end once one moves no weight by this much. Chosen defaults.
TOLERANCE = 1e-3
MAX_STEPS = 25


class Feature(NamedTuple):
    """The rows that a rule covers, and the column of the scores to which it adds."""

    covered: Mask
    output: int


class Targets(NamedTuple):
    """`values` has a one-hot row for each example's class, or else its standardised number."""

    values: Array
    weights: Array

    @property
    def are_classes(self) -> bool:
        return bool(self.values.shape[1] > 1)

    @property
    def ridge(self) -> float:
        return RIDGE_ROWS * (EVEN_CURVATURE if self.are_classes else 1)


@dataclass(frozen=True)
class AdditiveFit:
    """The first `bases` features cover every row, and are not shrunk."""

    targets: Targets
    features: list[Feature]
    weights: Array
    bases: int
    shrinkage: float = 1.0

    @classmethod
    def of_bases(cls, targets: Targets, outputs: list[int]) -> AdditiveFit:
        every = np.ones(len(targets.weights), bool)
        features = [Feature(every, output) for output in outputs]
        return cls(targets, features, np.zeros(len(outputs)), len(outputs)).fitted()

    def plus(self, feature: Feature) -> AdditiveFit:
        return replace(self, features=[*self.features, feature], weights=np.append(self.weights, 0))

    def without(self, rule: int) -> AdditiveFit:
        """The other weights make up for it as far as they can, to second order."""
        place = self.bases + rule
        column = self._covariance[:, place]
        weights = self.weights - column / column[place] * self.weights[place]
        features = self.features[:place] + self.features[place + 1 :]
        return replace(self, features=features, weights=np.delete(weights, place))

    def fitted(self, steps: int = MAX_STEPS) -> AdditiveFit:
        fit = self
        for _ in range(steps if self.targets.are_classes else 1):
            slopes = fit._own_slopes - fit._ridges * fit.weights
            step = fit._covariance @ slopes
            size = np.abs(step).max(initial=0)
            damping = MAX_STEP / max(size, MAX_STEP) if self.targets.are_classes else 1
            matrix, fit = fit._matrix, replace(fit, weights=fit.weights + damping * step)
            vars(fit)["_matrix"] = matrix  # The features are the same.
            if size < TOLERANCE:
                break
        return fit

    def shrunk_by_noise(self) -> AdditiveFit:
        """Fitted with a ridge in step with the noise, so that an exact number is not shrunk."""
        if self.targets.are_classes:
            return self.fitted()
        noise = replace(self, shrinkage=0).fitted().dispersion
        return replace(self, shrinkage=min(noise / FULL_RIDGE_NOISE, 1)).fitted()

    def with_rules_fixed(self, weights: Array) -> Array:
        """The base of each output, fitted again with these weights for the rules."""
        fit = replace(self, weights=np.append(self.weights[: self.bases], weights))
        for _ in range(MAX_STEPS):
            matrix, outputs = fit._matrix[: self.bases], fit._outputs[: self.bases]
            hessian = fit._hessian(matrix, outputs)[:, : self.bases] + TOLERANCE * np.eye(
                self.bases
            )
            slopes = fit._slopes(matrix, outputs) - TOLERANCE * fit.weights[: self.bases]
            step = np.linalg.solve(hessian, slopes).clip(-MAX_STEP, MAX_STEP)
            fit = replace(fit, weights=fit.weights + np.append(step, 0 * weights))
            if np.abs(step).max() < TOLERANCE:
                break
        return np.bincount(
            fit._outputs[: self.bases], fit.weights[: self.bases], self.targets.values.shape[1]
        )

    @cached_property
    def expected(self) -> Array:
        """The probability of each class for each row, or else its number."""
        by_output = np.eye(self.targets.values.shape[1])[self._outputs] * self.weights[:, None]
        scores: Array = (by_output.T @ self._matrix).T  # In this layout, sums by row are quick.
        return softmax(scores) if self.targets.are_classes else scores

    @cached_property
    def residuals(self) -> Array:
        """The gradient of the log-likelihood, with a row for each output."""
        return np.ascontiguousarray((self.targets.values - self.expected).T * self.targets.weights)

    def curvatures(self, output: int) -> Array:
        share = self.expected[:, output]
        return np.asarray(
            self.targets.weights * (share * (1 - share) if self.targets.are_classes else 1)
        )

    @cached_property
    def dispersion(self) -> float:
        """What a squared error must be divided by to be a deviance: the variance of the noise."""
        if self.targets.are_classes:
            return 1.0
        return max(self.loss * 2 / float(self.targets.weights.sum()), np.finfo(float).eps)

    @cached_property
    def loss(self) -> float:
        """The negative log-likelihood, or half the squared error, with the ridge's penalty."""
        values, weights = self.targets
        if self.targets.are_classes:
            errors = -np.log((values * self.expected).sum(axis=1).clip(np.finfo(float).tiny))
        else:
            errors = (values - self.expected)[:, 0] ** 2 / 2
        return float(weights @ errors + self._ridges @ self.weights**2 / 2)

    def gains(self, candidates: list[Feature]) -> Array:
        """By how much each would lower the loss once all weights were fitted again.

        This is Newton's estimate, after projecting out the features that are there already, as in
        orthogonal boosting (Yang, Le Bodic, Kamp and Boley 2024). The projection leaves the
        ridge out, or else a copy of a rule would gain by sharing its penalty.
        """
        matrix = np.array([candidate.covered for candidate in candidates], float)
        outputs = np.array([candidate.output for candidate in candidates])
        own = np.array([self.curvatures(output) for output in range(len(self.residuals))])[outputs]
        cross = self._hessian(matrix, outputs)
        projections = cross @ self._unshrunk_covariance
        explained = np.einsum("cf,cf->c", projections, cross)
        curvature = np.einsum("cr,cr->c", matrix, own) - explained + self.targets.ridge
        slopes = self._slopes(matrix, outputs) - projections @ self._own_slopes
        return np.asarray(slopes**2 / curvature / 2)

    @property
    def worths(self) -> Array:
        """For each rule, about how much the loss would rise without it."""
        return np.asarray(self.weights**2 / self._covariance.diagonal() / 2)[self.bases :]

    @cached_property
    def _matrix(self) -> Array:
        rows = len(self.targets.weights)
        return np.array([feature.covered for feature in self.features], float).reshape(-1, rows)

    @cached_property
    def _outputs(self) -> Array:
        return np.array([feature.output for feature in self.features], int)

    @cached_property
    def _ridges(self) -> Array:
        ridge = max(self.shrinkage * self.targets.ridge, TOLERANCE)
        return np.where(np.arange(len(self.features)) < self.bases, TOLERANCE, ridge)

    @cached_property
    def _covariance(self) -> Array:
        return np.linalg.inv(self._own_hessian + np.diag(self._ridges))

    @cached_property
    def _unshrunk_covariance(self) -> Array:
        return np.linalg.inv(self._own_hessian + TOLERANCE * np.eye(len(self.features)))

    @cached_property
    def _own_hessian(self) -> Array:
        return self._hessian(self._matrix, self._outputs)

    @cached_property
    def _own_slopes(self) -> Array:
        return self._slopes(self._matrix, self._outputs)

    def _slopes(self, matrix: Array, outputs: Array) -> Array:
        return np.asarray((matrix @ self.residuals.T)[np.arange(len(matrix)), outputs])

    def _hessian(self, matrix: Array, outputs: Array) -> Array:
        """The second derivatives of the loss, between some features and those of the fit."""
        weights, hessian = self.targets.weights, np.empty((len(matrix), len(self.features)))
        for output in set(outputs.tolist()):
            if set(self._outputs.tolist()) == {output}:
                scaled = self._matrix * self.curvatures(output)
            else:
                shares = (self._outputs == output)[:, None] - self.expected.T[self._outputs]
                scaled = self._matrix * shares * (weights * self.expected[:, output])
            hessian[outputs == output] = matrix[outputs == output] @ scaled.T
        return hessian
