"""Exact counts and votes, from a binary decision diagram of the version space.

Counting is #P-hard in general, so the diagram has a budget. It starts with a small part of that.
"""

from collections.abc import Callable
from functools import partial
from random import Random

from oxidd.bcdd import BCDDFunction as Function
from oxidd.util import DDMemoryError

from conceptlearn.errors import ResourceError
from conceptlearn.model.decision_diagrams import start_manager
from conceptlearn.version_spaces.attributes.choices import related_first
from conceptlearn.version_spaces.attributes.encodings import Encoding, encode
from conceptlearn.version_spaces.attributes.order import ANY, EMPTY, Order
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Columns, Conjunction, Point

# Filling these takes a few milliseconds, which is all that a larger count loses by trying them.
FIRST_NODES = 2**14
MAX_NODES = 4_000_000
MAX_NEGATIVE_CELLS = 2_000_000


def _too_hard() -> ResourceError:
    return ResourceError(
        f"an exact count passes its limit of {MAX_NODES:,} diagram nodes."
        " Ask estimated_count(N, Low, High) or estimated_vote(I, Share, Low, High)."
    )


class Diagram:
    """Weighs sets of members. A free attribute doubles a member's weight `free_bits` times."""

    def __init__(
        self, space: AttributeSpace, seed: Conjunction, negatives: Columns, free_bits: list[int]
    ) -> None:
        orders = related_first(space, seed, negatives)
        if len(orders) * len(negatives[0]) > MAX_NEGATIVE_CELLS:
            raise _too_hard()
        self._build = partial(_FixedDiagram, space, orders, seed, negatives, free_bits)
        self._capacity = min(FIRST_NODES, MAX_NODES)
        self._built: _FixedDiagram | None = None
        self.total = self._ask(lambda diagram: diagram.total)

    def vote(self, instance: Point) -> int:
        return self._ask(lambda diagram: diagram.vote(instance))

    def sample(self, random: Random) -> Conjunction:
        rank = random.randrange(self.total)
        return self._ask(lambda diagram: diagram.member_at(rank))

    def _ask[T](self, question: Callable[[_FixedDiagram], T]) -> T:
        """A manager cannot grow, so one that runs out is replaced by one with the whole budget."""
        while True:
            try:
                self._built = self._built or self._build(self._capacity)
                return question(self._built)
            except DDMemoryError:
                if self._capacity >= MAX_NODES:
                    raise _too_hard() from None
                self._capacity, self._built = MAX_NODES, None


class _FixedDiagram:
    """The members, in at most `capacity` nodes. Past that, any method raises DDMemoryError."""

    def __init__(
        self,
        space: AttributeSpace,
        orders: list[Order],
        seed: Conjunction,
        negatives: Columns,
        free_bits: list[int],
        capacity: int,
    ) -> None:
        self.space = space
        self.has_bottom = EMPTY in seed
        cache_entries = min(capacity, 1 << min(20, 10 + len(negatives[0]) // 16))
        self.manager = start_manager(capacity, cache_entries)
        self.scale = 1 << sum(
            bits for bits, hull in zip(free_bits, seed, strict=True) if hull is ANY
        )
        self.encodings: dict[int, Encoding] = {}
        self._allows: dict[tuple[int, float], Function] = {}
        valid = [self._add(order.position, seed, free_bits[order.position]) for order in orders]
        rows = zip(*(column.tolist() for column in negatives), strict=True)
        self.members = self._all([*valid, *(~self._covers(row) for row in rows)])
        self.total = self._weigh(self.members) + self.has_bottom

    def _add(self, position: int, seed: Conjunction, free_bits: int) -> Function:
        """Spare variables, which only a free attribute may set, turn weighing into counting."""
        encoding = encode(self.manager, self.space.orders[position], seed[position])
        self.encodings[position] = encoding
        unset = encoding.every(map(self.manager.not_var, self.manager.add_vars(free_bits)))
        return encoding.valid & (encoding.free | unset)

    def _all(self, parts: list[Function]) -> Function:
        """Joining from the last variable up keeps the diagram small on the way."""
        result = self.manager.true()
        for part in sorted(parts, key=lambda part: -(part.node_level() or 0)):
            result &= part
            # A diagram near its limit spends all its time collecting garbage.
            if self.manager.gc_count() > 1:
                raise DDMemoryError
        return result

    def _covers(self, instance: Point) -> Function:
        result = self.manager.true()
        for position in reversed(self.encodings):
            key = position, instance[position]
            if key not in self._allows:
                self._allows[key] = self.encodings[position].allows(key[1])
            result = self._allows[key] & result
        return result

    def _weigh(self, members: Function) -> int:
        return members.sat_count(self.manager.num_vars()) * self.scale

    def vote(self, instance: Point) -> int:
        return self._weigh(self.members & self._covers(instance))

    def member_at(self, rank: int) -> Conjunction:
        """Each member has as many ranks as it weighs. It is found one variable at a time."""
        rank -= self.has_bottom
        if rank < 0:
            return self.space.bottom
        members, elements = self.members, list(self.space.top)
        for position, encoding in self.encodings.items():
            bits = []
            for variable in encoding.variables:
                below = self._weigh(unset := members & ~variable)
                bits.append(rank >= below)
                members = members & variable if bits[-1] else unset
                rank -= below if bits[-1] else 0
            elements[position] = encoding.decode(bits)
        return tuple(elements)
