"""The built-in predicates that know nothing of learning."""

from conceptlearn.logic.builtins import clauses, inspection, lists, numbers
from conceptlearn.logic.control import CONTROL

# ISO's predicates, which no program may redefine.
CORE = {
    **CONTROL,
    **clauses.core.steps(),
    **inspection.core.steps(),
    **lists.core.steps(),
    **numbers.core.steps(),
}
LIBRARY = {
    **inspection.library.steps(),
    **lists.library.steps(),
    **numbers.library.steps(),
}
