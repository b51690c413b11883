"""A model as one CASE expression over the table's own columns, in which missing is NULL."""

from collections.abc import Iterator
from functools import cache, partial

from sqlglot import Dialect, Dialects, exp

from conceptlearn.data.conditions import Compare, Missing, NoneOf, Not, OneOf, Test
from conceptlearn.data.schema import Attribute
from conceptlearn.errors import ConceptLearnError, suggestion
from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Term, is_number
from conceptlearn.models.rules import only_tests

_WITHOUT_TRUTH_VALUES = ("tsql", "fabric")
_RELATIONS = {
    "<": exp.LT,
    ">": exp.GT,
    "=<": exp.LTE,
    ">=": exp.GTE,
    "=:=": exp.EQ,
    "=\\=": exp.NEQ,
}


def lines(learned: Learned, dialect: str | None) -> Iterator[str]:
    known = [member.value for member in Dialects if member.value]
    if dialect and dialect not in known:
        raise ConceptLearnError(f"'{dialect}' is not a dialect of SQL.{suggestion(dialect, known)}")
    model = learned.model.decision_list()
    written = partial(Dialect.get_or_raise(dialect).generator().generate, copy=False)
    condition = cache(lambda t: written(_condition(model.schema.attributes[t.attribute], t)))

    @cache
    def label(outcome: float) -> str:
        value = model.outcomes.term_of(outcome)
        if model.outcomes.has_bool_labels and dialect in _WITHOUT_TRUTH_VALUES:
            return "1" if value == "true" else "0"
        return written(_literal(model.outcomes, value))

    yield "CASE"
    for number, (rule, tests) in enumerate(only_tests(model, "SQL", derived=False)):
        if number and not tests:
            yield f"  ELSE {label(rule.outcome)}"
        else:
            body = " AND ".join(map(condition, tests)) or "1 = 1"
            yield f"  WHEN {body} THEN {label(rule.outcome)}"
        if not tests:
            break
    yield "END"


def _condition(attribute: Attribute, test: Test) -> exp.Expr:
    column = exp.Column(this=exp.Identifier(this=attribute.name, quoted=True))
    match test:
        case OneOf(_, codes):
            return _among(column, attribute, codes)
        case NoneOf(_, codes) if codes:
            return exp.not_(_among(column, attribute, codes))
        case Compare(_, relation, bound):
            literal = _literal(attribute, attribute.term_of(bound))
            return _RELATIONS[relation](this=column, expression=literal)
    is_null = exp.Is(this=column, expression=exp.null())
    match test:
        case Not(OneOf() | NoneOf() | Compare() as inner):
            return exp.paren(exp.or_(is_null, exp.not_(_condition(attribute, inner))))
    return is_null if isinstance(test, Missing) else exp.not_(is_null)


def _among(column: exp.Column, attribute: Attribute, codes: tuple[int, ...]) -> exp.Expr:
    values: list[Term] = [attribute.term_of(code) for code in codes]
    if not attribute.has_bool_labels and not attribute.holds_numbers:
        values = [text for code in codes for text in attribute.spellings_of(code)]
    literals = [_literal(attribute, value) for value in values] or [exp.null()]
    return exp.In(this=column, expressions=literals) if literals[1:] else column.eq(literals[0])


def _literal(attribute: Attribute, value: Term) -> exp.Expr:
    if attribute.has_bool_labels:
        return exp.true() if value == "true" else exp.false()
    if not is_number(value) or not attribute.holds_numbers:
        return exp.Literal.string(plain_text(value))
    # Some engines read a long decimal exactly, and not as the float that it stands for.
    digits = repr(value)
    is_long = type(value) is float and len(digits) > 15 and "e" not in digits
    return exp.Literal(this=f"{digits}e0" if is_long else digits, is_string=False)
