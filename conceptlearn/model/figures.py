"""The figures that are printed beside a rule."""

from collections.abc import Sequence

from conceptlearn.data.schema import Schema, tidy_number
from conceptlearn.logic.printing import brief, show
from conceptlearn.logic.terms import struct
from conceptlearn.model.rules import Rule


def rare_class(schema: Schema, rules: Sequence[Rule]) -> int | None:
    """Of two classes, the code of the positive or else the rarer, if any rule is in doubt."""
    counted = [rule for rule in rules if rule.counts]
    if not all(len(rule.counts) == len(rule.weights) == 2 for rule in counted):
        return None
    if schema.positive is None and not all(rule.counts or rule.fallback for rule in rules):
        return None  # After an edit, the counts that are left cannot tell which is rarer.
    if all(rule.correct == rule.support for rule in counted):
        return None
    if schema.positive is not None:
        return schema.target.code_of(schema.positive)
    return min((1, 2), key=lambda code: sum(rule.counts[code - 1] for rule in counted))


def figures(schema: Schema, rule: Rule, rare: int | None = None) -> str:
    if rule.fallback or not rule.counts:
        return "fallback" if rule.fallback else ""
    if not schema.target.is_coded:
        return f"{_rounded(rule.support)} {'row' if rule.support == 1 else 'rows'}"
    text = f"{_rounded(rule.correct)} of {_rounded(rule.support)}"
    if rare:
        risk = rule.weights[rare - 1] / sum(rule.weights)
        return f"{text}; P({brief(schema.target.term_of(rare), 16)}) {risk:.1%}"
    classes = enumerate(zip(schema.target.values, rule.counts, strict=False), 1)
    others = [
        f"{show(struct(':', value, 0))[:-1].rstrip()} {_rounded(count)}"
        for code, (value, count) in classes
        if count and code != rule.outcome
    ]
    return f"{text}; also {', '.join(others)}" if others and len(rule.counts) > 2 else text


def _rounded(count: float) -> float:
    return tidy_number(round(count, 3))
