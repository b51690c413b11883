"""Why a model gives each row its answer, in a line of words."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

import numpy as np

from conceptlearn.data.table import Array, Table
from conceptlearn.logic.operators import ARGUMENT_PRIORITY
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Struct, Term
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.explaining import Explanation, explain
from conceptlearn.model.figures import figures
from conceptlearn.model.model import Model
from conceptlearn.model.rules import Condition
from conceptlearn.model.wording import condition_text

CONTRASTS_SHOWN = 3
# This bounds the memory of the cache of printed terms.
TERMS_REMEMBERED = 250_000


def explanations(model: Model, table: Table) -> Array:
    if (reasons := model.reasons(table)) is not None:
        return np.array(list(_reason_lines(reasons)), object)
    rules = model.decision_list() if len(table) else DecisionList(model.schema, [])
    kinds, kind_of_row = explain(rules, table)
    words = cache(partial(condition_text, rules.schema))
    return np.array([_text(rules, kind, words) for kind in kinds], object).take(kind_of_row)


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


def _text(model: DecisionList, explanation: Explanation, words: Callable[[Condition], str]) -> str:
    rule = model.rules[explanation.rule]
    because = ", ".join(map(words, rule.conditions)) or "no earlier rule holds"
    counts = figures(model.schema, rule)
    sentences = [f"Rule {explanation.rule + 1}{counts and f' ({counts})'}: {because}."]
    for number, failed in explanation.contrasts[:CONTRASTS_SHOWN]:
        label = show(model.outcomes.term_of(model.rules[number].outcome))
        cause = f"needs {', '.join(map(words, failed))}" if failed else "comes later"
        sentences.append(f"Not {label}: rule {number + 1} {cause}.")
    return " ".join(sentences)
