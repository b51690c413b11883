"""Models in other languages."""

from importlib import import_module

from conceptlearn.data.schema import Schema
from conceptlearn.errors import ConceptLearnError, listing, notify, suggestion
from conceptlearn.files import text_of_lines
from conceptlearn.knowledge.learned import Learned
from conceptlearn.output.export.probabilities import probable_class_code
from conceptlearn.parallel import collector_paused

# The module that writes each language. It is imported when it is first used.
LANGUAGES = {
    "prolog": "prolog",
    "sql": "sql",
    "python": "python",
    "sympy": "formulas",
    "latex": "latex",
    "dot": "dot",
}


def export(
    learned: Learned,
    language: str,
    dialect: str | None = None,
    typed: bool = False,
    probability: object = None,
) -> str:
    if language not in LANGUAGES:
        raise ConceptLearnError(f"cannot export to '{language}'.{suggestion(language, LANGUAGES)}")
    if dialect and language != "sql":
        raise ConceptLearnError("only SQL has dialects. Leave the dialect out.")
    if typed and language != "sql":
        raise ConceptLearnError("only SQL has a form for typed columns. Leave --typed out.")
    if probability is not None and language != "sql":
        raise ConceptLearnError(
            "only SQL has a form for one class's probability. Leave --probability out."
            + (" The module has probabilities(row)." if language == "python" else "")
        )
    if learned.model.scorecard and language in ("sympy", "dot"):
        raise ConceptLearnError(
            f"a scorecard adds up points, which the export to {language} cannot express."
            " Export it to sql, python, prolog or latex."
        )
    if language in ("prolog", "python", "sympy"):
        _note_aggregates(learned.model.schema, language)
    code = None if probability is None else probable_class_code(learned.model, probability)
    if language != "prolog" and learned.model.goals() and not learned.program:
        rules = learned.model.scorecard or learned.model.decision_list()
        learned = learned.with_model(rules.with_nodes_listed())
    module = import_module(f"{__name__}.{LANGUAGES[language]}")
    options = (dialect, typed, code) if language == "sql" else (dialect,)
    with collector_paused():
        return text_of_lines(module.lines(learned, *options))


def _note_aggregates(schema: Schema, language: str) -> None:
    """Only SQL can reach the linked tables."""
    if not (names := listing(schema.reading.aggregates)):
        return
    if (codes := schema.reading.missing_numbers) and language != "sympy":
        raise ConceptLearnError(
            f"the export to {language} would take a code such as {codes[0]}"
            f" for a missing value in {names} too. Export to sql."
        )
    notify(f"the export to {language} takes as given inputs: {names}. That to sql computes them.")
