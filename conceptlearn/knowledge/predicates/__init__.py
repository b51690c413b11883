"""The built-in predicates about learning, and a knowledge base that has them."""

from collections.abc import Callable
from functools import partial

from conceptlearn.knowledge.arguments import steps_reading_arguments
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.predicates import attributes, dates, examples, models, reasoning, spaces
from conceptlearn.knowledge.predicates.library import library_steps
from conceptlearn.knowledge.querying import run_directive
from conceptlearn.logic.builtins import CORE, LIBRARY
from conceptlearn.logic.database import Database
from conceptlearn.logic.machine import Step
from conceptlearn.logic.syntax import Source, read_clauses
from conceptlearn.logic.syntax.notation import operator_lines
from conceptlearn.logic.terms import Indicator, is_struct
from conceptlearn.model.listing import procedure_lines

_ADVICE = "Change the examples with add_example/2 and retract_example/1."


class _Program(Database):
    """It goes to another process as the text of its clauses."""

    def __reduce__(self) -> tuple[Callable[[str], Database], tuple[str]]:
        lines = (line for key in self.own_keys() for line in procedure_lines(self, key))
        return _program_from, ("\n".join([*lines, *operator_lines(self.operators)]),)


def _program_from(text: str) -> Database:
    knowledge = new_knowledge()
    for sentence in read_clauses(Source(text, "the program")):
        if is_struct(sentence.term, ":-", 1):
            run_directive(knowledge, sentence)
        else:
            knowledge.database.add(sentence.term, origin=sentence)
    return knowledge.database


def new_knowledge() -> Knowledge:
    knowledge = Knowledge(database := _Program(CORE))
    learning = dict(LIBRARY)
    for module in (attributes, dates, examples, models, reasoning, spaces):
        learning |= steps_reading_arguments(module.natives, knowledge)

    def in_library(key: Indicator) -> Step | None:
        return learning.get(key) or library_steps().get(key)

    by_attribute = partial(attributes.named_steps, knowledge, in_library)
    database.core = CORE | steps_reading_arguments(examples.core, knowledge)
    database.libraries = (by_attribute, lambda: learning, library_steps)
    database.advice = dict.fromkeys(examples.core, _ADVICE)
    return knowledge
