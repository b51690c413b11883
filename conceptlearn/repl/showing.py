"""The prompt's commands `worked` and `draw`."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from conceptlearn.api import KnowledgeBase
from conceptlearn.api.model import Model
from conceptlearn.errors import ConceptLearnError, harmless, suggestion
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.named_learner import chosen_learner, textbook_learner
from conceptlearn.logic.printing import brief, plain_text, show
from conceptlearn.logic.terms import Term, is_struct, split_list
from conceptlearn.output.documents import FORMS


def worked_text(knowledge: Knowledge, given: Sequence[Term]) -> str:
    """`given` may hold `mitchell` and a format, or a list of them."""
    words = [plain_text(word) for term in given for word in split_list(term)[0] or [term]]
    known = ["mitchell", *FORMS]
    for word in words:
        if word not in known:
            raise ConceptLearnError(f"'{word}' is no way to write it.{suggestion(word, known)}")
    form = next((word for word in words if word in FORMS), "text")
    return _model(knowledge, textbook_learner(knowledge)).worked(form, "mitchell" in words)


def draw(knowledge: Knowledge, kind: Term | None, path: str) -> None:
    """`kind` names a picture, or is `proof(Goal)`. Without it, the model chooses."""
    base = KnowledgeBase(knowledge)
    if kind == "hierarchy":
        picture = base.draw("hierarchy")
    elif kind is not None and is_struct(kind, "proof", 1):
        picture = base.draw("proof", show(kind.args[0]))
    elif kind is None or type(kind) is str:
        picture = _model(knowledge).draw(kind)
    else:
        raise ConceptLearnError(f"{brief(kind)} is not a picture. Try help(draw).")
    picture.save(path)
    print(f"Drew the {picture.title} in {harmless(path)}.")


def unused_picture_name() -> str:
    names = (f"picture{number if number > 1 else ''}.svg" for number in count(1))
    return next(name for name in names if not Path(name).exists())


def _model(knowledge: Knowledge, fallback: str | None = None) -> Model:
    if knowledge.current is None:
        name, options = chosen_learner(knowledge, fallback)
        knowledge.learn(name, options)
        print(f"Learned with {name}. For another learner, ask learn(Name) first.")
    return KnowledgeBase(knowledge).model
