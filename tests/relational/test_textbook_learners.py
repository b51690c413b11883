"""FOIL's figures equal a count of the bindings, and EBG's rules follow from the theory."""

import math
import re
from itertools import product
from pathlib import Path

import pytest

import conceptlearn as cl

EXAMPLES = Path(__file__).parents[2] / "examples"
FATHER = {("bob", "sharon"), ("bob", "tom"), ("victor", "bob"), ("victor", "ann")}
FATHER |= {("tom", "lisa"), ("tom", "sam")}
FACTS = {"father": FATHER, "female": {("sharon",), ("ann",), ("lisa",)}}
POSITIVES = {("victor", "sharon"), ("bob", "lisa")}
PEOPLE = sorted({name for pair in FATHER for name in pair})


def extensions(binding, literal):
    """The bindings that make a printed literal true, by trying every person."""
    if equality := re.fullmatch(r"(\w) (\\?=) (\w)", literal):
        return [binding] * ((binding[equality[1]] == binding[equality[3]]) == (equality[2] == "="))
    negated, name, args = re.fullmatch(r"(\\\+ )?(\w+)\((.*)\)", literal).groups()
    new = sorted(set(args.split(", ")) - set(binding))
    tried = (binding | dict(zip(new, own, strict=True)) for own in product(PEOPLE, repeat=len(new)))
    found = [own for own in tried if tuple(own[arg] for arg in args.split(", ")) in FACTS[name]]
    return [binding] * (not found) if negated else found


def test_every_candidate_has_the_gain_of_its_bindings():
    worked = cl.load(EXAMPLES / "foil.cl").learn("foil", closed_world=True).worked()
    bindings, checked = [{"A": a, "B": b} for a, b in product(PEOPLE, repeat=2)], 0

    def positives(some):
        return [own for own in some if (own["A"], own["B"]) in POSITIVES]

    for line in worked.split("No negative is left")[0].splitlines():
        if row := re.fullmatch(r"  (\S.*?) +(\d+) +(\d+) +(\d+) +(-?\d+\.\d+)", line):
            after = [new for old in bindings for new in extensions(old, row[1])]
            p, p0 = len(positives(after)), len(positives(bindings))
            t = sum(bool(extensions(old, row[1])) for old in positives(bindings))
            gain = t and t * (math.log2(p / len(after)) - math.log2(p0 / len(bindings)))
            assert list(map(float, row.groups()[1:])) == pytest.approx(
                [p, len(after) - p, t, gain], abs=1e-3
            )
            checked += 1
        elif added := re.match(r"Add (.*?), whose gain", line):
            bindings = [new for old in bindings for new in extensions(old, added[1])]
    assert checked >= 30 and positives(bindings) == bindings


def test_foil_says_when_it_gives_a_clause_up():
    text = "p(a). p(b). pos(t(a)). neg(t(b))."
    assert "did not rid of negatives" in str(cl.loads(text).learn("foil"))


THEORY = """
    ok(X) :- small(X), ( metal(X) ; coated(X, _) ).
    small(X) :- size(X, S), S < 5.
    coated(X, C) :- paint(X, C), \\+ water_based(C).
    cheap(X) :- metal(X), !, fail.
    cheap(_).
    bargain(X) :- ok(X), cheap(X).
    size(a, 1). size(b, 2). size(c, 4). size(d, 9). metal(a). metal(d).
    paint(b, enamel). paint(c, wash). water_based(wash).
"""


@pytest.mark.parametrize(
    ("declared", "goal", "rule"),
    [
        ("", "ok(a)", "ok(A) :- size(A, B), B < 5, metal(A)"),
        ("", "ok(b)", "ok(A) :- size(A, B), B < 5, paint(A, C), \\+ water_based(C)"),
        ("operational(small/1). operational(metal/1).", "ok(a)", "ok(A) :- small(A), metal(A)"),
        ("operational(metal/1).", "ok(a)", "ok(a) :- 1 < 5, metal(a)"),
        ("operational(ok/1).", "bargain(b)", "bargain(A) :- ok(A), cheap(A)"),
    ],
)
def test_a_proof_is_regressed_to_operational_goals(declared, goal, rule):
    (answer,) = cl.loads(THEORY + declared).query(f"ebg({goal}, Rule)")
    assert str(answer["Rule"]) == rule


def test_the_learned_rules_prove_just_what_the_theory_does(tmp_path):
    kb = cl.loads(THEORY + "pos(ok(a)). pos(ok(b)). neg(ok(c)). neg(ok(d)).")
    kb.learn("ebg")
    model = kb.learn("ebg")
    assert len(model.clauses) == 2 and model.coverage == (2, 0)
    model.save(tmp_path / "model.cl")
    assert [answer["X"] for answer in cl.load(tmp_path / "model.cl").query("ok(X)")] == ["a", "b"]


def test_ebg_without_a_theory_says_what_it_needs():
    with pytest.raises(cl.ConceptLearnError, match="domain theory"):
        cl.load(EXAMPLES / "trains.cl").learn("ebg")
