"""The one list of learners. Whatever stands here works in files, the REPL, the CLI and Python."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Generic, TypeVar

from conceptlearn.data.table import Table
from conceptlearn.errors import ConceptLearnError, suggestion
from conceptlearn.models.model import Model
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
}


@dataclass(frozen=True)
class Problem:
    """What there is to learn from."""

    table: Table
    bias: Bias

    def need_classes(self, learner: str) -> None:
        if not (target := self.table.schema.target).is_coded:
            raise ConceptLearnError(
                f"{learner} predicts classes, but {target.name} is declared numeric."
                " Drop that declaration, or learn a tree."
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


def find_learner(name: str) -> Learner[Any]:
    if name not in MODULES:
        raise ConceptLearnError(f"'{name}' is not a learner.{suggestion(name, MODULES)}")
    learner: Learner[Any] = getattr(import_module(f"{__package__}.{MODULES[name]}"), name)
    return learner


def default_learner(problem: Problem) -> str:
    is_concept = set(problem.table.schema.target.values) <= {"positive", "negative"}
    return "candidate_elimination" if is_concept else "id3"
