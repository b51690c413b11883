"""Cutting up the tokens that hold many clauses or goals.

The grammar has checked their text, so the patterns here only find where each part ends.
"""

import re
from collections.abc import Callable
from sys import intern
from typing import NamedTuple

from conceptlearn.logic.syntax.literals import unquote
from conceptlearn.logic.syntax.source import Sentence, Source
from conceptlearn.logic.terms import NIL, Indicator, Struct, Term, make_list

_LAYOUT = r"\s*+(?:(?:%[^\n]*+|/\*[\s\S]*?\*/)\s*+)*+"
_QUOTED = r"""(?:'[^'\\]*+(?:(?:\\.|'')[^'\\]*+)*+'|"[^"]*+")"""
# All up to a full stop, which no digit follows.
_TO_THE_END = rf"""[^'".]*+(?:(?:{_QUOTED}|\.\d)[^'".]*+)*+"""
_FACT = re.compile(rf"{_LAYOUT}(\w++)\(({_TO_THE_END})\.")
_RULE = re.compile(rf"{_LAYOUT}((\w++)\([^'{{)]*+{_QUOTED}?\)) :-\s*+({_TO_THE_END})\.")
_BRACKETED = rf"""[(\[](?:[^'")\]]++|{_QUOTED})*+[)\]]"""
_ARGUMENT = re.compile(rf"""{_QUOTED}|[^,\s(\[]++(?:{_BRACKETED})?|{_BRACKETED}""")
# A quoted atom of a rule holds no bracket, so this cannot be found inside one.
_BEFORE_A_COMPOUND = re.compile(r",\s++(?=\w++\()")


class UnreadRule(NamedTuple):
    """A clause such as `risk(X, low) :- age(X, A), A > 30.`, whose term is yet to be built.

    The clauses of a tree repeat a few goals, which need to be read only once each.
    """

    key: Indicator
    head: str
    body: str
    source: Source
    start: int
    end: int

    @property
    def steps(self) -> list[str]:
        """The text of each compound in the body, with the comparisons that follow it."""
        return _BEFORE_A_COMPOUND.split(self.body)


class _GroundTerms(dict[str, Term]):
    """The term for each argument's text. Equal arguments are read once, and share one object."""

    def __init__(self, double_quoted: Callable[[str], Term]) -> None:
        self._double_quoted = double_quoted

    def __missing__(self, text: str) -> Term:
        first, last = text[0], text[-1]
        term: Term = text
        if first in "-0123456789":
            term = float(text) if "." in text else int(text)
        elif last == "'":
            term = unquote(text)
        elif last == ")":
            name, _, inside = text[:-1].partition("(")
            term = Struct(name, self.arguments(inside), True)
        elif last == "]" and text != NIL:
            term = make_list(self.arguments(text[1:-1]))
        elif last == '"':
            term = self._double_quoted(text[1:-1])
        self[text] = term
        return term

    def arguments(self, text: str) -> tuple[Term, ...]:
        return tuple(map(self.__getitem__, _ARGUMENT.findall(text)))


def facts_in(
    source: Source, start: int, end: int, double_quoted: Callable[[str], Term]
) -> list[Sentence]:
    terms = _GroundTerms(double_quoted)
    facts = []
    for found in _FACT.finditer(source.text, start, end):
        fact = Struct(intern(found[1]), terms.arguments(found[2][:-1]), True)
        facts.append(Sentence._make((fact, {}, source, found.start(1), found.end())))
    return facts


def rules_in(source: Source, start: int, end: int) -> list[UnreadRule]:
    return [
        UnreadRule((rule[2], 2), intern(rule[1]), rule[3], source, rule.start(1), rule.end())
        for rule in _RULE.finditer(source.text, start, end)
    ]
