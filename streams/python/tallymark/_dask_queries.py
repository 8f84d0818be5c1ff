"""Shuffles the parts of a Dask source, so that each query is whole in one of them."""

from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import Any, TypeAlias

import dask.bag
import numpy as np
from dask.delayed import delayed

from . import _engine
from ._job import Job
from ._queries import as_ids
from ._state import State

# The part that some rows go to, the part that they come from, and the rows.
_Piece: TypeAlias = tuple[int, int, Any]


def _split(job: Job, part: Any, place: int, parts: int) -> list[_Piece]:
    """Dask's own hash would part 101 from 101.0, which two parts of one frame may have."""
    ids = as_ids(job.read(part)[job.query or ""])
    targets = np.frombuffer(_engine.query_fingerprints(ids), np.uint64) % np.uint64(parts)
    order = np.argsort(targets, kind="stable")
    found, starts = np.unique(targets[order], return_index=True)

    def rows_at(rows: Any) -> Any:
        if not isinstance(part, Mapping):
            return part.iloc[rows]
        if any(len(column) != len(targets) for column in part.values()):
            raise ValueError("the arrays differ in rows or in unknown chunks")
        return {name: column[rows] for name, column in part.items()}

    pieces = zip(found.tolist(), np.split(order, starts[1:]), strict=False)
    return [(target, place, rows_at(rows)) for target, rows in pieces]


def _summarize(job: Job, groups: Iterable[tuple[int, list[_Piece]]]) -> State:
    ordered = (sorted(pieces, key=itemgetter(1)) for _, pieces in sorted(groups, key=itemgetter(0)))
    return job.merged(job.run(map(itemgetter(2), pieces)) for pieces in ordered)


def states_of_queries(job: Job, parts: list[Any]) -> list[Any]:
    """A delayed state for each part after the shuffle."""
    split = delayed(_split)
    pieces = [split(job, part, place, len(parts)) for place, part in enumerate(parts)]
    bag = dask.bag.from_delayed(pieces)  # type: ignore[no-untyped-call]
    groups = bag.groupby(itemgetter(0), shuffle="tasks")
    return [delayed(_summarize)(job, group) for group in groups.to_delayed()]
