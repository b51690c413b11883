"""A session with a person: it has commands, keeps long results short, and can go back."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

from conceptlearn.api.inputs import is_program
from conceptlearn.api.knowledge_base import load_into
from conceptlearn.data.options import TableOptions
from conceptlearn.errors import ConceptLearnError, harmless, plural
from conceptlearn.files import text_of_lines, write_text
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.loading.programs import load_program
from conceptlearn.knowledge.loading.snapshots import Snapshot
from conceptlearn.knowledge.predicates import new_knowledge
from conceptlearn.knowledge.querying import located, run_directive, run_directives
from conceptlearn.logic.control import TRANSPARENT
from conceptlearn.logic.grammar_rules import expanded
from conceptlearn.logic.operators import STANDARD, Operators
from conceptlearn.logic.printing import Style, brief, plain_text
from conceptlearn.logic.syntax import IncompleteInput, Sentence, Source, read_clauses
from conceptlearn.logic.terms import (
    String,
    Struct,
    Term,
    arguments,
    indicator,
    is_struct,
    variables,
)
from conceptlearn.output.changes import change_report, shown_boundaries
from conceptlearn.output.export.model_file import model_text
from conceptlearn.output.export.session_file import session_lines
from conceptlearn.output.text import model_lines
from conceptlearn.repl import showing, typed_facts
from conceptlearn.repl.manual import command_hint, help_lines
from conceptlearn.repl.session import Session, WantsMore, complain, say
from conceptlearn.repl.teaching import Ask, teach

LINES_SHOWN = 60
CHARACTERS_SHOWN = 2_000
UNDO_STEPS = 100
_CUT_SHORT = "... (full. shows it all)"

# The loaded files in their order, each with the options that it is read by.
Files = dict[str, TableOptions]


class Quit(Exception):
    pass


def is_complete(text: str, operators: Operators = STANDARD) -> bool:
    """Whether text ends a clause, or is wrong already."""
    try:
        read_clauses(Source(text, "input"), operators)
    except ConceptLearnError as error:
        return not isinstance(error, IncompleteInput)
    return True


class Workbench(Session):
    def __init__(self, files: Sequence[str], options: TableOptions) -> None:
        super().__init__()
        self.files = dict.fromkeys(files, options)
        self._past: deque[tuple[Snapshot, Files]] = deque(maxlen=UNDO_STEPS)
        self._in_full: Callable[[], str] = lambda: "Nothing was cut short."
        self._picture = ""
        for file in files:
            load_into(self.knowledge, file, options)
        run_directives(self.knowledge)

    @property
    def operators(self) -> Operators:
        return self.knowledge.database.operators

    def enter(self, text: str, wants_more: WantsMore, ask: Ask) -> None:
        """Handle what was typed. An error or an interrupt ends only that."""
        try:
            for sentence in read_clauses(Source(text, "input"), self.operators):
                self._handle(sentence, wants_more, ask)
        except ConceptLearnError as error:
            complain(error)
        except KeyboardInterrupt:
            print("\nInterrupted.", file=sys.stderr)

    def _handle(self, sentence: Sentence, wants_more: WantsMore, ask: Ask) -> None:
        # Typed, or pasted, with the prompt before it.
        if is_query := is_struct(sentence.term, "?-", 1):
            sentence = sentence._replace(term=arguments(sentence.term)[0])
        if sentence.term == "undo":
            self._undo()
            return
        before, files = Snapshot.of(self.knowledge), self.files
        # S and G can be costly, so they are listed only if the examples may be about to change.
        may_change = "example" in sentence.text or typed_facts.is_example(sentence.term)
        boundaries = shown_boundaries(before.current) if may_change else None
        try:
            is_fact = not is_query and self._take_fact(sentence)
            if not (is_fact or self._command(sentence.term, ask)):
                self._run(sentence, wants_more)
        finally:
            self.knowledge.update_models()
            after = Snapshot.of(self.knowledge)
            if after != before:
                self._past.append((before, files))
        if boundaries and after.current is before.current and after.examples != before.examples:
            say(change_report(boundaries, self.knowledge.learned))

    def _take_fact(self, sentence: Sentence) -> bool:
        """Add a declaration or an example, and say whether the sentence was one."""
        if typed_facts.is_example(sentence.term):
            with located(sentence):
                typed_facts.add_example(self.knowledge, sentence.term)
            print(f"Added example {len(self.knowledge.state.examples):,}.")
        elif typed_facts.is_declaration(sentence):
            with located(sentence):
                is_new = typed_facts.declare(self.knowledge, sentence)
            print("Added." if is_new else "true")
        elif typed_facts.is_loading(sentence.term):
            knowledge = Snapshot.of(self.knowledge).restored()
            load_program(knowledge, Source(sentence.text, "input"))
            self._adopt(knowledge, self.files)
        else:
            return False
        return True

    def _run(self, sentence: Sentence, wants_more: WantsMore) -> None:
        if is_struct(sentence.term, ":-", 2) or is_struct(sentence.term, "-->", 2):
            with located(sentence):
                self.knowledge.database.add(expanded(sentence.term), origin=sentence)
            print("Added.")
        elif is_struct(sentence.term, ":-", 1):
            run_directive(self.knowledge, sentence)
        else:
            try:
                self.answer(sentence, wants_more)
            except ConceptLearnError as error:
                if hint := self._command_hint(sentence.term):
                    error.message = f"there is no such command.{hint}"
                elif self._may_be_a_fact(sentence.term):
                    error.message += f" To add it as a fact, ask assertz({brief(sentence.term)})."
                raise

    def _may_be_a_fact(self, goal: Term) -> bool:
        if not (key := indicator(goal)) or not arguments(goal) or variables(goal):
            return False
        return key not in TRANSPARENT and not self.knowledge.database.find(key)

    def _command_hint(self, goal: Term) -> str:
        """The solver suggests predicates for a misspelt name, but it knows no commands."""
        database, key = self.knowledge.database, indicator(goal)
        if key is None or database.find(key):
            return ""
        return command_hint(key, [name for name, _ in database.own_keys()])

    def _command(self, term: Term, ask: Ask) -> bool:
        """Commands touch files, so they exist only here. A program's own predicate comes first."""
        if self.knowledge.database.defines(indicator(term) or ("", 0)):
            return False
        match term:
            case "halt" | "quit" | "exit":
                raise Quit
            case "help" | Struct("help", (_,)):
                say(help_lines(*arguments(term)))
            case Struct("load" | "consult", (name,)) | Struct("[|]", (name, "[]")):
                self._load(_path(name))
            case "reload":
                self._reload(self.files)
            case "listing" | Struct("listing", (_,)):
                self._list(*arguments(term))
            case Struct("save", (name,)):
                self._save(_path(name), text_of_lines(session_lines(self.knowledge)))
            case Struct("save_model", (name,)):
                self._save(_path(name), model_text(self.knowledge.learned))
            case "teach":
                teach(self.knowledge, ask)
                print("Keep this dialogue with save('dialogue.cl'). To take it all back: undo.")
            case "worked" | Struct("worked", (_,)):
                print(showing.worked_text(self.knowledge, arguments(term)), end="")
            case "draw" | Struct("draw", (_,) | (_, _)):
                self._draw(*arguments(term))
            case "full":
                print(self._in_full())
            case _:
                return False
        return True

    def _draw(self, kind: Term | None = None, name: Term | None = None) -> None:
        """Unnamed pictures share one file, so that a viewer which is open follows the lecture."""
        if name is None and type(kind) in (str, String) and "." in plain_text(kind or ""):
            kind, name = None, kind
        if name is None:
            self._picture = self._picture or showing.unused_picture_name()
        showing.draw(self.knowledge, kind, self._picture if name is None else _path(name))

    def _list(self, name: Term | None = None) -> None:
        if name is not None and is_struct(name, "/", 2):
            name = name.args[0]
        if not any(session_lines(self.knowledge, name)):
            print("There are no such clauses.")
        style = Style(operators=self.operators)
        self._show_lines(lambda: session_lines(self.knowledge, name, style))

    def _save(self, path: str, text: str) -> None:
        if not is_program(path):
            raise ConceptLearnError("give the file a name that ends in .cl.")
        if self._loaded_as(path):
            raise ConceptLearnError("that would replace a loaded file. Choose another name.")
        write_text(Path(path), text)
        print(f"Saved {harmless(path)}.")

    def _load(self, path: str) -> None:
        """Files are loaded into a copy, so that a faulty one changes nothing."""
        if known := self._loaded_as(path):
            others = {file: options for file, options in self.files.items() if file != known}
            self._reload(others | {known: self.files[known]})
        else:
            knowledge = Snapshot.of(self.knowledge).restored()
            load_into(knowledge, path, TableOptions())
            self._adopt(knowledge, self.files | {path: TableOptions()})

    def _loaded_as(self, path: str) -> str | None:
        """A file that is loaded already is known by its first name, however it is spelled now."""
        same = (file for file in self.files if os.path.realpath(file) == os.path.realpath(path))
        return next(same, None)

    def _reload(self, files: Files) -> None:
        knowledge = new_knowledge()
        for file, options in files.items():
            load_into(knowledge, file, options)
        self._adopt(knowledge, files)

    def _adopt(self, knowledge: Knowledge, files: Files) -> None:
        run_directives(knowledge)
        self.knowledge, self.files = knowledge, files
        examples = len(knowledge.state.examples) if knowledge.state.has_schema else 0
        print(f"Loaded. There {'is' if examples == 1 else 'are'} {plural(examples, 'example')}.")

    def _undo(self) -> None:
        if not self._past:
            raise ConceptLearnError("there is nothing to undo.")
        snapshot, self.files = self._past.pop()
        self.knowledge = snapshot.restored()
        print("Undone.")

    def _show_lines(self, lines: Callable[[], Iterable[str]]) -> None:
        shown = list(islice(lines(), LINES_SHOWN + 1))
        say(shown[:LINES_SHOWN])
        if len(shown) > LINES_SHOWN:
            self._in_full = lambda: "\n".join(lines())
            print(_CUT_SHORT)

    def show_model(self, learned: Learned) -> None:
        self._show_lines(lambda: model_lines(learned))

    def show_answer(self, text: str) -> None:
        if len(text) > CHARACTERS_SHOWN:
            self._in_full = lambda: text
            print(text[:CHARACTERS_SHOWN], _CUT_SHORT)
        else:
            print(text)


def _path(name: Term) -> str:
    if type(name) not in (str, String):
        raise ConceptLearnError("write the name of the file in quotes, as in load('pets.cl').")
    return os.path.expanduser(plain_text(name))
