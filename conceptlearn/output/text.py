"""Any model or trace as lines of text, and as the blocks of a page."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from conceptlearn.errors import ResourceError, plural
from conceptlearn.knowledge.learned import Learned
from conceptlearn.model.blocks import Block, paragraph
from conceptlearn.model.learner import RESULT, Exercise, Step

RULES_ON_A_PAGE = 200


def model_lines(learned: Learned, most_rules: int | None = None) -> Iterator[str]:
    yield from learned.model.lines(most_rules)
    yield from (f"% {line}" for line in fidelity_lines(learned))


def model_blocks(learned: Learned) -> Iterator[Block]:
    yield from learned.model.blocks(RULES_ON_A_PAGE)
    yield from map(paragraph, fidelity_lines(learned))


def fidelity_lines(learned: Learned) -> Iterator[str]:
    if fidelity := learned.fidelity:
        is_share = learned.model.outcomes.is_coded
        score = f"{fidelity.score:.1%}" if is_share else f"R squared {fidelity.score:.3f}"
        rows = plural(fidelity.rows, "held-out row")
        yield f"Fidelity to the model described, on {rows}: {score}."


def step_lines(learned: Learned) -> Iterator[str]:
    """A learner's trace, or else its worked solution up to the result."""
    if learned.has_trace:
        return trace_lines(learned.trace())
    from conceptlearn.output.documents import render

    blocks = takewhile(lambda block: block != RESULT, learned.worked(Exercise(False, None)))
    return iter([*render(blocks, "text").splitlines(), ""])


def trace_lines(steps: Iterable[Step]) -> Iterator[str]:
    try:
        for step in steps:
            yield from step.lines
            yield ""
    except ResourceError as error:
        yield f"The trace stops here: {error.message} The result below does not depend on it.\n"
