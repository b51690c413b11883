"""Proof trees, and abduction, which is proof with assumptions among the leaves.

A proof is `proof(Goal, Proofs)` for a clause, `builtin(Goal)`, or `assumed(Goal)`. Each clause is
rewritten with one more argument that builds its proof, so cuts and tables work as they always do.
"""

from collections.abc import Collection, Iterator

from conceptlearn.logic.control import TRANSPARENT, answers, call, holds
from conceptlearn.logic.database import Database, Layer
from conceptlearn.logic.exceptions import need_callable
from conceptlearn.logic.machine import FAIL, Frame, Machine
from conceptlearn.logic.printing import READABLE, Style, brief
from conceptlearn.logic.procedure import Procedure
from conceptlearn.logic.tabling import Tabled
from conceptlearn.logic.terms import (
    NIL,
    Indicator,
    Struct,
    Term,
    Var,
    arguments,
    deref,
    is_struct,
    join,
    make_list,
    split,
    split_list,
    struct,
    substitute,
    variant_key,
)
from conceptlearn.logic.unification import unify

CONSTRAINT = ("inconsistent", 0)
MAX_PROOF_LINES = 200
_PROVE = "$prove"


class Prover:
    def __init__(self, database: Database, abducibles: Collection[Indicator] = ()) -> None:
        self.abducibles = abducibles
        self._program = Layer(database)
        _declare(self._program, abducibles)
        self._program.own((_PROVE, 2)).define(self._prove)

    def proofs(self, goal: Term) -> Iterator[tuple[Term, list[Term]]]:
        """Each instance of the goal that holds, with the proofs of its conjuncts."""
        found = Var()
        for answer in answers(self._program, struct("-", goal, found), _proving(goal, found, NIL)):
            yield arguments(answer)[0], split_list(arguments(answer)[1])[0]

    def _prove(self, frame: Frame, machine: Machine) -> Frame:
        _, goal, proof, rest = frame
        key = need_callable(goal := deref(goal))
        if key in TRANSPARENT or key == ("call", 1):
            inner = goal if key in TRANSPARENT else deref(arguments(goal)[0])
            unify(proof, struct("proof", goal, parts := Var()), machine.trail)
            return (call, _proving(inner, parts, NIL), rest)
        if key in self.abducibles:
            machine.offer((_unify, proof, struct("assumed", goal), rest))
        if (source := self._program.procedure(key)).defined:
            return (self._rewrite(source).step, *arguments(goal), proof, rest)
        return (call, goal, (_unify, proof, struct("builtin", goal), rest))

    def _rewrite(self, source: Procedure) -> Procedure:
        """Once for each state of a predicate, which the goal itself may change."""
        name = f"{_PROVE} {source.changes} {source.key[0]}"
        if (procedure := self._program.procedure((name, source.key[1] + 1))).defined:
            return procedure
        tabled = Tabled(procedure, _call_identity, _answer_identity)
        procedure.define(tabled if isinstance(source.step, Tabled) else None)
        for clause in source.clauses():
            parts = NIL if clause.body == "true" else Var()
            head = struct(name, *arguments(clause.head), struct("proof", clause.head, parts))
            procedure.add(head, "true" if parts == NIL else _proving(clause.body, parts, NIL))
        return procedure


def _declare(world: Layer, abducibles: Collection[Indicator]) -> None:
    """An abducible without clauses is false, and not unknown."""
    for key in abducibles:
        if not world.procedure(key).defined:
            world.procedure(key).define()


def _unify(frame: Frame, machine: Machine) -> Frame:
    return tuple(frame[3]) if unify(frame[1], frame[2], machine.trail) else FAIL


def _proving(body: Term, proofs: Term, rest: Term) -> Term:
    """A body that also lists the proofs of its goals, in front of `rest`."""
    goals: list[Term] = []
    for goal in split(",", body):
        later = Var()
        match goal:
            case "!" | "true":
                goals += [goal, struct("=", proofs, later)]
            case Struct(";", (_, _)):
                branches = [_proving_branch(part, proofs, later) for part in _branches(goal)]
                goals.append(join(";", branches))
            case Struct("->" | "*->", (_, _)):
                goals.append(_proving_branch(goal, proofs, later))
            case _:
                proof = Var()
                goals.append(struct(_PROVE, goal, proof))
                goals.append(struct("=", proofs, make_list([proof], later)))
        proofs = later
    return join(",", [*goals, struct("=", proofs, rest)])


def _branches(goal: Term) -> Iterator[Term]:
    """A disjunction on the left stays whole: an arrow in it does not cut what follows."""
    while is_struct(goal, ";", 2):
        yield deref(goal.args[0])
        goal = deref(goal.args[1])
    yield goal


def _proving_branch(branch: Term, proofs: Term, rest: Term) -> Term:
    if not (is_struct(branch, "->", 2) or is_struct(branch, "*->", 2)):
        return _proving(branch, proofs, rest)
    (condition, then), middle = branch.args, Var()
    return struct(branch.name, _proving(condition, proofs, middle), _proving(then, middle, rest))


def _call_identity(goal: Struct) -> object:
    return variant_key(Struct(goal.name, goal.args[:-1]))


def _answer_identity(goal: Struct) -> object:
    """One proof is enough for each answer and set of assumptions."""
    return _call_identity(goal), frozenset(map(variant_key, assumptions([goal.args[-1]])))


def proof_lines(proof: Term, style: Style = READABLE) -> Iterator[str]:
    pending = [(proof, "", "")]
    for _ in range(MAX_PROOF_LINES):
        if not pending:
            return
        node, lead, indent = pending.pop()
        yield lead + brief(arguments(node)[0], 200, style)
        parts = split_list(node.args[1])[0] if is_struct(node, "proof", 2) else []
        for place, part in enumerate(reversed(parts)):
            twig, stem = ("|- ", "|  ") if place else ("`- ", "   ")
            pending.append((part, indent + twig, indent + stem))
    yield "... (why(Goal, Proof) gives the whole proof)"


def assumptions(proofs: list[Term]) -> list[Term]:
    found, pending = [], proofs[::-1]
    while pending:
        if is_struct(proof := deref(pending.pop()), "proof", 2):
            pending += split_list(proof.args[1])[0][::-1]
        elif is_struct(proof, "assumed", 1):
            found.append(proof.args[0])
    return list(dict.fromkeys(found))


def abduce(
    database: Database, goal: Term, abducibles: Collection[Indicator]
) -> Iterator[tuple[Term, Term]]:
    """Each instance of the goal with each minimal set of assumptions, the smallest sets first."""
    proved = Prover(database, abducibles).proofs(goal)
    candidates = [(instance, assumptions(proofs)) for instance, proofs in proved]
    accepted: dict[object, list[frozenset[object]]] = {}
    for instance, assumed in sorted(candidates, key=lambda candidate: len(candidate[1])):
        smaller = accepted.setdefault(variant_key(instance), [])
        own = frozenset(map(variant_key, assumed))
        is_minimal = not any(other <= own for other in smaller)
        if is_minimal and _explains(database, instance, assumed, abducibles):
            smaller.append(own)
            yield instance, make_list(assumed)


def _explains(
    database: Database, goal: Term, assumed: list[Term], abducibles: Collection[Indicator]
) -> bool:
    """Whether the goal holds, and no constraint is broken, in a world where the assumptions do."""
    world = Layer(database)
    _declare(world, abducibles)
    frozen = substitute(struct("all", goal, *assumed), lambda v: struct("some", v.age))
    goal, *facts = arguments(frozen)
    for fact in facts:
        world.add(fact)
    return holds(world, goal) and not (database.defines(CONSTRAINT) and holds(world, CONSTRAINT[0]))
