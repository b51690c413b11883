"""A folder in which each table file is a table."""

import re
from pathlib import Path

from conceptlearn.data.databases.database import Database
from conceptlearn.data.options import TableOptions
from conceptlearn.data.readers import read_sheet
from conceptlearn.errors import ConceptLearnError, Location
from conceptlearn.files import note_input, reason

# Names that start with a point or a tilde are hidden files, and the locks of spreadsheets.
_TABLE_FILE = re.compile(
    r"([^.~].*)\.(?:csv|tsv|tab|parquet|pq|arff|data|xls[xmb]?|ods)(?:\.gz)?", re.IGNORECASE
)


def open_folder(folder: Path, options: TableOptions) -> Database:
    place, paths = Location(str(folder)), dict[str, Path]()
    try:
        files = sorted(path for path in folder.iterdir() if path.is_file())
    except OSError as error:
        raise ConceptLearnError(f"cannot read it: {reason(error)}.", place) from None
    for path in files:
        if match := _TABLE_FILE.fullmatch(path.name):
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
    return Database(str(folder), list(paths), lambda table: read_sheet(paths[table], options))
