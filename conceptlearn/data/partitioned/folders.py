"""A folder whose files are the parts of one table, as Spark, Dask and Hive write them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from conceptlearn.data.cells import Sheet, Text
from conceptlearn.data.options import TableOptions
from conceptlearn.data.partitioned.partitions import Partitions
from conceptlearn.data.readers import TABLE_FILE, read_sheets
from conceptlearn.errors import ConceptLearnError, Location, notify, plural
from conceptlearn.files import note_input, reason

HIVE_MISSING = "__HIVE_DEFAULT_PARTITION__"
# Dask, Hive and Hadoop number their parts, and may give them no suffix of a table.
_PART_FILE = re.compile(r"(?:[0-9][0-9_]*(?:\.part)?|part-[\w-]+)(?:\.gz)?")


def folder_of_parts(folder: Path, options: TableOptions) -> Partitions | None:
    """None if the files are tables of their own: they differ in columns, or one is named."""
    try:
        files = sorted(_table_files(folder), key=_in_natural_order)
    except OSError as error:
        raise ConceptLearnError(
            f"cannot read it: {reason(error)}.", Location(str(folder))
        ) from None
    tables = tuple(f"{path.name.partition('.')[0].casefold()}." for path in files)
    if options.keys or (options.target or "").casefold().startswith(tables):
        return None
    read = partial(_sheets, folder, options=options)
    is_flat = all(path.parent == folder for path in files)
    if is_flat and not _are_parts(files, options):
        return None
    for path in files:
        note_input(path)
    notify(f"{folder} is read as one table, in {plural(len(files), 'file')}.")
    return Partitions(str(folder), lambda: (sheet for path in files for sheet in read(path)))


def _table_files(folder: Path) -> Iterator[Path]:
    """Names that start with `_` are a writer's notes. Subfolders count if they are `KEY=VALUE`."""
    for path in folder.iterdir():
        if path.is_dir() and "=" in path.name:
            yield from _table_files(path)
        elif path.is_file() and path.stat().st_size and not path.name.startswith("_"):
            is_table = TABLE_FILE.fullmatch(path.name) or _PART_FILE.fullmatch(path.name)
            yield from [path] if is_table else []


def _in_natural_order(path: Path) -> list[int | str]:
    pieces = re.split(r"([0-9]+)", str(path))
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)]


def _are_parts(files: list[Path], options: TableOptions) -> bool:
    """Numbered files that share most of their columns are parts, of which one may be at fault."""
    if files and not all(TABLE_FILE.fullmatch(path.name) for path in files):
        return all(_PART_FILE.fullmatch(path.name) for path in files)
    if len(files) < 2:
        return False
    headers = (next(read_sheets(path, options)).columns.keys() for path in files)
    first, second = next(headers), next(headers)
    if len({re.sub(r"\d+", "0", path.name) for path in files}) == 1:
        return 2 * len(first & second) > len(first | second)
    return first == second and all(header == first for header in headers)


def _sheets(folder: Path, path: Path, options: TableOptions) -> Iterator[Sheet]:
    """The keys of the subfolders come first, so that the last column stays the last."""
    pairs = (unquote(name).split("=", 1) for name in path.relative_to(folder).parent.parts)
    keys = {key: None if value == HIVE_MISSING else value for key, value in pairs}
    for sheet in read_sheets(path, options):
        added = {key: partial(_constant, value, sheet.rows) for key, value in keys.items()}
        yield replace(sheet, columns={**added, **sheet.columns})


def _constant(value: str | None, rows: int) -> Text:
    import polars as pl

    return Text(pl.repeat(value, rows, dtype=pl.String, eager=True), repeats=True)
