"""Warnings of rows that may have been misread."""

import inspect
import warnings


class RowsWarning(UserWarning):
    """Rows were rejected, passed the cap on slices, may have been misread, or crowd their bins."""


def warn_of_rows(*messages: str) -> None:
    """Each is blamed on the line that called the package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for message in filter(None, messages):
        warnings.warn(message, RowsWarning, stacklevel=level)
