"""A `.cl` file from which to start work on a table."""

from collections.abc import Iterator
from dataclasses import fields, replace

from conceptlearn.data.nominal import cell_term
from conceptlearn.data.options import TableOptions
from conceptlearn.logic.terms import Term, make_list, struct
from conceptlearn.model.declaring import declaration_lines, fact, reading_lines
from conceptlearn.model.learner import Problem
from conceptlearn.model.saving import example_lines
from conceptlearn.registry import default_learner

# The declarations already say all that these would.
_DECLARED = ("target", "numeric", "labelled")


def starter_lines(problem: Problem, path: str | None, options: TableOptions) -> Iterator[str]:
    """`path` leads from the new file to the table. Without one, the examples are written out."""
    yield "% How the table was understood. Change a type, close a domain or add knowledge here."
    yield from declaration_lines(problem.table.schema)
    yield ""
    schema = problem.table.schema
    if not schema.reading.table:
        options = replace(options, ignore=tuple(schema.ignored))
    given = ((f.name, getattr(options, f.name)) for f in fields(options) if f.name not in _DECLARED)
    terms = [struct(name, _term(value)) for name, value in given if value not in (None, ())]
    if schema.reading.table:  # The declarations are about the examples' own table.
        terms += [struct("numeric", _term(options.numeric))] if options.numeric else []
        terms.insert(0, struct("target", f"{schema.reading.table}.{schema.target.name}"))
    if path:
        yield fact(struct("data", path, make_list(terms)), ":- ")
    else:
        yield from reading_lines(problem.table.schema)
        if options.positive:
            yield fact(struct("positive", _term(options.positive)))
        yield from example_lines(problem.table, range(len(problem.table)))
    yield ""
    yield fact(struct("learn", default_learner(problem)), "?- ")


def _term(value: object) -> Term:
    return make_list(value) if isinstance(value, tuple) else cell_term(value)
