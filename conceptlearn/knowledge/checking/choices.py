"""Finding which of a question's choices an answer means, however it is spelt."""

import re
from collections.abc import Collection
from functools import partial

from conceptlearn.errors import ConceptLearnError, listing, near_miss
from conceptlearn.knowledge.checking.mitchell import RELATIONS
from conceptlearn.model.blocks import Question

_SYMBOLS = RELATIONS | {"\u2260": "\\=", "!=": "\\=", "\\==": "\\=", "\u2227": " and "}
_NEGATION = re.compile(r"\s*(?:\\\+|\u00ac|not\b)\s*(?:\((.*)\)|(.*?))\s*\.?\s*")
_VARIABLE_OR_QUOTED = re.compile(r"'[^']*'|\b[A-Z_]\w*")
_SYMMETRIC = re.compile(r"(\w+)(\\?=)(\w+)")
_TEST = re.compile(r"(.+?)\s*(?:=<|<=|>=|[<>=\u2264\u2265])[^<>=]+")


def choice_meant(question: Question, text: str) -> str:
    choices = [*question.answers, *question.others]
    # Case counts first, because in a literal it tells a variable from a constant.
    spellings = [_conjuncts, _loose]
    if question.variables is not None:
        spellings.insert(0, partial(_literal, question.variables))
    # A whole test, as in `age =< 25`, answers a question that asks only for its attribute.
    readings = [text, test[1]] if (test := _TEST.fullmatch(text)) else [text]
    for reading in readings:
        for spell in spellings:
            wanted = spell(reading)
            if chosen := next((c for c in choices if spell(c) == wanted), None):
                return chosen
    # In a fixed order, so that the hint does not give the answer away.
    hint = _near_choice(question, text, choices) or f" Choose from: {listing(sorted(choices))}."
    raise ConceptLearnError(f"'{text}' is not one of the choices.{hint}")


def _near_choice(question: Question, text: str, choices: list[str]) -> str:
    if question.variables is None:
        return near_miss(text, choices)
    sign, atom = _split_sign(text)
    return near_miss(sign + atom, [c for c in choices if _split_sign(c)[0] == sign])


def _conjuncts(text: str) -> str:
    """Without spaces, quotes or braces, and with the parts between `and`s in one order."""
    for symbol, ours in _SYMBOLS.items():
        text = text.replace(symbol, ours)
    parts = re.split(r"\band\b", text.strip().removesuffix("."))
    return " and ".join(sorted(re.sub(r"[\s'{}]", "", part) for part in parts))


def _loose(text: str) -> str:
    text = re.sub(r"\bexamples?\s*(?=\d)", "", text.casefold())
    return _conjuncts(re.sub(r"(?<=al)ise\b", "ize", text))


def _split_sign(literal: str) -> tuple[str, str]:
    found = _NEGATION.fullmatch(literal)
    return ("\\+ ", found[1] or found[2] or "") if found else ("", literal)


def _literal(bound: Collection[str], text: str) -> str:
    """One spelling for all the literals that differ only in the names of new variables."""
    numbers: dict[str | int, int] = {}

    def rename(found: re.Match[str]) -> str:
        if (name := found[0]) in bound or name.startswith("'"):
            return name
        key = found.start() if name == "_" else name
        return f"_{numbers.setdefault(key, len(numbers))}"

    sign, atom = _split_sign(text)
    atom = _conjuncts(_VARIABLE_OR_QUOTED.sub(rename, atom))
    if sides := _SYMMETRIC.fullmatch(atom):
        is_equal = (sides[2] == "=") != bool(sign)
        return ("=" if is_equal else "\\=").join(sorted([sides[1], sides[3]]))
    return sign + atom
