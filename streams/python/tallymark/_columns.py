"""Turns what users pass into the arrays that the engine takes.

No library but NumPy is imported: each of the others can make a NumPy array of itself.
"""

import contextlib
import datetime as dt
import math
import numbers
import uuid
from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _engine
from ._encodings import as_periods

Array: TypeAlias = NDArray[Any]
# Each row's index into the distinct values. The empty text stands for a null.
Texts: TypeAlias = tuple[Array, Sequence[str]]


def is_null(value: object) -> bool:
    if value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return True
    return isinstance(value, float | np.floating | np.datetime64 | Decimal) and value != value


def column_names(table: Any) -> list[Any] | None:
    """Those of a mapping or a frame; None for anything else."""
    if isinstance(table, Mapping):
        return list(table)
    if hasattr(type(table), "collect_schema"):  # Polars, whose frame may be lazy
        return list(table.collect_schema())
    names = getattr(table, "column_names", None) or getattr(table, "columns", None)
    return None if names is None else list(names)


def is_lazy(table: Any) -> bool:
    return type(table).__name__ == "LazyFrame"


def as_arrow(column: Any) -> Any:
    """The Arrow array that a column is, or that pandas keeps it in; otherwise None."""
    if getattr(getattr(column, "dtype", None), "storage", None) == "pyarrow":
        return getattr(column, "array", column).__arrow_array__()
    return column if hasattr(column, "null_count") and hasattr(column, "type") else None


def is_tensor(values: Any) -> bool:
    return hasattr(values, "detach")


def _of_tensor(tensor: Any) -> Array:
    """The values of a PyTorch tensor of any device, layout and precision. None is rounded."""
    for step in ("detach", "cpu", "to_dense", "resolve_neg"):
        if hasattr(tensor, step):  # other libraries' tensors have only some of these
            tensor = getattr(tensor, step)()
    if getattr(tensor, "is_quantized", False):
        tensor = tensor.dequantize()
    if tensor.is_floating_point() and tensor.element_size() < 4:
        tensor = tensor.float()
    return np.asarray(tensor)


def _without_tensors(values: Any) -> Any:
    """A list may hold tensors, as when a loop has collected one for each example."""
    if isinstance(values, list | tuple) and values and is_tensor(values[0]):
        return [_of_tensor(value)[()] if is_tensor(value) else value for value in values]
    return values


def as_array(values: Any, name: str) -> Array:
    """Shares the memory of `values` where it can. Nulls become NaN, NaT or None."""
    if type(values) is np.ndarray and values.dtype.kind != "T":
        return values
    if isinstance(values, np.ma.MaskedArray):
        if values.dtype.kind in "fM":
            return values.filled(np.datetime64("NaT") if values.dtype.kind == "M" else np.nan)
        return np.array(values.tolist(), object)
    values = _without_tensors(values)
    if is_tensor(values):
        values = _of_tensor(values)
    elif hasattr(values, "as_py"):  # an Arrow scalar
        values = values.as_py()
    elif (arrow := as_arrow(values)) is not None:
        if hasattr(arrow.type, "index_type"):  # a dictionary
            values = arrow.cast(arrow.type.value_type)
        elif (periods := as_periods(arrow)) is not None:
            values = periods
    elif isinstance(values, Mapping | Set) or hasattr(values, "__next__"):
        raise TypeError(f"{name} must be a value or a column, not a {type(values).__name__}")
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} is not a value or a column: {error}") from None
    if array.dtype.kind == "T":  # NumPy's strings of any length, which may have nulls
        return array.astype(object)
    # NumPy would turn a NaN among texts into "nan".
    is_list = isinstance(values, list | tuple)
    return np.array(values, dtype=object) if is_list and array.dtype.kind in "US" else array


def as_column(values: Any, name: str) -> Array:
    """One-dimensional, or with no dimension for a single value."""
    array = as_array(values, name)
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim > 1:
        hint = "; pass one column of it" if array.ndim == 2 else ""
        raise ValueError(f"{name} must be a column, but has the shape {array.shape}{hint}")
    return array


def _number(value: object, name: str) -> float:
    if is_null(value):
        return math.nan
    if not isinstance(value, numbers.Real | Decimal | np.bool_):
        raise TypeError(f"{name} must hold numbers, but has {value!r}")
    try:
        return float(value)
    except OverflowError:
        return math.inf


def as_numbers(array: Array, name: str) -> Array:
    if array.dtype.kind in "OUS":
        values = [_number(value, name) for value in array.ravel().tolist()]
        return np.array(values).reshape(array.shape)
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{name} must hold numbers, not {array.dtype}")
    odd_float = array.dtype.kind == "f" and array.itemsize not in (4, 8)
    return np.require(array, np.float64 if odd_float else array.dtype.newbyteorder("="), ["C", "A"])


def checked(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ValueError(
            f"{str(text)!a} has a lone surrogate, and so is not valid Unicode; "
            "check the encoding that it was read with"
        ) from None
    return text


def _decoded(value: bytes) -> str:
    try:
        return value.decode()
    except UnicodeDecodeError:
        if len(value) == 16:  # as Polars and Spark have a UUID
            return str(uuid.UUID(bytes=value))
        raise ValueError(f"{value!r} is not UTF-8, and cannot name a class or a slice") from None


def text_of(value: object) -> str:
    """The name of a class or a slice. It depends on the value, and not on its column's type."""
    if isinstance(value, str):
        return checked(value)
    if is_null(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real | Decimal):
        # A column of whole numbers with a gap in it often arrives as floats.
        return str(math.floor(value)) if float(value).is_integer() else repr(float(value))
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]").item()
    if isinstance(value, dt.datetime):
        if value.tzinfo is not None:
            with contextlib.suppress(OverflowError):  # in UTC it is past the year 9999
                value = value.astimezone(dt.timezone.utc).replace(tzinfo=None)
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, bytes | bytearray):
        return _decoded(bytes(value))
    if is_tensor(value) and (array := _of_tensor(value)).ndim == 0:
        return text_of(array[()])
    if isinstance(value, Iterable):
        raise TypeError(f"{value!r} cannot name a class or a slice")
    return str(value)


def distinct(array: Array) -> tuple[Array, list[Any]]:
    """Each row's index into the distinct values, and those."""
    if array.dtype.kind in "iu" and array.ndim == 1 and array.size > 0:
        # Counting is several times as fast as sorting, if the values are close together.
        least, most = int(array.min()), int(array.max())
        if most - least < array.size and most < 2**63:
            offsets = array.astype(np.int64, copy=False) - least
            seen = np.bincount(offsets) > 0
            places = np.cumsum(seen, dtype=np.int32) - 1
            return places[offsets], (np.flatnonzero(seen) + least).tolist()
    if array.dtype.kind != "O":
        values, codes = np.unique(array, return_inverse=True)
        return codes.astype(np.int32).reshape(array.shape), list(values)
    rows = array.ravel().tolist()
    # True equals 1, and the two 01:30s of an autumn night equal each other.
    is_plain = set(map(type, rows)) <= {str, int, float, type(None)}
    keys = rows if is_plain else [(type(row), getattr(row, "fold", 0), row) for row in rows]
    numbered = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    codes = np.fromiter(map(numbered.__getitem__, keys), np.int32, len(rows))
    return codes.reshape(array.shape), [key if is_plain else key[2] for key in numbered]


def as_objects(column: Any) -> Any:
    """Keeps large integers whole where there are nulls, which NumPy would not."""
    if isinstance(column, list | tuple):
        return np.array(_without_tensors(column), object)
    if not isinstance(column, np.ndarray | np.generic) and not is_tensor(column):
        for method in ("to_pylist", "to_list", "tolist"):
            if hasattr(column, method):
                return np.array(getattr(column, method)(), object)
    return column


def _strings(column: Any) -> Any:
    """What the engine can read strings from by itself, if the column may hold them."""
    dtype = getattr(column, "dtype", None)
    if isinstance(column, list):
        return column
    if isinstance(column, np.ndarray):
        is_plain = type(column) is np.ndarray and column.ndim == 1 and column.dtype.kind in "OUT"
        return column.tolist() if is_plain else None
    if getattr(dtype, "storage", None) == "pyarrow":  # pandas
        return _strings(as_arrow(column))
    is_polars = type(dtype).__name__ in ("String", "Categorical", "Enum")
    if (is_polars or hasattr(column, "chunks")) and hasattr(column, "__arrow_c_stream__"):
        return column.__arrow_c_stream__()
    return None


def as_texts(column: Any, name: str) -> Texts:
    if (strings := _strings(column)) is not None and (texts := _engine.encode_texts(strings)):
        return texts
    arrow = as_arrow(column)
    if arrow is not None and arrow.type != "null" and arrow.type.num_fields == 0:
        return _arrow_texts(arrow)
    if hasattr(column, "cat") and hasattr(column, "iloc"):  # a pandas categorical
        names = [*map(text_of, column.cat.categories.tolist()), ""]
        return (np.asarray(column.cat.codes, np.int32) % len(names)), names
    # A frame's whole numbers come out as floats if there is a null among them.
    is_whole = hasattr(column, "to_numpy") and np.asarray(column).dtype.kind in "iu"
    array = as_column(column if is_whole else as_objects(column), name)
    try:
        codes, values = distinct(array)
        return codes, [text_of(value) for value in values]
    except TypeError as error:
        raise TypeError(f"{name} must hold names or numbers: {error}") from None


def _arrow_texts(column: Any) -> Texts:
    if hasattr(column.type, "index_type"):  # dictionaries with nulls cannot be combined
        column = column.cast(column.type.value_type)
    if hasattr(column, "combine_chunks"):
        column = column.combine_chunks()
    is_extension = hasattr(column, "storage")  # such as a UUID
    encoded = (column.storage if is_extension else column).dictionary_encode()
    values = column.type.wrap_array(encoded.dictionary) if is_extension else encoded.dictionary
    periods = as_periods(values)
    names = [*map(text_of, values.to_pylist() if periods is None else periods), ""]
    return np.asarray(encoded.indices.cast("int32").fill_null(len(names) - 1)), names
