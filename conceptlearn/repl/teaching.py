"""The engine asks, a person answers, and the version space halves."""

from collections.abc import Callable

from conceptlearn.errors import ConceptLearnError, plural
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.inquiry import next_query
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import arguments
from conceptlearn.model.model import Model
from conceptlearn.output.text import model_lines
from conceptlearn.repl.session import say
from conceptlearn.version_spaces.model import as_version_space, need_version_space

# Shows a prompt and gives the reply, or None at the end of the input.
Ask = Callable[[str], str | None]

_REPLIES = {"y": "positive", "yes": "positive", "n": "negative", "no": "negative"}
_STOPS = ("q", "quit", "stop")


def teach(knowledge: Knowledge, ask: Ask) -> None:
    if not knowledge.state.has_schema:
        raise ConceptLearnError("load a file that declares the attributes first.")
    if not (knowledge.current and _can_ask(knowledge.current.model)):
        knowledge.learn("candidate_elimination", {"space": "attributes"})
    learned = knowledge.learned
    print("Think of a concept, and say of each instance whether it belongs.")
    while not (model := need_version_space(learned.model)).members.is_collapsed():
        if (instance := next_query(learned, model)) is None:
            break
        pairs = zip(model.schema.positions, arguments(instance), strict=False)
        print(f"\n{plural(model.count(), 'hypothesis', 'hypotheses')} left.")
        print("  " + ", ".join(f"{show(name)} = {show(value)}" for name, value in pairs))
        if (label := _label(ask)) is None:
            break
        knowledge.add_example(instance, label)
        learned.update()
    say(["", *model_lines(learned)])


def _can_ask(model: Model) -> bool:
    return as_version_space(model) is not None and not model.uses_facts


def _label(ask: Ask) -> str | None:
    while (reply := ask("Does it belong? (yes, no or stop) ")) is not None:
        word = reply.strip().rstrip(".").lower()
        if word in _REPLIES or word in _STOPS:
            return _REPLIES.get(word)
    return None
