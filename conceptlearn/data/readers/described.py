"""Formats that declare their attributes: Weka's ARFF, and C4.5's `.names` with `.data`."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from conceptlearn.data.cells import Cells, Sheet
from conceptlearn.data.frames import check_names
from conceptlearn.data.readers.delimited import read_rows
from conceptlearn.data.readers.header import Header, Row
from conceptlearn.data.readers.rows import sheet_of_rows
from conceptlearn.errors import ConceptLearnError, Location
from conceptlearn.files import decode, read_bytes

_ARFF_DATE = re.compile(r"""^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)date\b.*$""", re.I | re.M)
_ARFF_KEYWORD = re.compile(r"^(\s*@\w+)\t", re.M)
_C45_ENTRY = re.compile(r"(?<!\\)\.(?:\s|$)|\n(?=[^\n:,]+:)")
_C45_TYPES = re.compile(r"continuous|ignore|label|date|timestamp|discrete \d+|[^:]*,[^:]*|[^:\s]+")


def read_arff(text: str, name: str) -> Sheet:
    import arff

    # The library knows no dates. As text they are typed as in any other table.
    text = _ARFF_DATE.sub(r"\1string", _ARFF_KEYWORD.sub(r"\1 ", re.sub("\r\n?", "\n", text)))
    try:
        loaded = arff.loads(text)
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
    lines = [
        (n, line.strip())
        for n, line in enumerate(text.split("\n"), 1)
        if line.strip()[:1] not in ("", "%")
    ]
    rows = map(
        Row, (number for number, _ in lines[len(lines) - len(loaded["data"]) :]), loaded["data"]
    )
    sheet = sheet_of_rows(rows, Header([title for title, _ in loaded["attributes"]], 0), name)
    return _with_categories(
        sheet, [title for title, kind in loaded["attributes"] if isinstance(kind, list)]
    )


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
    if ":" in classes or not kinds or not all(_C45_TYPES.fullmatch(kind) for _, kind in kinds):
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
    return _with_categories(
        sheet, [t for t in kept if declared[t] not in ("continuous", "date", "timestamp")]
    )


def _with_categories(sheet: Sheet, names: Collection[str]) -> Sheet:
    def categorical(cells: Callable[[], Cells]) -> Cells:
        return replace(cells().distinct(), categorical=True)

    changed = {name: partial(categorical, sheet.columns[name]) for name in names}
    return replace(sheet, columns={**sheet.columns, **changed})
