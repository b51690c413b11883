"""A model gives the same answers as learned, reopened, pickled, printed, queried and exported."""

import copy
import pickle
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from itertools import islice

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import conceptlearn as cl
from conceptlearn.api.inputs import instance_term
from conceptlearn.data.nominal import cell_term
from conceptlearn.knowledge.predicates import new_knowledge
from conceptlearn.logic.printing import show
from conceptlearn.model.clauses import predicate_name
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.registry import MODULES, find_learner
from conceptlearn.trees.tree import Tree
from tests.output.export.runners import run_in_python, run_in_sqlite_rows

pytestmark = pytest.mark.filterwarnings("ignore::conceptlearn.Notice")

ZONE = timezone(timedelta(hours=5, minutes=30))
NUMBERS = {
    "booleans": [True, False],
    "bits": [1, 0],
    "whole": [7, -3, 120, 45, 9999],
    "fractions": [0.5, -2.25, 1e-6, 3e9],
    "decimals": [Decimal("1.5"), Decimal("20.25"), Decimal("3")],
    "dates": [date(2024, 3, 1), date(1969, 12, 31), date(2031, 7, 14)],
    "times": [datetime(2024, 3, 1, hour, 30, tzinfo=ZONE) for hour in (23, 2, 11)],
    "durations": [timedelta(minutes=2), timedelta(days=3), timedelta(seconds=1.5)],
}
WORDS = {
    "words": ["red", "O'Hara", "Größe", "None", ">50K", "unknown"],
    "codes": ["01", "1", "hid", "hId"],
    "truths": ["True", "False"],
    "bytes": [b"ab", b"cd", "é".encode()],
    "categories": [3, 1, 2],
    "ranks": ["low", "mid", "high"],
}
TARGETS = [[True, False], [0, 1], [1.0, 0.0], [" yes", " no"], [b"p", b"q"], NUMBERS["dates"]]
NAMES = ["attribute", "value", "is_a", "length", "a b", "missing", "Größe", "concept", "[]", "is"]
OPTIONS = {"forest": {"trees": 3}, "kmeans": {"k": 2}, "em": {"k": 2}, "hierarchical": {"k": 2}}


def column(random, kind, size):
    values = (NUMBERS | WORDS)[kind]
    cells = [*values, *random.choices(values + [None] * random.randint(0, 1), k=size)][:size]
    random.shuffle(cells)
    if kind in ("categories", "ranks"):
        return pd.Categorical(cells, categories=values, ordered=kind == "ranks")
    return pd.Series(cells, dtype=None if kind in ("whole", "fractions", "bits") else object)


def problem(random, learner):
    """A frame, how to load it, and rows to ask about. The class follows from the first column."""
    kinds = list(NUMBERS if learner == "density" else NUMBERS | WORDS)
    *names, target = random.sample(NAMES, random.randint(2, 4))
    chosen = {name: random.choice(kinds) for name in names}
    frame, asked = (
        pd.DataFrame({name: column(random, kind, size) for name, kind in chosen.items()})
        for size in (30, 12)
    )
    options = {"target": target, "missing": random.choice([[], [9999, "unknown"]])}
    classes, first = random.choice(TARGETS), frame[names[0]].astype(str)
    if learner == "lwr" or (learner in ("tree", "forest", "knn") and random.random() < 0.3):
        classes, options["numeric"] = [2.5, 40], target
    elif find_learner(learner).incremental or learner in ("relational", "foil"):
        classes, options["positive"] = classes[:2], classes[0]
    chosen_rows = first == first.dropna().iloc[0]
    frame[target] = [classes[0] if is_chosen else classes[1] for is_chosen in chosen_rows]
    return frame, options, pd.concat([frame[names].head(6), asked], ignore_index=True)


def outcome(ask):
    with suppress(cl.ConceptLearnError):
        return np.round(ask(), 9).tolist()


def typed(labels):
    return [(type(label), label) for label in np.asarray(labels, object).tolist()]


@pytest.mark.parametrize("learner", [name for name in MODULES if name != "ebg"])
@settings(max_examples=12)
@given(random=st.randoms(use_true_random=True))
def test_every_form_of_a_model_answers_alike(learner, random, tmp_path_factory):
    frame, options, asked = problem(random, learner)
    model = cl.load(frame, **options).learn(learner, **OPTIONS.get(learner, {}))
    assume(getattr(model, "status", "") != "collapsed")
    answers, shares = model.predict(asked), outcome(lambda: model.probabilities(asked))
    model.save(path := tmp_path_factory.mktemp("model") / "m.cl")
    for other in cl.load_model(path), pickle.loads(pickle.dumps(model)), copy.deepcopy(model):
        assert typed(other.predict(asked)) == typed(answers)
        assert typed(other.classes) == typed(model.classes)
        assert shares is None or outcome(lambda: other.probabilities(asked)) == shares  # noqa: B023
    check_queries(cl.load(path), asked, answers)
    if learner in ("id3", "tree", "rules", "rote", "find_s", "disjunctive"):
        check_exports(model, asked, answers)
    if isinstance(model.learned.model, DecisionList | Tree):
        printed = cl.loads(str(model)).model
        rows = asked.assign(anything=0)
        assert list(map(cell_term, printed.predict(rows))) == list(map(cell_term, answers))


def check_queries(base, asked, answers):
    model = base.knowledge.learned.model
    name = predicate_name(model.schema) if model.outcomes.name == model.schema.target.name else None
    for (_, row), answer in islice(zip(asked.iterrows(), answers, strict=True), 4, 10):
        instance = show(instance_term(new_knowledge(), row, model.schema))
        goal = f"'{name}'({instance}, C)" if name else f"classify({instance}, C)"
        (found,) = base.query(goal)
        expected = cell_term(answer)
        assert found["C"] == (expected if type(expected) is str else pytest.approx(expected))


def check_exports(model, asked, answers):
    rows, expected = asked.astype(object).to_dict("records"), list(map(cell_term, answers))
    assert list(map(cell_term, run_in_python(model.export("python"), rows))) == expected
    texts = [
        [None if (t := cell_term(cell)) == "?" else t for cell in row.values()] for row in rows
    ]
    found = run_in_sqlite_rows(model.export("sql", "sqlite"), list(asked), texts)
    truths = {"true": 1, "false": 0} if model.learned.model.outcomes.has_bool_labels else {}
    # A CASE has one type, so numbers beside `unknown` are text.
    assert list(map(str, map(cell_term, found))) == [str(truths.get(c, c)) for c in expected]
