"""The built-in predicates about examples."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from conceptlearn.data.schema import Kind, Schema
from conceptlearn.data.table import Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.generality import Generality
from conceptlearn.logic.exceptions import need_list
from conceptlearn.logic.natives import Natives, Rows
from conceptlearn.logic.printing import brief
from conceptlearn.logic.terms import Struct, Term, Var, copy, struct
from conceptlearn.logic.unification import match
from conceptlearn.model.goals import GoalReader
from conceptlearn.model.learner import Problem

if TYPE_CHECKING:
    from conceptlearn.trees.gains import Gain

# These answer from the coded examples, so a program cannot keep clauses under their names.
core, natives = Natives(), Natives()


@core("example")
def _example(knowledge: Knowledge, instance: Term, label: Term) -> Rows:
    if not knowledge.state.has_schema:
        return []
    examples = knowledge.state.examples
    rows = range(len(examples))
    return ((copy(examples.instance(row)), examples.table.label(row)) for row in rows)


@core("example")
def _unlabelled(knowledge: Knowledge, instance: Term) -> Rows:
    return (row[:1] for row in _example(knowledge, instance, instance))


@core("pos")
def _pos(knowledge: Knowledge, instance: Term) -> Rows:
    return _signed(knowledge, positive=True)


@core("neg")
def _neg(knowledge: Knowledge, instance: Term) -> Rows:
    return _signed(knowledge, positive=False)


def _signed(knowledge: Knowledge, positive: bool) -> Rows:
    if not knowledge.state.has_schema:
        return []
    examples = knowledge.state.examples
    rows = np.flatnonzero(examples.table.positives() == positive).tolist()
    return ((copy(examples.instance(row)),) for row in rows)


@natives("add_example")
def _add_example(knowledge: Knowledge, instance: Term, label: Term) -> bool:
    knowledge.add_example(copy(instance), label)
    return True


@natives("retract_example")
def retract_example(knowledge: Knowledge, pattern: Term) -> bool:
    """Remove the first example that the pattern matches."""
    examples = knowledge.state.examples
    for row in range(len(examples)):
        if match(pattern, examples.instance(row)) is not None:
            knowledge.retract_example(row)
            return True
    return False


@natives("consistent")
def _consistent(knowledge: Knowledge, hypothesis: Term) -> bool:
    return Generality(knowledge.state).is_consistent(hypothesis)


@natives("entropy")
def _entropy(knowledge: Knowledge, bits: Term) -> Rows:
    return [(_score(knowledge.state.problem, [])[0],)]


@natives("gain")
def _gain(knowledge: Knowledge, attribute: Term, bits: Term) -> Rows:
    return [(name, gain.gain or 0.0) for name, gain in _gains(knowledge, attribute, [])]


@natives("gain")
def _gain_below(knowledge: Knowledge, attribute: Term, conditions: Term, bits: Term) -> Rows:
    gains = _gains(knowledge, attribute, need_list(conditions))
    return ((name, conditions, gain.gain or 0.0) for name, gain in gains)


@natives("gain_ratio")
def _gain_ratio(knowledge: Knowledge, attribute: Term, ratio: Term) -> Rows:
    return [(name, gain.ratio) for name, gain in _gains(knowledge, attribute, [])]


@natives("gain_ratio")
def _gain_ratio_below(knowledge: Knowledge, attribute: Term, conditions: Term, ratio: Term) -> Rows:
    gains = _gains(knowledge, attribute, need_list(conditions))
    return ((name, conditions, gain.ratio) for name, gain in gains)


@natives("threshold")
def _threshold(knowledge: Knowledge, name: Term, cut: Term, bits: Term) -> Rows:
    from conceptlearn.trees.candidate_thresholds import candidate_thresholds
    from conceptlearn.trees.measures import measure

    problem = knowledge.state.problem
    problem.need_labels("threshold/3")
    if not problem.table.schema.target.is_coded:
        raise ConceptLearnError("threshold/3 cuts between classes, but the target is a number.")
    for position in _positions(problem.table.schema, name):
        attribute = problem.table.schema.attributes[position]
        if attribute.kind is not Kind.NOMINAL:
            for candidate in candidate_thresholds(problem.table, position):
                yield attribute.name, candidate.cut(attribute), measure(candidate.branches).gain
        elif type(name) is not Var:
            raise ConceptLearnError(
                f"{brief(name)} has no thresholds, since its values have no order."
                f" Ask gain({brief(name)}, Bits)."
            )


def _positions(schema: Schema, attribute: Term) -> Iterable[int]:
    return range(len(schema.attributes)) if type(attribute) is Var else [schema.position(attribute)]


def _gains(knowledge: Knowledge, attribute: Term, conditions: list[Term]) -> list[tuple[str, Gain]]:
    schema = knowledge.state.schema
    gains = _score(knowledge.state.problem, conditions)[1]
    return [(schema.attributes[n].name, gains[n]) for n in _positions(schema, attribute)]


def _score(problem: Problem, conditions: list[Term]) -> tuple[float, list[Gain]]:
    from conceptlearn.trees.gains import score
    from conceptlearn.trees.options import Id3Options

    return score(_where(problem.table, conditions), Id3Options().settings(problem.table))


def _where(table: Table, conditions: Iterable[Term]) -> Table:
    for condition in conditions:
        instance, value = Var(), Var()
        match condition:
            case Struct(relation, (name, bound)):
                goals = [struct("value", instance, name, value), struct(relation, value, bound)]
                tests = GoalReader(table.schema, respells=True).about(instance).read(goals)
            case _:
                tests = None
        if not tests:
            raise ConceptLearnError(
                f"write a condition like sky = sunny or age > 30, not {brief(condition)}."
            )
        table = table.take(tests[0].holds(table.columns[tests[0].attribute]))
    return table
