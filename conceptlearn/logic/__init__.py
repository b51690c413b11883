"""Terms, unification and the solver. Nothing here knows of learning."""
