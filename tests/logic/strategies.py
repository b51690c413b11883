"""Generated terms."""

from hypothesis import strategies as st

from conceptlearn.logic.lgg import least_generalizations
from conceptlearn.logic.operators import STANDARD
from conceptlearn.logic.terms import String, Var, make_list, struct
from conceptlearn.model.bias import Bias

VARIABLES = [Var(), Var(), Var()]
HOSTILE = [
    *["", " ", "a b", "O'Hara", "None", "01", "Größe", "größe", ">50K", "_x", "?", ".", "|", "!"],
    *["[]", "{}", "/*", "%", "\\", "\n", "\0", '"', "a.b", "日本", "e\u0301", "\u212b", "ǅ", "²"],
]
operators = st.sampled_from(sorted({*STANDARD.infix, *STANDARD.prefix}))
atoms = st.sampled_from(HOSTILE) | operators | st.text(max_size=3)
numbers = st.integers() | st.floats(allow_nan=False, allow_infinity=False)


def compounds(names, inner):
    arguments = st.lists(inner, min_size=1, max_size=2)
    return st.builds(lambda name, args: struct(name, *args), names, arguments)


def _larger(inner):
    lists = st.builds(make_list, st.lists(inner, max_size=2), st.just("[]") | inner)
    return compounds(operators, inner) | compounds(atoms, inner) | lists


_strings = st.sampled_from(HOSTILE).map(String)
hostile_terms = st.recursive(
    atoms | numbers | _strings | st.sampled_from(VARIABLES), _larger, max_leaves=6
)
# So few symbols that two of these often unify.
small_terms = st.recursive(
    st.sampled_from([*VARIABLES, "a", 1, 1.0]),
    lambda inner: compounds(st.just("f"), inner),
    max_leaves=4,
)


def lgg(left, right):
    """Without a taxonomy there is just one."""
    (only,) = least_generalizations(left, right, Bias())
    return only
