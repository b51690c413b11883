"""A model as a numbered list for a LaTeX document. It needs no package."""

from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from conceptlearn.data.schema import Attribute, Schema, tidy_number
from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Term
from conceptlearn.model.conditions import Compare, Missing, NoneOf, Not, OneOf, Test
from conceptlearn.model.decision_list import only_tests
from conceptlearn.model.figures import figures
from conceptlearn.model.scorecard import Scorecard
from conceptlearn.output.latex import escaped

_RELATIONS = {"=<": r"\leq", ">=": r"\geq", "=:=": "=", "=\\=": r"\neq"}


def lines(learned: Learned, _: None) -> Iterator[str]:
    if card := learned.model.scorecard:
        yield from _scorecard_lines(card)
        return
    model = learned.model.decision_list()
    yield "% The first rule that holds decides."
    yield r"\begin{enumerate}"
    for rule, tests in only_tests(model, "LaTeX"):
        head = f"{_name(model.outcomes)} = {_value(model.outcomes.term_of(rule.outcome))}"
        body = _body(model.schema, tests)
        clause = rf"${head} \leftarrow {body}$" if tests else f"${head}$ otherwise"
        comment = figures(model.schema, rule)
        yield rf"  \item {clause}" + (rf" \hfill ({escaped(comment)})" if comment else "")
    yield r"\end{enumerate}"


def _scorecard_lines(card: Scorecard) -> Iterator[str]:
    def by_class(numbers: Sequence[float]) -> str:
        pairs = zip(numbers, card.outcomes.values, strict=True)
        return ", ".join(f"${_number(number)}$ for ${_value(label)}$" for number, label in pairs)

    # LaTeX refuses a list without items.
    if card.rules:
        yield r"\begin{enumerate}"
        for (rule, tests), points in zip(
            only_tests(card.bodies, "LaTeX"), card.points, strict=True
        ):
            when = f"if ${_body(card.schema, tests)}$" if tests else "always"
            yield rf"  \item ${points:+d}$ for ${_value(card.name_of(rule.outcome))}$ {when}"
        yield r"\end{enumerate}"
    yield "Add up the points of all the rules that hold."
    each_point = f"plus ${_number(card.unit)}$ for each point"
    if not card.outcomes.is_coded:
        yield f"Then ${_name(card.outcomes)}$ is ${_number(card.bases[0])}$, {each_point}."
        return
    yield f"A class's score is its base, {each_point}."
    yield f"The bases are {by_class(card.bases)}."
    if card.costs:
        yield f"Add the natural logarithm of its cost: {by_class(card.costs)}."
    yield f"Then ${_name(card.outcomes)}$ is the first class with the highest score."


def _number(number: float) -> str:
    digits, _, exponent = str(tidy_number(number)).partition("e")
    return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits


def _body(schema: Schema, tests: Iterable[Test]) -> str:
    return r" \wedge ".join(_condition(schema.attributes[test.attribute], test) for test in tests)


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
