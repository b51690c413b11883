"""The manual runs as it is printed, names all that there is, and has no dead links."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from conceptlearn.knowledge.declarations import DECLARATIONS
from conceptlearn.knowledge.predicates import new_knowledge
from conceptlearn.logic.arithmetic import FUNCTIONS
from conceptlearn.logic.control import TRANSPARENT
from conceptlearn.registry import MODULES
from conceptlearn.repl import manual
from tests.support.command import EXAMPLES, ROOT, run
from tests.support.promises import check_promises

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PREDICATES = ROOT / "docs" / "predicates.md"
BLOCK = re.compile(r"^```(.*)\n((?s:.*?))^```$", re.MULTILINE)

# The loader and the prompt match these by pattern, so no table of theirs lists them.
FACTS = "abducible/1 hypothesis/2 operational/1 argument_types/1 mode/1 model_part/2"
DIRECTIVES = """aggregate/4
    data/1 data/2 decision_list/1 ensure_loaded/1 include/1 model/1 model_format/1
    module/2 program/1 reading/1 rule_counts/2 scorecard/2 style_check/1 use_module/1
    elif/1 else/0 endif/0 if/1 meta_predicate/1 multifile/1 public/1"""
COMMANDS = """draw/0 draw/1 draw/2 worked/0 worked/1
    consult/1 exit/0 full/0 halt/0 help/0 help/1 listing/0 listing/1 load/1 quit/0
    reload/0 save/1 save_model/1 teach/0 undo/0"""

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def check_output(expected, printed):
    """A line `...` stands for any lines, or for none."""
    pattern = "".join(
        r"(?:.*\n)*?" if line == "..." else re.escape(line.rstrip()) + "\n"
        for line in expected.strip("\n").splitlines()
    )
    lines = "".join(f"{line.rstrip()}\n" for line in printed.strip("\n").splitlines())
    assert re.fullmatch(pattern, lines), f"expected:\n{expected}\nprinted:\n{printed}"


def run_prolog(text, names):
    (path := Path("block.cl")).write_text(text, "utf-8")
    check_promises(path)


def run_pycon(text, names):
    test = doctest.DocTestParser().get_doctest(text, names, "block", None, 0)
    assert test.examples, "no line starts with >>>"
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    failed, _ = runner.run(test, out=report.append, clear_globs=False)
    assert not failed, "".join(report)
    names.update(test.globs)


def run_console(text, names):
    before, *parts = re.split(r"^\$ (.*)\n", text, flags=re.MULTILINE)
    assert not before, "the block must start with a command"
    for command, expected in zip(parts[::2], parts[1::2], strict=True):
        program, *arguments = shlex.split(command)
        assert program == "conceptlearn", command
        status, out, _ = run(*arguments, merged=True)
        check_output(expected, out)
        # Otherwise `...` would hide an error.
        assert status < 2 or "error:" in expected.lower(), f"{command} printed:\n{out}"


def run_repl(text, names):
    typed = re.compile(r"^\?- (.*\n)", re.MULTILINE)
    assert typed.match(text), "the block must start with ?-"
    status, out, _ = run(stdin="".join(typed.findall(text)), merged=True)
    assert status == 0, out
    check_output(expected := typed.sub("", text), out)
    assert out.count("error:") == expected.count("error:"), out


def skip(text, names):
    pass


RUNNERS = {
    "prolog": run_prolog,
    "pycon": run_pycon,
    "console": run_console,
    "repl": run_repl,
    "text": skip,
    "sh": skip,
}


def run_page(text):
    assert not re.search(r"^\s*```", BLOCK.sub("", text), re.MULTILINE), "a stray fence"
    names = {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        kind, body = block.groups()
        try:
            assert kind in RUNNERS, f"a block cannot be of the kind '{kind}'"
            RUNNERS[kind](body, names)
        except Exception as error:
            error.add_note(f"In the block at line {len(text[: block.start()].splitlines()) + 1}.")
            raise


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@each_page
def test_a_page_prints_what_it_shows(page, folder):
    run_page(page.read_text("utf-8"))


@pytest.mark.parametrize(
    "block",
    [
        "prolog\n?- X = 1.\n%= X = 2",
        "prolog\n?- fail.",
        "pycon\n>>> 1 + 1\n3",
        "console\n$ conceptlearn learners\nnothing",
        "console\n$ conceptlearn run absent.cl\n...",
        "repl\n?- X = 1.\nX = 2",
        "repl\n?- absent.\n...",
        "python\npass",
    ],
)
def test_a_wrong_block_is_caught(block, folder):
    with pytest.raises(AssertionError):
        run_page(f"```{block}\n```\n")


def test_the_page_of_predicates_has_every_built_in_and_nothing_else(monkeypatch):
    # The installed package may be another checkout, with another page.
    monkeypatch.setattr(manual, "files", lambda _: PREDICATES.parent)
    documented = {key for entry in manual.entries.__wrapped__() for key in entry.keys}
    database = new_knowledge().database
    tables = [database.core, *(library() for library in database.libraries)]
    keys = TRANSPARENT.union(DECLARATIONS, *tables)
    expected = {f"{name}/{arity}" for name, arity in keys if not name.startswith("$")}
    expected.update(FACTS.split(), DIRECTIVES.split(), COMMANDS.split())
    assert {f"{name}/{arity}" for name, arity in documented} == expected


def test_every_arithmetic_function_is_named():
    text = PREDICATES.read_text("utf-8").partition("## Arithmetic")[2].partition("\n## ")[0]
    assert [name for name, _ in FUNCTIONS if f"`{name}`" not in text] == []


def test_every_learner_is_named():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in MODULES if f"`{name}`" not in text] == []


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@each_page
def test_relative_links_lead_to_files_and_headings(page):
    def leads_somewhere(link):
        name, _, anchor = link.partition("#")
        path = page.parent / name if name else page
        return path.exists() and (not anchor or anchor in anchors(path))

    links = re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page)))
    assert [link for link in links if not leads_somewhere(link)] == []
