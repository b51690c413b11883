"""What is wrong with an answer."""

from typing import NamedTuple

from conceptlearn.logic.terms import Term


class Mistake(NamedTuple):
    """`proof` is the example, hypothesis, attribute or number that shows the mistake."""

    kind: str
    text: str
    proof: Term
