"""Terms as Python values."""

from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.exceptions import need_list
from conceptlearn.logic.printing import brief
from conceptlearn.logic.terms import (
    CONS,
    NIL,
    String,
    Struct,
    Term,
    arguments,
    deref,
    is_struct,
    resolve,
    split_list,
)

# Lists within lists are converted this deep, and stay terms below that.
MAX_LIST_DEPTH = 50


def to_python(term: Term, depth: int = 0) -> object:
    """Atoms and strings become text, and lists become lists. Any other term stays as it is."""
    if (term == NIL or is_struct(term, CONS, 2)) and depth < MAX_LIST_DEPTH:
        items, tail = split_list(term)
        if tail == NIL:
            return [to_python(item, depth + 1) for item in items]
    return term.text if type(term) is String else term


def option_value(term: Term) -> object:
    """Like `to_python`, but a list of `Name-Value` pairs becomes a dict."""
    items, tail = split_list(term)
    if tail == NIL and items and all(is_struct(item, "-", 2) for item in items):
        return {key: to_python(value) for key, value in map(arguments, items)}
    return to_python(term)


def options_from(options: Term) -> dict[str, object]:
    """Read a list such as `[max_depth(3), criterion = gini]`."""
    given = {}
    for option in need_list(resolve(options)):
        match deref(option):
            case Struct("=", (str(name), value)) | Struct(name, (value,)):
                given[name] = option_value(value)
            case _:
                raise ConceptLearnError(f"write an option as name(Value), not as {brief(option)}.")
    return given
