"""Evaluates a Dask frame or arrays where the parts are. Needs `tallymark[dask]` on every worker."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from dask.delayed import delayed

from ._job import Job, Options
from ._state import Accumulator

if TYPE_CHECKING:
    from typing_extensions import Unpack

# How many states one task merges.
_FAN_IN = 8


def _parts(source: Any, job: Job) -> list[Any]:
    if not isinstance(source, Mapping):
        if not hasattr(source, "npartitions") or not hasattr(source, "columns"):
            raise TypeError("the source must be a Dask DataFrame, or a mapping of names to arrays")
        job.check(source.columns)
        return list(source[job.columns].to_delayed())

    job.check(source)
    arrays = {name: source[name] for name in job.columns}
    if not all(hasattr(array, "numblocks") and array.ndim > 0 for array in arrays.values()):
        raise TypeError("each column must be a Dask array")
    rows = arrays[job.columns[0]].chunks[0]
    blocks = []
    for name, array in arrays.items():
        # Chunks of unknown size cannot be cut anew. Those that differ fail when they are added.
        lined_up = {} if array.chunks[0] == rows or sum(rows) != array.shape[0] else {0: rows}
        whole_rows = array.rechunk(lined_up | dict.fromkeys(range(1, array.ndim), -1))
        if whole_rows.numblocks[0] != len(rows):
            raise ValueError(f"{name!r} and {job.columns[0]!r} differ in rows or in unknown chunks")
        blocks.append(whole_rows.to_delayed().ravel())
    return [dict(zip(arrays, part, strict=True)) for part in zip(*blocks, strict=True)]


def evaluate(
    source: Any,
    like: Accumulator,
    *,
    truth: str,
    prediction: str | Sequence[str] | None = None,
    **options: Unpack[Options],
) -> Any:
    """As `tallymark.evaluate`, with the same bytes, on the current Dask scheduler.

    The source is a Dask DataFrame, or a mapping of names to Dask arrays. Each part becomes a
    state, and states merge in a tree. No task changes its input, so a retry counts nothing twice.
    """
    job = Job(like, truth, prediction, **options)
    run, merged = delayed(job.run), delayed(job.merged)
    states = [run([part]) for part in _parts(source, job)]
    while len(states) > _FAN_IN:
        states = [merged(states[at : at + _FAN_IN]) for at in range(0, len(states), _FAN_IN)]
    return merged(states).compute()
