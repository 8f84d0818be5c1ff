"""Finds a column by its name or, where no column has that name, by a path such as outputs.score."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ._columns import as_array, as_arrow, as_numbers, as_objects, column_names, is_lazy, is_null
from ._encodings import column_of, is_list, is_vector, sparse_entry

_STEP = re.compile(r"\.([^.\[\]]+)|\[(\d+)\]")


class Path(NamedTuple):
    """A top-level column, and then the fields of structs and the places in lists."""

    name: str
    column: str
    steps: tuple[str | int, ...] = ()

    def read(self, table: Any) -> Any:
        values = column_of(table, self.column)
        try:
            for step in self.steps:
                values = _field(values, step) if isinstance(step, str) else _item(values, step)
        except LookupError as error:
            raise ValueError(f"there is no column {self.name!r}: {error}") from None
        arrow = as_arrow(values)
        if arrow is not None and is_vector(_field_names(arrow.type)):
            raise ValueError(vector_advice(self.name))
        return values


def _field_names(kind: Any) -> list[str]:
    return [kind.field(at).name for at in range(kind.num_fields)]


def vector_advice(name: str) -> str:
    return (
        f"{name} holds Spark ML vectors, whose scores are in the order of the label's index; "
        f"name each by its place, as in {name}[1], or use tallymark.spark.evaluate"
    )


def find(name: str, available: list[Any]) -> Path:
    for end in [len(name), *reversed([step.start() for step in _STEP.finditer(name)])]:
        column, rest = name[:end], name[end:]
        if available.count(column) > 1:
            raise ValueError(f"more than one column is named {column!r}")
        if column in available and not _STEP.sub("", rest):
            steps = tuple(field or int(place) for field, place in _STEP.findall(rest))
            return Path(name, column, steps)
    raise ValueError(f"there is no column {name!r}; there are {available}")


def in_stored_case(name: str, available: list[str]) -> str:
    """The command ignores the case of a column's name, unless that tells two columns apart."""
    for top in (name, re.split(r"[.\[]", name)[0]):
        if alike := [each for each in available if each.lower() == top.lower()]:
            return alike[0] + name[len(top) :] if len(alike) == 1 else name
    return name


def top_columns(paths: Iterable[Path]) -> list[str]:
    return list(dict.fromkeys(path.column for path in paths))


def fields_of(values: Any) -> dict[Any, Any] | None:
    """The columns of a frame, a mapping or a column of structs. It is None for anything else."""
    if hasattr(getattr(values, "dtype", None), "to_schema"):  # a Polars struct
        values = values.struct.unnest()
    elif is_lazy(values):
        values = values.collect()
    if (names := column_names(values)) is not None:
        if len(set(names)) < len(names):
            raise ValueError(f"the columns {names} do not all have names of their own")
        return {name: values[name] for name in names}
    if (arrow := as_arrow(values)) is not None:
        if not str(arrow.type).startswith("struct"):
            return None
        return dict(zip((field.name for field in arrow.type), arrow.flatten(), strict=True))
    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.names:
        return {name: values[name] for name in dtype.names}
    if not isinstance(values, list) and not (dtype == np.dtype(object) and np.ndim(values) == 1):
        return None
    if not isinstance(next((row for row in values if not is_null(row)), None), Mapping):
        return None
    rows: list[Any] = [{} if is_null(row) else row for row in values]
    names = list(dict.fromkeys(name for row in rows for name in row))
    return {name: [row.get(name) for row in rows] for name in names}


def _field(values: Any, name: str) -> Any:
    if (arrow := as_arrow(values)) is not None and hasattr(arrow.type, "key_type"):  # a map
        import pyarrow.compute as pc

        return pc.map_lookup(arrow, pc.cast(name, arrow.type.key_type), "first")
    fields = fields_of(values)
    if fields is None:
        if all(map(is_null, _rows(values))):
            return values
        raise LookupError(f"what should have the field {name!r} is not a struct")
    if name not in fields:
        raise LookupError(f"the fields are {list(fields)}")
    return fields[name]


def _rows(values: Any) -> Any:
    return values if isinstance(values, list) else as_objects(values)


def _of_vectors(fields: dict[Any, Any], place: int) -> Any:
    entries = _item(fields["values"], place)
    if not (sparse := np.flatnonzero(as_array(fields["type"], "a vector") == 0)).size:
        return entries
    entries = np.array(as_objects(entries), object)
    sizes, indices, scores = (_rows(fields[name]) for name in ("size", "indices", "values"))
    entries[sparse] = [sparse_entry(sizes[row], indices[row], scores[row], place) for row in sparse]
    return as_numbers(entries, "a vector")


def _item(values: Any, place: int) -> Any:
    """It is null for a list that is too short."""
    if (arrow := as_arrow(values)) is not None and is_list(arrow):
        import pyarrow.compute as pc

        is_long = pc.greater(pc.list_value_length(arrow), place)
        return pc.list_element(pc.if_else(is_long, arrow, None), place)
    if (fields := fields_of(values)) and is_vector(fields):
        return _of_vectors(fields, place)
    kind = type(getattr(values, "dtype", None)).__name__
    if kind in ("List", "Array"):  # Polars
        return (values.list if kind == "List" else values.arr).get(place, null_on_oob=True)
    if getattr(values, "ndim", 1) == 2 and place < values.shape[1]:
        return np.asarray(values)[:, place]
    rows = [() if is_null(row) else row for row in _rows(values)]
    if not all(isinstance(row, list | tuple | np.ndarray) for row in rows):
        raise LookupError(f"what should have the item [{place}] is not a list")
    return [row[place] if place < len(row) else None for row in rows]
