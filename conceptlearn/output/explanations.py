"""Why a model gives each row its answer, in a line of words."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from conceptlearn.data.table import Array, Table, same_rows
from conceptlearn.errors import plural
from conceptlearn.logic.operators import ARGUMENT_PRIORITY
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Struct, Term
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.figures import rare_class
from conceptlearn.model.model import Model
from conceptlearn.model.plain import class_text, plain_condition, plain_conjunction, share_text
from conceptlearn.model.rules import Rule
from conceptlearn.model.scorecard import Scorecard, fires
from conceptlearn.model.sufficient_reasons import sufficient_reasons

# This bounds the memory of the cache of printed terms.
TERMS_REMEMBERED = 250_000
UNMET_RULES_NAMED = 3


def explanations(model: Model, table: Table) -> Array:
    if not len(table):
        return np.array([], object)
    if model.scorecard:
        return _scorecard_lines(model.scorecard, table)
    if (reasons := model.reasons(table)) is not None:
        return np.array(list(_reason_lines(reasons)), object)
    return _rule_lines(model.decision_list(), table)


def _reason_lines(reasons: Iterable[list[Struct]]) -> Iterator[str]:
    """Reasons often share the very same arguments, which are then printed once."""
    printed: dict[int, tuple[Term, str]] = {}  # Holding a term keeps its id from being used again.

    def text(argument: Term) -> str:
        if (known := printed.get(id(argument))) is None:
            known = printed[id(argument)] = argument, show(argument, priority=ARGUMENT_PRIORITY)
        return known[1]

    for terms in reasons:
        if len(printed) > TERMS_REMEMBERED:
            printed.clear()
        yield "; ".join(f"{term.name}({', '.join(map(text, term.args))})" for term in terms)


def _rule_lines(model: DecisionList, table: Table) -> Array:
    lines, rare = np.empty(len(table), object), rare_class(model.schema, model.rules)
    for number, facts, failed, rows in sufficient_reasons(model, table):
        # The table's schema also has the values that the model never saw.
        parts = [plain_conjunction(table.schema, facts)] if facts else []
        parts += [f"not ({plain_condition(table.schema, goal)})" for goal in failed]
        rule = model.rules[number]
        because = f"because {' and '.join(parts)}" if parts else "as for every case"
        answer = class_text(model.outcomes, rule.outcome)
        lines[rows] = f"{answer}, {because} (rule {number + 1}{_evidence(model, rule, rare)})."
    return lines


def _evidence(model: DecisionList, rule: Rule, rare: int | None) -> str:
    if not rule.support:
        return ""
    if rare:
        chance = share_text(rule.weights[rare - 1] / sum(rule.weights))
        return f", {chance} chance of {class_text(model.outcomes, rare)}"
    examples = plural(round(rule.support), "example")
    if model.outcomes.is_coded:
        return f", right for {round(rule.correct):,} of {examples}"
    return f", the mean of {examples}"


def _scorecard_lines(card: Scorecard, table: Table) -> Array:
    """Rows on which the same rules hold share a line."""
    fired = [fires(rule, table) for rule in card.rules]
    alike = same_rows([np.zeros(len(table), int), *fired])
    _, samples, kinds = np.unique(alike, return_index=True, return_inverse=True)
    totals = card.totals(table.take(samples))
    answers, chances = card.answers_for(totals).tolist(), card.probabilities_for(totals)
    order = sorted(range(len(card.rules)), key=lambda n: -abs(card.points[n]))
    held = np.array([fired[n][samples] for n in order], bool).reshape(len(order), len(samples))
    parts_for = cache(lambda answer: [_scored_rule(card, n, answer) for n in order])
    lines = []
    for answer, total, chance, own in zip(answers, totals, chances, held.T.tolist(), strict=True):
        start = class_text(card.outcomes, answer)
        if len(card.scored) == 1 and card.outcomes.is_coded:
            name, share = class_text(card.outcomes, card.scored[0]), chance[card.scored[0] - 1]
            start += f" (a total of {total.sum()} puts the chance of {name} at {share_text(share)})"
        is_coded = card.outcomes.is_coded
        lines.append(f"{start}.{_grounds(parts_for(answer if is_coded else 0), own, is_coded)}")
    return np.array(lines, object).take(kinds)


def _scored_rule(card: Scorecard, number: int, answer: int) -> tuple[str, bool]:
    """Its text, and whether it counts for this answer or, for a number, raises it."""
    rule, points = card.rules[number], card.points[number]
    whose = f" for {class_text(card.outcomes, rule.outcome)}" * (len(card.scored) > 1)
    body = plain_conjunction(card.schema, rule.conditions) or "always"
    is_own = rule.outcome == answer or not card.outcomes.is_coded
    return f"{body} ({points:+d}{whose})", is_own == (points * card.unit > 0)


def _grounds(rules: list[tuple[str, bool]], held: list[bool], are_classes: bool) -> str:
    """An answer may rest as much on points that were missed as on those that were scored."""

    def those(holds: bool, counts_for: bool) -> list[str]:
        pairs = zip(rules, held, strict=True)
        return [text for (text, side), own in pairs if (own, side) == (holds, counts_for)]

    groups = {"Raised by": those(True, True), "Lowered by": those(True, False)}
    if are_classes:
        groups = {"For this answer": those(True, True)}
        groups["Not met, and would count against it"] = those(False, False)[:UNMET_RULES_NAMED]
        groups["Against it"] = those(True, False)
    return "".join(f" {name}: {'; '.join(texts)}." for name, texts in groups.items() if texts)
