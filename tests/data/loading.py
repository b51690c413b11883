"""Tables as plain Python values, and a clean one to compare with."""

import warnings

import conceptlearn as cl

CLEAN = """\
town,price,sold,buy
Zürich,1250.5,2024-01-15,yes
Köln,980.25,2024-02-03,no
New York,?,2023-11-28,yes
Köln,-12.5,2024-03-09,no
"""
EXPECTED = [
    ("town", "nominal", ["Zürich", "Köln", "New York", "Köln"]),
    ("price", "numeric", [1250.5, 980.25, "?", -12.5]),
    ("sold", "date", ["2024-01-15", "2024-02-03", "2023-11-28", "2024-03-09"]),
    ("buy", "nominal", ["yes", "no", "yes", "no"]),
]


def columns(source, **options):
    """The name, type and values of each column, with the target last."""
    table = cl.load(source, **options).knowledge.state.problem.table
    attributes = [*table.schema.attributes, table.schema.target]
    return [
        (attribute.name, attribute.kind.value, [attribute.term_of(cell) for cell in column])
        for attribute, column in zip(attributes, [*table.columns, table.labels], strict=True)
    ]


def with_notices(source, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", cl.Notice)
        found = columns(source, **options)
    return found, [str(notice.message) for notice in caught if notice.category is cl.Notice]


def one_column(cells):
    """A table whose column x has these cells, which bars part."""
    return "x;class\n" + "".join(f"{cell};p\n" for cell in cells.split("|"))
