"""Dividing examples into training and test parts: at random, by time or by group."""

import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from conceptlearn.data.schema import Kind
from conceptlearn.data.table import Array, Mask, Table, as_numbers, is_missing, ranks
from conceptlearn.errors import ConceptLearnError, harmless, plural
from conceptlearn.model.options import option

LATEST_SHARE = 0.25
# Stratifying places the groups one by one, which is slow. So many groups even out by themselves.
MAX_GROUPS_STRATIFIED = 2_000


@dataclass(frozen=True)
class Plan:
    """The options of an evaluation: how to split the examples, and whether to compute a curve."""

    folds: int = option(10, "the parts of a cross-validation", least=2)
    holdout: float | None = option(None, "test once, on this share", least=0.001, most=0.999)
    seed: int = option(0, "fixes how the rows are dealt", most=2**32 - 1)
    curve: bool = option(False, "also learn from growing shares of the examples")
    time: str | None = option(None, "learn from the rows that are earlier in this column")
    group: str | None = option(None, "keep together the rows that are equal in this column")


class Split(NamedTuple):
    train: Array
    test: Array


def make_splits(table: Table, plan: Plan) -> tuple[list[Split], str]:
    """The splits, and the name of their method."""
    if plan.time is not None:
        return _time_split(table, plan.time, plan.holdout or LATEST_SHARE)
    if plan.group is not None:
        return _group_splits(table, plan.group, plan)
    return _random_splits(table, plan)


def without_split_column(table: Table, plan: Plan) -> Table:
    names = [name for name in (plan.time, plan.group) if name is not None]
    return table.blanked(list(map(table.schema.position, names)))


def _random_splits(table: Table, plan: Plan) -> tuple[list[Split], str]:
    """They are stratified if the classes allow it."""
    size = len(table)
    if size < 2 or (plan.holdout is None and size < plan.folds):
        raise ConceptLearnError(
            f"{plural(size, 'example')} cannot fill {plan.folds} folds. Ask for fewer."
        )
    class_sizes = _class_sizes(table)
    if plan.holdout is None:
        stratified = class_sizes.max() >= plan.folds
        folds = _deal(table.labels if stratified else np.zeros(size), plan, stratified)
        are_tested = [folds == fold for fold in range(plan.folds)]
        method = f"{plan.folds}-fold cross-validation"
    else:
        held = _held_out_count(plan.holdout, size)
        stratified = class_sizes.min() > 1 and min(held, size - held) >= len(class_sizes)
        are_tested = [_held_out(table.labels if stratified else np.zeros(size), held, plan.seed)]
        method = f"hold-out of {held:,}"
    splits = [Split(np.flatnonzero(~own), np.flatnonzero(own)) for own in are_tested]
    prefix = "stratified " if stratified else ""
    return splits, f"{prefix}{method} on {plural(size, 'example')}"


def _deal(strata: Array, plan: Plan, stratified: bool) -> Array:
    """The fold of each row. They are scikit-learn's folds for this seed, without its import."""
    random, folds, dealt = np.random.RandomState(plan.seed), np.empty(len(strata), int), 0
    order = np.argsort(strata, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(strata[order])) + 1)
    for rows in sorted(groups, key=lambda rows: int(rows[0])):
        turns = np.sort(np.arange(dealt, dealt + len(rows)) % plan.folds)
        if stratified:
            folds[rows] = random.permutation(turns)
        else:
            folds[random.permutation(rows)] = turns
        dealt += len(rows)
    return folds


def _held_out(strata: Array, count: int, seed: int) -> Mask:
    """Rows at even steps through the shuffled strata, so that each gives its share."""
    shuffled = np.random.default_rng(seed).permutation(len(strata))
    order = shuffled[np.argsort(strata[shuffled], kind="stable")]
    is_held_out = np.zeros(len(strata), bool)
    is_held_out[order[(2 * np.arange(count) + 1) * len(strata) // (2 * count)]] = True
    return is_held_out


def _time_split(table: Table, name: str, share: float) -> tuple[list[Split], str]:
    """The cut is the one nearest to the share that leaves equal times on one side."""
    position = _split_position(table, name)
    attribute, column = table.schema.attributes[position], table.columns[position]
    times = as_numbers(attribute, column)
    if np.isnan(times).any():
        raise ConceptLearnError(
            f"the values of '{name}' have no order in time. Write them as numbers, or as dates"
            " such as 2024-01-31."
        )
    order = np.argsort(times, kind="stable")
    cuts = np.flatnonzero(np.diff(times[order])) + 1
    cut = cuts[np.abs(cuts - (1 - share) * len(table)).argmin()]
    start = attribute.term_of(column[order[cut]])
    since = f"{start}" if attribute.kind is Kind.DATE else f"{name} {start}"
    method = (
        f"hold-out of the latest {len(table) - cut:,} of {plural(len(table), 'example')},"
        f" from {since}"
    )
    return [Split(np.sort(order[:cut]), np.sort(order[cut:]))], harmless(method)


def _group_splits(table: Table, name: str, plan: Plan) -> tuple[list[Split], str]:
    from sklearn import model_selection

    groups = ranks(table.columns[_split_position(table, name)])
    count = int(groups.max()) + 1
    if plan.holdout is not None:
        held = _held_out_count(plan.holdout, count)
        splitter = model_selection.GroupShuffleSplit(1, test_size=held, random_state=plan.seed)
        method = f"hold-out of {plural(held, 'group')}"
    elif count < plan.folds:
        raise ConceptLearnError(
            f"the {count} groups of '{name}' cannot fill {plan.folds} folds."
            f" Ask for at most {count}, with --folds."
        )
    else:
        method = f"{plan.folds}-fold cross-validation"
        splitter = model_selection.GroupKFold(plan.folds, shuffle=True, random_state=plan.seed)
    splits = _splits_from(splitter, table, groups)
    can_stratify = count <= MAX_GROUPS_STRATIFIED and _class_sizes(table).max() >= plan.folds
    if plan.holdout is None and can_stratify:
        splitter = model_selection.StratifiedGroupKFold(
            plan.folds, shuffle=True, random_state=plan.seed
        )
        stratified = _splits_from(splitter, table, groups)
        if all(len(split.test) for split in stratified):  # With few groups, a fold may get none.
            splits, method = stratified, f"stratified {method}"
    examples = plural(len(table), "example")
    return splits, f"{method} on {examples} in {count:,} groups by {harmless(name)}"


def _split_position(table: Table, name: str) -> int:
    """The position of a column that can divide the examples."""
    schema = table.schema
    if name == schema.target.name:
        raise ConceptLearnError(
            f"'{name}' is the target, so it cannot split the examples."
            " Name the column to predict, with --target."
        )
    if name in schema.ignored:
        raise ConceptLearnError(
            f"'{name}' is ignored, so it cannot split the examples."
            " Do not ignore it: no learner sees the column that splits."
        )
    position = schema.position(name)
    column = table.columns[position]
    if gaps := int(is_missing(column).sum()):
        raise ConceptLearnError(
            f"'{name}' is missing in {plural(gaps, 'example')}, so it cannot split them."
            " Fill it in, or remove those rows."
        )
    if (column == column[:1]).all():
        raise ConceptLearnError(
            f"'{name}' is the same in every example, so it cannot split them. Choose another."
        )
    return position


def _splits_from(splitter: Any, table: Table, groups: Array) -> list[Split]:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # About small classes.
        pairs = splitter.split(table.labels, table.labels, groups)
        return [Split(np.sort(train), test) for train, test in pairs]


def _held_out_count(share: float, size: int) -> int:
    return min(max(round(share * size), 1), size - 1)


def _class_sizes(table: Table) -> Array:
    """The size of each class. With a numeric target all are 1, which rules out stratifying."""
    if not table.schema.target.is_coded:
        return np.ones(len(table))
    return np.unique(table.labels, return_counts=True)[1]
