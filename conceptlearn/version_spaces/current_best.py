"""Current-best-hypothesis search (Russell and Norvig 2010, figure 19.2)."""

from collections.abc import Iterator, Sequence
from itertools import count, product
from typing import NamedTuple

from conceptlearn.errors import ResourceError, listing, notify
from conceptlearn.logic.printing import show
from conceptlearn.model.blocks import Block, Heading, Question, Verbatim, paragraph
from conceptlearn.model.learner import Exercise, Learner, NoOptions, Problem
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Conjunction
from conceptlearn.version_spaces.concepts import Disjunction
from conceptlearn.version_spaces.notation import constraint_lines
from conceptlearn.version_spaces.space import Example

# The search checks each hypothesis against all the examples so far, and may backtrack a long way.
MAX_EXAMPLES = 1_000
MAX_HYPOTHESES = 20_000

Disjuncts = tuple[Conjunction, ...]


class Step(NamedTuple):
    """The hypothesis before and after an example. There is none after it at a dead end."""

    example: Example
    before: Disjuncts
    after: Disjuncts | None
    is_retry: bool


class CurrentBest:
    def __init__(self, space: AttributeSpace, examples: Sequence[Example]) -> None:
        self.space, self.examples, self._tried = space, examples, count()

    def steps(self) -> Iterator[Step]:
        """Depth-first search: keep one hypothesis that fits, and go back where none does."""
        path: list[tuple[Disjuncts, Iterator[Disjuncts]]] = []
        hypothesis: Disjuncts | None = ()
        while hypothesis is None or len(path) < len(self.examples):
            is_retry = hypothesis is None
            if hypothesis is not None:
                path.append((hypothesis, self._adjustments(hypothesis, len(path))))
            (before, choices), example = path[-1], self.examples[len(path) - 1]
            hypothesis = next(choices, None)
            if hypothesis is not None or not is_retry:
                yield Step(example, before, hypothesis, is_retry)
            if hypothesis is None:
                path.pop()

    def covers(self, hypothesis: Disjuncts, example: Example) -> bool:
        return any(self.space.covers(own, example.instance) for own in hypothesis)

    def _adjustments(self, hypothesis: Disjuncts, row: int) -> Iterator[Disjuncts]:
        example, seen = self.examples[row], self.examples[: row + 1]
        if self.covers(hypothesis, example) == example.is_positive:
            yield hypothesis
            return
        adjust = self._generalizations if example.is_positive else self._specializations
        for new in adjust(hypothesis, seen):
            if next(self._tried) == MAX_HYPOTHESES:
                raise ResourceError(
                    f"current_best passed its limit of {MAX_HYPOTHESES:,} hypotheses."
                    " Learn disjunctive or rules."
                )
            if all(self.covers(new, old) == old.is_positive for old in reversed(seen)):
                yield new

    def _specializations(
        self, hypothesis: Disjuncts, seen: Sequence[Example]
    ) -> Iterator[Disjuncts]:
        """Add a condition to each disjunct that covers the last example."""
        space, instance = self.space, seen[-1].instance
        choices = (
            space.specializations(own, instance) if space.covers(own, instance) else [own]
            for own in hypothesis
        )
        return (tuple(own for own in new if own != space.bottom) for new in product(*choices))

    def _generalizations(
        self, hypothesis: Disjuncts, seen: Sequence[Example]
    ) -> Iterator[Disjuncts]:
        """Weaken a disjunct. Or else add one: a short one, or at last the example itself."""
        space, instance = self.space, seen[-1].instance
        for n, own in enumerate(hypothesis):
            for wider in space.generalizations(own, instance):
                yield *hypothesis[:n], wider, *hypothesis[n + 1 :]
        short = space.top
        for old in (own.instance for own in seen if not own.is_positive):
            if space.covers(short, old):
                narrower = space.specializations(short, old)
                short = next((own for own in narrower if space.covers(own, instance)), short)
        for new in dict.fromkeys([short, *space.generalizations(space.bottom, instance)]):
            yield *hypothesis, new


def _search(problem: Problem) -> CurrentBest:
    table = problem.table
    if len(table) > MAX_EXAMPLES:
        raise ResourceError(f"current_best takes up to {MAX_EXAMPLES:,} examples. Learn rules.")
    space = AttributeSpace(table, problem.bias)
    labelled = zip(space.points(table), table.positives().tolist(), strict=True)
    examples = [Example(row, *own) for row, own in enumerate(labelled)]
    negatives = space.coordinates(table.take(~table.positives()))

    def can_fit(example: Example) -> bool:
        least = space.generalizations(space.bottom, example.instance)
        return not example.is_positive or not all(space.covered(h, negatives).any() for h in least)

    # Without these, a disjunct for each positive fits, so the search cannot fail.
    if left_out := [example.row + 1 for example in examples if not can_fit(example)]:
        notify(f"no hypothesis covers these positives without a negative: {listing(left_out)}.")
    return CurrentBest(space, list(filter(can_fit, examples)))


def _learn(problem: Problem, _: NoOptions) -> Disjunction:
    search = _search(problem)
    *_earlier, last = (), *(step.after for step in search.steps())
    return Disjunction(problem.table, search.space, list(last or ()))


def _worked(
    problem: Problem, _: NoOptions, model: Disjunction, exercise: Exercise
) -> Iterator[Block]:
    search = _search(problem)
    yield paragraph("The first hypothesis is false: it covers nothing.")
    for example, before, after, is_retry in search.steps():
        sign = "positive" if example.is_positive else "negative"
        instance = show(problem.table.instance(example.row))
        yield Heading(f"{'Back to example' if is_retry else 'Example'} {example.row + 1}")
        yield paragraph(f"{instance} is {sign}.")
        is_covered = search.covers(before, example)
        action = (
            "keep"
            if is_covered == example.is_positive
            else "specialize"
            if is_covered
            else "generalize"
        )
        fact = f"the hypothesis {'covers' if is_covered else 'does not cover'} this {sign}"
        if not is_retry:
            others = dict.fromkeys(sorted({"keep", "generalize", "specialize"} - {action}), fact)
            yield Question("Keep, generalize or specialize the hypothesis?", [action], others)
        kind = f"It is a false {'positive' if is_covered else 'negative'}"
        if after is None:
            yield paragraph(f"{kind}, and no way to {action} fits the earlier examples. Backtrack.")
        elif action == "keep":
            yield paragraph("The hypothesis agrees, and is kept.")
        else:
            yield paragraph(f"{kind}, so {action}{' in another way' if is_retry else ''}:")
            disjuncts = (" and ".join(constraint_lines(search.space, own)) for own in after)
            yield Verbatim(
                [f"{'or' if n else '  '} {own}" for n, own in enumerate(disjuncts)] or ["false"]
            )
    yield from exercise.result(model)


current_best = Learner(
    "One hypothesis, generalized or specialized at each example, with backtracking.",
    NoOptions,
    _learn,
    worked=_worked,
    incremental=True,
)
