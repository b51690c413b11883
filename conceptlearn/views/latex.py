"""Text in LaTeX."""

from conceptlearn.errors import harmless

_ESCAPES = str.maketrans(
    {
        **{char: f"\\{char}" for char in "#$%&_{}"},
        **{char: f"{{{char}}}" for char in "[]*-`"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\n": " ",
        "\u2205": r"\ensuremath{\emptyset}",
    }
)


def escaped(text: str) -> str:
    return harmless(text).translate(_ESCAPES)
