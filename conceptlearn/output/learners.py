"""The learners and their options."""

from collections.abc import Iterable, Iterator

from conceptlearn.model.options import summaries
from conceptlearn.registry import MODULES, find_learner


def learner_lines(names: Iterable[str] = MODULES) -> Iterator[str]:
    for name in names:
        learner = find_learner(name)
        yield f"{name}: {learner.summary}"
        for option in summaries(learner.options):
            default = "" if option.default is None else f"; default {str(option.default).lower()}"
            yield f"    {option.name}: {option.meaning} ({option.accepts}{default})"
