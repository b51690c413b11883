"""Tabled Datalog has the answers of its least fixpoint, each once."""

import random
from itertools import product

import pytest

import conceptlearn as cl

NODES = range(5)
LEFT = ":- table path/2. path(X, Y) :- path(X, Z), e(Z, Y). path(X, Y) :- e(X, Y). "
# A rule is a head and a body of (predicate, two variables).
SHAPES = {
    "left": [("p", ["pXZ", "eZY"]), ("p", ["eXY"])],
    "right": [("p", ["eXZ", "pZY"]), ("p", ["eXY"])],
    "double": [("p", ["pXZ", "pZY"]), ("p", ["eXY"])],
    "mutual": [("p", ["qXZ", "eZY"]), ("q", ["eXZ", "pZY"]), ("q", ["eXY"])],
    "same generation": [("p", ["eZX", "pZW", "eWY"]), ("p", ["eZX", "eZY"])],
}


def fixpoint(rules, edges):
    known = {"e": set(edges), "p": set(), "q": set(), "r": set()}
    while True:
        before = sum(map(len, known.values()))
        for head, body in rules:
            rows = [{}]
            for name, a, b in body:
                rows = [
                    row | {a: x, b: y}
                    for row, (x, y) in product(rows, known[name])
                    if row.get(a, x) == x and row.get(b, y) == y
                ]
            known[head] |= {(row["X"], row["Y"]) for row in rows}
        if before == sum(map(len, known.values())):
            return known


def check(rules, rng):
    edges = rng.sample(list(product(NODES, NODES)), rng.randrange(3, 8))
    text = ":- table p/2, q/2, r/2.\n" + "".join(f"e{edge}.\n" for edge in edges)
    for head, body in rules:
        text += f"{head}(X, Y) :- {', '.join(f'{n}({a}, {b})' for n, a, b in body)}.\n"
    kb, expected = cl.loads(text), fixpoint(rules, edges)
    calls = list(product("pq", ["_", rng.choice(NODES)], ["_", rng.choice(NODES)]))
    for name, x, y in rng.sample(calls, len(calls)):
        found = [(a["X"], a["Y"]) for a in kb.query(f"X = {x}, Y = {y}, {name}(X, Y)")]
        wanted = [(a, b) for a, b in expected[name] if x in ("_", a) and y in ("_", b)]
        assert sorted(found) == sorted(wanted), (text, name, x, y)


def reached(kb):
    return sorted(answer["Y"] for answer in kb.query("path(a, Y)"))


@pytest.mark.parametrize("shape", SHAPES)
def test_each_kind_of_recursion_reaches_the_fixpoint(shape):
    for seed in range(8):
        check(SHAPES[shape], random.Random(seed))


def test_generated_programs_reach_the_fixpoint():
    bodies = [["XY"], ["YX"], ["XZ", "ZY"], ["ZY", "XZ"], ["XY", "YZ"]]
    for rng in map(random.Random, range(80)):
        rules = [(rng.choice("pqr"), ["eXY"])] + [
            (rng.choice("pqr"), [rng.choice("epqr") + pair for pair in rng.choice(bodies)])
            for _ in range(6)
        ]
        check(rng.sample(rules, len(rules)), rng)


def test_tables_follow_assert_and_retract():
    kb = cl.loads(LEFT + "e(a, b).")
    assert reached(kb) == ["b"]
    list(kb.query("assertz(e(b, c)), assertz(e(c, a))"))
    assert reached(kb) == ["a", "b", "c"]
    list(kb.query("retract(e(b, c))"))
    assert reached(kb) == ["b"]


def test_a_cut_after_one_answer_leaves_the_table_whole():
    kb = cl.loads(LEFT + "e(a, b). e(b, c).")
    assert list(kb.query("once(path(a, _))")) == [{}]
    assert reached(kb) == ["b", "c"]


def test_an_error_leaves_no_partial_table():
    kb = cl.loads(LEFT + "e(a, b). e(b, c) :- ( retract(trap) -> throw(up) ; true ). trap.")
    found = kb.query("catch(path(a, _), up, true), path(a, Y)")
    assert sorted(answer["Y"] for answer in found) == ["b", "c"]


def test_negation_of_a_finished_table_is_its_complement():
    kb = cl.loads(LEFT + "e(a, b). e(b, a). e(c, a).")
    assert list(kb.query("member(Y, [a, b, c]), \\+ path(a, Y)")) == [{"Y": "c"}]


@pytest.mark.parametrize(
    ("change", "count"),
    [("add_example(o(c), positive)", 3), ("retract_example(o(a))", 1), ("assertz(extra(o(z)))", 3)],
)
def test_a_table_follows_the_examples(change, count):
    text = (
        ":- table good/1. :- dynamic extra/1. good(X) :- pos(X) ; extra(X). pos(o(a)). pos(o(b))."
    )
    goal = f"aggregate_all(count, good(_), Before), {change}, aggregate_all(count, good(_), After)"
    assert list(cl.loads(text).query(goal)) == [{"Before": 2, "After": count}]


def test_a_table_follows_the_model():
    kb = cl.loads(":- table says/1. says(C) :- classify(o(b), C). pos(o(a)). neg(o(c)).")
    goal = "learn(find_s), says(First), learn(candidate_elimination), says(Second)"
    assert list(kb.query(goal + ", learn(rote), says(Third)")) == [
        {"First": "negative", "Second": "negative", "Third": "unknown"}
    ]


@pytest.mark.parametrize(
    "loses", ["\\+ wins(Y)", "not(wins(Y))", "(wins(Y) -> fail ; true)", "findall(_, wins(Y), [])"]
)
def test_negation_is_an_error_only_inside_its_own_recursion(loses):
    rules = f":- table wins/1. wins(X) :- move(X, Y), {loses}. "
    line = cl.loads(rules + "move(a, b). move(b, c). move(c, d).")
    assert [place for place in "abcd" if list(line.query(f"wins({place})"))] == ["a", "c"]
    cycle = cl.loads(rules + "move(a, b). move(b, a). move(a, c).")
    for place in "aba":
        with pytest.raises(cl.ConceptLearnError, match="depends on itself through a negation"):
            list(cycle.query(f"wins({place})"))
