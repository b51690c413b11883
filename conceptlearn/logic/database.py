"""A program: its own predicates, over the built-in ones."""

import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from conceptlearn.errors import harmless, near_miss
from conceptlearn.logic.control import TRANSPARENT
from conceptlearn.logic.exceptions import iso_error, need_callable
from conceptlearn.logic.machine import Frame, Limits, Machine, Step
from conceptlearn.logic.operators import STANDARD
from conceptlearn.logic.printing import show
from conceptlearn.logic.procedure import Clause, Procedure
from conceptlearn.logic.tabling import Tabled
from conceptlearn.logic.terms import (
    Indicator,
    Term,
    Var,
    arguments,
    deref,
    indicator,
    is_struct,
    struct,
    subterms,
)


class Database:
    """`core` predicates cannot be redefined. Those of a library can be shadowed.

    Each library is a function that gives its predicates, so it is loaded only when needed.
    """

    def __init__(
        self, core: Mapping[Indicator, Step], *libraries: Callable[[], Mapping[Indicator, Step]]
    ) -> None:
        self.core = core
        self.libraries = libraries
        self.limits = Limits()
        self.operators = STANDARD
        # What to do instead of changing a core predicate.
        self.advice: dict[Indicator, str] = {}
        self.procedures: dict[Indicator, Procedure] = {}
        self.completed: dict[object, list[Term]] = {}
        self.write: Callable[[str], object] = lambda text: sys.stdout.write(harmless(text))

    def procedure(self, key: Indicator) -> Procedure:
        """The one object for a predicate, which calls may link to before it is defined."""
        if key not in self.procedures:
            step = self.core.get(key) or partial(self._autoload, key)
            self.procedures[key] = Procedure(key, self.procedure, step, self.completed)
        return self.procedures[key]

    def step_for(self, key: Indicator) -> Step:
        return self.procedure(key).step

    def defines(self, key: Indicator) -> bool:
        return key in self.procedures and self.procedures[key].defined

    def is_tabled(self, key: Indicator) -> bool:
        return isinstance(self.procedure(key).step, Tabled)

    def define(self, key: Indicator, tabled: bool, clauses: Iterable[Clause] = ()) -> None:
        """Make a predicate the program's own, with copies of the clauses of another."""
        procedure = self.own(key)
        self.completed.clear()
        procedure.define(Tabled(procedure) if tabled else None)
        for clause in clauses:
            procedure.add(clause.head, clause.body, origin=clause.origin)

    def own_keys(self) -> list[Indicator]:
        """The predicates that the program defines."""
        return [key for key, procedure in self.procedures.items() if procedure.defined]

    def reachable(self, keys: Iterable[Indicator]) -> list[Procedure]:
        """These predicates, and all that their rules name, whether as goals or as closures."""
        found = list(map(self.procedure, keys))
        for procedure in found:
            rules = () if procedure.has_only_data else procedure.clauses()
            named = {key for rule in rules for key in map(indicator, subterms(rule.body)) if key}
            names = {name for name, _ in named}
            named.update(key for key in self.own_keys() if key[0] in names)
            found += [p for p in map(self.procedure, named - self.core.keys()) if p not in found]
        return found

    def changes(self) -> int:
        return sum(procedure.changes for procedure in self.procedures.values())

    def own(self, key: Indicator) -> Procedure:
        """A procedure that the program may change."""
        if key in self.core or key in TRANSPARENT:
            formal = struct("permission_error", "modify", "static_procedure", struct("/", *key))
            advice = self.advice.get(key, "Give yours another name.")
            raise iso_error(formal, f"{describe(key)} is built in. {advice}")
        return self.procedure(key)

    def add(self, clause: Term, first: bool = False, origin: object = None) -> None:
        """Store a clause whose variables nothing else will bind. `origin` is for the caller."""
        head, body = clause.args if is_struct(clause, ":-", 2) else (clause, "true")
        if body != "true":
            _check_body(body)
        self.own(need_callable(head)).add(head, body, first, origin)

    def find(self, key: Indicator) -> Step | None:
        """The step of a predicate, if it exists."""
        if self.defines(key) or key in self.core:
            return self.step_for(key)
        return next((steps[key] for load in self.libraries if key in (steps := load())), None)

    def unknown(self, key: Indicator) -> Exception:
        known = [*self.core, *self.own_keys()]
        known += [other for load in self.libraries for other in load()]
        if others := sorted({describe(other) for other in known if other[0] == key[0]}):
            advice = f" Check the number of arguments: there is {' and '.join(others)}."
        else:
            advice = near_miss(key[0], (name for name, _ in known))
        formal = struct("existence_error", "procedure", struct("/", *key))
        advice = advice or " Define it, or declare it dynamic."
        return iso_error(formal, f"there is no predicate {describe(key)}.{advice}")

    def _autoload(self, key: Indicator, frame: Frame, machine: Machine) -> Frame:
        if (step := self.find(key)) is None:
            raise self.unknown(key)
        self.procedures[key].step = step
        return step(frame, machine)

    def note_outside_change(self) -> None:
        """Forget links and tables, because what the built-ins offer or answer has changed."""
        self.completed.clear()
        for key, procedure in self.procedures.items():
            if not procedure.defined and key not in self.core:
                procedure.step = partial(self._autoload, key)


class Layer(Database):
    """A copy of a program, made a predicate at a time, which can change without changing it.

    Ground facts are borrowed, with their indexes, until they are to be changed.
    """

    def __init__(self, base: Database) -> None:
        super().__init__(base.core, *base.libraries)
        self.base, self.limits, self.write = base, base.limits, base.write
        self.operators = base.operators

    def defines(self, key: Indicator) -> bool:
        return super().defines(key) or self.base.defines(key)

    def procedure(self, key: Indicator) -> Procedure:
        is_new = key not in self.procedures
        procedure = super().procedure(key)
        if is_new and self.base.defines(key):
            original = self.base.procedure(key)
            if original.has_only_data and not self.base.is_tabled(key):
                procedure.lender = original
                procedure.define(original.step)
            else:
                self.define(key, self.base.is_tabled(key), original.clauses())
        return procedure

    def own(self, key: Indicator) -> Procedure:
        procedure = super().own(key)
        if lender := procedure.lender:
            procedure.lender = None
            self.define(key, False, lender.clauses())
        return procedure

    def unknown(self, key: Indicator) -> Exception:
        return self.base.unknown(key)


def describe(key: Indicator) -> str:
    return f"{show(key[0])}/{key[1]}"


def _check_body(body: Term) -> None:
    pending = [body]
    while pending:
        goal = deref(pending.pop())
        if type(goal) is not Var and need_callable(goal) in TRANSPARENT:
            pending += arguments(goal)
