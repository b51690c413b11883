"""The searches worked out example by example, as a textbook prints them."""

from collections.abc import Iterator

from conceptlearn.logic.printing import show
from conceptlearn.model.blocks import Block, Grid, Heading, Math, paragraph
from conceptlearn.version_spaces.notation import Line, mitchell_text
from conceptlearn.version_spaces.trace import ExampleSeen, boundaries_after, change_lines


def worked_step(step: ExampleSeen, mitchell: bool) -> Iterator[Block]:
    def text(line: Line) -> str:
        if mitchell:
            return mitchell_text(step.space, line)
        return show(line.instance or step.space.term(line.hypothesis))

    number = step.row + 1
    if step.instance is None:
        yield Heading("Start")
    else:
        sign = "positive" if step.positive else "negative"
        yield Heading(f"Example {number}: {text(Line('', instance=step.instance))} is {sign}")
        rows = [["step", "hypothesis", "why"]]
        for change in step.update.changes:
            for line in change_lines(step.space, change):
                rows.append([line.label.strip(), text(line), line.remark])
        yield Grid(rows) if step.update.changes else paragraph("It changes nothing.")
    for name, members in boundaries_after(step).items():
        listed = ", ".join(text(Line("", member)) for member in members)
        yield paragraph(Math(f"{name}{number}", f"{name}_{{{number}}}"), f" = {{{listed}}}")
