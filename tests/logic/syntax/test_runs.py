"""Clauses that the grammar takes many at a time mean what each means alone."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conceptlearn.logic.syntax import ParseError, Source, read_clauses
from conceptlearn.logic.syntax.notation import Notation
from conceptlearn.logic.syntax.reader import read_each
from tests.support.prolog import parts, prolog_terms

CONSTANTS = [
    *("a", "größe", "mod", "dynamic", "?", "[]", "0", "-7", "007", "2.50", "-1.0e-7", "9" * 40),
    *("''", "'A b'", "'it''s'", r"'a\'b\\'", r"'\x41\'", "'a). b(c'", "'x, y(z'", "'% /*'"),
    *("'{a}]'", "'\"'", '""', '"it\'s, (a)."', '"a""b"', "0'.", "1e3", "0xff"),
]
constants = st.sampled_from(CONSTANTS)
commas = st.sampled_from([",", ", ", ",\n    "])
gaps = st.sampled_from([" ", "\n", "% it's a(b).\n", " /* a(b). ' */ ", "\n\n% a\n% b\n"])


def listed(form, items):
    return st.builds(lambda own, comma: form.format(comma.join(own)), items, commas)


def some(items):
    return st.lists(items, min_size=1, max_size=3)


nested = listed("g({})", some(constants)) | listed("[{}]", some(constants))
facts = listed("f({}).", some(constants | nested))
values = constants | st.sampled_from(["A", "_"])
goals = (
    st.builds("a(X, {})".format, values | listed("{{{}}}", some(values)))
    | st.builds("A {} {}".format, st.sampled_from(["=<", ">", "@>=", "\\=="]), values)
).filter(lambda goal: not goal.endswith("?"))
rules = st.builds("c(X, {}) :- {}.".format, constants, listed("{}", some(goals)))
others = st.sampled_from(["X = 0'. + f(a).", "a :- X =.. f(b).", "a :- f(b)."])


def described(sentence):
    return parts(sentence.term), list(sentence.names), sentence.text


def taken_in_runs(text):
    taken = []
    read_each(Source(text, "t"), Notation(), lambda _: None, taken.extend)
    return len(taken)


@settings(max_examples=300)
@given(st.lists(st.tuples(gaps, facts | rules | others), max_size=5))
def test_clauses_read_together_as_they_do_alone(clauses):
    together = read_clauses(Source("first." + "".join(map("".join, clauses)), "t"))
    alone = [read_clauses(Source(clause, "t"))[0] for _, clause in clauses]
    assert list(map(described, together[1:])) == list(map(described, alone))


def test_facts_read_as_in_swi_prolog():
    texts = [f"f({own}, g({own}, 1), [{own}])" for own in CONSTANTS]
    sentences = read_clauses(Source("first.\n" + ".\n".join(texts) + ".", "t"))
    assert [parts(sentence.term) for sentence in sentences[1:]] == prolog_terms(texts)


def test_ordinary_facts_and_rules_are_taken_in_runs():
    text = "first. f(a, 'B c', -2.5, [d], g(1)). % e\nc(X, no) :- a(X, {p, q}), b(X, B), B > 1."
    assert taken_in_runs(text) == 2


def test_facts_follow_the_flag_for_double_quotes():
    text = 'f("a"). f("a"). :- set_prolog_flag(double_quotes, atom). f("a").'
    _, before, _, after = read_clauses(Source(text, "t"))
    assert (parts(before.term)[1], parts(after.term)[1]) == (("string", "a"), ("atom", "a"))


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("f(a).\nf(b).\nf(c,).\nf(d).", (3, 4)),
        ("f(a).\nf(b)\nf(c).", (2, 5)),
        ("f(a).\nf([b)).", (2, 3)),
        ("f(a).\nc(X, no) :- a(X, b), .", (2, 20)),
        (":- op(0, xfx, >).\nc(X, no) :-\n  a(X, A), A > 1.", (3, 14)),
    ],
)
def test_a_fault_among_them_is_found_where_it_is(text, place):
    with pytest.raises(ParseError) as raised:
        read_clauses(Source(text, "t"))
    assert (raised.value.location.line, raised.value.location.column) == place
