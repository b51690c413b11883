"""A figure that can be saved as SVG or PNG, and the style that all pictures share."""

import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from conceptlearn.errors import ConceptLearnError, Location, harmless
from conceptlearn.files import write_bytes
from conceptlearn.output.colors import COLORS

# A large figure gets a lower resolution, so that its longer side stays within this.
MAX_PIXELS = 8_000
DPI = 150
GREY = "#555555"
# Users' text stays text, and the same picture gives the same file.
STYLE: Any = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "",
    "font.size": 10,
}


@contextmanager
def picture_style(ignored: type[Warning] = UserWarning) -> Iterator[None]:
    """Apply STYLE, and silence warnings of glyphs and layout, which a user cannot act on."""
    with matplotlib.rc_context(STYLE), warnings.catch_warnings(action="ignore", category=ignored):
        yield


def color(number: int) -> str:
    return COLORS[number % len(COLORS)]


def tint(number: int, strength: float = 0.3) -> tuple[float, float, float]:
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(color(number)))
    return red, green, blue


def truncate(text: str, width: int = 40) -> str:
    text = harmless(text).replace("\n", " ")
    return text if len(text) <= width else text[: width - 3] + "..."


class Picture:
    """`description` says in words what it shows, for a reader who cannot see it."""

    def __init__(self, figure: Figure, title: str, description: str) -> None:
        self.figure, self.title = figure, title
        self.description = harmless(description)

    def _render(self, form: str) -> bytes:
        dpi = min(DPI, MAX_PIXELS / max(self.figure.get_size_inches()))
        metadata: dict[str, str | None] = {"Description": self.description}
        if form == "svg":
            metadata |= {"Date": None, "Creator": None}
        buffer = io.BytesIO()
        with picture_style(ignored=Warning):
            self.figure.savefig(buffer, format=form, dpi=dpi, metadata=metadata, facecolor="white")
        return buffer.getvalue()

    def svg(self) -> str:
        return self._render("svg").decode()

    def png(self) -> bytes:
        return self._render("png")

    def save(self, path: str | os.PathLike[str]) -> None:
        form = Path(path).suffix.lower().removeprefix(".")
        if form not in ("svg", "png"):
            raise ConceptLearnError("a picture's name ends in .svg or .png.", Location(str(path)))
        write_bytes(Path(path), self._render(form))

    _repr_svg_ = svg

    def __repr__(self) -> str:
        return f"<picture: {self.title}>"
