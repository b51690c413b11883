"""Loops run in fixed memory, runaway queries stop, and unknown predicates get advice."""

import gc
import sys

import pytest

import conceptlearn as cl
from conceptlearn.errors import ConceptLearnError, ResourceError
from tests.support.command import run

LOOPS = {
    "cut": "loop(0) :- !, nl. loop(N) :- M is N - 1, loop(M).",
    "condition": "loop(N) :- ( N =:= 0 -> nl ; M is N - 1, loop(M) ).",
    "index": "loop(0) :- !, nl. loop(N) :- k(_, b), M is N - 1, loop(M). k(1, a). k(2, b).",
    "catch": "loop(0) :- !, nl. loop(N) :- catch(M is N - 1, _, true), loop(M).",
}


@pytest.mark.parametrize("kind", LOOPS)
def test_deterministic_recursion_holds_no_more_objects_as_it_goes(kind):
    kb, counts = cl.loads(LOOPS[kind]), []
    kb.knowledge.database.write = lambda _: counts.append(sys.getallocatedblocks())
    gc.collect()
    assert list(kb.query("loop(10), loop(160000)")) == [{}]
    # The trail is tidied in batches. A leak would hold at least one object for each round.
    assert counts[1] - counts[0] < 160_000


@pytest.mark.parametrize(
    ("flag", "program"),
    [
        ("max_inferences", "go :- go."),
        ("max_inferences", "go :- repeat, fail."),
        ("max_inferences", "go :- why(spin, _). spin :- spin."),
        ("max_objects", "go :- go, true, go."),
        ("max_objects", "go :- findall(f(X), between(1, inf, X), _)."),
        ("max_objects", ":- table n/1. n(0). n(Y) :- n(X), Y is X + 1. go :- n(_)."),
    ],
)
def test_a_runaway_query_names_the_flag_that_stopped_it(flag, program):
    kb = cl.loads(f":- set_prolog_flag({flag}, 30000). {program}")
    with pytest.raises(ResourceError, match=f"{flag} = 30,000"):
        list(kb.query("go"))
    assert list(kb.query("X is 1 + 1")) == [{"X": 2}]


def test_a_resource_error_can_be_caught():
    kb = cl.loads(":- set_prolog_flag(max_inferences, 30000). go :- go.")
    assert list(kb.query("catch(go, error(resource_error(_), _), X = caught)")) == [{"X": "caught"}]


@pytest.mark.parametrize("goal", ["X is 9 ^ 9 ^ 9", "length(L, 10000000000)"])
def test_a_huge_value_is_refused_before_it_is_built(goal):
    with pytest.raises(ResourceError):
        list(cl.loads("a.").query(goal))


@pytest.mark.parametrize(
    ("goal", "advice"),
    [
        ("parnet(a, X)", "Did you mean 'parent'?"),
        ("apend([], [], X)", "Did you mean 'append'?"),
        ("parent(a)", "there is parent/2"),
        ("why(parnet(a, X))", "Did you mean 'parent'?"),
        ("why(parent(a))", "there is parent/2"),
        ("zzz", "declare it dynamic"),
    ],
)
def test_an_unknown_predicate_gets_advice(tmp_path, goal, advice):
    (path := tmp_path / "family.cl").write_text("parent(a, b).")
    status, _, err = run("query", path, goal)
    assert status == 2 and advice in err


@pytest.mark.parametrize("name", ["open(F, write, _)", "shell(F)", "consult(F)", "py_call(F)"])
def test_there_are_no_files_shell_or_python(tmp_path, name):
    with pytest.raises(ConceptLearnError, match="there is no predicate"):
        list(cl.loads("a.").query(f"F = '{(tmp_path / 'x').as_posix()}', {name}"))
