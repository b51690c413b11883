"""Symbolic concept learning: version spaces, trees and rules as logic clauses."""

from conceptlearn.api import (
    Hypothesis,
    KnowledgeBase,
    Model,
    Rule,
    VersionSpace,
    load,
    load_model,
    loads,
)
from conceptlearn.errors import ConceptLearnError, Notice, ResourceError

__all__ = [
    "ConceptLearnError",
    "Hypothesis",
    "KnowledgeBase",
    "Model",
    "Notice",
    "ResourceError",
    "Rule",
    "VersionSpace",
    "load",
    "load_model",
    "loads",
]
