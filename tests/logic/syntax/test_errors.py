"""A syntax error says where it is, and what to do."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conceptlearn.logic.syntax import IncompleteInput, ParseError, Source, read_clauses


def error_in(text):
    with pytest.raises(ParseError) as caught:
        read_clauses(Source(text, "pets.cl"))
    return caught.value


@pytest.mark.parametrize(
    ("before", "after", "advice"),
    [
        ("p(X) :- X ", "=> 3.", "Did you mean '>='?"),
        ("p(X) :- X ", "<= 3.", "Did you mean '=<'?"),
        ("p :- a ", "and b.", "Did you mean ','?"),
        ("pos", "(obj(a, b).", "Add ')'"),
        ("p(", "[a, b).", "Add ']'"),
        ("p(a)", ").", "closes nothing"),
        ("p(dark ", "red).", "comma"),
        ("p(a, ", ", b).", "missing"),
        ("p(", "'red).", "quote"),
        ("p(", "\u2018red\u2019).", "straight"),
        ("p(", r"'\q').", "escape"),
        ("", "Pos(a).", "small letter"),
        ("pos ", "(a).", "remove the space"),
        ("p(a)", "\np(b).", "full stop"),
        ("p(a)", "", "full stop"),
        ("p :- a = b ", "= c.", "brackets"),
        ("p. ", "/* note", "*/"),
    ],
)
def test_an_error_has_place_caret_and_advice(before, after, advice):
    message, line, caret = str(error_in(f"% Pets.\nok.\n{before}{after}")).splitlines()
    assert message.startswith(f"pets.cl:3:{len(before) + 1}: ")
    assert advice in message
    assert line[: caret.index("^")].lstrip() == before


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_kind_of_line_end_counts_once(newline):
    assert error_in(newline.join(["a.", "b.", "c d."])).location[1:3] == (3, 3)


def test_the_caret_finds_its_place_in_a_long_line():
    _, line, caret = str(error_in(f"p({'a, ' * 500}b here).")).splitlines()
    assert line[caret.index("^") :].startswith("here")
    assert len(line) < 200


@pytest.mark.parametrize(("text", "unfinished"), [("p(a,", True), ("p :-", True), ("p).", False)])
def test_unfinished_text_is_told_from_wrong_text(text, unfinished):
    assert isinstance(error_in(text), IncompleteInput) == unfinished


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"()[]{},|'\"\\-. aX1\n", "f(", ":-", "0'", "0x", "-("])))
def test_any_text_is_read_or_refused_with_a_place(tokens):
    try:
        read_clauses(Source("".join(tokens) + " .", "pets.cl"))
    except ParseError as error:
        assert 1 <= error.location.line <= tokens.count("\n") + 1
