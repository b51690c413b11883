"""The manual, installed as `conceptlearn.docs` so that `help` can read it."""
