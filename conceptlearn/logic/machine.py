"""The solver's loop: a trampoline with a stack of choices and a trail.

A frame is a tuple `(step, *arguments, continuation)`. Running `step(frame, machine)` gives the
next frame, so the depth of a proof never touches Python's stack.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.logic.exceptions import ball_of
from conceptlearn.logic.terms import Indicator, Var
from conceptlearn.logic.unification import Trail, undo, unify

type Frame = tuple[Any, ...]
type Step = Callable[[Frame, "Machine"], Frame]

# Checking the limits at every step would slow the loop.
STEPS_BETWEEN_CHECKS = 20_000


@dataclass
class Limits:
    """What one query may spend. `set_prolog_flag/2` changes them."""

    max_inferences: int = 30_000_000
    max_objects: int = 10_000_000


class Program(Protocol):
    """What the loop needs of a database."""

    limits: Limits

    def step_for(self, key: Indicator) -> Step: ...


class _Pause(Exception):
    """Leaves the inner loop, which then needs no test of its own."""


class Machine:
    """The state of one query."""

    __slots__ = ("choices", "looped", "program", "tabling", "tidy_at", "trail")

    def __init__(self, program: Program) -> None:
        self.program = program
        self.trail: Trail = []
        self.choices: list[tuple[int, Frame]] = [(0, _EXHAUSTED)]
        self.tabling: object = None
        # Inferences that clauses made in loops of their own, since the last check.
        self.looped = 0
        self.tidy_at = STEPS_BETWEEN_CHECKS

    def offer(self, alternative: Frame) -> None:
        """Leave a frame to run on backtracking."""
        self.choices.append((len(self.trail), alternative))

    def run(self, frame: Frame) -> Iterator[None]:
        """Pause at each solution. The bindings last until the next, and are undone at the end."""
        try:
            while self._advance(frame):
                yield
                frame = FAIL
        finally:
            undo(self.trail, 0)

    def _advance(self, frame: Frame) -> bool:
        steps = objects = 0
        while True:
            try:
                for _ in range(STEPS_BETWEEN_CHECKS):
                    frame = frame[0](frame, self)
                steps, self.looped = steps + STEPS_BETWEEN_CHECKS + self.looped, 0
                objects = objects or sys.getallocatedblocks()
                self._check(steps, sys.getallocatedblocks() - objects)
            except _Pause:
                return frame is SOLVED
            except ConceptLearnError as error:
                # A loop that catches every error must still end.
                if steps > 2 * self.program.limits.max_inferences:
                    raise
                frame = self._recover(error)
            except RecursionError:
                frame = self._recover(ResourceError("built-ins call one another too deeply."))

    def _check(self, steps: int, objects: int) -> None:
        if len(self.trail) > self.tidy_at:
            self._tidy_trail()
        limits = self.program.limits
        for flag, used in ("max_inferences", steps), ("max_objects", objects):
            if used > getattr(limits, flag):
                raise ResourceError(
                    f"the query passed its limit ({flag} = {getattr(limits, flag):,}). Look for"
                    f" a recursion that never ends, or use set_prolog_flag({flag}, N)."
                )

    def _tidy_trail(self) -> None:
        """Forget variables that only the trail still holds, so that loops run in fixed memory."""
        trail, start = self.trail, self.choices[-1][0]
        probe = [Var()]
        unshared = sys.getrefcount(probe[0])
        recent = trail[start:][::-1]
        del trail[start:]
        while recent:
            if sys.getrefcount(recent[-1]) > unshared:
                trail.append(recent[-1])
            recent.pop()
        self.tidy_at = 2 * len(trail) + STEPS_BETWEEN_CHECKS

    def _recover(self, error: ConceptLearnError) -> Frame:
        """Unwind to the nearest running `catch/3` that accepts the error."""
        ball = ball_of(error)
        while self.choices:
            mark, frame = self.choices.pop()
            if frame[0] is catch_point:
                _, exited, catcher, recovery = frame
                if exited.ref is None:
                    undo(self.trail, mark)
                    if unify(catcher, ball, self.trail):
                        return tuple(recovery)
                    undo(self.trail, mark)
        raise error


def _backtrack(_: Frame, machine: Machine) -> Frame:
    mark, frame = machine.choices.pop()
    trail = machine.trail
    while len(trail) > mark:
        trail.pop().ref = None
    return frame


def _pause(_: Frame, machine: Machine) -> Frame:
    raise _Pause


def catch_point(_: Frame, machine: Machine) -> Frame:
    """Marks a `catch/3` among the choices. Backtracking passes through it."""
    return FAIL


FAIL: Frame = (_backtrack,)
SOLVED: Frame = (_pause, "solved")
_EXHAUSTED: Frame = (_pause, "exhausted")
