"""Marking a whole class: a CSV file with a row for each student and a column for each question."""

import csv
import io
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from conceptlearn.errors import ConceptLearnError, Location, notify
from conceptlearn.files import decode, read_bytes
from conceptlearn.knowledge.checking.marking import HEADINGS, Examiner, Mark
from conceptlearn.knowledge.checking.mistake import Mistake
from conceptlearn.knowledge.state import State


class Marked(NamedTuple):
    question: str
    answer: str
    verdict: Literal["right", "wrong", "unreadable", "blank"]
    mistakes: list[Mistake]


class Script(NamedTuple):
    """One student's marked answers."""

    student: str
    answers: list[Marked]

    @property
    def score(self) -> int:
        return sum(answer.verdict == "right" for answer in self.answers)


def mark_class(state: State, path: Path, encoding: str | None = None) -> list[Script]:
    (_, header), *rows = _rows(path, encoding)
    examiner, questions = Examiner(state), {}
    for column, heading in enumerate(map(str.strip, header[1:]), 1):
        try:
            mark = examiner.question(heading)
        except ConceptLearnError as error:
            message = f"in the heading '{heading}': {error.message}"
            raise ConceptLearnError(message, Location(str(path), 1)) from None
        if mark:  # Many students give the same answer.
            questions[column] = cache(partial(_marked, heading, mark))
        else:
            notify(f"the column '{heading}' is not marked. A question is headed {HEADINGS}.")
    if not questions or not rows:
        message = f"there are no answers. Head the columns with student, and then {HEADINGS}."
        raise ConceptLearnError(message, Location(str(path)))
    scripts = []
    for line, row in rows:
        if any(map(str.strip, row[len(header) :])):
            message = "this row has more cells than the header. Quote each answer that has commas."
            raise ConceptLearnError(message, Location(str(path), line))
        cells = row + [""] * (len(header) - len(row))
        scripts.append(Script(cells[0], [mark(cells[n]) for n, mark in questions.items()]))
    return scripts


def _marked(question: str, mark: Mark, answer: str) -> Marked:
    if not answer.strip():
        return Marked(question, answer, "blank", [])
    try:
        mistakes = mark(answer)
    except ConceptLearnError as error:
        unreadable = Mistake("unreadable", error.message, answer)
        return Marked(question, answer, "unreadable", [unreadable])
    return Marked(question, answer, "wrong" if mistakes else "right", mistakes)


def _rows(path: Path, encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    """Each row with its line. The table readers would retype cells, and drop the 0 of 0.250."""
    text = decode(read_bytes(path), str(path), encoding).lstrip("\ufeff")
    if not text.strip(" ,;\t\r\n\"'"):
        raise ConceptLearnError("it is empty. Write a row for each student.", Location(str(path)))
    separator = next((character for character in text if character in ",;\t"), ",")
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from ((reader.line_num, row) for row in reader if any(map(str.strip, row)))
    except csv.Error as error:
        message = f"this is not CSV: {error}. Check the quotes."
        raise ConceptLearnError(message, Location(str(path), reader.line_num)) from None
