"""Version spaces (Mitchell 1997, chapter 2; Luger, chapter 10).

The four algorithms have a file each. They move the boundaries of `boundaries.py` through a space
of `space.py`, which is one of `attributes` or of `clauses`. `search.py` runs them.
"""
