"""The command in which a student predicts each step of a method."""

import sys
from typing import TYPE_CHECKING, Any

import click

from conceptlearn.cli import options, status
from conceptlearn.cli.options import examples
from conceptlearn.cli.task import Task
from conceptlearn.errors import ConceptLearnError, harmless
from conceptlearn.knowledge.named_learner import textbook_learner
from conceptlearn.model.learner import Exercise
from conceptlearn.output.documents import render

if TYPE_CHECKING:
    from conceptlearn.knowledge.checking.quiz import Turn


@click.command(epilog=examples("quiz sport.cl --mitchell", "quiz tennis.csv --learner id3"))
@options.file
@options.learner
@click.option("--mitchell", is_flag=True, help="Write hypotheses as <Sunny, ?, Strong>.")
@click.option("--instance", metavar="TERM", help="Ask for the class of this instance at the end.")
@options.settings
@options.table
def quiz(mitchell: bool, instance: str | None, **given: Any) -> int:
    """Predict each step of a method. An empty line shows the answer, and `quit` stops."""
    from conceptlearn.knowledge.checking import quiz as quizzes

    task = Task(**given)
    if task.file == "-":
        raise click.UsageError("The answers come from standard input, so name a file of examples.")
    base = task.load()
    model = task.learn(base, textbook_learner(base.knowledge))
    asked = None if instance is None else model.code_one(instance)
    results, is_finished = list[bool](), True
    for step in quizzes.quiz(model.learned, Exercise(mitchell, asked)):
        if not isinstance(step, quizzes.Turn):
            print(render([step], "text"))
        elif (is_right := _ask(step)) is None:
            is_finished = False
            break
        else:
            results.append(is_right)
    print(f"{sum(results)} of {len(results)} right{'' if is_finished else ', with more to go'}.")
    return status.YES if is_finished and all(results) else status.NO


def _ask(turn: Turn) -> bool | None:
    """Whether the answer is right, or None if the student has stopped."""
    while (answer := _read_line(f"{harmless(turn.prompt)} ")) is not None:
        if not answer:
            print(harmless(f"The answer is {turn.solution}.\n"))
            return False
        try:
            reasons = [mistake.text for mistake in turn.mark(answer)]
        except ConceptLearnError as error:
            reasons = [f"That cannot be read: {error.message}"]
            if sys.stdin.isatty():  # On a pipe, the next line belongs to the next question.
                print(harmless(reasons[0]))
                continue
        if not reasons and (tied := turn.tie(answer)):
            print(harmless(f"Right: {tied} ties with {turn.solution}, which is taken.\n"))
            return True
        verdict = ["No.", *reasons, "The answer is"] if reasons else ["Right:"]
        print(harmless("\n".join(verdict) + f" {turn.solution}.\n"))
        return not reasons
    return None


def _read_line(prompt: str) -> str | None:
    try:
        line = input(prompt).strip()
    except EOFError:
        print()
        return None
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        print(harmless(line))
    return None if line.rstrip(".") == "quit" else line
