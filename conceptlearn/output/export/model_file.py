"""A model as a `.cl` file that opens as the same model."""

from conceptlearn.files import text_of_lines
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.loading.models import MODEL_FORMAT
from conceptlearn.logic.syntax.notation import operator_lines
from conceptlearn.logic.terms import struct
from conceptlearn.model.declaring import fact
from conceptlearn.parallel import collector_paused


def model_text(learned: Learned) -> str:
    start = fact(struct("model_format", MODEL_FORMAT), ":- ")
    operators = operator_lines(learned.knowledge.database.operators)
    with collector_paused():
        return text_of_lines([start, *learned.model.saved_lines(learned.origin), *operators])
