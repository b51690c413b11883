"""The learners, each found through the registry."""
