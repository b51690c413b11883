"""The predicates for operators and grammar rules."""

from conceptlearn.logic.builtins.clauses import database_of
from conceptlearn.logic.control import call
from conceptlearn.logic.exceptions import instantiation_error, need_atom, need_partial_list
from conceptlearn.logic.grammar_rules import body_goal, expanded
from conceptlearn.logic.machine import Frame, Machine, Step
from conceptlearn.logic.natives import Natives, Rows
from conceptlearn.logic.syntax.notation import declarations, need_kind, need_priority
from conceptlearn.logic.terms import CONS, NIL, Indicator, Term, Var, deref, is_struct

core, library = Natives(), Natives()


@core("op")
def _op(machine: Machine, priority: Term, kind: Term, names: Term) -> bool:
    database = database_of(machine)
    database.operators = database.operators.updated(declarations(priority, kind, names))
    return True


@core("current_op")
def _current_op(machine: Machine, priority: Term, kind: Term, name: Term) -> Rows:
    for given, check in (priority, need_priority), (kind, need_kind), (name, need_atom):
        if type(given) is not Var:
            check(given)
    operators = database_of(machine).operators
    return [entry for entry in operators if type(name) is Var or entry.name == name]


@library("expand_term")
def _expand_term(_: Machine, term: Term, clause: Term) -> Rows:
    return [(expanded(term),)]


def _phrase(frame: Frame, machine: Machine) -> Frame:
    body, start, end = map(deref, (*frame[1:-1], NIL)[:3])
    if type(body) is Var:
        raise instantiation_error()
    for given in (start, end):
        # Walking the whole list would make a rule that calls `phrase/3` take quadratic time.
        if not is_struct(given, CONS, 2):
            need_partial_list(given)
    return (call, body_goal(body, start, end), frame[-1])


PHRASE: dict[Indicator, Step] = {("phrase", 2): _phrase, ("phrase", 3): _phrase}
