"""The answers to a query."""

from collections.abc import Iterator
from typing import NamedTuple

from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.loading import located
from conceptlearn.logic.control import call
from conceptlearn.logic.machine import SOLVED, Machine
from conceptlearn.logic.terms import Struct, Term, arguments, copy, is_struct
from conceptlearn.syntax import Sentence


class Answer(NamedTuple):
    """The values of a query's variables, less those whose names start with `_`."""

    bindings: dict[str, Term]
    is_last: bool


def ask(knowledge: Knowledge, query: Sentence) -> Iterator[Answer]:
    goal = query.term.args[0] if is_struct(query.term, "?-", 1) else query.term
    shown = {name: variable for name, variable in query.names.items() if name[0] != "_"}
    goal, template = arguments(copy(Struct("-", (goal, Struct("values", tuple(shown.values()))))))
    machine = Machine(knowledge.database)
    with located(query):
        for _ in machine.run((call, goal, SOLVED)):
            values = arguments(copy(template))
            yield Answer(dict(zip(shown, values, strict=True)), len(machine.choices) == 1)
