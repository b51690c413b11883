"""What learning theory says about a hypothesis language, as SymPy expressions."""

from collections import Counter
from typing import Any, NamedTuple

from conceptlearn.errors import ConceptLearnError
from conceptlearn.version_spaces.attributes.space import AttributeSpace
from conceptlearn.version_spaces.attributes.unbiased import UnbiasedSpace, power_of_two
from conceptlearn.version_spaces.model import VersionSpaceModel


class Bound(NamedTuple):
    """An expression that shows where a number comes from, and the number."""

    expression: Any
    value: int


def language_size(space: AttributeSpace, model: VersionSpaceModel | None) -> Bound:
    from sympy import Add, Mul, Pow

    if model and isinstance(model.members, UnbiasedSpace):
        instances = model.members.instances
        return Bound(Pow(2, instances, evaluate=False), power_of_two(instances))
    sizes = Counter(order.size() for order in space.orders)
    powers = [Pow(size, times, evaluate=times == 1) for size, times in sizes.items()]
    return Bound(Add(1, Mul(*powers, evaluate=False), evaluate=False), space.size())


def sample_bound(size: int, error: float, risk: float) -> Bound:
    """The PAC bound: with so many examples, P(some member errs over `error`) =< `risk`."""
    from sympy import Rational, ceiling, log

    if not (0 < error < 1 and 0 < risk < 1):
        raise ConceptLearnError("the error and the risk are numbers between 0 and 1, such as 0.05.")
    expression = (log(size, evaluate=False) + log(1 / Rational(str(risk)))) / Rational(str(error))
    return Bound(expression, int(ceiling(expression.evalf(50))))


def mistake_bound(size: int) -> Bound:
    """The most mistakes that a vote of the members can make, since each halves them."""
    from sympy import log

    return Bound(log(size, evaluate=False) / log(2), size.bit_length() - 1)
