"""The space of conjunctions over attributes, and what can be derived in it without a list."""
