"""Arrow, Spark and Dask give the bytes of the command's single pass, however rows are split."""

import os
import re
import sys

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tallymark
import tallymark.dask
import tallymark.spark
from conftest import ROOT
from distributed import Client, LocalCluster
from pyspark.ml.functions import array_to_vector
from pyspark.sql import SparkSession
from pyspark.sql import functions as sql

BINARY = "--task binary --truth y --score p --bins 200"
JOBS = {
    BINARY: (tallymark.Binary(bins=200), {}),
    f"{BINARY} --weight w --by k,n --time t --window 2h --step 1h --intervals": (
        tallymark.Binary(bins=200, intervals=True),
        {"weight": "w", "by": ["k", "n"], "time": "t", "window": "2h", "step": "1h"},
    ),
    "--task regression --truth w --pred p --metrics all --by k": (
        tallymark.Regression("all"),
        {"truth": "w", "by": "k"},
    ),
    "--task multiclass --truth k --score p,q": (
        tallymark.Multiclass(classes=["q", "p"]),
        {"truth": "k", "prediction": ["p", "q"]},
    ),
    "--task binary --truth y --score p --versus q": (tallymark.PairedBinary(), {"versus": "q"}),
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
    for row, column in enumerate(["p", "w", "k", "n", "t"]):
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


def test_each_parquet_file_keeps_its_types_and_its_folder_its_text(tmp_path):
    for key, y, dtype in [("007", 1, "f4"), ("7", 2**24 + 1, "f8")]:
        (tmp_path / f"k={key}").mkdir()
        columns = {"y": np.array([y], dtype), "p": np.array([y - 1], dtype)}
        pq.write_table(pa.table(columns), tmp_path / f"k={key}" / "part.parquet")
    report = tallymark.evaluate(tmp_path, tallymark.Regression(), **NAMES, by="k").compute()
    assert (report["mae"], list(report.slices)) == (1, ["007", "7"])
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
def spark():
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    options = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.sql.session.timeZone": "Asia/Kolkata",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "200",
    }
    # Two cores, and two attempts at each task.
    session = SparkSession.builder.master("local[2,2]").config(map=options).getOrCreate()
    yield session
    session.stop()


def spark_frame(spark, count):
    parts = [pa.table(part).select(list(ROWS)).to_pylist() for part in split(count)]
    rows = spark.sparkContext.parallelize(parts, count).flatMap(lambda part: part)
    schema = "y int, p double, q double, w double, k string, n int, t timestamp"
    frame = spark.createDataFrame(rows, schema).cache()
    assert frame.rdd.getNumPartitions() == count
    return frame


@pytest.mark.parametrize(("count", "jobs"), [(1, 5), (7, 5), (64, 2), (70, 1)])
def test_spark(spark, count, jobs, single_pass):
    frame = spark_frame(spark, count)
    assert_all_jobs(tallymark.spark.evaluate, frame, single_pass, list(JOBS)[:jobs])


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
