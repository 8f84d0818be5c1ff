"""Labels from a second table."""

import dataclasses
from typing import Any

from . import _engine
from ._columns import as_texts
from ._results import JoinCounts, join_counts_of
from ._rows import read_batches, truth_of
from ._shape import Shape, Spelling
from ._state import Accumulator
from ._warnings import warn_of_rows


class LabelTable:
    def __init__(self, like: Accumulator, default_label: object) -> None:
        self._like = (
            like._native,
            dataclasses.replace(like._shape, is_of_table=True),
            like._spelling,
        )
        default = None if default_label is None else truth_of(default_label, *self._like)
        self._native = _engine.LabelTable(like._native, default)

    def insert(self, ids: Any, truths: Any) -> None:
        for batch in read_batches(*self._like, {"truth": truths}, ids=as_texts(ids, "id")):
            self._native.insert(batch)

    def add_rows(
        self,
        state: _engine.State,
        shape: Shape,
        spelling: Spelling,
        columns: dict[str, Any],
        **others: Any,
    ) -> None:
        """As `add_rows`, but the column "truth" has the ids."""
        ids = as_texts(columns.pop("truth"), "id")
        for batch in read_batches(state, shape, spelling, columns, ids=ids, **others):
            self._native.add_to(state, batch)

    def finish(self) -> JoinCounts:
        counts, warnings = self._native.outcome()
        warn_of_rows(*warnings)
        return join_counts_of(counts)
