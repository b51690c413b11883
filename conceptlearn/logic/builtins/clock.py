"""`statistics/2`, with which programs time themselves."""

import time
from weakref import WeakKeyDictionary

from conceptlearn.logic.exceptions import domain_error
from conceptlearn.logic.machine import Machine, Program
from conceptlearn.logic.natives import Natives, Rows
from conceptlearn.logic.terms import Term, make_list

core, library = Natives(), Natives()
_last_runtime = WeakKeyDictionary[Program, int]()


@library("statistics")
def _statistics(machine: Machine, key: Term, value: Term) -> Rows:
    seconds = time.process_time()
    if key == "cputime":
        return [(seconds,)]
    if key != "runtime":
        raise domain_error("cputime or runtime", key)
    now, before = int(1000 * seconds), _last_runtime.get(machine.program, 0)
    _last_runtime[machine.program] = now
    return [(make_list([now, now - before]),)]
