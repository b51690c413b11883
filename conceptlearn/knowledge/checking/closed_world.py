"""Testing clauses where no negative is given: as in FOIL, every other atom is taken as false."""

import math
from collections.abc import Sequence

from conceptlearn.errors import ConceptLearnError, ResourceError, plural
from conceptlearn.knowledge.checking.clauses import covered_instances
from conceptlearn.knowledge.checking.mistake import Mistake
from conceptlearn.knowledge.state import State
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term, arguments, struct
from conceptlearn.relational.clock import Clock
from conceptlearn.relational.coverage import need_background
from conceptlearn.relational.foil import closed_world
from conceptlearn.relational.relations import Relations


def closed_world_mistakes(state: State, subject: str, clauses: Sequence[Term]) -> list[Mistake]:
    if not (negatives := _false_atoms(state)):
        raise ConceptLearnError(
            f"{subject} covers every positive, but there is no negative to test it on."
            " Add some with neg/1."
        )
    covered = covered_instances(state, clauses, negatives)
    if not (wrong := [atom for atom, own in zip(negatives, covered, strict=True) if own]):
        return []
    text = f"{subject} is too general: it covers {show(wrong[0])}, which is false by the closed"
    text += " world, as no negatives are given."
    if wrong[1:]:
        text += f" It also covers {plural(len(wrong) - 1, 'other false atom')}."
    return [Mistake("covers", text, wrong[0])]


def _false_atoms(state: State) -> list[Term]:
    """Empty where the world cannot be listed, as when arguments are lists or other compounds."""
    problem, schema = state.problem, state.schema
    examples = [problem.table.instance(row) for row in range(len(problem.table))]
    parts = (part for example in examples for part in arguments(example))
    if not problem.has_background or any(map(arguments, parts)):
        return []
    key = schema.name, schema.arity
    relations = Relations(key, examples, need_background(problem), Clock(math.inf))
    try:
        rows = closed_world(relations, relations.examples).tolist()
    except ResourceError:
        return []
    terms = relations.constants.terms
    return [struct(schema.name, *(terms[code] for code in row)) for row in rows]
