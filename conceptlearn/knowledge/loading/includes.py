"""Reading a file together with the files that it includes."""

from collections.abc import Sequence
from pathlib import Path

from conceptlearn.errors import ConceptLearnError, Location, ResourceError, is_url
from conceptlearn.knowledge.loading.conditionals import Conditionals
from conceptlearn.logic.database import Database
from conceptlearn.logic.grammar_rules import expanded
from conceptlearn.logic.operators import Operators
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.syntax import Sentence, Source, UnreadRule
from conceptlearn.logic.syntax.notation import Notation
from conceptlearn.logic.syntax.reader import Run, read_each
from conceptlearn.logic.terms import String, Struct, Term, is_struct, split_list

MAX_INCLUDE_DEPTH = 50
_SAVED_MODEL_START = ":- model_format("


def read_program(source: Source, database: Database) -> list[Sentence | UnreadRule]:
    """The sentences, with each file's in place of the first directive that includes it.

    Grammar rules come as clauses, and the operators that are declared go to the database.
    """
    reader = _ProgramReader(database)
    chain = [source.path.resolve()] if source.path else []
    operators = reader.read(source, chain, database.operators)
    if reader.is_empty:
        message = "there is nothing in this file. Start with examples, as in pos(obj(small, red))."
        raise ConceptLearnError(message, Location(source.name))
    database.operators = operators
    return reader.sentences


def named_path(
    sentence: Sentence, name: Term, suffixes: Sequence[str] = (), may_be_folder: bool = False
) -> Path:
    """A path that a directive gives, relative to the directive's file. It may lack a suffix."""
    if type(name) not in (str, String):
        raise sentence.error("write the name of the file in quotes.", name)
    if is_url(plain_text(name)):
        # Without its line, which may hold a password.
        place = sentence.locate()._replace(text="")
        raise ConceptLearnError("a program cannot name a URL. Give it to the command.", place)
    path = (sentence.source.path or Path("here")).parent / plain_text(name)
    for candidate in (Path(f"{path}{suffix}") for suffix in ("", *suffixes)):
        is_there = candidate.is_file() or (may_be_folder and candidate.is_dir())
        if "\0" not in str(candidate) and is_there:
            return candidate
    raise sentence.error(f"there is no file {path}. Paths are relative to this file.", name)


class _ProgramReader:
    def __init__(self, database: Database) -> None:
        self.sentences: list[Sentence | UnreadRule] = []
        self.is_empty = True
        self._database = database
        self._included: set[Path] = set()

    def read(self, source: Source, chain: list[Path], operators: Operators) -> Operators:
        """Returns the operators that hold after this file."""
        # A saved model is written with the standard operators, whatever loads it.
        is_saved = source.text.startswith(_SAVED_MODEL_START)
        notation = Notation() if is_saved else Notation(operators)
        conditionals = Conditionals(self._database)

        def take(sentence: Sentence) -> None:
            if conditionals.admits(sentence):
                self._take(sentence, notation, chain)

        def take_run(run: Run) -> None:
            if conditionals.is_loading():
                self.sentences += run
                self.is_empty = False

        read_each(source, notation, take, take_run)
        conditionals.check_closed()
        return operators.updated(notation.operators.changes()) if is_saved else notation.operators

    def _take(self, sentence: Sentence, notation: Notation, chain: list[Path]) -> None:
        match sentence.term:
            case Struct(":-", (Struct("include" | "ensure_loaded" | "consult", (name,)),)):
                if not is_struct(name, "library", 1):
                    notation.operators = self._include(sentence, name, chain, notation.operators)
                    return
            case Struct(":-", (Struct("[|]", _) as names,)):
                for name in split_list(names)[0]:
                    notation.operators = self._include(sentence, name, chain, notation.operators)
                return
            case Struct("-->", (_, _)):
                try:
                    self.sentences.append(sentence._replace(term=expanded(sentence.term)))
                except ConceptLearnError as error:
                    raise sentence.error(error.message) from None
            case _ if not notation.follow(sentence):
                self.sentences.append(sentence)
        self.is_empty = False

    def _include(
        self, sentence: Sentence, name: Term, chain: list[Path], operators: Operators
    ) -> Operators:
        path = named_path(sentence, name, (".cl", ".pl"))
        if (resolved := path.resolve()) in chain:
            names = " -> ".join(link.name for link in [*chain[chain.index(resolved) :], path])
            raise sentence.error(f"these files include one another: {names}. Remove one include.")
        if len(chain) >= MAX_INCLUDE_DEPTH:
            raise ResourceError(f"includes may nest {MAX_INCLUDE_DEPTH} deep.", sentence.locate())
        if resolved in self._included:
            return operators
        self._included.add(resolved)
        source = Source.from_file(path, sentence.source.encoding)
        return self.read(source, [*chain, resolved], operators)
