"""Learning a logic program from examples and background facts, a set of bindings at a time."""
