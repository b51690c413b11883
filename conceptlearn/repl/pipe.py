"""The prompt, when its input or output is not a terminal."""

import sys
from contextlib import suppress

from conceptlearn.repl.workbench import Quit, Workbench, is_complete

ANSWERS_AT_A_TIME = 100


def converse(session: Workbench) -> None:
    """Answers come in pages, since nobody is there to ask for each. A line `;` turns the page."""
    lines = iter(sys.stdin.readline, "")
    unread: list[str] = []

    def wants_more(count: int) -> bool:
        if count % ANSWERS_AT_A_TIME:
            return True
        print("... (send ; for more)", flush=True)
        reply = next(lines, "")
        unread.append(reply)  # It may be the next query.
        return reply.strip() == ";"

    def ask(prompt: str) -> str | None:
        print(prompt, flush=True)
        return next(lines, None)

    def next_line() -> str:
        return unread.pop(0) if unread else next(lines, "")

    text = ""
    with suppress(Quit):
        while line := next_line():
            if text or line.strip() not in (";", "."):
                text += line
            if is_complete(text, session.operators):
                session.enter(text, wants_more, ask)
                sys.stdout.flush()
                text = ""
        session.enter(text, wants_more, ask)
