"""The `conceptlearn` command."""

import atexit
import gc
import io
import os
import signal
import sys
import warnings
from functools import partial

import click

from conceptlearn.cli.commands import conceptlearn
from conceptlearn.cli.status import BAD_INPUT, INTERRUPTED
from conceptlearn.errors import ConceptLearnError, Notice, without_password
from conceptlearn.files import protecting, reason
from conceptlearn.repl.session import complain


def main() -> None:
    _prepare_streams()
    # Most objects come from imports and last to the end, so looking for cycles in them is waste.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        with protecting(set()):
            status = conceptlearn.main(prog_name="conceptlearn", standalone_mode=False)
        sys.stdout.flush()
        sys.exit(status)
    except click.ClickException as error:
        _show_usage_error(error)
        sys.exit(BAD_INPUT)
    except click.Abort:
        sys.exit(INTERRUPTED)
    except ConceptLearnError as error:
        complain(error)
        sys.exit(BAD_INPUT)
    except OSError as error:
        sys.stdout = io.StringIO()  # What is left in the buffer would fail again at the exit.
        complain(f"cannot write the output: {reason(error)}. Make room, or send it elsewhere.")
        sys.exit(BAD_INPUT)
    except MemoryError:
        complain("there is not enough memory for this. Use fewer rows or columns.")
        sys.exit(BAD_INPUT)


def _show_usage_error(error: click.ClickException) -> None:
    """It may quote an argument, which may be a URL with a password."""
    error.show(shown := io.StringIO())
    text = shown.getvalue()
    for argument in sys.argv[1:]:
        text = text.replace(argument, without_password(argument))
    sys.stderr.write(text)


def _prepare_streams() -> None:
    if os.name == "posix":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # A closed pipe ends the program quietly.
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    warnings.simplefilter("always", Notice)
    warnings.showwarning = partial(_note, set())


def _note(said: set[str], message: object, *_: object) -> None:
    """Each once: a table is read again when its program changes, and learned from in each fold."""
    if (text := f"note: {message}") not in said:
        said.add(text)
        sys.stdout.flush()
        print(text, file=sys.stderr)
