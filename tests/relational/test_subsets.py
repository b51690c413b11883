"""The choice among pooled clauses is the one that brute force makes."""

from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptlearn.relational.costs import Costs
from conceptlearn.relational.subsets import PooledClause, SubsetSearch, program_bits

EXAMPLES = 40
CLAUSES = st.tuples(st.integers(0, 3), st.sets(st.integers(0, EXAMPLES - 1), min_size=4))


@given(
    st.lists(CLAUSES, max_size=8),
    st.integers(20, 38),
    st.sampled_from([0.5, 1, 3]),
    st.integers(1, 8),
)
def test_no_subset_costs_fewer_bits(clauses, positives, weight, most):
    costs = Costs(np.arange(EXAMPLES) < positives, EXAMPLES, (weight, 1))
    pool = [
        PooledClause(SimpleNamespace(size=size), sum(1 << n for n in own)) for size, own in clauses
    ]
    search = SubsetSearch(costs, [], most)
    search.run(pool)
    subsets = (own for count in range(most + 1) for own in combinations(pool, count))
    assert search.is_complete and len(search.best) <= most
    least = min(program_bits(costs, own) for own in subsets)
    assert program_bits(costs, search.best) == pytest.approx(least)
