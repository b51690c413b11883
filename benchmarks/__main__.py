"""Run every suite, or those that are named."""

import sys
from importlib import import_module

SUITES = [
    "startup",
    "id3",
    "spaces",
    "trees",
    "rules",
    "reading",
    "logic",
    "statistical",
    "shapes",
    "operations",
]

for name in sys.argv[1:] or SUITES:
    if name not in SUITES:
        sys.exit(f"The suites are: {', '.join(SUITES)}.")
    print(f"\n{name}", flush=True)
    import_module(f"benchmarks.{name}").run()
