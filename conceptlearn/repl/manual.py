"""`help`, which reads the manual's own page of predicates."""

import re
import textwrap
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from conceptlearn.errors import ConceptLearnError, near_miss
from conceptlearn.learners.registry import MODULES
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Indicator, Term, indicator, is_struct
from conceptlearn.syntax import read_term
from conceptlearn.views.learners import learner_lines

_CELL_BORDER = re.compile(r"(?<!\\)\|")


class Entry(NamedTuple):
    """A row of a table: some goals in backquotes, and what they mean."""

    section: str
    goals: list[str]
    keys: list[Indicator]
    meaning: str


@cache
def entries() -> list[Entry]:
    found, section = [], ""
    for line in (
        files("conceptlearn.docs").joinpath("predicates.md").read_text("utf-8").splitlines()
    ):
        if line.startswith("## "):
            section = line[3:]
        elif line.startswith("| `"):
            _, first, meaning, _ = (
                cell.strip().replace("\\|", "|") for cell in _CELL_BORDER.split(line)
            )
            goals = re.findall(r"`([^`]+)`", first)
            found.append(
                Entry(
                    section,
                    goals,
                    list(filter(None, (indicator(read_term(g)) for g in goals))),
                    meaning,
                )
            )
    return found


def names() -> list[str]:
    return list(dict.fromkeys(name for entry in entries() for name, _ in entry.keys))


def help_lines(topic: Term | None = None) -> Iterator[str]:
    if topic is None:
        yield from _overview()
        return
    name = plain_text(topic.args[0] if is_struct(topic, "/", 2) else topic)
    matching = [entry for entry in entries() if any(key[0] == name for key in entry.keys)]
    if not matching and name not in MODULES:
        raise ConceptLearnError(
            f"there is no help on '{name}'.{near_miss(name, [*names(), *MODULES]) or ' Try help.'}"
        )
    for entry in matching:
        yield "   ".join(entry.goals)
        yield from textwrap.wrap(
            entry.meaning.replace("`", ""), 88, initial_indent="    ", subsequent_indent="    "
        )
    yield from learner_lines([name] if name in MODULES else [])


def _overview() -> Iterator[str]:
    sections: dict[str, dict[str, None]] = {}
    for entry in entries():
        sections.setdefault(entry.section, {}).update((name, None) for name, _ in entry.keys)
    for title, listed in (sections | {"Learners": dict.fromkeys(MODULES)}).items():
        yield from textwrap.wrap(f"{title}: {' '.join(listed)}", 88, subsequent_indent="    ")
    yield "Ask about any of them, as in help(covers)."
