"""Fresh problems have the property that was asked for, by brute force."""

import re
from itertools import product

import pytest

from conceptlearn.api.exercises import exercise
from conceptlearn.cli.exercises import KINDS
from conceptlearn.knowledge.exercises import PROPERTIES
from tests.support import naive_id3
from tests.support.command import run

each_seed = pytest.mark.parametrize("seed", range(4))


def problem(kind, seed):
    text = exercise(kind, seed).text
    domains = [values.split(", ") for values in re.findall(r"\[(.*)\]", text)]
    facts = re.findall(r"(pos|neg)\(obj\((.*)\)\)", text)
    return domains, [(values.split(", "), sign == "pos") for sign, values in facts]


def covers(general, specific):
    return all(slot in ("?", value) for slot, value in zip(general, specific, strict=True))


def fitting(domains, examples):
    hypotheses = product(*(["?", *values] for values in domains))
    return [h for h in hypotheses if all(covers(h, i) == sign for i, sign in examples)]


@each_seed
@pytest.mark.parametrize(("kind", "left"), [("converges", 1), ("collapses", 0)])
def test_the_last_example_settles_the_space(kind, left, seed):
    domains, examples = problem(kind, seed)
    assert len(fitting(domains, examples)) == left
    assert len(fitting(domains, examples[:-1])) > 1


@each_seed
def test_g_ends_with_several_members(seed):
    members = fitting(*problem("splits", seed))
    assert sum(not any(covers(o, h) for o in members if o != h) for h in members) > 1


@each_seed
def test_one_attribute_is_best_at_the_root(seed):
    domains, examples = problem("no-tie", seed)
    labels, rows = [sign for _, sign in examples], range(len(examples))
    gains = []
    for n, values in enumerate(domains):
        parts = [[row for row in rows if examples[row][0][n] == value] for value in values]
        gains.append(round(naive_id3.gain(labels, rows, filter(None, parts)), 2))
    assert gains.count(max(gains)) == 1


def test_the_command_offers_every_kind():
    assert list(PROPERTIES) == KINDS


def test_a_seed_gives_its_own_problem_again():
    first, again, other = (run("exercise", "splits", "--seed", seed).out for seed in (1, 1, 2))
    assert first == again != other
    _, out, err = run("exercise", "splits")
    assert run("exercise", "splits", "--seed", re.search(r"\d+", err)[0]).out == out


def test_files_come_with_their_solutions_and_edits_are_kept(tmp_path):
    command = "exercise", "splits", "--seed", 7, "--count", 2, "-o", tmp_path / "week"
    assert run(*command).status == 0
    written = tmp_path / "week" / "splits-8.cl"
    solution = written.with_name("splits-8-solution.txt").read_text("utf-8")
    assert run("worked", written).out == solution
    written.write_text("% edited")
    assert run(*command).status == 2 and written.read_text() == "% edited"


@pytest.mark.parametrize("sizes", [("--attributes", 99), ("--attributes", 2, "--examples", 30)])
def test_impossible_sizes_are_an_error(sizes):
    status, out, err = run("exercise", "converges", "--seed", 1, *sizes)
    assert (status, out) == (2, "") and "attributes" in err
