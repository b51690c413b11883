"""Kernels that choose the attribute on which a node splits."""

import math

from conceptlearn.data.table import Array
from conceptlearn.kernels import helper
from conceptlearn.trees.by_threshold import score_thresholds
from conceptlearn.trees.by_value import list_values, score_each_value, score_subsets, tally_rows
from conceptlearn.trees.impurity import impurity, impurity_from, weigh, xlogx
from conceptlearn.trees.keys import count_values
from conceptlearn.trees.layout import Layout
from conceptlearn.trees.workspace import (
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
def choose_attribute(
    data: Layout, settings: Settings, work: Workspace, node: Array, total: Array
) -> int:
    """Score the attributes, and return the best, or -1. The caller must then clear the tally."""
    scores, order, count = work.scores, work.order, len(work.scores)
    for n in range(count):
        scores[n]["gain"], scores[n]["values"], order[n] = UNUSABLE, 0, n
    start, end = int(node["start"]), int(node["end"])
    state = (settings.seed + 40_503 * start + 9_973 * end) % (MODULUS - 1) + 1
    tried, usable, gains = 0, 0, 0.0
    while tried < count and not usable:  # If none of a draw can split, one more is drawn.
        drawn = order[tried : tried + 1 if tried else settings.sampled]
        if settings.sampled < count:
            state = draw(order[tried:], len(drawn), state)
        tally_rows(data, work, node, drawn)
        for attribute in drawn:
            score_attribute(data, settings, work, node, total, attribute)
            if scores[attribute]["gain"] != UNUSABLE:
                usable, gains = usable + 1, gains + scores[attribute]["gain"]
        tried += len(drawn)
    return best_scored(data, settings, scores, total, gains / max(usable, 1))


@helper
def draw(items: Array, count: int, state: int) -> int:
    """Move some items, chosen at random, to the front. Returns the generator's next state."""
    for n in range(count):
        state = state * MULTIPLIER % MODULUS * MULTIPLIER % MODULUS
        other = n + state % (len(items) - n)
        items[n], items[other] = items[other], items[n]
    return state


@helper
def score_attribute(
    data: Layout, settings: Settings, work: Workspace, node: Array, total: Array, attribute: int
) -> None:
    """Fill in the gain and the split information, both for each unit of weight."""
    score, slot, squares = work.scores[attribute], data.slots[attribute], settings.criterion == GINI
    score["left_over"], score["cut"], score["spread"], score["missing"] = math.inf, 0, 0.0, -1
    weight, terms = weigh(data, squares, total)
    before = impurity_from(data.xlogx, squares, weight, terms)
    charged = settings.cautious and not squares
    bits = math.log2(weight / LARGE_NODE) if charged and weight > LARGE_NODE else 0.0
    if slot < 0:
        keys = data.keys[~slot, node["start"] : node["end"]]
        bits += math.log2(max(count_values(keys) - 1, 1)) if charged else 0.0
        score["left_over"] = before - bits if bits else math.inf
        score_thresholds(data, settings, work, total, keys, score)
        is_found = score["cut"] > 0
    else:
        score["values"] = list_values(data, work, slot, int(node["start"]), int(node["end"]))
        cells = work.listed[data.offsets[slot] : data.offsets[slot] + score["values"]]
        bits += len(cells) - 2.0 if charged else 0.0
        if len(cells) > 1 and settings.binary:
            score_subsets(data, settings, work, total, cells, score)
        elif len(cells) > 1:
            score_each_value(data, settings, work, cells, score)
        is_found = score["left_over"] < math.inf
    gain = max(before - score["left_over"], 0.0) - bits
    score["gain"] = gain / weight if is_found and gain >= settings.min_gain * weight else UNUSABLE
    score["spread"] = (score["spread"] + xlogx(data.xlogx, weight)) / weight


@helper
def best_scored(
    data: Layout, settings: Settings, scores: Array, total: Array, mean_gain: float
) -> int:
    entropy = 0.0
    if settings.criterion == DISTANCE:
        entropy = impurity(data, False, total) / weigh(data, True, total)[0]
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
