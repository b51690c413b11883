"""The SQL templates that read a cell in each dialect. In a template, `@` is the operand."""

from dataclasses import dataclass, replace
from itertools import accumulate

from sqlglot import Dialects

from conceptlearn.errors import ConceptLearnError, suggestion


def fill(template: str, operand: str) -> str:
    """Put the operand in a template. An `@` in the operand, such as a user's text, is kept."""
    return template.replace("@", operand)


# From the last day of February in the year 0.
_DAYS_TO_1970 = 719_469
_DIGITS = "0123456789"
_PADDING = "' \t\u00a0'"
_NUMBER = "'^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$'"
_TIME = "[0-9]{1,2}:[0-9]{2}(:[0-9]{2}([.][0-9]+)?)?"
_ZONE = "Z| UTC| ?[-+][0-9]{2}(:?[0-9]{2}){0,2}"
_ISO = f"'^[0-9]{{4}}-[0-9]{{1,2}}-[0-9]{{1,2}}([T ]{_TIME}({_ZONE})?)?$'"
_YEAR_LAST = "^([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4}),?"

# Without regular expressions, a number is known by what is left when its parts are trimmed off.
_EXPONENT_MARK = (
    f"RTRIM(LTRIM(LTRIM(LTRIM(LTRIM(LOWER(@), '+-'), '{_DIGITS}'), '.'), '{_DIGITS}'), '{_DIGITS}')"
)
# ISO times sort as text. Without their last zeros, long and short forms of one time are equal.
_SORTABLE = "RTRIM(REPLACE(@, 'T', ' '), '0:. +ZUC')"
_SQLITE_ZONE = f"REPLACE(LTRIM(SUBSTR(@, 17), '{_DIGITS}:. '), ':', '')"
_SQLITE_OFFSET = f"PRINTF('%+06.2f', SUBSTR({_SQLITE_ZONE} || '00', 1, 5) / 100.0)"
# The seconds are kept from SQLite's own reader, which rounds 23:59:59.9999 up to the next day.
_SQLITE_MINUTE = f"SUBSTR(@ || ' 00:00', 1, 16) || REPLACE({_SQLITE_OFFSET}, '.', ':')"
_SQLITE_IN_UTC = f"STRFTIME('%Y-%m-%d %H:%M', {_SQLITE_MINUTE})"
_SQLITE_SECONDS = (
    f"SUBSTR(@, 17, LENGTH(SUBSTR(@, 17)) - LENGTH(LTRIM(SUBSTR(@, 17), '{_DIGITS}:.')))"
)
_MYSQL_CLOCK = "CAST(REPLACE(REGEXP_SUBSTR(@, '^[-0-9]+([T ][0-9:.]+)?'), 'T', ' ') AS DATETIME(6))"
_MYSQL_OFFSET = (
    "INSERT(RPAD(REPLACE(REGEXP_SUBSTR(@, '[-+][0-9:]+$'), ':', ''), 5, '0'), 4, 0, ':')"
)
_TSQL_TIMESTAMP = "TRY_CAST(REPLACE(@, ' UTC', '') AS DATETIMEOFFSET)"


def _portable_iso_template(day_first: bool) -> str:
    """`5/1/2024 9:30` as ISO text, with only the functions that every engine has."""

    def two_digits(text: str) -> str:
        digits = f"RTRIM(SUBSTR({text}, 1, 2), '-/.')"
        return f"SUBSTR('0' || {digits}, LENGTH({digits}))"

    from_second = f"SUBSTR(LTRIM(@, '{_DIGITS}'), 2)"
    from_year = fill(from_second, from_second)
    day, month = ("@", from_second) if day_first else (from_second, "@")
    time = f"LTRIM(SUBSTR({from_year}, 5), 'T, ')"
    gap = "CASE WHEN @ LIKE '% _:%' THEN ' 0' ELSE ' ' END"
    parts = [f"SUBSTR({from_year}, 1, 4)", "'-'", two_digits(month), "'-'", two_digits(day)]
    return f"RTRIM({' || '.join([*parts, gap, time])})"


def _portable_day_number_template(text: str) -> str:
    """ISO text as days since 1970, by arithmetic, as the engines share no function of dates.

    Years are counted from March, so that a leap day is the last of its year.
    """
    year_and_month = f"CAST(REPLACE(SUBSTR({text}, 1, 7), '-', '') AS DOUBLE PRECISION)"
    years = f"FLOOR(365.25 * FLOOR(({year_and_month} - 3) / 100))"
    skipped_leap_days = f"CEILING(0.75 * FLOOR(({year_and_month} - 3) / 10000))"
    starts = accumulate([0, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 31])
    cases = (f"WHEN '{(n + 2) % 12 + 1:02}' THEN {start}" for n, start in enumerate(starts))
    months = f"CASE SUBSTR({text}, 6, 2) {' '.join(cases)} END"
    day = f"CAST(SUBSTR({text} || '0', 9, 2) AS DOUBLE PRECISION)"
    return f"{years} - {skipped_leap_days} + {months} + {day} - {_DAYS_TO_1970}"


def _mysql_iso_template(form: str) -> str:
    timestamp = f"STR_TO_DATE(@, '{form}%.%Y%. %H:%i:%s.%f')"
    return (
        f"CASE WHEN @ REGEXP '{_YEAR_LAST}( {_TIME})?$' THEN CAST({timestamp} AS CHAR) ELSE '' END"
    )


@dataclass(frozen=True)
class DialectTraits:
    """One dialect's templates. The defaults run on SQLite, DuckDB and PostgreSQL alike."""

    # Any cell as text, that text without its padding, and text that is compared exactly.
    text: str = "CAST(@ AS VARCHAR)"
    trimmed: str = f"TRIM(@, {_PADDING})"
    exact: str = "@"
    # Whether a cell is text and not typed. Empty where there is no way to ask.
    is_text: str = ""
    blanks: tuple[str, ...] = ("", "?")
    nans: tuple[str, ...] = ("nan", "-nan")

    # Whether text is a number. This must never raise an error.
    is_number: str = (
        f"{_EXPONENT_MARK} IN ('', 'e', 'e+', 'e-')"
        " AND TRIM(@, '+-.eE') = TRIM(@, '+-.') AND TRIM(@, '+-.') <> ''"
    )
    number: str = "CAST(@ AS DOUBLE PRECISION)"

    # A cell as text, where `text` would not give a typed date in ISO's order.
    date_text: str = ""
    # Whether text is an ISO time that can be read. This must never raise an error.
    is_iso: str = (
        f"@ LIKE '____-__-__%' AND LTRIM(SUBSTR(@, 1, 10), '-{_DIGITS}') = ''"
        " AND SUBSTR(@, 6, 5) BETWEEN '01-01' AND '12-31' AND @ NOT LIKE '____-__-____:%'"
        f" AND LTRIM(SUBSTR({_SORTABLE}, 11), ' :.{_DIGITS}') = ''"
    )
    # ISO text as something to compare: in UTC, with an offset, and as a rule's bound.
    timestamp: str = _SORTABLE
    zoned_timestamp: str = ""
    bound: str = "RTRIM(@, '0:. ')"
    typed_timestamp: str = "@"
    typed_bound: str = "@"
    # A timestamp as whole days since 1970. One that is text may have lost the 0 of its day.
    day_number: str = _portable_day_number_template(text)
    # The same for a typed timestamp, where that differs.
    typed_day_number: str = ""
    # Text with the year last as ISO text.
    dmy: str = _portable_iso_template(day_first=True)
    mdy: str = _portable_iso_template(day_first=False)
    # What cannot be done with times, and what to do about it.
    time_limitation: str = (
        "a time with an offset from UTC gives NULL. Name the database with --dialect, or keep"
        " times and the session's time zone in UTC"
    )

    # The function for the largest of its arguments. Empty where the engines do not share one.
    greatest: str = ""
    logarithm: str = "LN"
    # A float as the nearest whole number.
    rounded: str = "ROUND(@)"
    has_booleans: bool = True
    string_prefix: str = ""
    # Whether `${name}` is replaced even inside a string, before the statement is parsed.
    substitutes_variables: bool = False
    # Whether the templates are in standard SQL, for sqlglot to translate.
    is_translated: bool = False


_STANDARD = DialectTraits()
_SQLITE = DialectTraits(
    greatest="MAX",
    text="CAST(@ AS TEXT)",
    trimmed="TRIM(@, CHAR(32, 9, 10, 13, 160))",
    is_text="TYPEOF(@) = 'text'",
    nans=("nan",),
    # The comparison turns its right side into a number only if all of it is one.
    is_number="CAST(@ AS REAL) = @",
    number="CAST(@ AS REAL)",
    is_iso=(
        f"DATE(SUBSTR(@, 1, 10), '+0 days') IS SUBSTR(@, 1, 10) AND {_SQLITE_IN_UTC} IS NOT NULL"
        f" AND RTRIM({_SQLITE_ZONE}, '{_DIGITS}') IN ('', 'Z', 'UTC', '+', '-')"
    ),
    zoned_timestamp=f"RTRIM({_SQLITE_IN_UTC} || {_SQLITE_SECONDS}, '0:. ')",
    day_number="JULIANDAY(SUBSTR(@ || '0', 1, 10)) - JULIANDAY('1970-01-01')",
    time_limitation="",
)
_POSTGRES = DialectTraits(
    greatest="GREATEST",
    text="CAST(@ AS TEXT)",
    trimmed=r"BTRIM(@, E' \t\n\r\u00a0')",
    is_text="CAST(PG_TYPEOF(@) AS TEXT) ~ 'text|char'",
    nans=("nan",),
    is_number=f"@ ~ {_NUMBER}",
    date_text="TO_JSON(@) #>> '{}'",
    is_iso=f"@ ~ {_ISO}",
    timestamp="CAST(@ AS TIMESTAMP)",
    zoned_timestamp="CAST(@ AS TIMESTAMPTZ) AT TIME ZONE 'UTC'",
    bound="TIMESTAMP @",
    # Unlike a comparison of times, this does not depend on the session's time zone.
    typed_timestamp="EXTRACT(EPOCH FROM @)",
    typed_bound="EXTRACT(EPOCH FROM TIMESTAMP @)",
    day_number="CAST(@ AS DATE) - DATE '1970-01-01'",
    typed_day_number="FLOOR(@ / 86400)",
    dmy=rf"REGEXP_REPLACE(@, '{_YEAR_LAST}', '\3-\2-\1')",
    mdy=rf"REGEXP_REPLACE(@, '{_YEAR_LAST}', '\3-\1-\2')",
    time_limitation="",
)
# DuckDB reads a zone only after seconds, and only without a space before it.
_DUCKDB_TIME = r"REGEXP_REPLACE(@, '([T ]\d+:\d+)([-+Z ])', '\1:00\2')"
_DUCKDB = replace(
    _POSTGRES,
    trimmed=r"TRIM(@, E' \t\n\r' || CHR(160))",
    is_text="TYPEOF(@) SIMILAR TO 'VARCHAR|ENUM.*'",
    nans=_STANDARD.nans,
    is_number=f"REGEXP_MATCHES(@, {_NUMBER})",
    date_text="",
    is_iso=f"REGEXP_MATCHES(@, {_ISO})",
    timestamp="CAST(RTRIM(@, 'Z UTC') AS TIMESTAMP)",
    zoned_timestamp=fill(
        _POSTGRES.zoned_timestamp, rf"REGEXP_REPLACE({_DUCKDB_TIME}, ' ([-+])', '\1')"
    ),
)
_MYSQL = DialectTraits(
    greatest="GREATEST",
    text="CONVERT(@ USING utf8mb4) COLLATE utf8mb4_bin",
    trimmed="REGEXP_REPLACE(@, '^[[:space:]]+|[[:space:]]+$', '')",
    exact="CONVERT(@ USING utf8mb4) COLLATE utf8mb4_bin",
    is_text="CHARSET(@) <> 'binary'",
    nans=("nan",),
    is_number=f"@ REGEXP {_NUMBER}",
    number="CAST(@ AS DOUBLE)",
    # Adding nothing turns `0000-00-00` and other impossible dates into NULL.
    is_iso=f"@ REGEXP {_ISO} AND {_MYSQL_CLOCK} + INTERVAL 0 DAY IS NOT NULL",
    timestamp=_MYSQL_CLOCK,
    zoned_timestamp=f"{_MYSQL_CLOCK} - INTERVAL {_MYSQL_OFFSET} HOUR_MINUTE",
    bound="CAST(@ AS DATETIME(6))",
    day_number="DATEDIFF(@, '1970-01-01')",
    dmy=_mysql_iso_template("%d%.%m"),
    mdy=_mysql_iso_template("%m%.%d"),
    time_limitation=(
        "a TIMESTAMP, unlike a DATETIME or text, is read in the session's time zone."
        " For those, first SET time_zone = '+00:00'"
    ),
)
_TSQL = DialectTraits(
    text="CONVERT(NVARCHAR(4000), @, 126) COLLATE Latin1_General_100_BIN2",
    trimmed="TRIM(NCHAR(32) + NCHAR(9) + NCHAR(10) + NCHAR(13) + NCHAR(160) FROM @)",
    exact="CAST(@ AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2",
    # '00' takes the column's type, and keeps both zeros only as text.
    is_text="CAST(COALESCE(NULLIF(@, @), '00') AS NVARCHAR(40)) = '00'",
    nans=("nan",),
    is_number="@ LIKE '%[0-9]%' AND TRY_CAST(@ AS FLOAT) IS NOT NULL",
    number="TRY_CAST(@ AS FLOAT)",
    is_iso=f"@ LIKE '____-__-__%' AND {_TSQL_TIMESTAMP} IS NOT NULL",
    timestamp=_TSQL_TIMESTAMP,
    bound="CAST(@ AS DATETIMEOFFSET)",
    typed_bound="CAST(@ AS DATETIMEOFFSET)",
    day_number="DATEDIFF(DAY, '1970-01-01', SWITCHOFFSET(CAST(@ AS DATETIMEOFFSET), '+00:00'))",
    dmy="COALESCE(CONVERT(NVARCHAR(40), TRY_CONVERT(DATETIME2, @, 103), 126), '')",
    mdy="COALESCE(CONVERT(NVARCHAR(40), TRY_CONVERT(DATETIME2, @, 101), 126), '')",
    time_limitation=(
        "text with an offset such as +02 or +0200, or with a T but no seconds, may give NULL."
        " Write it as 2024-01-15T10:30:00+02:00"
    ),
    logarithm="LOG",
    rounded="ROUND(@, 0)",
    has_booleans=False,
    string_prefix="N",
)
_TRANSLATED = DialectTraits(
    is_number=f"REGEXP_LIKE(@, {_NUMBER})",
    is_iso=(
        "REGEXP_LIKE(@, '^[0-9]{4}-(0[1-9]|1[0-2])-[0-3][0-9]"
        "([T ][0-9]{2}:[0-9:.]+(Z| UTC| ?[+]00[0:]*)?)?$')"
    ),
    time_limitation=(
        "times are compared as ISO text, and one with an offset from UTC gives NULL. Keep times"
        " in UTC, and have the session print them in UTC and in ISO's order"
    ),
    greatest="GREATEST",
    is_translated=True,
)
_SPARK = replace(
    _TRANSLATED,
    trimmed="TRIM(@, ' \t\n\r\u00a0')",
    is_text="TYPEOF(@) = 'string'",
    is_iso=f"{_TRANSLATED.is_iso} AND TRY_CAST(@ AS TIMESTAMP) IS NOT NULL",
    # Beside a DATE, bare text would be read as a date, and lose its time.
    typed_bound="CAST(@ AS TIMESTAMP)",
    substitutes_variables=True,
)
_TRAITS = {
    "sqlite": _SQLITE,
    "duckdb": _DUCKDB,
    "postgres": _POSTGRES,
    "mysql": _MYSQL,
    "tsql": _TSQL,
    "fabric": _TSQL,
    "snowflake": replace(_TRANSLATED, is_text="TYPEOF(TO_VARIANT(@)) = 'VARCHAR'"),
    "spark": _SPARK,
    "databricks": _SPARK,
    # Oracle's empty text is NULL, and its TRIM takes only one character.
    "oracle": replace(
        _TRANSLATED,
        text="CAST(@ AS VARCHAR(4000))",
        trimmed=f"LTRIM(RTRIM(@, {_PADDING}), {_PADDING})",
        blanks=("?",),
        day_number=_portable_day_number_template("CAST(@ AS VARCHAR(4000))"),
    ),
}


def traits_of(dialect: str | None) -> DialectTraits:
    if not dialect:
        return _STANDARD
    known = [member.value for member in Dialects if member.value]
    if dialect not in known:
        raise ConceptLearnError(f"'{dialect}' is not a dialect of SQL.{suggestion(dialect, known)}")
    return _TRAITS.get(dialect, _TRANSLATED)
