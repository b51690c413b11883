"""The questions that exams ask, each as a function from an answer's text to its mistakes."""

import re
from collections.abc import Callable
from functools import cached_property

from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.checking.answers import read_hypotheses, read_program
from conceptlearn.knowledge.checking.mistake import Mistake
from conceptlearn.knowledge.checking.rule_lists import is_rule_list, rule_list_mistakes
from conceptlearn.knowledge.checking.spaces import SpaceChecker, first_rows
from conceptlearn.knowledge.checking.tree_text import position_named, read_path, read_tree
from conceptlearn.knowledge.checking.trees import TreeChecker
from conceptlearn.knowledge.state import State

type Mark = Callable[[str], list[Mistake]]

HEADINGS = "hypothesis, clause, S, G, S2, empty, tree, entropy or gain ATTRIBUTE"
_OF_SPACES = re.compile(r"(?i)(hypothesis|clause|empty|S|G)(?:\s+after\s)?[\s_]*([0-9]{1,9})?")
_OF_NODES = re.compile(
    r"(?i)(?:entropy(?:\s*\(S\))?|gain(?P<ratio>[\s_]*ratio(?!\s+at\s))?"
    r"(?:\s*\((?:S\s*,)?(?P<argument>.+?)\)|\s+(?:of\s+)?(?P<name>.+?)))(?:\s+at\s+(?P<at>.+))?"
)
_TRUTHS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}


class Examiner:
    """It keeps what it has worked out, so a class costs little more than one student."""

    def __init__(self, state: State) -> None:
        self.state = state
        self._spaces: dict[int | None, SpaceChecker] = {}

    def _space(self, after: int | None) -> SpaceChecker:
        if after not in self._spaces:
            self._spaces[after] = SpaceChecker(self.state, first_rows(self.state, after))
        return self._spaces[after]

    @cached_property
    def _trees(self) -> TreeChecker:
        return TreeChecker(self.state.problem)

    def hypothesis(self, after: int | None) -> Mark:
        rows = first_rows(self.state, after)

        def mark(text: str) -> list[Mistake]:
            if is_rule_list(self.state, clauses := read_program(text, self.state)):
                return rule_list_mistakes(self.state, clauses, rows)
            return self._space(after).about_hypothesis(clauses)

        return mark

    def boundary(self, name: str, after: int | None) -> Callable[..., list[Mistake]]:
        """The members may come in one text, or in several."""
        space = self._space(after)

        def mark(*texts: str) -> list[Mistake]:
            members = [member for text in texts for member in read_hypotheses(text, self.state)]
            return space.about_boundary(name, members)

        return mark

    def emptiness(self, after: int | None) -> Mark:
        space = self._space(after)

        def mark(text: str) -> list[Mistake]:
            if (is_empty := _TRUTHS.get(text.strip().casefold())) is None:
                raise ConceptLearnError(
                    f"'{text}' does not say whether it is empty. Say yes or no."
                )
            return space.about_emptiness(is_empty)

        return mark

    def bits(self, attribute: str | None, at: str, is_ratio: bool = False) -> Mark:
        """The gain or gain ratio of an attribute at a node, or else the node's entropy."""
        trees, path = self._trees, read_path(at, self.state.schema)
        trees.need_examples(path)
        if attribute is None:
            return lambda text: trees.about_entropy(path, text)
        position = position_named(self.state.schema, attribute)
        about = trees.about_gain_ratio if is_ratio else trees.about_gain
        return lambda text: about(path, position, text)

    def tree(self) -> Mark:
        trees = self._trees
        return lambda text: list(trees.about_tree(read_tree(text, self.state.schema)))

    def question(self, heading: str) -> Mark | None:
        """The question that a column's heading asks, if it asks one."""
        if heading.casefold() == "tree":
            return self.tree()
        if found := _OF_NODES.fullmatch(heading):
            attribute = found["argument"] or found["name"]
            return self.bits(attribute, found["at"] or "", bool(found["ratio"]))
        if not (found := _OF_SPACES.fullmatch(heading)):
            return None
        kind, after = found[1].upper(), int(found[2]) if found[2] else None
        if kind in ("S", "G"):
            return self.boundary(kind, after)
        return self.emptiness(after) if kind == "EMPTY" else self.hypothesis(after)
