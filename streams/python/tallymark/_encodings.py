"""What pandas and Spark keep in Arrow and Parquet in encodings of their own."""

import json
from typing import Any

import numpy as np

_PERIOD = "pandas.period"


def _periods(counts: Any, freq: str) -> Any:
    try:
        import pandas
    except ImportError:
        raise ValueError("a column holds pandas Periods, which need pandas to be read") from None
    ordinals = np.asarray(counts.fill_null(np.iinfo(np.int64).min))
    return pandas.arrays.PeriodArray(ordinals, dtype=pandas.PeriodDtype(freq))


def as_periods(arrow: Any) -> Any:
    """The pandas array of an Arrow column of Periods, which Arrow gives as counts; else None."""
    is_periods = getattr(arrow.type, "extension_name", None) == _PERIOD
    return _periods(arrow.cast("int64"), arrow.type.freq) if is_periods else None


def column_of(table: Any, name: str) -> Any:
    """Until pandas has told Arrow of Periods, only a field's metadata shows that it has them."""
    values = table[name]
    dtype = getattr(values, "dtype", None)
    if type(dtype).__name__ == "Extension" and values.dtype.ext_name() == _PERIOD:  # of Polars
        return _periods(values.ext.storage(), json.loads(values.dtype.ext_metadata())["freq"])
    marks = (table.field(name).metadata or {}) if hasattr(type(table), "from_pydict") else {}
    if marks.get(b"ARROW:extension:name") != _PERIOD.encode() or values.type != "int64":
        return values
    import pyarrow

    return pyarrow.array(_periods(values, json.loads(marks[b"ARROW:extension:metadata"])["freq"]))


def is_list(arrow: Any) -> bool:
    """Whether an Arrow column has any of the kinds of list."""
    return "list" in str(arrow.type).partition("<")[0]


def is_vector(fields: Any) -> bool:
    """Whether a struct with these fields is a vector of Spark ML."""
    return list(fields or ()) == ["type", "size", "indices", "values"]


def sparse_entry(size: Any, indices: Any, values: Any, place: int) -> Any:
    """It is null past the end, as for a list."""
    if place >= size:
        return None
    return next((value for at, value in zip(indices, values, strict=True) if at == place), 0.0)
