"""Spark through Tallymark against Spark's own evaluators, on one cached frame, and merge costs.

`./dev compare-spark [ROWS]` runs it and prints the tables of docs/merge/distributed.md.
"""

import math
import os
import sys
from functools import partial
from typing import Any

import numpy as np
import tallymark
import tallymark.spark
from pyspark.ml.evaluation import BinaryClassificationEvaluator, RegressionEvaluator
from pyspark.sql import DataFrame, SparkSession
from timing import Figures, check, print_head, print_row, race

ROWS = int(sys.argv[1]) if len(sys.argv) > 1 else 4_000_000
FAN_IN = 64  # as in tallymark.spark


def make_frame(spark: SparkSession, partitions: int) -> DataFrame:
    """The rows depend on their ids alone, and not on the partitions."""
    u, v, w = (f"((xxhash64(id, {salt}) & {2**53 - 1}) / {2**53}D)" for salt in range(3))
    columns = [f"100 * {u} y", f"100 * {u} + 10 * {v} p", f"double({w} < {u}) label", f"{u} score"]
    frame = spark.range(ROWS, numPartitions=partitions).selectExpr(*columns).cache()
    frame.count()
    return frame


def by_spark(frame: DataFrame, names: list[Any]) -> Figures:
    """An evaluator gives one metric a pass."""
    if names == ["roc_auc"]:
        return {"roc_auc": BinaryClassificationEvaluator(rawPredictionCol="score").evaluate(frame)}
    return {
        name: RegressionEvaluator(labelCol="y", predictionCol="p", metricName=name).evaluate(frame)
        for name in names
    }


def by_tallymark(frame: DataFrame, names: list[str]) -> Figures:
    evaluate = tallymark.spark.evaluate
    if names == ["roc_auc"]:
        state = evaluate(frame, tallymark.Binary(names), truth="label", prediction="score")
    else:
        state = evaluate(frame, tallymark.Regression(names), truth="y", prediction="p")
    return dict(state.compute())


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
    print(f"{ROWS:,} rows, Spark {spark.version}")
    print_head("Metrics", "Partitions", "Tallymark, s", "Spark's evaluator, s", "Speed ratio")
    areas = []
    for partitions in (2, 7, 64):
        frame = make_frame(spark, partitions)
        for names in (["rmse"], ["mse", "rmse", "mae", "r2"], ["roc_auc"]):
            sides = {
                side.__name__: partial(side, frame, names) for side in (by_tallymark, by_spark)
            }
            ours, theirs = race(sides, rounds=3).values()
            check(ours.figures, "Spark", theirs.figures)
            times = (ours.seconds, theirs.seconds, theirs.seconds / ours.seconds)
            print_row(", ".join(names), partitions, *(f"{each:.2f}" for each in times))
        areas.append((partitions, ours.figures["roc_auc"], theirs.figures["roc_auc"]))
        frame.unpersist()
    print_head("Partitions", "Tallymark's AUC", "Spark's")
    for row in areas:
        print_row(*row)
    spark.stop()


def merge_many(empty: tallymark.State, data: bytes) -> Figures:
    total = empty.copy()
    for _ in range(FAN_IN):
        total.merge(tallymark.from_bytes(data))
    return {"rows": total.rows}


def measure_merging() -> None:
    rng = np.random.default_rng(1)
    p = rng.random(1_000_000)
    y = rng.random(len(p)) < p
    regression, binary = tallymark.Regression(), tallymark.Binary()
    sliced = tallymark.Sliced(regression, "k")
    regression.add(y, p)
    binary.add(y, p)
    sliced.add(y, p, key=rng.integers(0, 100, len(p)))
    states = {"Regression": regression, "Binary": binary, "Regression in 100 slices": sliced}

    print_head("Default state", "Bytes sent", "Parse and merge, ms", "In turn, s", "In a tree, s")
    for label, state in states.items():
        data = state.to_bytes()
        (timed,) = race({label: partial(merge_many, state.empty(), data)}, rounds=5).values()
        each = timed.seconds / FAN_IN
        times = (each * 1e3, each * 10_000, timed.seconds * math.ceil(math.log(10_000, FAN_IN)))
        print_row(label, f"{len(data):,}", *(f"{time:.3g}" for time in times))


if __name__ == "__main__":
    compare_on_spark()
    measure_merging()
