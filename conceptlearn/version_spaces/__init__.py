"""Hypothesis spaces, and the version spaces in them."""
