"""Weka's ARFF, dense and sparse, and KEEL's variant of it."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache, partial
from importlib.resources import files
from operator import call
from typing import Any, NamedTuple

from lark import Lark, Token, UnexpectedToken

from conceptlearn.data.cells import Sheet
from conceptlearn.data.frames import check_width
from conceptlearn.data.readers.header import Header, Row
from conceptlearn.data.readers.rows import sheet_of_rows
from conceptlearn.data.schema import MISSING
from conceptlearn.errors import ConceptLearnError, Location, listing, notify, plural, suggestion

_MISSING_MARKS = ("?", "<null>")  # The second is KEEL's.
_PUNCTUATION = re.compile("""[%'"{}]""")
_ESCAPES = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_DATE_FIELDS = {"yy": "y", "MMM": "b", "MMMM": "B", "EEEE": "A"}
_DATE_FIELDS |= dict(zip("yMdDEHhmsSaZXz", "YmdjaHIMSfpzzZ", strict=True))
_TYPES = "numeric, integer, real, string, date, or values as in {a, b}"
# What to say of a header, by the first of these tokens that the parser would have taken.
_ADVICE = {
    "DATA": "expected @attribute or @data. Put @data above the rows, and % before a comment.",
    "RBRACE": "close the values with } on this line, and put quotes around one that holds % or {.",
    "LBRACE": f"give the attribute a type: {_TYPES}.",
    "_NEWLINE": "put quotes around a name that holds a brace.",
    "VALUE": "write a name and a type after @attribute.",
}


class _Attribute(NamedTuple):
    name: str
    kind: str
    # Gives the cell for a value as it is written.
    read: Callable[[str], object]
    # The cell that a sparse row leaves out.
    default: object


def read_arff(text: str, name: str) -> Sheet:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    *declarations, data = _parse(text, name)
    attributes = _attributes(declarations, name)
    if not (titles := [attribute.name for attribute in attributes]):
        raise _invalid("declare each column with @attribute.", Location(name, data.line))
    order = _keel_order(declarations, titles, name)
    rows = _rows(data, attributes, name)
    if order != sorted(order):
        rows = (Row(line, [cells[n] for n in order]) for line, cells in rows)
    sheet = sheet_of_rows(rows, Header([titles[n] for n in order], 0), name)
    nominal = [attribute.name for attribute in attributes if attribute.kind == "nominal"]
    numeric = [attribute.name for attribute in attributes if attribute.kind == "numeric"]
    return sheet.declaring(nominal, numeric)


@cache
def _parser() -> Lark:
    grammar = files("conceptlearn.grammars").joinpath("arff.lark").read_text("utf-8")
    return Lark(grammar, parser="lalr")


@cache
def _tokenizer() -> Callable[[str], list[str]]:
    """Splits a line into tokens, many times faster than the parser does."""
    value, comment = (_parser().get_terminal(name).pattern.value for name in ("VALUE", "COMMENT"))
    return re.compile(f"{value}|[{{}}]|{comment}").findall


def _parse(text: str, name: str) -> list[Any]:
    try:
        return _parser().parse(text.removesuffix("\n") + "\n").children
    except UnexpectedToken as error:
        advice = next(advice for token, advice in _ADVICE.items() if token in error.expected)
        raise _invalid(advice, Location(name, error.line)) from None


def _invalid(reason: str, location: Location | None = None) -> ConceptLearnError:
    return ConceptLearnError(f"this is not valid ARFF: {reason}", location)


def _attributes(declarations: list[Any], name: str) -> list[_Attribute]:
    attributes = dict[str, _Attribute]()
    for written, declared, rest in (d.children for d in declarations if d.data == "attribute"):
        title, location = _unquoted(written), Location(name, written.line)
        if title in attributes:
            raise _invalid(f"two columns are called '{title}'. Rename one.", location)
        attributes[title] = _attribute(title, declared, rest or "", location)
        check_width(len(attributes), location)
    return list(attributes.values())


def _attribute(title: str, declared: Any, rest: str, location: Location) -> _Attribute:
    if not isinstance(declared, Token):
        values = dict.fromkeys(map(_text, declared.children))
        read = cache(partial(_nominal, title, values))
        return _Attribute(title, "nominal", read, next(iter(values), MISSING))
    match _unquoted(declared).lower().partition("[")[0]:  # KEEL may write real[0, 1].
        case "numeric" | "integer" | "real":
            return _Attribute(title, "numeric", partial(_number, title), 0.0)
        case "string":
            return _Attribute(title, "nominal", _string, MISSING)
        case "date":
            read_date = cache(partial(_date, _date_pattern(rest)))
            return _Attribute(title, "date", read_date, datetime(1970, 1, 1))
        case "relational":
            message = f"relational attributes are not supported. Flatten '{title}' into columns."
            raise ConceptLearnError(message, location)
    advice = f"Write {_TYPES}. Put quotes around a name that holds a space."
    raise _invalid(f"'{_unquoted(declared)}' is not a type. {advice}", location)


def _keel_order(declarations: list[Any], titles: list[str], name: str) -> list[int]:
    """The positions of the attributes, with those of @inputs first and the target last."""
    roles = {_unquoted(v): d for d in declarations if d.data != "attribute" for v in d.children}
    inputs = {title for title, line in roles.items() if line.data == "inputs"}
    outputs = roles.keys() - inputs
    if unknown := min(outputs.difference(titles), default=None):
        message = f"the output '{unknown}' is not an attribute.{suggestion(unknown, titles)}"
        raise _invalid(message, Location(name, roles[unknown].children[0].line))
    ranks = [(title in outputs, title not in inputs) for title in titles]
    order = sorted(range(len(titles)), key=ranks.__getitem__)
    others = [titles[n] for n in order[:-1]]
    if kept := [title for title in others if title in outputs or (inputs and title not in inputs)]:
        notify(f"{name}: kept {listing(kept)}, though not in @inputs. --ignore drops columns.")
    return order


def _rows(data: Token, attributes: Sequence[_Attribute], name: str) -> Iterator[Row]:
    split = _tokenizer()
    readers = [attribute.read for attribute in attributes]
    defaults = [attribute.default for attribute in attributes]
    for number, line in enumerate(data[len("@data") :].split("\n"), data.line or 0):
        is_plain = line.isprintable() and not _PUNCTUATION.search(line)
        tokens = line.replace(",", " ").split() if is_plain else split(line)  # The first is faster.
        if tokens and tokens[-1][0] == "%":
            tokens.pop()
        if not tokens:
            continue
        try:
            cells = _cells(tokens, readers, defaults)
        except ConceptLearnError as error:
            raise ConceptLearnError(error.message, Location(name, number)) from None
        yield Row(number, cells)


def _cells(
    tokens: list[str], readers: Sequence[Callable[[str], object]], defaults: list[object]
) -> list[object]:
    is_sparse = tokens[0] == "{"
    ends_in_braces = len(tokens) > 3 and tokens[-1] == "}" and tokens[-3] == "{"
    if ends_in_braces and (is_sparse or len(tokens) == len(readers) + 3):
        message = f"instance weights are not supported. Remove {{{tokens[-2]}}} from the row."
        raise ConceptLearnError(message)
    if is_sparse:
        return _sparse_cells(tokens, readers, defaults)
    if len(tokens) != len(readers):
        raise _invalid(
            f"this row has {plural(len(tokens), 'value')}, and not {len(readers)}. Write ? for a"
            " missing value, and quote one that holds a space, comma, quote, brace or %."
        )
    return list(map(call, readers, tokens, strict=False))


def _sparse_cells(
    tokens: list[str], readers: Sequence[Callable[[str], object]], defaults: list[object]
) -> list[object]:
    if tokens[-1] != "}" or len(tokens) % 2:
        raise _invalid("write a sparse row as pairs of index and value, as in {0 red, 3 1.5}.")
    cells, seen = defaults.copy(), set[int]()
    for written, token in zip(tokens[1:-1:2], tokens[2::2], strict=True):
        index = int(written) if written.isdecimal() and len(written) < 10 else len(cells)
        if index >= len(cells) or index in seen:
            raise _invalid(f"bad index {written}. Use each of 0 to {len(cells) - 1} at most once.")
        seen.add(index)
        cells[index] = readers[index](token)
    return cells


def _unquoted(token: str) -> str:
    if (quote := token[0]) not in "'\"":
        return str(token)
    if "\\" not in token:
        return token[1:].removesuffix(quote)
    return re.sub(rf"\\([0-3]?[0-7]{{1,2}})|\\(.)|{quote}", _unescaped, token[1:])


def _unescaped(found: re.Match[str]) -> str:
    octal, character = found.groups("")
    return chr(int(octal, 8)) if octal else _ESCAPES.get(character, character)


def _text(token: str) -> str:
    """A question mark that is a value keeps its quotes, or it would be taken as missing."""
    text = _unquoted(token)
    return "'?'" if text == MISSING else text


def _string(token: str) -> str:
    if token in ("{", "}"):
        raise _invalid("put quotes around a value that holds a brace.")
    return MISSING if token == MISSING else _text(token)


def _nominal(title: str, values: dict[str, None], token: str) -> str:
    if (text := _string(token)) in values:
        return text
    if token in _MISSING_MARKS:
        return MISSING
    advice = suggestion(text, values) or " Add it there."
    raise _invalid(f"'{text}' is not among the values that '{title}' declares.{advice}")


def _number(title: str, token: str) -> float | str:
    try:
        return float(token)
    except ValueError:
        if token in _MISSING_MARKS:
            return MISSING
    text = _unquoted(token)
    with suppress(ValueError, OverflowError):  # Java also reads 1.5f, 2d and 0x1p-3.
        bare = re.sub(r"(?<=[\d.])[dDfF]$", "", text)
        return float.fromhex(bare) if "p" in bare.lower() else float(bare)
    raise _invalid(f"'{text}' is not a number, but '{title}' is numeric. Correct it, or write ?.")


def _date_pattern(rest: str) -> str:
    """A pattern without quotes goes on to a comment, a weight or the end of the line."""
    if rest.startswith(("'", '"')):
        return _unquoted(_tokenizer()(rest)[0])
    return re.split("[%{]", rest)[0].strip()


def _date(pattern: str, token: str) -> datetime | str:
    """Patterns are often loosely written, so ISO's spelling is taken where one does not fit."""
    text = _string(token)
    if not pattern or text in ("", MISSING):
        return text
    with suppress(ValueError, KeyError, re.error):
        return datetime.strptime(text, _strptime_format(pattern))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    message = f"cannot read '{text}' as {pattern}. Write it as in 2024-01-31 15:00:00."
    raise ConceptLearnError(message)


@cache
def _strptime_format(pattern: str) -> str:
    """From Java's, in which a run of one letter is a field, and quotes hold plain text."""

    def translated(found: re.Match[str]) -> str:
        literal, letter = found.groups()
        if letter is None:
            return literal or "'"
        return "%" + (_DATE_FIELDS.get(found[0]) or _DATE_FIELDS[letter])

    return re.sub(r"'([^']*)'|([A-Za-z])\2*", translated, pattern.replace("%", "%%"))
