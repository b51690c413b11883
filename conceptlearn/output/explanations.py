"""Why a model gives each row its answer, in a line of words."""

from collections.abc import Iterable, Iterator

import numpy as np

from conceptlearn.data.table import Array, Table, same_rows
from conceptlearn.errors import plural
from conceptlearn.logic.operators import ARGUMENT_PRIORITY
from conceptlearn.logic.printing import plain_text, show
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
    """The rules that hold, with the weightiest first."""
    order = sorted(range(len(card.rules)), key=lambda n: -abs(card.points[n]))
    fired = [fires(card.rules[n], table) for n in order]
    texts = []
    for n in order:
        rule = card.rules[n]
        whose = f" for {plain_text(card.name_of(rule.outcome))}" * (len(card.scored) > 1)
        body = plain_conjunction(card.schema, rule.conditions) or "always"
        texts.append(f"{body} ({card.points[n]:+d}{whose})")
    alike = same_rows([np.zeros(len(table), int), *fired])
    _, samples, kinds = np.unique(alike, return_index=True, return_inverse=True)
    totals = card.totals(table.take(samples))
    answers = card.answers_for(totals).tolist()
    chances = card.probabilities_for(totals)
    lines = []
    for row, answer, total, chance in zip(samples, answers, totals, chances, strict=True):
        start = class_text(card.outcomes, answer)
        if len(card.scored) == 1:
            start += f", with {plural(int(total.sum()), 'point')}"
        if len(card.scored) == 1 and card.outcomes.is_coded:
            name = class_text(card.outcomes, card.scored[0])
            start += f" ({share_text(chance[card.scored[0] - 1])} chance of {name})"
        held = [text for text, own in zip(texts, fired, strict=True) if own[row]]
        lines.append(f"{start}: {'; '.join(held) or 'nothing that scores applies'}.")
    return np.array(lines, object).take(kinds)
