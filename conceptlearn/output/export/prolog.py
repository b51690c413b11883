"""A model as a program for ISO Prolog. It says what it needs that GNU Prolog lacks."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from conceptlearn.data.instances import shape
from conceptlearn.data.schema import MISSING, Kind, Schema, tidy_number
from conceptlearn.errors import ConceptLearnError, notify
from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.printing import brief, show
from conceptlearn.logic.taxonomy import Taxonomy
from conceptlearn.logic.terms import (
    Struct,
    Term,
    Var,
    arguments,
    indicator,
    make_clause,
    make_list,
    struct,
    subterms,
    variables,
)
from conceptlearn.model.clauses import condition_goals
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.goals import GoalReader, GoalWriter
from conceptlearn.model.listing import RulePrinter, laid_out
from conceptlearn.model.program import Program, program_lines
from conceptlearn.model.rules import Condition, Goal, Rule
from conceptlearn.model.scorecard import Scorecard
from conceptlearn.output.export.probabilities import log_costs
from conceptlearn.output.export.prolog_linking import PORTABLE, Linker, Predicate, portable_names
from conceptlearn.output.export.prolog_runtime import ACCESSORS, DATES, ENCODING, SCORING, TIDYING


def lines(learned: Learned, _: None) -> Iterator[str]:
    if program := learned.model.program:
        linker = Linker(program.database, program.schema, program)
        body = list(_program_lines(program, linker))
    else:
        card = learned.model.scorecard
        rules = card.bodies if card else learned.model.decision_list()
        linker = Linker(learned.knowledge.database, rules.schema)
        body = list(_rule_model_lines(rules, card, linker))
    body += linker.background_lines()
    for need in linker.needs(sum(map(len, body))):
        notify(f"this export needs a Prolog with {need}. SWI-Prolog has that.")
        yield f"% Needs {need}: SWI-Prolog has that, and plain GNU Prolog does not."
    body[:0] = linker.renaming_lines()
    if not all(map(str.isascii, body)):
        yield ENCODING
    yield from body


def _program_lines(program: Program, linker: Linker) -> Iterator[str]:
    schema = program.schema
    linker.link([])
    predicate = Predicate(program.database, program.key)
    clauses = [linker.clause(predicate, clause) for clause in program.clauses]
    linker.check(clauses)
    cells, values = ([Var() for _ in range(schema.arity)] for _ in range(2))
    inner = linker.goal(struct(schema.name, *values))
    assert type(inner) is Struct
    if linker.tidies_rows:
        head = struct(linker.entry, *cells)
        tidy = struct("tidy_row", head, struct(linker.entry, *values))
        yield linker.text(make_clause(head, [tidy, inner]))
    renamed = replace(
        program, schema=replace(schema, name=inner.name), clauses=clauses, invented=()
    )
    yield from program_lines(renamed, PORTABLE)
    if linker.tidies_rows:
        yield from _tidying_lines(schema, range(schema.arity), linker)


def _rule_model_lines(model: DecisionList, card: Scorecard | None, linker: Linker) -> Iterator[str]:
    """A decision list, or the scorecard whose rules these are."""
    # Every attribute is read through value/3, so that no column's name can clash with Prolog's.
    schema = replace(model.schema, taken=frozenset(model.schema.positions))
    conditions = list(dict.fromkeys(c for rule in model.rules for c in rule.conditions))
    called = [goal for c in conditions if isinstance(c, Goal) for goal in c.goals]
    derived = [struct(a.name, Var(), Var()) for a in schema.attributes if a.derived]
    linker.link(called + derived)
    linker.check([shape(schema), *condition_goals(GoalWriter(schema), conditions)])
    if card:
        linker.check(map(card.name_of, log_costs(card)))
    else:
        linker.check(schema.target.term_of(rule.outcome) for rule in model.rules)

    name = show(linker.entry, style=PORTABLE)
    yield f"% Ask {name}({show(shape(schema), style=PORTABLE)}, Class),"
    yield "% with a value in place of each name, and ? for one that is missing."
    yield ""
    if card:
        yield from _scorecard_lines(name, schema, card, linker)
    else:
        yield f"{name}(Row, Class) :- tidy_row(Row, X), first_rule(X, Class)."
        yield ""
        yield from _rule_lines(schema, model.rules, linker)
    yield ACCESSORS
    yield from _taxonomy_lines(model.schema, linker, [*called, *derived])
    yield from _cell_lines(schema, linker)
    # The clauses of a derived attribute may read any column.
    reads = range(len(schema.attributes)) if schema.has_derived else sorted(model.reads)
    yield from _tidying_lines(schema, reads, linker)


def _linked_bodies(
    schema: Schema, rules: Iterable[Rule], linker: Linker
) -> Iterator[tuple[Rule, str, Sequence[str]]]:
    """Each rule, with the variable that its head has for the row, and its goals."""

    def linked(part: Condition) -> Condition:
        if isinstance(part, Goal):
            goals = list(map(linker.goal, part.goals))
            return replace(part, goals=goals, names=portable_names(part.names))
        return part

    printer = RulePrinter(schema, PORTABLE)
    for rule in rules:
        body = printer.body(replace(rule, conditions=tuple(map(linked, rule.conditions))))
        reads_row = any(
            not isinstance(c, Goal) or c.instance in variables(*c.goals) for c in rule.conditions
        )
        yield rule, "X" if reads_row else "_", body


def _rule_lines(schema: Schema, rules: Iterable[Rule], linker: Linker) -> Iterator[str]:
    for rule, row, body in _linked_bodies(schema, rules, linker):
        answer = "Class"
        while any(answer in goal for goal in body):
            answer += "_"
        label = struct("=", variable := Var(), schema.target.term_of(rule.outcome))
        head = f"first_rule({row}, {answer})"
        yield laid_out(head, *body, "!", show(label, {variable: answer}, PORTABLE))


def _scorecard_lines(name: str, schema: Schema, card: Scorecard, linker: Linker) -> Iterator[str]:
    if card.outcomes.is_coded:
        scores = "findall(Score-For, card_score(X, For, Score), Scores)"
        answer = [scores, "card_best(Scores, Best)", "Class = Best"]
    else:
        answer = ["card_score(X, For, Score)", "tidy_value(Score, For, Tidy)", "Class = Tidy"]
    yield laid_out(f"{name}(Row, Class)", "tidy_row(Row, X)", *answer)
    yield "\n% Each possible answer, with its base and the logarithm of its cost."
    for code, log_cost in log_costs(card).items():
        base = float(card.bases[code - 1])
        yield linker.text(struct("card_base", card.name_of(code), base, log_cost))
    yield linker.text(struct("card_unit", float(card.unit)))
    yield linker.text(struct("card_size", len(card.rules)))
    yield "\n% Each rule's number, the row, what gets the points, and how many."
    if not card.rules:
        yield ":- dynamic(card_rule/4)."
    for number, (rule, row, body) in enumerate(_linked_bodies(schema, card.rules, linker), 1):
        points = int(card.points[number - 1])
        head = struct("card_rule", number, instance := Var(), card.name_of(rule.outcome), points)
        yield laid_out(show(head, {instance: row}, PORTABLE), *body)
    yield SCORING.rstrip()


def _taxonomy_lines(schema: Schema, linker: Linker, goals: list[Term]) -> Iterator[str]:
    """Each known value with the nodes above it, for goals such as `color(X, warm)`."""
    taxonomy = Taxonomy(linker.database if goals else None)
    keys = filter(None, map(indicator, subterms(struct("all", *goals))))
    called = linker.database.reachable(filter(linker.database.defines, keys))
    bodies = [*goals, *(clause.body for procedure in called for clause in procedure.clauses())]
    for goal in subterms(struct("all", *bodies)) if taxonomy.is_computed else ():
        subject = arguments(goal)[0] if arguments(goal) else goal
        if access := GoalReader(schema).about(subject).accessed(goal):
            attribute = schema.attributes[access[0]]
            if (attribute.open or not attribute.is_coded) and taxonomy.has_node(access[1]):
                raise ConceptLearnError(
                    f"rules place values below {brief(access[1])}, so an export cannot list them."
                    f" Declare the values of {show(attribute.name)}, or write the test out."
                )
    yield ":- dynamic(is_below/2)."
    listed = (value for attribute in schema.attributes for value in attribute.values)
    for value in dict.fromkeys([*listed, *taxonomy.children]) if taxonomy else ():
        nodes = (node for node in taxonomy.above(value) if node != value)
        yield from (linker.text(struct("is_below", value, node)) for node in nodes)


def _cell_lines(schema: Schema, linker: Linker) -> Iterator[str]:
    for position, attribute in enumerate(schema.attributes, 1):
        instance, value, found = Var(), Var(), Var()
        goal = struct("arg", position, instance, value)
        if attribute.derived:
            derive = linker.goal(struct(attribute.name, instance, found))
            attempt = struct("catch", derive, struct("error", Var(), Var()), "fail")
            known = struct("->", attempt, struct("tidy_value", found, attribute.name, value))
            goal = struct(";", known, struct("=", value, MISSING))
        clause = make_clause(struct("cell", attribute.name, instance, value), [goal])
        yield linker.text(clause, {instance: "X", value: "Value", found: "Found"})


def _tidying_lines(schema: Schema, reads: Iterable[int], linker: Linker) -> Iterator[str]:
    attributes = [schema.attributes[position] for position in reads]
    numbers = [number for number in schema.reading.missing_numbers if abs(number) != math.inf]
    yield TIDYING
    yield linker.text(struct("column_names", make_list(schema.argument_names)))
    yield "\n:- dynamic(missing_code/1)."
    yield from (linker.text(struct("missing_code", word)) for word in schema.reading.missing)
    yield from (linker.text(struct("missing_code", number)) for number in numbers)
    yield "\n:- dynamic(spelling/3)."
    for attribute in attributes:
        if attribute.kind is Kind.DATE:
            cell, date = Var(), Var()
            head = struct("spelling", cell, attribute.name, date)
            clause = make_clause(head, [struct("tidy_date", cell, date)])
            yield linker.text(clause, {cell: "Cell", date: "Date"})
        for code, value in enumerate(attribute.values, 1):
            for cell_term in attribute.cells_for(code):
                other = tidy_number(cell_term) if type(cell_term) is float else cell_term
                # Prolog tells 2 from 2.0, though Python does not.
                if other != value or type(other) is not type(value):
                    yield linker.text(struct("spelling", other, attribute.name, value))
    if any(attribute.kind is Kind.DATE for attribute in attributes):
        yield DATES.rstrip()
