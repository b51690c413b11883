"""A tree as indented text."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from conceptlearn.logic.printing import show
from conceptlearn.model.figures import figures
from conceptlearn.model.rules import Rule
from conceptlearn.model.wording import condition_text

if TYPE_CHECKING:
    from conceptlearn.trees.tree import Tree


def tree_lines(tree: Tree) -> Iterator[str]:
    for node, path, empty in tree.walk():
        indent = "|   " * (len(path) - 1)
        test = condition_text(tree.schema, path[-1]) if path else "always"
        if empty or not tree.nodes[node]["children"]:
            yield f"{indent}{test}: {leaf_text(tree, node, empty)}"
        elif path:
            yield indent + test


def disjunction_text(tree: Tree, node: int) -> str:
    return " or ".join(show(tree.outcomes.term_of(code)) for code in tree.disjunction(node))


def leaf_text(tree: Tree, node: int, empty: bool = False) -> str:
    outcome = tree.decisions[node]
    if not empty and (codes := tree.disjunction(node)):
        counts = " and ".join(f"{tree.counts(node)[code - 1]:g}" for code in codes)
        predicted = show(tree.outcomes.term_of(outcome))
        return f"{disjunction_text(tree, node)} ({counts}; predicts {predicted})"
    support = "no examples" if empty else figures(tree.schema, Rule((), outcome, tree.counts(node)))
    return f"{show(tree.outcomes.term_of(outcome))} ({support})"
