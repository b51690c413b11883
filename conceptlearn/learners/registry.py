"""The one list of learners. Whatever stands here works in files, the REPL, the CLI and Python."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from importlib import import_module
from shlex import quote
from typing import Any, Generic, TypeVar

from conceptlearn.data.schema import Schema
from conceptlearn.data.table import Array, Table, is_missing
from conceptlearn.errors import ConceptLearnError, notify, suggestion
from conceptlearn.learners.background import Background
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Struct
from conceptlearn.models.model import Model
from conceptlearn.models.parts import Parts
from conceptlearn.spaces.bias import Bias

_Options = TypeVar("_Options")

# The module that defines each learner, under its name. It is imported when it is first used.
MODULES = {
    "find_s": "version_spaces",
    "specific_to_general": "version_spaces",
    "general_to_specific": "version_spaces",
    "candidate_elimination": "version_spaces",
    "disjunctive": "disjunctive",
    "rote": "version_spaces",
    "id3": "trees.learners",
    "tree": "trees.learners",
    "rules": "rules.learner",
    "forest": "trees.forest",
    "relational": "relational.learner",
    "knn": "statistical.neighbours",
    "lwr": "statistical.local_regression",
    "naive_bayes": "statistical.bayes",
    "perceptron": "statistical.perceptron",
    "voted_perceptron": "statistical.perceptron",
    "svm": "statistical.svm",
    "kmeans": "statistical.kmeans",
    "em": "statistical.mixtures",
    "hierarchical": "statistical.hierarchical",
    "density": "statistical.density",
}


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

    @property
    def is_flat(self) -> bool:
        return not any(type(v) is Struct for a in self.table.schema.attributes for v in a.values)

    @cached_property
    def is_structured(self) -> bool:
        if not (self.may_be_structured and self.background and len(self.table)):
            return False
        if not self.is_flat:
            return True
        instances = map(self.table.instance, range(len(self.table)))
        return self.table.schema.arity <= 3 and self.background.is_described(instances)

    def part(self, rows: Array) -> "Problem":
        return replace(self, table=self.table.take(rows))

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


@dataclass(frozen=True)
class Learner(Generic[_Options]):
    """`trace` tells how a model came about, as a sequence of event values."""

    summary: str
    options: type[_Options]
    learn: Callable[[Problem, _Options], Model]
    trace: Callable[[Problem, _Options, Any], Iterator[object]] | None = None
    # Whether the model follows the examples as they are added and retracted.
    incremental: bool = False
    # Whether it predicts the target. Clusterings do not.
    supervised: bool = True
    # Opens a model that was saved as facts.
    restore: Callable[[Schema, Parts], Model] | None = None


def find_learner(name: str) -> Learner[Any]:
    if name not in MODULES:
        raise ConceptLearnError(f"'{name}' is not a learner.{suggestion(name, MODULES)}")
    learner: Learner[Any] = getattr(import_module(f"{__package__}.{MODULES[name]}"), name)
    return learner


def default_learner(problem: Problem) -> str:
    if problem.is_concept:
        has_facts = problem.is_structured and problem.is_flat
        return "relational" if has_facts else "candidate_elimination"
    if problem.is_structured and problem.is_flat:
        notify("the facts about the examples are not used. To use them, learn relational.")
    return "rules" if problem.table.schema.target.is_coded else "tree"


def options_for(
    names: Sequence[str], options: Mapping[str, object]
) -> dict[str, dict[str, object]]:
    """Give each learner the options that it has. One that none has goes to all, to be refused."""
    known = {name: {f.name for f in fields(find_learner(name).options)} for name in names}
    foreign = options.keys() - set[str]().union(*known.values())
    return {
        name: {k: v for k, v in options.items() if k in known[name] | foreign} for name in names
    }
