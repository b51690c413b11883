"""Choosing a round threshold in the gap between two values."""

import numpy as np

from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.table import Array

# A day, an hour, a minute and a second, in seconds.
_DATE_UNITS = (86_400, 3_600, 60, 1)


def thresholds_between(
    attribute: Attribute, low: Array, high: Array, midpoints: bool = False
) -> Array:
    """For each pair, a round number with `low <= number < high`, or infinity if `high` is NaN.

    It is 0 if `low` is, and whole between whole numbers. With `midpoints` it stays near the middle
    of the gap even then, as in the textbooks.
    """
    if attribute.kind in (Kind.ORDERED, Kind.INTEGER):
        chosen = np.floor(low / 2 + high / 2)
    elif attribute.kind is Kind.DATE:
        chosen = np.nextafter(_round_date(low, high), -np.inf)
    else:
        chosen = _round_number(low, high)
    if not midpoints and attribute.kind in (Kind.NUMERIC, Kind.INTEGER):
        are_whole = (low == np.floor(low)) & (high == np.floor(high))
        chosen = np.where(are_whole, np.floor(chosen), chosen)
        chosen = np.where(low == 0, 0.0, chosen)
    return np.where(np.isnan(high), np.inf, chosen)


def _round_number(low: Array, high: Array) -> Array:
    """A short decimal in the middle half of the gap, so that both sides keep a margin."""
    middle, margin = low / 2 + high / 2, high / 4 - low / 4
    chosen = low.copy()
    with np.errstate(all="ignore"):
        finest = np.floor(np.log10(margin))
        for exponent in (finest, finest + 1, finest + 2):
            unit = 10.0 ** np.abs(exponent)
            fraction, whole = np.rint(middle * unit) / unit, np.rint(middle / unit) * unit
            rounded = np.where(exponent < 0, fraction, whole)
            fits = (np.abs(rounded - middle) <= margin) & (low <= rounded) & (rounded < high)
            chosen[fits] = rounded[fits]
    return chosen + 0.0  # Adding 0 turns -0 into 0.


def _round_date(low: Array, high: Array) -> Array:
    """A time after `low` and up to `high`: a midnight if possible, or else a whole smaller unit."""
    chosen = high.copy()
    for unit in reversed(_DATE_UNITS):
        rounded = np.ceil((low / 2 + high / 2) / unit) * unit
        rounded = np.where(rounded > high, rounded - unit, rounded)
        chosen[rounded > low] = rounded[rounded > low]
    return chosen
