"""Reads Parquet files one by one, each with its own types.

An Arrow dataset would cast them all to the types of the first, and fill in a column that one lacks.
"""

import os
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

import pyarrow
import pyarrow.dataset
import pyarrow.parquet

from ._job import Job


def _hive_values(path: str, job: Job) -> dict[str, Any]:
    """The columns that the folders of a path stand for, such as region=eu."""
    values: dict[str, Any] = {}
    for folder in path.split("/")[:-1]:
        name, is_pair, text = map(unquote, folder.partition("="))
        if is_pair:
            is_number = name not in job.by and text.isdigit() and len(text) != len("20240501")
            is_null = text == "__HIVE_DEFAULT_PARTITION__"
            values[name] = None if is_null else int(text) if is_number else text
    return values


def read_parquet(source: str | os.PathLike[str], job: Job) -> Iterator[dict[str, Any]]:
    files = pyarrow.dataset.dataset(source, format="parquet")
    if not files.files:
        raise FileNotFoundError(f"there are no files in {source}")
    for path in files.files:
        with pyarrow.parquet.ParquetFile(
            path, filesystem=files.filesystem, pre_buffer=False, buffer_size=1 << 20
        ) as file:
            stored = file.schema_arrow.names
            fixed = {k: value for k, value in _hive_values(path, job).items() if k not in stored}
            try:
                job.check([*stored, *fixed])
            except ValueError as error:
                raise ValueError(f"{path}: {error}") from None
            for batch in file.iter_batches(columns=[c for c in job.columns if c in stored]):
                yield {
                    name: pyarrow.repeat(fixed[name], len(batch)) if name in fixed else batch[name]
                    for name in job.columns
                }
