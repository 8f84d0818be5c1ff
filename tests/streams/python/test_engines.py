"""Arrow, Spark and Dask give the bytes of the command's single pass, however rows are split."""

import os
import re
import socket
import sys
import uuid

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
import query_rows
import tallymark
import tallymark.dask
import tallymark.spark
from conftest import ROOT
from distributed import Client, LocalCluster
from pyspark.ml.feature import StringIndexer
from pyspark.ml.functions import array_to_vector
from pyspark.sql import SparkSession
from pyspark.sql import functions as sql

BINARY = "--task binary --truth y --score p --bins 200"
FITTED = ROOT / "tests/frozen/v1/binary-exact.state"
JOBS = {
    BINARY: (tallymark.Binary(bins=200), {}),
    f"{BINARY} --weight w --by k,n --time t --window 2h --step 1h --intervals": (
        tallymark.Binary(bins=200, intervals=True),
        {"weight": "w", "by": ["k", "n"], "time": "t", "window": "2h", "step": "1h"},
    ),
    "--task binary --truth y --score p --bins exact --by k": (
        tallymark.Binary(bins="exact"),
        {"by": "k"},
    ),
    f"{BINARY} --bins-from {FITTED} --weight w --by k": (
        tallymark.Binary(bins=200, bins_from=tallymark.load(FITTED)),
        {"weight": "w", "by": "k"},
    ),
    "--task regression --truth w --pred p --metrics all --by k": (
        tallymark.Regression("all"),
        {"truth": "w", "by": "k"},
    ),
    "--task multiclass --truth k --score p,q": (
        tallymark.Multiclass(classes=["q", "p"]),
        {"truth": "k", "prediction": ["p", "q"]},
    ),
    "--task multilabel --truth y,n --score p,q --weight w --by k": (
        tallymark.Multilabel(label_names=["y", "n"]),
        {"truth": ["y", "n"], "prediction": ["p", "q"], "weight": "w", "by": "k"},
    ),
    "--task quantiles --truth w --pred q,p --levels 0.9,0.1": (
        tallymark.Quantiles(levels=[0.9, 0.1]),
        {"truth": "w", "prediction": ["q", "p"]},
    ),
    "--task regression --truth w,y --pred q,p": (
        tallymark.Regression(outputs=["w", "y"]),
        {"truth": ["w", "y"], "prediction": ["q", "p"]},
    ),
    "--task binary --truth y --score p --versus q": (tallymark.PairedBinary(), {"versus": "q"}),
    f"{BINARY} --cluster u --by k": (tallymark.Binary(bins=200), {"cluster": "u", "by": "k"}),
    f"{BINARY} --versus q --metrics roc_auc,f1 --by k": (
        tallymark.PairedBinary(["roc_auc", "f1"], bins=200),
        {"versus": "q", "by": "k"},
    ),
    "--task binary --estimate --score p --bins 200 --weight w --by k": (
        tallymark.EstimatedBinary(bins=200),
        {"truth": None, "weight": "w", "by": "k"},
    ),
}
NAMES = {"truth": "y", "prediction": "p"}
any_split = pytest.mark.parametrize("count", [1, 7, 64])


def table():
    rng = np.random.default_rng(1)
    p = rng.random(3000)
    rows = pd.DataFrame(
        {
            "y": 1 * (rng.random(3000) < p),
            "p": p,
            "q": 1 - p,
            "w": rng.lognormal(0, 3, 3000),
            "k": rng.choice(["p", "q"], 3000),
            "n": pd.array(rng.integers(0, 2, 3000)),
            "t": pd.to_datetime(1714521600 + rng.integers(0, 4 * 3600, 3000), unit="s", utc=True),
        }
    )
    rows["u"] = pd.array(rng.integers(0, 90, 3000))
    for row, column in enumerate(["p", "w", "k", "n", "t", "u"]):
        rows.loc[row, column] = None
    return rows


ROWS = table()


def split(count):
    """Shuffled. Part 1 is empty, and part 2 has only positive rows."""
    rows = ROWS.sample(frac=1, random_state=count)
    part = np.random.default_rng(count).integers(0, count, len(rows))
    part[(part == 1) | ((part == 2) & (rows.y == 0))] = 0
    return [rows[part == i] for i in range(count)]


def assert_all_jobs(evaluate, source, single_pass, jobs=JOBS):
    for flags in jobs:
        like, options = JOBS[flags]
        state = evaluate(source, like, **NAMES | options)
        assert state.to_bytes() == single_pass(ROWS, flags), flags


def recipes(engine):
    page = (ROOT / "docs/merge/distributed.md").read_text()
    (code,) = (c for c in re.findall(r"```python\n(.*?)```", page, re.S) if engine in c)
    return code


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Has the recipes' files."""
    named = ROWS.rename(columns={"y": "clicked", "p": "score", "k": "region", "t": "time"})
    pq.write_to_dataset(pa.table(named), tmp_path / "predictions")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@any_split
def test_parquet(count, tmp_path, single_pass):
    (tmp_path / "data").mkdir()
    for i, part in enumerate(split(count)):
        pq.write_table(pa.table(part), tmp_path / "data" / f"{i}.parquet", row_group_size=500)
    assert_all_jobs(tallymark.evaluate, tmp_path / "data", single_pass)


def test_each_parquet_file_keeps_its_types(tmp_path):
    for key, y, dtype in [("5", 1, "f4"), ("7", 2**24 + 1, "f8")]:
        (tmp_path / f"k={key}").mkdir()
        columns = {"y": np.array([y], dtype), "p": np.array([y - 1], dtype)}
        pq.write_table(pa.table(columns), tmp_path / f"k={key}" / "part.parquet")
    report = tallymark.evaluate(tmp_path, tallymark.Regression(), **NAMES, by="k").compute()
    assert (report["mae"], list(report.slices)) == (1, ["5", "7"])
    pq.write_table(pa.table({"y": [1.0]}), tmp_path / "k=7" / "short.parquet")
    with pytest.raises(ValueError, match=r"short\.parquet: there is no column 'p'"):
        tallymark.evaluate(tmp_path, tallymark.Regression(), **NAMES)


def test_tables_in_memory(single_pass):
    frame = pl.from_pandas(ROWS)
    for source in (ROWS, dict(ROWS), pa.table(ROWS), frame, frame.lazy(), split(7)):
        assert_all_jobs(tallymark.evaluate, source, single_pass)
    reader = pa.table(ROWS).to_reader(100)
    assert_all_jobs(tallymark.evaluate, reader, single_pass, [BINARY])
    with pytest.raises(ValueError, match="no column 'label'"):
        tallymark.evaluate(ROWS, tallymark.Binary(), truth="label", prediction="p")


def test_the_parquet_recipe(folder):
    exec(recipes("tallymark.evaluate("), {})
    assert tallymark.load(folder / "week.state").rows == len(ROWS) - 2


@pytest.fixture(scope="module")
def connect_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.fixture(scope="module")
def spark(connect_port):
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    options = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.sql.session.timeZone": "Asia/Kolkata",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "200",
        "spark.driver.maxResultSize": "2m",
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": str(connect_port),
    }
    # Two cores, and two attempts at each task.
    session = SparkSession.builder.master("local[2,2]").config(map=options).getOrCreate()
    yield session
    session.stop()


def spark_frame(spark, count):
    parts = [pa.table(part).select(list(ROWS)).to_pylist() for part in split(count)]
    rows = spark.sparkContext.parallelize(parts, count).flatMap(lambda part: part)
    schema = "y int, p double, q double, w double, k string, n int, t timestamp, u int"
    frame = spark.createDataFrame(rows, schema).cache()
    assert frame.rdd.getNumPartitions() == count
    return frame


@pytest.mark.parametrize(("count", "jobs"), [(1, 5), (7, len(JOBS)), (64, 2), (70, 1)])
def test_spark(spark, count, jobs, single_pass):
    frame = spark_frame(spark, count)
    assert_all_jobs(tallymark.spark.evaluate, frame, single_pass, list(JOBS)[:jobs])


def test_spark_gathers_queries(spark, single_pass):
    parts = [pa.table(part).to_pylist() for part in query_rows.parts(5)]
    rows = spark.sparkContext.parallelize(parts, 5).flatMap(lambda part: part)
    frame = spark.createDataFrame(
        rows, "q int, y double, p double, w double, k string, u int, t timestamp"
    )
    text = sql.col("q").cast("string")
    spelled = frame.withColumn(
        "q", sql.when(frame.y > 0, sql.concat(text, sql.lit(".0"))).otherwise(text)
    )
    expected = single_pass(query_rows.ITEMS, query_rows.PLACED_FLAGS)
    options = query_rows.NAMES | query_rows.PLACED
    spark.conf.set("spark.sql.adaptive.coalescePartitions.enabled", "false")
    spark.conf.set("spark.sql.shuffle.partitions", "3")
    try:
        for each in (frame, spelled):
            state = tallymark.spark.evaluate(each, tallymark.Ranking(k=[2, 5]), **options)
            assert state.to_bytes() == expected
    finally:
        spark.conf.unset("spark.sql.adaptive.coalescePartitions.enabled")
        spark.conf.unset("spark.sql.shuffle.partitions")


def test_spark_with_two_areas_and_estimates(spark, single_pass):
    jobs = [flags for flags in JOBS if "--estimate" in flags or "roc_auc,f1" in flags]
    assert_all_jobs(tallymark.spark.evaluate, spark_frame(spark, 7), single_pass, jobs)


def test_spark_with_several_numbers_a_row(spark):
    frame = spark_frame(spark, 7).withColumn("z", 1 - sql.col("y"))
    frame = frame.withColumns({"ys": sql.array("y", "z"), "ps": sql.array("p", "q")})
    truths, scores = np.stack([ROWS.y, 1 - ROWS.y], axis=1), ROWS[["p", "q"]].to_numpy()
    labels = tallymark.Multilabel(label_names=["y", "z"])
    for like, named, truth, prediction in (
        (labels, tallymark.Multilabel(), ["y", "z"], ["p", "q"]),
        (labels, labels, "ys", "ps"),
        (tallymark.Ranking(), tallymark.Ranking(), "ys", "ps"),
    ):
        wanted = like.empty()
        wanted.add(truths, scores)
        found = tallymark.spark.evaluate(frame, named, truth=truth, prediction=prediction)
        assert found.to_bytes() == wanted.to_bytes()


def test_spark_after_a_task_fails_once(spark, single_pass, tmp_path):
    mark = tmp_path / "failed"

    def fail_once(batches):
        for number, batch in enumerate(batches):
            if number == 1 and not mark.exists():
                mark.touch()
                raise OSError("a worker's disk failed halfway through its partition")
            yield batch

    frame = spark_frame(spark, 7)
    flaky = frame.mapInArrow(fail_once, frame.schema)
    assert_all_jobs(tallymark.spark.evaluate, flaky, single_pass, [BINARY])
    assert mark.exists()


def test_spark_vectors_and_recipe(spark, single_pass, folder):
    scores = sql.when(sql.col("p").isNotNull(), array_to_vector(sql.array("q", sql.nvl("p", "q"))))
    frame = spark_frame(spark, 7).withColumn("p", scores)
    assert_all_jobs(tallymark.spark.evaluate, frame, single_pass, [BINARY])
    flipped = tallymark.spark.evaluate(frame, tallymark.Binary(positive=0), **NAMES)
    assert flipped.compute()["roc_auc"] > 0.7
    names = {"spark": spark, "path": str(folder / "predictions")}
    exec(recipes("tallymark.spark"), names)
    assert names["state"].rows == len(ROWS) - 1


def test_only_one_state_reaches_the_driver(spark):
    columns = ["id % 2 y", "1 / (id % 60000 + 1) p", "id % 4 k"]
    frame = spark.range(16 * 60_000, numPartitions=16).selectExpr(*columns)
    state = tallymark.spark.evaluate(frame, tallymark.Binary(), **NAMES, by="k")
    assert state.rows == 16 * 60_000
    assert 16 * len(state.to_bytes()) > 2 * 2**20  # each partition's state is about as large


def indexed(spark, labels, kind):
    """Right predictions. The second label is the commonest, and so has the index 0."""
    first, second = labels
    rows = [
        (first, second, [0.25, 0.75]),
        (second, first, [0.75, 0.25]),
        (second, first, [1.0, 0.0]),
    ]
    frame = spark.createDataFrame(rows, f"y {kind}, feature {kind}, p array<double>").coalesce(1)
    indexer = StringIndexer(inputCols=["feature", "y"], outputCols=["feature_index", "label"])
    return indexer.fit(frame).transform(frame).withColumn("p", array_to_vector("p"))


@pytest.mark.parametrize(
    ("labels", "kind", "truth"),
    [
        (["cat", "dog"], "string", "y"),
        (["cat", "dog"], "string", "label"),
        ([0.0, 1.0], "double", "y"),
    ],
)
def test_a_vector_is_in_the_order_of_the_labels_index(spark, labels, kind, truth):
    frame, truths = indexed(spark, labels, kind), [labels[0], labels[1], labels[1]]
    for like, scores in [
        (tallymark.Multiclass(classes=labels), [[0.75, 0.25], [0.25, 0.75], [0, 1]]),
        (tallymark.Binary(positive=labels[1]), [0.25, 0.75, 1]),
    ]:
        state = tallymark.spark.evaluate(frame, like, truth=truth, prediction="p")
        like.add(truths, scores)
        assert state == like


def test_a_vector_whose_order_nothing_shows(spark):
    frame = indexed(spark, ["cat", "dog"], "string")
    like = tallymark.Multiclass(classes=["dog", "cat"])
    with pytest.warns(tallymark.RowsWarning, match="StringIndexer"):
        state = tallymark.spark.evaluate(frame.drop("label"), like, **NAMES)
    assert state.compute()["accuracy"] == 1
    places = tallymark.Multiclass(classes=[1, 0])
    state = tallymark.spark.evaluate(frame, places, truth="label", prediction="p")
    assert state.compute()["accuracy"] == 1
    with pytest.raises(ValueError, match="which are not"):
        tallymark.spark.evaluate(frame, tallymark.Multiclass(classes=["a", "b"]), **NAMES)


def test_spark_connect(spark, connect_port, single_pass, tmp_path, monkeypatch):
    from pyspark.sql.connect.session import SparkSession as ConnectSession

    pq.write_table(pa.table(ROWS), file := tmp_path / "rows.parquet")
    expected = tallymark.spark.evaluate(spark.read.parquet(str(file)), tallymark.Binary(), **NAMES)
    monkeypatch.setenv("SPARK_CONNECT_MODE_ENABLED", "1")
    session = ConnectSession(f"sc://127.0.0.1:{connect_port}")
    try:
        frame = session.read.parquet(str(file)).repartition(3)
        assert_all_jobs(tallymark.spark.evaluate, frame, single_pass, list(JOBS)[:2])
        both = array_to_vector(sql.array("q", "p"))
        vectors = frame.withColumn("p", sql.when(sql.col("p").isNotNull(), both))
        assert tallymark.spark.evaluate(vectors, tallymark.Binary(), **NAMES) == expected
    finally:
        session.stop()


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster):
        yield


@any_split
def test_dask_frames(cluster, count, single_pass):
    frame = dd.from_delayed([dask.delayed(part) for part in split(count)], meta=ROWS[:0])
    assert_all_jobs(tallymark.dask.evaluate, frame, single_pass)


@any_split
def test_dask_arrays(cluster, count, single_pass):
    parts = split(count)
    rows = pd.concat(parts)
    arrays = {
        "y": da.from_array(rows.y.to_numpy(), (tuple(map(len, parts)),)),
        "p": da.from_array(rows.p.to_numpy(), 999),
    }
    assert_all_jobs(tallymark.dask.evaluate, arrays, single_pass, [BINARY])
    arrays["p"] = da.stack([1 - arrays["p"], arrays["p"]], axis=1)
    state = tallymark.dask.evaluate(arrays, tallymark.Multiclass(classes=[0, 1]), **NAMES)
    assert state == tallymark.evaluate(ROWS, state, truth="y", prediction=["q", "p"])


def test_dask_after_a_task_fails_once(cluster, single_pass, tmp_path):
    mark = tmp_path / "failed"

    class Flaky(pd.DataFrame):
        def __getitem__(self, name):
            if isinstance(name, list):
                return Flaky(super().__getitem__(name))
            if not mark.exists():
                mark.touch()
                raise OSError("a worker failed within our own task")
            return super().__getitem__(name)

    frame = dd.from_pandas(ROWS, npartitions=7)[["y", "p"]].map_partitions(
        Flaky, meta=ROWS[["y", "p"]][:0], enforce_metadata=False
    )
    with dask.annotate(retries=1):
        assert_all_jobs(tallymark.dask.evaluate, frame, single_pass, [BINARY])
    assert mark.exists()


def test_the_dask_recipe(cluster, folder):
    names = {"path": str(folder / "predictions")}
    exec(recipes("tallymark.dask"), names)
    assert names["state"].rows == len(ROWS) - 1


def test_all_engines_give_one_state_for_a_folder(spark, tmp_path):
    columns = {
        "flag": [True, None, False],
        "n": [2**40, None, 3],
        "out": [{"p_dog": 0.25, "p_cat": 0.75}, None, {"p_dog": 1.0, "p_cat": 0.0}],
        "probs": [[0.75, 0.25], None, [0.0, 1.0]],
        "pet": ["cat", "dog", "dog"],
    }
    for folder in ("month=05/y=0/k=a%2Fb", "month=11/y=1/k=a%20b"):
        (tmp_path / folder).mkdir(parents=True)
        pq.write_table(pa.table(columns), tmp_path / folder / "part.parquet")
    sources = [
        (tallymark.evaluate, ds.dataset(tmp_path, partitioning="hive")),
        (tallymark.evaluate, pd.read_parquet(tmp_path)),
        (tallymark.evaluate, pl.scan_parquet(tmp_path)),
        (tallymark.spark.evaluate, spark.read.parquet(str(tmp_path))),
        (tallymark.dask.evaluate, dd.read_parquet(tmp_path, dtype_backend="pyarrow")),
        (tallymark.dask.evaluate, dd.read_parquet(tmp_path)),
    ]
    pets = tallymark.Multiclass(classes=["cat", "dog"])
    for like, truth, prediction in [
        (tallymark.Binary(), "y", "probs[1]"),
        (tallymark.Binary(), "y", "probs"),
        (pets, "pet", "out"),
        (pets, "pet", ["out.p_dog", "out.p_cat"]),
    ]:
        job = {"truth": truth, "prediction": prediction, "by": ["month", "k", "flag", "n"]}
        state = tallymark.evaluate(tmp_path, like, **job)
        assert state.slices()["5", "a/b", "true", str(2**40)].compute()["accuracy"] == 1
        for evaluate, source in sources:
            assert evaluate(source, like, **job) == state, (type(source), prediction)


def test_spark_reads_null_partitions_and_writes_old_times_as_we_read_them(spark, tmp_path):
    columns = ["id y", "1D p", "nullif(id, 0) k", "timestamp'9999-12-31 00:00:00Z' t"]
    spark.range(2).selectExpr(*columns).write.partitionBy("k").parquet(path := str(tmp_path / "t"))
    job = NAMES | {"by": "k", "time": "t", "window": "1d"}
    state = tallymark.evaluate(path, tallymark.Regression(), **job)
    assert (state.windows()[0].start.year, *state.total().slices()) == (9999, "", "1")
    assert (
        tallymark.spark.evaluate(spark.read.parquet(path), tallymark.Regression(), **job) == state
    )


def test_dask_keeps_the_keys_that_pandas_has():
    keys = {"flag": [True, None, False], "n": [2**60 + 1, None, 3.0], "id": [uuid.uuid4()] * 3}
    rows = pd.DataFrame({"y": [True, None, False], **keys}, dtype=object).assign(p=0.75)
    job = NAMES | {"by": list(keys)}
    expected = tallymark.evaluate(rows, tallymark.Binary(), **job)
    frame = dd.from_pandas(rows, npartitions=2)
    changed = frame[frame.flag.fillna("") != "no"].assign(z=1).repartition(npartitions=1)
    for source in (frame, changed, dd.from_delayed([dask.delayed(rows)], meta=rows[:0])):
        assert tallymark.dask.evaluate(source, tallymark.Binary(), **job) == expected
    with pytest.warns(tallymark.RowsWarning, match="convert-string"):
        tallymark.dask.evaluate(frame.persist(), tallymark.Binary(), **job)


def test_dask_does_not_round_large_keys(tmp_path):
    pq.write_table(
        pa.table({"y": [1, 1], "p": [1, 1], "k": [2**60 + 1, None]}), tmp_path / "0.parquet"
    )
    with pytest.raises(ValueError, match="dtype_backend"):
        tallymark.dask.evaluate(dd.read_parquet(tmp_path), tallymark.Binary(), **NAMES, by="k")
    frame = dd.read_parquet(tmp_path, dtype_backend="pyarrow")
    state = tallymark.dask.evaluate(frame, tallymark.Binary(), **NAMES, by="k")
    assert list(state.slices()) == ["", str(2**60 + 1)]
