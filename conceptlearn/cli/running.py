"""The commands that answer queries."""

import json
from typing import Any

import click

from conceptlearn.api.inputs import is_program
from conceptlearn.api.knowledge_base import load_into
from conceptlearn.cli import options, status
from conceptlearn.cli.options import examples
from conceptlearn.data.options import TableOptions
from conceptlearn.errors import ConceptLearnError, Location, notify
from conceptlearn.knowledge.querying import ask, run_directives
from conceptlearn.logic.syntax import read_goal
from conceptlearn.output.answers import answer_json
from conceptlearn.repl import start
from conceptlearn.repl.session import Session


@click.command(epilog=examples("run sport.cl --trace"))
@options.file
@click.option("--trace", is_flag=True, help="Show every step of each learner.")
@options.encoding
def run(file: str, trace: bool, encoding: str | None) -> None:
    """Run the queries in a .cl file, and show their answers."""
    session = Session(trace=trace)
    load_into(session.knowledge, file, TableOptions.of(encoding=encoding))
    if not is_program(file):
        raise ConceptLearnError("a table has no queries. Use: conceptlearn learn", Location(file))
    if not session.knowledge.agenda:
        notify(f"{file} has no queries. Add one, such as: ?- learn(candidate_elimination).")
    session.run_agenda()


@click.command(epilog=examples("repl sport.cl"))
@click.argument("files", nargs=-1, type=click.Path())
@options.table
def repl(files: tuple[str, ...], **given: Any) -> None:
    """Load files, and answer queries at a prompt."""
    start(files, TableOptions.of(**given))


@click.command(epilog=examples("query sport.cl 'learn(find_s), specific(H)' --json"))
@options.file
@click.argument("goal")
@options.json("answer")
@options.table
def query(file: str, goal: str, as_json: bool, **given: Any) -> int:
    """Show every answer to a goal."""
    session = Session()
    database = session.knowledge.database
    if as_json:
        database.write = lambda text: click.echo(text, nl=False, err=True)
    load_into(session.knowledge, file, TableOptions.of(**given))
    run_directives(session.knowledge)
    question = read_goal(goal, operators=database.operators)
    if not as_json:
        return status.YES if session.answer(question, lambda _: True) else status.NO
    found = ask(session.knowledge, question)
    answers = [answer_json(answer.bindings, database.operators) for answer in found]
    print(json.dumps(answers, ensure_ascii=False))
    return status.YES if answers else status.NO
