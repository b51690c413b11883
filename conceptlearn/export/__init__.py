"""Models in other languages."""

from importlib import import_module

from conceptlearn.errors import ConceptLearnError, suggestion
from conceptlearn.knowledge.base import Learned

# The module that writes each language. It is imported when it is first used.
LANGUAGES = {"prolog": "prolog", "sympy": "formulas"}


def export(learned: Learned, language: str) -> str:
    if language not in LANGUAGES:
        raise ConceptLearnError(f"cannot export to '{language}'.{suggestion(language, LANGUAGES)}")
    lines = import_module(f"{__name__}.{LANGUAGES[language]}").lines(learned)
    return "".join(f"{line}\n" for line in lines)
