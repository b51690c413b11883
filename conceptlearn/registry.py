"""The one list of learners. Whatever stands here works in files, the REPL, the CLI and Python."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from importlib import import_module
from typing import Any

from conceptlearn.errors import ConceptLearnError, notify, suggestion
from conceptlearn.model.learner import Learner, Problem

# The module that defines each learner, under its name. It is imported when it is first used.
MODULES = {
    "find_s": "version_spaces.learners",
    "specific_to_general": "version_spaces.learners",
    "general_to_specific": "version_spaces.learners",
    "candidate_elimination": "version_spaces.learners",
    "disjunctive": "version_spaces.disjunctive",
    "current_best": "version_spaces.current_best",
    "rote": "version_spaces.rote",
    "id3": "trees.learners",
    "tree": "trees.learners",
    "rules": "rules.learner",
    "sequential_covering": "rules.worked",
    "scorecard": "rules.scorecard",
    "forest": "trees.forest",
    "relational": "relational.learner",
    "foil": "relational.foil_learner",
    "ebg": "relational.ebg",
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


def find_learner(name: str) -> Learner[Any]:
    if name not in MODULES:
        raise ConceptLearnError(f"'{name}' is not a learner.{suggestion(name, MODULES)}")
    learner: Learner[Any] = getattr(import_module(f"{__package__}.{MODULES[name]}"), name)
    return learner


def default_learner(problem: Problem) -> str:
    if problem.table.schema.reading.table:
        return "relational"
    if problem.is_concept:
        return "relational" if problem.has_background else "candidate_elimination"
    if problem.has_background:
        notify("the facts about the examples are not used. To use them, learn relational.")
    return "rules" if problem.table.schema.target.is_coded else "scorecard"


def options_for(
    names: Sequence[str], options: Mapping[str, object]
) -> dict[str, dict[str, object]]:
    """Give each learner the options that it has. One that none has goes to all, to be refused."""
    known = {name: {f.name for f in fields(find_learner(name).options)} for name in names}
    foreign = options.keys() - set[str]().union(*known.values())
    return {
        name: {k: v for k, v in options.items() if k in known[name] | foreign} for name in names
    }
