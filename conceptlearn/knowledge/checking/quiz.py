"""A quiz: a method's steps, with a question before each choice that it makes."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.checking.answers import read_hypotheses
from conceptlearn.knowledge.checking.choices import choice_meant
from conceptlearn.knowledge.checking.marking import Mark
from conceptlearn.knowledge.checking.mistake import Mistake
from conceptlearn.knowledge.checking.spaces import SpaceChecker
from conceptlearn.knowledge.checking.tree_questions import tree_questions
from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.printing import show
from conceptlearn.model.blocks import Block, Heading, Question, paragraph
from conceptlearn.model.learner import Exercise
from conceptlearn.trees.options import Id3Options
from conceptlearn.version_spaces.learners import FindSOptions, SpaceOptions
from conceptlearn.version_spaces.notation import Line, mitchell_text

UNCHANGED = ("same", "unchanged")
_BOUNDARIES = {
    "candidate_elimination": "SG",
    "specific_to_general": "S",
    "general_to_specific": "G",
    "find_s": "S",
}


class Turn(NamedTuple):
    """A question, how to mark an answer to it, and the answer with which the method goes on.

    `tie` names the choice that a right answer makes, if that is not the solution.
    """

    prompt: str
    mark: Mark
    solution: str
    tie: Callable[[str], str | None] = lambda _: None


def quiz(learned: Learned, exercise: Exercise) -> Iterator[Block | Turn]:
    """With an instance, the last question is for its class."""
    name, options, plain = learned.name, learned.options, exercise._replace(instance=None)
    blocks = list[Block]()
    if name in _BOUNDARIES:
        if options not in (FindSOptions(), SpaceOptions()):
            raise ConceptLearnError(f"a quiz is on {name} without options. Say --learner {name}.")
        yield from _space_turns(learned, _BOUNDARIES[name], exercise.mitchell)
    elif name == "id3" and options == Id3Options() and learned.model.outcomes.is_coded:
        blocks += tree_questions(learned, plain)
    else:
        blocks += learned.worked(plain)
    if exercise.instance is not None:
        blocks += _classifying(learned, exercise, exercise.instance)
    if name not in _BOUNDARIES and not any(isinstance(block, Question) for block in blocks):
        raise ConceptLearnError(
            f"{name} makes no choice to ask about here. Give an --instance to classify, or choose"
            " a learner such as candidate_elimination, id3 or foil."
        )
    for block in blocks:
        if isinstance(block, Question):
            mark, tie = partial(_mark_choice, block), partial(_tied_choice, block)
            yield Turn(block.prompt, mark, block.answers[0], tie)
        else:
            yield block


def _classifying(learned: Learned, exercise: Exercise, instance: Table) -> Iterator[Block]:
    """A question, and then the blocks that the instance adds to the worked solution."""
    outcomes = learned.model.outcomes
    if not outcomes.is_coded:
        raise ConceptLearnError(f"{learned.name} predicts a number. Leave out --instance.")
    answer = show(outcomes.term_of(learned.model.predict(instance)[0]))
    others = {c: f"The model does not say {c}." for c in map(show, outcomes.values) if c != answer}
    if learned.model.has_probabilities and not learned.model.gives_verdicts:
        shares = learned.model.probabilities(instance)[0]
        share = dict(zip(map(show, outcomes.values), shares, strict=True))
        for c in others:
            others[c] = f"{c} has probability {share[c]:.3f}, and {answer} {share[answer]:.3f}."
    yield Question(f"What is {show(instance.instance(0))}?", [answer], others)
    without = list(learned.worked(exercise._replace(instance=None)))
    yield from (block for block in learned.worked(exercise) if block not in without)


def _mark_choice(question: Question, text: str) -> list[Mistake]:
    chosen = choice_meant(question, text)
    return (
        [] if chosen in question.answers else [Mistake("choice", question.others[chosen], chosen)]
    )


def _tied_choice(question: Question, text: str) -> str | None:
    chosen = choice_meant(question, text)
    return None if chosen == question.answers[0] else chosen


def _space_turns(learned: Learned, names: str, mitchell: bool) -> Iterator[Block | Turn]:
    state, is_find_s = learned.state, learned.name == "find_s"
    table, is_positive = state.problem.table, state.problem.table.positives()
    checker = SpaceChecker(state, np.arange(0))
    space, before = checker.space, dict[str, str]()

    def members_text(checker: SpaceChecker, name: str) -> str:
        members = checker.listed(name)[: 1 if is_find_s else None]
        texts = (
            mitchell_text(space, Line("", h)) if mitchell else show(space.term(h)) for h in members
        )
        return f"{{{', '.join(texts)}}}"

    def mark(checker: SpaceChecker, name: str, previous: str, text: str) -> list[Mistake]:
        members = read_hypotheses(previous if text.casefold() in UNCHANGED else text, state)
        found = checker.about_boundary(name, members)
        # Find-S keeps one most specific hypothesis, and any of them will do.
        return [m for m in found if not (is_find_s and members and m.kind == "lacks")]

    yield Heading("Start")
    for name in names:
        before[name] = members_text(checker, name)
        yield paragraph(f"{name}0 = {before[name]}")
    yield paragraph("Give the members with commas between them, {} for none, or `same`.")
    for row in range(len(table)):
        line = Line("", instance=table.instance(row))
        instance = mitchell_text(space, line) if mitchell else show(table.instance(row))
        sign = "positive" if is_positive[row] else "negative"
        yield Heading(f"Example {row + 1}: {instance} is {sign}")
        seen = np.flatnonzero(is_positive[: row + 1]) if is_find_s else np.arange(row + 1)
        checker = SpaceChecker(state, seen, mitchell)
        for name in names:
            previous, before[name] = before[name], members_text(checker, name)
            marker = partial(mark, checker, name, previous)
            yield Turn(f"What is {name}{row + 1}?", marker, before[name])
        if checker.members.is_collapsed():
            yield paragraph("The version space is empty, and stays so.")
            return
