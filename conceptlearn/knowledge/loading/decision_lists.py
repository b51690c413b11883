"""Clauses as a decision list, whether they were saved or written by hand."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from conceptlearn.data.coding import INSTANCE_NAME
from conceptlearn.data.dates import looks_like_date
from conceptlearn.data.instances import BadInstance, code_values, shape
from conceptlearn.data.schema import Schema
from conceptlearn.errors import ConceptLearnError, near_miss, notify, suggestion
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.declarations import facts
from conceptlearn.knowledge.loading.steps import KnownSteps
from conceptlearn.knowledge.querying import located
from conceptlearn.logic.arithmetic import COMPARISONS
from conceptlearn.logic.builtins import CORE
from conceptlearn.logic.control import TRANSPARENT
from conceptlearn.logic.database import Database
from conceptlearn.logic.printing import brief, plain_text
from conceptlearn.logic.syntax import Sentence, UnreadRule, as_sentence, read_goal
from conceptlearn.logic.syntax.reader import Run
from conceptlearn.logic.taxonomy import Taxonomy
from conceptlearn.logic.terms import (
    Struct,
    Term,
    Var,
    arguments,
    indicator,
    is_number,
    is_struct,
    join,
    set_members,
    split_clause,
    struct,
    subterms,
    variables,
)
from conceptlearn.model.clauses import is_reserved
from conceptlearn.model.conditions import Not
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.goals import GoalReader, UnlistedValue, respelt
from conceptlearn.model.rules import Condition, Goal, Rule


def read_decision_list(knowledge: Knowledge, clauses: Run) -> DecisionList:
    if not knowledge.state.has_schema:
        _declare_attributes(knowledge.database, map(as_sentence, clauses))
    reader = _RuleReader(knowledge.state.schema, knowledge.database, knowledge.taxonomy)
    rules = list(map(reader.rule, clauses))
    return DecisionList(reader.schema, rules)


class _RuleReader:
    """Open domains grow to hold the values that the clauses name."""

    def __init__(self, schema: Schema, database: Database, taxonomy: Taxonomy) -> None:
        self.schema, self.database, self.taxonomy = schema, database, taxonomy
        self.goals = GoalReader(schema, taxonomy, respells=True)
        self.outcome = cache(self._read_outcome)
        self._head = cache(self._read_head)
        self._steps = cache(lambda instance: KnownSteps(self.goals, instance))
        self.reserved = {name for name in schema.taken if is_reserved(name) and name != "missing"}

    def rule(self, clause: Sentence | UnreadRule) -> Rule:
        if type(clause) is UnreadRule and (head := self._head(clause.head)):
            outcome, steps = head
            if all(tests := list(map(steps.__getitem__, clause.steps))):
                return Rule(tuple(chain.from_iterable(tests)), outcome)
        with located(sentence := as_sentence(clause)):
            return self._read_rule(sentence)

    def _read_head(self, text: str) -> tuple[float, KnownSteps] | None:
        """None if it is at fault, which its whole clause will show."""
        head = read_goal(f"{text}.")
        (instance,) = head.names
        try:
            return self.outcome(arguments(head.term)[1]), self._steps(instance)
        except ConceptLearnError:
            return None

    def _read_rule(self, sentence: Sentence) -> Rule:
        head, body = split_clause(sentence.term)
        instance, label = arguments(head)
        outcome = self.outcome(label)
        if type(instance) is not Var:
            instance, body = _without_pattern(self.schema, instance, body)
        body = [goal for goal in body if type(goal) is not str or goal != "!"]
        if self.reserved:
            body = [self._through_value(instance, goal) for goal in body]
        if self.taxonomy:
            self._list_values_below(instance, body)
        while True:
            try:
                return Rule(tuple(self._conditions(instance, body, sentence)), outcome)
            except UnlistedValue as unlisted:
                self._extend(_with_value(self.schema, unlisted, sentence))

    def _extend(self, schema: Schema) -> None:
        self.schema, self.goals = schema, GoalReader(schema, self.taxonomy, respells=True)
        self._head.cache_clear()
        self._steps.cache_clear()

    def _list_values_below(self, instance: Var, body: list[Term]) -> None:
        """An open domain gets the nodes that a rule names, and all that is written below them."""
        attributes, taxonomy = list(self.schema.attributes), self.taxonomy
        accesses = map(self.goals.about(instance).accessed, subterms(join(",", body)))
        for position, pattern in filter(None, accesses):
            if (attribute := attributes[position]).open and taxonomy.has_node(pattern):
                named = (*taxonomy.children, *set_members(pattern))
                below = [value for value in named if taxonomy.covers(pattern, value)]
                is_partial = attribute.is_partial or not attribute.values
                attributes[position] = replace(attribute, is_partial=is_partial).extended(below)
        if tuple(attributes) != self.schema.attributes:
            self._extend(replace(self.schema, attributes=tuple(attributes)))

    def _through_value(self, instance: Term, goal: Term) -> Term:
        """`attribute(X, V)` about the instance means the column, and not the declaration."""
        match goal:
            case Struct(name, (first, value)) if first is instance and name in self.reserved:
                return struct("value", instance, name, value)
            case Struct("," | ";" | "->" | "\\+" as name, parts):
                return struct(name, *(self._through_value(instance, part) for part in parts))
        return goal

    def _read_outcome(self, label: Term) -> float:
        if variables(label):
            message = "write the class itself in the head. Put quotes around one with a capital."
            raise ConceptLearnError(message)
        target, outcomes = code_values(self.schema.target, [label], strict=True)
        if target is not self.schema.target:
            self.schema = replace(self.schema, target=target)
        outcome: float = outcomes.item()
        return outcome

    def _conditions(self, instance: Var, body: list[Term], source: Sentence) -> Sequence[Condition]:
        tests = self.goals.about(instance).read(body)
        if tests is not None and not self.goals.has_read_a_node:
            if any(isinstance(test, Not) for test in tests):
                self._check_holders(body, source)
            return tests
        self._check_predicates(instance, body)
        # Look at the rest of the goals too, so that a misspelt value is still found.
        for part in (part for goal in body for part in subterms(goal)):
            if access := self.goals.about(instance).accessed(part):
                self.goals.match(*access)
        are_open = any(self.schema.attributes[test.attribute].open for test in tests or ())
        listed = None if tests is None or (are_open and self.taxonomy.is_computed) else tuple(tests)
        body = [respelt(self.schema, goal) for goal in body]
        return [Goal(instance, body, source.variable_names, self.database, listed)]

    def _check_holders(self, body: list[Term], source: Sentence) -> None:
        """`job(X, Nurse)` holds for any job, which is seldom what was meant."""
        uses = Counter(part for goal in body for part in subterms(goal))
        for holder, position in self.goals.holders.items():
            name, attribute = (
                source.variable_names.get(holder, "_"),
                self.schema.attributes[position],
            )
            if uses[holder] == 1 and name[0] != "_" and attribute.is_coded:
                notify(
                    f"{source.locate()}: {name} is a variable, so any value passes. Write a value"
                    " in lower case or in quotes, and _ for any."
                )

    def _check_predicates(self, instance: Var, body: list[Term]) -> None:
        """A call of nothing known would otherwise be found out only when a row reached it."""
        names, pending = self.schema.positions, list(body)
        while pending:
            key = indicator(goal := pending.pop())
            if key in TRANSPARENT or key == ("\\+", 1):
                pending += arguments(goal)
            elif key is None or (key[1] == 2 and key[0] in names) or self.database.find(key):
                continue
            elif key[1] == 2 and arguments(goal)[0] is instance:
                message = f"'{key[0]}' is not an attribute.{suggestion(key[0], names)}"
                raise BadInstance(message, 0, goal)
            else:
                raise BadInstance(str(self.database.unknown(key)), 0, goal)


def _without_pattern(schema: Schema, pattern: Term, body: list[Term]) -> tuple[Var, list[Term]]:
    """Turn a head such as `obj(_, red, S)` into goals."""
    if not is_struct(pattern, schema.name, schema.arity):
        message = f"the first argument is a variable, or looks like {brief(shape(schema))}."
        raise BadInstance(message, 0, pattern)
    instance = Var()
    uses = Counter(
        part for term in (pattern, *body) for part in subterms(term) if type(part) is Var
    )
    slots = zip(schema.attributes, pattern.args, strict=False)
    used = [(a.name, slot) for a, slot in slots if type(slot) is not Var or uses[slot] > 1]
    return instance, [*(struct("value", instance, *pair) for pair in used), *body]


def _with_value(schema: Schema, unlisted: UnlistedValue, sentence: Sentence) -> Schema:
    attributes, value = list(schema.attributes), unlisted.value
    attribute = attributes[unlisted.position]
    if not attribute.open:
        raise unlisted
    if not attribute.values:
        attribute = replace(attribute, is_partial=True)
    elif not is_number(value) and not attribute.is_partial:
        if near_miss(plain_text(value), map(plain_text, attribute.values)):
            raise BadInstance(f"{unlisted.message} If it is new, add it to attribute/2.", 0, value)
        notify(f"{sentence.locate(value)}: no example has the value {brief(value)}.")
    attributes[unlisted.position] = attribute.extended([value])
    return replace(schema, attributes=tuple(attributes))


def _declare_attributes(database: Database, clauses: Iterable[Sentence]) -> None:
    """A model written by hand may leave its attributes to be read off its clauses."""
    kinds: dict[Term, str] = {}
    for sentence in clauses:
        for name, kind in _attributes_read(database, sentence.term):
            kinds[name] = kinds.get(name) or kind
    database.add(struct("concept", struct(INSTANCE_NAME, *(kinds or ["anything"]))))
    declared = {fact.args[0] for fact in facts(database, "attribute", 2)}
    for name, kind in kinds.items():
        if kind and name not in declared:
            database.add(struct("attribute", name, kind))


def _attributes_read(database: Database, clause: Term) -> Iterator[tuple[Term, str]]:
    """Each with `numeric` or `date`, if the clause compares its value as one."""
    head, body = split_clause(clause)
    goals = [part for goal in body for part in subterms(goal) if type(part) is Struct]
    numbers = variables(*(goal for goal in goals if goal.name in (*COMPARISONS, "is")))
    dates = variables(*filter(_compares_dates, goals))
    kinds: dict[Term, str] = {v: "numeric" if v in numbers else "date" for v in numbers + dates}
    for goal in goals:
        if goal.args[0] is not arguments(head)[0]:
            continue
        key = goal.name, len(goal.args)
        if key in (("value", 3), ("missing", 2)):
            yield goal.args[1], kinds.get(goal.args[-1], "")
        elif key[1] == 2 and not database.defines(key) and key not in CORE:
            yield goal.name, kinds.get(goal.args[-1], "")


def _compares_dates(goal: Struct) -> bool:
    is_date = (type(arg) is str and looks_like_date(arg) for arg in goal.args)
    return goal.name.startswith("@") and any(is_date)
