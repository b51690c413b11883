"""Running queries and directives."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.spelling import note_capitals
from conceptlearn.logic.control import call, holds
from conceptlearn.logic.machine import SOLVED, Machine
from conceptlearn.logic.syntax import Sentence
from conceptlearn.logic.terms import Struct, Term, arguments, copy, is_struct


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
        note_capitals(knowledge, query)
        try:
            for _ in machine.run((call, goal, SOLVED)):
                values = arguments(copy(template))
                knowledge.update_models()
                yield Answer(dict(zip(shown, values, strict=True)), len(machine.choices) == 1)
        finally:
            knowledge.update_models()


@contextmanager
def located(sentence: Sentence) -> Iterator[None]:
    """Give an error that has no place yet the place of a sentence."""
    try:
        yield
    except ConceptLearnError as error:
        error.location = error.location or sentence.locate(getattr(error, "part", None))
        raise


def run_directive(knowledge: Knowledge, sentence: Sentence) -> None:
    with located(sentence):
        if not holds(knowledge.database, arguments(sentence.term)[0]):
            raise ConceptLearnError("this directive failed.")


def run_directives(knowledge: Knowledge) -> Knowledge:
    """Run the directives on the agenda. Its queries are only for `conceptlearn run`."""
    agenda, knowledge.agenda = knowledge.agenda, []
    for sentence in agenda:
        if is_struct(sentence.term, ":-", 1):
            run_directive(knowledge, sentence)
    knowledge.update_models()
    return knowledge
