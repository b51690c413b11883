"""A model as one CASE expression over the table's own columns, in which missing is NULL."""

from collections.abc import Iterator

from sqlglot import Dialects, exp

from conceptlearn.data.conditions import Compare, NoneOf, Not, OneOf, Test
from conceptlearn.data.schema import Attribute
from conceptlearn.errors import ConceptLearnError, suggestion
from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Term, is_number
from conceptlearn.models.rules import only_tests

_RELATIONS = {
    "<": exp.LT,
    ">": exp.GT,
    "=<": exp.LTE,
    ">=": exp.GTE,
    "=:=": exp.EQ,
    "=\\=": exp.NEQ,
}


def lines(learned: Learned, dialect: str | None) -> Iterator[str]:
    dialects = [member.value for member in Dialects if member.value]
    if dialect and dialect not in dialects:
        raise ConceptLearnError(
            f"'{dialect}' is not a dialect of SQL.{suggestion(dialect, dialects)}"
        )
    model = learned.model.decision_list()
    yield "CASE"
    for number, (rule, tests) in enumerate(only_tests(model, "SQL", derived=False)):
        label = _literal(model.outcomes, model.outcomes.term_of(rule.outcome)).sql(dialect)
        conditions = (
            _condition(model.schema.attributes[t.attribute], t).sql(dialect) for t in tests
        )
        is_else = number > 0 and not tests
        yield (
            f"  ELSE {label}"
            if is_else
            else f"  WHEN {' AND '.join(conditions) or '1 = 1'} THEN {label}"
        )
        if not tests:
            break
    yield "END"


def _condition(attribute: Attribute, test: Test) -> exp.Expr:
    column = exp.column(attribute.name, quoted=True)
    is_null = exp.Is(this=column.copy(), expression=exp.null())
    match test:
        case OneOf(_, codes):
            return _among(column, attribute, codes)
        case NoneOf(_, codes):
            return exp.not_(_among(column, attribute, codes) if codes else is_null)
        case Compare(_, relation, bound):
            return _RELATIONS[relation](
                this=column, expression=_literal(attribute, attribute.term_of(bound))
            )
        case Not(OneOf() | NoneOf() | Compare() as inner):
            return exp.paren(exp.or_(is_null, exp.not_(_condition(attribute, inner))))
    return exp.not_(is_null) if isinstance(test, Not) else is_null


def _among(column: exp.Column, attribute: Attribute, codes: tuple[int, ...]) -> exp.Expr:
    values: list[Term] = [attribute.term_of(code) for code in codes]
    if not attribute.is_boolean and not all(map(is_number, attribute.values)):
        values = [text for code in codes for text in attribute.spellings_of(code)]
    literals = [_literal(attribute, value) for value in values] or [exp.null()]
    return exp.In(this=column, expressions=literals) if literals[1:] else column.eq(literals[0])


def _literal(attribute: Attribute, value: Term) -> exp.Expr:
    if attribute.is_boolean:
        return exp.true() if value == "true" else exp.false()
    if not is_number(value) or not all(map(is_number, attribute.values)):
        return exp.Literal.string(plain_text(value))
    # Some engines read a long decimal exactly, and not as the float that it stands for.
    digits = repr(value)
    is_long = type(value) is float and len(digits) > 15 and "e" not in digits
    return exp.Literal(this=f"{digits}e0" if is_long else digits, is_string=False)
