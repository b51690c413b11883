"""What the facts `concept`, `attribute`, `target`, `is_a` and `operators` declare."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from conceptlearn.data.schema import MAX_EXACT, MISSING, Attribute, Kind
from conceptlearn.errors import ConceptLearnError, suggestion
from conceptlearn.logic.control import answers
from conceptlearn.logic.database import Database
from conceptlearn.logic.printing import brief, plain_text
from conceptlearn.logic.syntax import Sentence
from conceptlearn.logic.taxonomy import Cycle, Taxonomy, children_first
from conceptlearn.logic.terms import NIL, Struct, Term, arguments, split_list, subterms, variables
from conceptlearn.model.bias import OPERATORS, Bias

# Version spaces read this themselves. It is background knowledge unless it is about hypotheses.
PRIOR = ("prior", 2)
# A change to any of these changes what the examples mean.
DECLARATIONS = [
    ("concept", 1),
    ("attribute", 2),
    ("target", 1),
    ("positive", 1),
    ("is_a", 2),
    ("operators", 1),
    ("operators", 2),
    ("operator", 3),
    PRIOR,
]
QUESTION_MARK = "in a hypothesis, write _ for any value. ? marks a missing value in an example."
_DOMAINS = "[a, b], ordered([a, b]), open([a, b]), integer(Low, High), numeric, date or boolean"


class Fact(NamedTuple):
    """A declaration, and the sentence that it came from, if any."""

    args: tuple[Term, ...]
    sentence: Sentence | None

    def error(self, message: str, part: Term | None = None, skip: int = 0) -> ConceptLearnError:
        return ConceptLearnError(message, self.sentence and self.sentence.locate(part, skip))


def facts(database: Database, name: str, arity: int) -> Iterator[Fact]:
    """A predicate's facts, and what its rules prove."""
    if not database.defines((name, arity)):
        return
    for clause in database.procedure((name, arity)).clauses():
        sentence = clause.origin if isinstance(clause.origin, Sentence) else None
        is_fact = clause.body == "true"
        heads = [clause.head] if is_fact else answers(database, clause.head, clause.body)
        yield from (Fact(arguments(head), sentence) for head in heads)


class Declarations:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.concept = self._concept()
        self.target = plain_text(fact.args[0]) if (fact := self._only("target")) else None
        self.positive = self._only("positive")
        self.attributes: dict[str, Attribute] = {}
        self._attribute_facts: dict[str, Fact] = {}
        for fact in facts(database, "attribute", 2):
            self._declare(fact)
        self.bias = Bias(Taxonomy(database), dict(self._operators()))
        self.links = list(self._links())
        self._check_hierarchy()
        self._check_hypotheses()

    def derived(self, names: Collection[str], target: str) -> list[Attribute]:
        """The declared attributes that instances lack. Each needs clauses that compute it."""
        extra = [name for name in self.attributes if name not in names and name != target]
        for name in extra:
            if not self.database.defines((name, 2)):
                message = f"'{name}' is not an attribute, and no clauses for {name}/2 derive it."
                raise self._attribute_facts[name].error(message + suggestion(name, names), name)
        for fact in facts(self.database, "operators", 2):
            if (name := plain_text(fact.args[0])) not in (*names, *extra):
                raise fact.error(f"'{name}' is not an attribute.{suggestion(name, names)}", name)
        return [replace(self.attributes[name], derived=True) for name in extra]

    def _only(self, name: str) -> Fact | None:
        found = list(facts(self.database, name, 1))
        if name == "positive" and len(found) > 1:
            return None  # Then it is background knowledge, about numbers perhaps.
        for fact in found[1:]:
            if fact.args != found[0].args:
                raise fact.error(f"there is already a {name}/1 fact. Keep one.")
        return found[0] if found else None

    def _concept(self) -> Struct | None:
        if not (fact := self._only("concept")):
            return None
        (concept,) = fact.args
        if type(concept) is not Struct or any(type(name) is not str for name in concept.args):
            raise fact.error("name the attributes with atoms, as in concept(obj(size, color)).")
        for name, uses in Counter(concept.args).items():
            if uses > 1:
                raise fact.error(f"two attributes are called {brief(name)}. Rename one.", name, 1)
        return concept

    def _declare(self, fact: Fact) -> None:
        name, domain = fact.args
        if type(name) is not str:
            advice = "Put quotes around one with a capital."
            raise fact.error(f"an attribute's name is an atom. {advice}")
        attribute = _attribute(name, domain, fact)
        if self.attributes.setdefault(name, attribute) != attribute:
            raise fact.error(f"'{name}' is already declared. Keep one declaration.", name)
        self._attribute_facts[name] = fact

    def _operators(self) -> Iterator[tuple[str | None, frozenset[str]]]:
        own = self.database.procedure(("operator", 3)).clauses()
        known = [*OPERATORS, *(plain_text(arguments(clause.head)[0]) for clause in own)]
        for fact in (*facts(self.database, "operators", 1), *facts(self.database, "operators", 2)):
            items, tail = split_list(fact.args[-1])
            if tail != NIL:
                raise fact.error("list the operators, as in operators([add_disjunct]).")
            for name in map(plain_text, items):
                if name not in known:
                    raise fact.error(f"'{name}' is not an operator.{suggestion(name, known)}", name)
            attribute = plain_text(fact.args[0]) if fact.args[1:] else None
            yield attribute, frozenset(map(plain_text, items))

    def _links(self) -> Iterator[Fact]:
        for clause in self.database.procedure(("is_a", 2)).clauses():
            if clause.body == "true" and not variables(clause.head):
                origin = clause.origin if isinstance(clause.origin, Sentence) else None
                yield Fact(arguments(clause.head), origin)

    def _check_hierarchy(self) -> None:
        try:
            children_first((link.args[0], link.args[1]) for link in self.links)
        except Cycle as cycle:
            closing = [link for link in self.links if link.args in cycle.links]
            raise closing[-1].error(cycle.message) from None

    def _check_hypotheses(self) -> None:
        for clause in self.database.procedure(("hypothesis", 2)).clauses():
            if MISSING in subterms(clause.head) and isinstance(clause.origin, Sentence):
                raise clause.origin.error(QUESTION_MARK, MISSING)


def _attribute(name: str, domain: Term, fact: Fact) -> Attribute:
    match domain:
        case "numeric" | "date":
            return Attribute(name, Kind(domain))
        case "boolean":
            return Attribute(name, values=("false", "true"), originals=(False, True))
        case Struct("integer", (int(low), int(high))) if -MAX_EXACT < low <= high < MAX_EXACT:
            return Attribute(name, Kind.INTEGER, low=low, high=high)
        case Struct("ordered", (values,)):
            return Attribute(name, Kind.ORDERED, _values(values, fact))
        case Struct("open", (values,)):
            return Attribute(name, values=() if values == NIL else _values(values, fact), open=True)
    return Attribute(name, values=_values(domain, fact))


def _values(domain: Term, fact: Fact) -> tuple[Term, ...]:
    values, tail = split_list(domain)
    if tail != NIL or not values:
        raise fact.error(f"{brief(domain)} is not a domain. Write {_DOMAINS}.", domain)
    if variables(domain):
        raise fact.error("a value cannot be a variable. Put quotes around one with a capital.")
    for value, uses in Counter(values).items():
        if uses > 1 or value == MISSING:
            problem = "is listed twice" if uses > 1 else "marks a missing value"
            raise fact.error(f"{brief(value)} {problem}. Remove it.", value, uses - 1)
    return tuple(values)
