"""Definite clause grammars: the translation of `-->` rules into clauses over difference lists."""

from conceptlearn.errors import ResourceError
from conceptlearn.logic.control import TRANSPARENT
from conceptlearn.logic.exceptions import iso_error, need_callable, need_list
from conceptlearn.logic.printing import brief
from conceptlearn.logic.terms import (
    CONS,
    NIL,
    String,
    Struct,
    Term,
    Var,
    arguments,
    deref,
    is_struct,
    join,
    make_list,
    split,
    struct,
)

MAX_NESTING = 200
_NOT_NONTERMINALS = {*TRANSPARENT, (CONS, 2), (NIL, 0), ("{}", 1), ("\\+", 1)}


def expanded(term: Term) -> Term:
    """The clause for a grammar rule. Any other term stays as it is."""
    if not is_struct(term, "-->", 2):
        return term
    head, body = map(deref, term.args)
    start, end = Var(), Var()
    if not is_struct(head, ",", 2):
        return struct(":-", _head(head, start, end), body_goal(body, start, end))
    head, pushback = map(deref, head.args)
    middle = Var()
    goals = [*split(",", body_goal(body, start, middle)), _terminals(pushback, end, middle)]
    return struct(":-", _head(head, start, end), join(",", goals))


def body_goal(body: Term, start: Term, end: Term, depth: int = 0) -> Term:
    """The goal that holds if the body describes the list `start`, up to its tail `end`."""
    if depth > MAX_NESTING:
        raise ResourceError(f"a grammar rule may nest {MAX_NESTING} deep. Split it into several.")
    parts = split(",", body)
    lists = [start, *(Var() for _ in parts[1:]), end]
    goals = []
    for part, before, after in zip(parts, lists, lists[1:], strict=False):
        goals += _goals(part, before, after, depth + 1)
    return join(",", goals)


def _goals(part: Term, start: Term, end: Term, depth: int) -> list[Term]:
    # The lists are unified after a cut or a test, so that a bound `end` cannot skip it.
    takes_nothing = struct("=", start, end)
    match part:
        case Var():
            return [struct("phrase", part, start, end)]
        case String() | "[]" | Struct("[|]", (_, _)):
            return [_terminals(part, start, end)]
        case "!":
            return ["!", takes_nothing]
        case "{}":
            return [takes_nothing]
        case Struct("{}", (goal,)):
            return [goal, takes_nothing]
        case Struct("\\+", (negated,)):
            return [struct("\\+", body_goal(negated, start, Var(), depth)), takes_nothing]
        case Struct(";" | "|", (_, _)):
            branches = [body_goal(b, start, end, depth) for b in split(part.name, part)]
            return [join(";", branches)]
        case Struct("->" | "*->" as arrow, (condition, then)):
            middle = Var()
            test = body_goal(condition, start, middle, depth)
            return [struct(arrow, test, body_goal(then, middle, end, depth))]
    return [_nonterminal(part, start, end)]


def _terminals(terminals: Term, start: Term, end: Term) -> Term:
    items = map(ord, terminals.text) if type(terminals) is String else need_list(terminals)
    return struct("=", start, make_list(items, end))


def _nonterminal(term: Term, start: Term, end: Term) -> Term:
    return struct(need_callable(term)[0], *arguments(term), start, end)


def _head(head: Term, start: Term, end: Term) -> Term:
    if need_callable(head) in _NOT_NONTERMINALS:
        formal = struct("permission_error", "define", "dcg_nonterminal", head)
        raise iso_error(formal, f"a grammar rule cannot define {brief(head)}. Give it a name.")
    return _nonterminal(head, start, end)
