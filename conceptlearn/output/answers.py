"""The answers to queries, as text and as JSON."""

from collections.abc import Mapping

from conceptlearn.logic.operators import STANDARD, Operators
from conceptlearn.logic.printing import Style, name_variables, show
from conceptlearn.logic.terms import Struct, Term, Var, is_number


def answer_text(bindings: Mapping[str, Term], operators: Operators = STANDARD) -> str:
    """`X = a, Y = f(_)`. A variable that is still free stands under its own name."""
    free: dict[Var, str] = {}
    shown = {}
    for name, value in bindings.items():
        if type(value) is Var and value not in free:
            free[value] = name
        else:
            shown[name] = value
    names = name_variables(Struct("values", tuple(bindings.values())), free, taken=bindings)
    style, priority = Style(operators=operators), STANDARD.infix["="].right
    parts = [f"{name} = {show(value, names, style, priority)}" for name, value in shown.items()]
    return ", ".join(parts) or "true"


def answer_json(bindings: Mapping[str, Term], operators: Operators = STANDARD) -> dict[str, object]:
    style = Style(operators=operators)
    return {name: v if is_number(v) else show(v, style=style) for name, v in bindings.items()}
