"""What the package takes from the library: keywords, renderings, warnings and checkpoints."""

import datetime as dt
import html
import inspect
import json
import pickle
import subprocess
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import tallymark
from tallymark import Binary, LastRows, Multiclass, Regression, RowsWarning, Sliced, Windowed

NOW = 1_700_000_000


def command(*args, stdin=None):
    program = tallymark.__path__[0] + "/bin/tallymark"
    return subprocess.check_output([program, *map(str, args)], input=stdin, text=True)


@pytest.fixture
def daily():
    state = Windowed(Sliced(Binary(intervals=True), "k"), "1d")
    times = [NOW, NOW, NOW + 86400, NOW + 86400]
    state.add([1, 0, 1, 0], [0.9, 0.2, 0.4, 0.6], key=["<b>", "<b>", "us", "us"], time=times)
    return state


def test_renderings_are_those_of_the_command(daily, tmp_path):
    daily.save(path := tmp_path / "state")
    report = daily.compute()
    assert daily.to_json() == report.to_json() == command("merge", path, "--format", "json")
    assert report.to_csv() == command("merge", path, "--format", "csv")
    page = command("report", path, "--output", "-", "--title", "Week", "--min-rows", 1)
    assert daily.to_html(title="Week", min_rows=1) == page.replace("--min-rows", "min_rows=")
    assert json.loads(report.windows[1].slices["us"].to_json())["metrics"]["roc_auc"] == 0
    with pytest.raises(ValueError, match="rank_by="):
        daily.to_html(rank_by="tp")


def test_a_notebook_gets_the_page_in_a_frame(daily):
    for shown in (daily, daily.compute()):
        assert f'srcdoc="{html.escape(shown.to_html())}"' in shown._repr_html_()
    assert "<bdi>&lt;b&gt;</bdi>" in daily.compute().to_html(min_rows=1)


def test_a_pickled_report_keeps_its_parts_and_json(daily):
    report = daily.compute()
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(report))))
    assert copy.to_records() == report.to_records()
    assert copy.to_json() == report.to_json()
    assert copy._repr_html_() is None


def test_load_opens_a_checkpoint(tmp_path):
    flags = ["--task", "regression", "--truth", "y", "--pred", "p", "--checkpoint", tmp_path / "c"]
    command("watch", *flags, "--time", "t", "--window", "1h", stdin=f"y,p,t\n3,1,{NOW}\n")
    assert tallymark.load(tmp_path / "c").current().state.compute()["mae"] == 2


@pytest.mark.parametrize(
    ("state", "rows", "warning"),
    [
        (Multiclass(), {"truth": ["a", "b"], "prediction": [0, 1]}, "names where"),
        (Multiclass(), {"truth": 1, "prediction": 0.5}, "use classes="),
        (Sliced(Regression(), "k"), {"truth": [1, 1], "key": ["eu", "EU"]}, "only in case"),
        (Windowed(Regression(), "1d"), {"truth": 1, "time": 45413}, "1970"),
        (Windowed(Regression(), "1d", time_unit="us"), {"truth": 1, "time": NOW}, "time_unit="),
    ],
)
def test_warns_as_the_command_does(state, rows, warning):
    state.add(**{"prediction": rows["truth"], **rows})
    with pytest.warns(RowsWarning, match=warning):
        state.compute()


def test_keywords_and_help_come_from_the_declarations():
    parameters = inspect.signature(Binary).parameters
    assert parameters["bins"].default == 16384
    assert {"metrics", "positive", "threshold", "confidence"} <= parameters.keys()
    assert "How many times as much recall counts" in Binary.__init__.__doc__
    with pytest.raises(TypeError, match="'quantile'"):
        Binary(quantile=0.5)
    with pytest.raises(ValueError, match="bins= must be from 2"):
        Binary(bins=1)


KEYS = ["eu", None, "a key that is longer than twelve bytes", "é", "", "eu"] * 3


@pytest.mark.parametrize(
    "keys",
    [
        np.array(KEYS, object),
        pl.Series(["x", *KEYS])[1:],
        pl.concat([pl.Series(KEYS[:5]), pl.Series(KEYS[5:])], rechunk=False),
        pl.Series(KEYS, dtype=pl.Categorical),
        pd.Series(KEYS, dtype="string[pyarrow]"),
        pd.Series(KEYS, dtype="category"),
        pa.chunked_array([pa.array(["x", *KEYS[:9]])[1:], pa.array(KEYS[9:])]),
        pa.chunked_array([pa.array(KEYS, pa.large_string()).dictionary_encode()]),
    ],
    ids=lambda keys: type(keys).__module__,
)
def test_text_columns_give_the_bytes_of_single_rows(keys):
    by_column, by_row = (Sliced(Regression(), "k") for _ in range(2))
    by_column.add(range(len(KEYS)), [0] * len(KEYS), key=keys)
    for truth, key in enumerate(KEYS):
        by_row.add(truth, 0, key=key)
    assert by_column == by_row
    assert len(by_row.slices()) == 4


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_single_rows_land_where_columns_do(unit):
    aware = dt.datetime(2024, 5, 1, tzinfo=dt.timezone(dt.timedelta(hours=2)))
    times = [0, -1, 2.9999999, -0.0000004, 1.5e-6, 12345.6789, 2**62, float("nan"), None, aware]
    keys = [7, True, np.int8(-3), 7.0, "7", None, 2**70, 1.5, b"b", ""]
    for time, key in zip(times, keys, strict=True):
        like = Windowed(Sliced(Regression(), ["a", "b"]), "1us", time_unit=unit)
        by_row, by_column = like.empty(), like.empty()
        assert by_row.add(3, 1.0, 2, key=(key, "b"), time=time) == by_column.add(
            [3], [1], [2], key=([key], ["b"]), time=[time]
        )
        assert by_row == by_column, (time, key)


def test_whole_number_keys_in_arrays():
    state = Sliced(Regression(), "k")
    state.add([1, 2, 3, 5], [0] * 4, key=np.array([-1, 1, -1, 1], np.int8))
    assert {key: part["mae"] for key, part in state.compute().slices.items()} == {"-1": 2, "1": 3.5}


@pytest.mark.parametrize("column", [list, np.array, pd.Series, pl.Series, pa.array])
def test_large_ids_stay_apart(column):
    ids = [5, 2**60 + 1, 2**60 + 2]
    state = Sliced(Regression(), "id")
    state.add([1] * 3, [1] * 3, key=column(ids))
    assert set(state.slices()) == set(map(str, ids))


def test_a_page_warns_of_misread_rows():
    state = Multiclass()
    state.add(["cat", "dog"], [0, 1])
    with pytest.warns(RowsWarning):
        state.to_html()


def test_a_notebook_shows_the_total_of_countless_windows():
    state = Windowed(Regression(), "1d", step="1s")
    state.add(1, 2, time=NOW)
    with pytest.warns(UserWarning, match="only the total"):
        assert state._repr_html_() == state.total()._repr_html_()


def test_errors_name_the_file_and_the_parameter(tmp_path):
    (tmp_path / "rows.csv").write_text("y,p")
    with pytest.raises(ValueError, match=r"rows\.csv: "):
        tallymark.load(tmp_path / "rows.csv")
    with pytest.raises(ValueError, match="size="):
        LastRows(Regression(), 0)


def test_a_sum_of_containers_is_a_value_of_its_own():
    like = Windowed(Regression(), "1s")
    parts, whole = [like.empty() for _ in range(40)], like.empty()
    for time, part in enumerate(parts):
        for state in (part, whole):
            state.add(time, 0, time=time)
    most = sum(parts[:39])
    total, other = most + parts[39], most + parts[0]
    parts[39].add(1, 0, time=1)
    most.add(1, 0, time=1)
    assert pickle.loads(pickle.dumps(total)) == whole
    assert (most.rows, other.rows) == (40, 40)
    with pytest.raises(ValueError, match="window"):
        total + Windowed(Regression(), "2s")


def test_last_rows():
    last = LastRows(Sliced(Regression(), "k"), 3)
    last.add([9, 1, None], [0, 0, 0], key=["a", "a", "b"])
    for truth in (3, 5):
        last.add(truth, 0, key="b")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        report = pickle.loads(pickle.dumps(last)).compute()
    assert (report["mae"], report.slices["b"]["mae"], report.rejected) == (3, 4, {"missing": 1})
    fresh = Sliced(Regression(), "k")
    fresh.add([1, 3, 5], [0, 0, 0], key=["a", "b", "b"])
    assert last.current() == fresh
    with pytest.raises(ValueError, match="cannot be merged"):
        last + last


def test_compares_slices():
    baseline, candidate = Sliced(Regression(), "k"), Sliced(Regression(), "k")
    baseline.add(1, 0, key="eu")
    candidate.add(4, 0, key="eu")
    assert tallymark.compare_slices(baseline, candidate)["eu"].metrics["mae"].difference == 3
