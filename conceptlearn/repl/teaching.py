"""The engine asks, a person answers, and the hypotheses narrow."""

from collections.abc import Callable, Iterator

from conceptlearn.errors import ConceptLearnError, plural
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.inquiry import next_query
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.named_learner import chosen_learner
from conceptlearn.knowledge.relational_questions import relational_question
from conceptlearn.logic.control import holds
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term, arguments, struct
from conceptlearn.model.verdicts import POSITIVE
from conceptlearn.output.text import model_lines
from conceptlearn.repl.session import say
from conceptlearn.version_spaces.model import as_version_space, need_version_space

# Shows a prompt and gives the reply, or None at the end of the input.
Ask = Callable[[str], str | None]

_QUESTION = "Does it belong? (yes, no, why, undo or stop) "
_REPLIES = {
    **dict.fromkeys(["y", "yes"], "positive"),
    **dict.fromkeys(["n", "no"], "negative"),
    **dict.fromkeys(["w", "why"], "why"),
    **dict.fromkeys(["u", "undo"], "undo"),
    **dict.fromkeys(["q", "quit", "stop"], "stop"),
}


def teach(knowledge: Knowledge, ask: Ask) -> None:
    if not knowledge.state.has_schema:
        raise ConceptLearnError("load a file that declares the attributes first, or type them.")
    _learn_what_can_ask(knowledge)
    print("Think of a concept, and say of each instance whether it belongs.")
    # The model as it was before each answer.
    earlier: list[Learned] = []
    while (instance := _next_instance(knowledge.learned)) is not None:
        say(["", *_question_lines(knowledge.learned, instance)])
        while (reply := _reply(ask)) == "why":
            _explain(knowledge.learned, instance)
        if reply == "stop":
            break
        if reply != "undo":
            earlier.append(knowledge.learned)
            _take_answer(knowledge, instance, reply)
        elif earlier:
            knowledge.retract_example(len(knowledge.state.examples) - 1)
            knowledge.adopt(earlier.pop()).update()
            print("Your last answer is taken back.")
        else:
            print("There is no answer to take back.")
    else:
        if knowledge.learned.model.uses_facts:
            print("No other instance that can be made from the examples would teach anything.")
    if earlier and knowledge.learned.program:
        _learn_again(knowledge)  # Its counts are of the examples that it was learned from.
    say(["", *model_lines(knowledge.learned)])


def _learn_what_can_ask(knowledge: Knowledge) -> None:
    """A model that cannot ask gives way to one that can, unless that has nothing to ask."""
    before = knowledge.current
    if not _can_ask(knowledge.current) and knowledge.state.problem.is_structured:
        knowledge.learn(*chosen_learner(knowledge))
    if not _can_ask(knowledge.current):
        knowledge.learn("candidate_elimination", {})
    if before is None or knowledge.current is before:
        return
    space = as_version_space(knowledge.learned.model)
    if space and space.members.is_collapsed():
        knowledge.adopt(before)
        raise ConceptLearnError(
            "teach asks for a version space, and no conjunction fits these examples. The model"
            " stays. To teach it more, type examples and learn again."
        )
    print(f"The model cannot ask questions, so {knowledge.learned.name} takes its place.")


def _can_ask(learned: Learned | None) -> bool:
    if learned is None:
        return False
    return bool(as_version_space(learned.model) or (learned.program and learned.options))


def _next_instance(learned: Learned) -> Term | None:
    space = as_version_space(learned.model)
    if space and space.members.is_collapsed():
        return None
    if space and not space.uses_facts:
        return next_query(learned, space)
    return relational_question(learned)


def _question_lines(learned: Learned, instance: Term) -> Iterator[str]:
    if learned.model.uses_facts:
        yield f"  {show(instance)}"
        return
    space = need_version_space(learned.model)
    pairs = zip(space.schema.positions, arguments(instance), strict=False)
    yield f"{plural(space.count(), 'hypothesis', 'hypotheses')} left."
    yield "  " + ", ".join(f"{show(name)} = {show(value)}" for name, value in pairs)


def _reply(ask: Ask) -> str:
    while (typed := ask(_QUESTION)) is not None:
        if reply := _REPLIES.get(typed.strip().rstrip(".").lower()):
            return reply
    return "stop"


def _is_covered(learned: Learned, instance: Term) -> bool:
    return bool(learned.model.predict(learned.code([instance]))[0] == POSITIVE)


def _take_answer(knowledge: Knowledge, instance: Term, label: str) -> None:
    learned = knowledge.learned
    is_refuted = learned.program and _is_covered(learned, instance) != (label == "positive")
    knowledge.add_example(instance, label)
    learned.update()
    if is_refuted:
        _learn_again(knowledge)
        say(["The program had that wrong. It is now:", *model_lines(knowledge.learned)])


def _learn_again(knowledge: Knowledge) -> None:
    learned = knowledge.learned
    knowledge.learn(learned.name or "relational", vars(learned.options))


def _explain(learned: Learned, instance: Term) -> None:
    if not learned.program:
        say(_disagreement_lines(learned, instance))
    elif _is_covered(learned, instance):
        print("The program proves it, so a no would change the program.")
        holds(learned.knowledge.database, struct("why", instance))
    else:
        print("The program cannot prove it, so a yes would change the program.")


def _disagreement_lines(learned: Learned, instance: Term) -> Iterator[str]:
    space, row = need_version_space(learned.model), learned.code([instance])
    if space.uses_facts:
        yield "The hypotheses disagree about it."
    else:
        ((yes, total),) = space.votes(row)
        yield f"Of {total:,} hypotheses, a yes would leave {yes:,} and a no {total - yes:,}."
    if not space.settings.unbiased:
        for reason in next(space.reasons(row)):
            yield f"  It is {reason.name.replace('_', ' ')} {show(reason.args[0])}"
