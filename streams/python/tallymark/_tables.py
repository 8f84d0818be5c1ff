"""Evaluates a table or a dataset on this machine."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ._columns import column_names, is_lazy
from ._job import Job, Options, PartColumns, Wanted, with_outputs
from ._label_table import LabelTable
from ._state import Accumulator

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _batches(source: Any, job: Wanted) -> Iterator[Any]:
    paths = source if isinstance(source, list) else [source]
    if paths and all(map(_is_path, paths)):
        try:
            from ._parquet import read_batches
        except ImportError as error:
            raise ImportError("reading files needs pyarrow, from tallymark[arrow]") from error
        yield from read_batches(paths, job.columns, job.numbers)
    elif hasattr(source, "get_fragments"):  # an Arrow dataset
        columns = job.needed(source.schema.names)
        yield from source.to_batches(columns=columns, batch_readahead=2, fragment_readahead=1)
    elif hasattr(type(source), "mapInArrow") or hasattr(type(source), "__dask_graph__"):
        raise TypeError("this frame goes to tallymark.spark.evaluate or tallymark.dask.evaluate")
    elif (names := column_names(source)) is not None:
        columns = job.needed(names)
        if is_lazy(source):
            import polars

            # To `select`, a name such as "*" would be a pattern.
            yield from source.select(polars.nth(*map(names.index, columns))).collect_batches()
        else:
            yield from source.to_batches() if hasattr(type(source), "to_batches") else [source]
    elif isinstance(source, Iterable) and not hasattr(source, "dtype"):
        # Paths that come together are one dataset, whose partitions have one type.
        for are_paths, parts in itertools.groupby(source, _is_path):
            for part in [list(parts)] if are_paths else parts:
                yield from _batches(part, job)
    else:
        raise TypeError(f"a {type(source).__name__} is not a table, a dataset or a path")


def evaluate(
    source: Any,
    like: Accumulator,
    *,
    truth: str | Sequence[str] | None = None,
    prediction: str | Sequence[str] | None = None,
    labels: Any = None,
    id: str | None = None,
    default_label: object = None,
    **options: Unpack[Options],
) -> Any:
    """The state of a table's rows. Datasets are read batch by batch, and may exceed memory.

    Args:
        source: A Parquet file or folder, or a list of files; a pyarrow Dataset of any format,
            Table or RecordBatchReader; a pandas or Polars frame, lazy or not; a mapping of
            columns; or an iterable of any of these.
        like: The accumulator whose options to use, such as `Binary()`. It is not changed.
        truth, prediction, weight, versus: Names of columns, or paths into them such as
            "outputs.score" and "probs[1]". Multiclass scores are one column of lists or structs,
            or a column for each class: named after them, or else in their order. Several labels,
            levels or outputs are given in the same ways, and so are their truths.
        labels, id: A second source that has the `truth` column, and the column of ids that both
            have. The labels are held in memory. The state's `join_counts` tell how many matched.
        default_label: The truth of a prediction without a label, which is otherwise `missing`.
        cluster: The column that says which rows belong together, for jackknife intervals.
        query: For Ranking, the column that says which query each row is an item of. A query's rows
            may be in any batches or files. Without it, a row is a query, and its columns are lists.
        max_gathered: With `query`, the most rows that are held to gather queries whose rows are
            apart; 20,000,000 unless given. Rows that are sorted by query may be any number.
        by, max_slices: The columns to slice by, as for Sliced.
        time, window, step, time_unit: The column of times and its windows, as for Windowed.

    Returns:
        A state like `like`, within a Sliced if there is `by`, within a Windowed if there is
        `window`.
    """
    if (labels is None) != (id is None):
        raise TypeError("labels= and id= go together")
    if id is None:
        if default_label is not None:
            raise TypeError("default_label= needs labels= and id=")
        job = Job(like, truth, prediction, **options)
        return job.run(_batches(source, job))

    if truth is None or not like._shape.has_truth:
        raise TypeError("labels= needs truth=, and an accumulator that takes truths")
    if options.get("query") is not None:
        raise TypeError("labels= does not go with query=; give each query as one row of lists")
    like = with_outputs(like, truth)
    truths = PartColumns(truth, "truth", like)
    job = Job(like, id, prediction, **options)  # which reads the ids in place of the truths
    job.numbers.discard(id)
    table, wanted = LabelTable(job.like, default_label), Wanted([id, *truths.names], truths.names)
    for batch in map(wanted.read, _batches(labels, wanted)):
        table.insert(batch[id], truths.read(batch))
    state = job.run(_batches(source, job), table.add_rows)
    state.join_counts = table.finish()
    return state
