"""The growth of a tree worked out: every attribute's measures at each node, and the choice."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from conceptlearn.data.schema import Kind, Schema
from conceptlearn.data.table import Array
from conceptlearn.logic.printing import show
from conceptlearn.model.blocks import Block, Grid, Heading, Question, Span, paragraph
from conceptlearn.model.wording import condition_text, conditions_text
from conceptlearn.trees.candidate_thresholds import Candidate, candidate_thresholds
from conceptlearn.trees.gains import ScoredNode
from conceptlearn.trees.grower import grow
from conceptlearn.trees.layout import lay_out
from conceptlearn.trees.measures import Measures, entropy, gini_index, measure
from conceptlearn.trees.sums import entropy_sum, gain_sum, gini_sum, number, quotient
from conceptlearn.trees.text import leaf_text
from conceptlearn.trees.worked_choice import Choice, choice_at, joined_names
from conceptlearn.trees.workspace import GAIN, GAIN_RATIO, GINI, TIE_TOLERANCE, Settings


class _Split(NamedTuple):
    """The best split on one attribute: each branch's test, and a row of its class counts."""

    attribute: int
    tests: list[str]
    branches: Array
    measures: Measures


def worked_node(node: ScoredNode, settings: Settings, midpoints: bool) -> Iterator[Block]:
    schema, counts = node.tree.schema, node.tree.totals[node.node]
    place = conditions_text(schema, node.path) or "the root"
    yield Heading(f"At {place}")
    if not node.gains:
        yield paragraph(_leaf_text(node, settings))
        return
    yield paragraph(f"S has {_counts_text(schema, counts)}.")
    yield paragraph("Entropy(S) = ", entropy_sum(counts))
    yield paragraph("Gini(S) = ", gini_sum(counts))
    choice = choice_at(node, settings)
    yield Question(f"Which attribute is tested at {place}?", choice.best, choice.others)
    splits = list(_best_splits(node, settings, midpoints))
    for split in splits:
        if schema.attributes[split.attribute].kind is not Kind.NOMINAL:
            yield from _worked_thresholds(node, settings, split)
        yield from _worked_split(schema, settings.criterion, split)
    yield _comparison(schema, splits, choice)
    yield paragraph(choice.reason)


def _counts_text(schema: Schema, counts: Array) -> str:
    classes = zip(schema.target.values, counts, strict=True)
    return ", ".join(f"{count:g} {show(label)}" for label, count in classes)


def _leaf_text(node: ScoredNode, settings: Settings) -> str:
    tree, counts = node.tree, node.tree.totals[node.node]
    leaf = f"A leaf: {leaf_text(tree, node.node, not len(node.examples))}."
    if not len(node.examples):
        return f"{leaf} It takes its parent's majority."
    if np.count_nonzero(counts) == 1:
        return leaf
    if len(node.path) >= settings.max_depth:
        leaf += " The classes are mixed, but max_depth allows no further test."
    else:
        leaf += " The classes are mixed, but no test that is allowed divides these examples."
    tied = [show(tree.outcomes.values[n]) for n in np.flatnonzero(np.isclose(counts, counts.max()))]
    if len(tied) == 1:
        return leaf
    rule = "the parent's majority" if node.path else "the class that the examples show first"
    return f"{leaf} There is a tie between {joined_names(tied)}, so it predicts {rule}."


def _best_splits(node: ScoredNode, settings: Settings, midpoints: bool) -> Iterator[_Split]:
    """Each is a tree of one test, so that it is just what the learner would make."""
    one_test = settings._replace(
        max_depth=1,
        min_gain=0.0,
        mdl_penalty=False,
        costs=settings.costs[:0],
        test_order=settings.test_order[:0],
    )
    for position in range(len(node.gains)):
        column = node.examples.select([position])
        stump = grow(column, lay_out(column, node.weights), one_test, midpoints=midpoints)
        if children := [visit for visit in stump.walk() if visit.path and not visit.empty]:
            tests = [condition_text(column.schema, child.path[0]) for child in children]
            branches = stump.totals[[child.node for child in children]]
            yield _Split(position, tests, branches, measure(branches))


def _worked_thresholds(node: ScoredNode, settings: Settings, split: _Split) -> Iterator[Block]:
    attribute = node.tree.schema.attributes[split.attribute]
    candidates = list(candidate_thresholds(node.examples, split.attribute, node.weights))
    if not candidates:
        return
    cuts = [show(candidate.cut(attribute)) for candidate in candidates]
    measured = [_measure_cut(candidate, settings) for candidate in candidates]
    rows: list[list[Span]] = [["cut", "between", "gain", "gain ratio", "Gini gain"]]
    for candidate, cut, measures in zip(candidates, cuts, measured, strict=True):
        ends = (int(end) if attribute.is_coded else end for end in (candidate.low, candidate.high))
        between = " and ".join(show(attribute.term_of(end)) for end in ends)
        figures = (measures.gain, measures.gain_ratio, measures.gini_gain)
        rows.append([cut, between, *map(number, figures)])
    yield paragraph(f"The candidate thresholds of {show(attribute.name)}, where the class changes:")
    yield Grid(rows)
    merits = [_cut_merit(measures, settings) for measures in measured]
    best = [cut for cut, m in zip(cuts, merits, strict=True) if m >= max(merits) - TIE_TOLERANCE]
    name = "Gini gain" if settings.criterion == GINI else "gain"
    verdict = f"The highest {name} is at {joined_names(best)}."
    if abs(_cut_merit(split.measures, settings) - max(merits)) > TIE_TOLERANCE:
        verdict += " Another split is taken, because of min_leaf or the missing values."
    elif len(best) > 1:
        verdict += " Of cuts that tie, the lowest is taken."
    elif attribute.holds_numbers and not any(best[0] in test.split() for test in split.tests):
        verdict += " The test has a rounder number in the same gap."
    yield paragraph(verdict)


def _measure_cut(candidate: Candidate, settings: Settings) -> Measures:
    if not settings.binary:
        return measure(candidate.branches)
    # With only two branches, the missing values join the side where they fit best.
    below, above, missing = candidate.branches
    sides = ([below, above + missing], [below + missing, above])
    return max((measure(np.array(s)) for s in sides), key=lambda m: _cut_merit(m, settings))


def _cut_merit(measures: Measures, settings: Settings) -> float:
    """As in C4.5, the gain chooses an attribute's cut even where a ratio chooses the attribute."""
    return measures.gini_gain if settings.criterion == GINI else measures.gain


def _worked_split(schema: Schema, criterion: int, split: _Split) -> Iterator[Block]:
    name, measures = show(schema.attributes[split.attribute].name), split.measures
    title, impurity_sum = ("Gini", gini_sum) if criterion == GINI else ("entropy", entropy_sum)
    rows: list[list[Span]] = [["branch", "examples", title]]
    for test, counts in zip(split.tests, split.branches, strict=True):
        rows.append([test, _counts_text(schema, counts), impurity_sum(counts)])
    yield Grid(rows)
    if criterion == GINI:
        working = gain_sum(gini_index, split.branches, measures.gini_gain)
        yield paragraph(f"GiniGain(S, {name}) = ", working)
        return
    yield paragraph(f"Gain(S, {name}) = ", gain_sum(entropy, split.branches, measures.gain))
    if criterion != GAIN:
        yield paragraph(f"SplitInformation(S, {name}) = ", entropy_sum(split.branches.sum(axis=1)))
    if criterion == GAIN_RATIO:
        working = quotient(measures.gain, measures.split_information)
        yield paragraph(f"GainRatio(S, {name}) = ", working)


def _comparison(schema: Schema, splits: list[_Split], choice: Choice) -> Grid:
    header: list[Span] = ["attribute", "gain", "split info", "gain ratio", "Gini", "Gini gain"]
    rows = [[*header, "score"] if choice.scores else header]
    for position, _, _, measures in splits:
        gain, split_information, gini, gini_gain = measures
        figures = map(number, (gain, split_information, measures.gain_ratio, gini, gini_gain))
        rows.append([show(schema.attributes[position].name), *figures])
        if choice.scores:
            rows[-1].append(number(choice.scores[position]) if position in choice.scores else "-")
    return Grid(rows)
