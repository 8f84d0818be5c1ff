"""Columns are matched with classes by name, or by place where their names say nothing."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import tallymark
from tallymark import Binary, Multiclass, PairedBinary, Sliced

TRUTH, CAT, DOG = ["cat", "dog", "dog"], [0.75, 0.25, 0.5], [0.25, 0.75, 0.5]
FRAMES = {
    "pandas": pd.DataFrame,
    "polars": pl.DataFrame,
    "lazy": pl.LazyFrame,
    "arrow": pa.table,
    "arrow structs": lambda columns: pa.array(pa.table(columns).to_pylist()),
    "polars structs": lambda columns: pl.DataFrame(columns).to_struct(),
    "dicts": lambda columns: pd.Series(pa.table(columns).to_pylist()),
}
any_frame = pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)


def filled(state, *columns, **more):
    state.add(*columns, **more)
    return state


def pets():
    return Multiclass(classes=["cat", "dog"])


PETS = filled(pets(), TRUTH, np.column_stack([CAT, DOG]))
DOGS = filled(Binary(), [0, 1, 1], DOG)


@any_frame
@pytest.mark.parametrize(
    "columns",
    [
        {"prob_dog": DOG, "prob_cat": CAT},
        {"dog_score": DOG, "cat_score": CAT},
        {"prob_cat": CAT, "prob_dog": DOG},
        {"dog": DOG, "cat": CAT},
        {"second": CAT, "first": DOG},
        {"p0": CAT, "p1": DOG},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_names_that_show_the_order_are_followed(frame, columns):
    assert filled(pets(), TRUTH, frame(columns)) == PETS
    table = pa.table({"y": TRUTH, **columns})
    assert tallymark.evaluate(table, pets(), truth="y", prediction=list(columns)) == PETS


def test_names_need_no_order_but_a_mapping_needs_names():
    loaded = tallymark.from_bytes(pets().to_bytes())
    assert filled(loaded, TRUTH, {"p_dog": DOG, "p_cat": CAT}) == PETS
    with pytest.raises(ValueError, match="the scores are named"):
        pets().add(TRUTH, {"a": DOG, "b": CAT})


def test_names_that_only_hint_at_another_order_warn():
    with pytest.warns(tallymark.RowsWarning, match='"p_dog".*classes=') as said:
        assert filled(pets(), TRUTH, pd.DataFrame({"p_dog": CAT, "p_rest": DOG})) == PETS
    assert said[0].filename == __file__


BOTH = np.column_stack([CAT, DOG])


@pytest.mark.parametrize(
    "both",
    [
        BOTH,
        BOTH.astype("f4"),
        BOTH.tolist(),
        pd.DataFrame(BOTH),
        pd.Series(BOTH.tolist()),
        pa.array(BOTH.tolist()),
        pl.Series(BOTH.tolist()),
        pl.Series(BOTH),
        pl.DataFrame({"prob_1": DOG, "prob_0": CAT}),
        pl.DataFrame({"prob_0": CAT, "prob_1": DOG}),
        pd.DataFrame({True: DOG, False: CAT}),
    ],
)
def test_both_columns_of_predict_proba(both):
    assert filled(Binary(), [0, 1, 1], both) == DOGS
    assert filled(Binary(positive=0), [1, 0, 0], both) == filled(Binary(), [0, 1, 1], CAT)
    paired = filled(PairedBinary(), [0, 1, 1], both, CAT)
    assert paired == filled(PairedBinary(), [0, 1, 1], DOG, CAT)


def test_both_columns_by_name_by_row_and_with_nulls():
    named = {"p_dog": DOG, "p_cat": CAT}
    assert filled(Binary(positive="dog"), TRUTH, pd.DataFrame(named)) == DOGS
    like, table = Binary(positive="dog"), {"y": TRUTH, **named}
    assert tallymark.evaluate(table, like, truth="y", prediction=list(named)) == DOGS
    assert filled(Binary(positive=1), [-1, 1, 1], BOTH) == DOGS
    assert filled(Binary(), 1, [0.25, 0.75]) == filled(Binary(), 1, 0.75)
    state = filled(Binary(), [1, 1, 1], [None, [0.25, 0.75], [0.5, 7]])
    assert state == filled(Binary(), [1, 1, 1], [None, 0.75, 7])


@pytest.mark.parametrize(
    ("state", "truth", "scores", "cause"),
    [
        (Binary(), [1], [[0.7, 0.8]], "add up to 1"),
        (Binary(), [1], [[0.2, 0.3, 0.5]], "one column of it"),
        (Binary(), [1], pd.DataFrame({"a": [0.25], "b": [0.75]}), "nothing shows"),
        (Binary(positive="dog"), TRUTH, BOTH, "nothing shows"),
        (Binary(positive=1), [1, 2, 2], BOTH, "not 0 and 1"),
        (Binary(score_kind="logit"), [1], [[0.25, 0.75]], "must be probabilities"),
        (pets(), [[0.1, 0.9]], [[0.5, 0.5]], "one-hot, but a row is"),
        (pets(), [[1, 1]], [[0.5, 0.5]], "one-hot, but a row is"),
        (pets(), [[1, 0, 0]], [[0.5, 0.5]], "each of 2 classes"),
        (Multiclass(), [[1, 0]], [0], "needs classes="),
    ],
)
def test_columns_that_could_be_misread_are_refused(state, truth, scores, cause):
    with pytest.raises(ValueError, match=cause):
        state.add(truth, scores)


@pytest.mark.parametrize(
    "truth",
    [
        np.eye(2)[[0, 1, 1]],
        np.eye(2, dtype=bool)[[0, 1, 1]],
        pa.array([[1, 0], [0, 1], [0, 1]]),
        pd.get_dummies(pd.Series(TRUTH), prefix="y")[["y_dog", "y_cat"]],
        pl.Series("y", TRUTH).to_dummies(),
    ],
)
def test_one_hot_truth(truth):
    assert filled(pets(), truth, BOTH) == PETS


def test_one_hot_truth_of_two_labels_or_of_none():
    assert filled(Binary(), np.eye(2)[[0, 1, 1]], BOTH) == DOGS
    state = filled(pets(), [[0, 0], None, [1, np.nan]], BOTH)
    assert state.rejected == {"missing": 3}


@pytest.mark.parametrize(
    ("like", "truth"),
    [
        (Binary(ignore=-100), [0, 1, -100, 1]),
        (Binary(ignore=-100.0, positive=1), np.array([-1, 1, -100, 1.0])),
        (Binary(ignore="unsure", positive="dog"), ["cat", "dog", "unsure", "dog"]),
        (Binary(ignore="unsure"), ["false", "true", "unsure", "True"]),
    ],
)
def test_a_label_to_ignore(like, truth):
    state = filled(Sliced(like, "k"), truth, [0.25, 0.75, 0.1, 0.5], key="a")
    report = state.compute()
    assert (report.rows, report.ignored, report.clipped, report.rejected) == (3, 1, None, {})
    assert dict(report) == dict(DOGS.compute())
    assert report.to_records()[1]["ignored"] == 1


def test_clipping_is_counted():
    state = filled(Binary(clip=True), [1, 0], [[-0.00001, 1.00001], [0.75, 0.25]])
    state.add(1, 1.00001)
    assert (state.rows, state.compute().clipped) == (3, 2)
    assert "2 clipped" in repr(state.compute())


def test_columns_that_only_count_are_not_taken_for_other_labels():
    frame = pl.DataFrame(np.array([[0.75, 0.25], [0.25, 0.75]]), orient="row")
    with pytest.raises(ValueError, match="labels are not 0 and 1"):
        Binary(positive=1).add([1, 2], frame)
    state = Binary("accuracy", positive=1)
    state.add([0, 1], frame)
    assert state.compute()["accuracy"] == 1
