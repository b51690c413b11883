"""`help`, which reads the manual's own page of predicates."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from conceptlearn.errors import ConceptLearnError, near_miss
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.syntax import read_term
from conceptlearn.logic.terms import Indicator, Term, indicator, is_struct
from conceptlearn.output.learners import learner_lines
from conceptlearn.registry import MODULES

WIDTH = 88
INDENT = "    "
_CELL_BORDER = re.compile(r"(?<!\\)\|")


class Entry(NamedTuple):
    """A row of a table: some goals in backquotes, and what they mean."""

    section: str
    goals: list[str]
    keys: list[Indicator]
    meaning: str


@cache
def entries() -> list[Entry]:
    page = files("conceptlearn.docs").joinpath("predicates.md").read_text("utf-8")
    found, section = [], ""
    for line in page.splitlines():
        if line.startswith("## "):
            section = line.removeprefix("## ")
        elif line.startswith("| `"):
            found.append(_entry(section, line))
    return found


def _entry(section: str, row: str) -> Entry:
    _, first, meaning, _ = (cell.strip().replace("\\|", "|") for cell in _CELL_BORDER.split(row))
    goals = re.findall(r"`([^`]+)`", first)
    keys = [indicator(read_term(goal)) for goal in goals]
    return Entry(section, goals, [key for key in keys if key], meaning)


def names() -> list[str]:
    return list(dict.fromkeys(name for entry in entries() for name, _ in entry.keys))


def command_hint(key: Indicator, own_names: Iterable[str]) -> str:
    """Names the command that an unknown goal is near, unless a predicate is nearer."""
    name, arity = key
    commands = [each for entry in entries() if entry.section == "Commands" for each in entry.keys]
    hint = near_miss(name, [command for command, takes in commands if takes == arity])
    return hint if hint == near_miss(name, [*names(), *own_names]) else ""


def help_lines(topic: Term | None = None) -> Iterator[str]:
    if topic is None:
        yield from _overview()
        return
    name = plain_text(topic.args[0] if is_struct(topic, "/", 2) else topic)
    matching = [entry for entry in entries() if any(key[0] == name for key in entry.keys)]
    if not matching and name not in MODULES:
        advice = near_miss(name, [*names(), *MODULES]) or " Try help."
        raise ConceptLearnError(f"there is no help on '{name}'.{advice}")
    for entry in matching:
        yield "   ".join(entry.goals)
        meaning = entry.meaning.replace("`", "")
        yield from textwrap.wrap(meaning, WIDTH, initial_indent=INDENT, subsequent_indent=INDENT)
    if name in MODULES:
        yield from learner_lines([name])


def _overview() -> Iterator[str]:
    sections: dict[str, list[str]] = {}
    for entry in entries():
        sections.setdefault(entry.section, []).extend(name for name, _ in entry.keys)
    sections["Learners"] = list(MODULES)
    for title, listed in sections.items():
        text = f"{title}: {' '.join(dict.fromkeys(listed))}"
        yield from textwrap.wrap(text, WIDTH, subsequent_indent=INDENT)
    yield "Ask about any of them, as in help(covers)."
