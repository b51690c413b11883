"""prior/2, against the example of Mitchell's section 6.7: posteriors of 0.4, 0.3 and 0.3."""

import pickle

import pytest

import conceptlearn as cl

TOYS = """
concept(toy(size, color)). attribute(size, [small, large]). attribute(color, [red, blue, green]).
pos(toy(small, red)). neg(toy(large, blue)).
"""
PRIORS = """
prior(toy(small, _), 0.2). prior(toy(_, red), 3/20). prior(both, 0.15). prior(toy(_, _), 0.5).
hypothesis(both, toy(small, red)).
"""


@pytest.fixture
def load(tmp_path):
    def loaded(text):
        (path := tmp_path / "toys.cl").write_text(text)
        return cl.load(path)

    return loaded


def share(kb, instance="toy(small, blue)"):
    (answer,) = kb.query(f"probability({instance}, positive, P)")
    return answer["P"]


def test_the_map_hypothesis_is_outvoted(load):
    kb = load(TOYS + PRIORS)
    space = kb.learn("candidate_elimination")
    assert str(space.map_hypothesis()) == "toy(small, _)"
    asked = ["toy(small, _)", "toy(_, red)", "toy(small, red)", "toy(_, _)"]
    assert [space.posterior(h) for h in asked] == [0.4, 0.3, 0.3, 0]
    assert share(kb) == 0.4
    assert "P(negative|D) = 0.3 + 0.3 = 0.6" in space.worked(instance="toy(small, blue)")


def test_a_member_without_a_prior_gets_nothing_until_it_is_given_one(load):
    kb = load(TOYS + ":- dynamic(prior/2). prior(toy(_, red), 0.1).")
    space = kb.learn("candidate_elimination")
    assert space.posterior("toy(small, _)") == 0
    assert set(map(str, space.gibbs_sample(20))) == {"toy(_, red)"}
    list(kb.query("assertz(prior(toy(small, _), 0.3))"))
    assert share(kb) == 0.75


def test_saved_and_pickled_models_keep_the_priors(load, tmp_path):
    space = load(TOYS + PRIORS).learn("candidate_elimination")
    space.save(tmp_path / "saved.cl")
    assert share(cl.load(tmp_path / "saved.cl")) == 0.4
    assert pickle.loads(pickle.dumps(space)).posterior("toy(small, _)") == 0.4


def test_the_option_overrules_them(load):
    kb = load(TOYS + PRIORS)
    kb.learn("candidate_elimination", prior="uniform")
    assert share(kb) == 1 / 3


def test_tolerated_errors_keep_a_hypothesis_in(load):
    assert (
        load(TOYS + PRIORS).learn("candidate_elimination", errors=1).posterior("toy(_, _)") == 0.5
    )


def test_rules_declare_priors_and_examples_need_no_declarations(load):
    kb = load(
        "pos(toy(small, red)). neg(toy(large, blue))."
        " prior(H, 0.5) :- member(H, [toy(small, _), toy(_, red)])."
    )
    kb.learn("candidate_elimination")
    assert share(kb) == 0.5


def test_intervals_have_priors(load):
    kb = load(
        "concept(p(x)). attribute(x, numeric). pos(p(3)). neg(p(9))."
        " prior((p(X) :- X >= 1, X =< 5), 0.75). prior((p(X) :- X =< 3.5), 0.25)."
    )
    kb.learn("candidate_elimination")
    assert [share(kb, f"p({x})") for x in (0, 2, 4, 6)] == [0.25, 1, 0.75, 0]


def test_facts_about_other_things_remain_background(load):
    kb = load(TOYS + "prior(monday, tuesday).")
    kb.learn("candidate_elimination")
    assert share(kb) == 1 / 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("prior(toy(smal, _), 0.5).", "not a hypothesis of this space"),
        ("prior(toy(_, {red, blue}), 0.5).", "not a hypothesis of this space"),
        ("prior(toy(small), 0.5).", "not a hypothesis of this space"),
        ("prior(toy(small, _), high).", "from 0 to 1"),
        ("prior(toy(small, _), 1/0).", "from 0 to 1"),
        ("prior(toy(small, _), 0.5). prior(toy(small, _), 0.1).", "already has a prior"),
        ("prior(toy(small, _), 0.7). prior(toy(_, red), 0.7).", "add up to 1.4"),
        ("prior(toy(large, _), 1).", "no posterior"),
    ],
)
def test_bad_priors_are_refused(load, text, message):
    with pytest.raises(cl.ConceptLearnError, match=message):
        load(TOYS + text).learn("candidate_elimination").map_hypothesis()
