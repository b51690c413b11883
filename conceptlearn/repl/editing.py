"""Highlighting and completion at the prompt."""

import re
from collections.abc import Callable, Iterable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.lexers import Lexer

from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term
from conceptlearn.registry import MODULES
from conceptlearn.repl import manual
from conceptlearn.repl.session import Session

COMPLETIONS_SHOWN = 200
# Each kind of token and its style, in the order in which they are tried.
_TOKENS = (
    (r"%.*", "ansibrightblack"),
    (r"""'(?:\\.|[^'])*'?|"(?:\\.|[^"])*"?""", "ansigreen"),
    (r"[A-Z_]\w*", "ansiblue"),
    (r"\d[\w.]*\w|\d", "ansimagenta"),
    (r"\w+(?=\()", "bold"),
    (r"\w+|.", ""),
)
_TOKEN = re.compile("|".join(f"({pattern})" for pattern, _ in _TOKENS))
_PATH = re.compile(r"""(?:\b(?:load|consult|save|save_model)\(|^\[)\s*['"]([^'"]*)$""")


class Highlighter(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        return lambda line: list(map(_styled, _TOKEN.finditer(document.lines[line])))


def _styled(token: re.Match[str]) -> tuple[str, str]:
    _, style = _TOKENS[token.groups().index(token[0])]
    return style, token[0]


class Vocabulary(Completer):
    def __init__(self, session: Session) -> None:
        self.session = session

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterable[Completion]:
        before = document.text_before_cursor
        if path := _PATH.search(before):
            return PathCompleter(expanduser=True).get_completions(Document(path[1]), complete_event)
        in_quotes = before.count("'") % 2
        start = before[before.rfind("'") :] if in_quotes else re.split(r"\W", before)[-1]
        candidates = _words(self.session.knowledge, before.removesuffix(start))
        kinds = {show(term): kind for term, kind in candidates}
        fitting = [word for word in kinds if word.startswith(start)][:COMPLETIONS_SHOWN]
        return [Completion(word, -len(start), display_meta=kinds[word]) for word in fitting]


def _words(knowledge: Knowledge, context: str) -> Iterator[tuple[Term, str]]:
    """What may follow some text, each with its kind."""
    if context.rstrip().endswith(("learn(", "help(")):
        yield from ((name, "learner") for name in MODULES)
        if context.rstrip().endswith("learn("):
            return
    try:
        schema = knowledge.schema
    except ConceptLearnError:
        schema = None
    if schema and (slots := re.search(rf"\b{re.escape(schema.name)}\(([^()]*)$", context)):
        # Inside an instance, only the values of the attribute at this place are of use.
        position = slots[1].count(",")
        if position < len(schema.attributes):
            attribute = schema.attributes[position]
            yield from ((value, show(attribute.name)) for value in attribute.values)
        return
    yield from ((name, "built in") for name in manual.names() if name[0].isalpha())
    yield from ((name, "predicate") for name, _ in knowledge.database.own_keys())
    if schema:
        for attribute in *schema.attributes, schema.target:
            yield from ((value, f"value of {show(attribute.name)}") for value in attribute.values)
            yield attribute.name, "attribute"
        yield schema.name, "instance"
