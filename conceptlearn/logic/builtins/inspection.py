"""Testing, comparing, building and taking apart terms."""

from conceptlearn.logic.builtins.lists import check_length
from conceptlearn.logic.exceptions import (
    Thrown,
    domain_error,
    instantiation_error,
    need_atom,
    need_count,
    need_integer,
    need_list,
    need_partial_list,
    type_error,
)
from conceptlearn.logic.machine import Machine
from conceptlearn.logic.natives import Native, Natives, Rows
from conceptlearn.logic.printing import brief
from conceptlearn.logic.terms import (
    String,
    Struct,
    Term,
    Var,
    arguments,
    compare,
    copy,
    make_list,
    struct,
    variables,
    variant_key,
)
from conceptlearn.logic.unification import match, undo, unify

core, library = Natives(), Natives()


def _is_a(*types: type) -> Native:
    return lambda _, term: type(term) in types


def _ordered(*accepted: int) -> Native:
    return lambda _, left, right: compare(left, right) in accepted


core |= {
    ("true", 0): lambda _: True,
    ("fail", 0): lambda _: False,
    ("false", 0): lambda _: False,
    ("var", 1): _is_a(Var),
    ("nonvar", 1): _is_a(str, int, float, String, Struct),
    ("atom", 1): _is_a(str),
    ("number", 1): _is_a(int, float),
    ("integer", 1): _is_a(int),
    ("float", 1): _is_a(float),
    ("atomic", 1): _is_a(str, int, float, String),
    ("compound", 1): _is_a(Struct),
    ("callable", 1): _is_a(str, Struct),
    ("ground", 1): lambda _, term: not variables(term),
    ("==", 2): _ordered(0),
    ("\\==", 2): _ordered(-1, 1),
    ("@<", 2): _ordered(-1),
    ("@>", 2): _ordered(1),
    ("@=<", 2): _ordered(-1, 0),
    ("@>=", 2): _ordered(0, 1),
    ("copy_term", 2): lambda _, term, result: [(copy(term),)],
}
library |= {
    ("string", 1): _is_a(String),
    ("=@=", 2): lambda _, a, b: variant_key(a) == variant_key(b),
    ("\\=@=", 2): lambda _, a, b: variant_key(a) != variant_key(b),
}


@core("=")
@core("unify_with_occurs_check")
def _unify(machine: Machine, left: Term, right: Term) -> bool:
    return unify(left, right, machine.trail)


@core("\\=")
def _differ(machine: Machine, left: Term, right: Term) -> bool:
    mark = len(machine.trail)
    unifiable = unify(left, right, machine.trail)
    undo(machine.trail, mark)
    return not unifiable


@core("compare")
def _compare(_: Machine, order: Term, left: Term, right: Term) -> Rows:
    if type(order) is not Var and need_atom(order) not in ("<", "=", ">"):
        raise domain_error("order", order)
    return [("=><"[compare(left, right)], left, right)]


@core("term_variables")
def _term_variables(_: Machine, term: Term, result: Term) -> Rows:
    need_partial_list(result)
    return [(make_list(variables(term)),)]


@core("subsumes_term")
def _subsumes_term(_: Machine, general: Term, specific: Term) -> bool:
    fixed = {variable: variable for variable in variables(specific)}
    return match(general, specific, fixed) is not None


@core("throw")
def _throw(_: Machine, ball: Term) -> bool:
    if type(ball) is Var:
        raise instantiation_error()
    raise Thrown(ball, f"nothing caught throw({brief(ball, 200)}).")


@core("functor")
def _functor(_: Machine, term: Term, name: Term, arity: Term) -> Rows:
    if type(term) is not Var:
        return [(term.name, len(term.args)) if type(term) is Struct else (term, 0)]
    if type(name) in (Var, Struct):
        raise type_error("atomic", name)
    slots = [Var() for _ in range(check_length(need_integer(arity)))]
    return [(struct(need_atom(name), *slots) if slots else name, name, arity)]


@core("arg")
def _arg(_: Machine, position: Term, term: Term, value: Term) -> Rows:
    if type(term) is not Struct:
        raise type_error("compound", term)
    if type(position) is Var:
        return ((n, term, arg) for n, arg in enumerate(term.args, 1))
    n = need_count(position)
    return [(term.args[n - 1],)] if 1 <= n <= len(term.args) else []


@core("=..")
def _univ(_: Machine, term: Term, parts: Term) -> Rows:
    if type(term) is not Var:
        need_partial_list(parts)
        return [(make_list([term.name if type(term) is Struct else term, *arguments(term)]),)]
    if not (items := need_list(parts)):
        raise domain_error("non_empty_list", parts)
    name, *args = items
    if not args and type(name) in (Var, Struct):
        raise type_error("atomic", name)
    return [(struct(need_atom(name), *args) if args else name, parts)]
