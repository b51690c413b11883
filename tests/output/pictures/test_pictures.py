"""Each kind of picture, by the text in it."""

import io
from xml.etree import ElementTree

import pandas as pd
import pytest
from matplotlib.image import imread

import conceptlearn
from tests.support.command import EXAMPLES, run

PROOF = "family.cl proof --learner relational --goal ancestor(ada,dan)"
KINDS = {
    "enjoy_sport.cl lattice": ["S", "G", "sky = sunny", "air = warm", "wind = strong"],
    "play_tennis.csv tree --learner id3": ["outlook", "overcast", "5 no, 9 yes", "4 of 4"],
    "hierarchy.cl hierarchy": ["bird", "flier", "sparrow", "penguin", "bat"],
    PROOF: ["ancestor(ada, dan)", "parent(ada, ben)", "parent(ben, dan)"],
    "play_tennis.csv curve --learner id3": ["accuracy", "id3, held out", "id3, training"],
    "play_tennis.csv confusion --learner id3": ["yes", "no", "true class"],
    "rectangles.cl dendrogram": ["distance at which they merge"],
    "rectangles.cl regions": ["x", "y", "S", "G", "positive", "negative"],
    "play_tennis.csv regions --learner rules --x wind --y outlook": ["wind", "outlook", "rain"],
    "rectangles.cl regions --learner kmeans": ["x", "y", "c1", "c2"],
}


def labels(svg):
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(text.itertext()).strip() for text in texts]


def drawn(command, path):
    file, *rest = command.split()
    assert run("draw", EXAMPLES / file, *rest, "-o", path)[:2] == (0, "")
    return path.read_bytes()


@pytest.mark.parametrize("command", KINDS)
def test_an_svg_has_its_labels(command, tmp_path):
    assert set(KINDS[command]) <= set(labels(drawn(command, tmp_path / "picture.svg")))


@pytest.mark.parametrize("command", list(KINDS)[:8])
def test_a_png_is_not_blank(command, tmp_path):
    pixels = imread(io.BytesIO(drawn(command, tmp_path / "picture.png")))[..., :3]
    assert min(pixels.shape[:2]) > 100 and pixels.min() < 0.3 and pixels.max() == 1


def test_the_lattice_has_the_six_hypotheses_of_mitchells_figure_2_3():
    model = conceptlearn.load(EXAMPLES / "enjoy_sport.cl").learn("candidate_elimination")
    counts = {"S": 1, "G": 2, "sky = sunny": 4, "air = warm": 4, "wind = strong": 3}
    found = labels(model.draw().svg())
    assert {label: found.count(label) for label in counts} == counts


def test_a_large_lattice_counts_what_it_leaves_out():
    base = conceptlearn.loads(f"pos(row({', '.join('abcdefghijkl')})).")
    found = labels(base.learn("candidate_elimination").draw().svg())
    assert f"{2**12:,} in all" in found and len(found) < 30


def test_an_abstention_has_a_column_but_no_row_in_the_confusion_matrix():
    base = conceptlearn.load(EXAMPLES / "enjoy_sport.cl")
    axes = base.evaluate("candidate_elimination", folds=4).draw("confusion").figure.axes[0]
    assert [tick.get_text() for tick in axes.get_yticklabels()] == ["positive", "negative"]
    assert axes.get_xticklabels()[-1].get_text() == "unknown"


def test_a_large_hierarchy_counts_what_it_leaves_out():
    links = " ".join(f"is_a(v{n}, thing)." for n in range(300))
    found = labels(conceptlearn.loads(f"pos(row(v0)). {links}").draw().svg())
    shown = sum(label.startswith("v") for label in found)
    assert shown < 30 and f"{300 - shown} more" in found


def test_a_long_proof_is_cut_short():
    base = conceptlearn.loads("down(0). down(N) :- N > 0, M is N - 1, down(M).")
    found = labels(base.draw("proof", "down(100)").svg())
    assert {"down(100)", "the rest is left out"} <= set(found) and len(found) < 60


@pytest.mark.parametrize(("learner", "kind"), [("id3", "tree"), ("hierarchical", "dendrogram")])
def test_a_model_of_many_leaves_is_summarised(learner, kind):
    frame = pd.DataFrame({"x": range(300), "class": [f"k{n * n % 7 % 3}" for n in range(300)]})
    model = conceptlearn.load(frame, target="class").learn(learner)
    assert 5 < len(labels(model.draw(kind).svg())) < 150


def test_markup_and_dollars_in_a_value_stay_text():
    frame = pd.DataFrame({"a": ["<b>$x^$&", "plain"] * 2, "class": ["yes", "no"] * 2})
    found = labels(conceptlearn.load(frame).learn("id3").draw().svg())
    assert any("<b>$x^$&" in label for label in found)


@pytest.mark.parametrize(
    ("arguments", "name", "words"),
    [
        ([], "space.pdf", ".svg or .png"),
        (["hierarchy"], "links.svg", "is_a"),
        (["proof"], "proof.svg", "--goal"),
        (["proof", "--goal", "fail"], "proof.svg", "no proof"),
        (["regions", "--x", "skye"], "plane.svg", "'sky'?"),
    ],
)
def test_a_picture_that_cannot_be_drawn_leaves_no_file(tmp_path, arguments, name, words):
    status, _, err = run("draw", EXAMPLES / "enjoy_sport.cl", *arguments, "-o", tmp_path / name)
    assert (status, list(tmp_path.iterdir())) == (2, []) and words in err
