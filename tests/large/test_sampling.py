"""Learning when only a sample fits in memory."""

from collections import Counter

import numpy as np
import polars as pl
import pytest

import conceptlearn as cl
from conceptlearn.errors import Notice
from tests.large.payments import payments, stored
from tests.support.tables import grounds

pytestmark = [
    pytest.mark.usefixtures("tiny_partitions"),
    pytest.mark.filterwarnings("ignore::conceptlearn.errors.Notice"),
]
FRAME = payments(30_000)
FRAUDS = int((FRAME["fraud"] == "yes").sum())


def test_the_examples_are_uniform_and_the_rare_class_is_kept_besides(tmp_path):
    frame = FRAME.with_columns(amount=pl.int_range(pl.len()) + 0.5).sort("fraud")
    with pytest.warns(Notice, match="has 30,000 rows, so the examples are a sample of 4,000"):
        base = cl.load(stored(frame, "parquet", tmp_path), sample=4_000)
    problem = base.knowledge.state.problem
    amounts = problem.table.columns[0]
    assert len(set(amounts)) == 4_000
    assert np.histogram(amounts, 4, (0, 30_000))[0] == pytest.approx([1_000] * 4, abs=100)
    frauds = [
        sum(table.label(row) == "yes" for row in range(len(table)))
        for table in (problem.table, problem.population.with_rare_classes(problem.table))
    ]
    assert frauds[0] == pytest.approx(FRAUDS * 4 / 30, abs=25) and frauds[1] == 4_000 // 20 + 1


@pytest.mark.parametrize("learner", ["rules", "tree", "id3"])
def test_counts_and_probabilities_are_those_of_all_the_rows(learner, tmp_path):
    frame = FRAME.drop("age")
    options = {"max_depth": 2} if learner == "id3" else {}
    with pytest.warns(Notice, match="counted on all the rows"):
        model = cl.load(stored(frame, "csv", tmp_path), sample=2_000).learn(learner, **options)
    fired = Counter(grounds(model, frame)["rule"].tolist())
    assert {n: rule.support for n, rule in enumerate(model.rules, 1) if rule.support} == fired
    risks = model.probabilities(frame)[:, model.classes.index("yes")]
    assert risks.sum() == pytest.approx(FRAUDS, rel=0.03)
    assert model.evaluate(frame).accuracy > 0.99


def test_a_scorecard_is_not_misled_by_the_share_of_the_rare_class(tmp_path):
    model = cl.load(stored(FRAME, "parquet", tmp_path), sample=3_000).learn("scorecard")
    risks = model.probabilities(FRAME)[:, model.classes.index("yes")]
    assert risks.sum() == pytest.approx(FRAUDS, rel=0.25)  # In the sample, it is nearly treble.
    assert max(rule.support for rule in model.rules) > 200


def test_the_leaves_of_a_regression_have_the_means_of_all_the_rows(tmp_path):
    frame = FRAME.select("channel", cost=pl.col("amount") + 900 * (pl.col("channel") == "web"))
    model = cl.load(stored(frame, "parquet", tmp_path), sample=500).learn("tree")
    mean = frame.filter(channel="web")["cost"].mean()
    assert model.classify(["web"]) == pytest.approx(mean)


@pytest.mark.parametrize("learner", ["candidate_elimination", "find_s"])
@pytest.mark.parametrize("seed", range(3))
def test_a_version_space_is_exact(learner, seed, tmp_path):
    random = np.random.default_rng(seed)
    columns = {name: random.choice(list("pqrs"), 5_000) for name in "abcde"}
    columns["e"][-9:] = "late"
    frame = pl.DataFrame(columns | {"x": random.integers(0, 3_000, 5_000)})
    is_positive = (pl.col("a") == "p") & (pl.col("b") == "q") & pl.col("x").is_between(200, 900)
    frame = frame.with_columns(label=is_positive)
    merged = cl.load(stored(frame, "parquet", tmp_path), sample=100).learn(learner)
    whole = cl.load(frame).learn(learner)
    cases = frame.with_columns(x=pl.int_range(pl.len()) / 4)
    assert merged.predict(cases).tolist() == whole.predict(cases).tolist()
    if learner != "find_s":
        assert {*map(str, merged.general)} == {*map(str, whole.general)}
    merged.save(tmp_path / "space.cl")
    assert cl.load_model(tmp_path / "space.cl").evaluate(frame).accuracy == 1


def test_a_merged_space_counts_with_values_that_only_dropped_rows_have(tmp_path):
    rows = [("p", "q", "yes"), ("r", "s", "no")] * 4_000 + [("r", "late", "no")]
    frame = pl.DataFrame(rows, ["a", "b", "label"], orient="row")
    merged = cl.load(stored(frame, "parquet", tmp_path), sample=50).learn("candidate_elimination")
    whole = cl.load(frame).learn("candidate_elimination")
    assert (merged.count(), str(merged.general)) == (whole.count(), str(whole.general))


def test_one_late_row_collapses_a_version_space(tmp_path):
    frame = pl.DataFrame({"a": ["p", "q"] * 5_000 + ["p"], "label": ["yes", "no"] * 5_000 + ["no"]})
    space = cl.load(stored(frame, "parquet", tmp_path), sample=50).learn("candidate_elimination")
    assert space.count() == 0


def test_what_needs_every_row_is_refused_and_other_learners_say_what_they_saw():
    base = cl.load(FRAME, sample=500)
    with pytest.raises(cl.ConceptLearnError, match="Hold all the rows"):
        base.learn("candidate_elimination", errors=1)
    with pytest.warns(Notice, match="naive_bayes learns from the sample alone"):
        base.learn("naive_bayes")


def test_rows_that_no_branch_of_the_samples_tree_takes_are_counted_too(tmp_path):
    rows = [("p", "yes"), ("q", "no")] * 5_000 + [(None, "no")] * 2
    frame = pl.DataFrame(rows, ["a", "label"], orient="row")
    model = cl.load(stored(frame, "parquet", tmp_path), sample=60).learn("tree")
    errors = int((model.predict(frame) != frame["label"].to_numpy()).sum())
    assert [rule.support for rule in model.rules] == [5_000, 5_000, 2]
    assert f"{errors} training errors in 10,002 examples" in str(model)


def test_dates_as_text_are_read_where_no_class_is_rare(tmp_path):
    frame = pl.DataFrame(
        {"day": ["2020-01-01", "2021-06-01"] * 3_000, "late": ["no", "yes"] * 3_000}
    )
    model = cl.load(stored(frame, "parquet", tmp_path), sample=300).learn("tree")
    assert model.evaluate(frame).accuracy == 1 and not len(model.predict(frame[:0]))
