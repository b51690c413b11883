"""A second file may add to a model's background knowledge, but not change it.

Whatever it says something new about must be new, or else be repeated whole: an object, a setting,
or a predicate that has rules. Values such as `red` are shared, and are not what a fact is about.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from conceptlearn.errors import ConceptLearnError, Location, near_miss, notify
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.database import describe
from conceptlearn.logic.printing import brief
from conceptlearn.logic.procedure import Clause
from conceptlearn.logic.terms import (
    Indicator,
    Term,
    Var,
    arguments,
    indicator,
    is_number,
    subterms,
    variables,
    variant_key,
)

HIERARCHY = ("is_a", 2)

type Background = dict[Indicator, list[Clause]]
# A predicate, and the position of one of its arguments.
type _Argument = tuple[Indicator, int]


@dataclass(frozen=True)
class _Placed:
    """The topic of a value's place in the hierarchy."""

    value: Term


def besides(known: Iterable[Clause], clauses: Iterable[Clause]) -> list[Clause]:
    seen = {variant_key(clause.term) for clause in known}
    return [clause for clause in clauses if variant_key(clause.term) not in seen]


def check_for_clashes(
    learned: Learned, other: Knowledge, old: Background, new: Background, place: Location
) -> None:
    ours, theirs = ([clause for own in side.values() for clause in own] for side in (old, new))
    added, not_repeated = besides(ours, theirs), besides(theirs, ours)
    if added:
        _check_predicates(learned, ours, added, place)
    if not (added and not_repeated):
        return
    whole = _settings(learned, ours) | {c.procedure.key for c in (*ours, *added) if not _is_fact(c)}
    subjects = _Subjects(ours, theirs, other)
    # A lone fact about a value, such as `season(summer)`, is a setting however it is called.
    about_values = {c.procedure.key for c in added if not subjects.names_an_object(c)}
    whole |= {key for key in about_values - {HIERARCHY} if len(old.get(key, ())) == 1}
    topics: dict[object, Clause] = {}
    for clause in reversed(added):
        key = clause.procedure.key
        topics |= dict.fromkeys([key] if key in whole else subjects.of(clause), clause)
    for clause in not_repeated:
        key = clause.procedure.key
        names = arguments(clause.head)
        mentioned = (names[0], _Placed(names[0])) if key == HIERARCHY else names
        for topic in (topic for topic in (key, *mentioned) if topic in topics):
            topic = topic.value if isinstance(topic, _Placed) else topic
            name = describe(key) if isinstance(topic, tuple) else brief(topic)
            raise ConceptLearnError(
                f"this file describes {name} with {brief(topics[topic].term)}, but without the"
                f" model's {brief(clause.term)}. If it is another one, rename it. If it is the"
                " same, repeat all that the model says of it.",
                place,
            )


def _check_predicates(
    learned: Learned, ours: list[Clause], added: list[Clause], place: Location
) -> None:
    """A predicate that is new to the model must not replace a built-in, and may be misspelt."""
    database = learned.knowledge.database
    called = {indicator(part) for _, body in _rules(learned, ours) for part in subterms(body)}
    for key in dict.fromkeys(
        c.procedure.key for c in added if not database.defines(c.procedure.key)
    ):
        if key in called and database.find(key):
            message = f"this file defines {describe(key)}, which the model calls as a built-in."
            raise ConceptLearnError(f"{message} Give yours another name.", place)
        alike = (name for name, arity in (*database.own_keys(), HIERARCHY) if arity == key[1])
        if key not in (*called, HIERARCHY) and (advice := near_miss(key[0], alike)):
            notify(f"{place}: the model knows no {describe(key)}.{advice}")


def _is_fact(clause: Clause) -> bool:
    return clause.body == "true" and not variables(clause.head)


class _Subjects:
    """Tells which of the names in a new fact are objects that it describes."""

    def __init__(self, ours: list[Clause], theirs: list[Clause], other: Knowledge) -> None:
        columns = _columns(ours)
        places = Counter(name for names in columns.values() for name in set(names))
        self.known = set(places)
        examples = other.state.examples
        self.asked = {a for row in range(len(examples)) for a in arguments(examples.instance(row))}
        new = self.asked - self.known
        self.of_objects = {a for a, names in _columns(theirs).items() if not new.isdisjoint(names)}
        # A key has each name once, and other facts tell more about those names.
        for argument, names in columns.items():
            is_joined = 2 * sum(places[name] > 1 for name in names) > len(names)
            if len(set(names)) == len(names) and (is_joined or not argument[1]):
                self.of_objects.add(argument)

        every = (*columns.items(), *_columns(theirs).items())
        keys = (names for place, names in every if place in self.of_objects and place[0][1] > 1)
        self.objects = self.asked.union(*keys)
        self.predicates = {key for key, _ in columns}

    def names_an_object(self, fact: Clause) -> bool:
        return not self.objects.isdisjoint(arguments(fact.head))

    def of(self, fact: Clause) -> Sequence[object]:
        key, names = fact.procedure.key, arguments(fact.head)
        if key == HIERARCHY:
            return [names[0] if names[0] in self.objects else _Placed(names[0])]
        if key not in self.predicates and not self.names_an_object(fact):
            return []  # General knowledge about values changes nothing that the model said.
        words = [name for name in names if not is_number(name)]
        if self.known.issuperset(words):  # It brings nothing new, so it changes what is known.
            return words or list(names[:1])
        is_about_a_new_example = any(n in self.asked and n not in self.known for n in names)
        return [
            name
            for position, name in enumerate(names)
            if (key, position) in self.of_objects
            or (name in self.asked and not is_about_a_new_example)
        ]


def _columns(clauses: list[Clause]) -> dict[_Argument, list[Term]]:
    columns = defaultdict(list)
    for clause in filter(_is_fact, clauses):
        for position, name in enumerate(arguments(clause.head)):
            columns[clause.procedure.key, position].append(name)
    return columns


def _settings(learned: Learned, background: list[Clause]) -> set[Indicator]:
    """Predicates such as `season/1`, which some rule calls with nothing from the instance."""
    database, keys = learned.knowledge.database, list[Indicator]()
    for given, body in _rules(learned, background):
        bound = set(variables(given))
        for part in subterms(body):
            if type(part) is Var:
                bound.add(part)
            elif (key := indicator(part)) and database.defines(key):
                keys += [key] if bound.isdisjoint(variables(part)) else []
    return {procedure.key for procedure in database.reachable(dict.fromkeys(keys))}


def _rules(learned: Learned, background: list[Clause]) -> Iterator[tuple[Term, Term]]:
    """The body of each rule that may run, after what it is given."""
    model = learned.model
    derived = {(a.name, 2) for a in model.schema.attributes if a.derived}
    for clause in (clause for clause in background if clause.body != "true"):
        is_derived = clause.procedure.key in derived
        yield arguments(clause.head)[0] if is_derived else clause.head, clause.body
    yield from model.goals()
