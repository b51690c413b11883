"""The tests that the text of a goal stands for, remembered across the clauses of a model."""

from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.syntax import read_goal
from conceptlearn.logic.terms import split
from conceptlearn.model.conditions import Not, Test
from conceptlearn.model.goals import GoalReader


class KnownSteps(dict[str, list[Test]]):
    """The tests of each step, such as `age(X, A), A > 30`, about the instance of this name.

    A step has none if its meaning may depend on the rest of its clause, or if it is at fault.
    """

    def __init__(self, goals: GoalReader, instance: str) -> None:
        self._goals, self._instance = goals, instance
        # The attribute whose value each variable holds. One that holds two joins them.
        self._holders: dict[str, int] = {}

    def __missing__(self, text: str) -> list[Test]:
        try:
            self[text] = self._read(text)
        except ConceptLearnError:
            self[text] = []
        return self[text]

    def _read(self, text: str) -> list[Test]:
        step = read_goal(f"{text} .")
        if self._instance not in step.names:
            return []
        goals = self._goals.about(step.names[self._instance])
        tests = goals.read(split(",", step.term))
        if not tests or goals.has_read_a_node or any(isinstance(test, Not) for test in tests):
            return []
        for holder, position in goals.holders.items():
            if self._holders.setdefault(step.variable_names[holder], position) != position:
                return []
        return tests
