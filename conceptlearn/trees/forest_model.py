"""A learned random forest: prediction, saving and restoring."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from conceptlearn.data.schema import Schema
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import plural
from conceptlearn.logic.terms import Struct, Term, struct
from conceptlearn.model.parts import Parts, PartsModel, pack
from conceptlearn.parallel import CORES, in_parallel
from conceptlearn.trees.nodes import BRANCH, NODE, Node, RowBlock, are_sound
from conceptlearn.trees.tree import Tree

# A table this small is predicted in one piece, not shared among the cores. Chosen default.
MAX_ROWS_UNDIVIDED = 1_000
# Bounds the memory of a prediction; smaller batches make more calls. Chosen default.
ROWS_PER_BATCH = 20_000
_SAVED_FIELDS = [name for name in Node._fields if name not in ("depth", "start", "end")]


@dataclass(eq=False)
class Forest(PartsModel):
    """Trees whose class distributions, or means, are averaged.

    `out_of_bag` is the accuracy, or R squared, when each row is predicted by the trees whose
    bootstrap samples left it out.
    """

    schema: Schema
    trees: Sequence[Tree] = field(repr=False)
    out_of_bag: float | None
    noun = "a forest"

    @cached_property
    def reads(self) -> Collection[int]:
        return {position for tree in self.trees for position in tree.reads}

    def _mean_distribution(self, table: Table) -> Array:
        def mean_for(rows: Array) -> Array:
            block, total = RowBlock.of(table.take(rows), self.reads), np.zeros(())
            for tree, distributions in zip(self.trees, self._distributions, strict=True):
                total = total + distributions.take(tree.route_block(block), axis=0)
            return total / len(self.trees)

        batches = math.ceil(len(table) / ROWS_PER_BATCH)
        count = CORES * batches if len(table) > MAX_ROWS_UNDIVIDED else 1
        parts = np.array_split(np.arange(len(table)), count)
        return np.concatenate(in_parallel(mean_for, parts, len(table) * len(self.trees)))

    @cached_property
    def _distributions(self) -> list[Array]:
        return [tree.distributions for tree in self.trees]

    def predict(self, table: Table) -> Array:
        mean = self._mean_distribution(table)
        return mean.argmax(axis=1) + 1 if self.outcomes.is_coded else mean[:, 1]

    def probabilities(self, table: Table) -> Array:
        return (
            self._mean_distribution(table)
            if self.outcomes.is_coded
            else super().probabilities(table)
        )

    def reasons(self, table: Table) -> Iterator[list[Struct]]:
        term_of = self.outcomes.term_of
        for start in range(0, len(table), ROWS_PER_BATCH):
            part = table.take(slice(start, start + ROWS_PER_BATCH))
            for answers in np.array([tree.predict(part) for tree in self.trees]).T.tolist():
                votes = Counter(answers).most_common()
                yield [struct("trees", term_of(answer), count) for answer, count in votes]

    def summary(self) -> list[str]:
        leaves = sum(np.count_nonzero(tree.nodes["children"] == 0) for tree in self.trees)
        lines = [f"A forest of {plural(len(self.trees), 'tree')}, with {leaves:,} leaves in all."]
        if self.out_of_bag is not None:
            measure = "accuracy" if self.outcomes.is_coded else "R squared"
            lines.append(f"Out-of-bag {measure}: {self.out_of_bag:.4f}")
        return lines

    def parts(self) -> dict[str, Term]:
        nodes = np.concatenate([tree.nodes for tree in self.trees])
        branches = np.concatenate([tree.branches for tree in self.trees])
        return pack(
            sizes=np.array([(len(tree.nodes), len(tree.branches)) for tree in self.trees]),
            totals=np.concatenate([tree.totals for tree in self.trees]),
            class_order=self.trees[0].class_order,
            out_of_bag=np.array(np.nan if self.out_of_bag is None else self.out_of_bag),
            **{name: nodes[name] for name in _SAVED_FIELDS},
            **{name: branches[name] for name in ("code", "child")},
        )

    @classmethod
    def restore(cls, schema: Schema, parts: Parts) -> Forest:
        nodes, branches = np.zeros(len(parts["parent"]), NODE), np.zeros(len(parts["code"]), BRANCH)
        for records, names in (nodes, _SAVED_FIELDS), (branches, ("code", "child")):
            for name in names:
                records[name] = parts[name]
        node_ends, branch_ends = parts["sizes"].astype(int).cumsum(axis=0)[:-1].T
        order, trees = parts["class_order"].astype(int), []
        own_nodes, totals = np.split(nodes, node_ends), np.split(parts["totals"], node_ends)
        for arrays in zip(own_nodes, np.split(branches, branch_ends), totals, strict=True):
            trees.append(Tree(schema, arrays[0], arrays[1], arrays[2], order))
        if not all(map(_is_sound, trees)):
            raise ValueError("a node is not sound")
        score = float(parts["out_of_bag"])
        return cls(schema, trees, None if np.isnan(score) else score)


def _is_sound(tree: Tree) -> bool:
    are_totals = np.isfinite(tree.totals).all() and (tree.sizes > 0).all()
    if tree.outcomes.is_coded:
        are_totals &= (tree.totals >= 0).all()
    return bool(are_totals) and are_sound(tree.nodes, tree.branches, len(tree.schema.attributes))
