"""The prompt in a terminal."""

from contextlib import suppress
from pathlib import Path

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from conceptlearn.repl.editing import Highlighter, Vocabulary
from conceptlearn.repl.workbench import Quit, Workbench, is_complete

GREETING = (
    "conceptlearn. End a query with a full stop. Tab completes. Try help. or leave with halt."
)


def converse(session: Workbench) -> None:
    prompt: PromptSession[str] = PromptSession(
        "?- ",
        multiline=True,
        prompt_continuation="   ",
        history=_history(),
        key_bindings=_keys(session),
        lexer=Highlighter(),
        completer=Vocabulary(session),
        complete_while_typing=False,
    )
    print(GREETING)
    with suppress(Quit, EOFError):
        while True:
            with suppress(KeyboardInterrupt):
                session.enter(prompt.prompt(), _wants_more, _ask)
                print()


def _ask(question: str) -> str | None:
    try:
        return PromptSession[str]().prompt(question)
    except EOFError, KeyboardInterrupt:
        return None


def _keys(session: Workbench) -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter")
    def send_or_continue(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.apply_completion(buffer.complete_state.current_completion)
        elif is_complete(buffer.text, session.operators):
            buffer.validate_and_handle()
        else:
            buffer.newline()

    return keys


def _history() -> History:
    path = Path(click.get_app_dir("conceptlearn")) / "history"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)


def _wants_more(_: int) -> bool:
    keys = KeyBindings()

    @keys.add("<any>")
    @keys.add("enter")
    def decide(event: KeyPressEvent) -> None:
        event.app.exit(result=event.data)

    asking: PromptSession[str] = PromptSession(key_bindings=keys, erase_when_done=True)
    return asking.prompt("(; for more, Enter to stop) ") in (";", " ", "n")
