"""Prolog-EBG (Mitchell 1997, table 11.2): a rule for each positive that a theory explains."""

from collections.abc import Iterator
from typing import NamedTuple

from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.control import holds
from conceptlearn.logic.database import Layer, describe
from conceptlearn.logic.printing import show
from conceptlearn.logic.proofs import Prover, proof_lines
from conceptlearn.logic.regression import Regression, regress
from conceptlearn.logic.terms import Term, join, split_clause
from conceptlearn.logic.unification import applied, match
from conceptlearn.model.blocks import Block, Heading, Verbatim, paragraph
from conceptlearn.model.learner import Exercise, Learner, NoOptions, Problem
from conceptlearn.model.listing import clause_text
from conceptlearn.model.program import Program
from conceptlearn.relational.coverage import need_background, with_coverage


class Explanation(NamedTuple):
    """An example that no earlier rule covers. It has no proof if the theory cannot explain it."""

    example: Term
    proof: Term | None
    regressions: list[Regression]


def prolog_ebg(problem: Problem) -> Iterator[Explanation]:
    table, theory = problem.table, Layer(need_background(problem).database)
    key = table.schema.name, table.schema.arity
    for earlier in list(theory.own(key).clauses()):
        if earlier.origin is Program:
            earlier.procedure.erase(earlier)
    if next(theory.procedure(key).clauses(), None) is None:
        raise ConceptLearnError(
            f"ebg needs a domain theory: rules that prove {describe(key)}. Add some, or learn foil."
        )
    rules: list[Term] = []
    for example in map(table.instance, table.positives().nonzero()[0].tolist()):
        if any(_covers(theory, rule, example) for rule in rules):
            continue
        _, (proof,) = next(Prover(theory).proofs(example), (None, [None]))
        regressions = [] if proof is None else list(regress(theory, proof))
        if len(regressions) == 1:
            raise ConceptLearnError(
                f"{describe(key)} counts as operational: it is declared so, or has only facts, a"
                " cut or an if-then-else. Define it by plain rules."
            )
        rules += [step.clause for step in regressions[-1:]]
        yield Explanation(example, proof, regressions)


def _covers(theory: Layer, rule: Term, example: Term) -> bool:
    head, body = split_clause(rule)
    bindings = match(head, example)
    return bindings is not None and holds(theory, applied(bindings, join(",", body)))


def _learn(problem: Problem, _: NoOptions) -> Program:
    found = prolog_ebg(problem)
    return with_coverage(problem, [own.regressions[-1].clause for own in found if own.proof])


def _worked(problem: Problem, _: NoOptions, model: Program, exercise: Exercise) -> Iterator[Block]:
    for example, proof, regressions in prolog_ebg(problem):
        yield Heading(f"Explain {show(example)}")
        if proof is None:
            yield paragraph("The theory does not prove it, so it gives no rule.")
            continue
        yield Verbatim(list(proof_lines(proof)))
        for rule, clause in regressions:
            if rule is not None:
                yield paragraph(f"Regress through {show(rule)}:")
                yield Verbatim([clause_text(clause)])
        yield paragraph("Every goal is now operational.")
    yield from exercise.result(model)


ebg = Learner(
    "Explanation-based learning: a rule from each proof by a domain theory.",
    NoOptions,
    _learn,
    worked=_worked,
    uses_theory=True,
)
