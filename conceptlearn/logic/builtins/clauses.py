"""Reading and changing the program while it runs."""

from collections.abc import Iterator
from dataclasses import asdict, fields
from typing import cast

from conceptlearn.logic.control import TRANSPARENT
from conceptlearn.logic.database import Database
from conceptlearn.logic.exceptions import (
    domain_error,
    need_atom,
    need_callable,
    need_integer,
    type_error,
)
from conceptlearn.logic.machine import Limits, Machine
from conceptlearn.logic.natives import Natives, Rows
from conceptlearn.logic.procedure import Clause, Procedure
from conceptlearn.logic.tabling import Tabled
from conceptlearn.logic.terms import (
    NIL,
    Term,
    Var,
    arguments,
    copy,
    deref,
    is_struct,
    split,
    split_list,
    struct,
)
from conceptlearn.logic.unification import undo, unify

core, library = Natives(), Natives()


def database_of(machine: Machine) -> Database:
    return cast(Database, machine.program)


def named_procedures(machine: Machine, specification: Term) -> Iterator[Procedure]:
    """The procedures of `a/1, b/2` or `[a/1, b/2]`. The nonterminal `a//1` is `a/3`."""
    items, tail = split_list(specification)
    for item in items if tail == NIL else split(",", specification):
        if not (is_struct(item, "/", 2) or is_struct(item, "//", 2)):
            raise type_error("predicate_indicator", item)
        name, arity = need_atom(item.args[0]), need_integer(item.args[1])
        if not 0 <= arity <= 100_000:
            raise domain_error("an arity", arity)
        arity += 2 if item.name == "//" else 0
        if (name, arity) not in database_of(machine).advice:
            yield database_of(machine).own((name, arity))


@core("dynamic")
@core("discontiguous")
def _dynamic(machine: Machine, specification: Term) -> bool:
    for procedure in named_procedures(machine, specification):
        if not procedure.defined:
            procedure.define()
    return True


@library("table")
def _table(machine: Machine, specification: Term) -> bool:
    for procedure in named_procedures(machine, specification):
        procedure.define(Tabled(procedure))
    return True


@library("abolish_all_tables")
def _abolish_all_tables(machine: Machine) -> bool:
    database_of(machine).completed.clear()
    return True


@library("assert")
@core("assertz")
def _assertz(machine: Machine, clause: Term) -> bool:
    database_of(machine).add(copy(clause))
    return True


@core("asserta")
def _asserta(machine: Machine, clause: Term) -> bool:
    database_of(machine).add(copy(clause), first=True)
    return True


def _matching(machine: Machine, head: Term, body: Term | None) -> Iterator[tuple[Clause, Term]]:
    """Each stored clause that unifies, with a fresh copy of it. Nothing stays bound."""
    for clause in database_of(machine).own(need_callable(head)).clauses(arguments(head)):
        fresh = copy(struct(":-", clause.head, clause.body))
        wanted = struct(":-", head, arguments(fresh)[1] if body is None else body)
        mark = len(machine.trail)
        fits = unify(fresh, wanted, machine.trail)
        undo(machine.trail, mark)
        if fits:
            yield clause, fresh


@core("clause")
def _clause(machine: Machine, head: Term, body: Term) -> Rows:
    if type(body) is not Var:
        need_callable(body)
    return (arguments(fresh) for _, fresh in _matching(machine, head, body))


@core("retract")
def _retract(machine: Machine, term: Term) -> Rows:
    is_rule = is_struct(term, ":-", 2)
    head, body = map(deref, arguments(term)) if is_rule else (term, "true")
    for clause, fresh in _matching(machine, head, body):
        if clause.erased > clause.procedure.generation:
            clause.procedure.erase(clause)
        yield (fresh if is_rule else arguments(fresh)[0],)


@core("retractall")
def _retractall(machine: Machine, head: Term) -> bool:
    for clause, _ in _matching(machine, head, None):
        clause.procedure.erase(clause)
    return _dynamic(machine, struct("/", *need_callable(head)))


@core("current_predicate")
def _current_predicate(machine: Machine, specification: Term) -> Rows:
    if type(specification) is not Var and not _is_partial_indicator(specification):
        raise type_error("predicate_indicator", specification)
    return [(struct("/", *key),) for key in database_of(machine).own_keys()]


def _is_partial_indicator(term: Term) -> bool:
    if not is_struct(term, "/", 2):
        return False
    name, arity = map(deref, term.args)
    return type(name) in (Var, str) and type(arity) in (Var, int)


@library("predicate_property")
def _predicate_property(machine: Machine, head: Term, wanted: Term) -> Rows:
    database, key = database_of(machine), need_callable(head)
    if not database.defines(key):
        return [("defined",), ("built_in",)] if key in TRANSPARENT or database.find(key) else []
    size = struct("number_of_clauses", sum(1 for _ in database.procedure(key).clauses()))
    found: list[tuple[Term]] = [("defined",), ("dynamic",), (size,)]
    return [*found, ("tabled",)] if database.is_tabled(key) else found


@core("current_prolog_flag")
def _current_prolog_flag(machine: Machine, flag: Term, value: Term) -> Rows:
    if type(flag) is not Var:
        need_atom(flag)
    flags = {"bounded": "false", "dialect": "conceptlearn", **asdict(machine.program.limits)}
    return [row for row in flags.items() if type(flag) is Var or row[0] == flag]


@core("set_prolog_flag")
def _set_prolog_flag(machine: Machine, flag: Term, value: Term) -> bool:
    flags = [field.name for field in fields(Limits)]
    if flag not in flags:
        raise domain_error(" or ".join(flags), flag)
    setattr(machine.program.limits, str(flag), need_integer(value))
    return True
