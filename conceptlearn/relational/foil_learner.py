"""The learner `foil`, and its steps as a textbook shows them."""

import math
from collections.abc import Iterator, Mapping
from itertools import count
from string import ascii_uppercase

import numpy as np

from conceptlearn.errors import notify, plural
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term, Var, copy, make_clause, variables
from conceptlearn.model.blocks import Block, Grid, Heading, Question, paragraph
from conceptlearn.model.learner import Exercise, Learner, Problem
from conceptlearn.model.program import Program
from conceptlearn.relational.clock import Clock
from conceptlearn.relational.coverage import need_background, with_coverage
from conceptlearn.relational.foil import ROUNDING, Foil, FoilOptions, Specialization, closed_world
from conceptlearn.relational.relations import Relations

CANDIDATES_SHOWN = 15
BINDINGS_SHOWN = 8


def _search(problem: Problem, options: FoilOptions) -> Foil:
    background, table = need_background(problem), problem.table
    examples = [table.instance(row) for row in range(len(table))]
    key = table.schema.name, table.schema.arity
    relations = Relations(key, examples, background, Clock(math.inf))
    atoms, positive = relations.examples, table.positives()
    if positive.all() if options.closed_world is None else options.closed_world:
        atoms = np.concatenate([atoms[positive], closed_world(relations, atoms[positive])])
        positive = np.arange(len(atoms)) < positive.sum()
    return Foil(relations, atoms, positive, options)


def _learn(problem: Problem, options: FoilOptions) -> Program:
    search = _search(problem, options)
    if options.closed_world is None and problem.table.positives().all():
        others = plural(int((~search.positive).sum()), "other atom")
        notify(f"no negatives are given, so the {others} are taken as false: closed_world(true).")
    elif options.closed_world is None and 2 * search.positive.sum() > len(search.positive):
        notify(
            "only the few negatives given count as false. For all others too: closed_world(true)."
        )
    bodies = [body for _, body in search.clauses()]
    clauses = [copy(make_clause(search.head, body)) for body in bodies if body is not None]
    reason = f"max_clauses = {options.max_clauses}."
    if None in bodies:
        reason = f"a clause that {options.max_literals} literals or fewer did not rid of negatives."
    program = with_coverage(problem, clauses, reason)
    is_complete = program.report and program.report.coverage[0] == program.report.examples[0]
    return with_coverage(problem, clauses) if is_complete else program


def _worked(
    problem: Problem, options: FoilOptions, model: Program, exercise: Exercise
) -> Iterator[Block]:
    search = _search(problem, options)
    negatives = plural(int((~search.positive).sum()), "negative")
    is_closed = len(search.atoms) != len(problem.table)
    yield paragraph(
        f"There are {plural(int(search.positive.sum()), 'positive')} and {negatives}",
        ", by the closed world: every other atom of these types is false." if is_closed else ".",
    )
    yield paragraph(
        "A literal's gain is t (log2(p/(p + n)) - log2(p0/(p0 + n0))). There are p0 positive and n0"
        " negative bindings without it, p and n with it, and t of the p0 are still covered."
    )
    for number, (steps, body) in enumerate(search.clauses(), 1):
        for step in steps:
            yield from _step_blocks(search, number, step)
        if body is not None:
            clause = show(copy(make_clause(search.head, body)))
            yield paragraph(f"No negative is left, so clause {number} is {clause}.")
    yield from exercise.result(model)


def _step_blocks(search: Foil, number: int, step: Specialization) -> Iterator[Block]:
    body, bindings, candidates, chosen = step
    clause = make_clause(search.head, body)
    names = _names(clause)
    yield Heading(f"Clause {number}: {show(clause, names)}")
    signs = search.positive[bindings.example]
    p0, n0 = int(signs.sum()), int((~signs).sum())
    yield paragraph(f"It has {plural(p0, 'positive binding')} and {n0:,} negative.")
    rows = [["", *(names[variable] for variable in bindings.variables)]]
    for sign, own in ("+", bindings.rows[signs]), ("-", bindings.rows[~signs]):
        terms = search.relations.constants.terms
        rows += [[sign, *(show(terms[n]) for n in row)] for row in own[:BINDINGS_SHOWN].tolist()]
        rows += [["...", *[""] * own.shape[1]]] * (len(own) > BINDINGS_SHOWN)
    yield Grid(rows)
    ranked = sorted(candidates, key=lambda own: (own is not chosen, -round(own.gain, 9), not own.t))
    texts = [show(own.literal, _names(clause, own.literal)) for own in ranked]
    if chosen is None:
        yield paragraph("No literal is added: none gains, or the body is full. The search ends.")
        return
    tied = [
        text
        for text, own in zip(texts, ranked, strict=True)
        if abs(own.gain - chosen.gain) < ROUNDING
    ]
    if chosen.gain > ROUNDING:
        reasons = {
            t: f"its gain is only {own.gain:.3f}"
            for t, own in zip(texts, ranked, strict=True)
            if t not in tied
        }
        yield Question("Which literal is added?", tied, reasons, list(names.values()))
    shown = zip(texts[:CANDIDATES_SHOWN], ranked, strict=False)
    rows = [[text, str(own.p), str(own.n), str(own.t), f"{own.gain:z.3f}"] for text, own in shown]
    yield Grid([["candidate literal", "p", "n", "t", "gain"], *rows])
    if len(ranked) > CANDIDATES_SHOWN:
        yield paragraph(f"{len(ranked) - CANDIDATES_SHOWN:,} more gain no more than these.")
    if chosen.gain <= ROUNDING:
        yield paragraph(
            f"None gains, so add {texts[0]}, whose new variables may let the next gain."
        )
        return
    gain = f"{chosen.t} (log2({chosen.p}/{chosen.p + chosen.n}) - log2({p0}/{p0 + n0}))"
    tie = f" It is the first of a tie with {', '.join(tied[1:4])}." if tied[1:] else ""
    yield paragraph(f"Add {texts[0]}, whose gain is {gain} = {chosen.gain:.3f}.{tie}")


def _names(*terms: Term) -> Mapping[Var, str]:
    """A, B, C in order, and never `_`, since a later literal may use any of them."""
    letters = (f"{letter}{n or ''}" for n in count() for letter in ascii_uppercase)
    return dict(zip(variables(*terms), letters, strict=False))


foil = Learner(
    "The textbook's top-down learner of clauses, by information gain.",
    FoilOptions,
    _learn,
    worked=_worked,
)
