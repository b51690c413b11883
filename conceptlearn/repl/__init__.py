"""The interactive prompt."""

import sys

from conceptlearn.repl.session import Session


def start(session: Session) -> None:
    if sys.stdin.isatty() and sys.stdout.isatty():
        from conceptlearn.repl.terminal import converse
    else:
        from conceptlearn.repl.pipe import converse
    converse(session)
