"""Fresh problems, with their solutions."""

from itertools import islice
from random import Random
from typing import NamedTuple

from conceptlearn.api.knowledge_base import loads
from conceptlearn.errors import ConceptLearnError, suggestion
from conceptlearn.knowledge.exercises import DOMAINS, PROPERTIES, candidates

MAX_DRAWS = 2_000
MAX_EXAMPLES = 30


class Assignment(NamedTuple):
    """`text` is a `.cl` file. It names neither its property nor its seed, which would tell."""

    text: str
    learner: str

    def solution(self, form: str = "text", mitchell: bool = False) -> str:
        return loads(self.text).learn(self.learner).worked(form, mitchell)


def exercise(kind: str, seed: int, attributes: int = 4, examples: int | None = None) -> Assignment:
    """A problem whose space `converges`, `splits` or `collapses`, or whose root has `no-tie`."""
    if kind not in PROPERTIES:
        raise ConceptLearnError(
            f"'{kind}' is not a kind of exercise.{suggestion(kind, PROPERTIES)}"
        )
    wanted = PROPERTIES[kind]
    examples = wanted.examples if examples is None else examples
    if not (2 <= attributes <= len(DOMAINS) and 2 <= examples <= MAX_EXAMPLES):
        raise ConceptLearnError(
            f"an exercise has 2 to {len(DOMAINS)} attributes, and 2 to {MAX_EXAMPLES} examples."
        )
    drawn = candidates(wanted, Random(f"{kind} {seed}"), attributes, examples)
    for text in filter(None, islice(drawn, MAX_DRAWS)):
        if wanted.holds(loads(text).knowledge.state):
            return Assignment(f"% {wanted.task}\n\n{text}", wanted.learner)
    raise ConceptLearnError(
        f"none of {MAX_DRAWS:,} problems with {attributes} attributes and {examples} examples was"
        f" of this kind. Try sizes nearer to 4 attributes and {wanted.examples} examples."
    )
