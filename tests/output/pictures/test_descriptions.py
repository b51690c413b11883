"""What each picture says in words, for a reader who cannot see it."""

from xml.etree import ElementTree

import pandas as pd
import pytest

import conceptlearn
from conceptlearn.model.shapes import Bars
from conceptlearn.output.pictures.bars import draw_bars
from tests.support.command import EXAMPLES


def flagged(*groups):
    """For each value of a flag: how many of its examples are fraud, and how many are not."""
    rows = [
        (flag, label)
        for flag, frauds, others in groups
        for label in ["fraud"] * frauds + ["fair"] * others
    ]
    return pd.DataFrame(rows, columns=["flag", "class"])


# A quarter are fraud, and so are 80% of the quarter that is red.
FRAUD = flagged(("red", 40, 10), ("green", 10, 140))


def test_a_tree_gives_the_root_and_the_leaves_of_quinlans_tree():
    text = conceptlearn.load(EXAMPLES / "play_tennis.csv").learn("id3").draw().description
    assert "5 leaves drawn. Its first question is about outlook" in text


def test_a_chain_gives_its_first_rule():
    base = conceptlearn.load(EXAMPLES / "enjoy_sport.cl")
    text = base.learn("find_s").draw().description
    assert "positive if sky is sunny and air is warm and wind is strong." in text


def test_a_lattice_gives_the_boundaries_of_mitchells_figure_2_3():
    model = conceptlearn.load(EXAMPLES / "enjoy_sport.cl").learn("candidate_elimination")
    assert model.draw().description == (
        "A version space of 6 hypotheses. The most general, G: sky = sunny; air = warm."
        " The most specific, S: sky = sunny and air = warm and wind = strong."
    )


@pytest.mark.parametrize(
    ("examples", "words"),
    [
        (f"pos(row({', '.join('abcdefghijkl')})).", f"boundaries, {2**12:,} in all"),
        ("pos(row(a)). neg(row(a)).", "fits these together: example 1, positive; example 2,"),
    ],
)
def test_a_lattice_that_is_large_or_collapsed_says_so(examples, words):
    assert words in conceptlearn.loads(examples).learn("candidate_elimination").draw().description


def test_a_proof_gives_its_goal_and_its_facts():
    base = conceptlearn.loads("wet(X) :- out(X), rain. out(ada). out(ben). rain.")
    text = base.draw("proof", "wet(ben)").description
    assert text == "A proof of wet(ben). It rests on out(ben), rain."


def test_a_hierarchy_gives_its_top_and_bottom():
    base = conceptlearn.loads("pos(row(cat)). is_a(cat, mammal). is_a(mammal, animal).")
    text = base.draw("hierarchy").description
    assert text == "A hierarchy with animal at the top. At the bottom: cat."


def test_a_dendrogram_gives_the_gap_between_its_clusters():
    base = conceptlearn.load(pd.DataFrame({"x": [0, 1, 9, 10], "c": list("aabb")}), target="c")
    picture = base.learn("hierarchical", k=2).draw()
    top = max(
        line[:, 0].max() for c in picture.figure.axes[0].collections for line in c.get_segments()
    )
    assert "4 branches, coloured as 2 clusters" in picture.description
    assert f"clusters merge at a distance of {top:.3g}." in picture.description


def test_bars_give_the_largest_gain_and_loss():
    text = draw_bars(Bars("points", list("abcd"), [2, -5, 3, -1], [0] * 4)).description
    assert "gain is +3, for c. The largest loss is -5, for b." in text


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("confusion", "180 of 200 right (90%)"),
        ("lift", f"top 10% of the examples the lift is {0.8 / 0.25:.1f}"),
        ("roc", f"is {(40 / 50 + 140 / 150) / 2:.3f}"),
    ],
)
def test_an_evaluation_gives_its_figures(kind, words):
    assert words in conceptlearn.load(FRAUD).learn("id3").evaluate(FRAUD).draw(kind).description


def test_a_confusion_matrix_gives_the_commonest_mistake():
    result = conceptlearn.load(FRAUD).learn("id3").evaluate(flagged(("red", 9, 3), ("green", 1, 9)))
    assert "answer fraud when the class is fair, for 3 examples" in result.draw().description


def test_calibration_ignores_the_gap_in_a_bin_that_is_almost_empty():
    test = flagged(("red", 0, 2), ("green", 20, 80))
    text = conceptlearn.load(FRAUD).learn("id3").evaluate(test).draw("calibration").description
    assert "against 20% observed" in text


def test_a_learning_curve_gives_its_ends():
    frame = flagged(("red", 100, 0), ("green", 0, 100))
    text = conceptlearn.load(frame).evaluate("id3", folds=2, curve=True).draw().description
    assert "with 10 examples to 100% with 100, against 100% on the training" in text


def test_regions_give_the_axes_and_each_classs_share():
    model = conceptlearn.load(EXAMPLES / "play_tennis.csv").learn("id3")
    text = model.draw(x="outlook", y="humidity").description
    assert "over outlook across and humidity up" in text
    # With weak wind, only a sunny and humid day is refused: one cell of six.
    assert "yes on 83.3%, no on 16.7% of the area" in text


def test_an_svg_carries_the_description():
    frame = pd.DataFrame({"a": ["<b>&\x07", "plain"] * 2, "class": ["yes", "no"] * 2})
    picture = conceptlearn.load(frame).learn("id3").draw()
    found = ElementTree.fromstring(picture.svg()).find(".//{*}description")
    assert "<b>&" in found.text and found.text == picture.description
