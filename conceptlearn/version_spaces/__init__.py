"""Version spaces (Mitchell 1997, chapter 2; Luger, chapter 10).

Read in this order:

1. `candidate_elimination.py`, and beside it the other three algorithms.
2. `boundaries.py`: their steps, on S and G as lists or as the examples that bound them.
3. `search.py`: which form an answer and a trace use.
4. `attributes/selection.py`: how a million examples become a few.
5. `attributes/hitting_sets.py`: how the members of G are derived from the negatives.

`space.py` is the protocol that the hypothesis spaces in `attributes` and `clauses` follow.
"""
