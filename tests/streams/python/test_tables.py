"""Folders, partitions, nested columns and unusual types, as people's tables have them."""

import datetime as dt
import uuid

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
import tallymark
from tallymark import Binary, Regression, RowsWarning, Sliced, Windowed

UTC = dt.timezone.utc


def write(path, options=None, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path, **options or {})
    return path


def evaluate(source, **options):
    return tallymark.evaluate(source, Regression(), **{"truth": "y", "prediction": "p"} | options)


@pytest.mark.parametrize(
    ("mark", "data", "kind"),
    [
        ("_delta_log/00000000000000000000.json", "k=1", "Delta"),
        ("metadata/v1.metadata.json", "data/k=1", "Iceberg"),
        (".hoodie/hoodie.properties", "2024/05", "Hudi"),
    ],
)
def test_the_folder_of_a_table_with_a_log_is_refused(tmp_path, mark, data, kind):
    table = tmp_path / "table"
    file = write(table / data / "part.parquet", y=[1.0], p=[2.0])
    (table / mark).parent.mkdir()
    (table / mark).write_text("{}")
    if kind == "Hudi":
        (file.parent / ".hoodie_partition_metadata").touch()
    for folder in (tmp_path, table, file.parent):
        with pytest.raises(ValueError, match=f"{kind} table"):
            evaluate(folder)
    assert evaluate([file]).rows == 1


@pytest.mark.parametrize(
    ("folders", "keys"),
    [
        (["05", "-1", "__HIVE_DEFAULT_PARTITION__"], {"5", "-1", ""}),
        (["007", "7", "x"], {"007", "7", "x"}),
        (["a%2Fb", "a+b", "%C3%A9%3D", "50%25"], {"a/b", "a+b", "é=", "50%"}),
        (["1.0", "1.10"], {"1.0", "1.10"}),
    ],
)
def test_partitions_are_those_of_arrow(tmp_path, folders, keys):
    files = [write(tmp_path / f"k={name}/part.parquet", y=[1.0], p=[2.0]) for name in folders]
    (tmp_path / "_SUCCESS").touch()
    state = evaluate(tmp_path, by="k")
    assert set(state.slices()) == keys
    for source in (
        files,
        iter(files),
        pq.read_table(tmp_path),
        ds.dataset(tmp_path, partitioning="hive"),
    ):
        assert evaluate(source, by="k") == state


@pytest.mark.parametrize(
    "labels", [("0", "1"), ("false", "true"), ("False", "True"), ("0.0", "1.0")]
)
def test_a_truth_that_is_a_partition(tmp_path, labels):
    expected = Binary()
    expected.add([0, 1, None], [0.25, 0.75, 0.5])
    for label, p in zip([*labels, "__HIVE_DEFAULT_PARTITION__"], [0.25, 0.75, 0.5], strict=True):
        write(tmp_path / f"y={label}/part.parquet", p=[p])
    for source in (
        tmp_path,
        pq.read_table(tmp_path),
        pd.read_parquet(tmp_path, dtype_backend="pyarrow"),
    ):
        assert tallymark.evaluate(source, Binary(), truth="y", prediction="p") == expected


def test_numbers_and_dates_that_are_partitions(tmp_path):
    write(tmp_path / "y=-0.5/dt=20240501/part.parquet", p=[1.0])
    report = evaluate(tmp_path, time="dt", window="1d").compute()
    assert (report["mae"], report.windows[0].start) == (1.5, dt.datetime(2024, 5, 1, tzinfo=UTC))


NESTED = pa.table(
    {
        "y": [1.0, 2.0, 3.0],
        "out": [{"score": 2.0, "k": {"name": "a"}}, None, {"score": 5.0, "k": None}],
        "probs": [[0.0, 2.0], [7.0], [0.0, 5.0]],
        "out.y": [2.0, None, 5.0],
    }
)


@pytest.mark.parametrize("prediction", ["out.score", "probs[1]", "out.y"])
def test_paths_into_structs_and_lists(tmp_path, prediction):
    pq.write_table(NESTED, file := tmp_path / "nested.parquet")
    expected = evaluate(
        {"y": [1, 2, 3], "p": [2, None, 5], "out.k.name": ["a", None, None]}, by="out.k.name"
    )
    frames = [
        NESTED.to_pandas(),
        NESTED.to_pandas(types_mapper=pd.ArrowDtype),
        pl.DataFrame(NESTED),
    ]
    lazy = [file, ds.dataset(file), pl.scan_parquet(file), NESTED.to_reader(1)]
    for source in (NESTED, NESTED.to_pydict(), *frames, *lazy):
        assert evaluate(source, prediction=prediction, by="out.k.name") == expected
    for source in (NESTED, file, *frames):
        for path, cause in [
            ("out.p", "fields are"),
            ("y.p", "not a struct"),
            ("y[0]", "not a list"),
        ]:
            with pytest.raises(ValueError, match=cause):
                evaluate(source, prediction=path)


def test_a_lazy_frame_computes_only_the_named_columns():
    frame = pl.LazyFrame({"y": [1.0], "p": [3.0], "k": ["a"]})
    frame = frame.with_columns(fails=pl.col("k").cast(int))
    assert evaluate(frame).compute()["mae"] == 2
    state = Sliced(Regression(), "k")
    state.add([1], [3], key=frame)
    assert state == evaluate(frame, by="k")


def slices_of(keys):
    state = Sliced(Regression(), "k")
    state.add([1] * len(keys), [1] * len(keys), key=keys)
    return {key: part.rows for key, part in state.slices().items()}


def test_uuid_keys(tmp_path):
    key = uuid.UUID("f47ac10b-58cc-4372-a567-0e02b2c3d479")
    arrow = pa.array([key.bytes, None, key.bytes], pa.uuid())
    file = write(tmp_path / "part.parquet", k=arrow)
    read = [pq.read_table(file), pd.read_parquet(file), pl.read_parquet(file)]
    read += [pd.read_parquet(file, dtype_backend="pyarrow")]
    for keys in ([key, None, key], arrow, *(table["k"] for table in read)):
        assert slices_of(keys) == {"": 1, str(key): 2}


@pytest.mark.parametrize("null", [np.nan, None, pd.NA])
def test_nulls_among_numpy_strings(null):
    for dtype in (object, np.dtypes.StringDType(na_object=null)):
        assert slices_of(np.array(["b", null, "a", null], dtype)) == {"": 2, "a": 1, "b": 1}


@pytest.mark.parametrize(
    "misuse",
    [
        lambda text: slices_of([text]),
        lambda text: slices_of(np.array([text])),
        lambda text: Sliced(Regression(), "k").add(1, 1, key=text),
        lambda text: Sliced(Regression(), text),
        lambda text: Binary(positive=text),
        lambda text: tallymark.Multiclass().add([text], ["a"]),
    ],
)
def test_a_lone_surrogate_is_named(misuse):
    with pytest.raises(ValueError, match=r"'caf\\udce9' has a lone surrogate"):
        misuse("caf\udce9")


def test_the_first_and_last_dates(tmp_path):
    times = [dt.datetime(1, 1, 1), dt.datetime(2024, 5, 1), dt.datetime(9999, 12, 31)]
    columns = {"y": [1] * 3, "p": [1] * 3, "t": times}
    file = write(tmp_path / "part.parquet", {"use_deprecated_int96_timestamps": True}, **columns)
    frame = pa.table(columns).to_pandas()
    zoned = frame.assign(t=frame.t.dt.tz_localize("UTC"))
    stamps = columns | {"t": list(frame.t)}
    for source in (columns, stamps, file, frame, zoned, pl.DataFrame(columns)):
        state = evaluate(source, time="t", window="1d")
        assert [w.start.replace(tzinfo=None) for w in state.windows()] == times
        assert state.compute().windows[2].end == dt.datetime.max.replace(tzinfo=UTC)
    assert evaluate(columns, time="t", window="7d").windows()[0].start.year == 1
    for overflowed in (ds.dataset(file), pd.read_parquet(file)):
        with pytest.raises(ValueError, match="INT96"):
            evaluate(overflowed, time="t", window="1d")


def test_a_count_of_seconds_does_not_wrap_around():
    state = Windowed(Regression(), "1d")
    assert state.add([1], [1], time=np.array([2**64 // 10**6 + 1], "datetime64[s]")) == 0


def test_times_do_not_land_in_1970_in_silence():
    state = Windowed(Regression(), "1d", time_unit="ms")
    state.add(1, 1, time=1714557600)
    for read in (state.compute, state.windows, state.current):
        with pytest.warns(RowsWarning, match="time_unit="):
            read()
    with pytest.raises(ValueError, match="time_unit="):
        state.add(1, 1, time="1714557600")
    state = Windowed(Regression(), "1d")
    state.add([1, 1], [1, 1], time=["20240501", "1 May 2024"])
    assert [window.start.date() for window in state.windows()] == [dt.date(2024, 5, 1)]


def test_numbers_that_are_compact_dates():
    def filled(*times):
        state = Windowed(Regression(), "1d")
        for time in times:
            ones = np.ones(np.shape(time))
            state.add(ones.tolist(), ones.tolist(), time=time)
        return state

    expected = filled([None, "2024-05-01", "2024-05-02"])
    for times in ([None, 20240501, 20240502], pd.Series([None, 20240501, 20240502])):
        assert filled(times) == filled(*times) == expected
    seconds = [5, 20240501, 20240532]
    assert filled(seconds) == filled(*seconds) == filled(np.array(seconds, "datetime64[s]"))


@pytest.mark.parametrize("odd", [99991231, 0, 20240231])
@pytest.mark.parametrize("kind", [int, float, str])
def test_a_number_among_compact_dates_that_is_none(odd, kind):
    for times in ([20240501, 20240502, odd], [odd, 20240501, 20240501]):
        state = Windowed(Regression(), "1d")
        with pytest.raises(ValueError, match=f"also {odd}, which is no date"):
            state.add([1] * 3, [1] * 3, time=[*map(kind, times)])
        assert state.rows == 0


def test_periods_are_keys_and_times_in_every_table(tmp_path):
    months = pd.PeriodIndex(["2024-05", None, "2024-06"], freq="M")
    frame = pd.DataFrame({"y": 1.0, "p": [2.0, 3.0, 4.0], "m": months})
    frame.to_parquet(tmp_path / "a.parquet")
    options = {"by": "m", "time": "m", "window": "1d"}
    expected = evaluate(frame.assign(m=["2024-05", None, "2024-06"]), **options)
    for source in (
        frame,
        tmp_path,
        pa.table(frame),
        ds.dataset(tmp_path),
        pl.scan_parquet(tmp_path),
    ):
        assert evaluate(source, **options) == expected
    with pytest.raises(TypeError, match="must hold times"):
        expected.add([1], [1], key=["a"], time=pd.to_timedelta([1], "D"))


def test_entries_of_spark_vectors_and_of_maps(tmp_path):
    dense = {"type": 1, "size": None, "indices": None, "values": [0.5, 2.0, 4.0]}
    sparse = {"type": 0, "size": 3, "indices": [1, 2], "values": [3.0, 7.0]}
    vectors = [dense, sparse, sparse | {"indices": [0, 2]}, None]
    maps = [[("a", 9.0), ("b", 2.0)], [("b", 3.0)], [("b", 0.0)], []]
    path = write(
        tmp_path / "a.parquet",
        y=[1.0] * 4,
        v=vectors,
        m=pa.array(maps, pa.map_(pa.string(), pa.float64())),
    )
    expected = evaluate({"y": [1] * 4, "p": [2, 3, 0, None]})
    assert evaluate(path, prediction="m.b") == expected
    for source in (path, pd.read_parquet(path), pl.read_parquet(path, columns=["y", "v"])):
        assert evaluate(source, prediction="v[1]") == expected
        with pytest.raises(ValueError, match=r"Spark ML vectors.*\[1\]"):
            tallymark.evaluate(source, Binary(), truth="y", prediction="v")


def test_a_file_that_is_not_parquet(tmp_path):
    (tmp_path / "part-0.csv").write_text("y,p\n1,2\n")
    with pytest.raises(ValueError, match=r"part-0.csv: it is not a Parquet file; .*\*\.csv"):
        evaluate(tmp_path)
