"""The learner `relational`: top-down induction of a logic program, in the manner of FOIL."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Mask, Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.taxonomy import Cycle, children_first
from conceptlearn.logic.terms import Indicator, indicator
from conceptlearn.model.background import Background
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.model.program import Coverage, Program, Report
from conceptlearn.parallel import collector_paused
from conceptlearn.relational.bindings import MAX_ROWS, BindingTable, transitive_closure
from conceptlearn.relational.clause_search import BITS_PER_LITERAL, CandidateClause
from conceptlearn.relational.covering import (
    MAX_BINDING_TABLES,
    ProgramLimits,
    SequentialCovering,
    program_size,
)
from conceptlearn.relational.relations import Lookup, Relations
from conceptlearn.relational.writing import clause_of, recursive_clause

# A recursive clause has three literals: its head, the step and the recursive call.
RECURSION_BITS = 3 * BITS_PER_LITERAL
# A recursive clause and its base have this many literals at least.
MIN_RECURSIVE_SIZE = 5
# An exact program of up to this many clauses counts as short. A chosen default.
SHORT_PROGRAM_CLAUSES = 2
# Nondeterminate literals in a base clause. Few, because every possible step takes its own search.
MAX_BASE_CHOICES = 1


@dataclass(frozen=True)
class RelationalOptions:
    max_literals: int = option(8, "the longest body", least=1, most=30)
    max_clauses: int = option(10, "the most clauses", least=1)
    max_choices: int = option(
        3, "the most literals in a body that can have several answers", most=8
    )
    recursion: bool = option(True, "let a clause call the predicate that is being learned")


class _Recursion(NamedTuple):
    """A linear recursion: the head argument that changes, and the relation that changes it."""

    position: int
    step: Lookup


class _ScoredProgram(NamedTuple):
    cost: float
    covering: SequentialCovering
    clauses: list[CandidateClause]
    recursion: _Recursion | None = None


def _learn(problem: Problem, options: RelationalOptions) -> Program:
    problem.need_examples()
    table, background = problem.table, problem.background
    if background is None or not problem.is_flat:
        raise ConceptLearnError(
            "relational needs examples such as pos(eastbound(train1)), and facts about them."
        )
    key = table.schema.name, table.schema.arity
    found = _best_program(_relations(key, table, background), table.positives(), options)
    clauses = [clause_of(*key, candidate) for candidate in found.clauses]
    if found.recursion:
        clauses.append(recursive_clause(*key, *found.recursion))
    tabled = found.recursion is not None and _has_cycle(found.recursion.step)
    return Program(table.schema, background.database, clauses, tabled, _report(key, found, options))


@collector_paused()
def _relations(target: Indicator, table: Table, background: Background) -> Relations:
    """The predicates that have modes, or else all but the target."""
    modes = background.modes()
    keys = [key for key in background.predicates() if key != target]
    moded = [indicator(mode) for mode in modes]
    for key in moded:
        if key != target and key not in keys:
            raise background.database.unknown(key or ("mode", 0))
    declared = [key for key in keys if key in moded]
    examples = [table.instance(row) for row in range(len(table))]
    return Relations(background.relations(declared or keys), examples, modes)


def _best_program(
    relations: Relations, positive: Mask, options: RelationalOptions
) -> _ScoredProgram:
    limits = ProgramLimits(options.max_literals, options.max_clauses, options.max_choices)
    start = BindingTable.of(relations, np.arange(len(positive)), list(relations.examples.T))
    covering = SequentialCovering(start, positive, limits)
    clauses = covering.learn_program()
    best = _ScoredProgram(covering.cost(clauses), covering, clauses)
    if not options.recursion:
        return best
    for recursion, start in _recursions(relations):
        fits = not best.covering.errors(best.clauses)
        if fits and program_size(best.clauses) <= MIN_RECURSIVE_SIZE:
            break
        # Against a short program that fits, only the simplest recursion stands a chance.
        is_short = fits and len(best.clauses) <= SHORT_PROGRAM_CLAUSES
        choices = 0 if is_short else min(limits.max_choices, MAX_BASE_CHOICES)
        covering = SequentialCovering(
            start, positive, ProgramLimits(limits.max_literals, limits.max_clauses - 1, choices)
        )
        clauses = covering.learn_program(best.cost - RECURSION_BITS, only_exact=fits)
        cost = covering.cost(clauses) + RECURSION_BITS
        if clauses and cost < best.cost:
            best = _ScoredProgram(cost, covering, clauses, recursion)
    return best


def _recursions(relations: Relations) -> Iterator[tuple[_Recursion, BindingTable]]:
    """Each possible recursion, with the bindings on which to learn its base clauses.

    An example is covered if a base clause holds anywhere in the step's transitive closure.
    """
    for position, kind in enumerate(relations.head_types):
        for step in relations.lookups:
            is_step = list(step.types) == [kind, kind] and step.outputs
            if is_step and (reached := transitive_closure(step, relations.examples[:, position])):
                example, values = reached
                heads = list(relations.examples[example].T)
                heads[position] = values
                yield _Recursion(position, step), BindingTable.of(relations, example, heads)


def _has_cycle(step: Lookup) -> bool:
    try:
        children_first(map(tuple, step.rows.tolist()))
    except Cycle:
        return True
    return False


def _report(key: Indicator, found: _ScoredProgram, options: RelationalOptions) -> Report:
    covering, positive = found.covering, found.covering.positive

    def coverage_of(covered: Mask) -> Coverage:
        return Coverage(int((covered & positive).sum()), int((covered & ~positive).sum()))

    covered = covering.covered(found.clauses)
    by_clause = [
        None if found.recursion else coverage_of(clause.covered) for clause in found.clauses
    ]
    total = coverage_of(np.ones(len(positive), bool))
    report = Report(coverage_of(covered), total, [*by_clause, None])
    if not covering.errors(found.clauses):
        return report
    if nearest := covering.rejected_clause:
        gained = coverage_of(nearest.covered & ~covered)
        report = report._replace(nearest=(clause_of(*key, nearest), gained))
    return report._replace(stopped_by=_why_stopped(found, options))


def _why_stopped(found: _ScoredProgram, options: RelationalOptions) -> str:
    met = found.covering.limits_met
    limits = [f"{name} = {getattr(options, name)}" for name in sorted(met - {"size"})]
    if "size" in met:
        limits.append(f"{MAX_BINDING_TABLES} sets of {MAX_ROWS:,} bindings")
    if limits and not found.clauses:
        return f"its limits: {', '.join(limits)}. Within them, no clause pays for itself."
    reason = "the description length: no other clause saves as many bits as it costs."
    return f"{reason}\n% It also met these limits: {', '.join(limits)}." if limits else reason


relational = Learner(
    "A logic program, from examples and background facts.", RelationalOptions, _learn
)
