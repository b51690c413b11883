"""Conditional loading: `:- if(Goal)`, `:- elif(Goal)`, `:- else` and `:- endif`."""

from dataclasses import dataclass

from conceptlearn.knowledge.querying import located
from conceptlearn.logic.control import holds
from conceptlearn.logic.database import Database
from conceptlearn.logic.syntax import Sentence
from conceptlearn.logic.terms import Struct, Term


@dataclass
class _Block:
    opening: Sentence
    # A branch has been taken, or the whole block is in one that was not.
    is_settled: bool
    is_taken: bool = False


class Conditionals:
    """The blocks that are open in one file."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._blocks: list[_Block] = []

    def admits(self, sentence: Sentence) -> bool:
        """Whether to load the file's next sentence."""
        match sentence.term:
            case Struct(":-", (Struct("if", (condition,)),)):
                self._blocks.append(_Block(sentence, is_settled=not self.is_loading()))
                self._branch(sentence, condition)
            case Struct(":-", (Struct("elif", (condition,)),)):
                self._branch(sentence, condition)
            case Struct(":-", ("else",)):
                self._branch(sentence, "true")
            case Struct(":-", ("endif",)):
                self._innermost(sentence)
                self._blocks.pop()
            case _:
                return self.is_loading()
        return False

    def check_closed(self) -> None:
        if self._blocks:
            raise self._blocks[-1].opening.error("this if is never closed. Add ':- endif.'")

    def is_loading(self) -> bool:
        return not self._blocks or self._blocks[-1].is_taken

    def _innermost(self, sentence: Sentence) -> _Block:
        if not self._blocks:
            raise sentence.error("there is no ':- if(Goal).' before this. Add one, or remove this.")
        return self._blocks[-1]

    def _branch(self, sentence: Sentence, condition: Term) -> None:
        block = self._innermost(sentence)
        with located(sentence):
            block.is_taken = not block.is_settled and holds(self._database, condition)
        block.is_settled |= block.is_taken
