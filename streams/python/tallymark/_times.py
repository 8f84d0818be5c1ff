"""Times and durations, to and from the engine's microseconds."""

import datetime as dt
import math
import numbers
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _engine
from ._columns import Array, as_column, as_numbers, as_objects, distinct, is_null

Duration: TypeAlias = str | dt.timedelta
TimeUnit: TypeAlias = Literal["s", "ms", "us", "ns"]

NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
_MICROSECONDS = {"s": 10**6, "ms": 10**3, "us": 1}
NO_TIME = np.iinfo(np.int64).min

_EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.timezone.utc)
_NAIVE_EPOCH = _EPOCH.replace(tzinfo=None)
_MICROSECOND = dt.timedelta(microseconds=1)
# Far outside the years that the engine takes, so it rejects the row.
_OUT_OF_RANGE = 2**62


def to_datetime(microseconds: int) -> dt.datetime:
    return _EPOCH + microseconds * _MICROSECOND


def of_plain(value: object, unit: TimeUnit) -> int | None:
    """What `as_times` gives for one ordinary time, without NumPy. It is None for any other."""
    per_unit = _MICROSECONDS.get(unit)
    if type(value) is int and per_unit is not None and -(2**53) < value * per_unit < 2**53:
        return value * per_unit
    if type(value) is dt.datetime:
        return _of_datetime(value)
    if per_unit is None or not isinstance(value, float) or not abs(value) * per_unit < 2**53:
        return None
    whole = math.floor(value)
    return whole * per_unit + min(round((value - whole) * per_unit), per_unit - 1)


def _of_numbers(times: Array, unit: TimeUnit) -> Array:
    if times.dtype.kind in "iu" and unit == "ns":
        return np.asarray(times // 1000, np.int64)
    if times.dtype.kind == "i":
        most = _OUT_OF_RANGE // _MICROSECONDS[unit]
        scaled = np.asarray(times.astype(np.int64, copy=False).clip(-most, most))
        scaled *= _MICROSECONDS[unit]
        return scaled
    # The whole part apart, since a rounded product could cross the edge of a window.
    per_unit = NANOSECONDS[unit] / 1000
    limit = _OUT_OF_RANGE / per_unit
    within = np.nan_to_num(times.astype(np.float64)).clip(-limit, limit)
    if unit == "ns":
        micros = (within // 1000).astype(np.int64)
    else:
        whole = np.floor(within)
        part = np.minimum(np.rint((within - whole) * per_unit), per_unit - 1)
        micros = whole.astype(np.int64) * int(per_unit) + part.astype(np.int64)
    return np.where(np.isnan(times), NO_TIME, micros)


def _of_datetime(time: dt.datetime) -> int:
    return (time - (_NAIVE_EPOCH if time.tzinfo is None else _EPOCH)) // _MICROSECOND


def _of_value(value: object, unit: TimeUnit) -> int:
    if is_null(value) or value == "":
        return NO_TIME
    if isinstance(value, str):
        if len(value) == len("20240501") and value.isdigit():
            raise ValueError(f"the time {value!r} is ambiguous; write a date as in 2024-05-01")
        return _engine.read_time(value, NANOSECONDS[unit])
    if isinstance(value, dt.datetime):
        return _of_datetime(value)
    if isinstance(value, dt.date):
        return (value - _EPOCH.date()) // _MICROSECOND
    if isinstance(value, np.datetime64):
        return int(as_times(value, unit))
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return int(_of_numbers(as_numbers(np.asarray(value), "time"), unit))
    raise TypeError(f"time must hold times, but has {value!r}")


def as_times(column: Any, unit: TimeUnit) -> Array:
    # pandas would make an object of each time that has a zone.
    if getattr(getattr(column, "dtype", None), "tz", None) is not None:
        column = column.to_numpy("datetime64[us]")
    times = as_column(column, "time")
    if unit == "ns" and times.dtype.kind == "f":  # perhaps integers, rounded because of a null
        times = as_column(as_objects(column), "time")
    if times.dtype.kind == "M":
        return times.astype("datetime64[us]", copy=False).view(np.int64)
    if times.dtype.kind in "fiu":
        return _of_numbers(times, unit)
    codes, values = distinct(times)
    return np.asarray(np.array([_of_value(value, unit) for value in values], np.int64)[codes])
