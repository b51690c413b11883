"""Formulas and comparisons agree with trying every instance."""

from itertools import combinations, product
from random import Random

import polars as pl
import pytest
import sympy

import conceptlearn as cl
from tests.support.command import run

HEADER = """concept(row(a, b, x)). attribute(a, [r, g, k]). attribute(b, [u, v]).
attribute(x, integer(0, 3)). attribute(class, [p, q]). :- decision_list(class/2).
"""
GOALS = ["a(X, r)", "a(X, {g, k})", "\\+ a(X, g)", "b(X, u)", "b(X, v)", "\\+ b(X, u)"]
GOALS += ["x(X, V), V > 1", "x(X, W), W =< 0", "x(X, Z), Z >= 2"]


def random_model(seed):
    random = Random(seed)

    def body():
        return ", ".join(random.sample(GOALS, random.randint(1, 2)))

    rules = [f"class(X, {random.choice('pq')}) :- {body()}." for _ in range(random.randint(1, 3))]
    return cl.loads(f"{HEADER}{' '.join(rules)} class(_, {random.choice('pq')}).").model


def instances(missing):
    domains = ([*values, *[None] * missing] for values in ("rgk", "uv", range(4)))
    return pl.DataFrame(list(product(*domains)), schema=list("abx"), orient="row")


@pytest.mark.parametrize("missing", [False, True])
def test_equivalence_and_implication_are_those_of_brute_force(missing):
    frame, verdicts = instances(missing), set()
    for first, second in combinations(map(random_model, range(14)), 2):
        ours, theirs = first.predict(frame), second.predict(frame)
        same, implied = first.equivalent(second, missing), first.implies(second, "p", missing)
        assert bool(same) == all(ours == theirs)
        assert bool(implied) == all(theirs[ours == "p"] == "p")
        if not same:
            assert first.classify(same.counter_example) != second.classify(same.counter_example)
        if not implied:
            assert [m.classify(implied.counter_example) for m in (first, second)] == ["p", "q"]
        verdicts.add((bool(same), bool(implied)))
    assert len(verdicts) == 3


def value_of(symbol, row):
    if symbol.is_real:
        return sympy.Integer(row[symbol.name] or 0)
    name, value = symbol.name.split("=")
    return sympy.true if row[name] == (None if value == "?" else value) else sympy.false


@pytest.mark.parametrize("missing", [False, True])
def test_a_formula_holds_exactly_where_its_class_is_predicted(missing):
    frame = instances(missing)
    for model in map(random_model, range(20)):
        formula = model.formula("p", missing)
        values = ({s: value_of(s, row) for s in formula.free_symbols} for row in frame.to_dicts())
        assert [bool(formula.xreplace(v)) for v in values] == list(model.predict(frame) == "p")


def test_rules_that_fill_a_domain_simplify_to_true():
    model = cl.loads(f"{HEADER} class(X, p) :- b(X, u). class(X, p) :- b(X, v). class(_, q).").model
    assert (model.formula("p"), model.formula("q")) == (sympy.true, sympy.false)


def test_an_exception_does_not_repeat_its_rules_conditions():
    rules = "class(X, q) :- a(X, r), b(X, u). class(X, p) :- a(X, r). class(_, q)."
    assert cl.loads(HEADER + rules).model.formula("p") == sympy.Symbol("a=r") & ~sympy.Symbol("b=u")


def written(folder, *texts):
    for number, text in enumerate(texts):
        (folder / f"{number}.cl").write_text(HEADER + text)
    return [folder / f"{number}.cl" for number in range(len(texts))]


def test_compare_counts_missing_values_only_when_asked(tmp_path):
    paths = written(
        tmp_path, "class(X, p) :- b(X, u). class(_, q).", "class(X, q) :- b(X, v). class(_, p)."
    )
    status, out, err = run("compare", *paths)
    assert (status, out) == (0, "They are equivalent.\n") and "--incomplete" in err
    status, out, _ = run("compare", *paths, "--incomplete")
    assert status == 1
    assert "the first says q, and the second p" in out


def test_compare_shows_an_instance_that_one_model_leaves_undecided(tmp_path):
    paths = written(tmp_path, "class(X, p) :- b(X, u).", "class(_, p).")
    assert run("compare", *paths)[:2] == (
        1,
        "They differ for b = v: the first says nothing, and the second p.\n",
    )


def test_classes_that_are_spelt_as_booleans_and_as_bits_are_the_same():
    def learned(yes, no):
        return cl.load({"x": list("aabb"), "y": [yes, yes, no, no]}).learn("id3")

    assert learned("TRUE", "FALSE").equivalent(learned(1, 0))
    assert not learned("TRUE", "FALSE").equivalent(learned(0, 1))
