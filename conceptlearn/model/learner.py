"""What a learner is given, and what it offers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from shlex import quote
from typing import Any, NamedTuple

from conceptlearn.data.aggregates import Join
from conceptlearn.data.partitioned.population import Population
from conceptlearn.data.schema import Schema
from conceptlearn.data.table import Array, Table, is_missing
from conceptlearn.errors import ConceptLearnError, Location
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Struct
from conceptlearn.model.background import Background
from conceptlearn.model.bias import Bias
from conceptlearn.model.blocks import Block, Heading, Verbatim, paragraph
from conceptlearn.model.model import Model
from conceptlearn.model.parts import Parts

RESULT = Heading("Result")


@dataclass(frozen=True)
class Problem:
    """What there is to learn from."""

    table: Table
    bias: Bias
    # Whether the examples were all written as pos and neg facts.
    is_concept: bool = False
    background: Background | None = None
    # Whether they may be more than rows: nested terms, clauses, or names that facts describe.
    may_be_structured: bool = False
    # Where each example stands in its file, if that is known.
    locate: Callable[[int], Location | None] | None = None
    # The rows of other tables that keys link to the examples, for each path.
    joins: tuple[Join, ...] = ()
    # Set where the table is a sample of more rows than memory holds.
    population: Population | None = None

    @property
    def is_flat(self) -> bool:
        return not any(type(v) is Struct for a in self.table.schema.attributes for v in a.values)

    @cached_property
    def is_structured(self) -> bool:
        return self.has_background or (self.may_be_structured and not self.is_flat)

    @cached_property
    def has_background(self) -> bool:
        if not (self.may_be_structured and self.background and len(self.table)):
            return False
        return self.background.bears_on(list(map(self.table.instance, range(len(self.table)))))

    def part(self, rows: Array) -> Problem:
        joins = tuple(join.take(rows) for join in self.joins)
        return replace(self, table=self.table.take(rows), locate=None, joins=joins, population=None)

    def need_labels(self, learner: str) -> None:
        if (target := self.table.schema.target).is_identifier:
            raise ConceptLearnError(
                f"choose a target. If it is '{target.name}', say so with --target."
            )
        if unlabelled := int(is_missing(self.table.labels).sum()):
            raise ConceptLearnError(
                f"{learner} needs a class for every example, and {unlabelled:,} have none."
                " Give them one, or learn kmeans, em or hierarchical."
            )

    def need_examples(self) -> None:
        if not len(self.table):
            raise ConceptLearnError("there are no examples to learn from. Add some with example/2.")

    def need_numbers(self, learner: str) -> None:
        self.need_examples()
        if (target := self.table.schema.target).is_coded:
            raise ConceptLearnError(
                f"{learner} predicts numbers, but {target.name} is a class. If it is a"
                f" quantity, say so with --numeric or attribute({show(target.name)}, numeric)."
            )

    def need_classes(self, learner: str) -> None:
        self.need_examples()
        if not (target := self.table.schema.target).is_coded:
            raise ConceptLearnError(
                f"{learner} predicts classes, but {target.name} is a number. Learn a tree, or if"
                f" its values are classes, say --nominal {quote(target.name)}."
            )


@dataclass(frozen=True)
class NoOptions:
    pass


class Step(NamedTuple):
    """One step of a trace. In a search that takes the examples in turn, `row` is the one taken."""

    lines: Iterable[str]
    row: int | None = None


class Exercise(NamedTuple):
    """What a worked solution should show: the notation, and an instance to classify at the end."""

    mitchell: bool
    instance: Table | None

    def result(self, model: Model) -> Iterator[Block]:
        yield RESULT
        yield Verbatim(list(model.lines()))
        if self.instance is not None:
            answer = model.outcomes.term_of(model.predict(self.instance)[0])
            yield paragraph(f"{show(self.instance.instance(0))} is {show(answer)}.")


@dataclass(frozen=True)
class Learner[Options]:
    """`trace` and `worked` tell how a model came about: as plain steps, and as a textbook does."""

    summary: str
    options: type[Options]
    learn: Callable[[Problem, Options], Model]
    trace: Callable[[Problem, Options, Any], Iterator[Step]] | None = None
    worked: Callable[[Problem, Options, Any, Exercise], Iterator[Block]] | None = None
    # Whether the model follows the examples as they are added and retracted.
    incremental: bool = False
    # Whether it predicts the target. Clusterings do not.
    supervised: bool = True
    # Whether it explains the examples by the user's own clauses for their predicate.
    uses_theory: bool = False
    # For a table larger than memory: the model with its `tally` of all the rows, after it was
    # learned from the sample that is given.
    recount: Callable[[Any, Array, Table, Options], Model] | None = None
    # Or else the rows that decide the model, whatever other rows come with them.
    deciding_rows: Callable[[Problem, Options], Sequence[int]] | None = None
    # Opens a model that was saved as facts.
    restore: Callable[[Schema, Parts], Model] | None = None
