"""Spark through Tallymark against Spark's own evaluators, on one cached frame, and merge costs.

`./dev bench-spark` runs it and prints the tables of docs/distributed.md.
"""

import math
import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from pyspark.ml.evaluation import BinaryClassificationEvaluator, RegressionEvaluator
from pyspark.sql import DataFrame, SparkSession

import tallymark
import tallymark.spark

ROWS = int(sys.argv[1]) if len(sys.argv) > 1 else 8_000_000
REGRESSION = ["mse", "rmse", "mae", "r2"]


def race(*sides: Callable[[], Any], rounds: int = 3) -> list[tuple[float, Any]]:
    """Each side's median seconds over interleaved rounds, after one to warm up, and its result."""
    results = [side() for side in sides]
    times: list[list[float]] = [[] for _ in sides]
    for _ in range(rounds):
        for side, taken in zip(sides, times, strict=True):
            start = time.perf_counter()
            side()
            taken.append(time.perf_counter() - start)
    return list(zip(map(statistics.median, times), results, strict=True))


def make_frame(spark: SparkSession, partitions: int) -> DataFrame:
    """The rows depend on their ids alone, and not on the partitions."""
    u, v, w = (f"((xxhash64(id, {salt}) & {2**53 - 1}) / {2**53}D)" for salt in range(3))
    columns = [f"100 * {u} y", f"100 * {u} + 10 * {v} p", f"double({w} < {u}) label", f"{u} score"]
    frame = spark.range(ROWS, numPartitions=partitions).selectExpr(*columns).cache()
    frame.count()
    return frame


def their_regression(frame: DataFrame, names: list[Any]) -> list[float]:
    return [
        RegressionEvaluator(labelCol="y", predictionCol="p", metricName=name).evaluate(frame)
        for name in names
    ]


def our_regression(frame: DataFrame, names: list[str]) -> list[float]:
    like = tallymark.Regression(names)
    report = tallymark.spark.evaluate(frame, like, truth="y", prediction="p").compute()
    return [report[name] for name in names]


def their_auc(frame: DataFrame) -> list[float]:
    return [BinaryClassificationEvaluator(rawPredictionCol="score").evaluate(frame)]


def our_auc(frame: DataFrame) -> list[float]:
    like = tallymark.Binary("roc_auc")
    state = tallymark.spark.evaluate(frame, like, truth="label", prediction="score")
    return [state.compute()["roc_auc"]]


def compare_on_spark() -> None:
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    options: dict[str, Any] = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.memory": "8g",
        "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
        "spark.sql.inMemoryColumnarStorage.compressed": "false",
    }
    spark = SparkSession.builder.master("local[2]").config(map=options).getOrCreate()
    print(f"{ROWS:,} rows, Spark {spark.version}\n")
    print(
        "| Metrics | Partitions | Spark's evaluator | Tallymark | Speed ratio |\n"
        + "|---" * 5
        + "|"
    )
    areas = []
    for partitions in (2, 7, 64):
        frame = make_frame(spark, partitions)
        for label, theirs, ours, tolerance in [
            (
                "`rmse`",
                partial(their_regression, frame, ["rmse"]),
                partial(our_regression, frame, ["rmse"]),
                1e-9,
            ),
            (
                "`mse`, `rmse`, `mae`, `r2`",
                partial(their_regression, frame, REGRESSION),
                partial(our_regression, frame, REGRESSION),
                1e-9,
            ),
            ("`roc_auc`", partial(their_auc, frame), partial(our_auc, frame), 1e-4),
        ]:
            (their_time, expected), (our_time, found) = race(theirs, ours)
            if not np.allclose(found, expected, rtol=tolerance, atol=0):
                sys.exit(f"the two sides disagree on {label}: {found} and {expected}")
            print(
                f"| {label} | {partitions} | {their_time:.2f} s | {our_time:.2f} s | {their_time / our_time:.2f} |",
                flush=True,
            )
        areas.append(f"| {partitions} | {expected[0]!r} | {found[0]!r} |")
        frame.unpersist()
    print("\n| Partitions | Spark's AUC | Tallymark's |\n|---|---|---|", *areas, sep="\n")
    spark.stop()


def measure_merging() -> None:
    print(
        "\n| State of 1M rows | Bytes sent | Parse and merge | 10,000 in turn | 10,000 in a tree of 64s |"
    )
    print("|---" * 5 + "|")
    rng = np.random.default_rng(1)
    p = rng.random(1_000_000)
    y = rng.random(len(p)) < p
    sliced = tallymark.Sliced(tallymark.Regression(), "k")
    sliced.add(y, p, key=rng.integers(0, 100, len(p)))
    regression, binary = tallymark.Regression(), tallymark.Binary()
    regression.add(y, p)
    binary.add(y, p)

    def merge_many(total: tallymark.State, data: bytes) -> None:
        for _ in range(64):
            total.merge(tallymark.from_bytes(data))

    for label, state in [
        ("Default regression", regression),
        ("Default binary", binary),
        ("Regression in 100 slices", sliced),
    ]:
        data = state.to_bytes()
        each = race(partial(merge_many, state.empty(), data), rounds=5)[0][0] / 64
        levels = math.ceil(math.log(10_000, 64))
        print(
            f"| {label} | {len(data):,} | {each * 1e3:.2g} ms | {each * 1e4:.2g} s | {each * 64 * levels:.2g} s |"
        )


if __name__ == "__main__":
    compare_on_spark()
    measure_merging()
