"""A tree's split is the one that trying every split would choose."""

from collections import Counter
from itertools import combinations
from random import Random

import polars as pl
import pytest

import conceptlearn as cl
from conceptlearn.trees import threshold_splits
from tests.support.naive_id3 import entropy, gain, partitions
from tests.support.tables import grounds, listed, planted, two_rules


def gini_gain(labels, rows, parts):
    def total(part):
        return len(part) - sum(n * n for n in Counter(labels[r] for r in part).values()) / len(part)

    return (total(rows) - sum(map(total, parts))) / len(rows)


GAINS = {"gain": gain, "gini": gini_gain}


def leaves_of(model, frame):
    """The rows, grouped by the rule that fires."""
    groups = {}
    for row, rule in enumerate(grounds(model, frame)["rule"]):
        groups.setdefault(rule, []).append(row)
    return sorted(groups.values())


def nominal_table(seed):
    random = Random(seed)
    columns = {f"a{n}": random.choices("uvwxyz"[:n], k=40) for n in range(2, 7)}
    return columns, random.choices("pqr", k=40)


def merits(criterion, columns, labels):
    rows = range(len(labels))
    splits = {name: next(partitions(column, True, rows)) for name, column in columns.items()}
    gains = {name: GAINS.get(criterion, gain)(labels, rows, splits[name]) for name in columns}
    if criterion == "gain_ratio":
        return {name: g / entropy(columns[name]) for name, g in gains.items()}
    if criterion == "distance":  # Lopez de Mantaras: one minus the normalized distance.
        joint = {name: entropy(list(zip(c, labels, strict=True))) for name, c in columns.items()}
        return {name: g / joint[name] for name, g in gains.items()}
    return gains


def root(columns, labels, **options):
    model = cl.load(pl.DataFrame(columns | {"label": labels})).learn("id3", max_depth=1, **options)
    return model.rules[0].conditions[0].split()[0]


@pytest.mark.parametrize("criterion", ["gain", "gain_ratio", "gini", "distance"])
def test_each_criterion_chooses_the_attribute_that_its_definition_does(criterion):
    for columns, labels in map(nominal_table, range(25)):
        scores = merits(criterion, columns, labels)
        chosen = root(columns, labels, criterion=criterion)
        assert scores[chosen] == pytest.approx(max(scores.values()))


def test_costs_choose_by_gain_squared_over_cost():
    costs = {"a2": 0.1, "a4": 2, "a5": 4, "a6": 9}
    for columns, labels in map(nominal_table, range(25)):
        scores = {n: g**2 / costs.get(n, 1) for n, g in merits("gain", columns, labels).items()}
        assert root(columns, labels, costs=costs) == max(scores, key=scores.get)


@pytest.mark.parametrize("criterion", GAINS)
def test_with_two_classes_the_subset_split_is_the_best_of_all_subsets(criterion):
    for random in map(Random, range(15)):
        column, labels = random.choices("uvwxyz", k=60), random.choices("pq", k=60)
        frame, rows = pl.DataFrame({"a": column, "label": labels}), range(60)
        subsets = (s for size in (1, 2, 3) for s in combinations(set(column), size))
        splits = (
            [[r for r in rows if (column[r] in s) == side] for side in (0, 1)] for s in subsets
        )
        best = max(GAINS[criterion](labels, rows, parts) for parts in splits)
        model = cl.load(frame).learn("id3", criterion=criterion, subsets=True, max_depth=1)
        assert GAINS[criterion](labels, rows, leaves_of(model, frame)) == pytest.approx(best)


@pytest.mark.parametrize("criterion", GAINS)
@pytest.mark.parametrize(("size", "classes"), [(30, "pq"), (400, "pq"), (600, "pqrs")])
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_the_threshold_is_the_best_of_all_cuts(criterion, size, classes, gaps):
    for random in map(Random, range(3)):
        xs, edge, rows = (
            [random.randrange(250) for _ in range(size)],
            random.randrange(250),
            range(size),
        )
        labels = [random.choice(classes) if random.random() < 0.6 else "pq"[x > edge] for x in xs]
        xs = [None if random.random() < gaps else x for x in xs]
        frame = pl.DataFrame({"x": xs, "label": labels})
        best = max(GAINS[criterion](labels, rows, p) for p in partitions(xs, False, rows))
        model = cl.load(frame).learn("id3", criterion=criterion, max_depth=1)
        assert GAINS[criterion](labels, rows, leaves_of(model, frame)) == pytest.approx(best)


def decisions(model, frame):
    return [rule[:2] for rule in listed(model)], model.probabilities(frame).tolist()


@pytest.mark.parametrize("learner", ["id3", "tree"])
@pytest.mark.parametrize("size", [60, 300])
def test_a_weight_counts_as_that_many_rows(learner, size):
    frame, weights = planted(two_rules, size, 0.3), Random(1).choices([1, 2, 3], k=size)
    repeated = frame[[row for row, weight in enumerate(weights) for _ in range(weight)]]
    expected = decisions(cl.load(repeated).learn(learner), frame)
    assert decisions(cl.load(frame).learn(learner, weights=weights), frame) == expected
    with_column = cl.load(frame.with_columns(w=pl.Series(weights)), target="label")
    assert decisions(with_column.learn(learner, weights="w"), frame) == expected


def test_a_class_weight_counts_as_that_many_rows_when_pruning_by_errors():
    frame = planted(two_rules, 100, 0.3)
    doubled = pl.concat([frame, frame.filter(label="p")])
    weighted = cl.load(frame).learn("tree", class_weights={"p": 2}, prune="error_based")
    repeated = cl.load(doubled).learn("tree", prune="error_based")
    assert decisions(weighted, frame) == decisions(repeated, frame)


def test_balanced_classes_weigh_the_same():
    model = cl.load(planted(two_rules, 100)).learn("tree", class_weights="balanced", max_depth=0)
    assert model.probabilities(planted(two_rules, 1))[0] == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize("scale", [1e-6, 1 / 300, 1e4])
@pytest.mark.parametrize("prune", ["error_based", "rules"])
def test_the_scale_of_weights_changes_nothing(scale, prune):
    frame, draw = planted(two_rules, 300, 0.2), Random(2)
    weights = [draw.uniform(0.2, 3) for _ in range(300)]
    plain = cl.load(frame).learn("tree", weights=weights, prune=prune)
    scaled = cl.load(frame).learn("tree", weights=[scale * w for w in weights], prune=prune)
    assert len(plain.rules) > 2
    assert listed(scaled) == listed(plain)
    assert sum(rule.support for rule in scaled.rules) == 300


def test_counts_are_rows_whatever_their_weight():
    frame = {"shop": ["a"] * 10 + ["b"] * 90, "theft": ["yes"] * 4 + ["no"] * 96}
    first = cl.load(frame).learn("id3", class_weights="balanced").rules[0]
    assert (first.label, first.support, first.confidence) == ("yes", 10, 0.4)


@pytest.mark.parametrize("weights", [[1], [1, -1], [0, 0], [1, float("nan")], "a"])
def test_bad_weights_are_refused(weights):
    with pytest.raises(cl.ConceptLearnError, match="weight"):
        cl.load(pl.DataFrame({"a": ["u", "v"], "label": ["p", "q"]})).learn("id3", weights=weights)


def test_limits_on_depth_and_leaf_size_hold():
    kb = cl.load(planted(two_rules, 200, 0.5))
    assert max(len(r.conditions) for r in kb.learn("id3", max_depth=2).rules) == 2
    rules = kb.learn("id3", subsets=True, min_leaf=15).rules
    assert len(rules) > 3
    assert min(rule.support for rule in rules if not rule.is_fallback) >= 15


def test_a_node_splits_only_if_its_gain_reaches_the_floor():
    columns, labels = nominal_table(0)
    kb = cl.load(pl.DataFrame(columns | {"label": labels}))
    best = max(merits("gain", columns, labels).values())
    assert len(kb.learn("id3", min_gain=best + 1e-6).rules) == 1
    assert len(kb.learn("id3", min_gain=best - 1e-6).rules) > 1


@pytest.mark.parametrize("criterion", GAINS)
@pytest.mark.parametrize("subsets", [False, True])
@pytest.mark.parametrize("classes", ["pq", "pqrst"])
def test_passing_over_blocks_of_rows_changes_no_split(criterion, subsets, classes, monkeypatch):
    # Compiled code would keep the constant that this test changes.
    monkeypatch.setattr("conceptlearn.kernels.WORK_WORTH_COMPILING", float("inf"))
    random, size = Random(4), 500
    xs = [None if random.random() < 0.1 else random.randrange(90) for _ in range(size)]
    ys = [random.random() for _ in range(size)]
    labels = [random.choice(classes) if random.random() < 0.6 else "pq"[y > 0.3] for y in ys]
    base = cl.load({"x": xs, "y": ys, "label": labels})
    options = {"criterion": criterion, "subsets": subsets, "max_depth": 3}
    options["weights"] = [random.choice([0, 0.25, 1, 1e6]) for _ in range(size)]
    in_blocks = str(base.learn("id3", **options))
    monkeypatch.setattr(threshold_splits, "MIN_KEYS_FOR_BLOCKS", size)
    assert in_blocks == str(base.learn("id3", **options))
