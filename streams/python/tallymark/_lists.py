"""Columns that hold a list in each row, as values and offsets."""

import contextlib
import itertools
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ._columns import Array, as_array, as_arrow, column_names, is_lazy, is_null
from ._encodings import is_list
from ._warnings import warn_of_rows


class Lists(NamedTuple):
    """Row i has the values from offsets[i] up to offsets[i + 1]. A null row has none."""

    values: Array
    offsets: Array
    nulls: Array  # the numbers of the null rows

    def filled(self, count: int) -> tuple[Array, Array]:
        """The values and offsets, where each null row has this many nulls."""
        if not self.nulls.size:
            return self.values, self.offsets
        values = self.values if self.values.dtype.kind in "fO" else self.values.astype(float)
        lengths = np.diff(self.offsets)
        lengths[self.nulls] = count
        places = np.repeat(self.offsets[self.nulls], count)
        return np.insert(values, places, np.nan), _offsets(lengths)


def _offsets(lengths: Any) -> Array:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def is_sparse(values: Any) -> bool:
    """Whether it is a sparse matrix or array of SciPy."""
    return hasattr(type(values), "tocsr")


def _is_sequence(row: object) -> bool:
    return isinstance(row, list | tuple | set | frozenset) or getattr(row, "ndim", 0) > 0


def _of_arrow(arrow: Any, name: str) -> Lists:
    import pyarrow.compute as pc

    nulls = np.flatnonzero(np.asarray(arrow.is_null()))
    lengths = np.asarray(pc.list_value_length(arrow).fill_null(0))
    return Lists(as_array(pc.list_flatten(arrow), name), _offsets(lengths), nulls)


def _of_rows(rows: Any, name: str) -> Lists:
    nulls = [at for at, row in enumerate(rows) if not _is_sequence(row)]
    rows = list(rows)
    for at in nulls:
        if not is_null(rows[at]):
            raise ValueError(f"{name} must have a list in each row, but has {rows[at]!r}")
        rows[at] = ()
    filled = [row for row in rows if len(row)]
    if filled and not any(isinstance(row, list | tuple | set | frozenset) for row in filled):
        values = np.concatenate([as_array(row, name) for row in filled])
    else:
        values = as_array(list(itertools.chain.from_iterable(filled)), name)
    return Lists(values, _offsets([len(row) for row in rows]), np.array(nulls, int))


def lists_in(values: Any, name: str, is_column: bool | None) -> Lists | None:
    """The lists of a column that has them. It is None for an array, a frame or a single list."""
    if type(getattr(values, "dtype", None)).__name__ in ("List", "Array"):  # of Polars
        with contextlib.suppress(ImportError):
            values = values.to_arrow()
        values = values if as_arrow(values) is not None else values.to_list()
    if (arrow := as_arrow(values)) is not None and is_list(arrow):
        lists = _of_arrow(arrow, name)
    else:
        if column_names(values) is not None or is_sparse(values):
            return None
        rows = values if isinstance(values, list | tuple) else as_array(values, name)
        if getattr(rows, "ndim", 1) != 1:
            return None
        first = next((row for row in rows if not is_null(row)), None)
        # Without a row to go by, only the caller can tell a column of nulls from one list of them.
        if not (_is_sequence(first) or (first is None and (is_column or not len(rows)))):
            return None
        lists = _of_rows(rows, name)
    if lists.values.ndim != 1:
        raise ValueError(f"{name} must have a list of numbers in each row, and not of lists")
    return lists


def as_lists(values: Any, name: str, is_column: bool | None) -> tuple[Array, Array, bool]:
    """The values and offsets, and whether they were a column and not the list of one row."""
    if is_column is not False and (lists := lists_in(values, name, is_column)) is not None:
        return *lists.filled(1), True
    if is_sparse(values) or isinstance(values, Mapping | set | frozenset):
        raise TypeError(f"{name} must be lists or a dense array, not a {type(values).__name__}")
    array = as_array(values.collect() if is_lazy(values) else values, name)
    if array.ndim == 2 and is_column is not False:
        if array.shape[1] == 1 and len(array) > 1 and name == "prediction":
            warn_of_rows(
                "the scores have one column, so each item is a query of its own, which any model "
                "ranks perfectly; give query=, the query ids"
            )
        return array.ravel(), np.arange(len(array) + 1, dtype=np.int64) * array.shape[1], True
    if (array.ndim == 1 and not is_column) or (array.ndim == 0 and is_null(array.item())):
        return array.ravel(), np.array([0, array.size], np.int64), False
    wanted = "one list" if is_column is False else "a list in each row"
    hint = "; if each row is one item, give query=, the query ids" if array.ndim < 2 else ""
    if is_column is False and array.ndim == 0:
        hint = "; give a value for each of the query's items"
    raise ValueError(f"{name} must have {wanted}, but has the shape {array.shape}{hint}")
