"""Exports give the class that `predict` gives, on missing, unseen and awkward values too."""

from random import Random

import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import conceptlearn as cl
from tests.output.export.runners import run_in_swipl, run_in_sympy
from tests.support.brute_force import problems, term
from tests.support.tables import AWKWARD_NAMES, AWKWARD_VALUES, instance, random_table, tables


@pytest.mark.parametrize("awkward", [False, True])
def test_swi_prolog_agrees_with_predict_on_random_trees(tmp_path, awkward):
    jobs, expected = [], []
    for seed in range(40):
        table = random_table(Random(seed), awkward)
        model = cl.loads(table.text).learn("id3")
        jobs.append((model.export("prolog"), "label", list(map(instance, table.all_rows))))
        expected.append([[label] for label in model.predict(table.frame(table.all_rows))])
    assert run_in_swipl(tmp_path, jobs) == expected


@settings(max_examples=6, phases=[Phase.generate])
@given(batch=st.lists(problems(), min_size=8, max_size=8))
def test_swi_prolog_gives_the_verdicts_of_a_version_space(tmp_path_factory, batch):
    jobs, expected = [], []
    for problem in (problem for problem in batch if problem.consistent):
        program = cl.loads(problem.text).learn("candidate_elimination").export("prolog")
        jobs.append((program, "class", list(map(term, problem.instances))))
        expected.append([[problem.verdict(x)] for x in problem.instances])
    assert run_in_swipl(tmp_path_factory.mktemp("spaces"), jobs) == expected


@settings(max_examples=20)
@given(st.one_of(tables(), tables(awkward=True)))
def test_exactly_the_predicted_class_has_a_true_sympy_formula(table):
    model = cl.loads(table.text).learn("id3")
    frame = table.frame(table.all_rows)
    answers = run_in_sympy(model.export("sympy"), model.classes, frame.to_dicts())
    assert answers == [[label] for label in model.predict(frame)]


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_awkward_values_in_a_frame_are_exported_as_themselves(tmp_path, name):
    frame = pl.DataFrame({name: AWKWARD_VALUES, "label": AWKWARD_VALUES[::-1]})
    model, expected = cl.load(frame).learn("id3"), [[label] for label in frame["label"]]
    job = model.export("prolog"), "label", [instance([value]) for value in AWKWARD_VALUES]
    assert run_in_swipl(tmp_path, [job]) == [expected]
    assert run_in_sympy(model.export("sympy"), model.classes, frame.to_dicts()) == expected


def test_columns_with_like_names_stay_distinct(tmp_path):
    frame = pl.DataFrame({"a b": list("xxyy"), "a-b": list("xyxy"), "label": list("pqrs")})
    model, expected = cl.load(frame).learn("id3"), [["p"], ["q"], ["r"], ["s"]]
    job = model.export("prolog"), "label", list(map(instance, frame.drop("label").rows()))
    assert run_in_swipl(tmp_path, [job]) == [expected]
    assert run_in_sympy(model.export("sympy"), model.classes, frame.to_dicts()) == expected


def test_an_unknown_language_is_refused_with_a_suggestion():
    with pytest.raises(cl.ConceptLearnError, match="Did you mean 'prolog'"):
        cl.loads("pos(o(a)). neg(o(b)).").learn("id3").export("prolg")
