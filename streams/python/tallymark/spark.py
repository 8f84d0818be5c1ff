"""Evaluates a Spark DataFrame where its partitions are. Needs `tallymark[spark]` on every node."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow
from pyspark.sql import Column, DataFrame, functions

from ._engine import ColumnType
from ._job import Job, Options
from ._rows import label_of
from ._state import Accumulator, State

if TYPE_CHECKING:
    from typing_extensions import Unpack

# About how many states one task, or the driver, merges.
_FAN_IN = 64


def _column(name: str) -> Column:
    return functions.col(f"`{name.replace('`', '``')}`")


def _without_vectors(frame: DataFrame, like: Accumulator) -> DataFrame:
    """Spark ML gives a vector with a score for each class, whose label is its place."""
    for name in [field.name for field in frame.schema if field.dataType.simpleString() == "vector"]:
        from pyspark.ml.functions import vector_to_array

        column = _column(name)
        frame = frame.withColumn(name, functions.when(column.isNotNull(), vector_to_array(column)))
        if like._shape.columns[0][1] is ColumnType.LABEL:
            positive = label_of(like._spelling.positive or "1")
            if positive not in ("0", "1"):
                raise ValueError(f"{name} is a vector, so positive= must be its place: 0 or 1")
            is_bad = column.isNotNull() & (functions.size(column) != 2)
            refusal = functions.raise_error(f"a vector in {name} does not have two scores")
            frame = frame.withColumn(
                name, functions.when(is_bad, refusal).otherwise(column[int(positive)])
            )
    return frame


def evaluate(
    frame: DataFrame,
    like: Accumulator,
    *,
    truth: str,
    prediction: str | Sequence[str] | None = None,
    **options: Unpack[Options],
) -> Any:
    """As `tallymark.evaluate`, with the same bytes. No row is shuffled.

    Each partition becomes a state, and states merge in a tree. Spark keeps the output of one
    attempt at each task, so a retry counts nothing twice. A prediction may be a Spark ML vector.
    """
    job = Job(like, truth, prediction, **options)
    job.check(frame.columns)

    def summarize(batches: Iterable[Any]) -> Iterator[Any]:
        yield pyarrow.record_batch([[job.run(batches).to_bytes()]], names=["state"])

    columns = _without_vectors(frame.select(*map(_column, job.columns)), like)
    states = columns.mapInArrow(summarize, "state binary").rdd
    parts = states.getNumPartitions()
    if parts <= _FAN_IN:
        return job.merged(State.from_bytes(row.state) for row in states.collect())
    depth = math.ceil(math.log(parts, _FAN_IN))

    return states.treeAggregate(
        job.merged([]), lambda total, row: total + State.from_bytes(row.state), State.__add__, depth
    )
