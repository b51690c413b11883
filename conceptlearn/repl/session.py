"""What a query shows, in a file that is run and at the prompt alike."""

import sys
from collections.abc import Callable, Iterable

from conceptlearn.errors import harmless
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.predicates import new_knowledge
from conceptlearn.knowledge.querying import ask, located, run_directive
from conceptlearn.logic.syntax import Sentence
from conceptlearn.logic.terms import arguments, indicator, is_struct
from conceptlearn.output.answers import answer_text
from conceptlearn.output.text import model_lines, step_lines

# Given the number of answers so far, says whether to look for another.
WantsMore = Callable[[int], bool]

ANSWERS_IN_A_RUN = 100
_SHOW_THE_MODEL = (("learn", 1), ("learn", 2), ("describe_model", 0))


def say(lines: Iterable[str]) -> None:
    for line in lines:
        print(line)


def complain(error: object) -> None:
    sys.stdout.flush()
    print(f"error: {error}", file=sys.stderr)


def _up_to_a_limit(count: int) -> bool:
    if count == ANSWERS_IN_A_RUN:
        print("... (conceptlearn query shows all the answers)")
    return count < ANSWERS_IN_A_RUN


class Session:
    def __init__(self, knowledge: Knowledge | None = None, trace: bool = False) -> None:
        self.knowledge, self.trace = knowledge or new_knowledge(), trace

    def run_agenda(self) -> None:
        """Run a file's directives and queries in order, and show each query with its answers."""
        agenda, self.knowledge.agenda = self.knowledge.agenda, []
        for sentence in agenda:
            if is_struct(sentence.term, ":-", 1):
                run_directive(self.knowledge, sentence)
            else:
                print(harmless(sentence.text))
                self.answer(sentence, _up_to_a_limit)
                print()
        self.knowledge.update_models()

    def answer(self, query: Sentence, wants_more: WantsMore) -> bool:
        """Show the answers to a query, and say whether it had any."""
        goal = arguments(query.term)[0] if is_struct(query.term, "?-", 1) else query.term
        before, count = self.knowledge.current, 0
        for count, (bindings, is_last) in enumerate(ask(self.knowledge, query), 1):
            with located(query):
                learned = self.knowledge.current
                if learned and learned is not before:
                    self._show_trace(learned)
                before = learned
                if learned and indicator(goal) in _SHOW_THE_MODEL:
                    self.show_model(learned)
                    return True
                self.show_answer(answer_text(bindings, self.knowledge.database.operators))
            if is_last or not bindings or not wants_more(count):
                break
        if not count:
            print("false")
        return count > 0

    def _show_trace(self, learned: Learned) -> None:
        if learned.wants_trace or (self.trace and learned.has_steps):
            say(step_lines(learned))

    def show_model(self, learned: Learned) -> None:
        say(model_lines(learned))

    def show_answer(self, text: str) -> None:
        print(text)
