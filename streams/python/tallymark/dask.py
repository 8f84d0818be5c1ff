"""Evaluates a Dask frame or arrays where the parts are. Needs `tallymark[dask]` on every worker."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from dask.delayed import delayed

from ._dask_queries import states_of_queries
from ._job import Job, Options
from ._state import Accumulator, State
from ._warnings import warn_of_rows

if TYPE_CHECKING:
    from typing_extensions import Unpack

# How many states one task merges.
_FAN_IN = 8
# The steps of a query that hand on the columns of their frame as they are.
_PASSING = ("Projection", "Filter", "Assign", "Repartition", "Partitions", "ResetIndex", "Drop")


def _unconverted(query: Any) -> Any:
    """The query without Dask's conversion of objects to text, which makes True into "True".

    The conditions of filters, and the values of new columns, still see the text.
    """
    step = type(query).__name__
    if step == "ArrowStringConversion":
        return query.frame
    if step == "FromPandas":
        return query.substitute_parameters({"pyarrow_strings_enabled": False})
    if step in _PASSING:
        return query.substitute_parameters({"frame": _unconverted(query.frame)})
    return query


def _checked(job: Job, part: Any) -> Any:
    for name in {*job.by, job.cluster} & set(part):
        keys = part[name]
        if keys.dtype == np.float64 and np.any((abs(keys) >= 2**53) & (abs(keys) <= 2**64)):
            raise ValueError(
                f"the keys in {name!r} are floats too large to be exact, as Dask reads whole "
                "numbers with nulls; read them with dtype_backend='pyarrow'"
            )
    return part


def _summarize(job: Job, part: Any) -> State:
    return job.run([_checked(job, part)])


def _warn_of_converted_keys(state: Any, frame: Any, job: Job) -> None:
    texts = [at for at, name in enumerate(job.by) if frame.dtypes.get(name) == "string"]
    if not texts:
        return
    keys, _ = state._native.slices()
    for at in texts:
        if {key[at] for key in keys} - {""} in ({"True"}, {"False"}, {"True", "False"}):
            warn_of_rows(
                f'the keys in {job.by[at]!r} are the texts "True" and "False"; if they were '
                "booleans, make the frame with the Dask option dataframe.convert-string off"
            )


def _blocks(source: Any, job: Job) -> list[Any]:
    arrays = {name: source[name] for name in job.needed(source)}
    if not all(hasattr(array, "numblocks") and array.ndim > 0 for array in arrays.values()):
        raise TypeError("each column must be a Dask array")
    first = next(iter(arrays))
    rows = arrays[first].chunks[0]
    blocks = []
    for name, array in arrays.items():
        # Chunks of unknown size cannot be cut anew. Those that differ fail when they are added.
        lined_up = {} if array.chunks[0] == rows or sum(rows) != array.shape[0] else {0: rows}
        whole_rows = array.rechunk(lined_up | dict.fromkeys(range(1, array.ndim), -1))
        if whole_rows.numblocks[0] != len(rows):
            raise ValueError(f"{name!r} and {first!r} differ in rows or in unknown chunks")
        blocks.append(whole_rows.to_delayed().ravel())
    return [dict(zip(arrays, part, strict=True)) for part in zip(*blocks, strict=True)]


def evaluate(
    source: Any,
    like: Accumulator,
    *,
    truth: str | Sequence[str] | None = None,
    prediction: str | Sequence[str] | None = None,
    **options: Unpack[Options],
) -> Any:
    """As `tallymark.evaluate`, with the same bytes, on the current Dask scheduler.

    The source is a Dask DataFrame, or a mapping of names to Dask arrays. Each part becomes a
    state, and states merge in a tree. No task changes its input, so a retry counts nothing twice.
    With `query`, the rows are first shuffled, so that each query is whole in one part.
    """
    job = Job(like, truth, prediction, **options)
    is_frame = hasattr(source, "npartitions") and hasattr(source, "columns")
    if is_frame:
        source = type(source)(_unconverted(source[job.needed(source.columns)].expr))
    elif not isinstance(source, Mapping):
        raise TypeError("the source must be a Dask DataFrame, or a mapping of names to arrays")
    summarize, merged = delayed(_summarize), delayed(job.merged)
    parts = source.to_delayed() if is_frame else _blocks(source, job)
    if job.query is None:
        states = [summarize(job, part) for part in parts]
    else:
        states = states_of_queries(job, [delayed(_checked)(job, part) for part in parts])
    while len(states) > _FAN_IN:
        states = [merged(states[at : at + _FAN_IN]) for at in range(0, len(states), _FAN_IN)]
    state = merged(states).compute()
    if is_frame:
        _warn_of_converted_keys(state, source, job)
    return state
