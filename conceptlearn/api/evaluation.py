"""Evaluations, for Python callers."""

from collections.abc import Iterator, Sequence
from typing import Any

from conceptlearn.errors import ConceptLearnError, suggestion
from conceptlearn.evaluation.validation import Evaluation
from conceptlearn.views.evaluations import evaluation_json, evaluation_lines


class Evaluations:
    """The results of one or more learners. With one, its figures are attributes: `.accuracy`."""

    def __init__(self, results: Sequence[Evaluation]) -> None:
        self.results = results

    def __iter__(self) -> Iterator["Evaluations"]:
        return (Evaluations([result]) for result in self.results)

    def __getitem__(self, learner: str) -> "Evaluations":
        if not (found := [result for result in self.results if result.name == learner]):
            names = (result.name for result in self.results)
            raise ConceptLearnError(f"'{learner}' was not evaluated.{suggestion(learner, names)}")
        return Evaluations(found)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "results" or len(self.results) > 1:
            raise AttributeError(f"{name}: choose a learner first, as in evaluations['tree']")
        (result,) = self.results
        return getattr(result if hasattr(result, name) else result.figures, name)

    def to_json(self) -> list[dict[str, object]]:
        return list(map(evaluation_json, self.results))

    def __repr__(self) -> str:
        return "\n".join(evaluation_lines(self.results))
