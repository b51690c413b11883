"""The figures that are printed beside a rule."""

from conceptlearn.data.schema import Schema, tidy_number
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import struct
from conceptlearn.model.rules import Rule


def figures(schema: Schema, rule: Rule) -> str:
    if rule.fallback or not rule.counts:
        return "fallback" if rule.fallback else ""
    if not schema.target.is_coded:
        return f"mean of {_rounded(rule.support)}"
    text = f"{_rounded(rule.correct)} of {_rounded(rule.support)}"
    classes = enumerate(zip(schema.target.values, rule.counts, strict=False), 1)
    others = [
        f"{show(struct(':', value, 0))[:-1].rstrip()} {_rounded(count)}"
        for code, (value, count) in classes
        if count and code != rule.outcome
    ]
    return f"{text}; also {', '.join(others)}" if others and len(rule.counts) > 2 else text


def _rounded(count: float) -> float:
    return tidy_number(round(count, 3))
