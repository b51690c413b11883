"""Statistical learners, whose models are numeric parameters rather than clauses."""
