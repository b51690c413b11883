"""Databases at a URL, through SQLAlchemy. No message from here has the password."""

import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import unquote, unquote_plus

from conceptlearn.data.cells import Sheet
from conceptlearn.data.databases.database import Database, ForeignKey
from conceptlearn.data.databases.embedded import open_file
from conceptlearn.data.databases.records import ROWS_AT_A_TIME, records_sheets
from conceptlearn.errors import ConceptLearnError, Location, without_password

_FORM = "postgresql://user:password@host/name"
# Other servers have no such statement. They too are sent only queries, which are rolled back.
_READ_ONLY = {
    "postgresql": "SET TRANSACTION READ ONLY",
    "oracle": "SET TRANSACTION READ ONLY",
    "mysql": "START TRANSACTION READ ONLY",
    "mariadb": "START TRANSACTION READ ONLY",
}
_PACKAGES = {"psycopg": "'psycopg[binary]'", "psycopg2": "psycopg2-binary", "MySQLdb": "pymysql"}
_SECRET_OPTION = re.compile(r"(?i)[?&;][^=&]*(?:pass|pwd|secret|token|key|connect)[^=&]*=([^&]+)")


def open_url(url: str) -> Database:
    name = without_password(url)
    scheme, _, rest = url.partition("://")
    if (engine := scheme.partition("+")[0].lower()) in ("sqlite", "duckdb"):
        path = unquote(rest.partition("?")[0].removeprefix("/"))
        if not os.path.isfile(path):
            message = f"there is no such file. Check the path, as in {engine}:///shop.db."
            raise ConceptLearnError(message, Location(name))
        return open_file(engine, Path(path))

    def read(table: str, whole: bool) -> Iterator[Sheet]:
        with _connection(url) as connection:
            from sqlalchemy import Text, quoted_name, select, sql, text

            columns: list[Any] = [text("*")]
            if connection.dialect.name == "postgresql" and types.get(table):
                columns = [sql.column(quoted_name(own, True)) for own in types[table]]
                columns = [
                    column if _is_plain(kind) else column.cast(Text).label(column.name)
                    for column, kind in zip(columns, types[table].values(), strict=True)
                ]
            query: Any = select(*columns).select_from(sql.table(quoted_name(table, True)))
            result = connection.execution_options(yield_per=ROWS_AT_A_TIME).execute(query)
            batches = result.partitions(ROWS_AT_A_TIME)
            header = list(map(str, result.keys()))  # A subclass of str would be no atom.
            yield from records_sheets(f"{name}, table {table}", header, batches, whole)

    with _connection(url) as connection, warnings.catch_warnings():
        from sqlalchemy import exc, inspect

        warnings.simplefilter("ignore", exc.SAWarning)  # About types that it does not know.
        inspector = inspect(connection)
        tables, views = sorted(inspector.get_table_names()), sorted(inspector.get_view_names())
        described = inspector.get_multi_columns().items()
        types = {table: {c["name"]: c["type"] for c in own} for (_, table), own in described}
        headers = {table: list(own) for table, own in types.items()}
        if connection.dialect.name in ("mysql", "mariadb"):
            # SQLAlchemy leaves their quoting in the names.
            headers = {table: [n.replace("``", "`") for n in own] for table, own in headers.items()}
        constraints = inspector.get_multi_pk_constraint().items()
        primary = {table: key["constrained_columns"] for (_, table), key in constraints}
        foreign = [
            ForeignKey(table, k["constrained_columns"], k["referred_table"], k["referred_columns"])
            for (_, table), keys in sorted(inspector.get_multi_foreign_keys().items())
            for k in keys
            if not k["referred_schema"]
        ]
    return Database(name, tables, read, views, headers, primary, foreign)


def _is_plain(kind: object) -> bool:
    """Any other type, such as JSON or an interval, is read as the text that SQL sees."""
    from sqlalchemy import Boolean, Date, DateTime, Float, Integer, Numeric

    kind = getattr(kind, "data_type", kind)  # That of a domain.
    return isinstance(kind, Boolean | Date | DateTime | Float | Integer | Numeric)


@contextmanager
def _connection(url: str) -> Iterator[Any]:
    engine = _engine(url)
    try:
        with engine.connect() as connection:
            if statement := _READ_ONLY.get(engine.dialect.name):
                connection.exec_driver_sql(statement)
            yield connection
    except ConceptLearnError, MemoryError:
        raise
    except Exception as error:  # Each driver has errors of its own, and not all are wrapped.
        cause = _without_secrets(str(getattr(error, "orig", None) or error), url)
        cause = cause.strip().partition("\n")[0].rstrip(".")
        message = f"cannot read this database: {cause}. Check the URL, and the user's rights."
        raise ConceptLearnError(message, Location(url)) from None
    finally:
        engine.dispose()


def _engine(url: str) -> Any:
    try:
        from sqlalchemy import NullPool, create_engine, exc
    except ImportError:
        message = "a database URL needs SQLAlchemy. Run: pip install 'conceptlearn[databases]'"
        raise ConceptLearnError(message, Location(url)) from None
    scheme, _, rest = url.partition("://")
    if "@" in rest.partition("?")[0].partition("@")[2]:
        # Part of the password would be taken for the host, and sent to a name server.
        message = "this URL has @ twice. In a name or a password, write @ as %40."
        raise ConceptLearnError(message, Location(url))
    try:
        return create_engine(f"{_with_driver(scheme.lower())}://{rest}", poolclass=NullPool)
    except ImportError as error:
        package = _PACKAGES.get(error.name or "", error.name or _PACKAGES["psycopg"])
        message = f"the driver for {scheme} is not installed. Run: pip install {package}"
    except exc.NoSuchModuleError:
        message = (
            f"'{scheme}' is no kind of database that SQLAlchemy knows here. Write a URL such as"
            f" {_FORM}, or download the file and give its path."
        )
    except exc.SQLAlchemyError, ValueError, TypeError:
        message = f"this is not a database URL. Write one such as {_FORM}."
    raise ConceptLearnError(message, Location(url))


def _with_driver(scheme: str) -> str:
    """Where the URL names no driver, one that is installed."""
    if scheme in ("postgres", "postgresql"):
        is_older = find_spec("psycopg2") and not find_spec("psycopg")
        return "postgresql+psycopg2" if is_older else "postgresql+psycopg"
    if scheme in ("mysql", "mariadb") and find_spec("pymysql"):
        return f"{scheme}+pymysql"
    return scheme


def _without_secrets(text: str, url: str) -> str:
    """A driver may quote the URL, or a part of it."""
    login = url.partition("://")[2].rpartition("@")[0]
    written = [login.partition(":")[2].partition("@")[0], *_SECRET_OPTION.findall(url)]
    forms = {form for own in written for form in (own, unquote(own), unquote_plus(own)) if form}
    for secret in sorted(forms, key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", text)
    return text
