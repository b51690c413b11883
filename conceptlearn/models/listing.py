"""Clauses as text: a decision list with the figures of each rule beside it."""

from collections.abc import Iterator, Mapping, Sequence

from conceptlearn.logic.operators import ARGUMENT_PRIORITY
from conceptlearn.logic.printing import READABLE, Style, name_variables, show
from conceptlearn.logic.terms import Term, Var, make_clause, struct
from conceptlearn.models.clauses import figures, predicate_name, rule_clause
from conceptlearn.models.rules import DecisionList

LINE_WIDTH = 100
COMMENT_COLUMN = 80


def clause_text(
    head: Term,
    body: Sequence[Term],
    names: Mapping[Var, str] | None = None,
    style: Style = READABLE,
) -> str:
    """On one line if it fits, and otherwise in lines that break between goals."""
    names = name_variables(make_clause(head, body), names)
    start, *goals = (show(part, names, style, ARGUMENT_PRIORITY) for part in (head, *body))
    line = f"{start} :- {', '.join(goals)}" if goals else start
    if len(line) >= LINE_WIDTH - 15 and goals:
        lines = [f"{start} :-", f"    {goals[0]}"]
        for goal in goals[1:]:
            if len(lines[-1]) + len(goal) < COMMENT_COLUMN - 4:
                lines[-1] += f", {goal}"
            else:
                lines[-1:] = [f"{lines[-1]},", f"    {goal}"]
        line = "\n".join(lines)
    return line + ("." if line[-1].isalnum() or line[-1] in ")]}'!_" else " .")


def decision_list_lines(model: DecisionList, most: int | None = None) -> Iterator[str]:
    yield f":- decision_list({show(struct('/', predicate_name(model.schema), 2))})."
    rules = model.rules[:most]
    texts = [clause_text(*rule_clause(model.schema, rule)) for rule in rules]
    ends = [len(text) - text.rfind("\n") - 1 for text in texts]
    column = max((end for end in ends if end < LINE_WIDTH - 15), default=0)
    for rule, text, end in zip(rules, texts, ends, strict=True):
        comment = figures(model.schema, rule)
        yield f"{text}{' ' * (column - end)}  % {comment}" if comment else text
