"""`char_type/2` and `code_type/2`, with which grammars read text."""

from collections.abc import Callable
from functools import partial
from string import digits

from conceptlearn.logic.builtins.atoms import character, need_character
from conceptlearn.logic.exceptions import domain_error
from conceptlearn.logic.machine import Machine
from conceptlearn.logic.natives import Natives, Rows
from conceptlearn.logic.terms import Term, Var, indicator, struct

core, library = Natives(), Natives()

_CLASSES: dict[str, Callable[[str], bool]] = {
    "alnum": str.isalnum,
    "alpha": str.isalpha,
    "csym": lambda char: char.isalnum() or char == "_",
    "csymf": lambda char: char.isalpha() or char == "_",
    "digit": digits.__contains__,
    "space": " \t\n\v\f\r".__contains__,
    "white": " \t".__contains__,
    "punct": lambda char: char.isprintable() and not (char.isalnum() or char == " "),
    "upper": str.isupper,
    "lower": str.islower,
}
_KINDS = {*((name, 0) for name in _CLASSES), ("digit", 1), ("upper", 1), ("lower", 1)}
_ASCII = [chr(code) for code in range(128)]


def _classify(spell: Callable[[str], Term], _: Machine, given: Term, kind: Term) -> Rows:
    if (key := indicator(kind)) is None or key not in _KINDS:
        raise domain_error("char_type", kind)
    name, arity = key
    if type(given) is Var:
        candidates = _ASCII
    else:
        candidates = [character(given) if type(given) is int else need_character(given)]

    def row(char: str) -> tuple[Term, Term]:
        found = spell(char) if type(given) is Var else given
        if not arity:
            return found, name
        return found, struct(name, int(char) if name == "digit" else spell(char.swapcase()[0]))

    return [row(char) for char in candidates if _CLASSES[name](char)]


library |= {("char_type", 2): partial(_classify, str), ("code_type", 2): partial(_classify, ord)}
