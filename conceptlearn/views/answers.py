"""The answers to queries, as text and as JSON."""

from collections.abc import Mapping

from conceptlearn.logic.operators import INFIX
from conceptlearn.logic.printing import name_variables, show
from conceptlearn.logic.terms import Struct, Term, Var, is_number


def answer_text(bindings: Mapping[str, Term]) -> str:
    """`X = a, Y = f(_)`. A variable that is still free stands under its own name."""
    own = {value: name for name, value in reversed(list(bindings.items())) if type(value) is Var}
    names = name_variables(Struct("values", tuple(bindings.values())), own, taken=bindings)
    shown = (
        (name, value)
        for name, value in bindings.items()
        if type(value) is not Var or own[value] != name
    )
    return (
        ", ".join(
            f"{name} = {show(value, names, priority=INFIX['='].right)}" for name, value in shown
        )
        or "true"
    )


def answer_json(bindings: Mapping[str, Term]) -> dict[str, object]:
    return {name: value if is_number(value) else show(value) for name, value in bindings.items()}
