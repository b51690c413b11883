"""Other tools, each on the same frame. Their own conversion of it is timed too."""

import lightgbm
import pandas as pd
from sklearn.tree import DecisionTreeClassifier


def features_and_labels(frame: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    features = frame.drop(columns="label")
    text = features.select_dtypes("str").columns
    return features.astype(dict.fromkeys(text, "category")), frame["label"] == "yes"


def as_numbers(features: pd.DataFrame) -> pd.DataFrame:
    return features.apply(lambda column: column.cat.codes if column.dtype == "category" else column)


def lightgbm_tree(frame: pd.DataFrame) -> None:
    settings = {"objective": "binary", "num_leaves": 255, "verbosity": -1}
    lightgbm.train(settings, lightgbm.Dataset(*features_and_labels(frame)), num_boost_round=1)


def sklearn_tree(frame: pd.DataFrame) -> None:
    features, labels = features_and_labels(frame)
    DecisionTreeClassifier(criterion="entropy", random_state=0).fit(as_numbers(features), labels)
