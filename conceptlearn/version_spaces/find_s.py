"""Find-S (Mitchell 1997, table 2.3)."""

from collections.abc import Iterable, Iterator

from conceptlearn.version_spaces.space import Example, Space


def find_s[H](examples: Iterable[Example], space: Space[H]) -> Iterator[H]:
    """The most specific hypothesis after each example. Negative examples change nothing.

    Where a value has several parents, there may be several such hypotheses, and an earlier choice
    among them may turn out too wide. So a generalization looks at all the positives so far.
    """
    hypothesis = space.bottom
    positives = []
    for example in examples:
        if example.is_positive:
            positives.append(example.instance)
            if not space.covers(hypothesis, example.instance):
                hypothesis = space.least_generalization(hypothesis, positives)
        yield hypothesis
