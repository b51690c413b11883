"""What a command is asked to learn, from its arguments."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from conceptlearn.api import KnowledgeBase, load
from conceptlearn.api.inputs import is_program
from conceptlearn.api.model import Model
from conceptlearn.errors import ConceptLearnError
from conceptlearn.files import check_output
from conceptlearn.knowledge.named_learner import chosen_learner
from conceptlearn.knowledge.values import option_value
from conceptlearn.logic.syntax import ParseError, read_goal
from conceptlearn.logic.terms import CONS, is_struct, substitute
from conceptlearn.registry import find_learner


class Task:
    """What a command learns from and how: FILE, --learner, --set and the table options."""

    def __init__(
        self, file: str, learner: str | None, settings: tuple[str, ...], **options: Any
    ) -> None:
        self.file, self.learner, self.settings, self.options = file, learner, settings, options

    def load(self, output: str | None = None) -> KnowledgeBase:
        """For a learner that needs no target, no column is taken for it."""
        labelled = (
            not self.learner or find_learner(self.learner).supervised or is_program(self.file)
        )
        base = load(self.file, labelled=labelled, **self.options)
        if output:  # Before a long search, and not after it.
            check_output(Path(output))
        return base

    def learn(self, base: KnowledgeBase, fallback: str | None = None) -> Model:
        """With --learner, or else the learner that the file names, or else the fallback."""
        name, named_options = (
            (self.learner, {}) if self.learner else chosen_learner(base.knowledge, fallback)
        )
        return base.learn(name, **named_options | learner_options(self.settings))


def learner_options(settings: Iterable[str]) -> dict[str, object]:
    options = {}
    for setting in settings:
        name, equals, text = setting.partition("=")
        if not equals:
            raise ConceptLearnError(f"write --set {setting}=VALUE.")
        if (name := name.strip().replace("-", "_")) in options:
            raise ConceptLearnError(f"--set {name} is given twice. Keep one.")
        options[name] = _value(text)
    return options


def _value(text: str) -> object:
    try:
        sentence = read_goal(text.lower() if text in ("True", "False", "None") else text)
    except ParseError:
        return text
    # On a command line, a word with a capital is the name of a column or a class.
    names = sentence.variable_names
    if names and not is_struct(sentence.term, CONS, 2):
        return text
    return option_value(substitute(sentence.term, lambda variable: names.get(variable, "_")))
