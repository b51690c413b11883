"""Run every suite, or those that are named."""

import compileall
import sys
from importlib import import_module

import conceptlearn

SUITES = [
    "startup",
    "id3",
    "spaces",
    "trees",
    "rules",
    "reading",
    "large",
    "databases",
    "logic",
    "statistical",
    "shapes",
    "commands",
    "operations",
]

# An installed copy has its bytecode, which a checkout may be set never to write.
compileall.compile_dir(conceptlearn.__path__[0], quiet=1)

for name in sys.argv[1:] or SUITES:
    if name not in SUITES:
        sys.exit(f"The suites are: {', '.join(SUITES)}.")
    print(f"\n{name}", flush=True)
    import_module(f"benchmarks.{name}").run()
