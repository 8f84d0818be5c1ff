"""Values with a column for each class: scores, both columns of predict_proba, one-hot truths."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from . import _engine
from ._columns import (
    Array,
    Texts,
    as_array,
    as_arrow,
    as_column,
    as_numbers,
    column_names,
    is_lazy,
    is_null,
    text_of,
)
from ._encodings import is_vector
from ._engine import ColumnType
from ._paths import fields_of, vector_advice
from ._shape import Shape, Spelling, label_of
from ._warnings import warn_of_rows

# Two probabilities that were rounded to two digits, or to 16 bits, add up to 1 within this.
_ROUNDING = 0.02
_PLAIN = (float, int, str, np.number)

# Batch after batch has the same names.
_match = functools.lru_cache(16)(_engine.match_class_columns)


def is_wide(values: Any, is_column: bool) -> bool:
    """Whether a row has several values. It converts nothing, since most columns are not."""
    if type(values) is np.ndarray and values.dtype.kind != "O" and not values.dtype.names:
        return values.ndim == 1 + is_column and values.shape[-1] > 1
    if type(values) is list and values and isinstance(values[0], _PLAIN) and values[0] == values[0]:
        return not is_column and len(values) > 1
    if (names := column_names(values)) is not None:
        return len(names) > 1
    shape: Any = getattr(
        values, "shape", (len(values),) if isinstance(values, list | tuple) else ()
    )
    if len(shape) == 1 + is_column:
        return bool(shape[-1] > 1)
    if (arrow := as_arrow(values)) is not None:
        return bool(arrow.type.num_fields > 0)
    dtype = getattr(values, "dtype", np.dtype(object))
    if not isinstance(dtype, np.dtype):
        return type(dtype).__name__ in ("List", "Array", "Struct")  # of Polars
    if not is_column or len(shape) != 1 or dtype.kind != "O":
        return dtype.names is not None
    return is_wide(next((row for row in values if not is_null(row)), None), False)


def _fields(values: Any, is_column: bool) -> dict[Any, Any] | None:
    if not is_column and hasattr(values, "iloc") and values.index.dtype.kind not in "iu":
        return dict(values)  # one row of a pandas frame
    if is_vector(fields := fields_of(values)):
        raise ValueError(vector_advice("prediction"))
    return fields


def _of_fields(fields: Mapping[Any, Any], name: str) -> Array:
    columns = [as_numbers(as_column(column, name), name) for column in fields.values()]
    return np.stack(columns, axis=-1)


def _of_rows(values: Any, name: str, width: int, is_column: bool) -> Array:
    if is_column and isinstance(values, list):
        values = np.fromiter(values, object, len(values))
    array = as_array(values, name)
    if is_column and array.ndim == 1 and (array.dtype.kind == "O" or all(map(is_null, array))):
        # A column of lists.
        nulls = np.full(width, np.nan)
        rows = [nulls if is_null(row) else row for row in array]
        array = as_array(rows, name) if rows else np.empty((0, width))
    return as_numbers(array, name)


def _check_width(array: Array, name: str, width: int) -> Array:
    if array.ndim not in (1, 2) or array.shape[-1] != width:
        raise ValueError(
            f"{name} must have a value for each of {width} classes, but has the shape {array.shape}"
        )
    return array


def _given_order(spelling: Spelling) -> tuple[str, ...]:
    if spelling.score_order is None:
        raise ValueError(
            "bytes do not keep the order of the classes; pass scores by class name, "
            "or merge this state into Multiclass(classes=...)"
        )
    return spelling.score_order


def _classes_shown(names: tuple[str, ...], classes: tuple[str, ...]) -> tuple[str, ...] | None:
    """The class of each column, if the names give it whatever the order of the classes."""
    forward, backward = (_match(names, order)[0] for order in (classes, classes[::-1]))
    return forward if forward == backward else None


def _place_of(positive: str, names: tuple[str, ...]) -> int | None:
    """Which of two columns is for the label: the one place that their names do not gainsay."""
    spellings = {"1": [("1", "0"), ("true", "false")], "0": [("0", "1"), ("false", "true")]}
    for label, other in spellings.get(positive, [(positive, "")]):
        matches = [_match(names, order) for order in ((label, other), (other, label))]
        places = {classes.index(label) for classes, warning in matches if not warning}
        if len(places) == 1:
            return places.pop()
    return None


def order_of(names: tuple[str, ...], shape: Shape, spelling: Spelling) -> tuple[str, ...]:
    """The class of each column: as the names show it, or else in the order of `classes`."""
    if spelling.score_order is None and (shown := _classes_shown(names, shape.classes)):
        return shown
    classes, warning = _match(names, _given_order(spelling))
    warn_of_rows(warning)
    return classes


def class_scores(
    values: Any, shape: Shape, spelling: Spelling, is_column: bool, name: str = "prediction"
) -> tuple[Array, tuple[str, ...]]:
    """A 2-D array with one row per example and one column per class, and those classes."""
    width = len(shape.classes)
    fields = _fields(values, is_column)
    names = tuple(map(text_of, fields or ()))
    order = spelling.score_order
    is_numbered = (
        not is_lazy(values) and type(getattr(values, "columns", 0)).__name__ == "RangeIndex"
    )
    if is_numbered and order and names != order:
        if sorted(names) == sorted(order):
            raise ValueError("the columns' numbers could be classes or places; pass an array")
        fields = None
    if fields is None or (len(fields) == 1 and not isinstance(values, Mapping)):
        order = _given_order(spelling)
        return _check_width(_of_rows(values, name, width, is_column), name, width), order
    is_unordered = isinstance(values, Mapping)
    if len(names) != width or (is_unordered and not _classes_shown(names, shape.classes)):
        raise ValueError(f"the scores are named {names}, but the classes are {shape.classes}")
    return _check_width(_of_fields(fields, name), name, width), order_of(names, shape, spelling)


def _pair(values: Any, name: str, spelling: Spelling, is_column: bool) -> tuple[Array, int]:
    """A binary task's two columns, and the place of the positive one."""
    fields = _fields(values, is_column)
    pair = _of_fields(fields, name) if fields else _of_rows(values, name, 2, is_column)
    if pair.shape[-1] != 2:
        raise ValueError(
            f"{name} must be a column, but has the shape {pair.shape}; pass one column of it"
        )
    positive = label_of(spelling.positive or "1")
    names = tuple(map(text_of, fields or (0, 1)))
    place = _place_of(positive, names)
    if place is None:
        raise ValueError(
            f"nothing shows which of the columns {names} in {name} is that of the label "
            f"{spelling.positive or '1'!r}; pass one column of it"
        )
    return pair, place


def _counts_from_0(names: Any) -> bool:
    """As column_0 and column_1 do, which Polars calls the columns of any array."""
    before, _, after = text_of(names[0]).rpartition("0")
    return text_of(names[1]) == f"{before}1{after}"


def positive_scores(
    values: Any,
    name: str,
    kind: ColumnType,
    spelling: Spelling,
    is_column: bool,
    labels: Callable[[], set[str]] | None,
) -> Array:
    """The positive class's column of the two from `predict_proba`."""
    pair, place = _pair(values, name, spelling, is_column)
    if kind is not ColumnType.PROBABILITY:
        raise ValueError(
            f"{name} has two columns, which must be probabilities; pass one column of it"
        )
    names = column_names(values)
    is_numbered = names in (None, [0, 1]) or (labels is not None and _counts_from_0(names))
    if spelling.positive is not None and is_numbered:
        # Among the labels 1 and 2, the column of 1 is the first.
        if labels is None:
            raise ValueError(
                f"with positive= and labels that come apart, pass one column of {name}"
            )
        seen = labels()
        if not seen <= {"0", "1"} and not (place == 1 and seen <= {"-1", "1"}):
            raise ValueError(f"the labels are not 0 and 1, so pass one column of {name}")
    first, second = pair[..., 0], pair[..., 1]
    with np.errstate(invalid="ignore"):
        is_off = abs(np.add(first, second, dtype=float) - 1) > _ROUNDING
    # A row that is out of range is counted as it would be in one column.
    if np.any(is_off) and np.any(is_off := is_off & ((pair >= 0) & (pair <= 1)).all(axis=-1)):
        raise ValueError(
            f"the two columns of {name} must add up to 1, but a row is "
            f"{pair[is_off][0].tolist()}; pass one column of it"
        )
    return pair[..., place]


def of_one_hot(values: Any, shape: Shape, spelling: Spelling) -> Texts:
    """The class of each row. A row of zeros, or with a null, has none."""
    classes: Sequence[str]
    if shape.columns[0][1] is ColumnType.LABEL:
        pair, place = _pair(values, "truth", spelling, True)
        rows, classes = pair[:, [1 - place, place]], ("0", "1")
    elif shape.classes:
        rows, classes = class_scores(values, shape, spelling, True, "truth")
    else:
        raise ValueError("truth must be a column; a one-hot truth needs classes=")
    ones, is_null_row = (rows == 1).sum(axis=1), np.isnan(rows).any(axis=1)
    if np.any(is_bad := ((ones > 1) | ((rows != 0).sum(axis=1) != ones)) & ~is_null_row):
        raise ValueError(
            f"truth must be a column or one-hot, but a row is {rows[is_bad][0].tolist()}"
        )
    codes = np.where((ones == 0) | is_null_row, len(classes), rows.argmax(axis=1))
    return codes.astype(np.int32), [*classes, ""]
