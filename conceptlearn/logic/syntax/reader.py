"""The grammar, and the terms that its rules build."""

import threading
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from conceptlearn.logic.operators import STANDARD, Declaration, Operators
from conceptlearn.logic.syntax import diagnosis
from conceptlearn.logic.syntax.literals import number_value, unquote
from conceptlearn.logic.syntax.notation import Notation
from conceptlearn.logic.syntax.precedence import Item, Misplaced, group
from conceptlearn.logic.syntax.runs import UnreadRule, facts_in, rules_in
from conceptlearn.logic.syntax.source import Excerpt, ParseError, Sentence, Source
from conceptlearn.logic.terms import NIL, Term, Var, is_struct, join, make_list, struct
from conceptlearn.parallel import collector_paused

# These are prefix operators only at the start of a directive, as they are common names of columns.
_DIRECTIVE_WORDS = ("initialization", "meta_predicate", "mode", "multifile", "public")
_DIRECTIVE_PRIORITY = STANDARD.prefix["dynamic"].priority
_one_thread_at_a_time = threading.RLock()

type Run = Sequence[Sentence | UnreadRule]


def read_clauses(source: Source, operators: Operators = STANDARD) -> list[Sentence]:
    notation, sentences = Notation(operators), list[Sentence]()

    def take(sentence: Sentence) -> None:
        notation.follow(sentence)
        sentences.append(sentence)

    read_each(source, notation, take, lambda run: sentences.extend(map(as_sentence, run)))
    return sentences


def as_sentence(clause: Sentence | UnreadRule) -> Sentence:
    if isinstance(clause, Sentence):
        return clause
    return _read_again(clause, Notation())


def _read_again(rule: UnreadRule, notation: Notation) -> Sentence:
    """Alone, it follows no full stop, and so is read token by token."""
    found: list[Sentence] = []
    read_each(Excerpt(rule.source, rule.start, rule.end), notation, found.append, _ignore)
    return Sentence(found[0].term, found[0].names, rule.source, rule.start, rule.end)


def read_each(
    source: Source,
    notation: Notation,
    take: Callable[[Sentence], None],
    take_run: Callable[[Run], None],
) -> None:
    """Hand over each sentence as it ends. `take` may change the notation, or read another text.

    Plain facts and rules may go to `take_run` instead, many at once.
    """
    diagnosis.check_nesting(source)
    with _one_thread_at_a_time, collector_paused():
        parser, builder = _parser()
        outer = builder.source, builder.notation, builder.take, builder.take_run
        builder.source, builder.notation, builder.names = source, notation, {}
        builder.take, builder.take_run = take, take_run
        try:
            parser.parse(source.text)
        except UnexpectedCharacters as error:
            raise diagnosis.bad_character(source, error) from None
        except UnexpectedToken as error:
            raise diagnosis.bad_token(source, error.token, parser.lex(source.text)) from None
        except Misplaced as error:
            raise diagnosis.misplaced(source, error) from None
        finally:
            builder.source, builder.notation, builder.take, builder.take_run = outer
            builder.names = {}


def read_goal(text: str, name: str = "goal", operators: Operators = STANDARD) -> Sentence:
    """Read one term, with or without `?-` and a full stop."""
    source = Source(text, name)
    try:
        sentences = read_clauses(source, operators)
    except diagnosis.NoFullStop:
        sentences = read_clauses(Source(text + "\n.", name), operators)
    if len(sentences) != 1:
        message = "write exactly one goal. Join several with commas."
        raise ParseError(message, source.locate(sentences[1].start if sentences else 0))
    (goal,) = sentences
    return goal._replace(term=goal.term.args[0]) if is_struct(goal.term, "?-", 1) else goal


def read_term(text: str, operators: Operators = STANDARD) -> Term:
    return read_goal(text, operators=operators).term


def _ignore(_: object) -> None:
    pass


def _offsets(token: Token) -> tuple[int, int]:
    return token.start_pos or 0, token.end_pos or 0


def _is_variable(name: str) -> bool:
    return name[0] == "_" or name[0].isupper()


@lru_cache(maxsize=10_000)
def _constant(text: str) -> Term | None:
    """None for a variable. Equal values in a large file share one object."""
    if _is_variable(text):
        return None
    return number_value(text) if text[0] in "-0123456789" else text


class _Builder(Transformer[Token, Any]):
    """lark calls the method named for each token or rule as soon as it is read."""

    def __init__(self) -> None:
        super().__init__()
        self.source, self.notation = Source("", ""), Notation()
        self.take: Callable[[Sentence], None] = _ignore
        self.take_run: Callable[[Run], None] = _ignore
        self.names: dict[str, Var] = {}

    def clause(self, parts: list[Any]) -> None:
        items, stop = parts
        names, self.names = self.names, {}
        operators = self.notation.operators
        if items[0].word == ":-" and len(items) > 2 and items[1].word in _DIRECTIVE_WORDS:
            operators = operators.updated([Declaration(_DIRECTIVE_PRIORITY, "fx", items[1].word)])
        term = group(items, operators)
        self.take(Sentence(term, names, self.source, items[0].start, stop.end_pos))

    def FACTS(self, token: Token) -> None:
        self.take_run(facts_in(self.source, *_offsets(token), self.notation.double_quoted))

    def RULES(self, token: Token) -> None:
        rules = rules_in(self.source, *_offsets(token))
        if self.notation.operators is STANDARD:
            self.take_run(rules)
        else:
            self.take_run([_read_again(rule, self.notation) for rule in rules])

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
        args = self._arguments(items)
        as_infix = (name, self._group(items)) if name in self.notation.operators.infix else None
        name = self._text(name, start) if name[0] == "'" else name
        return Item(struct(name, *args), start, items[-1].end + 1, "", as_infix)

    def group(self, parts: list[Any]) -> Item:
        opening, items = parts
        return Item(self._group(items), opening.start_pos, items[-1].end + 1)

    def braces(self, parts: list[Any]) -> Item:
        opening, items = parts
        if not items:
            return Item("{}", opening.start_pos, opening.end_pos + 1)
        return Item(struct("{}", self._group(items)), opening.start_pos, items[-1].end + 1)

    def sequence(self, parts: list[Any]) -> Item:
        opening, items = parts
        if not items:
            return Item(NIL, opening.start_pos, opening.end_pos + 1)
        bar = next((n for n, item in enumerate(items[1:-1], 1) if item.word == "|"), len(items))
        tail = self._group(items[bar + 1 :]) if bar < len(items) else NIL
        term = make_list(self._arguments(items[:bar]), tail)
        return Item(term, opening.start_pos, items[-1].end + 1)

    def FLAT(self, token: Token) -> list[Item]:
        items, start = list[Item](), token.start_pos or 0
        infix = self.notation.operators.infix
        for text in token.value[:-1].split("),"):
            name, _, inside = text.lstrip().partition("(")
            term = struct(name, *map(self._plain, inside.replace(" ", "").split(",")))
            as_infix = (name, join(",", term.args)) if name in infix else None
            end = start + len(text) + 1
            items += (Item(term, start, end, "", as_infix), Item(",", end, end + 1, ","))
            start = end + 1
        return items[:-1]

    def NAME(self, token: Token) -> Item:
        term = self._plain(token.value)
        return Item(term, *_offsets(token), term if type(term) is str else "")

    def _plain(self, text: str) -> Term:
        if (constant := _constant(text)) is not None:
            return constant
        return Var() if text == "_" else self.names.get(text) or self.names.setdefault(text, Var())

    def SYMBOL(self, token: Token) -> Item:
        return Item(token.value, *_offsets(token), token.value)

    PUNCTUATION = SYMBOL

    def VECTOR(self, token: Token) -> Item:
        return Item(" ".join(token.value.split()), *_offsets(token))

    def QUOTED(self, token: Token) -> Item:
        start, end = _offsets(token)
        return Item(self._text(token.value, start), start, end)

    def STRING(self, token: Token) -> Item:
        start, end = _offsets(token)
        return Item(self.notation.double_quoted(self._text(token.value, start)), start, end)

    def CODES(self, token: Token) -> Item:
        start, end = _offsets(token)
        return Item(make_list(map(ord, self._text(token.value, start))), start, end)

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

    def _group(self, items: list[Item]) -> Term:
        return group(items, self.notation.operators)

    def _arguments(self, items: list[Item]) -> list[Term]:
        args, start, operators = [], 0, self.notation.operators
        for position, item in enumerate(items):
            if item.word == "," and start < position < len(items) - 1:
                args.append(group(items[start:position], operators))
                start = position + 1
        return [*args, group(items[start:], operators)]


@cache
def _parser() -> tuple[Lark, _Builder]:
    grammar = files("conceptlearn.grammars").joinpath("conceptlearn.lark").read_text("utf-8")
    builder = _Builder()
    return Lark(grammar, parser="lalr", lexer="basic", transformer=builder), builder
