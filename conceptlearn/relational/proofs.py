"""All the proofs that a skeleton has for some examples, as one graph."""

from typing import NamedTuple

from conceptlearn.relational.constants import UNBOUND
from conceptlearn.relational.lookups import Row
from conceptlearn.relational.skeletons import MAX_DEPTH, Skeleton

# An example whose proofs need more instances of clauses than this is left out. Chosen default.
MAX_INSTANCES_PER_EXAMPLE = 600
# The atom that a base clause rests on, which is always true.
TRUE = 0


class TooLargeError(Exception):
    pass


class Instance(NamedTuple):
    """A use of a clause to prove one atom from another. Atoms are given by their numbers.

    `row` has the values of the inputs, and then the result of the recursive call.
    """

    clause: int
    head: int
    body: int
    row: Row


class ProofGraph:
    """Instances are listed after those that prove their bodies."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton, self.has_results = skeleton, skeleton[0].result is not None
        self.instances: list[Instance] = []
        self.atoms = 1
        self._proved: dict[Row, dict[int, int]] = {}
        self._limit = 0

    def answers(self, example: Row) -> dict[int, int]:
        """For the example's inputs, the number of each proved atom, by its last argument."""
        instances, proved = len(self.instances), len(self._proved)
        self._limit = instances + MAX_INSTANCES_PER_EXAMPLE
        try:
            return self._prove(example[:-1] if self.has_results else example, 0)
        except TooLargeError:
            del self.instances[instances:]
            while len(self._proved) > proved:
                self._proved.popitem()
            raise

    def atom(self, example: Row) -> int | None:
        return self.answers(example).get(example[-1] if self.has_results else UNBOUND)

    def _prove(self, inputs: Row, depth: int) -> dict[int, int]:
        if inputs in self._proved:
            return self._proved[inputs]
        if depth > MAX_DEPTH:
            raise TooLargeError
        bodies = []
        for step, _ in self.skeleton:
            called = tuple([own.value(inputs) for own in step])
            is_call = step and UNBOUND not in called
            bodies.append(
                self._prove(called, depth + 1) if is_call else {} if step else {UNBOUND: TRUE}
            )
        atoms: dict[int, int] = {}
        for clause, ((_, result), proved) in enumerate(zip(self.skeleton, bodies, strict=True)):
            for answer, body in proved.items():
                row = (*inputs, answer)
                value = result.value(row) if result else UNBOUND
                if not result or value != UNBOUND:
                    head = atoms.setdefault(value, self.atoms + len(atoms))
                    self.instances.append(Instance(clause, head, body, row))
        if len(self.instances) > self._limit:
            raise TooLargeError
        self.atoms += len(atoms)
        self._proved[inputs] = atoms
        return atoms
