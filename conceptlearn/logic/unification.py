"""Sound unification, and one-way matching."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from conceptlearn.logic.terms import Struct, Term, Var, compare, deref

Trail: TypeAlias = list[Var]
Bindings: TypeAlias = Mapping[Var, Term]
# Says whether a part of a pattern stands for a term that it does not equal.
Includes: TypeAlias = Callable[[Term, Term], bool]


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
    pattern: Term, term: Term, bindings: Bindings | None = None, includes: Includes | None = None
) -> Bindings | None:
    """The values that make `pattern` equal to `term`, whose own variables count as constants.

    Nothing is bound. The result extends `bindings`, and is None if there is no match.
    """
    found = dict(bindings or {})
    pending = [(pattern, term)]
    while pending:
        general, specific = map(deref, pending.pop())
        if type(general) is Var:
            if compare(found.setdefault(general, specific), specific):
                return None
        elif includes and includes(general, specific):
            continue
        elif type(general) is Struct and type(specific) is Struct:
            if general.name != specific.name or len(general.args) != len(specific.args):
                return None
            pending += zip(general.args, specific.args, strict=True)
        elif type(general) is not type(specific) or general != specific:
            return None
    return found
