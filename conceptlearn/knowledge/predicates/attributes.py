"""The predicates that read an instance: `value/3`, `missing/2`, and one for each attribute."""

from collections.abc import Callable, Iterator

from conceptlearn.data.instances import check_shapes, note_other_spelling, shape
from conceptlearn.data.schema import MISSING, Attribute, Kind, Schema
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.logic.exceptions import instantiation_error
from conceptlearn.logic.machine import Frame, Machine, Step
from conceptlearn.logic.natives import Natives, Rows, native_step
from conceptlearn.logic.terms import (
    Indicator,
    Term,
    Var,
    arguments,
    deref,
    is_struct,
    resolve,
    set_members,
    variables,
)

natives = Natives()


@natives("value")
def _value(knowledge: Knowledge, instance: Term, name: Term, wanted: Term) -> Rows:
    for attribute, value in _values(knowledge, instance, name):
        if value == MISSING:
            continue
        if variables(wanted):
            yield attribute.name, value
        elif _is_among(knowledge, attribute, value, resolve(wanted)):
            yield attribute.name, wanted


def _is_among(knowledge: Knowledge, attribute: Attribute, value: Term, wanted: Term) -> bool:
    for member in set_members(wanted):
        if knowledge.taxonomy.covers(_normalized(attribute, member), value):
            return True
        if attribute.is_coded:
            note_other_spelling(attribute, member)
    return False


@natives("missing")
def _missing(knowledge: Knowledge, instance: Term, name: Term) -> Rows:
    return [(a.name,) for a, value in _values(knowledge, instance, name) if value == MISSING]


def _values(knowledge: Knowledge, instance: Term, name: Term) -> Iterator[tuple[Attribute, Term]]:
    schema = _schema(knowledge)
    if type(instance) is Var:
        raise instantiation_error()
    if not is_struct(instance, schema.name, schema.arity):
        check_shapes(shape(schema), [instance])
    instance = schema.with_codes_missing(instance)
    for position in range(len(schema.attributes)) if type(name) is Var else [schema.position(name)]:
        attribute = schema.attributes[position]
        if attribute.derived:
            yield attribute, knowledge.derive(attribute, instance)
        else:
            yield attribute, _normalized(attribute, deref(arguments(instance)[position]))


def _schema(knowledge: Knowledge) -> Schema:
    if (schema := knowledge.schema) is None:
        raise ConceptLearnError("no attributes are known. Declare them, as in concept(obj(size)).")
    return schema


def _normalized(attribute: Attribute, value: Term) -> Term:
    """A date in ISO's one spelling, and a listed number as it is listed."""
    if attribute.kind is Kind.DATE and (seconds := attribute.number_of(value)) is not None:
        return attribute.term_of(seconds)
    if attribute.is_coded and (code := attribute.code_of(value)) != attribute.other_code:
        return attribute.term_of(code)
    return value


def named_steps(
    knowledge: Knowledge, other: Callable[[Indicator], Step | None]
) -> dict[Indicator, Step]:
    """Each attribute's predicate, and the learned one. `other` finds a library predicate."""
    if (schema := knowledge.schema) is None:
        return {}

    def reader(name: str) -> Step:
        def read(_: Knowledge, instance: Term, wanted: Term) -> Rows:
            return [(value,) for _, value in _value(knowledge, instance, name, wanted)]

        return _for_instances(schema, name, native_step(read, knowledge), other)

    steps = {(name, 2): reader(name) for name in schema.positions if name != "missing"}
    if knowledge.current:
        name = knowledge.current.predicate
        steps[name, 2] = _for_instances(schema, name, native_step(_predicted, knowledge), other)
    return steps


def _for_instances(
    schema: Schema, name: str, step: Step, other: Callable[[Indicator], Step | None]
) -> Step:
    """A column may be called `last`: that predicate still works on lists."""

    def dispatch(frame: Frame, machine: Machine) -> Frame:
        about_instance = is_struct(deref(frame[1]), schema.name, schema.arity)
        return (step if about_instance else other((name, 2)) or step)(frame, machine)

    return dispatch


def _predicted(knowledge: Knowledge, instance: Term, label: Term) -> Rows:
    model = (learned := knowledge.updated()).model
    (outcome,) = model.predict(learned.code([instance]))
    return [(model.outcomes.term_of(outcome),)]
