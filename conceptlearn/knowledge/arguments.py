"""Hypotheses and instances as users give them: as terms, or in Mitchell's notation."""

from collections.abc import Callable

from conceptlearn.data.instances import shape
from conceptlearn.data.schema import MISSING
from conceptlearn.errors import ConceptLearnError, plural
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.checking import from_mitchell, is_mitchell
from conceptlearn.knowledge.spelling import note_misspelt
from conceptlearn.knowledge.state import State
from conceptlearn.logic.machine import Frame, Machine, Step
from conceptlearn.logic.natives import Natives
from conceptlearn.logic.printing import brief, plain_text
from conceptlearn.logic.terms import (
    NIL,
    Indicator,
    String,
    Struct,
    Term,
    Var,
    arguments,
    deref,
    make_list,
    split_clause,
    split_list,
)

Reader = Callable[[State, Term], Term]


def is_in_mitchell(term: Term) -> bool:
    return type(term) in (str, String) and is_mitchell(plain_text(term))


def as_pattern(state: State, term: Term, blank: Term | None = None) -> Term:
    """The term that Mitchell's notation stands for, with `blank` for `?`. Any other stays."""
    if not is_in_mitchell(term):
        return term
    if not state.has_schema:
        raise ConceptLearnError(
            f"to read {plain_text(term)}, name the attributes, as in concept(day(sky, wind))."
        )
    read = from_mitchell(term, state, blank)
    head, schema = split_clause(read)[0], state.schema
    if type(head) is Struct and head.name == schema.name and len(head.args) != schema.arity:
        raise ConceptLearnError(
            f"{plain_text(term)} has {plural(len(arguments(head)), 'value')}, but"
            f" {brief(shape(schema))} has {schema.arity}. Give one for each attribute."
        )
    return read


def as_example(state: State, term: Term) -> Term:
    return as_pattern(state, term, MISSING)


def as_hypothesis(state: State, term: Term) -> Term:
    note_misspelt(state, hypothesis := as_pattern(state, term))
    return hypothesis


def as_instance(state: State, term: Term) -> Term:
    note_misspelt(state, instance := as_example(state, term))
    return instance


def as_row(state: State, term: Term) -> Term:
    """An instance for a model. Coding it points out what is outside a closed domain."""
    note_misspelt(state, instance := as_example(state, term), closed_too=False)
    return instance


def _as_rows(state: State, term: Term) -> Term:
    items, tail = split_list(term)
    return make_list(as_row(state, deref(item)) for item in items) if tail == NIL else term


# How each predicate reads its first arguments.
_READERS: dict[Indicator, tuple[Reader, ...]] = {
    ("covers", 2): (as_hypothesis, as_instance),
    ("more_general", 2): (as_hypothesis, as_hypothesis),
    ("strictly_more_general", 2): (as_hypothesis, as_hypothesis),
    ("lgg", 3): (as_pattern, as_pattern),
    ("generalization", 3): (as_hypothesis,),
    ("specialization", 3): (as_hypothesis,),
    ("consistent", 1): (as_hypothesis,),
    ("in_version_space", 1): (as_hypothesis,),
    ("posterior", 2): (as_hypothesis,),
    ("description_length", 2): (as_hypothesis,),
    ("classify", 2): (as_row,),
    ("probability", 3): (as_row,),
    ("vote", 3): (as_row,),
    ("estimated_vote", 4): (as_row,),
    ("bayes_optimal", 2): (as_row,),
    ("next_query", 2): (_as_rows,),
    ("add_example", 2): (as_example,),
    ("retract_example", 1): (as_pattern,),
    ("pos", 1): (as_pattern,),
    ("neg", 1): (as_pattern,),
    ("example", 2): (as_pattern,),
    ("why", 1): (as_example,),
    ("why", 2): (as_example,),
}


def steps_reading_arguments(natives: Natives, knowledge: Knowledge) -> dict[Indicator, Step]:
    """The steps of some predicates, which first read their hypotheses and instances."""
    steps = natives.steps(knowledge)
    for key in steps.keys() & _READERS.keys():
        steps[key] = _reading(steps[key], _READERS[key], knowledge)
    return steps


def _reading(step: Step, readers: tuple[Reader, ...], knowledge: Knowledge) -> Step:
    def read_then_run(frame: Frame, machine: Machine) -> Frame:
        given = map(deref, frame[1 : len(readers) + 1])
        read = (
            term if type(term) is Var else reader(knowledge.state, term)
            for reader, term in zip(readers, given, strict=True)
        )
        return step((frame[0], *read, *frame[len(readers) + 1 :]), machine)

    return read_then_run
