"""Symbolic concept learning: version spaces, trees and rules as logic clauses."""

from importlib import import_module
from typing import Any

from conceptlearn.api import (
    Hypotheses,
    Hypothesis,
    KnowledgeBase,
    LogicProgram,
    Model,
    Rule,
    StructuredPerceptron,
    VersionSpace,
    load,
    load_model,
    loads,
)
from conceptlearn.errors import ConceptLearnError, Notice, ResourceError

__all__ = [
    "ConceptLearnError",
    "Hypotheses",
    "Hypothesis",
    "KnowledgeBase",
    "LogicProgram",
    "Model",
    "Notice",
    "ResourceError",
    "Rule",
    "StructuredPerceptron",
    "VersionSpace",
    "load",
    "load_model",
    "loads",
]


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext conceptlearn` adds the cell magic `%%cl`."""
    run_cell = import_module("conceptlearn.repl.magic").run_cell
    shell.register_magic_function(
        lambda line, cell: run_cell(shell.user_ns, line, cell), "cell", "cl"
    )
