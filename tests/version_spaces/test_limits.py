"""Bad input and exhausted budgets give clear errors, and estimates take over from counts."""

from random import Random

import pytest

import conceptlearn as cl
from conceptlearn.version_spaces import boundaries
from conceptlearn.version_spaces import model as space_model
from conceptlearn.version_spaces.attributes import counting, estimating, hitting_sets, tolerant
from conceptlearn.version_spaces.attributes import members as listing
from tests.version_spaces.reading import answer

SIZE = 14


def sparse(seed):
    """A program, and its members as the sets of attributes that they require to be `t`."""
    random = Random(seed)
    negatives = [random.sample(range(SIZE), 3) for _ in range(25)]
    rows = (", ".join("ft"[n not in places] for n in range(SIZE)) for places in negatives)
    text = f"pos(o({', '.join('t' * SIZE)})). " + " ".join(f"neg(o({row}))." for row in rows)
    masks = [sum(1 << n for n in places) for places in negatives]
    return cl.loads(text), [h for h in range(2**SIZE) if all(h & mask for mask in masks)]


@pytest.mark.parametrize("seed", range(3))
def test_the_interval_of_a_sampled_estimate_holds_the_exact_answer(monkeypatch, seed):
    monkeypatch.setattr(estimating, "GROUPS", 20)
    kb, members = sparse(seed)
    space = kb.learn("candidate_elimination")
    found = answer(kb, "estimated_count(_, Low, High)")
    assert len(members) / 2 < found["Low"] <= len(members) <= found["High"] < len(members) * 2
    assert found["Low"] < found["High"]
    share = space.estimated_vote(["f", *"t" * (SIZE - 1)])
    assert share.low <= sum(not h & 1 for h in members) / len(members) <= share.high


@pytest.mark.parametrize(
    ("module", "limit", "goal", "advice"),
    [
        (counting, "MAX_NODES", "hypothesis_count(_)", "estimated_count"),
        (counting, "MAX_NEGATIVE_CELLS", "hypothesis_count(_)", "estimated_count"),
        (hitting_sets, "MAX_STEPS_BETWEEN_MEMBERS", "shortest_general(_)", "limit"),
        (
            tolerant,
            "MAX_MEMBERS",
            "learn(candidate_elimination, [errors(1)]), general(_)",
            "budget",
        ),
        (listing, "MAX_STEPS_BETWEEN_MEMBERS", "in_version_space(_)", "budget"),
    ],
)
def test_a_search_past_its_budget_is_a_resource_error(monkeypatch, module, limit, goal, advice):
    kb, _ = sparse(0)
    kb.learn("candidate_elimination")
    monkeypatch.setattr(module, limit, 50 if limit == "MAX_NODES" else 2)
    with pytest.raises(cl.ResourceError, match=advice):
        list(kb.query(goal))


def test_a_trace_past_its_budget_stops_and_leaves_the_result_whole(monkeypatch):
    monkeypatch.setattr(boundaries, "MAX_MEMBERS", 5)
    kb, members = sparse(0)
    space = kb.learn("candidate_elimination")
    assert "The trace stops here: G passed the limit of 5" in "\n".join(space.trace())
    assert space.count() == len(members)


def test_a_best_conjunction_says_when_its_search_was_cut_short(monkeypatch):
    monkeypatch.setattr(space_model, "MAX_WORK", 1)
    kb, _ = sparse(0)
    kb.add_example(["f"] * SIZE, "positive")
    for n in range(SIZE):
        kb.add_example(["ft"[n != place] for place in range(SIZE)], "positive")
    assert not kb.learn("candidate_elimination").best_hypothesis().exact
    with pytest.warns(cl.Notice, match="ran out of budget"):
        answer(kb, "best_hypothesis(_, _)")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("is_a(a, b). is_a(b, c). is_a(c, a).", "cycle"),
        ("operator(swap, a, b). operator(swap, b, a).", "cycle"),
        ("operator(wrap, X, f(X)).", "wrap does not end"),
        ("operators([climb]).", "climb_hierarchy"),
    ],
)
def test_a_bad_bias_is_an_error_that_names_the_fault(monkeypatch, text, message):
    monkeypatch.setattr("conceptlearn.logic.taxonomy.MAX_NEW_NODES", 50)
    with pytest.raises(cl.ConceptLearnError, match=message):
        cl.loads(f"{text} pos(o(a)).").learn("candidate_elimination")


@pytest.mark.parametrize(
    "goal",
    [
        "vote(o(a), _, _)",
        "estimated_vote(o(a), _, _, _)",
        "next_query(_)",
        "map_hypothesis(_)",
        "posterior(o(_), _)",
        "gibbs_sample(0, _)",
        "bayes_optimal(o(a), _)",
    ],
)
def test_a_question_to_a_collapsed_space_points_to_the_conflict(goal):
    with pytest.raises(cl.ConceptLearnError, match="conflict"):
        list(cl.loads("pos(o(a)). neg(o(a)).").query(f"learn(candidate_elimination), {goal}"))


def test_spaces_with_different_attributes_do_not_merge():
    one, two = (cl.loads(t).learn("candidate_elimination") for t in ("pos(o(a)).", "pos(o(a, b))."))
    with pytest.raises(cl.ConceptLearnError, match="different attributes"):
        one.merge(two)
