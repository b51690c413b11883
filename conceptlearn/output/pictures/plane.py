"""Choosing the two attributes over which a model's regions say most."""

from itertools import combinations

import numpy as np

from conceptlearn.data.table import Array, Table, is_missing, ranks
from conceptlearn.model.model import Model
from conceptlearn.output.pictures.regions import median_or_mode
from conceptlearn.output.pictures.sampling import random_rows, stratified_rows

# Each pair of candidates costs one prediction for each row tried. Chosen defaults.
ROWS_TRIED = 160
CANDIDATES = 5
# Of the candidates, these many come from the model's own ranking, which sees interactions.
CANDIDATES_BY_IMPORTANCE = 3
QUANTILE_BINS = 6
# Over two numbers that are more correlated than this, the examples lie on one line.
MAX_CORRELATION = 0.98
# Numbers spread the points out, so an axis of them is worth this much fidelity.
NUMERIC_BONUS = 0.03


def choose_axes(model: Model, examples: Table, x: str | None, y: str | None) -> list[int]:
    """The positions of the x and y attributes. One that is not named is chosen."""
    named = [model.schema.position(name) for name in (x, y) if name]
    others = [position for position in range(model.schema.arity) if position not in named]
    is_drawable = len(examples) and len(examples.columns) == model.schema.arity
    if is_drawable and len(named) < 2 <= model.schema.arity:
        plane = _best_plane(model, _trial_sample(examples), named, others)
    else:
        plane = [*named, *others][:2]
    return plane[::-1] if y and not x else plane


def _trial_sample(examples: Table) -> Table:
    if examples.schema.target.is_coded:
        return examples.take(stratified_rows(examples.labels, ROWS_TRIED)[0])
    return examples.take(random_rows(len(examples), ROWS_TRIED))


def _best_plane(model: Model, sample: Table, named: list[int], others: list[int]) -> list[int]:
    """The pair that best gives the model's answers, with the other attributes at typical values."""
    answers = model.predict(sample)
    candidates = _candidates(sample, _ranked(model, sample, answers, others), named)
    planes = [[*named, *chosen] for chosen in combinations(candidates, 2 - len(named))]
    if len(planes) == 1:
        return planes[0]
    on_planes = model.predict(_projections(sample, planes)).reshape(len(planes), -1)
    merits = []
    for plane, on_plane in zip(planes, on_planes, strict=True):
        columns = [sample.columns[position] for position in plane]
        visible = np.mean(~is_missing(columns[0]) & ~is_missing(columns[1]))
        fidelity = _fidelity(answers, on_plane, model.outcomes.is_coded)
        merits.append(visible * (fidelity + NUMERIC_BONUS * sum(map(_is_spread_out, columns))))
    return planes[int(np.argmax(merits))]


def _candidates(sample: Table, ranked: list[int], named: list[int]) -> list[int]:
    """The first few that do not repeat an earlier one, if there are enough for a plane."""
    kept = list(named)
    for position in ranked:
        if not any(_are_collinear(sample.columns[position], sample.columns[n]) for n in kept):
            kept.append(position)
        if len(kept) == len(named) + CANDIDATES:
            break
    return kept[len(named) :] if len(kept) > 1 else ranked[:CANDIDATES]


def _are_collinear(first: Array, second: Array) -> bool:
    if not first.dtype.kind == second.dtype.kind == "f":
        return False
    known = ~np.isnan(first) & ~np.isnan(second)
    if not known.any():
        return False
    with np.errstate(all="ignore"):  # A constant has no correlation.
        x, y = first[known] - first[known].mean(), second[known] - second[known].mean()
        return bool(abs(x @ y) / np.linalg.norm(x) / np.linalg.norm(y) > MAX_CORRELATION)


def _ranked(model: Model, sample: Table, answers: Array, others: list[int]) -> list[int]:
    """The attributes that decide most examples, and then those that alone best tell the answers."""
    weight = model.importance()
    least = min(weight[position] for position in others)
    important = [position for position in others if weight[position] > least]
    important.sort(key=lambda position: -weight[position])
    targets = answers[:, None]
    if model.outcomes.is_coded:
        targets = targets == np.unique(answers)
    centred = targets - targets.mean(axis=0)
    telling = sorted(others, key=lambda n: -_explained_variance(sample.columns[n], centred))
    return list(dict.fromkeys([*important[:CANDIDATES_BY_IMPORTANCE], *telling]))


def _explained_variance(column: Array, centred: Array) -> float:
    """The sum of squares between a column's groups, less what so many groups get by chance."""
    if column.dtype.kind == "f":
        column = np.searchsorted(np.sort(column), column) * QUANTILE_BINS // len(column)
    groups = ranks(column)
    sizes = np.bincount(groups)
    sums = (groups == np.arange(len(sizes))[:, None]) @ centred
    between = (sums**2 / sizes[:, None]).sum()
    by_chance = (centred**2).sum() * (len(sizes) - 1) / max(len(column) - 1, 1)
    return float(between - by_chance)


def _projections(sample: Table, planes: list[list[int]]) -> Table:
    """A copy of the sample for each plane, in which only that plane's attributes vary."""
    columns = []
    for position, column in enumerate(sample.columns):
        typical = np.full_like(column, median_or_mode(column))
        columns.append(np.concatenate([column if position in p else typical for p in planes]))
    return Table.unlabelled(sample.schema, columns, len(sample) * len(planes))


def _fidelity(answers: Array, on_plane: Array, are_classes: bool) -> float:
    """Balanced accuracy above chance, or explained variance. A plane of one colour scores 0."""
    if not np.ptp(answers):
        return 0.0
    if not are_classes:
        return float(1 - np.var(answers - on_plane) / np.var(answers))
    classes = ranks(answers)
    recalls = np.bincount(classes, answers == on_plane) / np.bincount(classes)
    return float((recalls.sum() - 1) / (len(recalls) - 1))


def _is_spread_out(column: Array) -> bool:
    """A flag is no better an axis for being written as 0 and 1."""
    return column.dtype.kind == "f" and len(np.unique(column[~np.isnan(column)])) > 2
