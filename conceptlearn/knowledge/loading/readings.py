"""The directive `reading`, in which a model says how its table was read."""

from typing import Any

from conceptlearn.data.labels import read_label
from conceptlearn.data.reading import EVERY_COLUMN, Reading
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.exceptions import need_list
from conceptlearn.logic.printing import brief, plain_text
from conceptlearn.logic.terms import Struct, Term, arguments, is_struct

_NOTATIONS = {"decimal": (".", ","), "dates": ("dmy", "mdy")}


def read_reading(options: Term, earlier: Reading) -> Reading:
    """It replaces the earlier one, but for the aggregates, which have their own directives."""
    parts: dict[str, Any] = {"table": earlier.table, "aggregates": earlier.aggregates}
    for option in need_list(options):
        match option:
            case Struct("missing" | "thousands" | "columns" as name, (items,)):
                names = (i.args[0] if is_struct(i, "ignore", 1) else i for i in need_list(items))
                parts[name] = tuple(map(plain_text, names))
            case Struct("decimal" | "dates" as name, (value,)):
                parts[name] = _notations(name, value)
            case Struct("labels", (items,)):
                parts["labels"] = tuple(map(read_label, need_list(items)))
            case Struct("rows_of", (str(table),)):
                parts["table"] = table
            case Struct("values", (items,)) if all(is_struct(i, "=", 2) for i in need_list(items)):
                from conceptlearn.knowledge.loading.aggregates import column_from

                pairs = map(arguments, need_list(items))
                parts["values"] = {column_from(name): tuple(need_list(own)) for name, own in pairs}
            case _:
                raise ConceptLearnError(
                    f"{brief(option)} is not an option of reading. Choose from missing, decimal,"
                    " thousands, dates, columns, labels, rows_of and values, as in"
                    " missing([9999])."
                )
    return Reading(**parts)


def _notations(name: str, value: Term) -> dict[str, str]:
    """One for every column, or a list of `Column-Notation`."""
    first, second = allowed = _NOTATIONS[name]
    if value in allowed:
        return {EVERY_COLUMN: str(value)}
    pairs = list(map(arguments, need_list(value))) if type(value) is Struct else [()]
    if any(len(pair) != 2 or pair[1] not in allowed for pair in pairs):
        raise ConceptLearnError(f"{name} is {brief(first)} or {brief(second)}, not {brief(value)}.")
    return {plain_text(column): str(notation) for column, notation in pairs}
