"""Drawing fresh textbook problems, and telling whether one has the property that was asked for."""

from collections.abc import Callable, Iterator
from itertools import islice, product
from random import Random
from typing import NamedTuple

import numpy as np

from conceptlearn.knowledge.checking.spaces import SpaceChecker
from conceptlearn.knowledge.checking.trees import TreeChecker
from conceptlearn.knowledge.state import State
from conceptlearn.version_spaces.version_space import Status

DOMAINS = {
    "size": ("small", "medium", "large"),
    "color": ("red", "green", "blue"),
    "shape": ("ball", "cube", "cone"),
    "material": ("wood", "metal", "glass"),
    "surface": ("smooth", "rough"),
    "weight": ("light", "heavy"),
    "pattern": ("plain", "striped", "dotted"),
    "inside": ("hollow", "solid"),
}
# Gains this far apart still differ when a student rounds them to two decimals.
CLEAR_LEAD = 0.02
# The share of the examples that a drawn conjunction covers. Chosen default.
POSITIVE_SHARE = 0.5

type Domains = dict[str, tuple[str, ...]]
type Instance = tuple[str, ...]
type Examples = dict[Instance, bool]


class Property(NamedTuple):
    learner: str
    task: str
    examples: int
    draw: Callable[[Random, Domains, int], Examples]
    holds: Callable[[State], bool]


def candidates(wanted: Property, random: Random, attributes: int, examples: int) -> Iterator[str]:
    """Programs without end, of which some have the property. A failed draw is an empty text."""
    while True:
        names = random.sample(list(DOMAINS), attributes)
        domains = {name: DOMAINS[name] for name in DOMAINS if name in names}
        drawn = wanted.draw(random, domains, examples)
        yield _program(domains, drawn, wanted.learner) if len(drawn) == examples else ""


def _program(domains: Domains, examples: Examples, learner: str) -> str:
    lines = [f"concept(obj({', '.join(domains)}))."]
    lines += [f"attribute({name}, [{', '.join(values)}])." for name, values in domains.items()]
    lines.append("")
    lines += [f"{'pos' if sign else 'neg'}(obj({', '.join(i)}))." for i, sign in examples.items()]
    return "\n".join([*lines, "", f"?- learn({learner}).", ""])


def _conjunction(random: Random, domains: Domains) -> dict[int, str]:
    """The value that it asks for at each of some positions, but not at all of them."""
    values = list(domains.values())
    positions = random.sample(range(len(values)), random.randint(1, min(3, len(values) - 1)))
    return {n: random.choice(values[n]) for n in positions}


def _differences(conjunction: dict[int, str], instance: Instance) -> int:
    return sum(instance[n] != value for n, value in conjunction.items())


def _of_a_conjunction(random: Random, domains: Domains, count: int) -> Examples:
    """A positive comes first, as in the books. The negatives are near misses, which tell most."""
    target, instances = _conjunction(random, domains), list(product(*domains.values()))
    random.shuffle(instances)
    pools = {
        True: [i for i in instances if not _differences(target, i)],
        False: [i for i in instances if _differences(target, i) == 1],
    }
    signs = [True, *(random.random() < POSITIVE_SHARE for _ in range(count - 1))]
    return {pools[sign].pop(): sign for sign in signs if pools[sign]}


def _of_a_disjunction(random: Random, domains: Domains, count: int) -> Examples:
    parts, instances = [_conjunction(random, domains) for _ in "12"], [*product(*domains.values())]
    drawn = random.sample(instances, min(count, len(instances)))
    return {i: any(not _differences(part, i) for part in parts) for i in drawn}


def _status(state: State, examples: int) -> Status:
    return SpaceChecker(state, np.arange(examples)).members.status()


def _ends_as(status: Status) -> Callable[[State], bool]:
    """It takes the last example to get there, so none is wasted."""

    def holds(state: State) -> bool:
        count = len(state.examples)
        if not state.problem.table.positives()[0]:
            return False
        return _status(state, count) is status and _status(state, count - 1) is Status.OPEN

    return holds


def _g_splits(state: State) -> bool:
    return len(list(islice(SpaceChecker(state).boundary("G"), 2))) == 2


def _root_has_no_tie(state: State) -> bool:
    """The root must also leave something to do."""
    checker, rows = TreeChecker(state.problem), np.arange(len(state.examples))
    best, second, *_ = sorted([*checker.gains(rows).values(), 0.0, 0.0], reverse=True)
    return second + CLEAR_LEAD <= best < checker.entropy(rows) - CLEAR_LEAD


_BOUNDARIES = "Give S and G after each example."
_SPACE = "candidate_elimination"
PROPERTIES = {
    "converges": Property(_SPACE, _BOUNDARIES, 6, _of_a_conjunction, _ends_as(Status.CONVERGED)),
    "splits": Property(_SPACE, _BOUNDARIES, 4, _of_a_conjunction, _g_splits),
    "collapses": Property(_SPACE, _BOUNDARIES, 5, _of_a_disjunction, _ends_as(Status.COLLAPSED)),
    "no-tie": Property(
        "id3",
        "Give each gain at the root, and ID3's tree.",
        10,
        _of_a_disjunction,
        _root_has_no_tie,
    ),
}
