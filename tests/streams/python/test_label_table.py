"""`evaluate` with labels from a second table."""

import numpy as np
import pandas as pd
import pytest
import tallymark
from tallymark import Binary, Multiclass, Regression

COLUMNS = {"truth": "y", "prediction": "p", "id": "id"}


def test_it_gives_the_bytes_of_the_joined_table(tmp_path):
    random = np.random.default_rng(0)
    whole = pd.DataFrame(
        {
            "id": range(500),
            "y": random.integers(0, 2, 500),
            "p": random.random(500),
            "region": random.choice(["eu", "us"], 500),
            "time": 1714521600 + random.integers(0, 10**5, 500),
        }
    )
    layout = {"by": "region", "time": "time", "window": "1d"}
    whole[["id", "y"]].astype(float).sample(frac=1, random_state=0).to_parquet(tmp_path / "labels")
    parts = [whole[:200].drop(columns="y"), whole[200:].drop(columns="y")]
    state = tallymark.evaluate(parts, Binary(), labels=tmp_path / "labels", **COLUMNS, **layout)
    joined = tallymark.evaluate(whole, Binary(), truth="y", prediction="p", **layout)
    assert state.to_bytes() == joined.to_bytes()
    assert state.join_counts.coverage == 1


def test_a_prediction_without_a_label_is_missing_or_takes_the_default():
    predictions = {"id": ["a", "b"], "p": [0.9, 0.8]}
    labels = {"id": ["a", "z"], "y": ["spam", "ham"]}
    like = Binary("accuracy", positive="spam")
    state = tallymark.evaluate(predictions, like, labels=labels, **COLUMNS)
    assert (state.rows, state.rejected["missing"], state.join_counts.coverage) == (1, 1, 0.5)
    assert state.join_counts.labels.expired == 1
    state = tallymark.evaluate(predictions, like, labels=labels, default_label="ham", **COLUMNS)
    assert state.compute()["accuracy"] == 0.5


def test_classes():
    predictions, labels = {"id": [1, 2], "p": ["cat", "dog"]}, {"id": [2, 1], "y": ["cat", "cat"]}
    state = tallymark.evaluate(predictions, Multiclass(), labels=labels, **COLUMNS)
    assert state.compute()["accuracy"] == 0.5


def test_labels_that_disagree_or_never_match_are_not_passed_over():
    predictions = {"id": [1], "p": [2.0]}
    with pytest.raises(ValueError, match="another label"):
        tallymark.evaluate(predictions, Regression(), labels={"id": [1, 1], "y": [1, 2]}, **COLUMNS)
    with pytest.warns(tallymark.RowsWarning, match="label"):
        tallymark.evaluate(predictions, Regression(), labels={"id": ["x"], "y": [1]}, **COLUMNS)
    with pytest.raises(TypeError, match="go together"):
        tallymark.evaluate(predictions, Regression(), **COLUMNS)
