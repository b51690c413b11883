"""Evaluations, for Python callers."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from conceptlearn.api.frames import Tabular
from conceptlearn.errors import ConceptLearnError, suggestion
from conceptlearn.evaluation.metrics import Classification
from conceptlearn.evaluation.validation import Evaluation
from conceptlearn.model.blocks import Block, Grid, paragraph
from conceptlearn.output.documents import render
from conceptlearn.output.evaluations import (
    abstention_notes,
    class_rows,
    evaluation_json,
    evaluation_lines,
    ranking_notes,
    summary_rows,
)

if TYPE_CHECKING:
    from conceptlearn.output.pictures.picture import Picture


class Evaluations(Tabular):
    """The results of one or more learners. With one, its figures are attributes: `.accuracy`."""

    def __init__(self, results: Sequence[Evaluation]) -> None:
        self.results = results

    def __iter__(self) -> Iterator[Evaluations]:
        return (Evaluations([result]) for result in self.results)

    def __getitem__(self, learner: str) -> Evaluations:
        if not (found := [result for result in self.results if result.name == learner]):
            names = (result.name for result in self.results)
            raise ConceptLearnError(
                f"'{learner}' was not evaluated.{suggestion(str(learner), names)}"
            )
        return Evaluations(found)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "results" or len(self.results) > 1:
            raise AttributeError(f"{name}: choose a learner first, as in evaluations['tree']")
        (result,) = self.results
        return getattr(result if hasattr(result, name) else result.figures, name)

    def to_json(self) -> list[dict[str, object]]:
        return list(map(evaluation_json, self.results))

    def draw(self, kind: str | None = None) -> Picture:
        """One of `curve`, `confusion`, `predicted`, `roc`, `lift` and `calibration`."""
        from conceptlearn.output.pictures.choosing import draw_evaluation

        return draw_evaluation(self.results, kind)

    def _records(self) -> list[dict[str, object]]:
        return [{k: v for k, v in row.items() if not isinstance(v, list)} for row in self.to_json()]

    def _repr_html_(self) -> str:
        first, *others = self.results
        blocks: list[Block] = [paragraph(f"By {first.method}."), Grid(summary_rows(self.results))]
        blocks += map(paragraph, [*ranking_notes(self.results), *abstention_notes(self.results)])
        if not others and isinstance(first.figures, Classification):
            blocks.append(Grid(class_rows(first.figures)))
        return render(blocks, "html")

    def __repr__(self) -> str:
        return "\n".join(evaluation_lines(self.results))
