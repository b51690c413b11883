"""Grouping a flat run of operands and operators into one term, by priority."""

from collections.abc import Sequence
from typing import NamedTuple

from conceptlearn.errors import near_miss
from conceptlearn.logic.operators import TERM_PRIORITY, Operator, Operators
from conceptlearn.logic.terms import Term, struct

# What people write from other languages, and what this one calls it.
_MISTAKEN = {"<=": "=<", "=>": ">=", "!": "\\==", "<>": "\\==", "&&": ",", "and": ",", "or": ";"}


class Item(NamedTuple):
    """An operand or operator, with the text that it spans.

    `word` is set for a bare atom, which may be an operator. `as_infix` is the other reading of
    `-1` or `-(a)`, for when it follows an operand.
    """

    term: Term
    start: int
    end: int
    word: str = ""
    as_infix: tuple[str, Term] | None = None


class Misplaced(Exception):
    """An item that cannot stand where it does."""

    def __init__(self, message: str, offset: int, previous: Item | None = None) -> None:
        self.message, self.offset, self.previous = message, offset, previous


# An operator that has yet to get its right operand: its name, its priorities and its left operand.
type _Waiting = tuple[str, Operator, tuple[Term, ...]]


def group(items: Sequence[Item], operators: Operators) -> Term:
    if len(items) == 1 and items[0].word not in (",", "|"):
        return items[0].term
    prefix, infix, postfix = operators.prefix, operators.infix, operators.postfix
    waiting: list[_Waiting] = []
    operand: Term | None = None
    for position, item in enumerate(items):
        if operand is None:
            if item.word in prefix and _has_operand(items, position, operators):
                waiting.append((item.word, prefix[item.word], ()))
            elif item.word in (",", "|"):
                raise Misplaced(f"a term is missing before this '{item.word}'.", item.start)
            else:
                operand = item.term
            continue
        if item.word in postfix and not (
            item.word in infix and _has_operand(items, position, operators)
        ):
            operand = struct(item.word, _reduce(waiting, operand, postfix[item.word], item.start))
            continue
        name, right = item.as_infix or (";" if item.word == "|" else item.word, None)
        if name not in infix:
            raise _no_operator(item, items[position - 1], operators)
        left = _reduce(waiting, operand, infix[name], item.start)
        waiting.append((name, infix[name], (left,)))
        operand = right
    if operand is None:
        raise Misplaced(f"a term is missing after this '{items[-1].word}'.", items[-1].start)
    return _reduce(waiting, operand, Operator(TERM_PRIORITY + 1, TERM_PRIORITY, 0), 0)


def _has_operand(items: Sequence[Item], position: int, operators: Operators) -> bool:
    """Whether an operand follows an operator. In `- = x` none does, so `-` is an atom."""
    following = items[position + 1 : position + 3]
    if not following or following[0].word in (",", "|"):
        return False
    word = following[0].word
    return word not in operators.infix or word in operators.prefix or len(following) == 1


def _reduce(waiting: list[_Waiting], operand: Term, arriving: Operator, offset: int) -> Term:
    """Apply the waiting operators that bind tighter than the one arriving."""
    while waiting:
        name, operator, left = waiting[-1]
        if operator.priority <= arriving.left:
            waiting.pop()
            operand = struct(name, *left, operand)
        elif arriving.priority <= operator.right:
            break
        else:
            advice = "Is a full stop missing before it?" if name == ":-" else "Add brackets."
            raise Misplaced(f"this operator cannot follow '{name}'. {advice}", offset)
    return operand


def _no_operator(item: Item, previous: Item, operators: Operators) -> Misplaced:
    if item.word in _MISTAKEN:
        advice = f" Did you mean '{_MISTAKEN[item.word]}'?"
    elif item.word == ".":
        advice = " Put a space or a new line after a full stop."
    elif item.word and not item.word[0].isalpha():
        advice = near_miss(item.word, operators.infix)
        advice = advice or " If it is part of a value, put that in quotes."
    else:
        message = "a comma or an operator is missing here. A value with spaces needs quotes."
        return Misplaced(message, item.start, previous)
    return Misplaced(f"'{item.word}' is not an operator.{advice}", item.start)
