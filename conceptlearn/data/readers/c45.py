"""C4.5's `.names` with `.data`."""

import re
from dataclasses import replace
from pathlib import Path

from conceptlearn.data.cells import Sheet
from conceptlearn.data.frames import check_names
from conceptlearn.data.readers.delimited import read_delimited
from conceptlearn.errors import ConceptLearnError, Location
from conceptlearn.files import decode, read_bytes

_C45_ENTRY = re.compile(r"(?<!\\)\.(?:\s|$)|\n(?=[^\n:,]+:)")
_C45_TYPES = re.compile(r"continuous|ignore|label|date|timestamp|discrete \d+|[^:]*,[^:]*|[^:\s]+")
_ESCAPE = re.compile(r"\\(.)")
_COMMENT_OR_STOP = re.compile(r"(?m)(?<!\\)(?:\|.*|\.[ \t]*(?=\r?$))")
_ESCAPED_CELL = re.compile(r"(?m)(?:^|(?<=,)) *+(?!\")((?:[^,\n\\]*+\\.)+[^,\r\n]*)")


def read_c45(path: Path, content: bytes, encoding: str | None) -> Sheet | None:
    """None unless a `.names` file in C4.5's form stands beside the data. Many hold only prose."""
    names = path.with_suffix(".names")
    if path.suffix.lower() not in (".data", ".test") or not names.is_file():
        return None
    if not (declarations := _declarations(names, encoding)):
        return None
    declared, target = declarations
    text = _ESCAPED_CELL.sub(_quoted, _COMMENT_OR_STOP.sub("", content.decode()))
    sheet = read_delimited(text.encode(), str(path), names=list(declared))
    kept = [title for title, kind in declared.items() if kind not in ("ignore", "label")]
    kept.sort(key=lambda title: title == target)
    sheet = replace(sheet, columns={title: sheet.columns[title] for title in kept})
    return sheet.declaring(
        nominal=[t for t in kept if declared[t] not in ("continuous", "date", "timestamp")],
        numeric=[t for t in kept if declared[t] == "continuous"],
    )


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(r"\1", text).strip()


def _quoted(cell: re.Match[str]) -> str:
    return '"' + _unescaped(cell[1]).replace('"', '""') + '"'


def _declarations(names: Path, encoding: str | None) -> tuple[dict[str, str], str] | None:
    """The type of each column, and which is the target."""
    text = re.sub(
        r"(?<!\\)\|.*", "", decode(read_bytes(names), str(names), encoding).replace("\r", "\n")
    )
    entries = [" ".join(entry.split()) for entry in _C45_ENTRY.split(text) if entry.strip()]
    defined = [entry for entry in entries if re.match(r"[^:]+:=", entry)]
    entries = [entry for entry in entries if entry not in defined]
    parts = (re.split(r"(?<!\\):|$", entry, maxsplit=1) for entry in entries[1:])
    kinds = [(_unescaped(title), _ESCAPE.sub("_", kind).strip()) for title, kind in parts]
    are_declarations = all(title and _C45_TYPES.fullmatch(kind) for title, kind in kinds)
    if not kinds or not are_declarations or ":" in _ESCAPE.sub("", entries[0]):
        return None
    if defined:
        message = "attributes that are defined with := are not read. Remove them."
        raise ConceptLearnError(message, Location(str(names)))
    check_names([title for title, _ in kinds], Location(str(names)))
    declared, classes = dict(kinds), entries[0]
    # C5.0 names the target among the attributes. C4.5 lists the classes, and they come last.
    if classes in declared:
        return declared, classes
    target = "class_" if "class" in declared else "class"
    return declared | {target: classes}, target
