"""Adds the arguments of `add` to a state of any shape."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from . import _engine
from ._columns import Array, Texts, as_array, as_column, as_numbers, as_texts, is_null, text_of
from ._engine import ColumnType
from ._times import TimeUnit, as_times


class RowsWarning(UserWarning):
    """Rows were rejected, passed the cap on slices, or may have been misread."""


@dataclass(frozen=True)
class Shape:
    """What the engine's state is. None of it ever changes."""

    task: str
    columns: tuple[tuple[str, ColumnType], ...]
    options: Mapping[str, Any]
    by: tuple[str, ...]
    max_slices: int | None
    window: int | None
    last: int | None

    @property
    def kind(self) -> str:
        """The name under which the state's class is registered."""
        if self.window or self.last:
            return "windowed" if self.window else "last_rows"
        return "sliced" if self.by else self.task

    @property
    def classes(self) -> tuple[str, ...]:
        """The classes that have scores, sorted."""
        return tuple(self.options.get("classes", ()))

    @property
    def has_plain_rows(self) -> bool:
        """Whether a row is two numbers, which the engine can take without NumPy."""
        return len(self.columns) == 2 and self.columns[0][1] is not ColumnType.CLASS

    def check_columns(self, given: Mapping[str, Any]) -> None:
        names = [name for name, _ in self.columns]
        for name in [*names, *given]:
            if (name in names) != (name in given):
                raise TypeError(f"this state {'needs' if name in names else 'takes no'} {name}=")


@dataclass(frozen=True)
class Spelling:
    """How rows are written. It is no part of a state's bytes, and no bar to merging."""

    positive: str | None = None
    score_order: tuple[str, ...] | None = None
    time_unit: TimeUnit = "s"


def label_of(text: str) -> str:
    """A binary label, whatever its case, and whether it came as a number or as a bool."""
    return {"true": "1", "false": "0"}.get(text.lower(), text.lower())


def _is_fraction(text: str) -> bool:
    return re.fullmatch(r"-?\d+(\.\d+|(\.\d+)?e-\d+)", text) is not None


def _labels(values: Any, name: str, positive: str | None) -> Array:
    if positive is None:
        return as_numbers(as_column(values, name), name, "; name the positive label with positive=")
    codes, names = as_texts(values, name)
    if not _is_fraction(positive) and (fraction := next(filter(_is_fraction, names), None)):
        raise ValueError(f"{name} must hold labels, but has the fraction {fraction}")
    labels = [label_of(text) == label_of(positive) if text else np.nan for text in names]
    return np.asarray(np.array(labels)[codes])


def column_names(table: Any) -> list[Any] | None:
    """Those of a mapping or a frame; None for anything else."""
    if isinstance(table, Mapping):
        return list(table)
    names = getattr(table, "column_names", None) or getattr(table, "columns", None)
    return None if names is None else list(names)


def _scores(
    values: Any, shape: Shape, spelling: Spelling, is_column: bool
) -> tuple[Array, tuple[str, ...]]:
    """A 2-D array with one row per example and one column per class, and those classes."""
    if hasattr(getattr(values, "dtype", None), "to_schema"):  # a Polars struct
        values = values.struct.unnest()
    elif not is_column and hasattr(values, "iloc") and values.index.dtype.kind not in "iu":
        values = dict(values)  # one row of a pandas frame
    names = column_names(values) or []
    order = spelling.score_order
    is_numbered = type(getattr(values, "columns", None)).__name__ == "RangeIndex"
    if is_numbered and order and tuple(map(str, names)) != order:
        if sorted(map(str, names)) == sorted(order):
            raise ValueError("the columns' numbers could be classes or places; pass an array")
        names = []
    if isinstance(values, Mapping) or {*map(text_of, names)} & {*shape.classes}:
        order = tuple(map(text_of, names))
        if sorted(order) != sorted(shape.classes):
            raise ValueError(f"the scores are named {order}, but the classes are {shape.classes}")
        columns = [as_numbers(as_column(values[name], "a score"), "a score") for name in names]
        return np.stack(columns, axis=-1), order
    if order is None:
        raise ValueError(
            "bytes do not keep the order of the classes; pass scores by class name, "
            "or merge this state into Multiclass(classes=...)"
        )
    if is_column and isinstance(values, list):
        values = np.fromiter(values, object, len(values))
    scores = as_array(values, "prediction")
    if is_column and scores.ndim == 1 and (scores.dtype.kind == "O" or all(map(is_null, scores))):
        # A column of lists.
        nulls = np.full(len(order), np.nan)
        rows = [nulls if is_null(row) else row for row in scores]
        scores = as_array(rows, "prediction") if rows else np.empty((0, len(order)))
    if scores.ndim not in (1, 2) or scores.shape[-1] != len(order):
        raise ValueError(
            f"prediction must have a score for each of {len(order)} classes, "
            f"but has the shape {scores.shape}"
        )
    return as_numbers(scores, "prediction"), order


def _keys(key: Any, by: tuple[str, ...]) -> list[Texts]:
    if (names := column_names(key)) is not None:
        if lacking := [name for name in by if name not in names]:
            raise ValueError(f"key has no column {lacking[0]!r}")
        key = tuple(key[name] for name in by)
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


def _column(values: Any, name: str, kind: ColumnType, spelling: Spelling) -> Array | Texts:
    if kind is ColumnType.CLASS:
        return as_texts(values, name)
    if kind is ColumnType.LABEL:
        return _labels(values, name, spelling.positive)
    return as_numbers(as_column(values, name), name)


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
    truth = _column(columns["truth"], *shape.columns[0], spelling)
    truths = truth[0] if isinstance(truth, tuple) else truth
    fit = partial(_fit, truths=truths, may_repeat=True)
    weights = times = None
    if weight is not None:
        weights = fit(as_numbers(as_column(weight, "weight"), "weight"), "weight")
    if shape.window is not None:
        times = fit(as_times(time, spelling.time_unit), "time")
    keys = [
        (fit(codes, "key"), names) for codes, names in (_keys(key, shape.by) if shape.by else [])
    ]

    read: list[Array | Texts] = []
    order: tuple[str, ...] = ()
    for name, kind in shape.columns:
        if kind is ColumnType.CLASS_SCORES:
            scores, order = _scores(columns[name], shape, spelling, is_column=truths.ndim > 0)
            _fit(scores[..., 0], name, truths)
            read.append(scores)
            continue
        column = _column(columns[name], name, kind, spelling) if read else truth
        if isinstance(column, tuple):
            read.append((_fit(column[0], name, truths), column[1]))
        else:
            read.append(_fit(column, name, truths))
    return state.add_columns(read, order, weights, keys, times)
