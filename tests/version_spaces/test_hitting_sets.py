"""G is the minimal hitting sets, in one order, however the search is cut into batches."""

import subprocess
import sys
from itertools import islice, product
from random import Random

import pytest
from hypothesis import given, settings

import conceptlearn as cl
from conceptlearn.version_spaces.attributes import hitting_sets
from tests.support.brute_force import most_general
from tests.version_spaces.reading import extension, learn, solvable


def program(attributes, differences):
    """One positive, and for each set of attributes a negative that differs from it in those."""
    rows = (", ".join("tf"[n in places] for n in range(attributes)) for places in differences)
    return f"pos(o({', '.join('t' * attributes)})). " + " ".join(f"neg(o({r}))." for r in rows)


def space_of(attributes, differences):
    return cl.loads(program(attributes, differences)).learn("candidate_elimination")


def constrained(hypotheses):
    cells = (str(h).removeprefix("o(").removesuffix(")").split(", ") for h in hypotheses)
    return [frozenset(n for n, cell in enumerate(row) if cell != "_") for row in cells]


def berge(differences):
    """The minimal hitting sets, by taking in one set at a time."""
    family = {frozenset()}
    for places in differences:
        hitting = {h for h in family if h & places}
        grown = {h | {n} for h in family - hitting for n in places}
        family = hitting | {h for h in grown if not any(other <= h for other in hitting)}
    return family


def in_batches_of(size, listing):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("FIRST_BATCH", "MAX_BATCH", "MAX_COSTED_BATCH"):
            patch.setattr(hitting_sets, name, size)
        return list(listing)


# Sets of 64 attributes or negatives fill a word exactly.
@pytest.mark.parametrize(
    ("attributes", "negatives", "differing"),
    [(12, 20, 4), (13, 64, 5), (13, 65, 5), (13, 200, 6), (64, 3, 55), (65, 3, 55), (150, 2, 130)],
)
def test_g_is_the_minimal_hitting_sets_in_an_order_that_batches_do_not_change(
    attributes, negatives, differing
):
    random, differences = Random(0), set()
    while len(differences) < negatives:
        differences.add(frozenset(random.sample(range(attributes), differing)))
    space = space_of(attributes, differences)
    general, shortest = constrained(space.general), constrained(space.shortest_general)
    assert len(general) == len(set(general))
    assert set(general) == berge(differences)
    assert shortest == sorted(general, key=len)
    for size in (1, 7):
        assert constrained(in_batches_of(size, space.general)) == general
        assert constrained(in_batches_of(size, space.shortest_general)) == shortest


@settings(max_examples=25)
@given(solvable)
def test_batches_do_not_change_g_over_hierarchies_intervals_and_sets(problem):
    general = learn(problem).general
    listed = list(map(str, general))
    assert sorted(extension(problem, h) for h in general) == most_general(problem.consistent)
    assert list(map(str, in_batches_of(2, general))) == listed


PAIRS = [(n, n + 1) for n in range(0, 200, 2)]


def test_a_huge_g_is_listed_lazily():
    first = constrained(islice(space_of(200, PAIRS).general, 1_024))
    varying = [pair for pair in PAIRS if not any(all(n in h for h in first) for n in pair)]
    shared = frozenset.intersection(*first)
    assert (len(varying), len(shared)) == (10, 90)
    assert set(first) == {shared | set(rest) for rest in product(*varying)}


def test_listing_does_not_import_numba():
    code = (
        "import itertools, sys, conceptlearn as cl\n"
        "space = cl.loads(sys.stdin.read()).learn('candidate_elimination')\n"
        "assert len(list(itertools.islice(space.general, 1_000))) == 1_000\n"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], input=program(200, PAIRS), text=True, check=True)


def test_the_limit_is_on_the_steps_between_two_members(monkeypatch):
    monkeypatch.setattr(hitting_sets, "MAX_STEPS_BETWEEN_MEMBERS", 20)
    assert len(in_batches_of(1, space_of(16, PAIRS[:8]).general)) == 2**8
    with pytest.raises(cl.ResourceError, match="next member of G"):
        space_of(200, PAIRS).general[0]
