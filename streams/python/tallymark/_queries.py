"""Reads the ids by which the engine gathers rows into queries."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._columns import Array, Texts, as_column, as_numbers, as_texts


def without_absent_query(columns: Mapping[str, Any]) -> dict[str, Any]:
    """`query=None` says that there are no ids, and not that each is missing."""
    return {name: each for name, each in columns.items() if name != "query" or each is not None}


def as_ids(values: Any) -> Array | Texts:
    """Whole numbers stay numbers, which need no text."""
    kind = str(getattr(values, "dtype", getattr(values, "type", ""))).lower().removeprefix("torch.")
    if kind.startswith(("int", "uint", "float", "double")) or isinstance(values, range):
        array = as_column(values, "query")
        if array.dtype.kind in "iu":
            return as_numbers(array, "query")
        if array.dtype.kind == "f" and "int" not in kind:
            if np.any(np.abs(array) >= 2.0 ** (np.finfo(array.dtype).nmant + 1)):
                raise ValueError(
                    "the query ids are floats too large to be exact, so two queries could pass for "
                    "one; read them as integers or as text"
                )
            if np.all(array == np.trunc(array)):
                return array.astype(np.int64)
    return as_texts(values, "query")
