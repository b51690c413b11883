"""Reading and writing files."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from conceptlearn.errors import ConceptLearnError, Location, near_miss, notify

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_inputs: ContextVar[tuple[set[Path], ...]] = ContextVar("inputs", default=())


@contextmanager
def protecting(inputs: set[Path]) -> Iterator[None]:
    """Meanwhile, every file that is read joins these inputs, and no output replaces one."""
    token = _inputs.set((*_inputs.get(), inputs))
    try:
        yield
    finally:
        _inputs.reset(token)


def note_input(path: Path) -> None:
    for inputs in _inputs.get():
        inputs.add(path.absolute())


def read_bytes(path: Path) -> bytes:
    note_input(path)
    try:
        return path.read_bytes()
    except FileNotFoundError:
        names = (neighbour.name for neighbour in path.parent.glob("*"))
        advice = near_miss(path.name, names) or " Check the path."
        raise ConceptLearnError(f"there is no such file.{advice}", Location(str(path))) from None
    except (OSError, ValueError) as error:
        raise ConceptLearnError(f"cannot read it: {reason(error)}.", Location(str(path))) from None


def decode(content: bytes, name: str, encoding: str | None = None) -> str:
    from charset_normalizer import from_bytes

    # Tables are unlike prose, so the sample is too short to judge: the first that fits wins.
    tried = [encoding] if encoding else ENCODINGS
    match = from_bytes(content, 1, 1, 100, tried, preemptive_behaviour=False).best()
    if match is None or "\0" in (text := str(match)):
        what = f"{encoding} text" if encoding else "a text file"
        message = f"this is not {what}. Save it as UTF-8, or name its encoding with --encoding."
        raise ConceptLearnError(message, Location(name))
    if not encoding and match.encoding != "utf_8":
        notify(f"{name} is not UTF-8, and is read as {match.encoding}. --encoding names another.")
    return text


def check_output(path: Path) -> None:
    """Refuse a path that must not be written to."""
    with suppress(OSError):
        if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise ConceptLearnError("it is read-only. Choose another name.", Location(str(path)))
    for source in set[Path]().union(*_inputs.get()):
        with suppress(OSError, ValueError):
            if path.samefile(source):
                message = "this is an input file, which would be lost. Choose another name."
                raise ConceptLearnError(message, Location(str(path)))


def write_text(path: Path, text: str) -> None:
    try:
        write_bytes(path, text.encode())
    except UnicodeEncodeError as error:
        message = f"cannot write it: {text[error.start]!a} is not a character. Retype that name."
        raise ConceptLearnError(message, Location(str(path))) from None


def write_bytes(path: Path, content: bytes) -> None:
    """Write atomically: after a failure or an interrupt, the old file is whole."""
    check_output(path)
    target = path.resolve()
    draft = target.parent / f".{target.name}.{os.urandom(4).hex()}.tmp"
    try:
        try:
            with draft.open("xb") as stream:
                if target.is_file():
                    shutil.copymode(target, draft)
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists() and not target.is_file():
                raise OSError("it is not an ordinary file")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, UnicodeError) as error:
        message = f"cannot write it: {reason(error)}. Choose another path."
        raise ConceptLearnError(message, Location(str(path))) from None


def reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


def text_of_lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
