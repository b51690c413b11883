"""Short decision lists, found by local search under a description length."""
