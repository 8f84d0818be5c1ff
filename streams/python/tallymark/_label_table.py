"""Labels from a second table."""

from typing import Any

from . import _engine
from ._columns import as_texts
from ._results import JoinCounts, join_counts_of
from ._rows import read_batch, truth_of
from ._shape import Shape, Spelling
from ._state import Accumulator
from ._warnings import warn_of_rows


class LabelTable:
    def __init__(self, like: Accumulator, default_label: object) -> None:
        self._like = like._native, like._shape, like._spelling
        default = None if default_label is None else truth_of(default_label, *self._like)
        self._native = _engine.LabelTable(like._native, default)

    def insert(self, ids: Any, truths: Any) -> None:
        self._native.insert(read_batch(*self._like, {"truth": truths}, ids=as_texts(ids, "id")))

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
        self._native.add_to(state, read_batch(state, shape, spelling, columns, ids=ids, **others))

    def finish(self) -> JoinCounts:
        counts, warnings = self._native.outcome()
        warn_of_rows(*warnings)
        return join_counts_of(counts)
