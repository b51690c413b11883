"""The tree learners, and their options."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from conceptlearn.learners.options import option
from conceptlearn.learners.registry import Learner, Problem
from conceptlearn.learners.trees import gains
from conceptlearn.learners.trees.grower import grow
from conceptlearn.learners.trees.layout import lay_out
from conceptlearn.learners.trees.scoring import GAIN, GINI, Settings
from conceptlearn.models.tree import Tree

UNLIMITED = 2**31 - 1


@dataclass(frozen=True)
class Id3Options:
    max_depth: int | None = option(None, "the most tests on the way to a leaf")

    def settings(self, problem: Problem) -> Settings:
        depth = UNLIMITED if self.max_depth is None else self.max_depth
        criterion = GAIN if problem.table.schema.target.is_coded else GINI
        return Settings(criterion, False, False, 1e-9, 0.0, depth, UNLIMITED, 0, np.empty(0))


def _id3(problem: Problem, options: Id3Options) -> Tree:
    return grow(problem.table, lay_out(problem.table), options.settings(problem))


def _trace(problem: Problem, options: Id3Options, tree: Tree) -> Iterator[gains.NodeScored]:
    return gains.trace(problem.table, options.settings(problem), tree)


id3 = Learner("Quinlan's decision tree: by information gain, unpruned.", Id3Options, _id3, _trace)
