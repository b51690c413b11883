"""The answers to queries, as text and as JSON."""

from collections.abc import Mapping

from conceptlearn.logic.operators import INFIX
from conceptlearn.logic.printing import name_variables, show
from conceptlearn.logic.terms import Struct, Term, Var, is_number


def answer_text(bindings: Mapping[str, Term]) -> str:
    """`X = a, Y = f(_)`. A variable that is still free stands under its own name."""
    free: dict[Var, str] = {}
    shown = {}
    for name, value in bindings.items():
        if type(value) is Var and value not in free:
            free[value] = name
        else:
            shown[name] = value
    names = name_variables(Struct("values", tuple(bindings.values())), free, taken=bindings)
    priority = INFIX["="].right
    parts = [f"{name} = {show(value, names, priority=priority)}" for name, value in shown.items()]
    return ", ".join(parts) or "true"


def answer_json(bindings: Mapping[str, Term]) -> dict[str, object]:
    return {name: value if is_number(value) else show(value) for name, value in bindings.items()}
