"""A textbook file, from the command to its last answer."""

import sys

from benchmarks.measure import COMMAND, EXAMPLES, output, seconds, within


def run() -> None:
    baseline = seconds(lambda: output(sys.executable, "-c", "import numpy, lark"), runs=10)
    within("importing NumPy and lark", baseline, "s")
    for name in ("enjoy_sport.cl", "credit.cl", "play_tennis.cl"):
        ours = seconds(lambda name=name: output(COMMAND, "run", EXAMPLES / name), runs=10)
        within(f"run {name}", ours / baseline, "times that", 3)
