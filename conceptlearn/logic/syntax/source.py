"""Program text, and places in it."""

import re
import unicodedata
from bisect import bisect_right
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from conceptlearn.errors import ConceptLearnError, Location
from conceptlearn.files import decode, read_bytes
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Indicator, Struct, Term, Var, indicator, is_struct


class ParseError(ConceptLearnError):
    """Text that is not in the language."""


class IncompleteInput(ParseError):
    """Text that ends in the middle of a clause."""


class Source:
    def __init__(
        self, text: str, name: str, path: Path | None = None, encoding: str | None = None
    ) -> None:
        self.text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))
        self.name = name
        self.path = path
        self.encoding = encoding

    @classmethod
    def from_file(cls, path: Path, encoding: str | None = None) -> Source:
        return cls(decode(read_bytes(path), str(path), encoding), str(path), path, encoding)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def rest_of_line(self, offset: int) -> str:
        end = self.text.find("\n", offset)
        return self.text[offset : end if end >= 0 else None]

    def locate(self, offset: int) -> Location:
        line = bisect_right(self._line_starts, offset)
        start = self._line_starts[line - 1]
        return Location(self.name, line, offset - start + 1, self.rest_of_line(start))


class Excerpt(Source):
    """Part of a source, whose errors are shown in the whole."""

    def __init__(self, whole: Source, start: int, end: int) -> None:
        super().__init__(whole.text[start:end], whole.name, whole.path, whole.encoding)
        self._whole, self._start = whole, start

    def locate(self, offset: int) -> Location:
        return self._whole.locate(self._start + offset)


class Sentence(NamedTuple):
    """A clause or directive as it was read."""

    term: Term
    names: dict[str, Var]
    source: Source
    start: int
    end: int

    @property
    def key(self) -> Indicator | None:
        """The predicate of its head."""
        term = self.term
        if type(term) is Struct and term.name != ":-":
            return term.name, len(term.args)
        return indicator(term.args[0] if is_struct(term, ":-", 2) else term)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def variable_names(self) -> dict[Var, str]:
        return {variable: name for name, variable in self.names.items()}

    def locate(self, part: Term | None = None, skip: int = 0) -> Location:
        """Where a part is written, passing over `skip` earlier ones. By default, the start."""
        if part is None:
            return self.source.locate(self.start)
        word = re.escape(show(part.name if type(part) is Struct else part))
        places = [m.start() for m in re.finditer(rf"(?<![\w.])'?{word}(?!\w)", self.text)]
        return self.source.locate(self.start + (places[skip:] or places or [0])[0])

    def error(self, message: str, part: Term | None = None, skip: int = 0) -> ConceptLearnError:
        return ConceptLearnError(message, self.locate(part, skip))
