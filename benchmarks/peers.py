"""Other tools, each on the same frame. Their own conversion of it is timed too."""

import os
import re
import subprocess
import tempfile
import time

import numpy as np
import pandas as pd
import polars as pl

from benchmarks.measure import output, seconds

WEKA = "/usr/share/java/weka.jar"


def features_and_labels(frame: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    features = frame.drop(columns="label")
    text = features.select_dtypes("str").columns
    return features.astype(dict.fromkeys(text, "category")), frame["label"] == "yes"


def as_numbers(features: pd.DataFrame) -> pd.DataFrame:
    return features.apply(lambda column: column.cat.codes if column.dtype == "category" else column)


def lightgbm_tree(frame: pd.DataFrame) -> None:
    import lightgbm

    settings = {"objective": "binary", "num_leaves": 255, "verbosity": -1}
    lightgbm.train(settings, lightgbm.Dataset(*features_and_labels(frame)), num_boost_round=1)


def sklearn_tree(frame: pd.DataFrame) -> None:
    from sklearn.tree import DecisionTreeClassifier

    features, labels = features_and_labels(frame)
    DecisionTreeClassifier(criterion="entropy", random_state=0).fit(as_numbers(features), labels)


def textbook_update(frame: pd.DataFrame, give_up_after: float) -> tuple[float, int]:
    """Mitchell's update of G, on bit sets, for a first positive and then negatives.

    Returns the seconds that it ran, and the negatives that it finished.
    """
    start, general = time.perf_counter(), [0]
    positive, *negatives = frame.drop(columns="label").to_numpy()
    for seen, negative in enumerate(negatives):
        ways_out = [1 << int(n) for n in (negative != positive).nonzero()[0]]
        kept = [g for g in general if g & sum(ways_out)]
        for g in [g for g in general if not g & sum(ways_out)]:
            kept += [g | way for way in ways_out if all(other & ~(g | way) for other in kept)]
            if time.perf_counter() - start > give_up_after:
                return time.perf_counter() - start, seen
        general = kept
    return time.perf_counter() - start, len(negatives)


def sklearn_forest(frame: pd.DataFrame, held_out: pd.DataFrame) -> float:
    """Its accuracy on other rows."""
    from sklearn.ensemble import RandomForestClassifier

    (features, labels), (asked, truth) = features_and_labels(frame), features_and_labels(held_out)
    forest = RandomForestClassifier(n_jobs=-1, random_state=0).fit(as_numbers(features), labels)
    return forest.score(as_numbers(asked), truth)


def weka_seconds(classifier: str, frame: pd.DataFrame, give_up_after: float) -> tuple[str, float]:
    """Weka's own figure for building the model, which leaves out reading the file."""
    header = [
        f"@attribute {name} "
        + ("numeric" if column.dtype == float else f"{{{','.join(column.cat.categories)}}}")
        for name, column in frame.items()
    ]
    with tempfile.NamedTemporaryFile("w", suffix=".arff") as file:
        file.write("\n".join(["@relation planted", *header, "@data", ""]))
        file.write(pl.from_pandas(frame).write_csv(include_header=False))
        file.flush()

        def build(name: str) -> list[str]:
            return [
                "java",
                "-Xmx16g",
                "-cp",
                WEKA,
                f"weka.classifiers.{name}",
                "-t",
                file.name,
                "-no-cv",
            ]

        reading = seconds(lambda: output(*build("rules.ZeroR")), runs=1)
        try:
            done = subprocess.run(
                build(classifier), capture_output=True, text=True, timeout=reading + give_up_after
            )
        except subprocess.TimeoutExpired:
            return f"{classifier}, stopped unfinished", give_up_after
    return classifier, float(re.search(r"build model: ([0-9.]+)", done.stdout)[1])


_C50 = """
library(C50)
rows <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
learned <- rows[rows$is_learned == 1, -1]
asked <- rows[rows$is_learned == 0, -1]
x <- learned[names(learned) != "label"]
times <- c()
for (run in 1:2) times[run] <- system.time(model <- C5.0(x, learned$label, rules = TRUE))[3]
conditions <- sum(startsWith(strsplit(model$rules, "\\n")[[1]], "type="))
cat(min(times), mean(predict(model, asked) == asked$label), conditions)
"""


def c50_rules(learned: pd.DataFrame, asked: pd.DataFrame) -> tuple[float, float, int]:
    """The seconds of R's call alone, its accuracy on the asked rows, and its conditions."""
    rows = pd.concat([learned, asked], keys=[1, 0], names=["is_learned", None])
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        rows.reset_index(0).to_csv(file.name, index=False)
        with tempfile.NamedTemporaryFile("w", suffix=".R") as script:
            print(_C50, file=script, flush=True)
            spent, accuracy, conditions = output("Rscript", script.name, file.name).split()
    return float(spent), float(accuracy), int(conditions)


# FasterRisk needs NumPy 1, so it runs in an environment of its own.
_FASTERRISK = """
import sys, time, numpy
from fasterrisk.fasterrisk import RiskScoreOptimizer
x, y = numpy.load(sys.argv[1]).values()
start = time.perf_counter()
search = RiskScoreOptimizer(x, y, min(15, x.shape[1]), select_top_m=5, parent_size=3)
search.optimize()
print(time.perf_counter() - start, *search.get_models(0)[2])
"""


def fasterrisk_card(
    learned: pd.DataFrame, asked: pd.DataFrame, positive: str
) -> tuple[float, float, int]:
    """The seconds, AUC and conditions of a card of 15 values or thresholds at deciles."""
    from sklearn.metrics import roc_auc_score

    rows = pd.concat([learned, asked]).drop(columns="label")
    numbers = rows.select_dtypes("number")
    flags = [
        numbers[name] <= cut
        for name in numbers
        for cut in learned[name].quantile([n / 10 for n in range(1, 10)]).unique()
    ]
    flags += [
        rows[name] == value
        for name in rows.drop(columns=list(numbers))
        for value in rows[name].unique()
    ]
    x = pd.concat(flags, axis=1).to_numpy(float)
    x = x[:, x[: len(learned)].std(axis=0) > 0]
    y = (learned["label"] == positive).to_numpy() * 2.0 - 1
    with tempfile.NamedTemporaryFile(suffix=".npz") as file:
        np.savez(file.name, x=x[: len(y)], y=y)
        printed = output(os.environ["FASTERRISK_PYTHON"], "-c", _FASTERRISK, file.name)
    spent, *weights = map(float, printed.splitlines()[-1].split())
    points = np.array(weights)
    auc = roc_auc_score(asked["label"] == positive, x[len(y) :] @ points)
    return spent, auc, int((points != 0).sum())
