"""Mistakes and a class's marks, as text and as values for JSON."""

from collections.abc import Iterator, Sequence

from conceptlearn.errors import harmless
from conceptlearn.knowledge.checking.classes import Script
from conceptlearn.knowledge.checking.mistake import Mistake
from conceptlearn.logic.printing import show
from conceptlearn.model.grid import aligned


def mistake_record(mistake: Mistake) -> dict[str, object]:
    return {"kind": mistake.kind, "text": mistake.text, "proof": show(mistake.proof)}


def script_record(script: Script) -> dict[str, object]:
    answers = [
        answer._asdict() | {"mistakes": list(map(mistake_record, answer.mistakes))}
        for answer in script.answers
    ]
    totals = {"score": script.score, "out_of": len(answers)}
    return {"student": script.student, **totals, "answers": answers}


def class_lines(scripts: Sequence[Script]) -> Iterator[str]:
    """A table of verdicts, and then each mistake."""
    rows = [["student", *(answer.question for answer in scripts[0].answers), "score"]]
    for script in scripts:
        verdicts = [answer.verdict for answer in script.answers]
        rows.append([script.student, *verdicts, f"{script.score} of {len(verdicts)}"])
    yield from aligned([list(map(_one_line, row)) for row in rows])
    mistakes = [
        _one_line(f"{script.student}, {answer.question}: {mistake.text}")
        for script in scripts
        for answer in script.answers
        for mistake in answer.mistakes
    ]
    yield from ["", *mistakes] if mistakes else []


def _one_line(text: str) -> str:
    """A line break in a student's cell could pass for another student's row."""
    return harmless(" ".join(text.split()))
