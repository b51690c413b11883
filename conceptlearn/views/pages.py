"""A model as the blocks of a page, and its rules as the rows of a frame."""

from collections.abc import Iterator

from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.printing import show
from conceptlearn.models.rules import DecisionList
from conceptlearn.models.tree import Tree
from conceptlearn.views.conditions import condition_text
from conceptlearn.views.documents import Block, Grid, Verbatim, paragraph
from conceptlearn.views.text import model_lines

RULES_SHOWN = 200


def model_blocks(learned: Learned) -> Iterator[Block]:
    if not isinstance(learned.model, DecisionList | Tree):
        yield Verbatim(list(model_lines(learned, RULES_SHOWN)))
        return
    model = learned.model.decision_list()
    rows = [["rule", "if", f"then {show(model.outcomes.name)} is", "support", "confidence"]]
    for number, rule in enumerate(model.rules[:RULES_SHOWN], 1):
        body = " and ".join(condition_text(model.schema, c) for c in rule.conditions) or "otherwise"
        confidence = (
            f"{rule.correct / rule.support:.1%}" if rule.support and model.outcomes.is_coded else ""
        )
        support = "fallback" if rule.fallback else f"{rule.support:,.10g}" if rule.counts else ""
        rows.append(
            [str(number), body, show(model.outcomes.term_of(rule.outcome)), support, confidence]
        )
    more = len(model.rules) - RULES_SHOWN
    yield paragraph(
        "The first rule that holds decides.", f" {more:,} more are not shown." * (more > 0)
    )
    yield Grid(rows)
    if learned.fidelity:
        yield paragraph(
            f"Fidelity to the model described, on held-out rows: {learned.fidelity.score:.3f}."
        )
