"""A count takes the resources that it needs, and its answers do not depend on how many."""

import os
import subprocess
import sys

import pytest

import conceptlearn as cl
from conceptlearn.version_spaces.attributes import counting

PAIRS = 10
# Each negative differs from the positive in its own two attributes.
_ROWS = (", ".join("tf"[n // 2 == pair] for n in range(2 * PAIRS)) for pair in range(PAIRS))
PROGRAM = f"pos(o({', '.join('t' * 2 * PAIRS)})). " + " ".join(f"neg(o({r}))." for r in _ROWS)

_MEASURE = """
import sys
import conceptlearn as cl
import conceptlearn.version_spaces.attributes.counting

def megabytes():
    return int(open("/proc/self/status").read().split("VmSize:")[1].split()[0]) // 1024

space = cl.loads(sys.argv[1]).learn("candidate_elimination")
before = megabytes()
space.count()
print(megabytes() - before)
"""


def learned():
    return cl.loads(PROGRAM).learn("candidate_elimination")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_small_count_reserves_little_address_space():
    # The C library would reserve 64 MB for each new thread's own allocations.
    environment = {**os.environ, "MALLOC_ARENA_MAX": "1"}
    environment.pop("OXIDD_STACK_SIZE", None)
    command = [sys.executable, "-c", _MEASURE, PROGRAM]
    assert int(subprocess.check_output(command, env=environment)) < 32


@pytest.mark.parametrize("setting", [None, "4194304"])
def test_counting_leaves_the_environment_as_it_was(monkeypatch, setting):
    monkeypatch.delenv("OXIDD_STACK_SIZE", raising=False)
    if setting:
        monkeypatch.setenv("OXIDD_STACK_SIZE", setting)
    learned().count()
    assert os.environ.get("OXIDD_STACK_SIZE") == setting


# These run out while the diagram is built, at a vote, or at a draw.
@pytest.mark.parametrize("first_nodes", [8, 100, 130, 200, 400])
def test_a_diagram_that_outgrows_its_first_nodes_gives_the_same_answers(monkeypatch, first_nodes):
    drawn = list(map(str, learned().gibbs_sample(20, seed=1)))
    monkeypatch.setattr(counting, "FIRST_NODES", first_nodes)
    space = learned()
    assert space.count() == 3**PAIRS
    for place in range(2 * PAIRS):
        instance = ["tf"[n == place] for n in range(2 * PAIRS)]
        assert space.vote(instance) == (3 ** (PAIRS - 1), 3**PAIRS)
    assert list(map(str, learned().gibbs_sample(20, seed=1))) == drawn
