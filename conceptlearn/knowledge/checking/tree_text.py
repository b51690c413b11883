"""Reading a tree, and the tests on its branches, as we print them."""

import re
from dataclasses import dataclass, field

from conceptlearn.data.schema import Attribute, Schema
from conceptlearn.data.words import number_in
from conceptlearn.errors import ConceptLearnError, suggestion
from conceptlearn.knowledge.checking.mitchell import RELATIONS, split_commas
from conceptlearn.logic.printing import plain_text, show
from conceptlearn.model.conditions import Compare, Missing, Not, OneOf, Test

_QUOTED = r"'(?:[^'\\]|\\.|'')*'"
_TEST = re.compile(rf"({_QUOTED}|.+?)\s*(=<|<=|>=|[=<>\u2264\u2265]|\sin\s|\sis\s)\s*(.+)")
_LEAF = re.compile(
    rf"((?:(?<!\w){_QUOTED}|[^:])++):\s*(?P<label>{_QUOTED}|[^:]+?)\s*(?:\([^()]*\))?"
)
_PREDICTED = re.compile(r"; predicts (?P<label>.+)\)$")


@dataclass
class Node:
    """A leaf has the code of its class, and any other node has branches."""

    label: int | None = None
    branches: list[tuple[Test, Node]] = field(default_factory=list)


def read_tree(text: str, schema: Schema) -> Node:
    """A branch on each line, or between semicolons. Bars or spaces give its depth."""
    root = Node()
    open_nodes = [(-1, root)]
    for indent, line in _lines(text):
        while open_nodes[-1][0] >= indent:
            open_nodes.pop()
        parent = open_nodes[-1][1]
        if parent.label is not None:
            raise ConceptLearnError(f"'{line}' stands below a leaf. Indent it less.")
        leaf = _LEAF.fullmatch(line)
        predicted = _PREDICTED.search(line)  # A leaf that is shown as a disjunction
        node = Node(code_named(schema.target, (predicted or leaf)["label"]) if leaf else None)
        if leaf and leaf[1] == "always" and not parent.branches:
            parent.label = node.label
            continue
        parent.branches.append((read_test(leaf[1] if leaf else line.rstrip(":"), schema), node))
        open_nodes.append((indent, node))
    return root


def _lines(text: str) -> list[tuple[int, str]]:
    if text.lstrip().startswith("%"):  # `learn` prints the tree as a comment above its clauses.
        text = re.sub(r"(?m)^\s*% ?", "", re.split(r"\n\s*\n", text.strip())[0])
    lines = text.splitlines() if "\n" in text.strip() else re.split(r";\s*", text.strip())
    bare = [line.lstrip("| \t") for line in lines]
    indents = [len(line) - len(rest) for line, rest in zip(lines, bare, strict=True)]
    if any(line.lstrip().startswith("|") for line in lines):
        indents = [line[:n].count("|") for line, n in zip(lines, indents, strict=True)]
    return [(n, line.strip()) for n, line in zip(indents, bare, strict=True) if line.strip()]


def read_path(text: str, schema: Schema) -> list[Test]:
    """The tests that lead to a node."""
    is_root = text.strip() in ("", "root", "the root")
    return [] if is_root else [read_test(part, schema) for part in split_commas(text)]


def read_test(text: str, schema: Schema) -> Test:
    if not (found := _TEST.fullmatch(text.strip())):
        raise ConceptLearnError(f"'{text}' is not a test. Write it as in 'outlook = sunny'.")
    position = position_named(schema, found[1])
    attribute, operand = schema.attributes[position], found[3]
    relation = RELATIONS.get(found[2], found[2].strip())
    if relation == "is" and operand in ("missing", "known"):
        return Missing(position) if operand == "missing" else Not(Missing(position))
    if attribute.is_coded and relation in ("=", "is", "in"):
        values = split_commas(operand.strip("{}")) if relation == "in" else [operand]
        return OneOf(position, tuple(code_named(attribute, value) for value in values))
    number = number_in(operand)
    bound = attribute.number_of(operand.strip("'") if number is None else number)
    if attribute.is_coded or bound is None or relation in ("is", "in"):
        form = "= and a value" if attribute.is_coded else "=< or >, and a threshold"
        raise ConceptLearnError(
            f"'{text}' is not a test. Write {show(attribute.name)} with {form}."
        )
    return Compare(position, "=:=" if relation == "=" else relation, bound)


def position_named(schema: Schema, text: str) -> int:
    return _index(text, [attribute.name for attribute in schema.attributes], "an attribute")


def code_named(attribute: Attribute, text: str) -> int:
    names = list(map(plain_text, attribute.values))
    return 1 + _index(text, names, f"a value of {show(attribute.name)}")


def _index(text: str, names: list[str], noun: str) -> int:
    """Books capitalize names, so case counts only where two names differ by nothing else."""
    text = text.strip()
    for spell in str, show, str.casefold:
        for written in text, text.strip("'"):
            wanted = written.casefold() if spell is str.casefold else written
            if wanted in (spellings := [spell(name) for name in names]):
                return spellings.index(wanted)
    raise ConceptLearnError(f"'{text}' is not {noun}.{suggestion(text, names)}")
