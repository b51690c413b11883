"""Reading hypotheses, and sets of them, in the notations that we print."""

import re

from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.checking.clauses import concept_head
from conceptlearn.knowledge.checking.mitchell import from_mitchell, is_mitchell, split_commas
from conceptlearn.knowledge.spelling import note_capital_values
from conceptlearn.knowledge.state import State
from conceptlearn.logic.exceptions import need_callable
from conceptlearn.logic.printing import show
from conceptlearn.logic.syntax import Source, read_clauses, read_goal
from conceptlearn.logic.terms import Term, is_struct

_NAME = re.compile(r"\s*[SG]_?\d*\s*(?:=|:(?!-))\s*")
_NO_MEMBERS = ("", "\u2205", "empty", "none", "(no members)")
_CONSTRAINT = re.compile(
    r"(\w+|'[^']*')\s*(?:=(?!<)\s*(.+)|((?:[<>\u2264\u2265]|=<|(?<= )not ).+))"
)
# The `and` of `size >= 4 and =< 6` joins two bounds, so no attribute follows it.
_AND = re.compile(r"(?:\sand\s|\u2227)\s*(?=(?:\w+|'[^']*')\s*(?:[=<>\u2264\u2265]|(?<= )not ))")
_OR = re.compile(r"\sor\s|\u2228")
_BARE_CELL = re.compile(r"[\w?\u2205]+")
_FULL_STOP = re.compile(r"\.\s+\S")


def read_hypotheses(text: str, state: State) -> list[Term]:
    """One hypothesis, several clauses with full stops, or a set such as `G3 = {<A, ?>, <?, B>}`."""
    text = text.replace("_ (covers everything)", "_")
    text = (text[name.end() :] if (name := _NAME.match(text)) else text).strip()
    if text[:1] + text[-1:] in ("{}", "[]"):
        text = text[1:-1].strip()
    if text.casefold() in _NO_MEMBERS:
        return []
    if cells := _named_cells(text, state) or _columns(text, state):
        return [from_mitchell(f"<{', '.join(cells)}>", state)]
    _need_angle_brackets(text, state)
    operators = state.declarations.database.operators
    if _FULL_STOP.search(text) and not is_mitchell(text):
        is_ended = re.search(r"\.\s*+(?:%.*+\s*+)*+\Z", text)
        sentences = read_clauses(Source(text if is_ended else f"{text}\n.", "answer"), operators)
        return [s.term for s in sentences if not is_struct(s.term, ":-", 1)]
    concept = show(need_callable(concept_head(state))[0])
    return [
        from_mitchell(member, state) if is_mitchell(member) else _term(member, state)
        for member in _members(text, concept)
    ]


def _need_angle_brackets(text: str, state: State) -> None:
    cells = split_commas(_unbracketed(text))
    is_row = len(cells) == len(state.schema.attributes) > 1 and set(cells) != {"false"}
    if is_row and all(map(_BARE_CELL.fullmatch, cells)):
        raise ConceptLearnError(f"a hypothesis needs angle brackets. Write <{', '.join(cells)}>.")


def _unbracketed(text: str) -> str:
    text = text.strip()
    return text[1:-1].strip() if text[:1] + text[-1:] == "()" else text


def _term(text: str, state: State) -> Term:
    sentence = read_goal(text, "answer", state.declarations.database.operators)
    note_capital_values(state.schema, sentence)
    return sentence.term


def _named_cells(text: str, state: State) -> list[str] | None:
    """The constraints of `sky = sunny and size >= 4`, in the order of the attributes."""
    cells = dict.fromkeys((show(name).casefold() for name in state.schema.positions), "?")
    if text == "anything":
        return list(cells.values())
    for part in (own for listed in split_commas(_unbracketed(text)) for own in _AND.split(listed)):
        found = _CONSTRAINT.fullmatch(part.strip())
        if not found or (name := found[1].casefold()) not in cells:
            return None
        cell = found[2] or found[3]
        if cells[name] == "?":
            cells[name] = cell
        elif all(bound[0] in "<>=\u2264\u2265" for bound in (cells[name], cell)):
            cells[name] += f" and {cell}"
        else:
            return None
    return list(cells.values())


def _columns(text: str, state: State) -> list[str] | None:
    """The constraints of a row of a trace, which stand at least two spaces apart."""
    cells = re.split(r"  +", text)
    is_row = not re.search(r":-|\w\(|\n", text) and not is_mitchell(text)
    return cells if is_row and len(cells) == len(state.schema.attributes) > 1 else None


def _members(text: str, concept: str) -> list[str]:
    """Commas part both members and literals, so a member starts only where a head stands."""
    if text[0] in "<\u27e8":
        return re.split(r"(?<=[>\u27e9])[\s,;]*(?=[<\u27e8])", text)
    members: list[str] = []
    for part in split_commas(text):
        is_head = part == "false" or part.startswith(f"{concept}(")
        if not members or is_head or ":-" in part:
            members.append(part)
        else:
            members[-1] += f", {part}"
    return members


def read_program(text: str, state: State) -> list[Term]:
    """The clauses of one hypothesis. Here a literal of the concept is a recursive call."""
    disjuncts = [_named_cells(part.strip(), state) for part in _OR.split(text)]
    if len(disjuncts) > 1 and all(disjuncts):
        return [from_mitchell(f"<{', '.join(cells)}>", state) for cells in disjuncts if cells]
    is_one_clause = text.count(":-") == 1 and not _FULL_STOP.search(text)
    if is_one_clause and not _NAME.match(text) and text.lstrip()[0] not in "{[":
        return [_term(text, state)]
    if not (clauses := read_hypotheses(text, state)):
        raise ConceptLearnError("there is no hypothesis here. For one that covers nothing: false.")
    return clauses
