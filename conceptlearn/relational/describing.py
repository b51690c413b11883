"""How the background knowledge was understood: the types of arguments, and the modes of rules."""

import math
from collections.abc import Iterator

from conceptlearn.data.table import Table
from conceptlearn.errors import listing, plural
from conceptlearn.logic.printing import brief
from conceptlearn.model.background import Background
from conceptlearn.model.grid import aligned
from conceptlearn.relational.clock import Clock
from conceptlearn.relational.lookups import FactLookup
from conceptlearn.relational.relations import Relations

VALUES_SHOWN = 4


def background_lines(table: Table, background: Background) -> Iterator[str]:
    examples = [table.instance(row) for row in range(len(table))]
    key = table.schema.name, table.schema.arity
    relations = Relations(key, examples, background, Clock(math.inf))
    names: dict[int, str] = {}

    def name(kind: int) -> str:
        return names.setdefault(kind, f"t{len(names) + 1}")

    rows = {f"{brief(key[0])}({', '.join(map(name, relations.head_types))})": "to be learned"}
    for lookup in (own for own in relations.lookups if own.is_goal):
        args, how = list(map(name, lookup.types)), "called on demand"
        if isinstance(lookup, FactLookup):
            how = plural(len(lookup.rows), "fact")
        else:
            args = [("+" if n in lookup.inputs else "-") + arg for n, arg in enumerate(args)]
        rows[f"{brief(lookup.name)}({', '.join(args)})"] = how
    yield "Predicates, with the types that were inferred:"
    yield from aligned(list(map(list, rows.items())), indent="  ")
    yield "Types, which argument_types/1 can overrule:"
    types = []
    for kind, own in names.items():
        values = sorted(relations.types.values[kind])
        noun = "id" if kind in relations.types.ids else "value"
        shown = (brief(relations.constants.terms[n], 20) for n in values[:VALUES_SHOWN])
        types.append([own, plural(len(values), noun), listing(shown)])
    yield from aligned(types, indent="  ")
