"""The learner `relational`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Mask
from conceptlearn.errors import ConceptLearnError
from conceptlearn.learners.options import option
from conceptlearn.learners.registry import Learner, Problem
from conceptlearn.learners.relational.bindings import MAX_ROWS, Bindings, reachable
from conceptlearn.learners.relational.clause_search import BITS_FOR_A_LITERAL, Candidate
from conceptlearn.learners.relational.covering import MAX_BINDINGS, Bounds, Covering
from conceptlearn.learners.relational.relations import Lookup, Relations
from conceptlearn.learners.relational.writing import clause_of, recursive_clause
from conceptlearn.logic.terms import indicator
from conceptlearn.models.programs import Coverage, Program, Report
from conceptlearn.spaces.bias import Cycle, children_first

RECURSION_BITS = 3 * BITS_FOR_A_LITERAL


@dataclass(frozen=True)
class RelationalOptions:
    max_literals: int = option(8, "the longest body", least=1, most=30)
    max_clauses: int = option(10, "the most clauses", least=1)
    max_choices: int = option(
        3, "the most literals in a body that can have several answers", most=8
    )
    recursion: bool = option(True, "let a clause call the predicate that is being learned")


class _Found(NamedTuple):
    cost: float
    covering: Covering
    clauses: list[Candidate]
    # The argument of the head that a recursive clause moves, and the step by which it does.
    recursion: tuple[int, Lookup] | None = None


def _learn(problem: Problem, options: RelationalOptions) -> Program:
    problem.need_examples()
    table, background = problem.table, problem.background
    if background is None or not problem.is_flat:
        raise ConceptLearnError(
            "relational needs examples such as pos(eastbound(train1)), and facts about them."
        )
    key = table.schema.name, table.schema.arity
    modes = background.modes()
    keys = [k for k in background.predicates() if k != key]
    if missing := [mode for mode in modes if indicator(mode) not in (*keys, key)]:
        raise background.database.unknown(indicator(missing[0]) or ("mode", 0))
    declared = [k for k in keys if k in map(indicator, modes)]
    examples = [table.instance(row) for row in range(len(table))]
    relations = Relations(background.relations(declared or keys), examples, modes)
    found = _best_program(relations, table.positives(), options)
    clauses = [clause_of(*key, candidate) for candidate in found.clauses]
    clauses += [recursive_clause(*key, *found.recursion)] if found.recursion else []
    tabled = found.recursion is not None and _has_cycle(found.recursion[1])
    return Program(table.schema, background.database, clauses, tabled, _report(key, found, options))


def _best_program(relations: Relations, positive: Mask, options: RelationalOptions) -> _Found:
    bounds = Bounds(options.max_literals, options.max_clauses, options.max_choices)
    covering = Covering(
        Bindings.of(relations, np.arange(len(positive)), list(relations.examples.T)),
        positive,
        bounds,
    )
    clauses = covering.program()
    best = _Found(covering.cost(clauses), covering, clauses)
    for recursion, start in _recursions(relations) if options.recursion else ():
        # A recursion and its base have five literals at least.
        if not covering.errors(best.clauses) and sum(1 + c.size for c in best.clauses) <= 5:
            break
        # Against a short program that fits, only the simplest recursion stands a chance.
        choices = min(
            bounds.choices, int(len(best.clauses) > 2 or covering.errors(best.clauses) > 0)
        )
        other = Covering(start, positive, Bounds(bounds.literals, bounds.clauses - 1, choices))
        clauses = other.program(best.cost - RECURSION_BITS, not covering.errors(best.clauses))
        if clauses and other.cost(clauses) + RECURSION_BITS < best.cost:
            best = _Found(other.cost(clauses) + RECURSION_BITS, other, clauses, recursion)
            covering = other
    return best


def _recursions(relations: Relations) -> Iterator[tuple[tuple[int, Lookup], Bindings]]:
    """A recursive clause lets the other clauses apply to all that its step can reach."""
    for position, kind in enumerate(relations.head_types):
        for step in relations.lookups:
            is_step = list(step.types) == [kind, kind] and step.outputs
            if is_step and (reached := reachable(step, relations.examples[:, position])):
                heads = list(relations.examples[reached[0]].T)
                heads[position] = reached[1]
                yield (position, step), Bindings.of(relations, reached[0], heads)


def _has_cycle(step: Lookup) -> bool:
    try:
        children_first(map(tuple, step.rows.tolist()))
    except Cycle:
        return True
    return False


def _report(key: tuple[str, int], found: _Found, options: RelationalOptions) -> Report:
    covering, positive = found.covering, found.covering.positive

    def counted(covered: Mask) -> Coverage:
        return Coverage(int((covered & positive).sum()), int((covered & ~positive).sum()))

    covered = covering.covered(found.clauses)
    by_clause = [None if found.recursion else counted(clause.covered) for clause in found.clauses]
    report = Report(counted(covered), counted(positive | ~positive), [*by_clause, None])
    if not covering.errors(found.clauses):
        return report
    limits = [
        f"{name} = {getattr(options, name)}" for name in sorted(covering.limits_met - {"size"})
    ]
    limits += [f"{MAX_BINDINGS} sets of {MAX_ROWS:,} bindings"] * ("size" in covering.limits_met)
    reason = "the description length: no other clause saves as many bits as it costs."
    if limits and not found.clauses:
        reason = f"its limits: {', '.join(limits)}. Within them, no clause pays for itself."
    elif limits:
        reason += f"\n% It also met these limits: {', '.join(limits)}."
    nearest = covering.nearest
    return report._replace(
        stopped_by=reason,
        nearest=nearest and (clause_of(*key, nearest), counted(nearest.covered & ~covered)),
    )


relational = Learner(
    "A logic program, from examples and background facts.", RelationalOptions, _learn
)
