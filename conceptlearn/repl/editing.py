"""Highlighting and completion at the prompt."""

import re
from collections.abc import Callable, Iterable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.lexers import Lexer

from conceptlearn.errors import ConceptLearnError
from conceptlearn.learners.registry import MODULES
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term
from conceptlearn.repl import manual
from conceptlearn.repl.session import Session

COMPLETIONS_SHOWN = 200
_TOKEN = re.compile(
    r"""(%.*)|('(?:\\.|[^'])*'?|"(?:\\.|[^"])*"?)|([A-Z_]\w*)|(\d[\w.]*\w|\d)|(\w+(?=\())|(\w+|.)"""
)
_STYLES = ("", "ansibrightblack", "ansigreen", "ansiblue", "ansimagenta", "bold", "")
_PATH = re.compile(r"""(?:\b(?:load|consult|save|save_model)\(|^\[)\s*['"]([^'"]*)$""")


class Highlighter(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        return lambda line: [
            (_STYLES[m.lastindex or 0], m[0]) for m in _TOKEN.finditer(document.lines[line])
        ]


class Vocabulary(Completer):
    def __init__(self, session: Session) -> None:
        self.session = session

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterable[Completion]:
        before = document.text_before_cursor
        if path := _PATH.search(before):
            return PathCompleter(expanduser=True).get_completions(Document(path[1]), complete_event)
        start = (
            before[before.rfind("'") :] if before.count("'") % 2 else re.split(r"\W", before)[-1]
        )
        words = {show(term): kind for term, kind in self._words(before.removesuffix(start))}
        fitting = [
            Completion(word, -len(start), display_meta=kind)
            for word, kind in words.items()
            if word.startswith(start)
        ]
        return fitting[:COMPLETIONS_SHOWN]

    def _words(self, context: str) -> Iterator[tuple[Term, str]]:
        knowledge = self.session.knowledge
        if context.rstrip().endswith(("learn(", "help(")):
            yield from ((name, "learner") for name in MODULES)
            if context.rstrip().endswith("learn("):
                return
        try:
            schema = knowledge.schema
        except ConceptLearnError:
            schema = None
        if schema and (slot := re.search(rf"\b{re.escape(schema.name)}\(([^()]*)$", context)):
            # Inside an instance, only the values of the attribute at this place are of use.
            for attribute in schema.attributes[slot[1].count(",") :][:1]:
                yield from ((value, show(attribute.name)) for value in attribute.values)
            return
        yield from ((name, "built in") for name in manual.names() if name[0].isalpha())
        yield from (
            (name, "predicate")
            for name, arity in knowledge.database.procedures
            if knowledge.database.defines((name, arity))
        )
        for attribute in (*schema.attributes, schema.target) if schema else ():
            yield from ((value, f"value of {show(attribute.name)}") for value in attribute.values)
            yield attribute.name, "attribute"
        yield from [(schema.name, "instance")] if schema else ()
