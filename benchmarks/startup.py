"""A textbook file, from the command to its last answer."""

import sys

import pexpect

from benchmarks.measure import COMMAND, EXAMPLES, output, seconds, within


def run() -> None:
    baseline = seconds(lambda: output(sys.executable, "-c", "import numpy, lark"), runs=10)
    within("importing NumPy and lark", baseline, "s")
    for name in ("enjoy_sport.cl", "credit.cl", "play_tennis.cl"):
        ours = seconds(lambda name=name: output(COMMAND, "run", EXAMPLES / name), runs=10)
        within(f"run {name}", ours / baseline, "times that", 3)
    learning, evaluating = (
        seconds(lambda own=own: output(COMMAND, own, EXAMPLES / "play_tennis.csv"), runs=10)
        for own in ("learn", "evaluate")
    )
    within(f"evaluate on 14 rows, {evaluating:.2f} s", evaluating / learning, "times learn", 2)
    toolkit = seconds(lambda: output(sys.executable, "-c", "import prompt_toolkit"), runs=5)
    toolkit -= seconds(lambda: output(sys.executable, "-c", "pass"), runs=5)
    within(
        "the prompt, less prompt_toolkit's import",
        (seconds(_prompt, runs=5) - toolkit) / baseline,
        "times that",
        3,
    )


def _prompt() -> None:
    terminal = pexpect.spawn(COMMAND, ["repl", str(EXAMPLES / "enjoy_sport.cl")])
    terminal.expect_exact("?-")
    terminal.kill(9)
