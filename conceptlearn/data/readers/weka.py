"""Weka's ARFF, dense and sparse."""

import re

from conceptlearn.data.cells import Sheet
from conceptlearn.data.readers.header import Header, Row
from conceptlearn.data.readers.rows import sheet_of_rows
from conceptlearn.errors import ConceptLearnError, Location

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_BEFORE_COMMENT = re.compile(rf"""(?:{_QUOTED}|[^%'"])*+(?=%)""")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = rf"\s*+(?:{_QUOTED}|[^\s,{{}}]*+)\s*+"
_VALUES = re.compile(rf"\{{{_VALUE}(?:,{_VALUE})*+\}}")


def read_arff(text: str, name: str) -> Sheet:
    import arff

    lines = [_uncommented(line) for line in re.split("\r\n?|\n", text)]
    dates = {
        n for n, found in enumerate(filter(None, map(_ATTRIBUTE.match, lines))) if _is_date(found)
    }
    try:
        loaded = arff.load(_plain(line, Location(name, n)) for n, line in enumerate(lines, 1))
    except arff.ArffException as error:
        reason = re.sub(
            r",? (at|in) line -?\d+.*", "", error.message.replace("%d", "0"), flags=re.S
        )
        raise ConceptLearnError(
            f"this is not valid ARFF: {reason}.", Location(name, max(error.line, 0))
        ) from None
    except (ValueError, IndexError, TypeError, OverflowError):
        raise ConceptLearnError(
            "this is not valid ARFF. Check its header.", Location(name)
        ) from None
    filled = [number for number, line in enumerate(lines, 1) if line]
    rows = map(Row, filled[len(filled) - len(loaded["data"]) :], loaded["data"])
    attributes = loaded["attributes"]
    sheet = sheet_of_rows(rows, Header([title for title, _ in attributes], 0), name)
    return sheet.declaring(
        nominal=[
            title
            for n, (title, kind) in enumerate(attributes)
            if kind not in ("NUMERIC", "REAL") and n not in dates
        ]
    )


def _uncommented(line: str) -> str:
    """The library knows only comments that have a line to themselves."""
    found = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (found[0] if found else line).strip()


def _is_date(attribute: re.Match[str]) -> bool:
    return attribute[2].lower().startswith("date")


def _plain(line: str, location: Location) -> str:
    """A declaration in the form that the library reads as Weka does."""
    if not (found := _ATTRIBUTE.match(line)):
        return re.sub(r"^(@\w+)\t", r"\1 ", line) if line.startswith("@") else line
    title, kind = found.groups()
    if _is_date(found):  # It knows no dates. As text they are typed as in any other table.
        kind = "string"
    elif kind.lower() == "integer":  # It would cut off a fraction.
        kind = "numeric"
    elif kind.startswith("{") and not _VALUES.fullmatch(kind):  # It would take exponential time.
        message = "write the values as {a, b}, with quotes around one that holds a space."
        raise ConceptLearnError(f"this is not valid ARFF: {message}", location)
    return f"@attribute {title} {kind}"
