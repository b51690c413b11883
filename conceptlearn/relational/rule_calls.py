"""Background rules that cannot list their answers: finding their modes, and calling them."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, product

from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.logic.control import solutions
from conceptlearn.logic.database import Database, Layer
from conceptlearn.logic.exceptions import ball_of
from conceptlearn.logic.machine import Limits
from conceptlearn.logic.terms import (
    Indicator,
    Struct,
    Term,
    Var,
    arguments,
    is_struct,
    resolve,
    variables,
)
from conceptlearn.relational.clock import Clock
from conceptlearn.relational.lookups import ComputedLookup, Row
from conceptlearn.relational.modes import Mode
from conceptlearn.relational.type_inference import Types

# The constants here are chosen defaults. A call that needs more steps or has more answers than this
# counts as failing, and the report says so.
MAX_STEPS = 100_000
MAX_ANSWERS = 1_000
# A mode is tried on this many inputs of each type. A test gets more, as it may seldom hold.
INPUTS_TRIED = 12
INPUTS_TRIED_FOR_A_TEST = 60
# Types for which the first calls all raise errors are wrong for the predicate.
ERRORS_TO_GIVE_UP = 3


class _EndlessError(Exception):
    """A call has no finite set of ground answers."""


class RuleCalls:
    def __init__(self, database: Database, types: Types, clock: Clock) -> None:
        # In a layer, whatever a rule asserts stays out of the user's program.
        self.world = Layer(database)
        self.world.limits, self.world.write = Limits(MAX_STEPS), len
        self.types, self.constants, self.clock = types, types.constants, clock
        # The predicates for which some call was cut short.
        self.cut_short: set[Indicator] = set()
        # For each predicate that called an undefined one, the error.
        self.faults: dict[Indicator, str] = {}

    def lookups(
        self, key: Indicator, mode: Mode, names: Sequence[Term] | None
    ) -> Iterator[ComputedLookup]:
        """A lookup for each choice of input types on which this mode gives ground answers."""
        declared = list(map(self.types.named, names or ()))
        known = [kind for kind, values in self.types.values.items() if values]
        for given in product(*([declared[n]] if declared else known for n in mode.inputs)):
            if not (answers := self._trial(key, mode.inputs, given)):
                continue
            columns = map(set, zip(*(row for own in answers for row in own), strict=True))
            kinds = dict(zip(mode.inputs, given, strict=True))
            for n, column in zip(sorted({*range(key[1])} - {*kinds}), columns, strict=True):
                kind = declared[n] if declared else self.types.of_outputs(column, given)
                if kind is None:
                    break
                kinds[n] = kind
                if not self.types.values[kind]:
                    self.types.values[kind] = column
            else:
                yield ComputedLookup(
                    key[0],
                    mode.inputs,
                    [kinds[n] for n in range(key[1])],
                    partial(self._answers, key, mode.inputs),
                    max(map(len, answers)) == 1,
                    constant_at=mode.constant_at,
                )

    def _trial(
        self, key: Indicator, inputs: tuple[int, ...], given: Sequence[int]
    ) -> list[list[Row]]:
        """The answers to each of some calls that succeed. None do if the mode is unsafe."""
        domains = [sorted(self.types.values[kind]) for kind in given]
        is_test = len(inputs) == key[1]
        draw, found, errors = random.Random(0), [], 0
        count = INPUTS_TRIED_FOR_A_TEST if is_test else INPUTS_TRIED
        rows = (tuple(map(draw.choice, domains)) for _ in range(count * all(domains)))
        for tried, row in enumerate(dict.fromkeys(rows), 1):
            try:
                found.append(self._call(key, inputs, row))
            except _EndlessError, ResourceError:
                return []
            except ConceptLearnError as error:
                if any(is_struct(part, "existence_error", 2) for part in arguments(ball_of(error))):
                    self.faults[key] = error.message
                if (errors := errors + 1) == tried == ERRORS_TO_GIVE_UP:
                    return []
        # A test that raised no error is kept, since other inputs may pass it.
        return [[()]] if is_test and found else list(filter(None, found))

    def _answers(self, key: Indicator, inputs: tuple[int, ...], given: Row) -> list[Row]:
        try:
            return self._call(key, inputs, given)
        except _EndlessError, ResourceError:
            self.cut_short.add(key)
        except ConceptLearnError:
            pass  # The rule does not apply to these terms.
        return []

    def _call(self, key: Indicator, inputs: tuple[int, ...], given: Row) -> list[Row]:
        self.clock.check()
        bound = {n: self.constants.terms[value] for n, value in zip(inputs, given, strict=True)}
        args = tuple(bound[n] if n in bound else Var() for n in range(key[1]))
        outputs = [arg for arg in args if type(arg) is Var]
        found: list[Row] = []
        proofs = solutions(self.world, Struct(key[0], args))
        for _ in islice(proofs, MAX_ANSWERS + 1 if outputs else 1):
            answer = list(map(resolve, outputs))
            if len(found) == MAX_ANSWERS or variables(*answer):
                raise _EndlessError
            found.append(tuple(map(self.constants.number, answer)))
        return list(dict.fromkeys(found))
