"""The built-in predicates that know nothing of learning."""

from conceptlearn.logic.builtins import (
    atoms,
    characters,
    clauses,
    clock,
    grouping,
    inspection,
    lists,
    notation,
    numbers,
    output,
)
from conceptlearn.logic.control import CONTROL

# ISO's predicates, which no program may redefine.
CORE = CONTROL | grouping.CORE
LIBRARY = grouping.LIBRARY | notation.PHRASE
for _module in (atoms, characters, clauses, clock, inspection, lists, notation, numbers, output):
    CORE |= _module.core.steps()
    LIBRARY |= _module.library.steps()
