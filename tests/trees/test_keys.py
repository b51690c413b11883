"""Keys stay in order of value, and know where it rises, however their rows are parted."""

import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from conceptlearn.trees.keys import FLAG_BITS, MISSING, RISES, group_keys, keep_rows, sort_rows

CLOSE = st.sampled_from(
    [math.nan, -0.0, 0.0, 1.0, math.nextafter(1, 2), -1.0, -math.nextafter(1, 2)]
)
ROWS = st.lists(
    st.tuples(CLOSE | st.floats(allow_infinity=False), st.integers(0, 4)), min_size=1, max_size=150
)


def sorted_keys(rows):
    values, children = map(np.array, zip(*rows, strict=True))
    sort_rows(values, keys := np.empty(len(rows), np.int32))
    return keys, values, children


def check(keys, values, wanted):
    rows = keys >> FLAG_BITS
    assert sorted(rows) == np.flatnonzero(wanted).tolist()
    own = np.nan_to_num(values[rows], nan=np.inf)
    assert (own[1:] >= own[:-1]).all()
    assert (keys[1:] & RISES > 0).tolist() == (own[1:] > own[:-1]).tolist()
    assert (keys & MISSING > 0).tolist() == np.isnan(values[rows]).tolist()


@given(ROWS)
def test_each_child_gets_its_rows_in_order(rows):
    keys, values, children = sorted_keys(rows)
    group_keys(keys, children, 5, np.empty_like(keys))
    for child, own in enumerate(np.split(keys, np.bincount(children).cumsum()[:-1])):
        check(own, values, children == child)


@given(ROWS)
def test_a_draw_of_the_rows_stays_in_order(rows):
    keys, values, children = sorted_keys(rows)
    keep_rows(keys, children > 1, kept := np.empty(np.count_nonzero(children > 1), np.int32))
    check(kept, values, children > 1)
