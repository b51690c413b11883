"""C4.5's `.names` with `.data`."""

import re
from dataclasses import replace
from pathlib import Path

from conceptlearn.data.cells import Sheet
from conceptlearn.data.frames import check_names
from conceptlearn.data.readers.delimited import read_rows
from conceptlearn.data.readers.header import Header
from conceptlearn.data.readers.rows import sheet_of_rows
from conceptlearn.errors import Location
from conceptlearn.files import decode, read_bytes

_C45_ENTRY = re.compile(r"(?<!\\)\.(?:\s|$)|\n(?=[^\n:,]+:)")
_C45_TYPES = re.compile(r"continuous|ignore|label|date|timestamp|discrete \d+|[^:]*,[^:]*|[^:\s]+")


def read_c45(path: Path, content: bytes) -> Sheet | None:
    """None unless a `.names` file in C4.5's form stands beside the data. Many hold only prose."""
    names = path.with_suffix(".names")
    if path.suffix.lower() not in (".data", ".test") or not names.is_file():
        return None
    text = re.sub(r"\|.*", "", decode(read_bytes(names), str(names)).replace("\r", "\n"))
    classes, *entries = [
        " ".join(entry.split()) for entry in _C45_ENTRY.split(text) if entry.strip()
    ] or [""]
    kinds = [
        (title.strip(), kind.strip()) for title, _, kind in (e.partition(":") for e in entries)
    ]
    are_declarations = all(title and _C45_TYPES.fullmatch(kind) for title, kind in kinds)
    if ":" in classes or not kinds or not are_declarations:
        return None
    check_names([title for title, _ in kinds], Location(str(names)))
    declared = dict(kinds)
    # C5.0 names the target among the attributes. C4.5 lists the classes, and they come last.
    target = classes if classes in declared else "class_" if "class" in declared else "class"
    declared.setdefault(target, classes)
    rows = read_rows(re.sub(rb"(?m)\|.*|\.[ \t]*(?=\r?$)", b"", content), ",", str(path))
    sheet = sheet_of_rows(rows, Header(list(declared), 0), str(path))
    kept = sorted(
        (title for title, kind in declared.items() if kind not in ("ignore", "label")),
        key=target.__eq__,
    )
    sheet = replace(sheet, columns={title: sheet.columns[title] for title in kept})
    return sheet.declaring(
        nominal=[t for t in kept if declared[t] not in ("continuous", "date", "timestamp")],
        numeric=[t for t in kept if declared[t] == "continuous"],
    )
