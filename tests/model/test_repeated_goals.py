"""A goal that many clauses repeat means in each what it would mean there alone."""

import warnings

from hypothesis import given, settings
from hypothesis import strategies as st

import conceptlearn as cl
from conceptlearn.errors import ConceptLearnError

START = """concept(row(colour, size, age)).
attribute(colour, open([red, blue])). attribute(size, numeric). attribute(age, numeric).
attribute(class, [yes, no]). isa(red, warm).
:- decision_list(class/2).
"""
STEPS = [
    *("colour(X, red)", "colour(X, {red, blue})", "colour(X, green)", "colour(X, warm)"),
    *("colour(X, C), C \\== red", "colour(Y, red)", "missing(X, age)", "size(X, big)"),
    *("size(X, A), A > 1", "age(X, A), A > 1", "age(X, B), B =< 5", "size(X, A)", "A < 9"),
]
bodies = st.lists(st.sampled_from(STEPS), min_size=1, max_size=3).map(", ".join)
labels = st.sampled_from(["yes", "no"] * 5 + ["maybe"])


def opened(clauses, neck):
    text = START + "".join(f"class(X, {label}){neck}{body}.\n" for label, body in clauses)
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        try:
            rules = str(cl.loads(text).model)
        except ConceptLearnError as error:
            return error.message, error.location.line, error.location.column
    return rules, [str(notice.message) for notice in notices]


@settings(max_examples=150)
@given(st.lists(st.tuples(labels, bodies), min_size=1, max_size=4))
def test_the_layout_of_saved_models_changes_no_meaning(clauses):
    assert opened(clauses, " :- ") == opened(clauses, ":-  ")
