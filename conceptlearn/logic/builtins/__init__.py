"""The built-in predicates that know nothing of learning."""

from conceptlearn.logic.builtins import atoms, clauses, grouping, inspection, lists, numbers, output
from conceptlearn.logic.control import CONTROL

# ISO's predicates, which no program may redefine.
CORE = CONTROL | grouping.CORE
LIBRARY = dict(grouping.LIBRARY)
for _module in (atoms, clauses, inspection, lists, numbers, output):
    CORE |= _module.core.steps()
    LIBRARY |= _module.library.steps()
