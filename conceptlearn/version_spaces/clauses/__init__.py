"""The space of nested terms and clauses."""
