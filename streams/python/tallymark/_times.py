"""Times and durations, to and from the engine's microseconds."""

import datetime as dt
import math
import numbers
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _engine
from ._columns import (
    Array,
    as_arrow,
    as_column,
    as_numbers,
    as_objects,
    checked,
    distinct,
    is_null,
    text_of,
)

Duration: TypeAlias = str | dt.timedelta
TimeUnit: TypeAlias = Literal["s", "ms", "us", "ns"]

NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
_MICROSECONDS = {"s": 10**6, "ms": 10**3, "us": 1}
NO_TIME = np.iinfo(np.int64).min

_EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.timezone.utc)
_NAIVE_EPOCH = _EPOCH.replace(tzinfo=None)
_MICROSECOND = dt.timedelta(microseconds=1)
_FIRST, _LAST = dt.datetime.min - _NAIVE_EPOCH, dt.datetime.max - _NAIVE_EPOCH
# Far outside the years that the engine takes, so it rejects the row.
_OUT_OF_RANGE = 2**62
_NANOSECONDS_TO_1900 = -2_208_988_800 * 10**9


def check_unit(unit: TimeUnit) -> None:
    if unit not in NANOSECONDS:
        raise ValueError(f"time_unit must be 's', 'ms', 'us' or 'ns', not {unit!r}")


def to_datetime(microseconds: int) -> dt.datetime:
    """A window may end after the last datetime, or start before the first. It then gets that."""
    return _EPOCH + min(max(microseconds * _MICROSECOND, _FIRST), _LAST)


def of_plain(value: object, unit: TimeUnit) -> int | None:
    """What `as_times` gives for one ordinary time, without NumPy. It is None for any other."""
    per_unit = _MICROSECONDS.get(unit)
    if type(value) is int and per_unit is not None and -(2**53) < value * per_unit < 2**53:
        return None if 10**7 <= value < 10**8 else value * per_unit  # it may be 20240501
    if type(value) is dt.datetime:
        return _of_datetime(value)
    if per_unit is None or not isinstance(value, float) or not abs(value) * per_unit < 2**53:
        return None
    if 10**7 <= (whole := math.floor(value)) < 10**8:
        return None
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


def _of_datetimes(times: Array) -> Array:
    unit, _ = np.datetime_data(times.dtype)
    times = times.astype(times.dtype.newbyteorder("="), copy=False)
    counts = times.view(np.int64)
    if unit == "ns" and counts.size > 0 and counts.min() < _NANOSECONDS_TO_1900:
        # No clock of that age told nanoseconds. The least of all is pandas's Timestamp.min.
        wrapped = times[
            (counts < _NANOSECONDS_TO_1900) & (counts % 1000 != 0) & (counts > NO_TIME + 1)
        ]
        if wrapped.size > 0:
            raise ValueError(
                f"the time {wrapped[0]} has overflowed, as a Parquet INT96 time such as 9999-12-31 "
                "does in nanoseconds; pass the path to tallymark.evaluate, or read the files with "
                "coerce_int96_timestamp_unit='us'"
            )
    if unit in _MICROSECONDS and unit != "us":  # a count that is far too large must not wrap around
        most = _OUT_OF_RANGE // _MICROSECONDS[unit]
        times = np.where(counts == NO_TIME, counts, counts.clip(-most, most)).view(times.dtype)
    return times.astype("datetime64[us]", copy=False).view(np.int64)


def _of_datetime(time: dt.datetime) -> int:
    if hasattr(time, "to_datetime64"):  # pandas, whose differences may overflow
        return int(_of_datetimes(np.asarray(time.to_datetime64())))
    return (time - (_NAIVE_EPOCH if time.tzinfo is None else _EPOCH)) // _MICROSECOND


def _is_number(value: object) -> bool:
    is_real = isinstance(value, numbers.Real) and not isinstance(value, bool | np.timedelta64)
    return is_real and not is_null(value)


def _of_value(value: object, unit: TimeUnit) -> int:
    if is_null(value) or value == "":
        return NO_TIME
    if isinstance(value, str):
        return _engine.read_time(checked(value), NANOSECONDS[unit])
    if isinstance(value, dt.datetime):
        return _of_datetime(value)
    if isinstance(value, dt.date):
        return (value - _EPOCH.date()) // _MICROSECOND
    if isinstance(value, np.datetime64):
        return int(_of_datetimes(np.asarray(value)))
    if type(value).__name__ == "Period":  # of pandas
        return _of_datetime(value.start_time)  # type: ignore[attr-defined]
    if _is_number(value):
        return int(_of_numbers(as_numbers(np.asarray(value), "time"), unit))
    raise TypeError(f"time must hold times, but has {value!r}")


def _may_have_dates(times: Array) -> bool:
    """It spares most columns of numbers a look at each value."""
    if times.size == 0:
        return False
    least, most = np.fmin.reduce(times, None), np.fmax.reduce(times, None)
    spans = [(19 * 10**digits, 21 * 10**digits) for digits in (6, 10, 12)]
    return any(
        least < end and most >= start and np.any((times >= start) & (times < end))
        for start, end in spans
    )


def _compact_dates(codes: Array, values: list[Any], state: _engine.State) -> dict[int, int]:
    """The values that are numbers such as 20240501, by their place, unless they count seconds.

    They do if most numbers are no dates. If just a few are none, such as 99991231 for an open end,
    neither reading is safe.
    """
    texts = {
        at: text_of(value)
        for at, value in enumerate(values)
        if (value.isdecimal() if isinstance(value, str) else _is_number(value))
    }
    dates = {at: t for at in texts if (t := _engine.read_compact_time(texts[at])) is not None}
    if not dates or (state.rows() > 0 and 0 <= state.current()[1] < 10**14):
        return {}  # in the second case, its clock has counted up to them
    rows, others = np.bincount(codes.ravel()), [at for at in texts if at not in dates]
    if others and rows[list(dates)].sum() >= rows[others].sum():
        raise ValueError(
            f"time has dates such as {texts[next(iter(dates))]}, but also {texts[others[0]]}, "
            "which is no date of 1900 to 2099; make such values null, or pass datetimes"
        )
    return {} if others else dates


def as_times(column: Any, unit: TimeUnit, state: _engine.State) -> Array:
    # pandas would make an object of each time that has a zone.
    if getattr(getattr(column, "dtype", None), "tz", None) is not None:
        column = column.to_numpy(f"datetime64[{column.dtype.unit}]")
    arrow = as_arrow(column)
    times = as_column(column if arrow is None else arrow, "time")
    if unit == "ns" and times.dtype.kind == "f":  # perhaps integers, rounded because of a null
        times = as_column(as_objects(column), "time")
    if times.dtype.kind == "M":
        return _of_datetimes(times)
    is_numbers = times.dtype.kind in "fiu"
    if is_numbers and not (unit == "s" and _may_have_dates(times)):
        return _of_numbers(times, unit)
    codes, values = distinct(times)
    dates = _compact_dates(codes, values, state) if unit == "s" else {}
    if is_numbers and not dates:
        return _of_numbers(times, unit)
    read = [dates[at] if at in dates else _of_value(value, unit) for at, value in enumerate(values)]
    return np.asarray(np.array(read, np.int64)[codes])


def as_watermark(time: Any, unit: TimeUnit, state: _engine.State) -> int:
    now = as_times(time, unit, state)
    if now.ndim > 0 or now == NO_TIME:
        raise ValueError(f"advance_to takes one time, not {time!r}")
    return int(now)
