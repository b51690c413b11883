"""Checking an entropy, a gain or a whole tree against ID3, whichever way it breaks ties."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from conceptlearn.data.identifiers import certain_identifiers, without_identifiers
from conceptlearn.data.table import Array
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.checking.mistake import Mistake
from conceptlearn.knowledge.checking.tree_text import Node
from conceptlearn.logic.printing import show
from conceptlearn.model.conditions import Test
from conceptlearn.model.learner import Problem
from conceptlearn.model.wording import conditions_text
from conceptlearn.trees.gains import score
from conceptlearn.trees.measures import entropy
from conceptlearn.trees.options import Id3Options

# Gains that differ by less than this differ by floating-point error.
TIE = 1e-9
# A bare 0 or 1 would otherwise be right for nearly every gain.
DECIMALS_OF_A_WHOLE_NUMBER = 2
_FIGURE = re.compile(r"(?=[.,]?[0-9])[0-9]{0,9}(?:[.,]([0-9]+))?")

Path = Sequence[Test]


def agrees(figure: str, value: float) -> bool:
    """Whether a figure is the value, rounded or cut off at its last digit. Books do both."""
    if not (found := _FIGURE.fullmatch(figure.strip())):
        raise ConceptLearnError(f"'{figure}' is not a number of bits. Write it as in 0.247.")
    unit = 10.0 ** -(len(found[1]) if found[1] else DECIMALS_OF_A_WHOLE_NUMBER)
    excess = float(found[0].replace(",", ".")) - value
    return abs(excess) <= unit / 2 + TIE or -unit + TIE < excess < 0


class TreeChecker:
    def __init__(self, problem: Problem) -> None:
        problem.need_classes("id3")
        problem.need_labels("id3")
        self.table, self.schema = problem.table, problem.table.schema
        self._testable = without_identifiers(self.table, certain_identifiers(self.table))

    def rows_at(self, path: Path) -> Array:
        rows = np.arange(len(self.table))
        for test in path:
            rows = rows[test.holds(self.table.columns[test.attribute][rows])]
        return rows

    def place(self, path: Path) -> str:
        return conditions_text(self.schema, path) or "the root"

    def gains(self, rows: Array) -> dict[int, float]:
        """The best gain of each attribute that can split these rows."""
        examples = self._testable.take(rows)
        scored = score(examples, Id3Options().settings(examples))[1]
        return {gain.attribute: gain.gain for gain in scored if gain.gain is not None}

    def entropy(self, rows: Array) -> float:
        return entropy(np.bincount(self.table.labels[rows]))

    def majority(self, rows: Array) -> list[int]:
        counts = np.bincount(self.table.labels[rows])
        return list(np.flatnonzero(counts == counts.max()).tolist())

    def name(self, position: int) -> str:
        return show(self.schema.attributes[position].name)

    def class_name(self, code: int) -> str:
        return show(self.schema.target.term_of(code))

    def class_counts(self, rows: Array) -> str:
        counts = enumerate(np.bincount(self.table.labels[rows]).tolist())
        return ", ".join(f"{count} {self.class_name(code)}" for code, count in counts if count)

    def example(self, row: int) -> str:
        return f"example {row + 1}, {show(self.table.instance(row))},"

    def need_examples(self, path: Path) -> Array:
        if not len(rows := self.rows_at(path)):
            raise ConceptLearnError(f"no example has {self.place(path)}. Choose another node.")
        return rows

    def about_entropy(self, path: Path, figure: str) -> list[Mistake]:
        rows = self.need_examples(path)
        if agrees(figure, bits := self.entropy(rows)):
            return []
        text = f"The entropy at {self.place(path)} is {_beside(bits, figure)}:"
        return [Mistake("entropy", f"{text} there are {self.class_counts(rows)}.", bits)]

    def about_gain(self, path: Path, position: int, figure: str) -> list[Mistake]:
        rows = self.need_examples(path)
        if agrees(figure, bits := self.gains(rows).get(position, 0.0)):
            return []
        text = (
            f"The gain of {self.name(position)} at {self.place(path)} is {_beside(bits, figure)}."
        )
        if self.schema.attributes[position].is_coded:
            before = self.entropy(rows)
            text += f" The entropy falls from {before:.4f} to {abs(before - bits):.4f}."
        return [Mistake("gain", text, bits)]

    def about_gain_ratio(self, path: Path, position: int, figure: str) -> list[Mistake]:
        examples = self._testable.take(self.need_examples(path))
        scored = score(examples, Id3Options().settings(examples))[1][position]
        if agrees(figure, scored.ratio):
            return []
        text = (
            f"The gain ratio of {self.name(position)} at {self.place(path)} is"
            f" {_beside(scored.ratio, figure)}. The gain is {scored.gain or 0:.4f}, and the split"
            f" information {scored.split_information:.4f}."
        )
        return [Mistake("gain_ratio", text, scored.ratio)]

    def about_tree(self, node: Node, path: Path = ()) -> Iterator[Mistake]:
        """Below a wrong test, the student's own branches are followed and marked."""
        rows = self.rows_at(path)
        if node.label is not None:
            yield from self.about_leaf(path, node.label)
            return
        if not node.branches:
            raise ConceptLearnError(
                f"the tree ends at {self.place(path)} without a class. Add one after a colon."
            )
        tests = [test for test, _ in node.branches]
        if len({test.attribute for test in tests}) > 1:
            raise ConceptLearnError(
                f"the branches at {self.place(path)} test several attributes. Indent each branch"
                " below its parent."
            )
        if needless := self.about_needless_test(path, tests[0].attribute):
            yield from needless
            return
        yield from self._about_split(path, rows, tests)
        for test, child in node.branches:
            yield from self.about_tree(child, [*path, test])

    def about_leaf(self, path: Path, label: int) -> list[Mistake]:
        rows, start = self.rows_at(path), f"The leaf at {self.place(path)}"
        if not len(rows):
            if label in (commonest := self.majority(self.rows_at(path[:-1]))):
                return []
            text = f"{start} has no examples, so it takes its parent's commonest class,"
            proof = self.schema.target.term_of(commonest[0])
            return [Mistake("wrong_class", f"{text} {show(proof)}.", proof)]
        wrong = rows[self.table.labels[rows] != label]
        can_split = self.entropy(rows) > 0 and bool(self.gains(rows))
        if not can_split and label in self.majority(rows):
            return []
        row = int(wrong[0])
        text = f"{start} says {self.class_name(label)}, but {self.example(row)}"
        text += f" is {show(self.table.label(row))}."
        if can_split:
            text += " The examples there can still be split."
        kind = "stops_early" if can_split else "wrong_class"
        return [Mistake(kind, text, self.table.instance(row))]

    def about_needless_test(self, path: Path, position: int) -> list[Mistake]:
        rows = self.rows_at(path)
        if not len(rows):
            reason = "no example reaches it"
        elif not self.entropy(rows):
            reason = f"every example there is {show(self.table.label(rows[0]))}"
        elif not self.gains(rows):
            reason = "no attribute tells its examples apart"
        else:
            return []
        text = f"The node at {self.place(path)} is a leaf: {reason}."
        return [Mistake("needless_test", text, self.schema.attributes[position].name)]

    def _about_split(self, path: Path, rows: Array, tests: list[Test]) -> Iterator[Mistake]:
        position, place = tests[0].attribute, self.place(path)
        masks = [test.holds(self.table.columns[position][rows]) for test in tests]
        taken = np.sum(masks, axis=0)
        if (taken != 1).any():
            first = int(np.argmax(taken != 1))
            row, count = int(rows[first]), "several branches" if taken[first] else "no branch"
            text = f"At {place}, {self.example(row)} has {count}."
            yield Mistake("branches", text, self.table.instance(row))
            return
        parts = [rows[mask] for mask in masks if mask.any()]
        bits = self.entropy(rows) - sum(len(p) * self.entropy(p) for p in parts) / len(rows)
        gains = self.gains(rows)
        best = max(gains, key=gains.__getitem__)
        proof = self.schema.attributes[best].name
        if bits < gains[best] - TIE:
            rival = "another split of it" if best == position else self.name(best)
            text = f"At {place}, {self.name(position)} gains {abs(bits):.4f},"
            yield Mistake("not_best", f"{text} but {rival} gains {gains[best]:.4f}.", proof)
        elif position not in gains or bits > gains[position] + TIE:
            text = f"At {place}, ID3 cannot split {self.name(position)} in this way."
            yield Mistake("not_a_split", f"{text} It tests {self.name(best)}.", proof)


def _beside(value: float, figure: str) -> str:
    decimals = min(max(4, len(figure.strip()) - 1), 12)
    return f"{value:.{decimals}f}, not {figure.strip()}"
