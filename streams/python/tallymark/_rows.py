"""Adds the arguments of `add` to a state of any shape."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from . import _engine
from ._columns import Array, Texts, as_column, as_numbers, as_texts, column_names, is_lazy
from ._engine import ColumnType
from ._scores import class_scores, is_wide, of_one_hot, positive_scores
from ._shape import Shape, Spelling, label_of
from ._times import as_times

_NUMBER_OF_LABEL = {"0": 0, "0.0": 0, "1": 1, "1.0": 1, "": np.nan}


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


def _keys(key: Any, by: tuple[str, ...]) -> list[Texts]:
    if (names := column_names(key)) is not None:
        if lacking := [name for name in by if name not in names]:
            raise ValueError(f"key has no column {lacking[0]!r}")
        table = key.select(by).collect() if is_lazy(key) else key
        key = tuple(table[name] for name in by)
    elif len(by) == 1 and not (isinstance(key, tuple) and len(key) == 1):
        key = (key,)
    if not isinstance(key, tuple) or len(key) != len(by):
        raise ValueError(f"key must be a tuple with a value or column for each of {by}")
    return [as_texts(part, "key") for part in key]


def _fit(column: Array, name: str, truths: Array, *, may_repeat: bool = False) -> Array:
    """The column, flat and with a value for each truth."""
    if column.shape != truths.shape and not (may_repeat and column.ndim == 0):
        theirs, ours = (f"{a.size} rows" if a.ndim else "a single value" for a in (truths, column))
        raise ValueError(f"truth has {theirs}, but {name} has {ours}")
    return np.ascontiguousarray(np.broadcast_to(column, truths.size))


def _column(
    values: Any, name: str, kind: ColumnType, state: _engine.State, spelling: Spelling
) -> Array | Texts:
    if kind is ColumnType.CLASS:
        return as_texts(values, name)
    if kind is ColumnType.LABEL:
        return _labels(values, name, state, spelling.positive)
    return as_numbers(as_column(values, name), name)


def _truth(values: Any, state: _engine.State, shape: Shape, spelling: Spelling) -> Array | Texts:
    name, kind = shape.columns[0]
    if kind in (ColumnType.CLASS, ColumnType.LABEL) and is_wide(values, is_column=True):
        codes, classes = of_one_hot(values, shape, spelling)
        return (codes, classes) if kind is ColumnType.CLASS else np.array([0, 1, np.nan])[codes]
    return _column(values, name, kind, state, spelling)


def add_rows(
    state: _engine.State,
    shape: Shape,
    spelling: Spelling,
    columns: Mapping[str, Any],
    weight: Any = None,
    key: Any = None,
    time: Any = None,
) -> int:
    """Takes the task's columns by name. Everything is checked before any row is added."""
    shape.check_columns(columns)
    truth = _truth(columns["truth"], state, shape, spelling)
    truths = truth[0] if isinstance(truth, tuple) else truth
    fit = partial(_fit, truths=truths, may_repeat=True)
    weights = times = None
    if weight is not None:
        weights = fit(as_numbers(as_column(weight, "weight"), "weight"), "weight")
    if shape.window is not None:
        times = fit(as_times(time, spelling.time_unit, state), "time")
    keys = [
        (fit(codes, "key"), names) for codes, names in (_keys(key, shape.by) if shape.by else [])
    ]

    read: list[Array | Texts] = []
    order: tuple[str, ...] = ()
    is_column, is_binary = truths.ndim > 0, shape.columns[0][1] is ColumnType.LABEL
    for name, kind in shape.columns:
        if kind is ColumnType.CLASS_SCORES:
            scores, order = class_scores(columns[name], shape, spelling, is_column)
            _fit(scores[..., 0], name, truths)
            read.append(scores)
            continue
        values = columns[name]
        if read and is_binary and is_wide(values, is_column):
            labels = partial(_labels_among, columns["truth"], state)
            values = positive_scores(values, name, kind, spelling, is_column, labels)
        column = _column(values, name, kind, state, spelling) if read else truth
        if isinstance(column, tuple):
            read.append((_fit(column[0], name, truths), column[1]))
        else:
            read.append(_fit(column, name, truths))
    return state.add_columns(read, order, weights, keys, times)
