"""Programs over lists and terms, negation, invention and keys, judged on unseen atoms."""

import random

import pytest

import conceptlearn as cl
from tests.support.prolog import run_prolog

PARTS = "head([H|_], H). tail([_|T], T). empty([]). "
PARITY = "even(N) :- integer(N), 0 is N mod 2. odd(N) :- integer(N), 1 is N mod 2. "
# Each is background knowledge, and the function of a list that is to be learned.
FUNCTIONS = {
    "last": (PARTS, lambda xs: xs[-1]),
    "length": ("increment(A, B) :- integer(A), B is A + 1.", len),
    "sum": ("add(A, B, C) :- integer(A), integer(B), C is A + B.", sum),
    "all but the last": (PARTS, lambda xs: xs[:-1]),
    "evens": (PARITY, lambda xs: [x for x in xs if x % 2 == 0]),
    "reverse": ("snoc(L, X, M) :- is_list(L), append(L, [X], M).", lambda xs: xs[::-1]),
    "doubled": ("double(A, B) :- integer(A), B is 2 * A.", lambda xs: [2 * x for x in xs]),
}


def lists(seed, count, longest):
    draw = random.Random(seed)
    return [[draw.randint(1, 60) for _ in range(draw.randint(1, longest))] for _ in range(count)]


def facts(sign, atoms):
    return "".join(f"{sign}({atom}).\n" for atom in atoms)


def holds(kb, atom):
    return next(kb.query(atom), None) is not None


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_of_lists_is_learned_and_computes_in_swi_prolog(name):
    background, function = FUNCTIONS[name]
    given = lists(1, 10, 6)
    wrong = [
        f"f({xs}, {function(ys)})"
        for xs, ys in zip(given, lists(2, 10, 6), strict=True)
        if function(xs) != function(ys)
    ]
    text = facts("pos", (f"f({xs}, {function(xs)})" for xs in given)) + facts("neg", wrong)
    model = cl.loads(f"{background}\n{text}").learn()
    asked = lists(3, 20, 25)
    main = f"main :- forall(member(L, {asked}), (findall(Y, f(L, Y), Ys), print(Ys), nl))."
    printed = run_prolog(f"{background}\n{model}\n{main}").split()
    assert printed == [str([function(xs)]).replace(" ", "") for xs in asked], str(model)


def test_a_property_of_whole_lists_is_learned():
    positives = [sorted(xs) for xs in lists(1, 12, 8)]
    negatives = [[*xs[:-2], xs[-1], xs[-2]] for xs in positives if len(set(xs[-2:])) == 2]
    negatives += [xs for xs in lists(2, 8, 8) if xs != sorted(xs)]
    kb = cl.loads(
        PARTS
        + facts("pos", map("f({})".format, positives))
        + facts("neg", map("f({})".format, negatives))
    )
    kb.learn()
    for xs in lists(3, 30, 4) + [sorted(xs) for xs in lists(4, 10, 30)]:
        assert holds(kb, f"f({xs})") == (xs == sorted(xs)), str(kb.model)


def test_a_recursion_may_go_down_either_branch_of_a_tree():
    draw = random.Random(5)

    def tree(values):
        if not values:
            return "nil"
        n = draw.randrange(len(values))
        return f"node({tree(values[:n])}, {values[n]}, {tree(values[n + 1 :])})"

    samples = [draw.sample(range(50), draw.randint(3, 9)) for _ in range(16)]
    text = facts("pos", (f"has({tree(xs[1:])}, {draw.choice(xs[1:])})" for xs in samples))
    text += facts("neg", (f"has({tree(xs[1:])}, {xs[0]})" for xs in samples))
    kb = cl.loads(text)
    kb.learn("relational")
    found = kb.query(f"has({tree(list(range(20)))}, X)")
    assert sorted(answer["X"] for answer in found) == list(range(20)), str(kb.model)


def test_a_rule_that_never_ends_does_not_hold_up_the_search():
    examples = "".join(
        f"pos(f({n}, {2 * n})). neg(f({n}, {3 * n}))." + " " for n in range(3, 30, 2)
    )
    text = f"loop(A, B) :- loop(B, A), A > B. twice(A, B) :- integer(A), B is 2 * A. {examples}"
    with pytest.warns(cl.Notice, match="loop/2"):
        assert list(map(str, cl.loads(text).learn().clauses)) == ["f(A, B) :- twice(A, B)"]


def family(size):
    draw = random.Random(2)
    kinds = {n: draw.choice(["mother", "father"]) for n in range(size)}
    return "".join(f"{kinds[n // 2]}(p{n // 2}, p{n}). " for n in range(2, size))


def test_a_helper_is_invented_from_positives_alone_and_kept_with_the_model(tmp_path):
    given = facts("pos", (f"grand(p{n // 4}, p{n})" for n in range(4, 60) if n % 7))
    kb = cl.loads(family(64) + given)
    with pytest.warns(cl.Notice, match="presumed"):
        kb.learn()
        model = kb.learn()
    assert len(model.clauses) == 1 and str(model).count("_or_") == 4
    model.save(tmp_path / "model.cl")
    expected = [f"p{n}" for n in range(60, 64)]
    for base in (kb, cl.load(tmp_path / "model.cl")):
        assert sorted(answer["X"] for answer in base.query("grand(p15, X)")) == expected
    exported = cl.load_model(tmp_path / "model.cl").export("prolog")
    main = "main :- setof(X, grand(p15, X), Xs), print(Xs)."
    assert run_prolog(f"{exported}\n{main}") == f"[{','.join(expected)}]"


def orders(label, seed=0, customers=120, width=0):
    """Customers and their orders are both numbered from 1, and the orders point to customers."""
    draw, lines, labels, number = random.Random(seed), [], {}, 0
    for customer in range(1, customers + 1):
        own = [
            (draw.choice(["kept", "kept", "returned"]), draw.choice(["web", "shop"]))
            for _ in range(draw.randint(1, 6))
        ]
        for status, channel in own:
            number += 1
            more = "".join(f", {draw.choice('abc')}" for _ in range(width))
            lines.append(f"order({number}, {customer}, {status}, {channel}{more}).\n")
        labels[f"churns({customer})"] = label(own)
    return "".join(lines), labels


def labelled(labels):
    return "".join(f"{'pos' if label else 'neg'}({atom}).\n" for atom, label in labels.items())


CHURN = {
    "one order": lambda own: ("returned", "web") in own,
    "two orders": lambda own: ("returned", "web") in own and ("kept", "shop") in own,
    "no such order": lambda own: ("returned", "web") not in own,
}


@pytest.mark.parametrize("width", [0, 3])
@pytest.mark.parametrize("concept", CHURN)
def test_integer_keys_are_followed_backwards_and_never_compared(concept, width):
    text, labels = orders(CHURN[concept], width=width)
    kb = cl.loads(text + labelled(dict(list(labels.items())[:80])))
    (clause,) = map(str, kb.learn().clauses)
    assert not any(character.isdigit() or character in "<>" for character in clause)
    assert {atom: holds(kb, atom) for atom in labels} == labels


def test_a_costly_class_gets_a_clause_that_is_more_often_wrong():
    text = "".join(f"{'big' if n < 60 else 'small'}(x{n}). " for n in range(300))
    kb = cl.loads(text + labelled({f"risky(x{n})": n < 60 and n % 3 == 0 for n in range(300)}))
    assert kb.learn().coverage == (0, 0)
    assert kb.learn(class_weights={"positive": 10}).coverage == (20, 40)


def test_a_search_that_runs_out_of_time_says_so():
    text, labels = orders(CHURN["two orders"])
    assert "time limit, seconds = 0" in str(cl.loads(text + labelled(labels)).learn(seconds=0))


def test_ctrl_c_gives_the_best_program_so_far(monkeypatch):
    from conceptlearn.relational.covering import SequentialCovering

    def interrupt_after_a_clause(covering):
        if covering.best:
            raise KeyboardInterrupt

    monkeypatch.setattr(SequentialCovering, "_choose_subset", interrupt_after_a_clause)
    text, labels = orders(CHURN["one order"])
    model = cl.loads(text + labelled(labels)).learn()
    assert "Ctrl-C" in str(model) and model.coverage == (sum(labels.values()), 0)


def test_random_labels_give_no_clause():
    draw = random.Random(9)
    text, labels = orders(lambda _: draw.random() < 0.4, customers=200)
    assert cl.loads(text + labelled(labels)).learn().clauses == []


def test_the_greatest_member_is_learned_from_a_test_on_the_calls_result():
    given = lists(1, 30, 8)
    text = facts("pos", (f"f({xs}, {max(xs)})" for xs in given))
    text += facts("neg", (f"f({xs}, {min(xs)})" for xs in given if min(xs) < max(xs)))
    kb = cl.loads(text)
    kb.learn("relational")
    for xs in lists(2, 20, 8):
        assert {answer["X"] for answer in kb.query(f"f({xs}, X)")} == {max(xs)}, str(kb.model)


def test_a_result_is_built_and_not_only_recognised():
    given = lists(1, 8, 6)
    text = facts("pos", (f"f({xs}, {xs[:1] * 2 + xs})" for xs in given))
    kb = cl.loads(text + facts("neg", (f"f({xs}, {xs[:1] + xs})" for xs in given)))
    kb.learn("relational")
    assert list(kb.query("f([7, 8], X)")) == [{"X": [7, 7, 7, 8]}]


def test_ancestry_is_learned_over_two_relations_with_integer_ids():
    text = family(64).replace("(p", "(").replace(", p", ", ")
    pairs = random.Random(1).sample([(a, b) for a in range(1, 64) for b in range(1, 64)], 700)
    kb = cl.loads(
        text + labelled({f"up({a}, {b})": a in [b >> n for n in range(1, 6)] for a, b in pairs})
    )
    assert len(kb.learn().clauses) == 2
    assert sorted(answer["X"] for answer in kb.query("up(X, 63)")) == [1, 3, 7, 15, 31]


def test_a_rule_with_endless_answers_is_called_and_not_listed():
    examples = "".join(f"pos(f({n})). neg(f({n + 1})). " for n in range(0, 40, 2))
    text = f"twos(0). twos(N) :- twos(M), N is M + 2. {PARITY} {examples}"
    with pytest.warns(cl.Notice, match="twos/1"):
        assert list(map(str, cl.loads(text).learn().clauses)) == ["f(A) :- even(A)"]


def test_a_rule_that_calls_an_undefined_predicate_is_named():
    text = "big(N) :- lrage(N). large(N) :- N > 5. pos(f(7)). pos(f(9)). neg(f(1)). neg(f(2))."
    with pytest.warns(cl.Notice, match="big/1 fail.*lrage/1"):
        cl.loads(text).learn()


def test_describe_shows_that_two_kinds_of_id_are_kept_apart():
    text, labels = orders(CHURN["one order"])
    described = cl.loads(text + labelled(labels)).describe()
    assert "churns(t1)" in described and "order(t2, t1, t3, t4)" in described
    assert "t1  120 ids" in described and "t3  2 values" in described
