"""From text to terms, with located errors."""

from conceptlearn.logic.syntax.reader import as_sentence, read_clauses, read_goal, read_term
from conceptlearn.logic.syntax.runs import UnreadRule
from conceptlearn.logic.syntax.source import IncompleteInput, ParseError, Sentence, Source

__all__ = [
    "IncompleteInput",
    "ParseError",
    "Sentence",
    "Source",
    "UnreadRule",
    "as_sentence",
    "read_clauses",
    "read_goal",
    "read_term",
]
