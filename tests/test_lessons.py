"""The commands that show the work, on every lesson and with the learner that it names."""

import re
from unittest.mock import patch
from xml.etree import ElementTree

import pytest

import conceptlearn
from tests.support.command import EXAMPLES, run

LESSONS = [
    path for path in sorted(EXAMPLES.glob("*.cl")) if re.search(r"\?- learn\(", path.read_text())
]
# These keep their examples, solve in one go, or search linked tables.
WITHOUT_STEPS = {"density", "knn", "lwr", "shop", "svm"}
TENNIS = f":- data('{(EXAMPLES / 'play_tennis.csv').as_posix()}').\n"


@pytest.mark.filterwarnings("ignore::conceptlearn.errors.Notice")
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_is_worked_drawn_and_reported(lesson):
    model = conceptlearn.load(lesson).learn()
    assert f"learn({model.learned.name}" in lesson.read_text()
    if lesson.stem not in WITHOUT_STEPS:
        assert model.worked().strip()
    assert ElementTree.fromstring(model.draw().svg()).tag.endswith("svg")
    with patch("conceptlearn.output.report.subject.FOLDS", 2):  # Each fold learns again.
        assert "<figure>" in model.report()


@pytest.mark.parametrize(
    ("goals", "name"),
    [
        ("", "rules"),
        ("?- learn(id3).", "id3"),
        ("?- learn(knn), true.\n?- learn(id3).", "id3"),
        ("?- learn(knn), true.", "knn"),
        ("?- member(L, [knn]), learn(L).", "rules"),
        (":- learn(knn).\n:- learn(naive_bayes).\n?- learn(id3).", "naive_bayes"),
    ],
)
def test_the_learner_is_the_one_that_the_file_names(goals, name):
    assert conceptlearn.loads(TENNIS + goals).learn().learned.name == name


def test_the_files_options_hold_until_they_are_overruled(tmp_path):
    (path := tmp_path / "a.cl").write_text(TENNIS + "?- learn(id3, [max_depth(1), trace(true)]).")
    for command in "learn", "evaluate":
        named = run(command, path, "--learner", "id3", "--set", "max_depth=1")
        assert run(command, path).out.split()[:12] == named.out.split()[:12]
    assert "humidity" not in run("learn", path).out
    assert "humidity" in run("learn", path, "--set", "max_depth=2").out


def test_a_choice_among_several_is_pointed_out(tmp_path):
    (path := tmp_path / "a.cl").write_text(TENNIS + "?- learn(id3).\n?- learn(knn).")
    assert "This uses learn(id3)" in run("learn", path).err


@pytest.mark.parametrize(
    ("lesson", "arguments", "text"),
    [
        ("family", [], "parent("),
        ("family", ["--goal", "ancestor(ada, hana)"], "parent(finn, hana)"),
        ("arch", [], "shape(B, block)"),
        ("disjunction", [], "no hypothesis fits"),
        ("naive_bayes", ["tree"], "<svg"),
    ],
)
def test_a_picture_needs_no_learner(lesson, arguments, text, tmp_path):
    picture = tmp_path / "a.svg"
    assert run("draw", EXAMPLES / f"{lesson}.cl", *arguments, "-o", picture).status == 0
    assert text in picture.read_text()


@pytest.mark.parametrize("last", ["pos", "neg"])
def test_a_worked_space_has_the_values_that_the_table_shows(last):
    examples = f"neg(obj(big, red, ball)). {last}(obj(small, blue, ball))."
    text = conceptlearn.loads(examples).learn().worked(mitchell=True)
    assert "G1 = {<Small, ?, ?>, <?, Blue, ?>}" in text
    assert not re.search(r"not (\{|ball)", text)
    assert last == "neg" or "S2 = {<Small, Blue, Ball>}" in text
