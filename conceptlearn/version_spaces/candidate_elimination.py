"""Candidate elimination (Mitchell 1997, table 2.5)."""

from collections.abc import Iterable, Iterator

from conceptlearn.version_spaces.boundaries import GeneralBoundary, SpecificBoundary
from conceptlearn.version_spaces.space import Example


def candidate_elimination[H](
    examples: Iterable[Example], specific: SpecificBoundary[H], general: GeneralBoundary[H]
) -> Iterator[Example]:
    """Update S and G, and yield each example once it is taken in.

    In a trace, `general` is the textbook's list. That can double with every negative (Haussler
    1988), so for an answer it is `Negatives`, which only stores them. S is checked against those,
    and `attributes/hitting_sets.py` derives the members of G from them when they are asked for.
    """
    for example in examples:
        if example.is_positive:
            general.remove_inconsistent(example)
            specific.generalize(example, within=general)
        else:
            specific.remove_inconsistent(example)
            general.specialize(example, within=specific)
        yield example
