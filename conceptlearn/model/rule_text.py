"""A decision list for people: as clauses with a summary, and as a table on a page."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from conceptlearn.errors import plural
from conceptlearn.model.blocks import Block, Grid, paragraph
from conceptlearn.model.declaring import lines_that_clauses_need
from conceptlearn.model.figures import rare_class
from conceptlearn.model.listing import decision_list_lines
from conceptlearn.model.plain import (
    class_text,
    definitions,
    outcome_text,
    plain_conjunction,
    share_text,
)
from conceptlearn.model.rules import Rule

if TYPE_CHECKING:
    from conceptlearn.model.decision_list import DecisionList


def rule_lines(model: DecisionList, most: int | None) -> Iterator[str]:
    yield from lines_that_clauses_need(model)
    yield from decision_list_lines(model, most)
    if most is not None and len(model.rules) > most:
        yield f"% ... and {len(model.rules) - most:,} more. The query rule(Clause) lists them all."
    summary = plural(len(model.rules), "clause")
    support = sum(rule.support for rule in model.rules)
    uncounted = sum(not (rule.counts or rule.fallback) for rule in model.rules)
    if support and uncounted:
        summary += f", {uncounted:,} of them without counts since an edit"
    elif support and model.outcomes.is_coded and not model.rules[-1].conditions:
        errors = round(support - sum(rule.correct for rule in model.rules))
        summary += f", {plural(errors, 'training error')} in {plural(round(support), 'example')}"
    yield f"% {summary}."


def plain_rule_lines(model: DecisionList) -> Iterator[str]:
    """The rules as sentences."""
    yield "The first rule that holds decides."
    name, rare = model.outcomes.name, rare_class(model.schema, model.rules)
    for number, rule in enumerate(model.rules, 1):
        body = plain_conjunction(model.schema, rule.conditions)
        answer = f"{name} is {outcome_text(model.outcomes, rule.outcome)}"
        start = f"If {body}, then" if body else "Otherwise" if number > 1 else "In every case,"
        yield f"{number}. {start} {answer}."
        if evidence := _evidence(model, rule, rare):
            yield f"{' ' * len(f'{number}.')} {evidence}"
    yield from definitions(model.schema)


def _evidence(model: DecisionList, rule: Rule, rare: int | None) -> str:
    if rule.fallback:
        return "For a value that is missing or new."
    if not rule.support:
        return ""
    rows = plural(round(rule.support), "row")
    if not model.outcomes.is_coded:
        return f"The mean of {rows}."
    code = rare or int(rule.outcome)
    share = share_text(rule.counts[code - 1] / rule.support)
    return f"{rows}, {share} of them {class_text(model.outcomes, code)}."


def rule_blocks(model: DecisionList, most: int) -> Iterator[Block]:
    note = "The first rule that holds decides."
    if len(model.rules) > most:
        note += f" {len(model.rules) - most:,} more are not shown."
    yield paragraph(note)
    rows = [["rule", "if", f"then {model.outcomes.name} is", "support", "confidence"]]
    for number, rule in enumerate(model.rules[:most], 1):
        rows.append([str(number), *_rule_cells(model, rule)])
    yield Grid(rows)
    yield from map(paragraph, definitions(model.schema))


def _rule_cells(model: DecisionList, rule: Rule) -> list[str]:
    body = plain_conjunction(model.schema, rule.conditions) or "otherwise"
    support = confidence = ""
    if rule.fallback:
        support = "fallback"
    elif rule.counts:
        support = f"{rule.support:,.10g}"
    if rule.support and model.outcomes.is_coded:
        confidence = f"{rule.correct / rule.support:.1%}"
    return [body, outcome_text(model.outcomes, rule.outcome), support, confidence]
