"""Models, traces and answers for people to read."""
