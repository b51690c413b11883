"""The grammar, and the terms that its rules build."""

import threading
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from conceptlearn.logic.operators import INFIX
from conceptlearn.logic.syntax import diagnosis
from conceptlearn.logic.syntax.literals import number_value, unquote
from conceptlearn.logic.syntax.precedence import Item, Misplaced, group
from conceptlearn.logic.syntax.source import ParseError, Sentence, Source
from conceptlearn.logic.terms import NIL, String, Term, Var, is_struct, make_list, struct
from conceptlearn.parallel import collector_paused

_one_parse_at_a_time = threading.Lock()


def read_clauses(source: Source) -> list[Sentence]:
    diagnosis.check_nesting(source)
    with _one_parse_at_a_time, collector_paused():
        parser, builder = _parser()
        builder.source, builder.names = source, {}
        try:
            sentences: Any = parser.parse(source.text)
        except UnexpectedCharacters as error:
            raise diagnosis.bad_character(source, error) from None
        except UnexpectedToken as error:
            raise diagnosis.bad_token(source, error.token, parser.lex(source.text)) from None
        except Misplaced as error:
            raise diagnosis.misplaced(source, error) from None
    return list(sentences)


def read_goal(text: str, name: str = "goal") -> Sentence:
    """Read one term, with or without `?-` and a full stop."""
    source = Source(text, name)
    try:
        sentences = read_clauses(source)
    except diagnosis.NoFullStop:
        sentences = read_clauses(Source(text + "\n.", name))
    if len(sentences) != 1:
        message = "write exactly one goal. Join several with commas."
        raise ParseError(message, source.locate(sentences[1].start if sentences else 0))
    (goal,) = sentences
    return goal._replace(term=goal.term.args[0]) if is_struct(goal.term, "?-", 1) else goal


def read_term(text: str) -> Term:
    return read_goal(text).term


def _offsets(token: Token) -> tuple[int, int]:
    return token.start_pos or 0, token.end_pos or 0


def _is_variable(name: str) -> bool:
    return name[0] == "_" or name[0].isupper()


@lru_cache(maxsize=10_000)
def _constant(text: str) -> Term:
    """Equal values in a large file share one object."""
    return number_value(text) if text[0] in "-0123456789" else text


class _Builder(Transformer[Token, Any]):
    """lark calls the method named for each token or rule as soon as it is read."""

    source: Source
    names: dict[str, Var]

    def start(self, sentences: list[Sentence]) -> list[Sentence]:
        return sentences

    def clause(self, parts: list[Any]) -> Sentence:
        items, stop = parts
        names, self.names = self.names, {}
        return Sentence(group(items), names, self.source, items[0].start, stop.end_pos)

    def items(self, parts: list[Any]) -> list[Item]:
        items: list[Item] = parts[0] if len(parts) == 2 else []
        items += parts[-1] if isinstance(parts[-1], list) else parts[-1:]
        return items

    def compound(self, parts: list[Any]) -> Item:
        functor, items = parts
        name, start = functor[:-1], functor.start_pos
        if _is_variable(name):
            message = f"a name before '(' starts with a small letter, or has quotes: '{name}'."
            raise Misplaced(message, start)
        args = _arguments(items)
        as_infix = (name, group(items)) if name in INFIX else None
        name = self._text(name, start) if name[0] == "'" else name
        return Item(struct(name, *args), start, items[-1].end + 1, "", as_infix)

    def group(self, parts: list[Any]) -> Item:
        opening, items = parts
        return Item(group(items), opening.start_pos, items[-1].end + 1)

    def braces(self, parts: list[Any]) -> Item:
        opening, items = parts
        if not items:
            return Item("{}", opening.start_pos, opening.end_pos + 1)
        return Item(struct("{}", group(items)), opening.start_pos, items[-1].end + 1)

    def sequence(self, parts: list[Any]) -> Item:
        opening, items = parts
        if not items:
            return Item(NIL, opening.start_pos, opening.end_pos + 1)
        bar = next((n for n, item in enumerate(items[1:-1], 1) if item.word == "|"), len(items))
        tail = group(items[bar + 1 :]) if bar < len(items) else NIL
        return Item(make_list(_arguments(items[:bar]), tail), opening.start_pos, items[-1].end + 1)

    def FLAT(self, token: Token) -> list[Item]:
        items, start = list[Item](), token.start_pos or 0
        for text in token.value[:-1].split("),"):
            name, _, inside = text.lstrip().partition("(")
            args = map(self._plain, inside.replace(" ", "").split(","))
            end = start + len(text) + 1
            items += (Item(struct(name, *args), start, end), Item(",", end, end + 1, ","))
            start = end + 1
        return items[:-1]

    def NAME(self, token: Token) -> Item:
        term = self._plain(token.value)
        return Item(term, *_offsets(token), term if type(term) is str else "")

    def _plain(self, text: str) -> Term:
        if text in self.names:
            return self.names[text]
        if _is_variable(text):
            return Var() if text == "_" else self.names.setdefault(text, Var())
        return _constant(text)

    def SYMBOL(self, token: Token) -> Item:
        return Item(token.value, *_offsets(token), token.value)

    PUNCTUATION = SYMBOL

    def QUOTED(self, token: Token) -> Item:
        start, end = _offsets(token)
        return Item(self._text(token.value, start), start, end)

    def STRING(self, token: Token) -> Item:
        start, end = _offsets(token)
        return Item(String(self._text(token.value, start)), start, end)

    def NUMBER(self, token: Token) -> Item:
        start, end = _offsets(token)
        try:
            value = number_value(token.value)
        except ValueError as error:
            raise Misplaced(str(error), start) from None
        return Item(value, start, end, "", ("-", -value) if token[0] == "-" else None)

    def _text(self, quoted: str, start: int) -> str:
        try:
            return unquote(quoted)
        except ValueError as error:
            raise Misplaced(str(error), start) from None


def _arguments(items: list[Item]) -> list[Term]:
    args, start = [], 0
    for position, item in enumerate(items):
        if item.word == "," and start < position < len(items) - 1:
            args.append(group(items[start:position]))
            start = position + 1
    return [*args, group(items[start:])]


@cache
def _parser() -> tuple[Lark, _Builder]:
    grammar = files("conceptlearn.grammars").joinpath("conceptlearn.lark").read_text("utf-8")
    builder = _Builder()
    return Lark(grammar, parser="lalr", lexer="basic", transformer=builder), builder
