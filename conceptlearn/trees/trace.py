"""The gains at each node of a tree, as text."""

from collections.abc import Iterator

import numpy as np

from conceptlearn.data.schema import Schema
from conceptlearn.errors import plural
from conceptlearn.logic.printing import show
from conceptlearn.model.conditions import threshold_tests
from conceptlearn.model.grid import aligned
from conceptlearn.model.wording import condition_text, conditions_text
from conceptlearn.trees.gains import Gain, ScoredNode
from conceptlearn.trees.text import leaf_text
from conceptlearn.trees.workspace import GAIN, GINI


def node_lines(scored: ScoredNode) -> Iterator[str]:
    place = conditions_text(scored.tree.schema, scored.path) or "the root"
    yield f"At {place}: {plural(len(scored.examples), 'example')}{_classes(scored)}"
    if scored.gains:
        yield f"  {_impurity_name(scored)} {scored.impurity:.4f}"
        yield from _gain_lines(scored)
    else:
        yield f"  Leaf: {leaf_text(scored.tree, scored.node, not len(scored.examples))}"


def _impurity_name(scored: ScoredNode) -> str:
    if scored.criterion != GINI:
        return "entropy"
    if scored.tree.schema.target.is_coded:
        return "Gini index"
    return "variance, as a share of all the examples',"


def _gain_lines(scored: ScoredNode) -> list[str]:
    tested = scored.tree.nodes[scored.node]["attribute"]
    rows = [["attribute", "gain", "split information", "gain ratio", ""]]
    for gain in scored.gains:
        if gain.gain is not None:
            split = _split_text(scored.tree.schema, gain)
            mark = "<- chosen" if gain.attribute == tested else ""
            figures = (gain.gain, gain.split_information, gain.ratio)
            rows.append([split, *(f"{figure:.4f}" for figure in figures), mark])
    if scored.criterion in (GAIN, GINI):  # Only a ratio uses the split information.
        rows = [[split, value, mark] for split, value, *_, mark in rows]
    return aligned(rows, right={1}, indent="  ")


def _classes(scored: ScoredNode) -> str:
    target = scored.tree.schema.target
    if not target.is_coded or not len(scored.examples):
        return ""
    counts = np.bincount(scored.examples.labels)
    parts = (f"{n} {show(target.term_of(code))}" for code, n in enumerate(counts) if n)
    return f" ({', '.join(parts)})"


def _split_text(schema: Schema, gain: Gain) -> str:
    attribute = schema.attributes[gain.attribute]
    if gain.threshold is None or gain.threshold == np.inf:
        return show(attribute.name)
    lower, _ = threshold_tests(gain.attribute, attribute, gain.threshold)
    return condition_text(schema, lower)
