"""Reading a file together with the files that it includes."""

from collections.abc import Iterator
from pathlib import Path

from conceptlearn.errors import ConceptLearnError, Location, ResourceError
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.syntax import Sentence, Source, read_clauses
from conceptlearn.logic.terms import String, Struct, Term

MAX_INCLUDE_DEPTH = 50


def read_program(source: Source) -> list[Sentence]:
    """The sentences, with each file's in place of the first directive that includes it."""
    chain = [source.path.resolve()] if source.path else []
    if not (sentences := list(_expanded(source, chain, set(chain)))):
        message = "there is nothing in this file. Start with examples, as in pos(obj(small, red))."
        raise ConceptLearnError(message, Location(source.name))
    return sentences


def named_path(sentence: Sentence, name: Term) -> Path:
    """A path that a directive gives, which is relative to the directive's file."""
    if type(name) not in (str, String):
        raise sentence.error("write the name of the file in quotes.", name)
    path = (sentence.source.path or Path("here")).parent / plain_text(name)
    if "\0" in str(path) or not path.is_file():
        raise sentence.error(f"there is no file {path}. Paths are relative to this file.", name)
    return path


def _expanded(source: Source, chain: list[Path], seen: set[Path]) -> Iterator[Sentence]:
    for sentence in read_clauses(source):
        match sentence.term:
            case Struct(":-", (Struct("include" | "ensure_loaded" | "consult", (name,)),)):
                yield from _included(sentence, named_path(sentence, name), chain, seen)
            case _:
                yield sentence


def _included(
    sentence: Sentence, path: Path, chain: list[Path], seen: set[Path]
) -> Iterator[Sentence]:
    if (resolved := path.resolve()) in chain:
        names = " -> ".join(link.name for link in [*chain[chain.index(resolved) :], path])
        raise sentence.error(f"these files include one another: {names}. Remove one include.")
    if len(chain) >= MAX_INCLUDE_DEPTH:
        raise ResourceError(f"includes may nest {MAX_INCLUDE_DEPTH} deep.", sentence.locate())
    if resolved not in seen:
        seen.add(resolved)
        yield from _expanded(
            Source.from_file(path, sentence.source.encoding), [*chain, resolved], seen
        )
