"""The learner that a program names in its directives and queries."""

from typing import NamedTuple

from conceptlearn.errors import notify
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.values import options_from
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import NIL, Term, arguments, is_struct, split, variables
from conceptlearn.registry import default_learner


class Choice(NamedTuple):
    name: str
    options: dict[str, object]


def chosen_learner(knowledge: Knowledge, fallback: str | None = None) -> Choice:
    """The learner that the program names, or else the fallback, or else the default."""
    if (goal := learning_goal(knowledge)) is None:
        return Choice(fallback or default_learner(knowledge.state.problem), {})
    name, listed = (*arguments(goal), NIL)[:2]
    options = options_from(listed)
    options.pop("trace", None)
    return Choice(str(name), options)


def textbook_learner(knowledge: Knowledge) -> str | None:
    """The fallback for a worked solution: a plain table is an exercise in ID3."""
    problem = knowledge.state.problem
    return None if problem.is_concept or problem.joins else "id3"


def learning_goal(knowledge: Knowledge) -> Term | None:
    """The last `learn` of a directive, as that made the current model. Or else a query's first.

    A query that only learns goes before one that learns on the way to asking something else.
    """
    directives = [arguments(goal)[0] for goal in knowledge.goals if is_struct(goal, ":-", 1)]
    queries = [arguments(goal)[0] for goal in knowledge.goals if is_struct(goal, "?-", 1)]
    if run := _learning_goals(directives):
        return run[-1]
    asked = list(filter(_is_learning, queries)) or _learning_goals(queries)
    if len(set(map(show, asked))) > 1:
        notify(
            f"the file learns in several ways. This uses {show(asked[0])}."
            " For another, say --learner."
        )
    return asked[0] if asked else None


def _learning_goals(bodies: list[Term]) -> list[Term]:
    return [goal for body in bodies for goal in split(",", body) if _is_learning(goal)]


def _is_learning(goal: Term) -> bool:
    is_call = is_struct(goal, "learn", 1) or is_struct(goal, "learn", 2)
    return is_call and type(arguments(goal)[0]) is str and not variables(goal)
