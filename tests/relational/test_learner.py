"""`relational` recovers planted programs, which mean the same saved and in SWI-Prolog."""

import random
from itertools import pairwise, product

import pytest

import conceptlearn as cl
from conceptlearn.errors import ConceptLearnError
from tests.support.command import run
from tests.support.prolog import run_prolog

# Each is background rules, and what makes a train (a list of cars) positive.
CONCEPTS = {
    "conjunction": ("", lambda car: car["short"] and car["closed"]),
    "constant": ("", lambda car: car["color"] == "red" and car["short"]),
    "threshold": ("", lambda car: car["weight"] >= 70),
    "two clauses": ("", lambda car: car["color"] == "red" or (car["short"] and car["closed"])),
    "rule": (r"roofless(C) :- has_car(_, C), \+ closed(C).", lambda car: not car["closed"]),
    "cut": ("roofless(C) :- closed(C), !, fail. roofless(_).", lambda car: not car["closed"]),
    "unguarded negation": (
        r"odd(C) :- color(C, red). odd(C) :- \+ closed(C).",
        lambda car: car["color"] == "red" or not car["closed"],
    ),
    "setof": (
        r"roofless(C) :- setof(D, T^(has_car(T, D), \+ closed(D)), Ds), member(C, Ds).",
        lambda car: not car["closed"],
    ),
}


def trains(concept, size=120):
    """The facts, and a label for each atom."""
    (rules, is_wanted), rng = CONCEPTS[concept], random.Random(3)
    facts, labels = [], {}
    for train in range(size):
        cars = []
        for name in (f"c{train}_{n}" for n in range(rng.randint(1, 3))):
            car = {"short": rng.random() < 0.5, "closed": rng.random() < 0.6}
            car |= {"color": rng.choice(["red", "blue", "green", "grey"])}
            car |= {"weight": 10 * rng.randrange(10)}
            facts += [f"has_car(t{train}, {name})."]
            facts += [f"{key}({name})." for key in ("short", "closed") if car[key]]
            facts += [f"{key}({name}, {car[key]})." for key in ("color", "weight")]
            cars.append(car)
        labels[f"east(t{train})"] = any(map(is_wanted, cars))
    return "\n".join([*sorted(facts), rules, ""]), labels


def graph(edges, nodes):
    closure = set(edges)
    for middle, a, b in product(nodes, repeat=3):
        if (a, middle) in closure and (middle, b) in closure:
            closure.add((a, b))
    labels = {f"reach({a}, {b})": (a, b) in closure for a, b in product(nodes, repeat=2)}
    return "".join(f"edge({a}, {b}).\n" for a, b in edges), labels


def examples(labels, step=1):
    pairs = list(labels.items())[::step]
    return "".join(f"{'pos' if label else 'neg'}({atom}).\n" for atom, label in pairs)


def proved(kb, atoms):
    return {atom: next(kb.query(atom), None) is not None for atom in atoms}


def check_everywhere(facts, labels, folder, step):
    kb = cl.loads(facts + examples(labels, step))
    model = kb.learn("relational")
    assert proved(kb, labels) == labels, str(model)
    model.save(folder / "model.cl")
    assert proved(cl.load(folder / "model.cl"), labels) == labels
    main = f"main :- forall(member(G, [{', '.join(labels)}]), (G -> write(1) ; write(0)))."
    exported = cl.load_model(folder / "model.cl").export("prolog")
    assert run_prolog(f"{exported}\n{main}") == "".join(str(int(x)) for x in labels.values())
    return model


@pytest.mark.parametrize("concept", CONCEPTS)
def test_a_planted_concept_labels_unseen_trains_everywhere(tmp_path, concept):
    model = check_everywhere(*trains(concept), tmp_path, 2)
    assert len(model.clauses) == (2 if concept == "two clauses" else 1)


@pytest.mark.parametrize(
    "edges", ["ab bc cd de ef cg gh", "ab bc cd da de ef fg hg"], ids=["tree", "cycle"]
)
def test_reachability_is_learned_as_a_recursion_that_ends(tmp_path, edges):
    model = check_everywhere(*graph([tuple(e) for e in edges.split()], "abcdefgh"), tmp_path, 1)
    assert len(model.clauses) == 2


def test_recursion_can_be_turned_off():
    facts, labels = graph(list(pairwise("abcde")), "abcde")
    model = cl.loads(facts + examples(labels)).learn("relational", recursion=False)
    assert model.clauses and all(str(c).count("reach") == 1 for c in model.clauses)


def test_flipped_labels_are_not_memorised():
    facts, labels = trains("conjunction", 200)
    noisy = {atom: label != (n % 13 == 0) for n, (atom, label) in enumerate(labels.items())}
    kb = cl.loads(facts + examples(noisy))
    assert "description length" in str(kb.learn("relational"))
    assert proved(kb, labels) == labels


def test_modes_keep_other_predicates_out():
    facts, labels = trains("constant")
    modes = "mode(has_car(+train, -car)). mode(color(+car, const(color))). "
    narrow = str(cl.loads(facts + examples(labels) + modes).learn("relational"))
    assert "red" in narrow and "short" not in narrow
    kb = cl.loads(facts + examples(labels) + modes + "mode(short(+car)).")
    kb.learn("relational")
    assert proved(kb, labels) == labels


@pytest.mark.parametrize(
    ("mode", "message"), [("has_cat(+t, -c)", "has_car"), ("has_car(t, c)", r"\+type")]
)
def test_a_wrong_mode_is_explained(mode, message):
    facts, labels = trains("constant", 10)
    with pytest.raises(ConceptLearnError, match=message):
        cl.loads(f"{facts}{examples(labels)}mode({mode}).").learn("relational")


def test_a_search_that_falls_short_names_its_bound():
    facts, labels = trains("conjunction")
    model = cl.loads(facts + examples(labels)).learn("relational", max_literals=2)
    assert "max_literals = 2" in str(model)


def test_examples_that_no_fact_tells_apart_give_a_reason():
    text = "p(a). p(b). p(c). p(d). pos(t(a)). neg(t(b)). neg(t(c)). neg(t(d))."
    shown = str(cl.loads(text).learn("relational"))
    assert "Covers 0 of 1 positives" in shown and "stopped at" in shown


def test_learning_again_replaces_the_clauses():
    facts, labels = trains("conjunction", 40)
    kb = cl.loads(facts + examples(labels))
    kb.learn("relational")
    kb.learn("relational")
    assert len(list(kb.query("clause(east(_), _)"))) == 1


def test_another_export_points_to_prolog():
    facts, labels = trains("conjunction", 20)
    with pytest.raises(ConceptLearnError, match="export it to prolog"):
        cl.loads(facts + examples(labels)).learn("relational").export("sql")


def test_poppers_files_load_through_include(tmp_path):
    facts, labels = trains("conjunction", 40)
    header = ":-style_check(-discontiguous).\n:- use_module(library(lists)).\n"
    (tmp_path / "bk.pl").write_text(f"{header}:- discontiguous short/1, closed/1.\n{facts}")
    (tmp_path / "exs.pl").write_text(f":- discontiguous pos/1, neg/1.\n{examples(labels)}")
    (tmp_path / "task.cl").write_text(":- include('bk.pl').\n:- include('exs.pl').\n")
    status, out, _ = run("learn", tmp_path / "task.cl")
    total = sum(labels.values())
    assert status == 0 and f"Covers {total} of {total} positives and 0 of {40 - total}" in out


def test_a_rule_that_reaches_a_negation_through_another_keeps_all_its_answers():
    facts = "".join(
        f"car(c{n}). " + f"closed(c{n}). " * (n % 2) + f"red(c{n}). " * (n % 5 == 0)
        for n in range(30)
    )
    rules = "roofless(C) :- \\+ closed(C). odd(C) :- red(C). odd(C) :- roofless(C)."
    rules += " mode(odd(+car)). mode(car(+car))."
    examples = "".join(
        f"{'pos' if n % 2 == 0 or n % 5 == 0 else 'neg'}(f(c{n})). " for n in range(30)
    )
    assert cl.loads(f"{facts} {rules} {examples}").learn("relational").coverage == (18, 0)
