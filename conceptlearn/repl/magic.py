"""The `%%cl` cell magic, which `%load_ext conceptlearn` turns on."""

from typing import Any

from conceptlearn.api import KnowledgeBase
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.loading.programs import load_program
from conceptlearn.knowledge.loading.snapshots import Snapshot
from conceptlearn.logic.syntax import Source
from conceptlearn.repl.session import Session, complain

USAGE = "write %%cl, %%cl NAME to keep the knowledge base in NAME, or %%cl NAME from OTHER."


def run_cell(variables: dict[str, Any], line: str, cell: str) -> None:
    """A cell starts afresh, or from a copy of another's knowledge, so running it twice is safe."""
    bases = {key: value for key, value in variables.items() if isinstance(value, KnowledgeBase)}
    match line.split():
        case [*name, "from", other] if len(name) < 2 and other in bases:
            session = Session(Snapshot.of(bases[other].knowledge).restored())
        case [*name] if len(name) < 2:
            session = Session()
        case _:
            complain(USAGE)
            return
    try:
        load_program(session.knowledge, Source(cell, "cell"))
        session.run_agenda()
    except ConceptLearnError as error:
        complain(error)
    else:
        variables.update(dict.fromkeys(name, KnowledgeBase(session.knowledge)))
