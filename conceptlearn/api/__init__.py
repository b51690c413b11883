"""What `import conceptlearn` offers."""

from conceptlearn.api.concepts import Hypothesis
from conceptlearn.api.knowledge_base import KnowledgeBase, load, load_model, loads
from conceptlearn.api.model import Model, Rule
from conceptlearn.api.version_space import VersionSpace

__all__ = [
    "Hypothesis",
    "KnowledgeBase",
    "Model",
    "Rule",
    "VersionSpace",
    "load",
    "load_model",
    "loads",
]
