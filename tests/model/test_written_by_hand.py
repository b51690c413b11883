"""Decision lists in the forms that people write, saved and opened again."""

import pytest

import conceptlearn as cl

START = """concept(obj(size, color)). attribute(size, numeric). attribute(color, open([red, blue])).
:- decision_list(kind/2).
"""
ASKED = {"size": [1, 2, 2.5, 4], "color": ["red", "red", "blue", "blue"]}


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("kind(obj(S, red), a) :- S > 1.", "babb"),
        ("kind(X, a) :- size(X, 2.5).", "bbab"),
        ("kind(X, a) :- size(X, 2).", "babb"),
        ("kind(Row, a) :- size(Row, X), X * X > 5, color(Row, blue).", "bbaa"),
        ("kind(X, a) :- color(X, C), cold(C). cold(blue).", "bbaa"),
    ],
)
def test_a_clause_decides_the_same_before_and_after_saving(tmp_path, clause, expected):
    model = cl.loads(f"{START}{clause}\nkind(_, b).").model
    model.save(tmp_path / "m.cl")
    for version in model, cl.load_model(tmp_path / "m.cl"):
        assert "".join(version.predict(ASKED)) == expected


@pytest.mark.parametrize(
    ("clause", "words"),
    [
        ("kind(X, A) :- size(X, A).", "3:1: write the class itself"),
        ("kind(thing(_), a).", "3:6: the first argument is a variable"),
        ("kind(X, a) :- color(X, bleu).", "3:24: .* Did you mean 'blue'"),
        ("kind(X, a) :- size(X, S), tall(S).", "3:27: there is no predicate tall/1"),
    ],
)
def test_a_fault_is_located(clause, words):
    with pytest.raises(cl.ConceptLearnError, match=words):
        cl.loads(START + clause)


@pytest.mark.parametrize(
    ("rule", "notice"),
    [
        ("riks(X, high) :- job(X, nurse).", "Did you mean risk/2"),
        ("risk(X) :- job(X, nurse).", "Did you mean risk/2"),
        ("risk(X, high) :- job(X, Nurse).", "Nurse is a variable"),
    ],
)
def test_a_slip_that_still_parses_is_pointed_out(rule, notice):
    start = "concept(p(job)). attribute(job, [clerk, nurse]). :- decision_list(risk/2). "
    with pytest.warns(cl.Notice, match=notice):
        cl.loads(f"{start}{rule} risk(_, low).")
