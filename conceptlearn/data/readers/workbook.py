"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Sequence
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

from conceptlearn.data.cells import Sheet
from conceptlearn.data.options import TableOptions
from conceptlearn.data.readers.header import HEAD_ROWS, Row, find_header
from conceptlearn.data.readers.rows import sheet_of_rows
from conceptlearn.errors import ConceptLearnError, Location, listing, notify, suggestion


def read_workbook(content: bytes, name: str, options: TableOptions) -> Sheet:
    try:
        sheet = _chosen(CalamineWorkbook.from_filelike(io.BytesIO(content)), name, options.sheet)
        grid: Sequence[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except CalamineError, ValueError:
        message = "this is not a workbook that can be read. Save it as xlsx or CSV."
        raise ConceptLearnError(message, Location(name)) from None
    rows = [Row(line, list(map(_cell, cells))) for line, cells in enumerate(grid, 1)]
    table = sheet_of_rows(rows, find_header(rows[:HEAD_ROWS], name, options.header), name)
    columns = zip(*grid, strict=True) if table.rows > 1 else ()
    lone = (cells[0] for cells in (list(filter(_is_filled, c)) for c in columns) if len(cells) == 1)
    if empty := listing(f"'{title}'" for title in lone if title in table.columns):
        notify(f"{name}: nothing stands under {empty}. If formulas do, open the file and save it.")
    return table


def _chosen(book: CalamineWorkbook, name: str, wanted: str | None) -> CalamineSheet:
    """Without a choice, the visible sheet with the most cells."""
    if wanted and wanted not in book.sheet_names:
        message = f"there is no sheet '{wanted}'.{suggestion(wanted, book.sheet_names)}"
        raise ConceptLearnError(message, Location(name))
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    titles = [wanted] if wanted else visible
    sheets = [book.get_sheet_by_name(title, load_merged_cells=False) for title in titles]
    chosen = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    if others := listing(sheet.name for sheet in sheets if sheet is not chosen and sheet.height):
        notify(f"{name}: read the sheet '{chosen.name}'. --sheet chooses another: {others}.")
    return chosen


def _is_filled(cell: object) -> bool:
    return cell != ""


def _cell(cell: object) -> object:
    if isinstance(cell, CellError):
        return cell.value
    return str(cell).lower() if isinstance(cell, bool) else cell  # To Python, TRUE is 1.
