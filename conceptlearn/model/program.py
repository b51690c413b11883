"""A logic program as a model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, NoReturn

import numpy as np

from conceptlearn.data.schema import Schema
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError, plural
from conceptlearn.logic.control import holds
from conceptlearn.logic.database import Database, Layer
from conceptlearn.logic.exceptions import need_callable
from conceptlearn.logic.printing import READABLE, Style, show
from conceptlearn.logic.terms import Indicator, Term, is_struct, split_clause, struct
from conceptlearn.model.declaring import attribute_line, fact
from conceptlearn.model.listing import clause_text
from conceptlearn.model.saving import Origin, background_lines, naming_lines
from conceptlearn.model.verdicts import NEGATIVE, POSITIVE, VERDICTS, VerdictModel

# What stopped a search that its user interrupted.
INTERRUPTED = "Ctrl-C."


class Coverage(NamedTuple):
    positives: int
    negatives: int


class Report(NamedTuple):
    """How a search went. `nearest` is the best clause that it found and could not use."""

    coverage: Coverage
    examples: Coverage
    by_clause: list[Coverage]
    stopped_by: str = ""
    nearest: tuple[Term, Coverage] | None = None
    # The size of the pool of clauses, if the program was not proved to be its best subset.
    unproven_among: int = 0


@dataclass(eq=False)
class Program(VerdictModel):
    """Clauses for the examples' own predicate, over the background knowledge."""

    schema: Schema
    database: Database
    clauses: Sequence[Term]
    tabled: bool = False
    report: Report | None = None
    # The clauses of invented predicates. Once installed, they are background like any other.
    invented: Sequence[Term] = ()
    noun = "a logic program"
    interface = "program"

    @property
    def key(self) -> Indicator:
        return self.schema.name, self.schema.arity

    @property
    def program(self) -> Program:
        return self

    @property
    def uses_facts(self) -> bool:
        return True

    def can_place(self, position: int, value: Term) -> bool:
        """Instances name objects, so new names are to be expected."""
        return True

    def goals(self) -> list[tuple[Term, Term]]:
        return [(c.args[0], c.args[1]) for c in self.clauses if is_struct(c, ":-", 2)]

    def moved_to(self, database: Database) -> Program:
        return replace(self, database=database)

    def decision_list(self) -> NoReturn:
        raise ConceptLearnError(
            "a logic program is not a list of rules over attributes. Query it, or export it to"
            " prolog."
        )

    def install(self, database: Database | None = None) -> None:
        """Add the clauses to the program, where they answer queries like any other."""
        database = database or self.database
        database.define(self.key, self.tabled)
        new = [own for own in self.invented if not database.defines(_key_of(own))]
        for clause in [*new, *self.clauses]:
            database.add(clause, origin=Program)

    def uninstall(self) -> None:
        procedure = self.database.procedure(self.key)
        for clause in list(procedure.clauses()):
            if clause.origin is Program:
                procedure.erase(clause)

    def predict(self, table: Table) -> Array:
        world = Layer(self.database)
        install_alone(world, self.key, [*self.invented, *self.clauses], self.tabled)
        proved = [holds(world, table.instance(row)) for row in range(len(table))]
        return np.where(proved, POSITIVE, NEGATIVE)

    def lines(self, most_rules: int | None = None) -> Iterator[str]:
        return program_lines(self)

    def saved_lines(self, origin: Origin) -> Iterator[str]:
        schema = self.schema
        yield from self.session_lines(origin)
        yield from naming_lines(schema)
        # Names need no declaration, but cells would not be read as numbers without one.
        if not schema.reading.columns:
            typed = (a for a in schema.attributes if not a.is_coded or a.has_no_words)
            yield from map(attribute_line, typed)
            if self.outcomes.values != VERDICTS or schema.positive is not None:
                yield attribute_line(schema.target)
        yield from program_lines(replace(self, invented=()))
        yield from background_lines(origin.database, but=self.key)

    def session_lines(self, origin: Origin) -> list[str]:
        """Its clauses are among those of the knowledge base."""
        return [fact(struct("program", struct("/", *self.key)), ":- ")]


def install_alone(world: Layer, key: Indicator, clauses: Sequence[Term], tabled: bool) -> None:
    """Only the learned clauses answer for their predicates, as in a saved model."""
    for own in {key, *map(_key_of, clauses)}:
        for old in list(world.own(own).clauses()):
            old.procedure.erase(old)
    world.define(key, tabled)
    for clause in clauses:
        world.add(clause, origin=Program)


def _key_of(clause: Term) -> Indicator:
    return need_callable(split_clause(clause)[0])


def program_lines(model: Program, style: Style = READABLE) -> Iterator[str]:
    report, name = model.report, show(struct("/", *model.key), style=style)
    if model.tabled or not model.clauses:
        yield f":- {'table' if model.tabled else 'dynamic'}({name})."
    for number, clause in enumerate(model.clauses):
        own = report.by_clause[number] if report and report.by_clause else None
        yield clause_text(clause, None, style) + (f"  % {_counts(own)}" if own else "")
    yield from (clause_text(clause, None, style) for clause in model.invented)
    if not report:
        return
    positives, negatives = report.coverage
    all_positives, all_negatives = report.examples
    yield (
        f"% Covers {positives:,} of {all_positives:,} positives"
        f" and {negatives:,} of {all_negatives:,} negatives."
    )
    if report.stopped_by:
        yield f"% The search stopped at {report.stopped_by}"
    if report.unproven_among:
        pool = f"{report.unproven_among:,} good clauses"
        yield f"% Not every subset of the {pool} was weighed, so a better one may exist."
    if report.nearest:
        clause, coverage = report.nearest
        yield f"% The best clause that it left out covers {_counts(coverage)} more:"
        yield from (f"%   {line}" for line in clause_text(clause, None, style).splitlines())


def _counts(coverage: Coverage) -> str:
    return f"{plural(coverage.positives, 'positive')} and {plural(coverage.negatives, 'negative')}"
