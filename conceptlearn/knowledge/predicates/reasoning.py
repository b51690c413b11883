"""The built-in predicates that explain: proofs, reasons, abduction and analogy."""

from collections.abc import Iterable, Iterator

from conceptlearn.data.table import Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.files import text_of_lines
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.declarations import facts
from conceptlearn.logic.analogy import analogies
from conceptlearn.logic.control import TRANSPARENT
from conceptlearn.logic.exceptions import need_callable
from conceptlearn.logic.natives import Natives, Rows
from conceptlearn.logic.printing import Style, show
from conceptlearn.logic.proofs import Prover, abduce, proof_lines
from conceptlearn.logic.regression import regress
from conceptlearn.logic.terms import Struct, Term, is_struct, join, make_list, struct
from conceptlearn.model.clauses import condition_goals, rule_clause
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.explaining import explain
from conceptlearn.model.goals import GoalWriter

natives = Natives()


def _is_instance(knowledge: Knowledge, subject: Term) -> bool:
    schema = knowledge.schema
    is_shaped = schema is not None and is_struct(subject, schema.name, schema.arity)
    return is_shaped and not knowledge.database.defines(need_callable(subject))


def _reasons(knowledge: Knowledge, instance: Term) -> Iterable[Term]:
    model, table = knowledge.updated().model, knowledge.learned.code([instance])
    own = model.reasons(table)
    return _rule_reasons(model.decision_list(), table) if own is None else next(iter(own))


def proofs(knowledge: Knowledge, goal: Term) -> Iterator[tuple[Term, Term]]:
    for instance, parts in Prover(knowledge.database).proofs(goal):
        yield instance, parts[0] if len(parts) == 1 else struct("proof", instance, make_list(parts))


@natives("why")
def _why(knowledge: Knowledge, subject: Term, reason: Term) -> Rows:
    """For an instance, the model's reasons. For a goal, its proofs."""
    if _is_instance(knowledge, subject):
        return zip(_reasons(knowledge, subject))
    return proofs(knowledge, subject)


@natives("why")
def _why_printed(knowledge: Knowledge, subject: Term) -> Rows:
    style = Style(operators=knowledge.database.operators)

    def printed(goal: Term, lines: Iterable[str]) -> tuple[Term]:
        knowledge.database.write(text_of_lines(lines))
        return (goal,)

    if _is_instance(knowledge, subject):
        return [printed(subject, (show(r, style=style) for r in _reasons(knowledge, subject)))]
    found = proofs(knowledge, subject)
    return (printed(goal, proof_lines(proof, style)) for goal, proof in found)


def _rule_reasons(model: DecisionList, table: Table) -> Iterator[Term]:
    ((fired, contrasts),), _ = explain(model, table)
    yield struct("fired", fired + 1, rule_clause(model.schema, model.rules[fired]))
    for number, failed in contrasts:
        goals = join(",", condition_goals(GoalWriter(model.schema), failed))
        cause = struct("fails", number + 1, goals) if failed else struct("comes_later", number + 1)
        yield struct("not", model.outcomes.term_of(model.rules[number].outcome), cause)


@natives("abduce")
def _abduce(knowledge: Knowledge, goal: Term, assumed: Term) -> Rows:
    abducibles = set()
    for fact in facts(knowledge.database, "abducible", 1):
        match fact.args[0]:
            case Struct("/", (str(name), int(arity))):
                abducibles.add((name, arity))
            case _:
                raise fact.error("name a predicate, as in abducible(rained/0).")
    if not abducibles:
        raise ConceptLearnError("nothing may be assumed. Add a fact such as abducible(rained/0).")
    return abduce(knowledge.database, goal, abducibles)


@natives("ebg")
def _ebg(knowledge: Knowledge, goal: Term, clause: Term) -> Rows:
    """For each proof of the goal, the most general rule that it also proves."""
    if need_callable(goal) in TRANSPARENT:
        raise ConceptLearnError("ebg explains one goal. Give the conjunction a rule of its own.")
    for instance, proof in proofs(knowledge, goal):
        *_, last = regress(knowledge.database, proof)
        yield instance, last.clause


@natives("analogy")
def _analogy(knowledge: Knowledge, a: Term, b: Term, c: Term, d: Term) -> Rows:
    return zip(analogies(a, b, c))
