"""The directives, built-ins and errors that programs for other Prologs count on."""

import pytest

import conceptlearn as cl
from tests.logic.test_solver import disagreements

AS_IN_SWI_PROLOG = r"""
atom_length(abc, foo)
length([a], -1)
atom_codes(abc, foo)
atom_codes(X, foo)
atom_codes(abc, [f(x)])
atom_codes(f(a), L)
atom_codes(abc, "abc"), atom_codes(abc, [a, b, c]), atom_chars(abc, [a|T])
atom_chars(abc, [a, bc|_])
atom_chars(X, [a, 1])
number_codes(a, L)
number_codes(12, foo)
char_code(a, foo)
functor(f(a), f, foo)
arg(-1, f(a), X)
f(a) =.. foo
X =.. [f(a)]
X =.. [Y]
compare(foo, 1, 2)
compare(1, 1, 2)
sub_atom(abc, -1, L, A, S)
sub_atom(abc, B, L, A, f(x))
succ(1, a)
succ(1, -1)
current_predicate(f/a)
atom_number(A, a)
op(1201, xfx, b)
op(1, foo, b)
op(1, xfx, 1)
op(1, xfx, ',')
op(1, xfx, X)
current_op(P, foo, N)
current_op(P, T, 1)
current_op(P, T, mod)
plus(1, 2, X), plus(1, Y, 5), plus(Z, 1, 5)
plus(1, X, Y)
name(X, "12"), name(Y, "1a"), name(ab, L)
X is "a" + [1]
findall(X, n(X), L, [end]), sumlist([1, 2], S)
member(C, [a, 'A', '_', '1', ' ']), member(T, [alpha, alnum, csym, punct, space]), char_type(C, T)
char_type('A', upper(L)), code_type(97, lower(U)), char_type(D, digit(7)), \+ char_type(a, upper)
predicate_property(append(_, _, _), defined), \+ predicate_property(nothing(_), _)
current_prolog_flag(bounded, B)
"""


def answers(program, goal):
    return list(cl.loads(program).query(goal))


def test_answers_and_errors_are_swi_prologs():
    assert disagreements(AS_IN_SWI_PROLOG.strip().splitlines()) == {}


# ISO/IEC 13211-1 and its second corrigendum ask for these. SWI-Prolog only fails.
@pytest.mark.parametrize(
    ("goal", "error"),
    [
        ("findall(_, true, foo)", "type_error(list, foo)"),
        ("bagof(_, true, [a|b])", "type_error(list, [a|b])"),
        ("setof(_, fail, foo)", "type_error(list, foo)"),
        ("sort([a], foo)", "type_error(list, foo)"),
        ("keysort([a-1], [foo])", "type_error(pair, foo)"),
        ("term_variables(a, foo)", "type_error(list, foo)"),
        ("clause(a, 1)", "type_error(callable, 1)"),
        ("atom_length(abc, -1)", "domain_error(not_less_than_zero, -1)"),
    ],
)
def test_a_result_of_the_wrong_type_is_isos_error(goal, error):
    assert answers("a.", f"catch(({goal}, fail), error({error}, _), true)") == [{}]


def test_hints_for_other_compilers_are_passed_over():
    program = """
        :- mode(p(+, -)).
        :- mode p(+, ?), q(-).
        :- public p/2.
        :- meta_predicate q(0).
        :- ensure_loaded(library(lists)).
        :- initialization assertz(p(mode - 1, public)).
        mode(p(+a, -b)).
    """
    assert answers(program, "mode(_M), _M = p(+A, _), p(B - _, _)") == [{"A": "a", "B": "mode"}]


def test_abolished_tables_are_computed_again(capsys):
    answers(":- table t/1.\nt(1) :- write(x).", "t(_), t(_), abolish_all_tables, t(_)")
    assert capsys.readouterr().out == "xx"


def test_double_quotes_change_for_the_rest_of_the_file():
    program = 'p("a").\n:- set_prolog_flag(double_quotes, codes).\np("a").'
    assert answers(program, 'p(X), string("a")') == [{"X": "a"}, {"X": [97]}]


def test_only_the_first_branch_that_holds_is_loaded():
    program = """
        :- if(fail).
            :- op(0, yfx, +).
            :- if(unknown). p(1). :- else. p(2). :- endif.
        :- elif(predicate_property(forall(_, _), _)). p(3).
        :- else. p(4).
        :- endif.
        p(X) :- X is 2 + 3.
    """
    assert answers(program, "p(X)") == [{"X": 3}, {"X": 5}]


@pytest.mark.parametrize("directive", [":- if(true).", ":- else.", ":- endif."])
def test_an_unmatched_conditional_is_an_error_on_its_line(directive):
    with pytest.raises(cl.ConceptLearnError, match=":2:1: "):
        cl.loads(f"a.\n{directive}")


def test_a_program_can_time_itself():
    goal = "statistics(runtime, [_A, _]), statistics(runtime, [_B, _D]), _D =:= _B - _A"
    assert answers("a.", goal) == [{}]
