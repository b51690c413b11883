"""Terms, and the walks over them. No walk uses Python's stack for depth.

An atom is a `str`, and a number an `int` or a `float`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypeGuard, final

NIL = "[]"
CONS = "[|]"
_ages = count(1)


@final
class Var:
    """A logic variable, which is bound while `ref` holds a term."""

    __slots__ = ("_age", "ref")
    _age: int

    def __init__(self) -> None:
        self.ref: Term | None = None

    @property
    def age(self) -> int:
        """A number that orders variables. Most are never compared, so it is drawn late."""
        if not hasattr(self, "_age"):
            self._age = next(_ages)
        return self._age

    def __repr__(self) -> str:
        return "_" if self.ref is None else repr(self.ref)


@final
class Struct:
    """A compound term. `ground` is set once it is known to hold no variable, bound or not."""

    __slots__ = ("args", "ground", "name")
    __match_args__ = ("name", "args")

    def __init__(self, name: str, args: tuple[Term, ...], ground: bool = False) -> None:
        self.name = name
        self.args = args
        self.ground = ground

    def __eq__(self, other: object) -> bool:
        return type(other) is Struct and compare(self, other) == 0

    def __hash__(self) -> int:
        return hash(variant_key(self))

    def __repr__(self) -> str:
        from conceptlearn.logic.printing import show

        return show(self)


@final
@dataclass(frozen=True, slots=True)
class String:
    """Double-quoted text."""

    text: str


type Term = str | int | float | String | Var | Struct
type Indicator = tuple[str, int]


def struct(name: str, *args: Term) -> Struct:
    for arg in args:
        if type(arg) is Var or (type(arg) is Struct and not arg.ground):
            return Struct(name, args)
    return Struct(name, args, True)


def deref(term: Term) -> Term:
    while type(term) is Var and term.ref is not None:
        term = term.ref
    return term


def is_number(term: object) -> TypeGuard[int | float]:
    return type(term) is int or type(term) is float


def is_struct(term: Term, name: str, arity: int) -> TypeGuard[Struct]:
    return type(term) is Struct and term.name == name and len(term.args) == arity


def arguments(term: Term) -> tuple[Term, ...]:
    return term.args if type(term) is Struct else ()


def indicator(term: Term) -> Indicator | None:
    """The name and arity of a term that could be called."""
    if type(term) is Struct:
        return term.name, len(term.args)
    return (term, 0) if type(term) is str else None


def make_list(items: Iterable[Term], tail: Term = NIL) -> Term:
    for item in reversed(list(items)):
        tail = struct(CONS, item, tail)
    return tail


def split_list(term: Term) -> tuple[list[Term], Term]:
    """The items of a list, and its tail, which is NIL if the list is proper."""
    items = []
    term = deref(term)
    while type(term) is Struct and term.name == CONS and len(term.args) == 2:
        items.append(deref(term.args[0]))
        term = deref(term.args[1])
    return items, term


def join(operator: str, parts: Sequence[Term], empty: Term = "true") -> Term:
    """Nest parts to the right under an operator, as in a conjunction."""
    joined = parts[-1] if parts else empty
    for part in reversed(parts[:-1]):
        joined = struct(operator, part, joined)
    return joined


def split(operator: str, term: Term) -> list[Term]:
    """The operands of a nest of one operator, from left to right."""
    parts, pending = [], [term]
    while pending:
        part = deref(pending.pop())
        if is_struct(part, operator, 2):
            pending += reversed(part.args)
        else:
            parts.append(part)
    return parts


def make_clause(head: Term, body: Sequence[Term]) -> Term:
    return struct(":-", head, join(",", body)) if body else head


def split_clause(clause: Term) -> tuple[Term, list[Term]]:
    clause = deref(clause)
    if not is_struct(clause, ":-", 2):
        return clause, []
    return deref(clause.args[0]), [goal for goal in split(",", clause.args[1]) if goal != "true"]


def subterms(term: Term) -> Iterator[Term]:
    """The term and all its parts, in reading order."""
    pending = [term]
    while pending:
        part = deref(pending.pop())
        yield part
        if type(part) is Struct:
            pending += reversed(part.args)


def variables(*terms: Term) -> list[Var]:
    """The distinct unbound variables, in reading order."""
    found: dict[Var, None] = {}
    seen = set()
    pending = list(reversed(terms))
    while pending:
        part = deref(pending.pop())
        if type(part) is Var:
            found[part] = None
        elif type(part) is Struct and not part.ground and id(part) not in seen:
            seen.add(id(part))
            pending += reversed(part.args)
    return list(found)


def substitute(term: Term, replace: Callable[[Var], Term]) -> Term:
    """Rebuild a term with its bindings followed and its unbound variables replaced."""
    built: list[Term] = []
    shared: dict[int, Term] = {}
    pending: list[Term | tuple[Struct]] = [term]
    while pending:
        part = pending.pop()
        if isinstance(part, tuple):
            (source,) = part
            start = len(built) - len(source.args)
            built[start:] = [struct(source.name, *built[start:])]
            shared[id(source)] = built[-1]
        elif type(part := deref(part)) is Var:
            built.append(replace(part))
        elif type(part) is not Struct or part.ground:
            built.append(part)
        elif id(part) in shared:
            built.append(shared[id(part)])
        else:
            pending.append((part,))
            pending += reversed(part.args)
    return built[0]


def resolve(term: Term) -> Term:
    """The term as it stands now, with the same unbound variables."""
    return substitute(term, lambda variable: variable)


def copy(term: Term) -> Term:
    """The term as it stands now, with new variables."""
    fresh: defaultdict[Var, Var] = defaultdict(Var)
    return substitute(term, fresh.__getitem__)


def variant_key(term: Term) -> tuple[object, ...]:
    """A flat key that is equal for terms that differ only in the names of their variables."""
    numbers: dict[Var, int] = {}
    key: list[object] = []
    for part in subterms(term):
        if type(part) is Struct:
            key.append((part.name, len(part.args)))
        elif type(part) is Var:
            key.append((numbers.setdefault(part, len(numbers)),))
        else:
            key.append((float, part) if type(part) is float else part)
    return tuple(key)


def compare(left: Term, right: Term) -> int:
    """The standard order of terms: -1, 0 or 1."""
    pending = [(left, right)]
    seen = set()
    while pending:
        a, b = map(deref, pending.pop())
        if a is b:
            continue
        if (rank_a := _rank(a)) != (rank_b := _rank(b)):
            return -1 if rank_a < rank_b else 1
        if type(a) is Struct and type(b) is Struct and (id(a), id(b)) not in seen:
            seen.add((id(a), id(b)))
            pending += zip(reversed(a.args), reversed(b.args), strict=True)
    return 0


def _rank(term: Term) -> tuple[float | str, ...]:
    if type(term) is Var:
        return 0, term.age
    if type(term) is Struct:
        return 4, len(term.args), term.name
    if type(term) is String:
        return 2, term.text
    return (3, term) if isinstance(term, str) else (1, term, type(term) is int)


def set_term(values: Sequence[Term]) -> Term:
    return values[0] if len(values) == 1 else struct("{}", join(",", values))


def set_members(term: Term) -> list[Term]:
    return split(",", term.args[0]) if is_struct(term, "{}", 1) else [term]
