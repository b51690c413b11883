"""A model as a Prolog program that needs only ISO's built-ins."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from conceptlearn.data.goals import GoalWriter
from conceptlearn.data.instances import shape
from conceptlearn.data.schema import MISSING, Schema
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.builtins import CORE
from conceptlearn.logic.control import TRANSPARENT
from conceptlearn.logic.database import Database, describe
from conceptlearn.logic.printing import Style, show
from conceptlearn.logic.terms import (
    Indicator,
    Struct,
    Term,
    Var,
    arguments,
    indicator,
    is_struct,
    make_clause,
    split_clause,
    struct,
    subterms,
)
from conceptlearn.models.clauses import condition_goals, predicate_name
from conceptlearn.models.listing import RulePrinter, clause_text, laid_out, procedure_lines
from conceptlearn.models.programs import Program
from conceptlearn.models.rules import Rule
from conceptlearn.predicates.library import library_database
from conceptlearn.syntax import Source, read_clauses
from conceptlearn.views.programs import program_lines

PORTABLE = Style(ascii=True)
# The arguments that are goals, of the built-ins that take any.
_GOAL_ARGUMENTS = {
    **dict.fromkeys(
        [*TRANSPARENT, ("\\+", 1), ("not", 1), ("once", 1), ("forall", 2)], slice(None)
    ),
    **dict.fromkeys([("findall", 3), ("bagof", 3), ("setof", 3)], slice(1, 2)),
    ("catch", 3): slice(0, 3, 2),
}
_ACCESSORS = """
value(X, Attribute, Wanted) :-
    cell(Attribute, X, Cell), Cell \\== (?),
    ( spelling(Cell, Attribute, Value) -> true ; Value = Cell ), is_wanted(Wanted, Value).
missing(X, Attribute) :- cell(Attribute, X, Value), Value == (?).

is_wanted(Wanted, Value) :- nonvar(Wanted), Wanted = {Values}, !, is_among(Values, Value).
is_wanted(Value, Value).
is_among((First, Rest), Value) :- !, ( First == Value -> true ; is_among(Rest, Value) ).
is_among(Value, Value).
"""
_ACCESSOR_KEYS = {indicator(split_clause(s.term)[0]) for s in read_clauses(Source(_ACCESSORS, ""))}
_OWN = {*_ACCESSOR_KEYS, ("cell", 3), ("spelling", 3)}
_CALLERS = ("call", "maplist", "foldl", "include", "exclude", "partition")


def lines(learned: Learned, _: None) -> Iterator[str]:
    if isinstance(program := learned.model, Program):
        yield from program_lines(program, PORTABLE)
        goals = (goal for clause in program.clauses for goal in split_clause(clause)[1])
        others = [goal for goal in goals if indicator(goal) != program.key]
        yield from _background_lines(program.database, None, others)
        return
    model = learned.model.decision_list()
    # Every attribute is read through value/3, so that no column's name can clash with Prolog's.
    schema = replace(model.schema, taken=frozenset(model.schema.positions))
    yield from _rule_lines(schema, model.rules)
    yield _ACCESSORS
    yield from _cell_lines(schema)
    yield "\n:- dynamic(spelling/3)."
    yield from map(_portable, _spelling_facts(schema, model.reads))
    conditions = (condition for rule in model.rules for condition in rule.conditions)
    called = condition_goals(GoalWriter(schema), list(dict.fromkeys(conditions)))
    called += [struct(a.name, Var(), Var()) for a in schema.attributes if a.derived]
    yield from _background_lines(learned.knowledge.database, schema, called)


def _portable(clause: Term) -> str:
    return clause_text(clause, None, PORTABLE)


def _rule_lines(schema: Schema, rules: Iterable[Rule]) -> Iterator[str]:
    name, printer = show(predicate_name(schema), style=PORTABLE), RulePrinter(schema, PORTABLE)
    yield f"% Ask {name}({show(shape(schema), style=PORTABLE)}, Class),"
    yield "% with a value in place of each name, and ? for one that is missing."
    yield ""
    for rule in rules:
        body, answer = printer.body(rule), "Class"
        while any(answer in goal for goal in body):
            answer += "_"
        label = struct("=", variable := Var(), schema.target.term_of(rule.outcome))
        head = f"{name}({'X' if body else '_'}, {answer})"
        yield laid_out(head, *body, "!", show(label, {variable: answer}, PORTABLE))


def _cell_lines(schema: Schema) -> Iterator[str]:
    for position, attribute in enumerate(schema.attributes, 1):
        instance, value, found = Var(), Var(), Var()
        goal = struct("arg", position, instance, value)
        if attribute.derived:
            derive, error = struct(attribute.name, instance, found), struct("error", Var(), Var())
            known = struct("->", struct("catch", derive, error, "fail"), struct("=", value, found))
            goal = struct(";", known, struct("=", value, MISSING))
        clause = make_clause(struct("cell", attribute.name, instance, value), [goal])
        yield clause_text(clause, {instance: "X", value: "Value", found: "Found"}, PORTABLE)


def _spelling_facts(schema: Schema, reads: Iterable[int]) -> Iterator[Term]:
    for attribute in (schema.attributes[position] for position in sorted(reads)):
        for code, value in enumerate(attribute.values, 1):
            for other in attribute.cells_for(code):
                if other != value:
                    yield struct("spelling", other, attribute.name, value)


def _background_lines(
    database: Database, schema: Schema | None, goals: Iterable[Term]
) -> Iterator[str]:
    """The clauses that the goals can reach, from the program and from the library."""
    pending, written = list(goals)[::-1], set[Indicator]()
    while pending:
        goal = pending.pop()
        while is_struct(goal, "^", 2):
            goal = goal.args[1]
        key = indicator(goal)
        pending += arguments(goal)[_GOAL_ARGUMENTS.get(key or ("", 0), slice(0))]
        if key is None or key in written or key in CORE or key in TRANSPARENT:
            continue
        written.add(key)
        if schema and key in _OWN:
            if database.defines(key):
                raise ConceptLearnError(f"the export needs the name {describe(key)}. Rename yours.")
        elif schema and key[1] == 2 and key[0] in schema.positions and not database.defines(key):
            instance, value = Var(), Var()
            read = struct("value", instance, key[0], value)
            yield _portable(make_clause(struct(key[0], instance, value), [read]))
        else:
            yield from _procedure_lines(database, key, pending)


def _procedure_lines(database: Database, key: Indicator, pending: list[Term]) -> Iterator[str]:
    owner = database if database.defines(key) else library_database()
    if not owner.defines(key):
        raise ConceptLearnError(f"cannot export a call of {describe(key)}: ISO Prolog lacks it.")
    yield ""
    yield from procedure_lines(owner, key, PORTABLE)
    for clause in owner.procedure(key).clauses():
        body = split_clause(clause.term)[1]
        pending += body + _closures(database, body)


def _closures(database: Database, body: list[Term]) -> list[Term]:
    """Goals for the predicates that a body may name, as `maplist(tall, Xs)` names `tall/1`."""
    parts = (part for goal in body for part in subterms(goal) if type(part) is Struct)
    closures = (indicator(part.args[0]) for part in parts if part.name in _CALLERS)
    if not (names := {closure[0] for closure in closures if closure}):
        return []
    keys = [key for key in database.own_keys() + library_database().own_keys() if key[0] in names]
    return [struct(name, *(Var() for _ in range(arity))) if arity else name for name, arity in keys]
