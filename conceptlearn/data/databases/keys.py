"""The keys that lead from a table: as the user declares them, as the schema does, or guessed."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from conceptlearn.data.aggregates import ColumnName, Link
from conceptlearn.data.databases.database import Database, own_spelling
from conceptlearn.data.databases.key_inference import KeyInference
from conceptlearn.errors import listing, notify

MAX_LINKS = 3


class Key(NamedTuple):
    """The link leads from a column to the one that it refers to."""

    link: Link
    origin: Literal["declared", "from the schema", "guessed"]

    def __str__(self) -> str:
        return f"{self.link.source}={self.link.target}"


def declared_key(database: Database, text: str) -> Key:
    ends = [part.strip() for part in text.split("=")]
    if len(ends) != 2 or not all("." in end for end in ends):
        raise database.error(f"'{text}' is not a key. Write one as orders.buyer=customers.id.")
    source, target = (database.columns_called(end, "the key names", ())[0] for end in ends)
    if source.table == target.table:
        raise database.error(
            f"the key {text} stays in one table, but a path never visits a table twice."
            " Make a view or a copy of the table, and link to that."
        )
    return Key(Link(source, target), "declared")


def find_keys(
    database: Database,
    start: str,
    tables: Sequence[str],
    declared: Sequence[Key],
    excluded: Collection[ColumnName],
    missing: Collection[str],
) -> list[Key]:
    """Those on the paths from a table. A column's declared key replaces any other."""
    overruled = {key.link.source for key in declared}
    stated = [key for key in _schema_keys(database, tables) if key.link.source not in overruled]
    known = [
        key
        for key in (*declared, *stated)
        if all(end not in excluded and end.table in tables for end in key.link)
    ]
    settled = overruled | referring_columns(database)
    inference = KeyInference(database, tables, excluded, settled, missing)
    found: dict[frozenset[ColumnName], Key] = {}
    reached, searched = [start], set[str]()
    for _ in range(MAX_LINKS):
        for table in [table for table in reached if table not in searched]:
            searched.add(table)
            own = [key for key in known if table in (end.table for end in key.link)]
            for key in (*own, *(Key(link, "guessed") for link in inference.keys_of(table))):
                found.setdefault(frozenset(key.link), key)
                reached += [end.table for end in key.link if end.table not in reached]
    return list(found.values())


def referring_columns(database: Database) -> set[ColumnName]:
    """Those of all the schema's foreign keys, whether or not they can be followed."""
    keys = database.foreign_keys
    return {ColumnName(key.table, column) for key in keys for column in key.columns}


def _schema_keys(database: Database, tables: Collection[str]) -> Iterator[Key]:
    for table, columns, parent, theirs in database.foreign_keys:
        if table == parent or table not in tables or parent not in tables or not theirs:
            continue
        if len(columns) > 1:
            notify(
                f"the key from {table} to {parent} has several columns ({listing(columns)}), and is"
                " not followed. If one of them is enough, declare it with --key."
            )
        elif column := own_spelling(theirs[0], database.columns(parent)):
            link = Link(ColumnName(table, columns[0]), ColumnName(parent, column))
            yield Key(link, "from the schema")
