"""Learners whose models are numbers and not clauses. Each model stands beside its learner."""
