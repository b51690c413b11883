"""The tasks of other systems, as sentences of a program: Popper's folders and Aleph's files."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from conceptlearn.errors import ConceptLearnError, Location, near_miss, notify
from conceptlearn.knowledge.loading.includes import read_program
from conceptlearn.logic.database import Database, describe
from conceptlearn.logic.syntax import Sentence, Source, as_sentence
from conceptlearn.logic.terms import Indicator, Struct, Term, arguments, indicator, struct

# Popper's bias is an answer set program, of which only these facts bear on our search.
_BIAS_FACT = re.compile(
    r"(?:^|(?<=\.))\s*(head_pred|body_pred|type|direction)\(([^.:]*)\)\s*\.", re.M
)
_COMMENT = re.compile(r"%\*.*?\*%|%[^\n]*", re.S)
_ALEPH_CONSTANT = re.compile(r"(?<=[(,])(\s*)#\s*(\w+)")
_ALEPH_SETTINGS = {"set", "noset", "determination", "modeh", "modeb", "mode", "commutative"}


def is_task(path: Path) -> bool:
    return (path / "exs.pl").is_file() or (path.suffix == ".b" and not path.is_dir())


def read_task(path: Path, database: Database, encoding: str | None = None) -> list[Sentence]:
    return list(
        _popper(path, database, encoding) if path.is_dir() else _aleph(path, database, encoding)
    )


def _read(source: Source, database: Database) -> list[Sentence]:
    return list(map(as_sentence, read_program(source, database)))


def _sentences(path: Path, database: Database, encoding: str | None) -> list[Sentence]:
    """A file that is absent or empty has none."""
    if (
        not path.exists()
        or not _COMMENT.sub("", (source := Source.from_file(path, encoding)).text).strip()
    ):
        return []
    return _read(source, database)


def _popper(folder: Path, database: Database, encoding: str | None) -> Iterator[Sentence]:
    if not (folder / "bk.pl").exists():
        notify(f"{folder} has no bk.pl, so there is no background knowledge.")
    yield from _sentences(folder / "bk.pl", database, encoding)
    examples = _read(Source.from_file(folder / "exs.pl", encoding), database)
    yield from examples
    first = next((own for own in examples if indicator(own.term) == ("pos", 1)), None)
    target = indicator(arguments(first.term)[0]) if first else None
    if first and target and target[1]:
        # A mode for the head narrows nothing, but says that a logic program is wanted.
        head = struct(target[0], *[struct("any", "term")] * target[1])
        yield first._replace(term=struct("mode", head))
    if (path := folder / "bias.pl").exists():
        yield from _popper_bias(Source.from_file(path, encoding), target)


def _popper_bias(source: Source, target: Indicator | None) -> Iterator[Sentence]:
    text = _COMMENT.sub(lambda comment: " " * len(comment[0]), source.text)
    declared: dict[tuple[str, str, int], list[str]] = {}
    predicates = []
    for found in _BIAS_FACT.finditer(text):
        name, *words = re.findall(r"\w+", found[2]) or [""]
        place = source.locate(found.start(1))
        if found[1] == "direction" and not set(words) <= {"in", "out"}:
            raise ConceptLearnError("write each direction as in or out.", place)
        if found[1] in ("type", "direction"):
            declared[found[1], name, len(words)] = words
        elif name[:1].islower() and len(words) == 1 and words[0].isdigit():
            if found[1] == "head_pred" and target and target != (name, int(words[0])):
                raise ConceptLearnError(
                    f"the examples are of {describe(target)}. Name that.", place
                )
            predicates.append((name, int(words[0]), found))
    for name, arity, found in predicates:
        types = declared.get(("type", name, arity))
        directions = declared.get(("direction", name, arity)) or [""] * arity
        signs = [{"in": "+", "out": "const"}.get(own, "any") for own in directions]
        mode = struct(
            "mode", struct(name, *map(struct, signs, types or ["term"] * arity, strict=False))
        )
        facts = [mode] if found[1] == "body_pred" else []
        facts += [struct("argument_types", struct(name, *types))] if types else []
        yield from (Sentence(fact, {}, source, *found.span(1)) for fact in facts if arity)
    uses = Counter(word for key, words in declared.items() if key[0] == "type" for word in words)
    for word in (word for word in uses if uses[word] == 1):
        if advice := near_miss(word, (other for other in uses if other != word)):
            notify(f"in {source.name}, only one argument has the type {word}.{advice}")
    if re.search(r":-|max_|enable_", text):
        notify(
            f"of {source.name}, the predicates, types and directions are used. Its limits and"
            " constraints are not: the search sets its own bounds."
        )


def _aleph(path: Path, database: Database, encoding: str | None) -> Iterator[Sentence]:
    original = Source.from_file(path, encoding)
    text = _ALEPH_CONSTANT.sub(r"\1const(\2)", original.text)
    sentences = _read(Source(text, original.name, path, encoding), database)
    goals = [(own, arguments(own.term)[0]) for own in sentences if _is_setting(own.term)]
    yield from (own for own in sentences if not _is_setting(own.term))
    determined = {
        arguments(goal)[1] for _, goal in goals if indicator(goal) == ("determination", 2)
    }
    moded = {indicator(arguments(goal)[-1]) for _, goal in goals if arguments(goal)}
    for sentence, goal in goals:
        match goal:
            case Struct("modeh" | "modeb" | "mode" as kind, (_, Struct(name, args))):
                if kind != "modeb" or not determined or struct("/", name, len(args)) in determined:
                    yield from (sentence._replace(term=own) for own in _aleph_mode(name, args))
            case Struct("determination", (_, Struct("/", (str(name), int(arity))))):
                if (name, arity) not in moded:
                    notify(f"{sentence.locate()}: {name}/{arity} has no modeb, so it is not used.")
    if not (positives := _sentences(path.with_suffix(".f"), database, encoding)):
        message = f"its positive examples belong in {path.with_suffix('.f').name}. Put it beside."
        raise ConceptLearnError(message, Location(str(path)))
    for sign, examples in (
        ("pos", positives),
        ("neg", _sentences(path.with_suffix(".n"), database, encoding)),
    ):
        yield from (own._replace(term=struct(sign, own.term)) for own in examples)


def _is_setting(term: Term) -> bool:
    return (
        indicator(term) == (":-", 1)
        and (indicator(arguments(term)[0]) or "?")[0] in _ALEPH_SETTINGS
    )


def _aleph_mode(name: str, args: tuple[Term, ...]) -> Iterator[Term]:
    """An argument that is a term of its own, such as `[+head|-tail]`, may be used in any way."""
    are_plain = [indicator(arg) in (("+", 1), ("-", 1), ("const", 1)) for arg in args]
    signed = (
        arg if plain else struct("any", "term") for arg, plain in zip(args, are_plain, strict=True)
    )
    yield struct("mode", struct(name, *signed))
    if all(are_plain):
        yield struct("argument_types", struct(name, *(arguments(arg)[0] for arg in args)))
