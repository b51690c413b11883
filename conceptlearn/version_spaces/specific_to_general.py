"""Specific-to-general search (Luger, section 10.2.2)."""

from collections.abc import Iterable, Iterator

from conceptlearn.version_spaces.boundaries import Negatives, SpecificBoundary
from conceptlearn.version_spaces.space import Example


def specific_to_general[H](
    examples: Iterable[Example], specific: SpecificBoundary[H], negatives: Negatives[H]
) -> Iterator[Example]:
    """Update S, and yield each example once it is taken in.

    The negatives are kept, since a later generalization must not cover an earlier one.
    """
    for example in examples:
        if example.is_positive:
            specific.generalize(example, within=negatives)
        else:
            specific.remove_inconsistent(example)
            negatives.add(example)
        yield example
