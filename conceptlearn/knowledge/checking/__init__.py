"""Checking a student's answer. Only Mitchell's notation is needed at start-up."""

from conceptlearn.knowledge.checking.mitchell import from_mitchell, is_mitchell

__all__ = ["from_mitchell", "is_mitchell"]
