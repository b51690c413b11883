"""General-to-specific search (Luger, section 10.2.2)."""

from collections.abc import Iterable, Iterator

from conceptlearn.version_spaces.boundaries import GeneralBoundary, Positives
from conceptlearn.version_spaces.space import Example


def general_to_specific[H](
    examples: Iterable[Example], positives: Positives[H], general: GeneralBoundary[H]
) -> Iterator[Example]:
    """Update G, and yield each example once it is taken in.

    The positives are kept, since a later specialization must still cover the earlier ones. As in
    `candidate_elimination.py`, G is a list only in a trace. For an answer the loop only stores the
    examples, and the members are derived from them afterwards.
    """
    for example in examples:
        if example.is_positive:
            general.remove_inconsistent(example)
            positives.add(example)
        else:
            general.specialize(example, within=positives)
        yield example
