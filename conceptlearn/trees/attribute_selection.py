"""Attribute selection: kernels that choose the attribute on which a node splits."""

import math

from conceptlearn.data.table import Array
from conceptlearn.kernels import helper, inlined
from conceptlearn.trees.impurity import impurity, impurity_from, weight_and_terms, weight_of, xlogx
from conceptlearn.trees.keys import count_values
from conceptlearn.trees.layout import Layout
from conceptlearn.trees.nominal_splits import list_values, score_multiway, score_subsets, tally_rows
from conceptlearn.trees.threshold_splits import score_thresholds
from conceptlearn.trees.workspace import (
    DISTANCE,
    GAIN_RATIO,
    GINI,
    TIE_TOLERANCE,
    UNUSABLE,
    Settings,
    Workspace,
)

# Above this weight the MDL penalty grows by log2(weight / LARGE_NODE), which keeps large tables
# from growing chance splits. Chosen default.
LARGE_NODE = 500
# Park and Miller's generator, which draws the same numbers compiled or not.
MODULUS, MULTIPLIER = 2_147_483_647, 48_271
# Arbitrary factors that mix a node's range of rows into the seed, so that each has its own sample.
START_FACTOR, END_FACTOR = 40_503, 9_973
# Allowance for rounding when a gain is compared with the mean gain.
MEAN_GAIN_TOLERANCE = 1e-9


@inlined
def choose_attribute(
    data: Layout, settings: Settings, work: Workspace, node: Array, total: Array
) -> int:
    """Score the attributes, and return the best, or -1. The caller must then clear the tally."""
    scores, order, count = work.scores, work.order, len(work.scores)
    for n in range(count):
        scores[n]["gain"], scores[n]["values"], order[n] = UNUSABLE, 0, n
    start, end = int(node["start"]), int(node["end"])
    state = (settings.seed + START_FACTOR * start + END_FACTOR * end) % (MODULUS - 1) + 1
    tried, usable, gains = 0, 0, 0.0
    while tried < count and not usable:  # If no sampled attribute can split, sample one more.
        drawn = order[tried : tried + 1 if tried else settings.sampled]
        if settings.sampled < count:
            state = sample_to_front(order[tried:], len(drawn), state)
        tally_rows(data, work, node, drawn)
        for attribute in drawn:
            score_attribute(data, settings, work, node, total, attribute)
            if scores[attribute]["gain"] != UNUSABLE:
                usable, gains = usable + 1, gains + scores[attribute]["gain"]
        tried += len(drawn)
    for place in range(node["depth"], len(settings.test_order)):
        if scores[settings.test_order[place]]["gain"] != UNUSABLE:
            return int(settings.test_order[place])
    return best_attribute(data, settings, scores, total, gains / max(usable, 1))


@helper
def sample_to_front(items: Array, count: int, state: int) -> int:
    """Move a random sample to the front (Fisher-Yates), and return the generator's next state."""
    for n in range(count):
        state = state * MULTIPLIER % MODULUS * MULTIPLIER % MODULUS
        other = n + state % (len(items) - n)
        items[n], items[other] = items[other], items[n]
    return state


@inlined
def score_attribute(
    data: Layout, settings: Settings, work: Workspace, node: Array, total: Array, attribute: int
) -> None:
    """Fill in the attribute's gain and split information, both for each unit of weight.

    The MDL penalty takes from the gain the bits that name the split among the attribute's
    candidates. For thresholds this follows C4.5 Release 8.
    """
    score, slot, squares = work.scores[attribute], data.slots[attribute], settings.criterion == GINI
    score["impurity"], score["split_information"] = math.inf, 0.0
    score["cut"], score["missing"] = 0, -1
    weight, terms = weight_and_terms(data, squares, total)
    before = impurity_from(data.xlogx, squares, weight, terms)
    is_penalised = settings.mdl_penalty and not squares
    penalty_bits = math.log2(weight / LARGE_NODE) if is_penalised and weight > LARGE_NODE else 0.0
    if slot < 0:
        keys = data.keys[~slot, node["start"] : node["end"]]
        penalty_bits += math.log2(max(count_values(keys) - 1, 1)) if is_penalised else 0.0
        score["impurity"] = before - penalty_bits if penalty_bits else math.inf
        score_thresholds(data, settings, work, total, keys, score)
        is_found = score["cut"] > 0
    else:
        score["values"] = list_values(data, work, slot, int(node["start"]), int(node["end"]))
        cells = work.present[data.offsets[slot] : data.offsets[slot] + score["values"]]
        penalty_bits += len(cells) - 2.0 if is_penalised else 0.0
        if len(cells) > 1 and settings.binary:
            score_subsets(data, settings, work, total, cells, score)
        elif len(cells) > 1:
            score_multiway(data, settings, work, cells, score)
        is_found = score["impurity"] < math.inf
    gain = max(before - score["impurity"], 0.0) - penalty_bits
    score["gain"] = gain / weight if is_found and gain >= settings.min_gain * weight else UNUSABLE
    score["split_information"] = (score["split_information"] + xlogx(data.xlogx, weight)) / weight


@helper
def best_attribute(
    data: Layout, settings: Settings, scores: Array, total: Array, mean_gain: float
) -> int:
    """The best attribute by gain, gain ratio or Lopez de Mantaras's distance, or -1 if none.

    With costs, the merit is squared and divided by the cost, as Tan and Schlimmer do with the gain.
    """
    entropy = 0.0
    if settings.criterion == DISTANCE:
        entropy = impurity(data, False, total) / weight_of(data, total)
    best, best_merit = -1, -1.0
    for attribute in range(len(scores)):
        merit = gain = scores[attribute]["gain"]
        is_below_mean = gain < mean_gain - MEAN_GAIN_TOLERANCE
        if gain == UNUSABLE or (settings.mean_gain_filter and is_below_mean):
            continue
        if settings.criterion == GAIN_RATIO:
            merit = gain / scores[attribute]["split_information"]
        elif settings.criterion == DISTANCE:
            merit = gain / (scores[attribute]["split_information"] + entropy - gain)
        if len(settings.costs):
            merit = merit * merit / settings.costs[attribute]
        if merit > best_merit + TIE_TOLERANCE:
            best, best_merit = attribute, merit
    return best
