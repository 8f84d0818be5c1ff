"""Evaluates a table or a dataset on this machine."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ._job import Job, Options
from ._rows import column_names
from ._state import Accumulator

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _batches(source: Any, job: Job) -> Iterator[Any]:
    if _is_path(source):
        try:
            from ._parquet import read_parquet
        except ImportError as error:
            raise ImportError("reading files needs pyarrow, from tallymark[arrow]") from error
        yield from read_parquet(source, job)
    elif hasattr(source, "get_fragments"):  # an Arrow dataset
        job.check(source.schema.names)
        yield from source.to_batches(columns=job.columns, batch_readahead=2, fragment_readahead=1)
    elif hasattr(source, "mapInArrow") or hasattr(source, "dask"):
        raise TypeError("this frame goes to tallymark.spark.evaluate or tallymark.dask.evaluate")
    elif hasattr(source, "collect_batches"):  # a Polars LazyFrame
        job.check(source.collect_schema().names())
        yield from source.select(job.columns).collect_batches()
    elif (names := column_names(source)) is not None:
        job.check(names)
        yield from source.to_batches() if hasattr(source, "to_batches") else [source]
    elif isinstance(source, Iterable) and not hasattr(source, "dtype"):
        for part in source:
            yield from _batches(part, job)
    else:
        raise TypeError(f"a {type(source).__name__} is not a table, a dataset or a path")


def evaluate(
    source: Any,
    like: Accumulator,
    *,
    truth: str,
    prediction: str | Sequence[str] | None = None,
    **options: Unpack[Options],
) -> Any:
    """The state of a table's rows. Datasets are read batch by batch, and may exceed memory.

    Args:
        source: A Parquet file or folder, or a list of files; a pyarrow Dataset of any format,
            Table or RecordBatchReader; a pandas or Polars frame; a mapping of columns; or an
            iterable of any of these.
        like: The accumulator whose options to use, such as `Binary()`. It is not changed.
        truth, prediction, weight, versus: Names of columns. Multiclass scores are one column of
            lists, or a column for each class: named after them, or else in their order.
        by, max_slices: The columns to slice by, as for Sliced.
        time, window, step, time_unit: The column of times and its windows, as for Windowed.

    Returns:
        A state like `like`, within a Sliced if there is `by`, within a Windowed if there is
        `window`.
    """
    job = Job(like, truth, prediction, **options)
    return job.run(_batches(source, job))
