"""`write/1` and `format/2`. They write to the screen only: a program cannot open a file."""

import re
from collections.abc import Callable, Iterator
from decimal import Context, Decimal

from conceptlearn.logic.arithmetic import apply, evaluate
from conceptlearn.logic.builtins.atoms import (
    character,
    checked_text,
    listed_text,
    need_character,
    text_of,
)
from conceptlearn.logic.builtins.clauses import database_of
from conceptlearn.logic.builtins.lists import check_length
from conceptlearn.logic.exceptions import domain_error, iso_error, need_integer
from conceptlearn.logic.machine import Machine
from conceptlearn.logic.natives import Native, Natives, Rows
from conceptlearn.logic.operators import Operators
from conceptlearn.logic.printing import Style, show
from conceptlearn.logic.terms import NIL, String, Struct, Term, split_list, struct

_DIRECTIVE = re.compile(r"~(\d{1,7}|\*|`.)?(.?)|[^~]+", re.DOTALL)
_EXACT = Context(prec=5_000)
core, library = Natives(), Natives()


def _plain(operators: Operators, term: Term) -> str:
    return show(term, style=Style(quoted=False, spaced=False, operators=operators))


def _quoted(operators: Operators, term: Term) -> str:
    return show(term, style=Style(spaced=False, operators=operators))


def _spaces(_: Operators, size: Term) -> str:
    return " " * check_length(max(need_integer(evaluate(size)), 0))


def _writer(text: Callable[..., str]) -> Native:
    def write(machine: Machine, *terms: Term) -> bool:
        database = database_of(machine)
        database.write(text(database.operators, *terms))
        return True

    return write


def formatted(operators: Operators, template: Term, values: Term = NIL) -> str:
    items, tail = split_list(values)
    waiting, page = iter(items if tail == NIL else [values]), _Page()
    for found in _DIRECTIVE.finditer(listed_text(template)):
        amount, letter = found.groups()
        if letter is None:
            page.add(found[0])
        elif letter == "t":
            page.fills.append((len(page.text), amount[1] if amount and amount[0] == "`" else " "))
        elif letter in ("|", "+"):
            page.stop(_amount(amount, waiting), relative=letter == "+")
        else:
            page.add(_directive(letter, _amount(amount, waiting), waiting, operators))
    if next(waiting, None) is not None:
        raise _format_error("too many arguments")
    return page.text


def _amount(written: str | None, waiting: Iterator[Term]) -> int | None:
    if written == "*":
        return check_length(need_integer(_next(waiting)))
    return int(written) if written and written.isdigit() else None


def _directive(
    letter: str, number: int | None, waiting: Iterator[Term], operators: Operators
) -> str:
    times = 1 if number is None else number
    match letter:
        case "n" | "~":
            return letter.replace("n", "\n") * times
        case "w":
            return _plain(operators, _next(waiting))
        case "q" | "p":
            return _quoted(operators, _next(waiting))
        case "a":
            return text_of(_next(waiting))
        case "s":
            return listed_text(_next(waiting))
        case "i":
            _next(waiting)
            return ""
        case "c":
            return character(_next(waiting)) * times
        case "d" | "D":
            whole = Decimal(need_integer(_next(waiting))).scaleb(-(number or 0), _EXACT)
            return f"{whole:{',' * (letter == 'D')}f}"
        case "e" | "f" | "g":
            value = apply(float, evaluate(_next(waiting)))
            return f"{value:.{6 if number is None else number}{letter}}"
    raise _format_error(f"unknown directive ~{letter}")


class _Page:
    """Text with column stops, which pad it at its fill points."""

    def __init__(self) -> None:
        self.text, self.last_stop = "", 0
        self.fills: list[tuple[int, str]] = []

    def add(self, text: str) -> None:
        self.text = checked_text(self.text + text)
        if "\n" in text:
            self.last_stop, self.fills = 0, []

    def stop(self, column: int | None, relative: bool) -> None:
        here = len(self.text) - self.text.rfind("\n") - 1
        target = self.last_stop + (column or 8) if relative else here if column is None else column
        fills = self.fills or [(len(self.text), " ")]
        share, extra = divmod(max(target - here, 0), len(fills))
        for position, filler in reversed(fills):
            self.text = self.text[:position] + filler * (share + extra) + self.text[position:]
            extra = 0
        self.last_stop, self.fills = max(target, here), []


def _next(waiting: Iterator[Term]) -> Term:
    if (value := next(waiting, None)) is None:
        raise _format_error("too few arguments")
    return value


def _format_error(problem: str) -> Exception:
    return iso_error(struct("format", problem), f"format: {problem}.")


core |= {
    ("nl", 0): _writer(lambda _: "\n"),
    ("put_char", 1): _writer(lambda _, char: need_character(char)),
    ("write", 1): _writer(_plain),
    ("writeq", 1): _writer(_quoted),
}
library |= {
    ("print", 1): _writer(_quoted),
    ("writeln", 1): _writer(lambda operators, term: _plain(operators, term) + "\n"),
    ("tab", 1): _writer(_spaces),
    ("format", 1): _writer(formatted),
    ("format", 2): _writer(formatted),
}


@library("format")
def _format_into(machine: Machine, output: Term, template: Term, values: Term) -> Rows:
    match output:
        case Struct("atom" | "string" as kind, (_,)):
            text = formatted(database_of(machine).operators, template, values)
            return [(struct(kind, text if kind == "atom" else String(text)), template, values)]
    raise domain_error("atom(A) or string(S)", output)
