"""With a wide beam, each rule is the best conjunction of the examples that are left."""

import random
from collections import Counter
from itertools import product

import pytest

import conceptlearn as cl


def merit(labels):
    """Accuracy, and then coverage."""
    return max(Counter(labels).values()) / len(labels), len(labels)


@pytest.mark.parametrize("seed", range(8))
def test_each_rule_is_the_best_of_all_conjunctions(seed):
    draw = random.Random(seed)
    rows = [(*(draw.choice("pqr") for _ in range(3)), draw.choice("xyz")) for _ in range(25)]
    table = dict(zip(["a", "b", "c", "label"], zip(*rows, strict=True), strict=True))
    model = cl.load(table).learn("sequential_covering", beam=100, performance="accuracy")
    for rule in model.rules:
        patterns = product("pqr_", repeat=3)
        covered = [
            [r[3] for r in rows if all(v in ("_", own) for v, own in zip(p, r, strict=False))]
            for p in patterns
        ]
        assert (rule.confidence, rule.support) == pytest.approx(
            max(map(merit, filter(None, covered)))
        )
        wanted = dict(test.split(" = ") for test in rule.conditions)
        rows = [r for r in rows if any(r["abc".index(name)] != wanted[name] for name in wanted)]
    assert not rows


def test_a_trace_is_the_worked_solution_up_to_its_result():
    model = cl.load({"a": list("ppqq"), "label": list("xxyy")}).learn("sequential_covering")
    trace = "\n".join(model.trace())
    assert "If a = p then x" in trace and model.worked().startswith(trace)
