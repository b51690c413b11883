"""Choosing and drawing a picture by the name of its kind."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from conceptlearn.data.table import Table
from conceptlearn.errors import ConceptLearnError, suggestion
from conceptlearn.evaluation.metrics import Classification
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.predicates.reasoning import proofs
from conceptlearn.logic.printing import brief
from conceptlearn.logic.syntax import read_term
from conceptlearn.model.shapes import Bars, Graph
from conceptlearn.output.pictures import charts, graph_text, predicted, ranking, structures
from conceptlearn.output.pictures.bars import draw_bars
from conceptlearn.output.pictures.diagrams import draw_graph
from conceptlearn.output.pictures.picture import Picture, picture_style
from conceptlearn.output.pictures.plane import choose_axes
from conceptlearn.output.pictures.regions import draw_regions

if TYPE_CHECKING:
    from conceptlearn.evaluation.validation import Evaluation

LEAVES_DRAWN = 14
PROOFS_COMPARED = 5
RANKING_KINDS = ("roc", "lift", "calibration")


def kinds_for(learned: Learned) -> list[str]:
    """The kinds of picture that a model has, with its default first."""
    if learned.program:
        return ["proof"]
    return [kind for kind in (learned.model.picture_name, "regions") if kind]


def _check_kind(kind: str, kinds: Sequence[str]) -> None:
    if kind not in kinds:
        raise ConceptLearnError(f"there is no picture '{kind}' of this.{suggestion(kind, kinds)}")


@picture_style()
def draw_model(
    learned: Learned,
    kind: str | None = None,
    x: str | None = None,
    y: str | None = None,
    examples: Table | None = None,
) -> Picture:
    """Regions are drawn with the `examples`, or else with the model's own."""
    model, kinds = learned.model, kinds_for(learned)
    kind = kind or ("regions" if x or y else kinds[0])
    _check_kind(kind, kinds)
    if kind == "proof":
        return _draw_proof(_proof_of_a_positive(learned.knowledge))
    if kind == "regions":
        has_own_classes = model.outcomes.name != model.schema.target.name
        are_clusters = has_own_classes or learned.fidelity is not None
        own = learned.state.problem.table
        examples = own if examples is None else examples
        plane = choose_axes(model, examples, x, y)
        return draw_regions(
            model, examples, plane, are_clusters, bool(learned.options) and examples is own
        )
    shape = model.picture(LEAVES_DRAWN)
    if isinstance(shape, Bars):
        return draw_bars(shape)
    if not isinstance(shape, Graph):
        return charts.draw_dendrogram(shape)
    if kind == "lattice":
        return draw_graph(shape, shape.title, graph_text.lattice_text(shape))
    return draw_graph(shape, shape.title, graph_text.model_text(shape, model.schema))


@picture_style()
def draw_knowledge(knowledge: Knowledge, kind: str, goal: str | None = None) -> Picture:
    _check_kind(kind, ["hierarchy", "proof"])
    if kind == "hierarchy":
        graph = structures.hierarchy_graph(knowledge.state)
        return draw_graph(graph, kind, graph_text.hierarchy_text(graph))
    if goal is None:
        return _draw_proof(_proof_of_a_positive(knowledge))
    term = read_term(goal, knowledge.database.operators)
    for _, proof in proofs(knowledge, term):
        return _draw_proof(structures.proof_graph(proof))
    raise ConceptLearnError(f"{brief(term)} has no proof.")


def _draw_proof(graph: Graph) -> Picture:
    return draw_graph(graph, "proof", graph_text.proof_text(graph))


def _proof_of_a_positive(knowledge: Knowledge) -> Graph:
    """Of the first few positive examples, the one whose proof shows the most."""
    graphs = []
    if knowledge.current and knowledge.current.program and knowledge.state.has_schema:
        table = knowledge.state.problem.table
        for row in table.positives().nonzero()[0][:PROOFS_COMPARED].tolist():
            first = islice(proofs(knowledge, table.instance(row)), 1)
            graphs += [structures.proof_graph(proof) for _, proof in first]
    if not graphs:
        raise ConceptLearnError(
            "no learned program proves a positive example. Say what to prove with --goal,"
            " or at the prompt with draw(proof(Goal))."
        )
    return max(graphs, key=lambda graph: len(graph.boxes))


@picture_style()
def draw_evaluation(evaluations: Sequence[Evaluation], kind: str | None = None) -> Picture:
    first = evaluations[0]
    of_answers = "confusion" if isinstance(first.figures, Classification) else "predicted"
    kind = kind or ("curve" if first.curve else of_answers)
    _check_kind(kind, ["curve", "confusion", "predicted", *RANKING_KINDS])
    if kind in RANKING_KINDS:
        drawers = ranking.draw_roc, ranking.draw_lift, ranking.draw_calibration
        return drawers[RANKING_KINDS.index(kind)](evaluations)
    if kind == "curve":
        return charts.draw_curves(evaluations)
    return charts.draw_confusion(first) if kind == "confusion" else predicted.draw_predicted(first)
