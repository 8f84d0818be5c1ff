"""Writes some columns of a Parquet file as CSV, for the command to read.

The command's Converter, in streams/readers/converter.h, says what it asks for. Each value is
written so that it gives what it would in Python.
"""

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pyarrow
import pyarrow.compute as pc
import pyarrow.csv
from pyarrow import types

from ._columns import as_texts
from ._encodings import as_periods, is_list
from ._parquet import read_batches

_MOST_VALUES = 1 << 18  # that are held as text at once


def _text(column: Any) -> Any:
    if types.is_string(column.type) or types.is_integer(column.type):
        return column
    codes, names = as_texts(column, "it")
    return pyarrow.array(names, pyarrow.string()).take(codes)


def _number(column: Any) -> Any:
    if types.is_boolean(column.type):
        return column.cast("int8")
    if types.is_floating(column.type):
        # The shortest text of a float32 would be read as another double.
        return column.cast("float64")
    if types.is_decimal(column.type) or types.is_integer(column.type):
        return column
    return pc.utf8_trim(_text(column), " \t")


def _time(column: Any) -> Any:
    if (periods := as_periods(column)) is not None:
        column = pyarrow.array(periods.to_timestamp())
    if types.is_timestamp(column.type):
        in_utc = column.cast(pyarrow.timestamp(column.type.unit))
        return pc.binary_join_element_wise(in_utc.cast("string"), "Z", "")
    return _time(column.cast("timestamp[s]")) if types.is_date(column.type) else _number(column)


def _entries(column: Any) -> Any:
    if types.is_nested(column.type):
        raise TypeError(f"each score must be a number, not a {column.type}")
    return _number(column).cast("string").fill_null("null")


def _scores(column: Any) -> Any:
    if types.is_struct(column.type):
        parts: list[Any] = []
        for field, scores in zip(column.type, column.flatten(), strict=True):
            parts += [f"{',' if parts else '{'}{json.dumps(field.name)}:", _entries(scores)]
        return pc.if_else(column.is_null(), None, pc.binary_join_element_wise(*parts, "}", ""))
    if not is_list(column):
        return _number(column)
    column = column.cast(pyarrow.list_(column.type.value_type))
    scores = _entries(column.flatten())
    ends = pc.cumulative_sum(pc.list_value_length(column).fill_null(0))
    offsets = pyarrow.concat_arrays([pyarrow.array([0], ends.type), ends])
    lists = pyarrow.ListArray.from_arrays(offsets, scores, mask=column.is_null())
    return pc.binary_join_element_wise("[", pc.binary_join(lists, ","), "]", "")


_WRITERS: dict[str, Callable[[Any], Any]] = {
    "text": _text,
    "number": _number,
    "time": _time,
    "scores": _scores,
}


def _written(column: Any, kind: str, name: str) -> Any:
    if types.is_dictionary(column.type):
        column = column.dictionary_decode()
    is_struct = types.is_struct(column.type)
    if types.is_nested(column.type) and not (kind == "scores" and (is_struct or is_list(column))):
        step = "[1]" if is_list(column) else f".{column.type[0].name if is_struct else 'KEY'}"
        raise ValueError(f'column "{name}" holds no single value; name one, as in "{name}{step}"')
    try:
        return _WRITERS[kind](column)
    except (TypeError, ValueError, pyarrow.ArrowException) as error:
        raise ValueError(f'column "{name}": {error}') from None


def _pieces(batch: Any) -> Iterator[Any]:
    values = sum(
        len(c.flatten()) if is_list(c) else len(c) * max(1, c.type.num_fields)
        for c in batch.columns
    )
    rows = max(1, _MOST_VALUES * len(batch) // max(1, values))
    return (batch.slice(start, rows) for start in range(0, len(batch), rows))


def convert(path: str, requests: Sequence[str]) -> None:
    path = os.path.abspath(path)
    options = pyarrow.csv.WriteOptions(include_header=False)
    try:
        wanted = [request.split(":", 1) for request in requests]
        names = list(dict.fromkeys(name for _, name in wanted))
        for batch in read_batches([path], names, any_case=True):
            for piece in _pieces(batch):
                columns = [_written(piece[name], kind, name) for kind, name in wanted]
                columns.append(pyarrow.repeat(0, len(piece)))
                table = pyarrow.record_batch(columns, names=[*requests, ""])
                pyarrow.csv.write_csv(table, sys.stdout.buffer, options)
        sys.stdout.flush()
    except (OSError, ValueError, pyarrow.ArrowException) as error:
        sys.exit(str(error).removeprefix(f"{path}: "))
