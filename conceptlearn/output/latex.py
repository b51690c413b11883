"""Text in LaTeX, for pdflatex with no package."""

import re
import unicodedata

from conceptlearn.errors import notify

# Commands by the Unicode name of their character. All are in the LaTeX kernel, and work in OT1.
_TEXT_COMMANDS = {
    "REVERSE SOLIDUS": "textbackslash",
    "TILDE": "textasciitilde",
    "CIRCUMFLEX ACCENT": "textasciicircum",
    "LESS-THAN SIGN": "textless",
    "GREATER-THAN SIGN": "textgreater",
    "VERTICAL LINE": "textbar",
    "LATIN SMALL LETTER DOTLESS I": "i",
}
# LaTeX itself reads these from UTF-8.
_NATIVE = (
    "ßæÆœŒøØłŁ¡¿§¶†‡•…\N{EN DASH}—\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}“”"
    "€£¥¢¤₩₦₫₱©®™°µªº¹²³¼½¾‰№℃"
)
_MATH = (
    r"≤\leq ≥\geq ≠\neq ≈\approx ≡\equiv ≅\cong ≃\simeq ≪\ll ≫\gg ∝\propto ±\pm ∓\mp ÷\div ·\cdot"
    r" ⋅\cdot ∘\circ ∞\infty √\surd ∑\sum ∏\prod ∫\int ∂\partial ∇\nabla ∆\Delta ∅\emptyset ∈\in"
    r" ∉\notin ⊂\subset ⊃\supset ⊆\subseteq ⊇\supseteq ∩\cap ∧\wedge ¬\neg ∀\forall ∃\exists"
    r" ⊥\bot ∥\parallel ∠\angle ⊕\oplus ⊗\otimes →\rightarrow ←\leftarrow ↔\leftrightarrow"
    r" ↑\uparrow ↓\downarrow ⇒\Rightarrow ⇐\Leftarrow ⇔\Leftrightarrow ↦\mapsto ⟨\langle ⟩\rangle"
    r" △\triangle ♠\spadesuit ♣\clubsuit ♡\heartsuit ♢\diamondsuit ♭\flat ♮\natural ♯\sharp"
    r" ″{}^{\prime\prime} ς\varsigma ϑ\vartheta ϕ\phi φ\varphi ϵ\epsilon ε\varepsilon λ\lambda"
    r" Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Φ\Phi Ψ\Psi Ω\Omega"
)
_MATH_BY_NAME = {
    "MULTIPLICATION SIGN": r"\times",
    "MINUS SIGN": "-",
    "TILDE OPERATOR": r"\sim",
    "UNION": r"\cup",
    "LOGICAL OR": r"\vee",
    "DOWN TACK": r"\top",
    "PRIME": r"{}^\prime",
    "SCRIPT SMALL L": r"\ell",
    "GREEK SMALL LETTER OMICRON": "o",
    "GREEK CAPITAL LETTER UPSILON": r"\Upsilon",
    **{
        f"GREEK SMALL LETTER {name.upper()}": f"\\{name}"
        for name in re.findall(
            r"\w+",
            "alpha beta gamma delta zeta eta theta iota kappa mu nu xi pi rho sigma tau upsilon"
            " chi psi omega",
        )
    },
    # These capitals have no command, since they look like Latin ones.
    **{
        f"GREEK CAPITAL LETTER {name}": rf"\mathrm{{{latin}}}"
        for name, latin in re.findall(
            r"(\w+)=(\w)",
            "ALPHA=A BETA=B EPSILON=E ZETA=Z ETA=H IOTA=I KAPPA=K MU=M NU=N OMICRON=O RHO=P TAU=T"
            " CHI=X",
        )
    },
}
_FORMULAS = {
    **{entry[0]: entry[1:] for entry in _MATH.split()},
    **{unicodedata.lookup(name): formula for name, formula in _MATH_BY_NAME.items()},
    **{char: f"{{}}^{{{plain}}}" for char, plain in zip("⁰⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "0456789+-n", strict=True)},
    **{
        char: f"{{}}_{{{plain}}}"
        for char, plain in zip("₀₁₂₃₄₅₆₇₈₉₊₋", "0123456789+-", strict=True)
    },
}
_ESCAPES = {
    **{char: char for char in [*map(chr, range(32, 127)), *_NATIVE]},
    **{char: f"\\{char}" for char in "#$%&_{}"},
    # Braces keep these from joining their neighbours, as `--` and `''` would.
    **{char: f"{{{char}}}" for char in "[]*-`'"},
    **{unicodedata.lookup(name): f"\\{command}{{}}" for name, command in _TEXT_COMMANDS.items()},
    **{char: rf"\ensuremath{{{formula}}}" for char, formula in _FORMULAS.items()},
    '"': r"\texttt{\symbol{34}}",
    "„": r"\textquotestraightdblbase{}",
    "«": r"\ensuremath{\scriptstyle\ll}",
    "»": r"\ensuremath{\scriptstyle\gg}",
    "\n": " ",
    "\t": " ",
    "\N{NO-BREAK SPACE}": "~",
    "\N{NARROW NO-BREAK SPACE}": r"\,",
}
_ACCENTS_ABOVE = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c",
        "`'^~=u.\"rHv",
        strict=True,
    )
)
_ACCENTS_BELOW = {"\u0323": "d", "\u0326": "textcommabelow", "\u0327": "c", "\u0331": "b"}
_MATH_ACCENTS = {"\u0301": "acute", "\u0308": "ddot"}


def escaped(text: str) -> str:
    composed = unicodedata.normalize("NFC", text)
    return "".join(_ESCAPES.get(char) or _beyond_table(char) for char in composed)


def _beyond_table(char: str) -> str:
    """An accented letter, or else the character's code point."""
    base, *marks = list(unicodedata.normalize("NFD", char))
    if base.isalpha() and base in _FORMULAS and all(mark in _MATH_ACCENTS for mark in marks):
        accents = [_MATH_ACCENTS[mark] for mark in marks]
        return _nested([*accents, "ensuremath"], _FORMULAS[base])
    above = [_ACCENTS_ABOVE[mark] for mark in marks if mark in _ACCENTS_ABOVE]
    below = [_ACCENTS_BELOW[mark] for mark in marks if mark in _ACCENTS_BELOW]
    # TeX puts an accent only on a bare letter, so one fits above, and it must come first.
    if base.isalpha() and base.isascii() and len(above[:1] + below) == len(marks):
        return _nested(above + below, f"\\{base}" if above and base in "ij" else base)
    # The words are always the same, so that they are shown once.
    notify(
        "pdflatex cannot set some characters without a package, so each is written as its code"
        " point, such as [U+4E2D]. To show them, put them back and use XeLaTeX or LuaLaTeX with a"
        " font that has them."
    )
    return rf"\texttt{{[U+{ord(char):04X}]}}"


def _nested(commands: list[str], text: str) -> str:
    for command in commands:
        text = f"\\{command}{{{text}}}"
    return text
