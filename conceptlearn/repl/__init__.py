"""The interactive prompt."""

import sys
from collections.abc import Sequence

from conceptlearn.data.options import TableOptions


def start(files: Sequence[str], options: TableOptions) -> None:
    from conceptlearn.repl.workbench import Workbench

    if sys.stdin.isatty() and sys.stdout.isatty():
        from conceptlearn.repl.terminal import converse
    else:
        from conceptlearn.repl.pipe import converse
    converse(Workbench(files, options))
