"""One attribute's constraints as the assignments of some Boolean variables."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import and_, or_

from oxidd.bcdd import BCDDFunction as Function
from oxidd.bcdd import BCDDManager as Manager

from conceptlearn.version_spaces.attributes.intervals import Intervals
from conceptlearn.version_spaces.attributes.order import ANY, EMPTY, Element, Order
from conceptlearn.version_spaces.attributes.value_sets import Family, Subsets


class Encoding(ABC):
    """`valid` holds for one assignment for each constraint above the seed, and `free` for ANY."""

    valid: Function
    free: Function

    def __init__(self, manager: Manager, variables: int) -> None:
        self.true, self.false = manager.true(), manager.false()
        self.variables = [manager.var(number) for number in manager.add_vars(variables)]

    @abstractmethod
    def allows(self, value: float) -> Function: ...

    @abstractmethod
    def decode(self, bits: Sequence[bool]) -> Element: ...

    def at_most(self, digits: Sequence[Function], limit: int) -> Function:
        """That a binary number, highest digit first, does not exceed a limit."""
        if not 0 <= limit < 1 << len(digits):
            return self.true if limit > 0 else self.false
        result = self.true
        for place, digit in enumerate(reversed(digits)):
            result = digit.imp(result) if limit >> place & 1 else digit.imp_strict(result)
        return result

    def equals(self, digits: Sequence[Function], number: int) -> Function:
        return self.at_most(digits, number) & ~self.at_most(digits, number - 1)

    def every(self, parts: Iterable[Function]) -> Function:
        return reduce(and_, parts, self.true)


def _number(bits: Sequence[bool]) -> int:
    return reduce(lambda number, bit: 2 * number + bit, bits, 0)


class _Numbered(Encoding):
    """A family's constraints are numbered, from 0 for ANY."""

    def __init__(self, manager: Manager, order: Family, seed: Element) -> None:
        self.order, self.elements = order, [ANY, *order.above(seed)]
        self.numbers = {element: number for number, element in enumerate(self.elements)}
        super().__init__(manager, (len(self.elements) - 1).bit_length())
        self.valid = self.at_most(self.variables, len(self.elements) - 1)
        self.free = self.at_most(self.variables, 0)

    def allows(self, value: float) -> Function:
        above = (self.numbers.get(codes) for codes in self.order.above(self.order.point(value)))
        return reduce(or_, (self.equals(self.variables, n) for n in above if n), self.free)

    def decode(self, bits: Sequence[bool]) -> Element:
        return self.elements[_number(bits)]


class _Members(Encoding):
    """Each value outside the seed has a variable that says whether the set has it."""

    def __init__(self, manager: Manager, order: Subsets, seed: Element) -> None:
        self.order, self.seed = order, seed
        optional = [code for code in order.codes if code not in seed]
        super().__init__(manager, len(optional))
        self.member: dict[float, Function] = dict(zip(optional, self.variables, strict=True))
        self.valid = reduce(or_, self.variables[::-1], self.false) if seed == EMPTY else self.true
        self.free = self.every(reversed(self.variables))

    def allows(self, value: float) -> Function:
        return self.true if value in self.seed else self.member.get(value, self.free)

    def decode(self, bits: Sequence[bool]) -> Element:
        chosen = (int(code) for code, bit in zip(self.member, bits, strict=True) if bit)
        return self.order.normal([*self.seed, *chosen])


class _Ends(Encoding):
    """An interval is the numbers of its first and last cells, with their digits interleaved."""

    def __init__(self, manager: Manager, order: Intervals, seed: Element) -> None:
        self.order, last = order, order.cells - 1
        super().__init__(manager, 2 * last.bit_length())
        self.low, self.high = self.variables[::2], self.variables[1::2]
        in_order = self.true
        for low, high in zip(self.low[::-1], self.high[::-1], strict=True):
            in_order = (low ^ high).ite(high, in_order)
        spanned = self._spans(*map(order.cell, order.extent(seed)))
        self.valid = in_order & spanned & self.at_most(self.high, last)
        self.free = self._spans(0, last)

    def _spans(self, first: int, last: int) -> Function:
        return self.at_most(self.low, first) & ~self.at_most(self.high, last - 1)

    def allows(self, value: float) -> Function:
        if not self.order.is_known(value):
            return self.free
        return self._spans(cell := self.order.cell((value, 0)), cell)

    def decode(self, bits: Sequence[bool]) -> Element:
        low, high = _number(bits[::2]), _number(bits[1::2])
        return self.order.between(self.order.bound(low, True), self.order.bound(high, False))


def encode(manager: Manager, order: Order, seed: Element) -> Encoding:
    kinds: dict[type, Callable[..., Encoding]] = {Family: _Numbered, Subsets: _Members}
    return kinds.get(type(order), _Ends)(manager, order, seed)
