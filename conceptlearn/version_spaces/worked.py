"""The searches worked out example by example, as a textbook prints them."""

from collections.abc import Iterator
from typing import Any

from conceptlearn.data.table import Table
from conceptlearn.logic.printing import show
from conceptlearn.model.blocks import Block, Grid, Heading, Math, paragraph
from conceptlearn.version_spaces.notation import Line, mitchell_text
from conceptlearn.version_spaces.search import Update
from conceptlearn.version_spaces.space import Space
from conceptlearn.version_spaces.trace import change_lines


def worked_update(
    space: Space[Any], table: Table, update: Update, mitchell: bool
) -> Iterator[Block]:
    def text(line: Line) -> str:
        if mitchell:
            return mitchell_text(space, line)
        return show(line.instance or space.term(line.hypothesis))

    number = update.example.row + 1 if update.example else 0
    if update.example is None:
        yield Heading("Start")
    else:
        instance = text(Line("", instance=table.instance(update.example.row)))
        sign = "positive" if update.example.is_positive else "negative"
        yield Heading(f"Example {number}: {instance} is {sign}")
        lines = (line for change in update.changes for line in change_lines(space, change))
        rows = [[line.label.strip(), text(line), line.remark] for line in lines]
        yield (
            Grid([["step", "hypothesis", "why"], *rows])
            if rows
            else paragraph("It changes nothing.")
        )
    for name, members in update.boundaries.items():
        listed = ", ".join(text(Line("", member)) for member in members)
        yield paragraph(Math(f"{name}{number}", f"{name}_{{{number}}}"), f" = {{{listed}}}")
