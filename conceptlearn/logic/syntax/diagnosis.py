"""Naming the cause of a syntax error."""

from collections.abc import Iterable
from itertools import takewhile

import numpy as np
from lark import Token, UnexpectedCharacters

from conceptlearn.errors import ResourceError
from conceptlearn.logic.syntax.precedence import Misplaced
from conceptlearn.logic.syntax.source import IncompleteInput, ParseError, Source

MAX_NESTING = 200_000
_CURLY_QUOTES = "\u2018\u2019\u201a\u201c\u201d\u201e\u00b4`"
_CLOSERS = {"FUNCTOR": ")", "OPEN_GROUP": ")", "OPEN_LIST": "]", "OPEN_SET": "}"}
_BRACKETS = b"([{}])"
_NOT_BRACKETS = bytes(range(256)).translate(None, _BRACKETS)
_DEPTH_STEPS = bytes.maketrans(_BRACKETS, np.array([1, 1, 1, -1, -1, -1], np.int8).tobytes())
_NO_FULL_STOP = "a full stop is missing at the end of this clause."


class NoFullStop(IncompleteInput):
    """Text that lacks nothing else."""


def check_nesting(source: Source) -> None:
    if sum(map(source.text.count, "([{")) > MAX_NESTING:
        characters = source.text.encode("ascii", "replace")
        steps = np.frombuffer(characters.translate(_DEPTH_STEPS, _NOT_BRACKETS), np.int8)
        depths = np.cumsum(steps)
        if depths.max() > MAX_NESTING:
            brackets = np.flatnonzero(np.isin(np.frombuffer(characters, np.uint8), list(_BRACKETS)))
            where = source.locate(int(brackets[np.argmax(depths > MAX_NESTING)]))
            raise ResourceError(f"brackets may nest {MAX_NESTING:,} deep. Use a list.", where)


def bad_character(source: Source, error: UnexpectedCharacters) -> ParseError:
    offset = error.pos_in_stream or 0
    char, where = source.text[offset], source.locate(offset)
    if source.text.startswith("/*", offset):
        return IncompleteInput("this comment is never closed. End it with */.", where)
    if char in "'\"":
        message = f"this quote is not closed on its line. Inside quotes, write \\{char} for one."
    elif char in _CURLY_QUOTES:
        message = "this is a curly quote, as word processors type. Use a straight one: '."
    else:
        message = f"the character {char!r} may stand only inside quotes."
    return ParseError(message, where)


def bad_token(source: Source, token: Token, tokens: Iterable[Token]) -> ParseError:
    end = len(source.text) if token.type == "$END" else token.start_pos or 0
    unclosed = _unclosed(tokens, end)
    if token.type == "$END" and not unclosed:
        return NoFullStop(_NO_FULL_STOP, source.locate(token.end_pos or 0))
    if unclosed and token != (closer := _CLOSERS[unclosed[-1].type]):
        kind = IncompleteInput if token.type == "$END" else ParseError
        where = source.locate((unclosed[-1].end_pos or 0) - 1)
        return kind(f"this bracket is never closed. Add '{closer}'.", where)
    if unclosed:
        message = "there is nothing in these brackets. Fill them, or leave them out."
    elif token.type == "END":
        message = "there is no clause before this full stop. Remove it."
    else:
        message = f"this '{token}' closes nothing. Remove it, or add its opening bracket."
    return ParseError(message, source.locate(token.start_pos or 0))


def misplaced(source: Source, error: Misplaced) -> ParseError:
    where, previous = source.locate(error.offset), error.previous
    if previous and where.column == 1:
        return ParseError(_NO_FULL_STOP, source.locate(previous.end))
    if previous and previous.word and source.text[error.offset] == "(":
        return ParseError(f"remove the space between '{previous.word}' and '('.", where)
    return ParseError(error.message, where)


def _unclosed(tokens: Iterable[Token], end: int) -> list[Token]:
    brackets: list[Token] = []
    for token in takewhile(lambda token: (token.start_pos or 0) < end, tokens):
        if token.type in _CLOSERS:
            brackets.append(token)
        elif token in _CLOSERS.values():
            brackets.pop()
    return brackets
