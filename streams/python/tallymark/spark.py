"""Evaluates a Spark DataFrame where its partitions are. Needs `tallymark[spark]` on every node."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow
from pyspark.sql import DataFrame, functions

from ._job import Job, Options
from ._spark_columns import select
from ._state import Accumulator, State

if TYPE_CHECKING:
    from typing_extensions import Unpack

# How many partitions' states go to one task, before a last task merges what those give.
_FAN_IN = 64


def _batch(state: State) -> Any:
    return pyarrow.record_batch([[state.to_bytes()]], names=["state"])


def _by_query(rows: DataFrame, name: str) -> DataFrame:
    """Texts that may be one id, such as "101" and "101.0", go to one partition."""
    query = functions.col(name)
    if rows.schema[name].dataType.typeName() in ("string", "binary"):
        number = functions.expr(f"try_cast(cast({name} as string) as double)") + 0.0
        query = functions.coalesce(number.cast("string"), query.cast("string"))
    return rows.repartition(query).sortWithinPartitions(query, name)


def evaluate(
    frame: DataFrame,
    like: Accumulator,
    *,
    truth: str | Sequence[str] | None = None,
    prediction: str | Sequence[str] | None = None,
    **options: Unpack[Options],
) -> Any:
    """As `tallymark.evaluate`, with the same bytes, on classic Spark or Spark Connect.

    Each partition becomes a state. States merge in a tree on the executors, and only one reaches
    the driver. Spark keeps the output of one attempt at each task, so a retry counts nothing twice.
    Rows are shuffled only with `query`, so that each query is whole in one partition. A prediction
    may be a Spark ML vector.
    """
    job = Job(like, truth, prediction, **options)

    def summarize(batches: Iterable[Any]) -> Iterator[Any]:
        yield _batch(
            job.run(dict(zip(job.columns, batch.columns, strict=True)) for batch in batches)
        )

    def merge(batches: Iterable[Any]) -> Iterator[Any]:
        cells = (cell for batch in batches for cell in batch["state"])
        yield _batch(job.merged(State.from_bytes(cell.as_buffer()) for cell in cells))

    rows = select(frame, job, job.like, truth if isinstance(truth, str) else None)
    if job.query is not None:
        rows = _by_query(rows, rows.columns[job.columns.index(job.query)])
    states = rows.mapInArrow(summarize, "state binary")
    for is_last in (False, True):
        states = states.withColumn("part", functions.spark_partition_id())
        group = functions.floor(functions.col("part") / _FAN_IN)
        states = states.repartition(1) if is_last else states.repartition(group)
        # Which slices pass the cap depends on the order of merging.
        states = states.sortWithinPartitions("part").mapInArrow(merge, "state binary")
    return job.merged(State.from_bytes(row.state) for row in states.collect())
