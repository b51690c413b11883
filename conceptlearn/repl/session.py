"""What a query shows, in a file that is run and at the prompt alike."""

import sys
from collections.abc import Callable, Iterable

from conceptlearn.errors import ConceptLearnError, harmless
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.loading import located, new_knowledge, run_directive
from conceptlearn.knowledge.querying import ask
from conceptlearn.logic.terms import arguments, indicator, is_struct
from conceptlearn.syntax import IncompleteInput, Sentence, Source, read_clauses
from conceptlearn.views.answers import answer_text
from conceptlearn.views.text import model_lines, trace_lines

# Given the number of answers so far, says whether to look for another.
WantsMore = Callable[[int], bool]


class Quit(Exception):
    pass


def say(lines: Iterable[str]) -> None:
    for line in lines:
        print(line)


def complain(error: object) -> None:
    sys.stdout.flush()
    print(f"error: {error}", file=sys.stderr)


def is_complete(text: str) -> bool:
    """Whether text ends a clause, or is wrong already."""
    try:
        read_clauses(Source(text, "input"))
    except ConceptLearnError as error:
        return not isinstance(error, IncompleteInput)
    return True


class Session:
    def __init__(self, trace: bool = False, most_rules: int | None = None) -> None:
        self.trace, self.most_rules = trace, most_rules
        self.knowledge: Knowledge = new_knowledge()

    def run_agenda(self, wants_more: WantsMore) -> None:
        """Run a file's directives and queries in order, and show each query with its answers."""
        agenda, self.knowledge.agenda = self.knowledge.agenda, []
        for sentence in agenda:
            if is_struct(sentence.term, ":-", 1):
                run_directive(self.knowledge, sentence)
            else:
                print(harmless(sentence.text))
                self.answer(sentence, wants_more)
                print()

    def enter(self, text: str, wants_more: WantsMore) -> None:
        """Handle what was typed. An error or an interrupt ends only that."""
        try:
            for sentence in read_clauses(Source(text, "input")):
                self._handle(sentence, wants_more)
        except ConceptLearnError as error:
            complain(error)
        except KeyboardInterrupt:
            print("\nInterrupted.", file=sys.stderr)

    def _handle(self, sentence: Sentence, wants_more: WantsMore) -> None:
        if sentence.term in ("halt", "quit", "exit"):
            raise Quit
        if is_struct(sentence.term, ":-", 2):
            with located(sentence):
                self.knowledge.database.add(sentence.term, origin=sentence)
            print("Added.")
        elif is_struct(sentence.term, ":-", 1):
            run_directive(self.knowledge, sentence)
        else:
            self.answer(sentence, wants_more)

    def answer(self, query: Sentence, wants_more: WantsMore) -> bool:
        """Show the answers to a query, and say whether it had any."""
        goal = arguments(query.term)[0] if is_struct(query.term, "?-", 1) else query.term
        learns = indicator(goal) in (("learn", 1), ("learn", 2))
        before, count = self.knowledge.current, 0
        for count, (bindings, is_last) in enumerate(ask(self.knowledge, query), 1):
            with located(query):
                if (learned := self.knowledge.current) and learned is not before:
                    before = learned
                    say(
                        trace_lines(learned.trace())
                        if learned.wants_trace or (self.trace and learned.has_trace)
                        else ()
                    )
                if learns and learned:
                    say(model_lines(learned, self.most_rules))
                    return True
                print(answer_text(bindings))
            if is_last or not bindings or not wants_more(count):
                break
        if not count:
            print("false")
        return count > 0
