"""Reads Parquet files one by one, each with its own types.

An Arrow dataset would cast them all to the types of the first, and fill in a column that one lacks.
"""

import os
import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any
from urllib.parse import unquote

import pyarrow
import pyarrow.parquet
from pyarrow.fs import FileSelector, FileSystem, FileType

from ._paths import find, in_stored_case, top_columns

_BATCH_ROWS, _BATCH_VALUES = 2**16, 2**21

# What marks the folder of a table whose log says which of its files, and rows, still count.
_TABLES = {
    "a Delta": (r"(^|/)_delta_log(/|$)", "deltalake.DeltaTable(path).to_pyarrow_dataset()"),
    "an Iceberg": (r"(^|/)metadata/[^/]*\.metadata\.json", "PyIceberg's to_arrow_batch_reader()"),
    "a Hudi": (r"(^|/)\.hoodie", 'spark.read.format("hudi")'),
}


def _refuse_tables(system: FileSystem, folder: str, within: list[str]) -> None:
    """The folder may hold a table, or be the part of one that holds its data or a partition."""
    marks, above = list(within), folder
    while "=" in (name := posixpath.basename(above)) or name == "data":
        above = posixpath.dirname(above)
        for mark in system.get_file_info([f"{above}/_delta_log", f"{above}/metadata"]):
            if mark.type == FileType.Directory:
                files = system.get_file_info(FileSelector(mark.path))
                marks += [f"{mark.base_name}/{file.base_name}" for file in files]
    for kind, (pattern, reader) in _TABLES.items():
        if any(map(re.compile(pattern).search, marks)):
            raise ValueError(
                f"{folder} has the files of {kind} table, which may hold deleted rows; "
                f"read it as a table, as with {reader}, and evaluate that"
            )


def _files(source: str | os.PathLike[str]) -> list[tuple[FileSystem, str]]:
    """Those of a folder are in order, without the hidden ones such as _SUCCESS."""
    given = os.fspath(source)
    is_uri = re.match(r"\w+:/", given)
    system, path = FileSystem.from_uri(
        given if is_uri else os.path.abspath(os.path.expanduser(given))
    )
    kind = system.get_file_info(path).type
    if kind == FileType.NotFound:
        raise FileNotFoundError(f"there is no file or folder {given}")
    if kind != FileType.Directory:
        return [(system, path)]
    path = path.rstrip("/")
    entries = system.get_file_info(FileSelector(path, recursive=True))
    _refuse_tables(system, path, [entry.path[len(path) :] for entry in entries])
    files = [e.path for e in entries if e.is_file and not re.search(r"/[._]", e.path[len(path) :])]
    if not files:
        raise FileNotFoundError(f"there are no files in {given}")
    return [(system, file) for file in sorted(files)]


def _partitions(paths: list[str], numbers: Collection[str]) -> dict[str, Any]:
    """The columns that Hive's folders stand for, such as month=05, with a value for each path.

    As in Arrow and Dask, a column is of 32-bit integers if all its values are, or else of text.
    """
    texts: dict[str, list[str | None]] = {}
    for place, path in enumerate(paths):
        for folder in path.split("/")[:-1]:
            name, is_pair, text = map(unquote, folder.partition("="))
            if is_pair and name not in texts:
                texts[name] = [None] * len(paths)
            if is_pair:
                texts[name][place] = None if text == "__HIVE_DEFAULT_PARTITION__" else text
    return {name: _typed(values, name in numbers) for name, values in texts.items()}


def _typed(texts: list[str | None], is_number: bool) -> Any:
    column = pyarrow.array(texts, pyarrow.string())
    for kind in ["int32", "float64", "bool"] if is_number else ["int32"]:
        try:
            return column.cast(kind)
        except pyarrow.ArrowInvalid:
            continue
    return column


def read_batches(
    sources: Sequence[str | os.PathLike[str]],
    columns: Sequence[str],
    numbers: Collection[str] = (),
    any_case: bool = False,
) -> Iterator[Any]:
    """Record batches of just these columns, from Parquet files and folders of them.

    A column may be a path into a struct or a list, or a Hive partition. A partition that is among
    `numbers` may also hold fractions or booleans.
    """
    files = [file for source in sources for file in _files(source)]
    partitions = _partitions([path for _, path in files], numbers)
    for place, (system, path) in enumerate(files):
        folders = {unquote(part.partition("=")[0]) for part in path.split("/")[:-1] if "=" in part}
        try:
            fixed = {name: partitions[name][place] for name in folders}
            yield from _read(system, path, columns, fixed, any_case)
        except ValueError as error:
            raise ValueError(f"{path}: {_why_unread(system, path, error)}") from None


def _why_unread(system: FileSystem, path: str, error: ValueError) -> str:
    with system.open_input_file(path) as file:
        if file.read(3) == b"PAR":
            return str(error)
    return (
        "it is not a Parquet file; the command reads CSV and JSON Lines files that are named "
        "one by one, as with *.csv, and tallymark.evaluate takes a frame or a pyarrow dataset"
    )


def _batch_rows(file: Any, columns: list[str]) -> int:
    """Fewer than usual where each row has a long list, such as the scores of 1,000 classes."""
    if file.num_row_groups == 0:
        return _BATCH_ROWS
    group = file.metadata.row_group(0)
    chunks = map(group.column, range(group.num_columns))
    values = sum(c.num_values for c in chunks if c.path_in_schema.partition(".")[0] in columns)
    return int(min(_BATCH_ROWS, 1 + _BATCH_VALUES * max(group.num_rows, 1) // max(values, 1)))


def _read(
    system: FileSystem, path: str, columns: Sequence[str], fixed: dict[str, Any], any_case: bool
) -> Iterator[Any]:
    # In nanoseconds, INT96 times would overflow outside the years 1678 to 2261.
    with pyarrow.parquet.ParquetFile(
        path,
        filesystem=system,
        pre_buffer=False,
        buffer_size=1 << 20,
        coerce_int96_timestamp_unit="us",
    ) as file:
        stored = file.schema_arrow.names
        fixed = {name: value for name, value in fixed.items() if name not in stored}
        names = [*stored, *sorted(fixed)]
        paths = [find(in_stored_case(c, names) if any_case else c, names) for c in columns]
        wanted = [name for name in top_columns(paths) if name in stored]
        for batch in file.iter_batches(_batch_rows(file, wanted), columns=wanted):
            arrays = [
                pyarrow.repeat(fixed[each.name], len(batch))
                if each.name in fixed
                else each.read(batch)
                for each in paths
            ]
            yield pyarrow.record_batch(arrays, names=list(columns))
