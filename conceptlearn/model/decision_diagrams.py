"""Starting oxidd's manager of decision diagrams without the gigabyte that it would reserve."""

import os
import threading

from oxidd.bcdd import BCDDManager as Manager

# A manager always starts a garbage collector and at least one worker. With one, the calling thread
# does all the work, so the worker has no use for its default stack of 1 GB.
WORKER_STACK_BYTES = 2**21
# The only way to set that size. It is read when a manager starts.
_STACK_VARIABLE = "OXIDD_STACK_SIZE"
_changing_environment = threading.Lock()


def start_manager(nodes: int, cache_entries: int) -> Manager:
    """The environment is left as it was, for the sake of any other user of oxidd."""
    with _changing_environment:
        if _STACK_VARIABLE in os.environ:
            return Manager(nodes, cache_entries, 1)
        os.environ[_STACK_VARIABLE] = str(WORKER_STACK_BYTES)
        try:
            return Manager(nodes, cache_entries, 1)
        finally:
            del os.environ[_STACK_VARIABLE]
