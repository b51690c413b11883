"""A scorecard as one SQL expression. Each part is a list of lines."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from conceptlearn.errors import notify
from conceptlearn.model.scorecard import Scorecard
from conceptlearn.output.export.probabilities import log_costs
from conceptlearn.output.export.sql_conditions import SqlRules

# SQLite refuses an expression over 1,000 levels deep, and each term of a sum is a level.
MAX_CHAIN_LENGTH = 100
# Beyond e to the 709 a double overflows, which is an error in some engines.
MAX_EXPONENT = 690
# With more classes, comparing each pair repeats a score more often than GREATEST does.
MAX_CLASSES_PAIRED = 3


def scorecard_lines(card: Scorecard, sql: SqlRules, class_code: int | None) -> Iterator[str]:
    writer = _CardWriter(card, sql)
    if class_code is not None:
        answer = writer.probability(class_code)
    elif not card.outcomes.is_coded:
        answer = writer.score(1)
    elif len(card.scored) <= 1:
        answer = writer.class_by_cutoff()
    else:
        answer = writer.class_by_scores()
    if refusals := list(sql.refusals()):
        answer = _case([*refusals, *_indented(_joined("ELSE ", answer))])
    yield from answer


class _CardWriter:
    def __init__(self, card: Scorecard, sql: SqlRules) -> None:
        self.card, self.sql = card, sql

    def score(self, code: int, log_cost: float = 0) -> list[str]:
        """It takes the steps of `predict` in their order, so that it rounds and ties alike."""
        double = self.sql.double
        start = f"({double(self.card.bases[code - 1])} + {double(self.card.unit)} * "
        return _joined(start, self._total(code), f" + {double(log_cost)})" if log_cost else ")")

    def class_by_cutoff(self) -> list[str]:
        """Where one class gets points, the answer changes at no more than one total."""
        code = self.card.scored[0] if self.card.scored else 1

        def answer(total: int) -> int:
            totals = np.zeros((1, len(self.card.bases)), np.int64)
            totals[0, code - 1] = total
            return int(self.card.answers_for(totals)[0])

        lowest, highest = self._extreme_totals(code)
        below, above = answer(lowest), answer(highest)
        if below == above:
            return [self.sql.label(below)]
        cutoff = lowest + bisect_left(
            range(lowest, highest), True, key=lambda n: answer(n) == above
        )
        test = _joined("WHEN ", self._total(code), f" >= {cutoff} THEN {self.sql.label(above)}")
        return _case(_indented([*test, f"ELSE {self.sql.label(below)}"]))

    def class_by_scores(self) -> list[str]:
        """The first class whose score no other beats."""
        scores = {code: self.score(code, log) for code, log in log_costs(self.card).items()}
        *earlier, last = scores
        if not earlier:
            return [self.sql.label(last)]
        greatest = self.sql.writer.traits.greatest if len(scores) > MAX_CLASSES_PAIRED else ""
        branches = []
        for place, code in enumerate(earlier, 1):
            test = scores[code]
            if not greatest:
                rivals = list(scores.values())[place:]
                test = _chain("AND", [_joined(scores[code], " >= ", rival) for rival in rivals])
            branches += _joined("WHEN ", test, f" THEN {self.sql.label(code)}")
        body = _indented([*branches, f"ELSE {self.sql.label(last)}"])
        if not greatest:
            return _case(body)
        return [*_joined("CASE ", _greatest(greatest, list(scores.values()))), *body, "END"]

    def probability(self, code: int) -> list[str]:
        """The softmax. A power of a sum is a product of constants, so that it needs no EXP."""
        card, double = self.card, self.sql.double
        rivals = [other for other in card.outcomes.codes if other != code]
        if not rivals:
            return [double(1)]
        gaps = {rival: card.bases[rival - 1] - card.bases[code - 1] for rival in rivals}
        reach = max(abs(gap) + self._reach(rival) for rival, gap in gaps.items())
        if reach + self._reach(code) > MAX_EXPONENT:
            notify("these scores are so far apart that the SQL needs EXP, which SQLite may lack.")
            odds = _chain("+", [self._bounded_odds(rival, code) for rival in rivals])
        else:
            powers = [
                _chain("*", [[double(math.exp(gap))], *self._factors(rival, card.unit)])
                for rival, gap in gaps.items()
            ]
            odds = _chain("*", [_chain("+", powers), *self._factors(code, -card.unit)])
        return _joined("(1 / (1 + ", odds, "))")

    def _bounded_odds(self, rival: int, code: int) -> list[str]:
        gap = _joined(self.score(rival), " - ", self.score(code))
        high = _joined("WHEN ", gap, f" > {MAX_EXPONENT} THEN {MAX_EXPONENT}")
        low = _joined("WHEN ", gap, f" < -{MAX_EXPONENT} THEN -{MAX_EXPONENT}")
        return _joined("EXP(", _case(_indented([*high, *low, *_joined("ELSE ", gap)])), ")")

    def _reach(self, code: int) -> float:
        """How far points can move a class's score."""
        return abs(self.card.unit) * max(map(abs, self._extreme_totals(code)))

    def _extreme_totals(self, code: int) -> tuple[int, int]:
        points = [points for _, points in self._rules_for(code)]
        return sum(n for n in points if n < 0), sum(n for n in points if n > 0)

    def _total(self, code: int) -> list[str]:
        return _chain("+", self._terms(code, str, otherwise="0") or [["0"]])

    def _factors(self, code: int, unit: float) -> list[list[str]]:
        return self._terms(code, lambda n: self.sql.double(math.exp(unit * n)), otherwise="1")

    def _terms(self, code: int, worth: Callable[[int], str], otherwise: str) -> list[list[str]]:
        return [
            [f"CASE WHEN {' AND '.join(conditions)} THEN {worth(points)} ELSE {otherwise} END"]
            if conditions
            else [worth(points)]
            for conditions, points in self._rules_for(code)
        ]

    def _rules_for(self, code: int) -> Iterator[tuple[list[str], int]]:
        for (rule, conditions), points in zip(self.sql.rules, self.card.points, strict=True):
            if rule.outcome == code:
                yield conditions, int(points)


def _case(branches: Iterable[str]) -> list[str]:
    return ["CASE", *branches, "END"]


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _joined(*parts: str | list[str]) -> list[str]:
    """Each part starts on the line where the one before it ends."""
    lines = [""]
    for part in parts:
        first, *others = [part] if isinstance(part, str) else part
        lines[-1] += first
        lines += others
    return lines


def _groups(terms: Sequence[list[str]]) -> Iterator[Sequence[list[str]]]:
    return (terms[n : n + MAX_CHAIN_LENGTH] for n in range(0, len(terms), MAX_CHAIN_LENGTH))


def _chain(operator: str, terms: Sequence[list[str]]) -> list[str]:
    """The terms with an operator between them, in brackets if there are several."""
    if len(terms) > MAX_CHAIN_LENGTH:
        return _chain(operator, [_chain(operator, group) for group in _groups(terms)])
    first, *others = terms
    if not others:
        return first
    later = (line for term in others for line in _joined(f"{operator} ", term))
    return ["(", *_indented([*first, *later]), ")"]


def _greatest(function: str, terms: Sequence[list[str]]) -> list[str]:
    # SQLite also limits a function's arguments, and takes MAX of one as an aggregate.
    if len(terms) > MAX_CHAIN_LENGTH:
        return _greatest(function, [_greatest(function, group) for group in _groups(terms)])
    return _joined(function, _chain(",", terms)) if terms[1:] else terms[0]
