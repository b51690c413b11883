"""Clauses to Python functions.

The source that is written here holds only the shape of a clause. Every name, number and
predicate reaches it as an argument, so users' text never becomes code, and clauses of one shape
share one compilation.
"""

from collections import deque
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Protocol

from conceptlearn.logic.arithmetic import apply, evaluate
from conceptlearn.logic.control import TRANSPARENT, call, solve
from conceptlearn.logic.exceptions import need_callable
from conceptlearn.logic.machine import FAIL, Frame, Machine
from conceptlearn.logic.term_writer import TermWriter, is_test
from conceptlearn.logic.terms import (
    Indicator,
    Struct,
    Term,
    Var,
    arguments,
    indicator,
    split,
    struct,
    variables,
)
from conceptlearn.logic.unification import occurs, unify

# Takes the frame of a call, the machine, and the height of the choices that a cut keeps.
type Entry = Callable[[Frame, Machine, int], Frame]

MAX_CONTROL_DEPTH = 50
# Each branch repeats the goals after it, so only this many conditionals in a clause are compiled.
MAX_BRANCHES = 8
# A clause that calls itself returns to the solver this often, so that the limits are checked.
TURNS_OF_A_LOOP = 100
_RUNTIME = {
    "FAIL": FAIL,
    "TURNS": range(TURNS_OF_A_LOOP),
    "new": object.__new__,
    **{f.__name__: f for f in (Struct, Var, apply, call, evaluate, occurs, solve, unify)},
}


class Owner(Protocol):
    """What a clause needs of its predicate. `link` gives the object whose `step` runs another."""

    key: Indicator
    link: Callable[[Indicator], Any]
    sole_functors: set[object]

    def is_sole(self, functor: str) -> bool: ...


def compile_clause(head: Term, body: Term, owner: Owner) -> Entry:
    writer = _Writer(owner)
    goals = [_with_calls(goal) for goal in _goals(body)]
    writer.head(arguments(head), bool(goals) and indicator(goals[-1]) == owner.key)
    writer.body(goals)
    entry: Entry = _factory(writer.source())(*writer.constants)
    return entry


def _goals(body: Term) -> list[Term]:
    return [goal for goal in split(",", body) if goal != "true"]


@lru_cache(maxsize=4096)
def _factory(source: str) -> Any:
    scope: dict[str, Any] = dict(_RUNTIME)
    exec(source, scope)
    return scope["build"]


def _with_calls(goal: Term, depth: int = 0) -> Term:
    """A variable among control constructs is called, so a cut that it is bound to stays inside."""
    if type(goal) is Var and depth:
        return Struct("call", (goal,))
    if type(goal) is Struct and indicator(goal) in TRANSPARENT and depth < MAX_CONTROL_DEPTH:
        return struct(goal.name, *(_with_calls(part, depth + 1) for part in goal.args))
    return goal


def _is_open(term: Term) -> bool:
    return type(term) is Struct and not term.ground


class _Writer(TermWriter):
    """Writes one function for the head and first call, and one for the goals after each call."""

    def __init__(self, owner: Owner) -> None:
        super().__init__()
        self.owner, self.branches = owner, 0
        # While the first function is written: the locals of the arguments, and the first's functor.
        self.loop: tuple[list[str], str] | None = None

    def source(self) -> str:
        parameters = ", ".join(f"c{n}" for n in range(len(self.constants)))
        return "\n".join([f"def build({parameters}):", *self.lines, " return enter"])

    def head(self, parameters: tuple[Term, ...], is_recursive: bool) -> None:
        names = [self.local() for _ in parameters]
        self.lines.append(" def enter(frame, m, cut):")
        self.emit(f"{', '.join(['_', *names])}, rest = frame")
        if parameters and type(first := parameters[0]) is Struct and is_recursive:
            self.emit("for _ in TURNS:")
            self.indent, self.loop = "   ", (names, first.name)
        self.match(list(zip(parameters, names, strict=True)))

    def match(self, pairs: list[tuple[Term, str]]) -> None:
        """Unify each term of the clause with the value of a local."""
        pending = deque(pairs)
        while pending:
            term, name = pending.popleft()
            if type(term) is Var and term not in self.known:
                self.known[term] = name
            elif type(term) is Struct and not term.ground:
                pending += self.match_struct(term, name)
            elif type(term) is Var or type(term) is Struct:
                self.match_value(self.local(self.build(term)), name)
            else:
                value = self.constant(term)
                self.follow(name)
                self.emit(
                    f"if type({name}) is Var: {name}.ref = {value}; m.trail.append({name})",
                    f"elif {name} != {value} or type({name}) is not type({value}): return FAIL",
                )

    def match_value(self, value: str, name: str) -> None:
        """Binding a variable to what is no compound needs no occurs check, and so no call."""
        self.follow(value)
        self.follow(name)
        self.emit(
            f"if {name} is {value}: pass",
            f"elif type({name}) is Var and type({value}) is not Struct:",
            f" {name}.ref = {value}; m.trail.append({name})",
            f"elif type({value}) is Var and type({name}) is not Struct:",
            f" {value}.ref = {name}; m.trail.append({value})",
            f"elif not unify({value}, {name}, m.trail): return FAIL",
        )

    def match_struct(self, term: Struct, name: str) -> list[tuple[Term, str]]:
        """Take a value apart, or build it if it is unbound. Returns what is left to match."""
        functor, slots = self.constant(term.name), [self.local() for _ in term.args]
        reading, writing, parts = [], [], []
        later: list[tuple[Term, str]] = []
        for arg, slot in zip(term.args, slots, strict=True):
            if _is_open(arg) or (type(arg) is Var and arg not in self.known):
                if type(arg) is Var:
                    self.known[arg] = slot
                else:
                    later.append((arg, slot))
                writing.append(f" {slot} = new(Var); {slot}.ref = None")
                parts.append(slot)
                continue
            parts.append(value := self.build(arg))
            reading.append(
                f" if {slot} is not {value} and not unify({value}, {slot}, m.trail): return FAIL"
            )
            if type(arg) is Var:
                compound = f"(type({value}) is Struct or type({value}) is Var)"
                writing.append(f" if {compound} and occurs({name}, {value}): return FAIL")
        self.follow(name)
        self.emit(
            f"if type({name}) is Struct:",
            f" if {name}.name != {functor} or len({name}.args) != {len(slots)}: return FAIL",
            f" {', '.join(slots)}, = {name}.args",
            *reading,
            f"elif type({name}) is Var:",
            *writing,
            # Setting the slots here saves a call of `__init__`.
            f" {name}.ref = made = new(Struct); made.name = {functor}; made.ground = False",
            f" made.args = ({', '.join(parts)},); m.trail.append({name})",
            "else: return FAIL",
        )
        return later

    def body(self, goals: list[Term]) -> None:
        last_use = {v: n for n, goal in enumerate(goals) for v in variables(goal)}
        for position, goal in enumerate(goals):
            if self.inline(goal):
                continue
            if self.is_conditional(goal):
                self.conditional(goal, goals[position + 1 :])
                return
            if position == len(goals) - 1:
                self.last_call(goal)
                return
            start = self.call(goal)
            self.known = {v: n for v, n in self.known.items() if last_use.get(v, 0) > position}
            after, saved = self.local(), self.saved()
            self.emit(f"return ({start}, ({after}, {saved}))")
            self.function(after, saved)
        self.emit("return rest")

    def saved(self) -> str:
        return ", ".join([*dict.fromkeys(self.known.values()), "cut", "rest"])

    def function(self, name: str, saved: str) -> None:
        self.indent, self.loop = "  ", None
        self.lines.append(f" def {name}(frame, m):")
        self.emit(f"_, {saved} = frame")

    def last_call(self, goal: Term) -> None:
        """A call that only this same clause can match is the next turn of its loop."""
        if not self.loop or indicator(goal) != self.owner.key:
            self.emit(f"return ({self.call(goal)}, rest)")
            return
        (names, functor), owner = self.loop, self.constant(self.owner)
        args, first, name = ", ".join(names), names[0], self.constant(functor)
        self.emit(f"{args}, = {', '.join(map(self.build, arguments(goal)))},")
        self.follow(first)
        is_sole = f"{name} in {self.constant(self.owner.sole_functors)} or {owner}.is_sole({name})"
        leave = f"return ({owner}.step, {args}, rest)"
        self.emit(
            f"if not (type({first}) is Struct and {first}.name == {name} and ({is_sole})): {leave}"
        )
        self.emit("cut = len(m.choices)")
        self.indent = "  "
        self.emit("m.looped += len(TURNS)", leave)

    def is_conditional(self, goal: Term) -> bool:
        """Whether it is an if-then-else whose condition only tests."""
        match goal:
            case Struct(";", (Struct("->", (condition, _)), _)) if self.branches < MAX_BRANCHES:
                return all(map(is_test, _goals(condition)))
        return False

    def conditional(self, goal: Term, later: list[Term]) -> None:
        arrow, otherwise = arguments(goal)
        condition, then = arguments(arrow)
        self.branches += 1
        name, saved, known = self.local(), self.saved(), dict(self.known)
        for test in _goals(condition):
            self.emit(f"if not {self.test(test)}: return {name}((None, {saved}), m)")
        self.body([*_goals(then), *later])
        self.known = known
        self.function(name, saved)
        self.body([*_goals(otherwise), *later])

    def call(self, goal: Term) -> str:
        """The start of the frame that runs a goal."""
        if type(goal) is Var:
            return f"call, {self.build(goal)}"
        if (key := need_callable(goal)) in TRANSPARENT:
            return f"solve, {self.build(goal)}, cut"
        step = f"{self.constant(self.owner.link(key))}.step"
        return ", ".join([step, *map(self.build, arguments(goal))])

    def inline(self, goal: Term) -> bool:
        """Write a goal that needs no frame, if this is one."""
        match goal:
            case "!":
                self.emit("del m.choices[cut:]")
            case Struct("=", (left, right)):
                if type(right) is Var and right not in self.known:
                    left, right = right, left
                self.match([(left, self.local(self.build(right)))])
            case Struct("is", (left, right)):
                self.match([(left, self.local(self.number(right)))])
            case _ if is_test(goal):
                self.emit(f"if not {self.test(goal)}: return FAIL")
            case _:
                return False
        return True
