"""Sound unification, and one-way matching."""

from collections.abc import Mapping
from typing import Protocol

from conceptlearn.logic.terms import Struct, Term, Var, compare, deref, substitute

type Trail = list[Var]
type Bindings = Mapping[Var, Term]


class Hierarchy(Protocol):
    """What matching asks of a taxonomy."""

    def includes(self, general: Term, specific: Term) -> bool: ...

    def is_name_below(self, name: str, node: str) -> bool: ...

    def is_indefinite(self, term: Term) -> bool: ...


def unify(left: Term, right: Term, trail: Trail) -> bool:
    """Make two terms equal. Bindings go on the trail, and stay there after a failure."""
    pending: list[tuple[Term, Term]] = []
    while True:
        while type(left) is Var and left.ref is not None:
            left = left.ref
        while type(right) is Var and right.ref is not None:
            right = right.ref
        if type(right) is Var:
            left, right = right, left
        if left is right:
            pass
        elif type(left) is Var:
            if type(right) is Struct and not right.ground and occurs(left, right):
                return False
            left.ref = right
            trail.append(left)
        elif type(left) is Struct and type(right) is Struct:
            if left.name != right.name or len(left.args) != len(right.args):
                return False
            pending += zip(left.args, right.args, strict=True)
        elif type(left) is not type(right) or left != right:
            return False
        if not pending:
            return True
        left, right = pending.pop()


def occurs(variable: Var, term: Term) -> bool:
    pending = [term]
    seen = set()
    ground = True
    while pending:
        part = pending.pop()
        if type(part) is Var:
            if part is variable:
                return True
            ground = False
            if part.ref is not None:
                pending.append(part.ref)
        elif type(part) is Struct and not part.ground and id(part) not in seen:
            seen.add(id(part))
            pending += part.args
    # Remembering this keeps a loop that passes on a growing term linear.
    if ground and type(term) is Struct:
        term.ground = True
    return False


def undo(trail: Trail, mark: int) -> None:
    while len(trail) > mark:
        trail.pop().ref = None


def match(
    pattern: Term,
    term: Term,
    bindings: Bindings | None = None,
    taxonomy: Hierarchy | None = None,
    is_hypothesis: bool = False,
) -> Bindings | None:
    """The values that make `pattern` equal to `term`, whose own variables count as constants.

    Nothing is bound. The result extends `bindings`, and is None if there is no match. With a
    taxonomy, a set or a node in the pattern matches what is below it. If the term is a hypothesis
    too, its own sets and nodes may stand for another value at each place.
    """
    found = dict(bindings or {})
    pending = [(pattern, term)]
    while pending:
        general, specific = map(deref, pending.pop())
        if type(general) is Var:
            if general not in found:
                found[general] = specific
                continue
            may_differ = is_hypothesis and taxonomy is not None and taxonomy.is_indefinite(specific)
            if may_differ or compare(found[general], specific):
                return None
        elif taxonomy is not None and taxonomy.includes(general, specific):
            continue
        elif type(general) is Struct and type(specific) is Struct:
            if len(general.args) != len(specific.args):
                return None
            if general.name != specific.name and not (
                taxonomy is not None and taxonomy.is_name_below(specific.name, general.name)
            ):
                return None
            pending += zip(general.args, specific.args, strict=True)
        elif type(general) is not type(specific) or general != specific:
            return None
    return found


def applied(bindings: Bindings, term: Term) -> Term:
    """The term with the values that `match` has found."""
    return substitute(term, lambda variable: bindings.get(variable, variable))
