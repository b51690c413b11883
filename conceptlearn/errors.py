"""The errors and notices that users see: what happened, where, and what to do."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

EXCERPT_WIDTH = 100
# A URL that was taken for a path has lost one of its slashes.
_URL_START = r"([A-Za-z][\w+-]+://?)(.*)"


class Location(NamedTuple):
    """A place in a file. Lines and columns count from 1, and 0 means not known."""

    file: str
    line: int = 0
    column: int = 0
    text: str = ""

    def __str__(self) -> str:
        file = without_password(self.file)
        return ":".join([file, *(str(part) for part in (self.line, self.column) if part)])

    def excerpt(self) -> str:
        """The line, cut to a readable width, above a caret."""
        start = max(0, self.column - EXCERPT_WIDTH + 20)
        shown = self.text[start : start + EXCERPT_WIDTH].replace("\t", " ")
        return f"    {shown}\n    {' ' * (self.column - 1 - start)}^"


class ConceptLearnError(Exception):
    """The root of every error that bad input can cause."""

    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.location = location

    def __reduce__(self) -> tuple[type, tuple[str, Location | None]]:
        """From another process, an error arrives with its message, place and public class."""
        kind = ResourceError if isinstance(self, ResourceError) else ConceptLearnError
        return kind, (self.message, self.location)

    def __str__(self) -> str:
        if self.location is None:
            return harmless(self.message)
        excerpt = f"\n{self.location.excerpt()}" if self.location.text else ""
        return harmless(f"{self.location}: {self.message}{excerpt}")


class ResourceError(ConceptLearnError):
    """A stated limit of size, nesting or search was passed."""


class Notice(UserWarning):
    """Something that was decided for the user, who should know."""


_records = ContextVar[tuple[list[str], ...]]("records", default=())


@contextmanager
def recording(notices: list[str]) -> Iterator[None]:
    """Meanwhile, every new notice also joins this list."""
    with _records.set((*_records.get(), notices)):
        yield


def notify(message: str) -> None:
    for notices in _records.get():
        notices += [] if message in notices else [message]
    warnings.warn(harmless(message), Notice, stacklevel=2)


def harmless(text: str) -> str:
    """Replace the control characters with which text could drive a terminal."""
    return "".join(c if c.isprintable() or c in "\n\t" else "\ufffd" for c in text)


def is_url(source: object) -> bool:
    return isinstance(source, str) and bool(re.match(r"[A-Za-z][\w+-]+://", source))


def without_password(name: str) -> str:
    """A file's name as it is, or a URL without its login and its options."""
    if not (url := re.fullmatch(_URL_START, name, re.DOTALL)):
        return re.sub(r"(?<=\w):[^/\\]+@", ":***@", name)  # It may be a mistyped URL.
    login, _, place = url[2].rpartition("@")
    # After a question mark, the last @ may as well be part of an option such as password=.
    return url[1] + ("..." if re.search("[?;]", login) else re.split("[?;]", place)[0])


def listing(items: Iterable[object], most: int = 12) -> str:
    """Join items for a message, and count those that do not fit."""
    texts = [str(item) for item in items]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the nearest choice, or else all of them."""
    choices = list(choices)
    return near_miss(word, choices) or (f" Choose from: {listing(choices)}." if choices else "")


def near_miss(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the nearest choice, if one is near."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.7)
    return f" Did you mean '{by_folded[close[0]]}'?" if close else ""
