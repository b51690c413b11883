"""The learner `relational`: induction of a logic program from examples and background knowledge."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from conceptlearn.data.table import Mask, Table
from conceptlearn.errors import ConceptLearnError, listing, notify
from conceptlearn.logic.database import describe
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.model.program import INTERRUPTED, Coverage, Program, Report
from conceptlearn.model.weighting import WeightOptions
from conceptlearn.parallel import collector_paused
from conceptlearn.relational.bounds import MAX_ROWS, Bounds
from conceptlearn.relational.clock import Clock
from conceptlearn.relational.costs import Costs
from conceptlearn.relational.coverage import need_background, worked_coverage
from conceptlearn.relational.presumed import PRESUMED_PER_NEGATIVE, presumed_negatives
from conceptlearn.relational.relations import Relations
from conceptlearn.relational.rule_calls import MAX_STEPS
from conceptlearn.relational.search import ProgramSearch
from conceptlearn.relational.writing import clause_of


@dataclass(frozen=True)
class RelationalOptions:
    seconds: float = option(60.0, "the time after which it gives its best program so far")
    max_literals: int = option(12, "the longest body", least=1, most=30)
    max_clauses: int = option(50, "the most clauses", least=1)
    max_choices: int = option(
        8, "the most literals with several answers whose variables meet", most=8
    )
    recursion: bool = option(True, "let a clause call the predicate that is being learned")
    class_weights: Literal["balanced"] | Mapping[str, float] | None = option(
        None, "the cost of getting an example of each class wrong"
    )


def _learn(problem: Problem, options: RelationalOptions) -> Program:
    table, background = problem.table, need_background(problem)
    key = table.schema.name, table.schema.arity
    examples = [table.instance(row) for row in range(len(table))]
    clock = Clock(options.seconds)
    with collector_paused():
        relations = Relations(key, examples, background, clock)
    for faulty, message in relations.calls.faults.items():
        notify(f"calls of {describe(faulty)} fail, because {message}")
    search = _new_search(relations, table, options, clock)
    try:
        clock.start()
        search.run(options.recursion)
        interruption = ""
    except TimeoutError:
        interruption = f"its time limit, seconds = {options.seconds:g}."
    except KeyboardInterrupt:
        interruption = INTERRUPTED
    finally:
        clock.close()
    if cut_short := sorted(map(describe, relations.calls.cut_short)):
        notify(
            f"some calls of {listing(cut_short)} were taken to fail: they had unbound answers,"
            f" too many, or none within {MAX_STEPS:,} steps."
        )
    best, report = search.best, _report(search, options, interruption)
    return Program(
        table.schema, background.database, best.clauses, best.tabled, report, best.invented
    )


def _new_search(
    relations: Relations, table: Table, options: RelationalOptions, clock: Clock
) -> ProgramSearch:
    atoms, positive = relations.examples, table.positives()
    weights = _class_weights(table, positive, options)
    if len(presumed := presumed_negatives(relations, positive)):
        notify(
            f"with so few negatives, {len(presumed):,} other atoms of the same types are presumed"
            " to be mostly false. To overrule that, add negatives."
        )
        # Repeating the given negatives lets all the negatives have one weight.
        repeated = [atoms[~positive]] * (PRESUMED_PER_NEGATIVE - 1)
        atoms = np.concatenate([atoms, *repeated, presumed])
        positive = np.append(positive, np.zeros(len(atoms) - len(table), bool))
        weights = weights[0], weights[1] / PRESUMED_PER_NEGATIVE
    bounds = Bounds(0, len(atoms), options.max_literals, options.max_clauses, options.max_choices)
    return ProgramSearch(relations, atoms, Costs(positive, len(table), weights), bounds, clock)


def _class_weights(table: Table, positive: Mask, options: RelationalOptions) -> tuple[float, float]:
    """Of a positive and of a negative. The examples weigh 1 on average."""
    costs = WeightOptions(class_weights=options.class_weights).class_costs(table, None)
    if not costs or positive.all() or not positive.any():
        return 1, 1
    weights = np.take(costs, table.labels - 1)
    if not weights.all():
        raise ConceptLearnError("relational needs both classes. Give each a weight above 0.")
    return weights[positive].mean() / weights.mean(), weights[~positive].mean() / weights.mean()


def _report(search: ProgramSearch, options: RelationalOptions, interruption: str) -> Report:
    costs, best = search.costs, search.best

    def coverage_of(covered: int) -> Coverage:
        own = covered & costs.given
        return Coverage((own & costs.positives).bit_count(), (own & costs.negatives).bit_count())

    by_clause = list(map(coverage_of, best.by_clause))
    report = Report(coverage_of(best.covered), coverage_of(costs.given), by_clause, interruption)
    if interruption:
        return report
    if best.covering and not best.covering.is_best_subset:
        report = report._replace(unproven_among=len(best.covering.pool))
    if costs.is_exact(best.covered):
        return report
    if nearest := best.covering and best.covering.rejected_clause:
        gained = coverage_of(nearest.covered & ~best.covered)
        if gained.positives and nearest.clause.size:
            report = report._replace(nearest=(clause_of(nearest.clause), gained))
    return report._replace(stopped_by=_why_stopped(search, options))


def _why_stopped(search: ProgramSearch, options: RelationalOptions) -> str:
    bounds = search.bounds
    named = sorted(name for name in bounds.met if name.startswith("max_"))
    limits = [f"{name} = {getattr(options, name)}" for name in named]
    limits += [f"{MAX_ROWS:,} bindings in a join"] if "rows" in bounds.met else []
    is_narrowed = any(getattr(options, name) < getattr(RelationalOptions, name) for name in named)
    if is_narrowed and not search.best.clauses:
        return f"its limits: {', '.join(limits)}. Within them, no clause pays for itself."
    reason = "the description length: no other clause saves as many bits as it costs."
    if bounds.met - {"rows", *named}:
        reason = (
            f"round {bounds.round + 1}, whose wider bounds hardly lowered the description"
            " length.\n% Longer clauses were not tried."
        )
    return f"{reason}\n% It also met these limits: {', '.join(limits)}." if limits else reason


relational = Learner(
    "A logic program, from examples and background knowledge.",
    RelationalOptions,
    _learn,
    worked=worked_coverage,
)
