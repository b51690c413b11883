"""A folder in which each table file is a table."""

from collections.abc import Iterator
from pathlib import Path

from conceptlearn.data.cells import Sheet
from conceptlearn.data.databases.database import Database
from conceptlearn.data.options import TableOptions
from conceptlearn.data.readers import TABLE_FILE, read_sheet, read_sheets
from conceptlearn.errors import ConceptLearnError, Location
from conceptlearn.files import note_input, reason


def open_folder(folder: Path, options: TableOptions) -> Database:
    place, paths = Location(str(folder)), dict[str, Path]()
    try:
        files = sorted(path for path in folder.iterdir() if path.is_file())
    except OSError as error:
        raise ConceptLearnError(f"cannot read it: {reason(error)}.", place) from None
    for path in files:
        if match := TABLE_FILE.fullmatch(path.name):
            if (other := paths.setdefault(match[1], path)) != path:
                message = f"{other.name} and {path.name} are both the table {match[1]}. Move one."
                raise ConceptLearnError(message, place)
            note_input(path)
    if not paths:
        message = (
            "this folder has no tables, such as .csv or .parquet files, and no exs.pl as Popper's"
            " tasks do. Name another, or the .b file of a task for Aleph."
        )
        raise ConceptLearnError(message, place)

    def read(table: str, whole: bool) -> Iterator[Sheet]:
        path = paths[table]
        return iter([read_sheet(path, options)]) if whole else read_sheets(path, options)

    return Database(str(folder), list(paths), read)
