"""Atoms, strings and numbers as text."""

import math
import re
import sys
from collections.abc import Callable

from conceptlearn.errors import ResourceError
from conceptlearn.logic.exceptions import (
    count_if_bound,
    domain_error,
    instantiation_error,
    iso_error,
    need_integer,
    need_list,
    need_partial_list,
    type_error,
)
from conceptlearn.logic.machine import Machine
from conceptlearn.logic.natives import Native, Natives, Rows
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import (
    CONS,
    NIL,
    String,
    Struct,
    Term,
    Var,
    deref,
    is_struct,
    make_list,
    struct,
    variables,
)

MAX_TEXT_LENGTH = 10_000_000
_NUMBER = re.compile(r"[-+]?[0-9]{1,3000}(\.[0-9]+)?([eE][-+]?[0-9]+)?")
core, library = Natives(), Natives()


def text_of(term: Term, expected: str = "atomic") -> str:
    if type(term := deref(term)) in (Var, Struct):
        raise type_error(expected, term)
    return plain_text(term)


def listed_text(term: Term) -> str:
    """The text of a list of characters or codes, or of anything atomic."""
    if term != NIL and not is_struct(term, CONS, 2):
        return text_of(term)
    items = need_list(term)
    return "".join(character(item) if type(item) is int else text_of(item) for item in items)


def character(code: Term) -> str:
    if not 0 <= (number := need_integer(code)) <= sys.maxunicode or 0xD800 <= number <= 0xDFFF:
        raise type_error("character_code", code)
    return chr(number)


def need_character(term: Term) -> str:
    if type(term) is not str or len(term) != 1:
        raise type_error("character", term)
    return term


def checked_text(text: str) -> str:
    if len(text) > MAX_TEXT_LENGTH:
        raise ResourceError(f"a text passed the limit of {MAX_TEXT_LENGTH:,} characters.")
    return text


def _number_or_none(text: str) -> int | float | None:
    if not (found := _NUMBER.fullmatch(text)):
        return None
    if not any(found.groups()):
        return int(text)
    return number if math.isfinite(number := float(text)) else None


def _number(text: str) -> Term:
    if (number := _number_or_none(text.strip())) is None:
        raise iso_error(struct("syntax_error", "illegal_number"), f"'{text}' is not a number.")
    return number


def _number_or_atom(text: str) -> Term:
    return text if (number := _number_or_none(text)) is None else number


def _converter(read: Callable[[str], Term], write: Callable[[str], Term]) -> Native:
    """A predicate between something atomic and another form of its text, in either direction."""

    def convert(_: Machine, source: Term, other: Term) -> Rows:
        # A number has many spellings, so one that is given is read.
        is_read = type(source) is Var or (read is _number and not variables(other))
        return [(read(listed_text(other)), other) if is_read else (write(text_of(source)),)]

    return convert


def _speller(read: Callable[[str], Term], write: Callable[[str], Term]) -> Native:
    """A converter to a list of characters or codes, which checks both sides as ISO asks."""
    expected = "character" if write is _chars else "character_code"

    def spell(_: Machine, source: Term, letters: Term) -> Rows | bool:
        if read is _number and type(source) not in (Var, int, float):
            raise type_error("number", source)
        if type(letters) is not String:
            _check_letters(need_partial_list(letters), expected)
        if type(source) is Var or (read is _number and not variables(letters)):
            return [(read(listed_text(letters)), letters)]
        text = text_of(source, "atom")
        return [(write(text),)] if variables(letters) else text == listed_text(letters)

    return spell


def _check_letters(letters: list[Term], expected: str) -> None:
    """As in SWI-Prolog, either characters or codes will do, but not a mixture."""
    given = [letter for letter in letters if type(letter) is not Var]
    if given and type(given[0]) is int:
        for code in given:
            character(code)
        return
    for letter in given:
        if type(letter) is not str or len(letter) != 1:
            raise type_error(expected, letter)


def _chars(text: str) -> Term:
    return make_list(text)


def _codes(text: str) -> Term:
    return make_list(map(ord, text))


def _length(_: Machine, atom: Term, length: Term) -> Rows:
    count_if_bound(length)
    return [(len(text_of(atom, "atom")),)]


def _concatenation(make: Callable[[str], Term]) -> Native:
    def concatenate(_: Machine, left: Term, right: Term, whole: Term) -> Rows | bool:
        if type(left) is not Var and type(right) is not Var:
            joined = checked_text(text_of(left) + text_of(right))
            if type(whole) is Var:
                return [(make(joined),)]
            return joined == text_of(whole)
        text = text_of(whole)
        if type(left) is not Var:
            start = text_of(left)
            return text.startswith(start) and [(make(text.removeprefix(start)), whole)]
        if type(right) is not Var:
            end = text_of(right)
            return text.endswith(end) and [(make(text.removesuffix(end)), right, whole)]
        return ((make(text[:n]), make(text[n:]), whole) for n in range(len(text) + 1))

    return concatenate


core |= {
    ("atom_chars", 2): _speller(str, _chars),
    ("atom_codes", 2): _speller(str, _codes),
    ("number_chars", 2): _speller(_number, _chars),
    ("number_codes", 2): _speller(_number, _codes),
    ("atom_length", 2): _length,
    ("atom_concat", 3): _concatenation(str),
}
library |= {
    ("atom_string", 2): _converter(str, String),
    ("number_string", 2): _converter(_number, String),
    ("name", 2): _converter(_number_or_atom, _codes),
    ("string_chars", 2): _converter(String, _chars),
    ("string_codes", 2): _converter(String, _codes),
    ("string_length", 2): core["atom_length", 2],
    ("string_concat", 3): _concatenation(String),
    ("upcase_atom", 2): lambda _, atom, result: [(text_of(atom).upper(),)],
    ("downcase_atom", 2): lambda _, atom, result: [(text_of(atom).lower(),)],
}


@core("char_code")
def _char_code(_: Machine, char: Term, code: Term) -> Rows:
    if type(char) is Var:
        return [(character(code), code)]
    if type(code) is not Var:
        character(code)
    return [(ord(need_character(char)),)]


@library("atom_number")
def _atom_number(_: Machine, atom: Term, number: Term) -> Rows:
    if type(atom) is Var:
        if type(number) not in (int, float):
            raise type_error("number", number)
        return [(text_of(number), number)]
    return [] if (value := _number_or_none(text_of(atom))) is None else [(value,)]


@core("sub_atom")
def _sub_atom(_: Machine, atom: Term, before: Term, length: Term, after: Term, part: Term) -> Rows:
    text = text_of(atom, "atom")
    wanted = None if type(part) is Var else text_of(part, "atom")
    start, size, rest = map(count_if_bound, (before, length, after))
    size = size if wanted is None else len(wanted)
    if start is None and size is not None and rest is not None:
        start = len(text) - size - rest
    for first in range(len(text) + 1) if start is None else [start]:
        room = len(text) - first
        known = room - rest if size is None and rest is not None else size
        for n in range(room + 1) if known is None else [known]:
            if first >= 0 and 0 <= n <= room and wanted in (None, text[first : first + n]):
                yield first, n, room - n, text[first : first + n] if wanted is None else part


@library("atomic_list_concat")
def _joined(machine: Machine, parts: Term, whole: Term) -> Rows:
    return [(checked_text("".join(map(text_of, need_list(parts)))),)]


@library("atomic_list_concat")
def _joined_with(_: Machine, parts: Term, separator: Term, whole: Term) -> Rows:
    if not variables(parts):
        return [(checked_text(text_of(separator).join(map(text_of, need_list(parts)))),)]
    if type(whole) is Var:
        raise instantiation_error()
    if not text_of(separator):
        raise domain_error("non_empty_atom", separator)
    return [(make_list(text_of(whole).split(text_of(separator))), separator, whole)]
