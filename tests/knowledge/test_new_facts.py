"""A model is asked about a file whose examples have their own background or class names."""

import pytest

import conceptlearn as cl
from conceptlearn.knowledge.loading.programs import load_file
from conceptlearn.output.export.session_file import session_lines

KNOWN = """
has_car(t1, a). has_car(t2, b). has_car(t3, c). has_car(t4, d). has_car(t9, z).
color(a, red). color(b, red). color(c, blue). color(d, grey). color(z, red).
pos(east(t1)). pos(east(t2)). neg(east(t3)). neg(east(t4)).
"""
NEW = "has_car(n1, e). has_car(n2, f). color(e, red). color(f, blue). "
ASKED = "pos(east(n1)). neg(east(n2)). "


@pytest.fixture
def write(tmp_path):
    def written(text, name="new.cl"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return written


@pytest.fixture(params=["relational", "find_s", "candidate_elimination"])
def learned(request, write):
    return cl.load(write(KNOWN, "known.cl")).learn(request.param)


@pytest.fixture(params=["as learned", "reopened"])
def model(request, learned, tmp_path):
    if request.param == "as learned":
        return learned
    learned.save(tmp_path / "model.cl")
    return cl.load_model(tmp_path / "model.cl")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (NEW + ASKED, "+-"),
        ("pos(east(t9)). neg(east(t3)).", "+-"),
        ("has_car(t1, a). color(a, red). has_car(n1, a). " + ASKED, "+-"),
        (NEW + "east(n2). " + ASKED, "+-"),
        (KNOWN + NEW + ASKED, "++--+-"),
    ],
    ids=[
        "own facts",
        "known facts",
        "a known car, repeated whole",
        "a fact of the target",
        "all over again",
    ],
)
def test_the_facts_of_both_count(model, write, text, expected):
    signs = {"positive": "+", "negative": "-"}
    assert "".join(signs[answer] for answer in model.predict(write(text))) == expected


def test_the_facts_count_in_a_score(model, write):
    (score,) = model.evaluate(write(NEW + ASKED))
    assert score.figures.accuracy == 1


def test_the_facts_are_not_kept(model, write):
    model.predict(write(NEW + ASKED))
    assert model.classify("east(n1)") == "negative"


def test_one_name_for_two_things_is_refused(model, write):
    with pytest.raises(cl.ConceptLearnError, match=r"new.cl.*describes t1.*has_car\(t1, a\)"):
        model.predict(write("has_car(t1, e). color(e, blue). neg(east(t1))."))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("has_car(n1, a). pos(east(n1)).", "a"),
        ("has_car(n1, e). color(a, blue). pos(east(n1)).", "a"),
        ("has_car(n1, e). behind(e, t1). pos(east(t1)).", "t1"),
    ],
)
def test_a_namesake_is_refused_in_any_argument(model, write, text, name):
    with pytest.raises(cl.ConceptLearnError, match=f"describes {name} with"):
        model.predict(write(text))


def test_values_are_shared_in_any_argument(write):
    def items(numbers):
        return "".join(
            f"inside(i{n}, b{n}). made_of({'glass' if n % 2 else 'wood'}, i{n}). kg(i{n}, {n % 3})."
            f" {'pos' if n % 2 else 'neg'}(fragile(b{n})). "
            for n in numbers
        )

    model = cl.loads(items(range(8))).learn("relational")
    assert list(model.predict(write(items([11, 12])))) == ["positive", "negative"]


def test_the_directives_of_a_second_file_run(model, write):
    text = "has_car(n1, e). :- assertz(color(e, red)). pos(east(n1))."
    assert list(model.predict(write(text))) == ["positive"]


@pytest.mark.parametrize(
    ("old", "new", "goals"),
    [
        ("season(summer)", "season(winter)", "season(summer)"),
        ("rate(vat, 20)", "rate(vat, 5)", "rate(vat, R), R > 10"),
        ("tariff(9, high)", "tariff(9, low)", "kg(X, K), tariff(K, high)"),
    ],
)
def test_a_changed_setting_is_refused(write, old, new, goals):
    head = "concept(parcel(kg)). target(price). "
    rules = f":- decision_list(price/2). price(X, dear) :- {goals}. price(_, cheap)."
    model = cl.load_model(write(f"{head}{old}. {rules}", "model.cl"))
    with pytest.raises(cl.ConceptLearnError, match="without the model's"):
        model.predict(write(f"{head}{new}. example(parcel(9), cheap)."))


@pytest.mark.parametrize(
    ("text", "message"),
    [("pos(west(t1)).", "west/1.*east/1"), ("pos(east(t1, t2)).", "east/2.*east/1")],
)
def test_examples_of_another_predicate_are_refused(model, write, text, message):
    with pytest.raises(cl.ConceptLearnError, match=message):
        model.predict(write(text))


def test_another_rule_for_a_known_predicate_is_refused(write):
    model = cl.loads(KNOWN + "bright(C) :- color(C, red).").learn("relational")
    with pytest.raises(cl.ConceptLearnError, match="describes bright/1"):
        model.predict(write(NEW + ASKED + "bright(C) :- color(C, blue)."))


def test_only_the_learned_clauses_answer():
    model = cl.loads(KNOWN + "east(t3).").learn("relational")
    assert model.classify("east(t3)") == "negative"


PORTS = """
concept(buyer(city)). attribute(coastal, [yes, no]).
coastal(buyer(C), V) :- (port(C) -> V = yes ; V = no).
"""
BUYERS = PORTS + "".join(
    f"port(p{n}). example(buyer(p{n}), yes). example(buyer(q{n}), no). " for n in range(6)
)


@pytest.mark.parametrize("learner", ["rules", "naive_bayes", "find_s"])
def test_a_derived_attribute_sees_the_new_facts(write, learner):
    asked = write(PORTS + "port(z). example(buyer(z), yes). example(buyer(y), no).")
    assert list(cl.loads(BUYERS).learn(learner).predict(asked)) == ["yes", "no"]


def test_a_rule_written_by_hand_sees_the_new_facts(write):
    rules = "port(a). :- decision_list(buys/2). buys(X, yes) :- city(X, C), port(C). buys(_, no)."
    model = cl.load_model(write(rules, "model.cl"))
    asked = write("concept(buyer(city)). port(z). pos(buyer(z)). neg(buyer(y)).")
    assert list(model.predict(asked)) == ["yes", "no"]


def test_models_that_derive_differently_are_not_called_equivalent():
    first, same, other = (cl.loads(BUYERS + more).learn("rules") for more in ("", "", "port(z)."))
    assert first.equivalent(same)
    with pytest.raises(cl.ConceptLearnError, match=r"only one has port\(z\)"):
        first.equivalent(other)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("is_a(hexagon, polygon). pos(tile(hexagon)).", "positive"),
        ("is_a(oval, round). pos(tile(oval)).", "negative"),
        ("is_a(circle, round). is_a(circle, polygon). pos(tile(circle)).", "negative"),
    ],
)
def test_links_place_new_values_and_move_no_old_one(write, text, expected):
    space = cl.loads("""
        is_a(square, polygon). is_a(triangle, polygon). is_a(circle, round).
        pos(tile(square)). pos(tile(triangle)). neg(tile(circle)).
    """).learn("candidate_elimination")
    assert list(space.predict(write(text))) == [expected]


def test_a_saved_program_keeps_its_classes(write, tmp_path):
    known = write(
        "red(a). red(b). blue(c). blue(d). positive(no)."
        " example(safe(a), no). example(safe(b), no). example(safe(c), yes). example(safe(d), yes)."
    )
    cl.load(known).learn("relational").save(tmp_path / "model.cl")
    opened = cl.load_model(tmp_path / "model.cl")
    assert list(opened.predict(known)) == ["no", "no", "yes", "yes"]
    assert opened.evaluate(known)["model"].figures.accuracy == 1


def test_classes_under_other_names_are_not_all_negative():
    space = cl.load({"a": ["r", "r", "b"], "c": ["yes", "yes", "no"]}).learn("find_s")
    rows = {"a": ["r", "b"], "c": ["good", "bad"]}
    with pytest.raises(cl.ConceptLearnError, match="--positive"):
        space.evaluate(rows)
    assert space.evaluate(rows, positive="good")["find_s"].figures.accuracy == 1
    assert space.evaluate({"a": ["b"], "c": ["no"]})["find_s"].figures.accuracy == 1


def test_the_clause_space_sees_asserted_facts():
    base = cl.loads(KNOWN + ":- learn(find_s).")
    (answer,) = base.query("assertz(has_car(n1, a)), classify(east(n1), Class)")
    assert answer["Class"] == "positive"


def test_facts_that_the_default_learner_passes_over_are_pointed_out():
    with pytest.warns(UserWarning, match="learn relational"):
        cl.loads("red(a). blue(b). example(safe(a), no). example(safe(b), yes).").learn()


BOXES = """
concept(box(w)). attribute(size, [big, small]). limit(10).
size(box(W), Size) :- limit(L), (W > L -> Size = big ; Size = small).
example(box(12), yes). example(box(15), yes). example(box(9), no). example(box(8), no).
"""


def test_another_setting_is_refused(write):
    with pytest.raises(cl.ConceptLearnError, match=r"limit/1.*limit\(10\)"):
        cl.loads(BOXES).learn("id3").predict(write(BOXES.replace("10", "5")))


def test_a_derived_attribute_follows_the_facts_that_it_calls():
    goal = "gain(size, Old), retract(limit(10)), assertz(limit(5)), gain(size, New)"
    assert list(cl.loads(BOXES).query(goal)) == [{"Old": 1, "New": 0}]


def test_unrelated_facts_do_not_stop_a_comparison():
    first, second = (cl.loads(BUYERS + more).learn("rules") for more in ("", "note(hello)."))
    assert first.equivalent(second)


def test_the_clause_space_follows_the_facts_about_its_examples():
    base = cl.loads(KNOWN + ":- learn(find_s).")
    (answer,) = base.query("retract(color(b, red)), classify(east(t2), Class)")
    assert answer["Class"] == "positive"


def test_a_saved_clause_space_keeps_its_positive_class(write, tmp_path):
    known = write("positive(no). example(f(g(a)), no). example(f(g(b)), yes).")
    cl.load(known).learn("find_s").save(tmp_path / "model.cl")
    assert list(cl.load_model(tmp_path / "model.cl").predict(known)) == ["no", "yes"]


@pytest.mark.parametrize(
    "declared", ["concept(east(train)).", "target(direction).", "positive(positive)."]
)
def test_a_saved_program_reads_examples_with_or_without_names(write, tmp_path, declared):
    known = write(declared + KNOWN, "known.cl")
    cl.load(known).learn("relational").save(tmp_path / "model.cl")
    opened = cl.load_model(tmp_path / "model.cl")
    assert opened.evaluate(known)["model"].figures.accuracy == 1
    assert opened.evaluate(write(NEW + ASKED))["model"].figures.accuracy == 1


def test_clusters_are_not_scored_against_numbers():
    rows = {"x": [1.5, 2.5, 8.5, 9.5], "y": [0.1, 0.2, 0.8, 0.9]}
    clusters = cl.load(rows, target="y", numeric="y").learn("kmeans", k=2)
    with pytest.raises(cl.ConceptLearnError, match="no numbers"):
        clusters.evaluate(rows)


def test_a_saved_session_has_a_program_that_learning_replaces():
    base = cl.loads(KNOWN + ":- learn(relational).")
    again = cl.loads("\n".join(session_lines(base.knowledge)))
    assert list(again.query("east(t1)"))
    assert not list(again.query("learn(relational, [max_literals(1)]), east(t1)"))


@pytest.mark.parametrize("learner", ["rules", "naive_bayes"])
def test_a_saved_session_keeps_a_model_from_a_file(write, tmp_path, learner):
    cl.loads(BUYERS).learn(learner).save(tmp_path / "model.cl")
    session = "\n".join(session_lines(cl.load(tmp_path / "model.cl").knowledge))
    assert cl.load_model(write(session)).classify("buyer(p1)") == "yes"


def test_a_derived_attribute_is_followed_when_all_examples_are_added_later():
    base = cl.loads("""
        attribute(size, [big, small]). limit(10).
        size(box(W), Size) :- limit(L), (W > L -> Size = big ; Size = small).
    """)
    list(base.query("add_example(box(12), yes), add_example(box(9), no)"))
    goal = "gain(size, Old), retract(limit(10)), assertz(limit(5)), gain(size, New)"
    assert list(base.query(goal)) == [{"Old": 1, "New": 0}]


def test_a_setting_is_refused_even_if_it_is_called_with_its_value_known(write):
    fruit = "ripe(apple, autumn). ripe(pear, autumn). ripe(plum, summer). ripe(fig, summer). "
    known = fruit + "season(summer). now(F) :- ripe(F, S), season(S). "
    known += "pos(buy(plum)). pos(buy(fig)). neg(buy(apple)). neg(buy(pear))."
    new = "season(winter). ripe(peach, summer). ripe(kale, winter). neg(buy(peach))."
    with pytest.raises(cl.ConceptLearnError, match="season/1"):
        cl.loads(known).learn("relational").predict(write(new))


def test_a_new_fact_cannot_replace_a_built_in_that_the_model_calls(write):
    known = (
        "tags(a, [y]). tags(b, [z]). tagged(X) :- tags(X, L), member(y, L). pos(g(a)). neg(g(b))."
    )
    with pytest.raises(cl.ConceptLearnError, match="member/2"):
        cl.loads(known).learn("relational").predict(write("tags(n, [y]). member(a, b). pos(g(n))."))


@pytest.mark.parametrize("general", ["warm(red).", "is_a(red, warm).", "odd(3)."])
def test_general_knowledge_about_a_value_is_no_clash(write, general):
    model = cl.loads(KNOWN + "wheels(a, 3). wheels(c, 3).").learn("relational")
    assert list(model.predict(write(NEW + ASKED + general))) == ["positive", "negative"]


def test_a_misspelt_predicate_in_the_second_file_is_pointed_out(write):
    model = cl.loads(KNOWN).learn("relational")
    with pytest.warns(cl.Notice, match="colour/2.*color"):
        model.predict(write("has_car(n1, e). colour(e, red). pos(east(n1))."))


def test_a_model_that_is_loaded_beside_its_source_doubles_no_fact(write, tmp_path):
    base = cl.load(write(KNOWN, "known.cl"))
    base.learn("relational").save(tmp_path / "model.cl")
    load_file(base.knowledge, tmp_path / "model.cl")
    assert list(base.query("has_car(t1, Car)")) == [{"Car": "a"}]
