"""Clauses to Python functions.

The source that is written here holds only the shape of a clause. Every name, number and
predicate reaches it as an argument, so users' text never becomes code, and clauses of one shape
share one compilation.
"""

from collections import deque
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

from conceptlearn.logic.arithmetic import COMPARISONS, FUNCTIONS, apply, evaluate
from conceptlearn.logic.control import TRANSPARENT, call, solve
from conceptlearn.logic.exceptions import need_callable
from conceptlearn.logic.machine import FAIL, Frame, Machine
from conceptlearn.logic.terms import (
    Indicator,
    Struct,
    Term,
    Var,
    arguments,
    indicator,
    is_number,
    split,
    struct,
    variables,
)
from conceptlearn.logic.unification import occurs, unify

# Takes the frame of a call, the machine, and the height of the choices that a cut keeps.
Entry: TypeAlias = Callable[[Frame, Machine, int], Frame]

MAX_INLINE_DEPTH = 6
MAX_CONTROL_DEPTH = 50
_RUNTIME = {
    "FAIL": FAIL,
    "new": object.__new__,
    **{f.__name__: f for f in (Struct, Var, apply, call, evaluate, occurs, solve, unify)},
}


def compile_clause(head: Term, body: Term, link: Callable[[Indicator], object]) -> Entry:
    """`link` gives the object whose `step` runs a predicate."""
    writer = _Writer(link)
    writer.head(arguments(head))
    writer.body([goal for goal in split(",", body) if goal != "true"])
    entry: Entry = _factory(writer.source())(*writer.constants)
    return entry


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


class _Writer:
    """Writes one function for the head and first call, and one for the goals after each call."""

    def __init__(self, link: Callable[[Indicator], object]) -> None:
        self.link = link
        self.lines: list[str] = []
        self.constants: list[object] = []
        self.known: dict[Var, str] = {}
        self.names = 0

    def source(self) -> str:
        parameters = ", ".join(f"c{n}" for n in range(len(self.constants)))
        return "\n".join([f"def build({parameters}):", *self.lines, " return enter"])

    def emit(self, *lines: str) -> None:
        self.lines += [f"  {line}" for line in lines]

    def constant(self, value: object) -> str:
        self.constants.append(value)
        return f"c{len(self.constants) - 1}"

    def local(self, value: str = "") -> str:
        self.names += 1
        if value:
            self.emit(f"v{self.names} = {value}")
        return f"v{self.names}"

    def follow(self, name: str) -> None:
        self.emit(f"while type({name}) is Var and {name}.ref is not None: {name} = {name}.ref")

    def head(self, parameters: tuple[Term, ...]) -> None:
        names = [self.local() for _ in parameters]
        self.lines.append(" def enter(frame, m, cut):")
        self.emit(f"{', '.join(['_', *names])}, rest = frame")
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
                self.emit(f"if not unify({self.build(term)}, {name}, m.trail): return FAIL")
            else:
                value = self.constant(term)
                self.follow(name)
                self.emit(
                    f"if type({name}) is Var: {name}.ref = {value}; m.trail.append({name})",
                    f"elif {name} != {value} or type({name}) is not type({value}): return FAIL",
                )

    def match_struct(self, term: Struct, name: str) -> list[tuple[Term, str]]:
        """Take a value apart, or build it if it is unbound. Returns what is left to match."""
        functor, slots = self.constant(term.name), [self.local() for _ in term.args]
        reading, writing, later, parts = [], [], [], []
        for arg, slot in zip(term.args, slots, strict=True):
            if _is_open(arg) or (type(arg) is Var and arg not in self.known):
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

    def build(self, term: Term) -> str:
        """The name of a local or constant that holds the term."""
        built: list[str] = []
        pending: list[Term | tuple[Struct]] = [term]
        while pending:
            part = pending.pop()
            if isinstance(part, tuple):
                start = len(built) - len(part[0].args)
                functor, parts = self.constant(part[0].name), ", ".join(built[start:])
                built[start:] = [self.local(f"Struct({functor}, ({parts},))")]
            elif type(part) is Var:
                built.append(self.known.get(part) or self.local("Var()"))
                self.known[part] = built[-1]
            elif type(part) is Struct and not part.ground:
                pending += [(part,), *reversed(part.args)]
            else:
                built.append(self.constant(part))
        return built[0]

    def body(self, goals: list[Term]) -> None:
        goals = list(map(_with_calls, goals))
        last_use = {v: n for n, goal in enumerate(goals) for v in variables(goal)}
        for position, goal in enumerate(goals):
            if self.inline(goal):
                continue
            start = self.call(goal)
            if position == len(goals) - 1:
                self.emit(f"return ({start}, rest)")
                return
            self.known = {v: n for v, n in self.known.items() if last_use.get(v, 0) > position}
            saved = ", ".join([*dict.fromkeys(self.known.values()), "cut", "rest"])
            self.emit(f"return ({start}, (after{position}, {saved}))")
            self.lines.append(f" def after{position}(frame, m):")
            self.emit(f"_, {saved} = frame")
        self.emit("return rest")

    def call(self, goal: Term) -> str:
        """The start of the frame that runs a goal."""
        if type(goal) is Var:
            return f"call, {self.build(goal)}"
        if (key := need_callable(goal)) in TRANSPARENT:
            return f"solve, {self.build(goal)}, cut"
        step = f"{self.constant(self.link(key))}.step"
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
            case Struct(name, (left, right)) if name in COMPARISONS:
                test = self.constant(COMPARISONS[name])
                self.emit(f"if not {test}({self.number(left)}, {self.number(right)}): return FAIL")
            case _:
                return False
        return True

    def number(self, term: Term, depth: int = 0) -> str:
        """An expression for the value of arithmetic."""
        if is_number(term):
            return self.constant(term)
        if (key := indicator(term)) in FUNCTIONS and key and depth < MAX_INLINE_DEPTH:
            operands = [self.number(arg, depth + 1) for arg in arguments(term)]
            return f"apply({', '.join([self.constant(FUNCTIONS[key]), *operands])})"
        name = self.build(term)
        if type(term) is not Var:
            return f"evaluate({name})"
        name = self.local(name)
        self.follow(name)
        return f"({name} if type({name}) is int else evaluate({name}))"
