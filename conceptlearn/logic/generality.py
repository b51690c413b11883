"""Whether one hypothesis is more general than another: subsumption, with tests on values.

Literals are compared by theta-subsumption. Built-in goals are conditions: those that bound a
number are reasoned about, and any other must stand in both. If the answer turns on a condition
that cannot be judged, it is an error and not `false`.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any

from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.arithmetic import COMPARISONS
from conceptlearn.logic.hypotheses import Disjunct, multiplied_out, with_sets_split
from conceptlearn.logic.printing import brief
from conceptlearn.logic.subsumption import embeddings
from conceptlearn.logic.taxonomy import Taxonomy
from conceptlearn.logic.terms import (
    NIL,
    Struct,
    Term,
    Var,
    arguments,
    compare,
    deref,
    is_number,
    is_struct,
    join,
    split_list,
    struct,
    variables,
)
from conceptlearn.logic.unification import Bindings, applied, match, unify

_MIRRORED = {"<": ">", ">": "<", "=<": ">=", ">=": "=<"}
_DIFFERENT = ("\\==", "\\=")


class Incomparable(ConceptLearnError):
    def __init__(self, goal: Term) -> None:
        super().__init__(
            f"cannot tell which is more general, because of the goal {brief(goal)}. Write it as"
            " values, sets or bounds, or compare what the two cover with covers/2."
        )


class Implication:
    """`is_condition` tells a built-in goal from a literal."""

    def __init__(
        self, taxonomy: Taxonomy, is_condition: Callable[[Term], bool], of_instance: bool = False
    ) -> None:
        self.taxonomy, self.is_condition, self.of_instance = taxonomy, is_condition, of_instance

    def more_general(self, general: list[Disjunct], specific: list[Disjunct]) -> bool:
        """Whether each disjunct of the second lies within the first. Raises Incomparable."""
        wide = self.simplified(general)
        undecided = []
        for narrow in self.simplified(specific):
            if self._judge(wide, narrow) is True:
                continue
            for case in with_sets_split(narrow):
                if (verdict := self._judge(wide, case)) is False:
                    return False
                undecided += [] if verdict is True else [verdict]
        if undecided:
            raise Incomparable(undecided[0])
        return True

    def simplified(self, disjuncts: list[Disjunct]) -> list[Disjunct]:
        """With `;`, and the goals that only name values, multiplied out."""
        ways = (way for d in disjuncts for way in multiplied_out(self._with_members_listed(d)))
        return [solved for way in ways if (solved := self._with_equations_solved(way))]

    def with_common_conditions(self, general: Disjunct, specific: list[Disjunct]) -> Disjunct:
        """A generalization, with each of the others' conditions that they all are known to meet."""
        for disjunct in specific:
            _, bindings = next(self._embeddings(general, disjunct), ([], dict[Var, Term]()))
            renaming = {value: own for own, value in bindings.items() if type(value) is Var}
            for condition in filter(self.is_condition, disjunct.body):
                goal = applied(renaming, condition)
                narrower = general._replace(body=[*general.body, goal])
                is_new = self._judge([narrower.copy()], general) is not True
                if is_new and all(self._judge([narrower.copy()], d) is True for d in specific):
                    general = narrower
        return general.copy()

    def _with_members_listed(self, disjunct: Disjunct) -> Disjunct:
        def listed(goal: Term) -> Term:
            match goal:
                case Struct("member" | "memberchk", (value, items)) if self.is_condition(goal):
                    members, tail = split_list(items)
                    if tail == NIL and not variables(items):
                        return join(";", [struct("=", value, item) for item in members], "fail")
            return goal

        return disjunct._replace(body=list(map(listed, disjunct.body)))

    def _with_equations_solved(self, disjunct: Disjunct) -> Disjunct | None:
        """None if it covers nothing. `X = warm` stays, since it means that very value."""
        body = []
        for goal in disjunct.body:
            is_equation = is_struct(goal, "=", 2) or is_struct(goal, "==", 2)
            if not is_equation or self.taxonomy.is_indefinite(goal):
                body.append(goal)
            elif not unify(arguments(goal)[0], arguments(goal)[1], []):
                return None
        solved = Disjunct(disjunct.head, body).copy()
        is_empty = any(not _samples(v, solved.body, []) for v in variables(*solved.body))
        return None if is_empty or any(_evaluated(g) is False for g in solved.body) else solved

    def _judge(self, general: list[Disjunct], specific: Disjunct) -> bool | Term:
        """True, False, or the goal that leaves it open."""
        known = [goal for goal in specific.body if self.is_condition(goal)]
        undecided = [goal for goal in known if not _bound(goal) and not _evaluated(goal)]
        unmet: list[Term] = []
        for disjunct in general:
            for conditions, bindings in self._embeddings(disjunct, specific):
                verdicts = list(self._implied(conditions, bindings, known))
                if all(verdict is True for _, verdict in verdicts):
                    return True
                if all(verdict is not False for _, verdict in verdicts):
                    undecided += [goal for goal, verdict in verdicts if verdict is None]
                unmet += [g for g, verdict in verdicts if not verdict and _bound(g)][:1]
        # Bounds that each leave out a part may still cover the whole between them.
        undecided += unmet[1:]
        return undecided[0] if undecided else False

    def _embeddings(
        self, general: Disjunct, specific: Disjunct
    ) -> Iterator[tuple[list[Term], Bindings]]:
        """The conditions of the first, with each way in which its other parts match the second."""
        is_hypothesis = not self.of_instance
        start = match(general.clause_head, specific.clause_head, None, self.taxonomy, is_hypothesis)
        if start is not None:
            conditions = [goal for goal in general.body if self.is_condition(goal)]
            literals = [goal for goal in general.body if not self.is_condition(goal)]
            for found in embeddings(literals, specific.body, start, self.taxonomy, is_hypothesis):
                yield conditions, found

    def _implied(
        self, conditions: list[Term], bindings: Bindings, known: list[Term]
    ) -> Iterator[tuple[Term, bool | None]]:
        """Each condition about the specific side's terms, and whether it follows, if known."""
        for condition in conditions:
            repeats = (_repeated(condition, other, bindings) for other in known)
            extended = next((found for found in repeats if found is not None), None)
            bindings = bindings if extended is None else extended
            goal = applied(bindings, condition)
            if extended is not None:
                yield goal, True
            elif bound := _bound(goal):
                variable, test, number = bound
                yield goal, all(test(n, number) for n in _samples(variable, known, [number]))
            elif variables(goal) and not set(variables(goal)) & set(variables(*known)):
                yield goal, False  # The other side lets these values be anything.
            else:
                is_open = not self.of_instance and self.taxonomy.is_indefinite(goal)
                yield goal, None if is_open else _evaluated(goal)


def _repeated(condition: Term, other: Term, bindings: Bindings) -> Bindings | None:
    """The bindings under which a condition is another, but for the names of its own variables."""
    found = match(condition, other, bindings)
    renamed = [] if found is None else [v for name, v in found.items() if name not in bindings]
    are_renamed = all(type(v) is Var for v in renamed) and len(set(renamed)) == len(renamed)
    are_local = not set(renamed) & set(bindings.values())
    return found if are_renamed and are_local else None


def _bound(goal: Term) -> tuple[Var, Callable[[float, float], bool], float] | None:
    """A goal that compares a variable with a number, as the variable, the test and the number."""
    if type(goal) is Struct and goal.name in COMPARISONS and len(goal.args) == 2:
        left, right = map(deref, goal.args)
        if type(left) is Var and is_number(right):
            return left, COMPARISONS[goal.name], right
        if type(right) is Var and is_number(left):
            return right, COMPARISONS[_MIRRORED.get(goal.name, goal.name)], left
    return None


def _samples(variable: Var, goals: list[Term], thresholds: list[float]) -> list[float]:
    """Test numbers within a variable's bounds: each threshold, and one between each two."""
    bounds = [bound for bound in map(_bound, goals) if bound and bound[0] is variable]
    ends = sorted({*thresholds, *(number for _, _, number in bounds)})
    finite = (Fraction(end) for end in ends if abs(end) != math.inf)
    between: Iterator[Any] = ((low + high) / 2 for low, high in pairwise(finite))
    points = (-math.inf, *ends, *between, math.inf)
    return [point for point in points if all(test(point, number) for _, test, number in bounds)]


def _evaluated(goal: Term) -> bool | None:
    """The truth of a comparison of two constants."""
    if type(goal) is not Struct or len(goal.args) != 2 or variables(goal):
        return None
    left, right = map(deref, goal.args)
    if goal.name in COMPARISONS and is_number(left) and is_number(right):
        return bool(COMPARISONS[goal.name](left, right))
    if goal.name in ("=", "==", *_DIFFERENT):
        return (compare(left, right) != 0) == (goal.name in _DIFFERENT)
    return None
