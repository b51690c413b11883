"""Excel and OpenDocument workbooks."""

import io

from conceptlearn.data.cells import Sheet
from conceptlearn.data.options import TableOptions
from conceptlearn.data.readers.delimited import HEAD_ROWS
from conceptlearn.data.readers.header import Row, find_header
from conceptlearn.data.readers.rows import sheet_of_rows
from conceptlearn.errors import ConceptLearnError, Location, listing, notify, suggestion


def read_workbook(content: bytes, name: str, options: TableOptions) -> Sheet:
    """Without a choice, the sheet with the most cells."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if options.sheet and options.sheet not in book.sheet_names:
            advice = suggestion(options.sheet, book.sheet_names)
            raise ConceptLearnError(f"there is no sheet '{options.sheet}'.{advice}", Location(name))
        sheets = [
            book.get_sheet_by_name(title, load_merged_cells=False)
            for title in ([options.sheet] if options.sheet else book.sheet_names)
        ]
        chosen = max(sheets, key=lambda sheet: sheet.height * sheet.width)
        rows = [
            Row(line, list(map(_cell, cells)))
            for line, cells in enumerate(chosen.to_python(skip_empty_area=False), 1)
        ]
    except (CalamineError, ValueError):
        raise ConceptLearnError(
            "this is not a workbook that can be read. Save it as xlsx or CSV.", Location(name)
        ) from None
    if others := [sheet.name for sheet in sheets if sheet is not chosen and sheet.height]:
        notify(
            f"{name}: read the sheet '{chosen.name}'. --sheet chooses another: {listing(others)}."
        )
    return sheet_of_rows(rows, find_header(rows[:HEAD_ROWS], name, options.header), name)


def _cell(cell: object) -> object:
    """To Python, TRUE and 1 are one value."""
    return str(cell).lower() if isinstance(cell, bool) else cell
