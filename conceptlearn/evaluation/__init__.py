"""How well models do on examples that they did not learn from."""
