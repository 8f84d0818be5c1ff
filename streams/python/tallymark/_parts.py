"""Values with a column for each label, level or output."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _engine
from ._columns import Array, as_array, as_column, column_names, is_null, text_of
from ._engine import ColumnType
from ._lists import Lists, is_sparse, lists_in
from ._paths import fields_of
from ._shape import Shape
from ._warnings import warn_of_rows

# Batch after batch has the same names.
_match = functools.lru_cache(16)(_engine.match_part_columns)


def in_order_of_parts(
    names: Sequence[Any], name: str, shape: Shape, truths: Sequence[Any] = (), by_name: bool = False
) -> list[Any]:
    """The column of each part: as the names show it, or else in their order.

    `truths` are the columns of the truth, in the order given.
    """
    parts = shape.parts[name]
    if len(names) != max(len(parts), 1):
        raise ValueError(_misfit(name, shape, f"has {len(names)} columns"))
    texts = tuple(map(text_of, names))
    are_numbers = isinstance(shape.options[shape.parts_option], bytes)
    places, warning, is_named = _match(texts, parts, tuple(map(text_of, truths)), are_numbers)
    if by_name and len(parts) > 1 and not is_named and not are_numbers:
        raise ValueError(f"{name} has the keys {texts}, but {shape.parts_option}= lists {parts}")
    warn_of_rows(warning)
    return [names[place] for place in places]


def _misfit(name: str, shape: Shape, found: str) -> str:
    option, count = shape.parts_option, len(shape.parts[name])
    if count == 0:
        return f"{name} {found}; for several, make the accumulator with {option}="
    return f"{name} {found}, but {option}= lists {count}"


def _fields(values: Any, is_column: bool | None) -> dict[Any, Any] | None:
    if is_sparse(values):
        return None
    is_series = hasattr(values, "iloc") and values.ndim == 1 and values.index.dtype.kind == "O"
    if is_series and not is_column and all(np.isscalar(x) or is_null(x) for x in values):
        return dict(values)  # one row of a pandas frame
    return fields_of(values)


def names_in(truth: Any) -> list[str] | None:
    """The names that a truth gives its parts, unless it is a single column."""
    if (fields := _fields(truth, True)) is not None:
        return [text_of(name) for name in fields] if len(fields) > 1 else None
    if (lists := lists_in(truth, "truth", None)) is not None:
        width = 0 if _has_names(lists.values) else int(np.diff(lists.offsets).max(initial=0))
    else:
        size = truth.shape if is_sparse(truth) else as_array(truth, "truth").shape
        width = size[1] if len(size) == 2 else 0
    return [str(place) for place in range(width)] if width > 1 else None


def _has_names(values: Array) -> bool:
    return values.dtype.kind in "OU" and any(isinstance(value, str) for value in values.flat)


def _indicators(lists: Lists, parts: Sequence[str]) -> Array | None:
    """For rows that list their labels by name, as ["cat", "dog"] does; otherwise None."""
    places = {part: place for place, part in enumerate(parts) if not part.isdigit()}
    names = lists.values.tolist() if lists.values.dtype.kind in "OU" else []
    if len(places) < len(parts) or len(names) < lists.values.size or not places.keys() >= {*names}:
        return None
    rows = len(lists.offsets) - 1
    ones = np.zeros((rows, len(parts)), np.float32)
    ones[np.repeat(np.arange(rows), np.diff(lists.offsets)), [places[name] for name in names]] = 1
    ones[lists.nulls] = np.nan
    return ones


def _of_lists(lists: Lists, name: str, kind: ColumnType, shape: Shape, are_named: bool) -> Array:
    parts = shape.parts[name]
    if kind is ColumnType.LABEL and parts and not are_named:
        if (ones := _indicators(lists, parts)) is not None:
            return ones
        others = {value for value in lists.values.tolist() if isinstance(value, str)} - {*parts}
        if others := {text for text in others if text.lower() not in ("0", "1", "true", "false")}:
            raise ValueError(f"{name} has {min(others)!r}, which {shape.parts_option}= lacks")
    first = lists.values[0] if lists.values.size else None
    if (
        kind is not ColumnType.LABEL
        and "score_kind" in shape.options
        and isinstance(first, str)
        and first in parts
    ):
        raise ValueError(f'{name} lists labels and not scores, which needs score_kind="label"')
    width = max(len(parts), 1)
    values, offsets = lists.filled(width)
    if (odd := np.flatnonzero(np.diff(offsets) != width)).size:
        length = offsets[odd[0] + 1] - offsets[odd[0]]
        raise ValueError(_misfit(name, shape, f"has {length} values in row {odd[0]}"))
    return values.reshape(-1, width)


def truth_columns(truth: Any, shape: Shape) -> list[Any]:
    """The names of a frame's columns, or none."""
    names = column_names(truth) if "truth" in shape.parts and not is_sparse(truth) else None
    return [] if names is None else list(names)


def _warn_if_reordered(truths: Sequence[Any], name: str, shape: Shape) -> None:
    """Values without names may be in the order of the truth's columns, or in that of the parts."""
    if len(truths) > 1 and in_order_of_parts(truths, "truth", shape) != list(truths):
        warn_of_rows(
            f"{name} has no column names, so it is read in the order of {shape.parts_option}=, "
            "although the truth's columns are in another; give both in one order"
        )


def as_parts(
    values: Any,
    name: str,
    kind: ColumnType,
    shape: Shape,
    is_column: bool | None,
    truths: Sequence[Any] = (),
    are_named: bool = False,
) -> Any:
    """An array with a column for each part, or with one dimension for a single row.

    A sparse matrix stays one. `are_named` says that labels are words, as with positive=.
    """
    width = max(len(shape.parts[name]), 1)
    fields = _fields(values, is_column)
    if fields is not None and (len(fields) > 1 or isinstance(values, Mapping)):
        is_frame = column_names(values) is not None and not isinstance(values, Mapping)
        names = in_order_of_parts(list(fields), name, shape, truths, by_name=not is_frame)
        columns = [as_column(fields[each], name) for each in names]
        if len({column.shape for column in columns}) > 1:
            raise ValueError(f"the columns of {name} differ in length")
        if any(column.dtype.kind in "US" for column in columns):
            columns = [column.astype(object) for column in columns]
        return np.stack(columns, axis=-1)
    if fields:
        (values,) = fields.values()
    _warn_if_reordered(truths, name, shape)
    if is_column is not False and (lists := lists_in(values, name, is_column)) is not None:
        return _of_lists(lists, name, kind, shape, are_named)
    if is_sparse(values):
        array = values.tocsr() if values.ndim == 2 else values.toarray()
    else:
        array = as_array([*values] if isinstance(values, set | frozenset) else values, name)
    if kind is ColumnType.LABEL and array.ndim == 1 and not is_column and not are_named:
        one = Lists(array, np.array([0, array.size]), np.array([], int))
        if width > 1 and (ones := _indicators(one, shape.parts[name])) is not None:
            return ones[0]
    if array.ndim == 0 and (width == 1 or is_null(array.item())):
        return np.broadcast_to(array, width)
    if array.ndim == 1 and width == 1 and is_column is not False:
        return array[:, None]
    if array.ndim not in (1, 2) or array.shape[-1] != width or (is_column and array.ndim == 1):
        raise ValueError(_misfit(name, shape, f"has the shape {array.shape}"))
    return array
