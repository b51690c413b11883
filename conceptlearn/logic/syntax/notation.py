"""What a program can change about how it is read: its operators, and double quotes."""

from collections.abc import Callable, Iterator

from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.exceptions import (
    domain_error,
    iso_error,
    need_atom,
    need_integer,
    need_list,
)
from conceptlearn.logic.operators import (
    PLACE_OF_KIND,
    STANDARD,
    TERM_PRIORITY,
    Declaration,
    Operators,
)
from conceptlearn.logic.printing import show
from conceptlearn.logic.syntax.source import Sentence
from conceptlearn.logic.terms import (
    NIL,
    String,
    Struct,
    Term,
    arguments,
    is_struct,
    make_list,
    split,
    split_list,
    struct,
)

_DOUBLE_QUOTES: dict[Term, Callable[[str], Term]] = {
    "string": String,
    "atom": str,
    "chars": make_list,
    "codes": lambda text: make_list(map(ord, text)),
}
_PUNCTUATION = (",", "|", NIL, "{}")


class Notation:
    """The state of a reader between one sentence and the next."""

    def __init__(self, operators: Operators = STANDARD) -> None:
        self.operators = operators
        self.double_quoted = _DOUBLE_QUOTES["string"]

    def follow(self, sentence: Sentence) -> bool:
        """Obey what a directive or query says about notation. Returns whether that is all of it."""
        term = sentence.term
        if not (is_struct(term, ":-", 1) or is_struct(term, "?-", 1)):
            return False
        try:
            obeyed = [self._obey(goal) for goal in split(",", term.args[0])]
        except ConceptLearnError as error:
            raise sentence.error(error.message) from None
        return all(obeyed)

    def _obey(self, goal: Term) -> bool:
        match goal:
            case Struct("op", (_, _, _)) if goal.ground:
                self.operators = self.operators.updated(declarations(*goal.args))
            case Struct("set_prolog_flag", ("double_quotes", meaning)):
                if meaning not in _DOUBLE_QUOTES:
                    raise domain_error("codes, chars, atom or string", meaning)
                self.double_quoted = _DOUBLE_QUOTES[meaning]
            case Struct("module", (_, exports)):
                for export in split_list(exports)[0]:
                    if is_struct(export, "op", 3):
                        self.operators = self.operators.updated(declarations(*arguments(export)))
                return False
            case _:
                return False
        return True


def operator_lines(operators: Operators) -> Iterator[str]:
    """The declarations that end a saved file, whose clauses have the standard notation."""
    if goals := [show(struct("op", *change)) for change in operators.changes()]:
        # One directive, as a change to `:-` itself could make the next unreadable.
        yield ":- " + ",\n   ".join(goals) + "."


def declarations(priority: Term, kind: Term, names: Term) -> list[Declaration]:
    """The arguments of `op/3`, checked. `names` is an atom or a list of atoms."""
    number, specifier = need_priority(priority), need_kind(kind)
    listed = [names] if type(names) is str and names != NIL else need_list(names)
    for name in listed:
        if name in _PUNCTUATION:
            action = "modify" if name == "," else "create"
            formal = struct("permission_error", action, "operator", name)
            raise iso_error(formal, f"'{name}' is punctuation. Give the operator another name.")
    return [Declaration(number, specifier, need_atom(name)) for name in listed]


def need_priority(priority: Term) -> int:
    if not 0 <= (number := need_integer(priority)) <= TERM_PRIORITY:
        formal = struct("domain_error", "operator_priority", number)
        raise iso_error(formal, f"an operator's priority is from 0 to {TERM_PRIORITY}.")
    return number


def need_kind(kind: Term) -> str:
    if (name := need_atom(kind)) not in PLACE_OF_KIND:
        formal = struct("domain_error", "operator_specifier", name)
        raise iso_error(formal, f"an operator's type is one of {', '.join(PLACE_OF_KIND)}.")
    return name
