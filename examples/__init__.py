"""The lessons, installed as `conceptlearn.examples`."""
