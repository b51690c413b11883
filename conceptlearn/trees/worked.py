"""ID3 worked out: the entropy and every gain at each node."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Table
from conceptlearn.logic.printing import show
from conceptlearn.model.blocks import Block, Grid, Heading, Span, paragraph
from conceptlearn.model.conditions import Missing, Not, OneOf, Test, threshold_tests
from conceptlearn.model.exact import (
    decimal,
    difference,
    entropy,
    entropy_terms,
    equation,
    exact,
    fraction,
    product,
    ratio,
)
from conceptlearn.model.wording import condition_text, conditions_text
from conceptlearn.trees.gains import Gain, ScoredNode
from conceptlearn.trees.text import leaf_text


def worked_node(node: ScoredNode) -> Iterator[Block]:
    schema, counts = node.tree.schema, _class_counts(node.examples)
    yield Heading(f"At {conditions_text(schema, node.path) or 'the root'}")
    if not node.gains:
        yield paragraph(f"A leaf: {leaf_text(node.tree, node.node, not len(node.examples))}.")
        return
    before = entropy(counts)
    yield paragraph(f"S has {_class_counts_text(node.examples)}.")
    working = equation(entropy_terms(counts), exact(before), decimal(before))
    yield paragraph("Entropy(S) = ", working)
    for gain in node.gains:
        if gain.gain is not None:
            yield from _worked_gain(node.examples, gain, before)
    chosen = schema.attributes[node.tree.nodes[node.node]["attribute"]]
    yield paragraph(f"No attribute gains more than {show(chosen.name)}, so the node tests it.")


def _class_counts(table: Table) -> list[int]:
    return list(np.bincount(table.labels, minlength=table.schema.target.other_code)[1:].tolist())


def _class_counts_text(table: Table) -> str:
    classes = zip(table.schema.target.values, _class_counts(table), strict=True)
    return ", ".join(f"{count} {show(label)}" for label, count in classes)


def _worked_gain(examples: Table, gain: Gain, before: Any) -> Iterator[Block]:
    schema = examples.schema
    attribute = schema.attributes[gain.attribute]
    rows: list[list[Span]] = [["branch", "examples", "entropy"]]
    terms, value = [decimal(before)], before
    for test in [*_branch_tests(attribute, gain), Missing(gain.attribute)]:
        branch = examples.take(test.holds(examples.columns[gain.attribute]))
        if not len(branch):
            continue
        after = entropy(_class_counts(branch))
        shown = equation(exact(after), decimal(after))
        rows.append([condition_text(schema, test), _class_counts_text(branch), shown])
        terms.append(product([fraction(len(branch), len(examples)), decimal(after)]))
        value -= ratio(len(branch), len(examples)) * after
    yield Grid(rows)
    working = equation(difference(terms), exact(value), decimal(value))
    yield paragraph(f"Gain(S, {show(attribute.name)}) = ", working)


def _branch_tests(attribute: Attribute, gain: Gain) -> list[Test]:
    """The branches for the examples whose value is known."""
    if gain.threshold is None:
        return [OneOf(gain.attribute, (code,)) for code in range(1, attribute.other_code)]
    if gain.threshold < np.inf:
        return threshold_tests(gain.attribute, attribute, gain.threshold)
    return [Not(Missing(gain.attribute))]
