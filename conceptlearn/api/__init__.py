"""What `import conceptlearn` offers."""

from conceptlearn.api.concepts import Hypotheses, Hypothesis
from conceptlearn.api.knowledge_base import KnowledgeBase, load, load_model, loads
from conceptlearn.api.model import Model, Rule
from conceptlearn.api.programs import LogicProgram
from conceptlearn.api.version_space import VersionSpace
from conceptlearn.statistical.structured import StructuredPerceptron

__all__ = [
    "Hypotheses",
    "Hypothesis",
    "KnowledgeBase",
    "LogicProgram",
    "Model",
    "Rule",
    "StructuredPerceptron",
    "VersionSpace",
    "load",
    "load_model",
    "loads",
]
