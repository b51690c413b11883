"""Which examples a scatter plot shows, and in what order."""

import numpy as np

from conceptlearn.data.table import Array, Mask

POINTS_DRAWN = 800
# A sample keeps this share of its places for each class that can fill them. Chosen default.
LEAST_CLASS_SHARE = 0.1
# This many points of each class lie above all the rest, so that no crowd can bury a class.
POINTS_ON_TOP = 10


def random_rows(count: int, size: int = POINTS_DRAWN) -> Array:
    return np.sort(_shuffled(count)[:size])


def stratified_rows(labels: Array, size: int = POINTS_DRAWN) -> tuple[Array, bool]:
    """A sample with enough of each class, and whether that took more than a class's share."""
    order = _shuffled(len(labels))
    # With many classes, half of the places are still filled in proportion.
    least = int(size * min(LEAST_CLASS_SHARE, 0.5 / len(np.unique(labels))))
    is_kept = _among_first_of_class(labels[order], least)
    kept_first = order[np.argsort(~is_kept, kind="stable")]
    return np.sort(kept_first[:size]), bool(is_kept[size:].any())


def painting_order(labels: Array) -> Array:
    """From the bottom up, with the classes interleaved."""
    order = _shuffled(len(labels))
    is_on_top = _among_first_of_class(labels[order], POINTS_ON_TOP)
    return order[np.argsort(is_on_top, kind="stable")]


def _shuffled(count: int) -> Array:
    return np.random.default_rng(0).permutation(count)


def _among_first_of_class(labels: Array, count: int) -> Mask:
    by_class = np.argsort(labels, kind="stable")
    grouped = labels[by_class]
    is_early = np.empty(len(labels), bool)
    is_early[by_class] = np.arange(len(labels)) - np.searchsorted(grouped, grouped) < count
    return is_early
