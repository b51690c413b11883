"""The library predicates that are written as clauses."""

from functools import cache
from importlib.resources import files

from conceptlearn.logic.builtins import CORE, LIBRARY
from conceptlearn.logic.database import Database
from conceptlearn.logic.machine import Step
from conceptlearn.logic.syntax import Source, read_clauses
from conceptlearn.logic.terms import Indicator


@cache
def library_database() -> Database:
    """Library clauses call one another, whatever a program shadows."""
    database = Database(CORE, lambda: LIBRARY)
    text = files(__package__).joinpath("library.cl").read_text("utf-8")
    for sentence in read_clauses(Source(text, "library.cl")):
        database.add(sentence.term, origin=sentence)
    return database


@cache
def library_steps() -> dict[Indicator, Step]:
    procedures = library_database().procedures
    return {key: procedure.step for key, procedure in procedures.items() if procedure.defined}
