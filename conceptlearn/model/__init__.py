"""What every family of learners shares: the protocols, rules, and values to print or draw."""
