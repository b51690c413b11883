"""A model as tests on columns and nothing else, which is all that most languages can take."""

from collections.abc import Iterator

from conceptlearn.data.conditions import Test
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.exceptions import brief
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Term, is_number, join
from conceptlearn.models.rules import DecisionList, Goal, Rule


def only_tests(
    model: DecisionList, language: str, derived: bool = True
) -> Iterator[tuple[Rule, list[Test]]]:
    """Each rule with its tests. Without `derived`, a derived attribute is refused as a goal is."""
    for number, rule in enumerate(model.rules, 1):
        tests = []
        for condition in rule.conditions:
            if isinstance(condition, Goal):
                raise _refusal(number, language, f"the goal {brief(join(',', condition.goals))}")
            if not derived and (attribute := model.schema.attributes[condition.attribute]).derived:
                raise _refusal(number, language, f"the derived attribute {brief(attribute.name)}")
            tests.append(condition)
        yield rule, tests


def python_value(term: Term) -> str | float:
    return term if is_number(term) else plain_text(term)


def _refusal(number: int, language: str, what: str) -> ConceptLearnError:
    return ConceptLearnError(
        f"rule {number} uses {what}, which {language} cannot express. Export to Prolog."
    )
