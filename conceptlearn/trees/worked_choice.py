"""Why a node tests the attribute that it does, and which others tie with it."""

from collections.abc import Sequence
from typing import NamedTuple

from conceptlearn.logic.printing import show
from conceptlearn.trees.attribute_selection import MEAN_GAIN_TOLERANCE
from conceptlearn.trees.gains import ScoredNode
from conceptlearn.trees.sums import number
from conceptlearn.trees.workspace import DISTANCE, GAIN, GAIN_RATIO, GINI, TIE_TOLERANCE, Settings

_CRITERIA = {
    GAIN: "gain",
    GAIN_RATIO: "gain ratio",
    GINI: "Gini gain",
    DISTANCE: "gain over the joint entropy of split and class",
}


class Choice(NamedTuple):
    best: list[str]  # the attribute that is tested, and then those that tie with it
    others: dict[str, str]  # why each of the rest is not
    reason: str
    scores: dict[int, float]  # what was compared; empty if that is one of the textbook's measures


def joined_names(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def choice_at(node: ScoredNode, settings: Settings) -> Choice:
    names = [show(attribute.name) for attribute in node.tree.schema.attributes]
    tested = int(node.tree.nodes[node.node]["attribute"])
    if tested in settings.test_order[len(node.path) :]:
        reason = f"The order that was given puts {names[tested]} next, so the node tests it."
        others = {name: reason for name in names if name != names[tested]}
        return Choice([names[tested]], others, reason, {})
    merits, definition = _merits(node, settings), _score_definition(settings)
    measure = "score" if definition else _CRITERIA[settings.criterion]
    highest = number(merits[tested]).text
    tied = [n for n in merits if n != tested and merits[n] >= merits[tested] - TIE_TOLERANCE]
    best = [names[n] for n in (tested, *tied)]
    if tied:
        reason = (
            f"There is a tie between {joined_names(best)} for the highest {measure}, {highest}."
            f" Any of them is right. The node tests the first, {best[0]}."
        )
    else:
        reason = f"The highest {measure} is that of {best[0]}, {highest}, so the node tests it."
    others = {
        name: f"The {measure} of {name} is {number(merits[n]).text}, and {best[0]} has {highest}."
        if n in merits
        else f"Here {name} is not among the tests that can be chosen."
        for n, name in enumerate(names)
        if name not in best
    }
    return Choice(best, others, f"{definition} {reason}".strip(), merits if definition else {})


def _merits(node: ScoredNode, settings: Settings) -> dict[int, float]:
    """What `best_attribute` compares, for each attribute that it considers."""
    gains = {gain.attribute: gain.gain for gain in node.gains if gain.gain is not None}
    mean_gain = sum(gains.values()) / len(gains)
    merits = {}
    for position, gain in gains.items():
        if settings.mean_gain_filter and gain < mean_gain - MEAN_GAIN_TOLERANCE:
            continue
        merit, split_information = gain, node.gains[position].split_information
        if settings.criterion == GAIN_RATIO:
            merit = gain / split_information
        elif settings.criterion == DISTANCE:
            merit = gain / (split_information + node.impurity - gain)
        merits[position] = merit**2 / settings.costs[position] if len(settings.costs) else merit
    return merits


def _score_definition(settings: Settings) -> str:
    """Empty if the attributes are compared by a plain gain, gain ratio or Gini gain."""
    is_penalised = settings.mdl_penalty and settings.criterion != GINI
    if not (is_penalised or len(settings.costs) or settings.criterion == DISTANCE):
        return ""
    text = f"The score is the {_CRITERIA[settings.criterion]}"
    text += ", squared and divided by the cost." if len(settings.costs) else "."
    if is_penalised:
        text += " Each gain first pays for the bits that name its split."
    if settings.mean_gain_filter:
        text += " A gain below the mean has no score."
    return text
