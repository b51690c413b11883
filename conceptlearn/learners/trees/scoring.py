"""Kernels that choose the attribute on which a node splits."""

import math

from conceptlearn.data.table import Array
from conceptlearn.kernels import helper
from conceptlearn.learners.trees.by_threshold import count_values, score_thresholds
from conceptlearn.learners.trees.by_value import (
    list_values,
    score_each_value,
    score_subsets,
    tally_rows,
)
from conceptlearn.learners.trees.impurity import impurity_from, weigh, xlogx
from conceptlearn.learners.trees.layout import Layout
from conceptlearn.learners.trees.workspace import (
    DISTANCE,
    GAIN_RATIO,
    GINI,
    TIE,
    UNUSABLE,
    Settings,
    Workspace,
)

# Above this many examples a split is charged more, since a chance gain is easier to come by.
LARGE_NODE = 500
# Park and Miller's generator, which draws the same numbers compiled or not.
MODULUS, MULTIPLIER = 2_147_483_647, 48_271


@helper
def score_attribute(
    data: Layout,
    settings: Settings,
    work: Workspace,
    total: Array,
    attribute: int,
    start: int,
    end: int,
) -> None:
    """Fill in the gain and the split information, both for each unit of weight."""
    score, slot, squares = work.scores[attribute], data.slots[attribute], settings.criterion == GINI
    score["cut"], score["spread"], score["missing"] = 0, 0.0, -1
    weight, terms = weigh(data, squares, total)
    before, left_over = impurity_from(data.xlogx, squares, weight, terms), math.inf
    charged = settings.cautious and not squares
    bits = math.log2(weight / LARGE_NODE) if charged and weight > LARGE_NODE else 0.0
    if slot < 0:
        keys = data.keys[~slot, start:end]
        bits += math.log2(max(count_values(keys) - 1, 1)) if charged else 0.0
        ceiling = before - bits if bits else math.inf
        left_over = score_thresholds(data, settings, work, total, keys, score, ceiling)
    else:
        score["values"] = list_values(data, work, slot, start, end)
        cells = work.listed[data.offsets[slot] : data.offsets[slot] + score["values"]]
        bits += len(cells) - 2.0 if charged else 0.0
        if len(cells) > 1 and settings.binary:
            left_over = score_subsets(data, settings, work, total, cells, score)
        elif len(cells) > 1:
            left_over = score_each_value(data, settings, work, cells, score)
    gain = max(before - left_over, 0.0) - bits
    usable = left_over < math.inf and gain >= settings.min_gain * weight
    score["gain"] = gain / weight if usable else UNUSABLE
    score["spread"] = (score["spread"] + xlogx(data.xlogx, weight)) / weight


@helper
def choose_attribute(
    data: Layout, settings: Settings, work: Workspace, total: Array, start: int, end: int
) -> int:
    """Score the attributes, and return the best, or -1. The caller must then clear the tally."""
    scores, order, count = work.scores, work.order, len(work.scores)
    for attribute in range(count):
        scores[attribute]["gain"], scores[attribute]["values"], order[attribute] = (
            UNUSABLE,
            0,
            attribute,
        )
    usable, gains = 0, 0.0
    state = (settings.seed + 40_503 * int(start) + 9_973 * int(end)) % (MODULUS - 1) + 1
    for turn in range(count):
        first, last = 0, 0 if turn else len(data.offsets) - 1
        if settings.sampled < count:
            if turn >= settings.sampled and usable:
                break
            state = state * MULTIPLIER % MODULUS * MULTIPLIER % MODULUS
            other = turn + state % (count - turn)
            order[turn], order[other] = order[other], order[turn]
            first, last = max(data.slots[order[turn]], 0), data.slots[order[turn]] + 1
        tally_rows(data, work.tally, first, last, start, end)
        score_attribute(data, settings, work, total, order[turn], start, end)
        if scores[order[turn]]["gain"] != UNUSABLE:
            usable, gains = usable + 1, gains + scores[order[turn]]["gain"]
    return best_scored(data, settings, scores, total, gains / max(usable, 1))


@helper
def best_scored(
    data: Layout, settings: Settings, scores: Array, total: Array, mean_gain: float
) -> int:
    weight, terms = weigh(data, False, total)
    entropy = impurity_from(data.xlogx, False, weight, terms) / weight
    best, best_merit = -1, -1.0
    for attribute in range(len(scores)):
        merit = gain = scores[attribute]["gain"]
        # As in C4.5, a ratio counts only if the gain itself is at least the mean.
        if gain == UNUSABLE or (settings.criterion == GAIN_RATIO and gain < mean_gain - 1e-9):
            continue
        if settings.criterion == GAIN_RATIO:
            merit = gain / scores[attribute]["spread"]
        elif settings.criterion == DISTANCE:
            merit = gain / (scores[attribute]["spread"] + entropy - gain)
        if len(settings.costs):
            merit = merit * merit / settings.costs[attribute]
        if merit > best_merit + TIE:
            best, best_merit = attribute, merit
    return best
