"""Reads the arguments of `add`, for a state or a monitor of any shape."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from . import _engine
from ._columns import Array, Texts, as_column, as_numbers, as_texts, column_names, is_lazy
from ._engine import ColumnType
from ._images import Dimensions, as_classes, flattened, for_elements
from ._lists import as_lists, is_sparse
from ._parts import as_parts, truth_columns
from ._queries import as_ids, without_absent_query
from ._scores import class_scores, is_wide, of_one_hot, positive_scores
from ._shape import Shape, Spelling, label_of
from ._times import as_times

_NUMBER_OF_LABEL = {"0": 0, "0.0": 0, "1": 1, "1.0": 1, "": np.nan}
# How many values of a sparse matrix are made dense at once.
_DENSE_VALUES = 1 << 20


def _is_fraction(text: str) -> bool:
    return re.fullmatch(r"-?\d+(\.\d+|(\.\d+)?e-\d+)", text) is not None


def _labels(values: Any, name: str, state: _engine.State, positive: str | None) -> Array:
    if positive is None:
        array = as_column(values, name)
        if array.dtype.kind not in "OU" or not any(isinstance(x, str) for x in array.flat):
            return as_numbers(array, name)
    codes, names = as_texts(values, name)

    def number_of(text: str, ignored: float | None) -> float:
        if ignored is not None:
            return ignored
        if positive is None:
            if label_of(text) not in _NUMBER_OF_LABEL:
                raise TypeError(
                    f"{name} must hold numbers, but has {text!r}; "
                    "name the positive label with positive="
                )
            return _NUMBER_OF_LABEL[label_of(text)]
        if _is_fraction(text) and not _is_fraction(positive):
            raise ValueError(f"{name} must hold labels, but has the fraction {text}")
        return label_of(text) == label_of(positive) if text else np.nan

    return np.asarray(
        np.array([*map(number_of, names, state.ignored_numbers(names))], float)[codes]
    )


def _labels_among(truth: Any, state: _engine.State) -> set[str]:
    names = [] if is_wide(truth, is_column=True) else as_texts(truth, "truth")[1]
    ignored = state.ignored_numbers(names)
    return {label_of(name) for name, n in zip(names, ignored, strict=True) if name and n is None}


def _keys(key: Any, by: tuple[str, ...], image: Dimensions) -> list[Texts]:
    if (names := column_names(key)) is not None:
        if lacking := [name for name in by if name not in names]:
            raise ValueError(f"key has no column {lacking[0]!r}")
        table = key.select(by).collect() if is_lazy(key) else key
        key = tuple(table[name] for name in by)
    elif len(by) == 1 and not (isinstance(key, tuple) and len(key) == 1):
        key = (key,)
    if not isinstance(key, tuple) or len(key) != len(by):
        raise ValueError(f"key must be a tuple with a value or column for each of {by}")
    return [as_texts(for_elements(part, "key", image), "key") for part in key]


def _check_rows(column: Array, name: str, lead: str, rows: Array) -> None:
    if column.shape != rows.shape:
        theirs, ours = (f"{a.size} rows" if a.ndim else "a single value" for a in (rows, column))
        raise ValueError(f"{lead} has {theirs}, but {name} has {ours}")


def _fit(
    column: Array,
    name: str,
    *,
    lead: str,
    rows: Array,
    may_repeat: bool = False,
    image: Dimensions = (),
) -> Array:
    """The column, flat and with a value for each of the rows, which are those of `lead`."""
    if image and column.shape == image[:1]:  # one for each image
        return np.repeat(column, math.prod(image[1:]))
    if not (may_repeat and column.ndim == 0):
        _check_rows(column, name, lead, rows)
    return np.ascontiguousarray(np.broadcast_to(column, rows.size))


def _clusters(values: Any) -> Array:
    """The number of each id. A whole one below 2**53 is its own, and so needs no text."""
    if (
        str(getattr(values, "dtype", getattr(values, "type", "")))
        .lower()
        .startswith(("int", "uint"))
    ):
        array = as_column(values, "cluster")
        if (
            array.dtype.kind in "iu"
            and array.size
            and -(2**53) < int(array.min()) <= int(array.max()) < 2**53
        ):
            return as_numbers(array, "cluster")
    codes, ids = as_texts(values, "cluster")
    return np.asarray(np.frombuffer(_engine.cluster_numbers(ids))[codes])


def _column(
    values: Any, name: str, kind: ColumnType, state: _engine.State, spelling: Spelling
) -> Array | Texts:
    if kind is ColumnType.CLASS:
        return as_classes(values, name)
    if kind is ColumnType.CLUSTER:
        return _clusters(values)
    if kind is ColumnType.LABEL:
        return _labels(values, name, state, spelling.positive)
    return as_numbers(as_column(values, name), name)


def _several(
    values: Any,
    name: str,
    state: _engine.State,
    shape: Shape,
    spelling: Spelling,
    is_column: bool | None,
    truths: list[Any],
) -> tuple[Any, Array]:
    """A column with parts or lists as the engine takes it, and an array with a value a row."""
    kind = dict(shape.columns)[name]
    if name in shape.lists:
        items, offsets, is_column = as_lists(values, name, is_column)
        rows = offsets[1:] if is_column else np.empty(())
        return (as_numbers(items, name), offsets), rows
    array = as_parts(values, name, kind, shape, is_column, truths, spelling.positive is not None)
    rows = np.broadcast_to(0, array.shape[:-1])
    if is_sparse(array):
        if array.dtype.kind not in "fiub" or (kind is ColumnType.LABEL and spelling.positive):
            raise TypeError(f"a sparse {name} must hold real numbers, and takes no positive=")
        return array, rows
    numbers = np.asarray(_column(array.ravel(), name, kind, state, spelling))
    return np.ascontiguousarray(numbers.reshape(-1, array.shape[-1])), rows


def _pieces(columns: list[Any], rows: int) -> list[slice]:
    """All the rows at once, unless a matrix is sparse."""
    widest = max((column.shape[1] for column in columns if is_sparse(column)), default=0)
    step = max(1, _DENSE_VALUES // widest if widest else rows)
    return [slice(start, start + step) for start in range(0, max(rows, 1), step)]


def _piece(column: Any, rows: slice) -> Any:
    if isinstance(column, tuple):
        return column[0][rows], column[1]
    if is_sparse(column):
        return as_numbers(column[rows].toarray(), "a sparse matrix")
    return None if column is None else column[rows]


def _truth(values: Any, state: _engine.State, shape: Shape, spelling: Spelling) -> Array | Texts:
    name, kind = shape.columns[0]
    if shape.truths_option and is_wide(values, is_column=True):
        raise ValueError(
            "truth must be a column, but has several; pass one column of it, "
            f"or make the accumulator with {shape.truths_option}="
        )
    if kind in (ColumnType.CLASS, ColumnType.LABEL) and is_wide(values, is_column=True):
        codes, classes = of_one_hot(values, shape, spelling)
        return (codes, classes) if kind is ColumnType.CLASS else np.array([0, 1, np.nan])[codes]
    return _column(values, name, kind, state, spelling)


def _unlabeled_scores(
    values: Any, state: _engine.State, shape: Shape, spelling: Spelling
) -> Array | Texts:
    name, kind = shape.columns[0]
    if is_wide(values, is_column=True):
        values = positive_scores(values, name, kind, spelling, True, None)
    return _column(values, name, kind, state, spelling)


def truth_of(label: object, state: _engine.State, shape: Shape, spelling: Spelling) -> float | str:
    """One truth as the engine takes it."""
    truth = _column(label, "the label", shape.columns[0][1], state, spelling)
    return truth[1][truth[0].item()] if isinstance(truth, tuple) else float(truth.item())


def read_batches(
    state: _engine.State,
    shape: Shape,
    spelling: Spelling,
    columns: Mapping[str, Any],
    weight: Any = None,
    key: Any = None,
    time: Any = None,
    ids: Texts | None = None,
) -> Iterator[_engine.Batch]:
    """Takes the task's columns by name. With ids, they are only the truth or only the others.

    There is one batch, unless a matrix is sparse. All is checked before the first comes.
    """
    truth: Any
    lead = shape.columns[0][0]  # the prediction stands first where there is no truth
    image: Dimensions = ()
    if ids is None and shape.columns[0][1] is ColumnType.CLASS:
        columns, image = flattened(columns, shape.classes)
        weight, time = for_elements(weight, "weight", image), for_elements(time, "time", image)
    several = {*shape.parts, *shape.lists}
    if ids is not None:
        truth, rows = None, ids[0]
    elif lead in several:
        has_rows = shape.is_of_table or None
        truth, rows = _several(columns[lead], lead, state, shape, spelling, has_rows, [])
    else:
        read_lead = _truth if shape.has_truth else _unlabeled_scores
        truth = read_lead(columns[lead], state, shape, spelling)
        rows = truth[0] if isinstance(truth, tuple) else truth
    fit = partial(_fit, lead=lead if ids is None else "id", rows=rows)
    spread = partial(fit, may_repeat=True, image=image)
    weights = times = None
    if weight is not None:
        weights = spread(as_numbers(as_column(weight, "weight"), "weight"), "weight")
    if shape.window is not None:
        times = spread(as_times(time, spelling.time_unit, state), "time")
    keys = [
        (spread(codes, "key"), names)
        for codes, names in (_keys(key, shape.by, image) if shape.by else [])
    ]

    read: list[Any] = []
    order: tuple[str, ...] = ()
    is_column, is_binary = rows.ndim > 0, shape.columns[0][1] is ColumnType.LABEL
    for name, kind in shape.columns:
        if name not in columns:
            continue
        values = columns[name]
        if name == lead and name in several and ids is None:
            read.append(truth)
            continue
        if name in several:
            truths = [] if name == lead else truth_columns(columns.get("truth"), shape)
            wide, its_rows = _several(values, name, state, shape, spelling, is_column, truths)
            _check_rows(its_rows, name, lead if ids is None else "id", rows)
            read.append(wide)
            continue
        if kind is ColumnType.CLASS_SCORES:
            scores, order = class_scores(values, shape, spelling, is_column)
            fit(scores[..., 0], name)
            read.append(scores)
            continue
        if name == lead:
            column = truth if ids is None else _truth(values, state, shape, spelling)
        else:
            if is_binary and name != "cluster" and is_wide(values, is_column):
                labels = None if ids else partial(_labels_among, columns["truth"], state)
                values = positive_scores(values, name, kind, spelling, is_column, labels)
            column = _column(values, name, kind, state, spelling)
        if ids is not None and kind is ColumnType.CLASS and not isinstance(column, tuple):
            column = as_texts(column, name)  # rows that wait for their other half keep names
        fitted = spread if name in ("truth", "cluster") else fit  # many rows may share one
        if isinstance(column, tuple):
            read.append((fitted(column[0], name), column[1]))
        else:
            read.append(fitted(column, name))
    ids = ids and (fit(rows, "id"), ids[1])
    has_clusters = "cluster" in columns
    if not several or not any(map(is_sparse, read)):
        yield _engine.Batch(read, order, weights, keys, times, ids, has_clusters)
        return
    for piece in _pieces(read, rows.size):
        cut = partial(_piece, rows=piece)
        others = cut(weights), [*map(cut, keys)], cut(times), cut(ids)
        yield _engine.Batch([*map(cut, read)], order, *others, has_clusters)


def read_items(
    state: _engine.State,
    shape: Shape,
    spelling: Spelling,
    columns: Mapping[str, Any],
    weight: Any = None,
    key: Any = None,
    time: Any = None,
) -> tuple[_engine.Batch, Array | Texts]:
    """As `read_batches`, for rows that are items of queries. It also gives the column "query"."""
    if is_wide(columns["truth"], is_column=True):
        raise ValueError("query= is for flat columns; leave it out where each row is a whole query")
    ids = as_ids(columns["query"])
    truth = as_column(columns["truth"], "truth")
    flat = {**columns, "truth": truth}
    (batch,) = read_batches(state, shape.of_items(), spelling, flat, weight, key, time)
    spread = partial(_fit, name="query", lead="truth", rows=truth, may_repeat=True)
    return batch, (spread(ids[0]), ids[1]) if isinstance(ids, tuple) else spread(ids)


def add_rows(
    state: _engine.State,
    shape: Shape,
    spelling: Spelling,
    columns: Mapping[str, Any],
    weight: Any = None,
    key: Any = None,
    time: Any = None,
) -> int:
    """Everything is checked before any row is added."""
    columns = without_absent_query(columns)
    shape.check_columns(columns)
    if "query" in columns:
        items = read_items(state, shape, spelling, columns, weight, key, time)
        return _engine.add_items(state, *items)
    batches = read_batches(state, shape, spelling, columns, weight, key, time)
    if shape.parts and shape.kind == shape.task and any(map(is_sparse, columns.values())):
        apart = state.empty()  # so that Ctrl-C between two batches changes nothing
        accepted = sum(map(apart.add_columns, batches))
        state.merge(apart)
        return accepted
    return sum(map(state.add_columns, batches))
