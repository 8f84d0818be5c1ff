"""Each kind of column gives the bytes of plain lists, or an error that says why not."""

import datetime as dt
import tracemalloc
from decimal import Decimal
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import tallymark
from tallymark import Binary, Multiclass, Regression, Sliced, Windowed

COLUMNS = {
    "tuple": tuple,
    "objects": lambda values: np.array(values, object),
    "pandas": pd.Series,
    "pandas nullable": lambda values: pd.Series(pd.array(values)),
    "pandas arrow": lambda values: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(values))),
    "pandas category": lambda values: pd.Series(values, dtype="category"),
    "polars": pl.Series,
    "arrow": pa.array,
    "arrow chunks": lambda values: pa.chunked_array([pa.array(values)[:1], pa.array(values)[1:]]),
    "arrow dictionary": lambda values: pa.array(values).dictionary_encode(),
}
any_column = pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)


def filled(state, *columns, **more):
    state.add(*columns, **more)
    return state


@any_column
def test_nulls_count_as_missing(column):
    rows = [True, None, False, True, False], [0.5, 0.1, None, 0.75, 0.25], [1, 2, 3, None, 5]
    state = filled(Binary(), *map(column, rows))
    assert (state.rows, state.rejected) == (2, {"missing": 3})
    assert state == filled(Binary(), *rows)


@any_column
def test_names_do_not_depend_on_the_type(column):
    truths, called, keys = ["é", None, "b", "b"], [1, 2, None, 10], [True, False, True, None]
    state = filled(Sliced(Multiclass(), "k"), column(truths), column(called), key=column(keys))
    report = state.compute()
    assert report.confusion == {("b", "10"): 1, ("é", "1"): 1}
    assert list(report.slices) == ["", "false", "true"]


@any_column
def test_a_positive_label(column):
    state = filled(Binary(positive="spam"), column(["spam", "ham", None]), [0.9, 0.2, 0.5])
    assert state == filled(Binary(), [1, 0, None], [0.9, 0.2, 0.5])


@any_column
@pytest.mark.parametrize(
    "time",
    [
        dt.datetime(2024, 5, 1),
        dt.datetime(2024, 5, 1, 2, tzinfo=dt.timezone(dt.timedelta(hours=2))),
        dt.date(2024, 5, 1),
        "2024-05-01T00:00:00Z",
        1714521600,
        1714521600.0,
    ],
    ids=repr,
)
def test_times(column, time):
    state = filled(Windowed(Regression(), "1h"), [1, 2], [1, 2], time=column([time, None]))
    assert state == filled(Windowed(Regression(), "1h"), [1, 2], [1, 2], time=[1714521600, None])
    assert state.windows()[0].start == dt.datetime(2024, 5, 1, tzinfo=dt.timezone.utc)


@pytest.mark.parametrize(
    "values",
    [
        *(np.array([1, 2], dtype) for dtype in ["f2", "f4", "g", ">f8", "i1", "u2", "i4", "u8"]),
        np.array([1.0, 0, 2])[::2],
        np.array([[1.0], [2.0]]),
        np.frombuffer(b"\0" + np.array([1.0, 2]).tobytes(), offset=1),
        np.ma.array([1, 2]),
        pd.DataFrame({"y": [1, 2]}),
        range(1, 3),
        [Decimal(1), np.float32(2)],
    ],
)
def test_numbers(values):
    assert filled(Regression(), values, [0, 0]) == filled(Regression(), [1.0, 2.0], [0, 0])


@any_column
def test_a_null_rounds_no_neighbour(column):
    if isinstance(column([1, None]), pd.Series) and column([1, None]).dtype == float:
        pytest.skip("pandas itself has rounded them")
    edge = 1714521600 * 10**9
    state = Windowed(Sliced(Regression(), "k"), "1h", time_unit="ns")
    state.add([1, 2], [1, 2], key=column([2**53 + 1, None]), time=column([edge - 1, None]))
    (window,) = state.windows()
    assert (window.end.timestamp(), *window.state.slices()) == (edge / 1e9, str(2**53 + 1))


@pytest.mark.parametrize("positive", [1, True, "TRUE"])
@pytest.mark.parametrize("truths", [[1, 0], [True, False], ["True", "False"], np.array([1.0, 0])])
def test_spellings_of_one_label(positive, truths):
    assert filled(Binary(positive=positive), truths, [1, 0]) == filled(Binary(), [1, 0], [1, 0])


def test_unlikely_labels_warn():
    with pytest.warns(tallymark.RowsWarning, match='no label is "spma"; check positive='):
        filled(Binary(positive="spma"), ["spam"], [1]).compute()
    with pytest.warns(tallymark.RowsWarning, match='"0.1"'):
        filled(Multiclass(), [0, 1], [0.9, 0.1]).compute()


def test_the_two_half_past_ones_of_an_autumn_night():
    times = [
        dt.datetime(2024, 11, 3, 1, 30, tzinfo=ZoneInfo("America/New_York"), fold=f) for f in (0, 1)
    ]
    assert len(filled(Windowed(Regression(), "1h"), [1, 1], [1, 1], time=times).windows()) == 2


def test_single_values_and_masks():
    state = Regression()
    rows = [(1, 2.0), (np.float32(1), np.int8(2)), (pa.scalar(1), 2), (None, 2), (pd.NA, 2)]
    assert [state.add(*row) for row in rows] == [1, 1, 1, 0, 0]
    assert state == filled(Regression(), np.ma.array([1] * 5, mask=[0, 0, 0, 1, 1]), [2] * 5, 1)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("column", [np.asarray, pd.Series, pl.Series, pa.array])
def test_contiguous_floats_are_not_copied(column, dtype):
    values = column(np.ones(1_000_000, dtype))
    tracemalloc.start()
    before = pa.total_allocated_bytes()
    Regression().add(values, values, values)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak + pa.total_allocated_bytes() - before < 500_000


@pytest.mark.parametrize(
    "scores",
    [
        [[0.25, 0.75], [None, None]],
        [[0.25, 0.75], None],
        np.asfortranarray([[0.25, 0.75], [np.nan, 0]], "f4"),
        {"a": [0.75, None], "z": [0.25, 0]},
        pd.DataFrame({"a": [0.75, None], "z": [0.25, 0]}),
        pd.DataFrame([[0.25, 0.75], [None, 0]]),
        pl.DataFrame({"a": [0.75, None], "z": [0.25, 0]}),
        pa.array([[0.25, 0.75], None]),
        pl.Series([[0.25, 0.75], None]),
        pl.Series([{"a": 0.75, "z": 0.25}, None]),
    ],
)
def test_scores_follow_the_order_or_names_of_the_classes(scores):
    report = filled(Multiclass(classes=["z", "a"]), ["a", "a"], scores).compute()
    assert (report["log_loss"], report.rejected) == (pytest.approx(-np.log(0.75)), {"missing": 1})


@pytest.mark.parametrize(
    ("misuse", "error", "cause"),
    [
        (lambda: Regression().add([1, 2], [1]), ValueError, "2 rows, but prediction has 1"),
        (lambda: Regression().add([1, 2], 1), ValueError, "a single value"),
        (lambda: Regression().add(["1"], [1]), TypeError, "must hold numbers"),
        (lambda: Regression().add([1j], [1]), TypeError, "complex"),
        (lambda: Regression().add(iter([1]), [1]), TypeError, "a value or a column"),
        (lambda: Binary().add([1], [[0.2, 0.3, 0.5]]), ValueError, "one column of it"),
        (lambda: Binary().add(["spam"], [1]), TypeError, "positive="),
        (lambda: Binary(positive="a").add([0.9], [1]), ValueError, "fraction"),
        (lambda: Regression("auc"), ValueError, "no regression metric"),
        (lambda: Binary(bins=-1), ValueError, "bins"),
        (lambda: Binary(threshold="0.5"), TypeError, "threshold"),
        (
            lambda: Binary(score_kind="logits"),
            ValueError,
            "score_kind= must be one of probability, logit",
        ),
        (lambda: Binary().merge(Regression()), ValueError, "differ in task"),
        (lambda: Binary().merge(b""), TypeError, "from_bytes"),
        (lambda: Binary.from_bytes(Regression().to_bytes()), ValueError, "a Regression"),
        (lambda: tallymark.from_bytes(Binary().to_bytes()[:-1]), ValueError, "damaged"),
        (lambda: Binary().compute()["rmse"], KeyError, "it has tp"),
        (lambda: Sliced(Binary(), "k").add(1, 1), TypeError, "needs key="),
        (lambda: Sliced(Binary(), ["a", "b"]).add(1, 1, key="x"), ValueError, "tuple"),
        (lambda: Windowed(Binary(), 60), TypeError, "timedelta"),
        (lambda: Windowed(Binary(), "1h").add(1, 1, time="03/04/2024"), ValueError, "ISO 8601"),
        (lambda: Multiclass(classes=[1, 2]).add([1], [[1, 0, 0]]), ValueError, "each of 2"),
        (lambda: Multiclass().add([1], [[1, 0]]), ValueError, "must be a column"),
        (
            lambda: Multiclass.from_bytes(Multiclass(classes=[2, 1]).to_bytes()).add(1, [1, 0]),
            ValueError,
            "order of the classes",
        ),
    ],
)
def test_misuse_names_its_cause(misuse, error, cause):
    with pytest.raises(error, match=cause):
        misuse()
