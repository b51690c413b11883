"""Reading and writing files."""

import os
import shutil
from pathlib import Path

from conceptlearn.errors import ConceptLearnError, Location, near_miss

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        names = (neighbour.name for neighbour in path.parent.glob("*"))
        advice = near_miss(path.name, names) or " Check the path."
        raise ConceptLearnError(f"there is no such file.{advice}", Location(str(path))) from None
    except (OSError, ValueError) as error:
        raise ConceptLearnError(f"cannot read it: {_reason(error)}.", Location(str(path))) from None


def decode(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # Any of the three encodings that decodes will do, however unlike prose the text is.
    match = from_bytes(
        content, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False
    ).best()
    if match is None:
        raise ConceptLearnError("this is not a text file. Save it as UTF-8.", Location(name))
    return str(match)


def write_text(path: Path, text: str) -> None:
    """Write atomically: after a failure or an interrupt, the old file is whole."""
    target = path.resolve()
    draft = target.parent / f".{target.name}.{os.urandom(4).hex()}.tmp"
    try:
        try:
            with draft.open("x", encoding="utf-8", newline="") as stream:
                if target.is_file():
                    shutil.copymode(target, draft)
                stream.write(text)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists() and not target.is_file():
                raise OSError("it is not an ordinary file")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        message = f"cannot write it: {_reason(error)}. Choose another path."
        raise ConceptLearnError(message, Location(str(path))) from None


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
