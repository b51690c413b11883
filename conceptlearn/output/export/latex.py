"""A model as a numbered list for a LaTeX document. It needs no package."""

from collections.abc import Iterator
from typing import assert_never

from conceptlearn.data.schema import Attribute
from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Term
from conceptlearn.model.conditions import Compare, Missing, NoneOf, Not, OneOf, Test
from conceptlearn.model.decision_list import only_tests
from conceptlearn.model.figures import figures
from conceptlearn.output.latex import escaped

_RELATIONS = {"=<": r"\leq", ">=": r"\geq", "=:=": "=", "=\\=": r"\neq"}


def lines(learned: Learned, _: None) -> Iterator[str]:
    model = learned.model.decision_list()
    yield "% The first rule that holds decides."
    yield r"\begin{enumerate}"
    for rule, tests in only_tests(model, "LaTeX"):
        head = f"{_name(model.outcomes)} = {_value(model.outcomes.term_of(rule.outcome))}"
        body = r" \wedge ".join(_condition(model.schema.attributes[t.attribute], t) for t in tests)
        clause = rf"${head} \leftarrow {body}$" if tests else f"${head}$ otherwise"
        comment = figures(model.schema, rule)
        yield rf"  \item {clause}" + (rf" \hfill ({escaped(comment)})" if comment else "")
    yield r"\end{enumerate}"


def _name(attribute: Attribute) -> str:
    return rf"\textit{{{escaped(attribute.name)}}}"


def _value(value: Term) -> str:
    return rf"\textrm{{{escaped(plain_text(value))}}}"


def _condition(attribute: Attribute, test: Test) -> str:
    name = _name(attribute)
    match test:
        case OneOf(_, (code,)):
            return f"{name} = {_value(attribute.term_of(code))}"
        case OneOf(_, codes) | NoneOf(_, codes):
            values = ", ".join(_value(attribute.term_of(code)) for code in codes)
            relation = r"\in" if isinstance(test, OneOf) else r"\notin"
            return rf"{name} {relation} \{{{values}\}}"
        case Compare(_, relation, bound):
            return f"{name} {_RELATIONS.get(relation, relation)} {_value(attribute.term_of(bound))}"
        case Not(inner):
            return rf"\neg({_condition(attribute, inner)})"
        case Missing():
            return rf"\textrm{{missing}}({name})"
        case _:
            assert_never(test)
