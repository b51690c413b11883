"""Several tables as one source: a folder, a SQLite or DuckDB file, or a database's URL."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from conceptlearn.data.options import TableOptions
from conceptlearn.errors import is_url

if TYPE_CHECKING:
    from conceptlearn.data.databases.database import Database


def is_database(source: Any) -> bool:
    if not isinstance(source, str | os.PathLike):
        return False
    return is_url(source) or os.path.isdir(source) or bool(_engine_of(Path(source)))


def open_database(source: Any, options: TableOptions) -> Database:
    """Only the names are read now. A table's rows are read when they are first needed."""
    if os.path.isdir(source):
        from conceptlearn.data.databases.folders import open_folder

        return open_folder(Path(source), options)
    from conceptlearn.data.databases.embedded import open_file
    from conceptlearn.data.databases.servers import open_url

    path = Path(source)
    database = open_url(source) if is_url(source) else open_file(_engine_of(path), path)
    return database.with_only(options.sheet) if options.sheet else database


def _engine_of(path: Path) -> str:
    """A file is told by its content. A pipe is left alone, as it can be read only once."""
    if not os.path.isfile(path):
        return ""
    try:
        with path.open("rb") as stream:
            start = stream.read(16)
    except OSError:
        return ""
    if start == b"SQLite format 3\0":
        return "sqlite"
    return "duckdb" if start[8:12] == b"DUCK" and start.endswith(b"\0") else ""
