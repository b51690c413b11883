"""A model as one expression over the table's own columns."""

from collections.abc import Iterator

from conceptlearn.knowledge.learned import Learned
from conceptlearn.output.export.probabilities import rule_probabilities
from conceptlearn.output.export.sql_conditions import SqlRules, branch
from conceptlearn.output.export.sql_scorecard import scorecard_lines
from conceptlearn.output.export.sql_writer import SqlWriter


def lines(
    learned: Learned, dialect: str | None, typed: bool = False, class_code: int | None = None
) -> Iterator[str]:
    """The answer, or with `class_code`, the probability of that class."""
    writer, card = SqlWriter(dialect), learned.model.scorecard
    model = card.bodies if card else learned.model.decision_list()
    sql = SqlRules(model, learned.knowledge.database, writer, typed)
    if card:
        yield from scorecard_lines(card, sql, class_code)
        return
    yield "CASE"
    yield from sql.refusals()
    for number, (rule, conditions) in enumerate(sql.rules):
        if class_code is None:
            answer = sql.label(rule.outcome)
        else:
            answer = sql.double(rule_probabilities(rule, model.outcomes)[class_code - 1])
        if number and not conditions:
            yield f"  ELSE {answer}"
        else:
            yield from branch(conditions or ["1 = 1"], answer)
        if not conditions:
            break
    yield "END"
