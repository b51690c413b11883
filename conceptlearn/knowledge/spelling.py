"""Notices about values that were probably meant otherwise: misspelt, or written as variables."""

from collections.abc import Iterator

from conceptlearn.data.instances import foreign_value
from conceptlearn.data.schema import MISSING, Attribute, Schema
from conceptlearn.errors import ConceptLearnError, listing, near_miss, notify
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.state import State
from conceptlearn.logic.printing import show
from conceptlearn.logic.syntax import Sentence
from conceptlearn.logic.terms import Term, Var, arguments, deref, is_struct, subterms


def note_capitals(knowledge: Knowledge, sentence: Sentence) -> None:
    """In `day(Sunny, _)`, a variable is named like a value of the attribute in its place."""
    try:
        schema = knowledge.schema if _long_names(sentence) else None
    except ConceptLearnError:  # The query may be about to mend the declarations.
        return
    if schema is not None:
        note_capital_values(schema, sentence)


def _long_names(sentence: Sentence) -> dict[Var, str]:
    return {v: name for name, v in sentence.names.items() if name[0] != "_" and name[1:]}


def note_capital_values(schema: Schema, sentence: Sentence) -> None:
    names = _long_names(sentence)
    meant: dict[str, str] = {}
    for part in subterms(sentence.term):
        for attribute, slot in _slots(schema, part):
            if type(slot) is Var and slot in names:
                words = (value for value in attribute.values if type(value) is str)
                name = names[slot]
                meant.update((name, word) for word in words if word.casefold() == name.casefold())
    if meant:
        are, values = ("are variables", "values") if len(meant) > 1 else ("is a variable", "value")
        notify(
            f"{listing(meant)} {are}: a name with a capital matches anything."
            f" For the {values}, write {listing(map(show, meant.values()))}."
        )


def note_misspelt(state: State, term: Term, closed_too: bool = True) -> None:
    """An open domain may get new values, so there only a near miss is pointed out."""
    if not state.has_schema:
        return
    head = term.args[0] if is_struct(term, ":-", 2) else term
    for attribute, value in _slots(state.schema, deref(head)):
        if type(value) is not str or value == MISSING or not attribute.is_coded:
            continue
        if attribute.code_of(value) != attribute.other_code:
            continue
        if state.declarations.bias.taxonomy.may_be_node(value) or state.problem.is_structured:
            continue
        if not attribute.open:
            if closed_too:
                notify(foreign_value(attribute, value))
        elif hint := _near_value(attribute, value):
            notify(f"no example has '{value}' for {show(attribute.name)}.{hint}")


def _near_value(attribute: Attribute, value: str) -> str:
    """Numbered names are all near each other, and another case has a notice of its own."""
    if any(map(str.isdigit, value)) or attribute.code_of_cell(value) != attribute.other_code:
        return ""
    return near_miss(value, (known for known in attribute.values if type(known) is str))


def _slots(schema: Schema, term: Term) -> Iterator[tuple[Attribute, Term]]:
    if is_struct(term, schema.name, schema.arity):
        yield from zip(schema.attributes, map(deref, arguments(term)), strict=False)
