"""Which columns go into what state: the part of `evaluate` that every engine shares."""

from collections.abc import Iterable, Sequence
from typing import Any, TypedDict

from ._containers import Sliced, Windowed
from ._options import names_of
from ._rows import add_rows
from ._state import Accumulator, State
from ._times import Duration, TimeUnit


class Options(TypedDict, total=False):
    """The optional keywords of `evaluate`."""

    weight: str | None
    versus: str | None
    by: str | Sequence[str] | None
    max_slices: int
    time: str | None
    window: Duration | None
    step: Duration | None
    time_unit: TimeUnit


class Job:
    """It is sent to workers, and never changes: each attempt at a task starts from no rows."""

    def __init__(
        self,
        like: Accumulator,
        truth: str,
        prediction: str | Sequence[str] | None,
        *,
        weight: str | None = None,
        by: str | Sequence[str] | None = None,
        max_slices: int = 10000,
        time: str | None = None,
        window: Duration | None = None,
        step: Duration | None = None,
        time_unit: TimeUnit = "s",
        **others: str | None,
    ) -> None:
        if not isinstance(like, Accumulator):
            raise TypeError(f"like must be an accumulator, such as Binary(), not {like!r}")
        # The table's column for each of the task's, besides the predictions.
        self._names = {
            role: name for role, name in {"truth": truth, **others}.items() if name is not None
        }
        like._shape.check_columns(
            self._names | ({} if prediction is None else {"prediction": prediction})
        )
        if (time is None) != (window is None) or (step is not None and window is None):
            raise TypeError("time windows need both time= and window=")
        self.by = names_of(by, "by")
        self.predictions = names_of(prediction, "prediction")
        self._order = like._spelling.score_order or ()
        if len(self.predictions) not in (int(prediction is not None), len(self._order) or 1):
            raise ValueError("prediction must name one column, or one for each of classes=")
        if self.predictions and set(self.predictions) == set(like._shape.classes):
            self._order = tuple(self.predictions)
        elif len(self.predictions) > 1 and set(self.predictions) & set(like._shape.classes):
            raise ValueError(f"only some of {self.predictions} name classes of {self._order}")
        if not isinstance(truth, str):
            raise TypeError(f"truth must name a column, not be {truth!r}")
        self._others = {"weight": weight, "time": time}
        named = [truth, *self.predictions, *self.by, *self._names.values(), *self._others.values()]
        self.columns = list(
            dict.fromkeys(names_of([name for name in named if name is not None], "each column"))
        )

        self._empty: State = like.empty()
        if self.by:
            self._empty = Sliced(like, self.by, max_slices=max_slices)
        if window is not None:
            self._empty = Windowed(self._empty, window, step=step, time_unit=time_unit)

    def check(self, available: Iterable[Any]) -> None:
        names = list(available)
        for column in self.columns:
            if column not in names:
                raise ValueError(f"there is no column {column!r}; there are {names}")
            if names.count(column) > 1:
                raise ValueError(f"more than one column is named {column!r}")

    def run(self, batches: Iterable[Any]) -> State:
        """A batch is anything that gives a column by its name."""
        state = self._empty.empty()
        for batch in batches:
            columns = {role: batch[name] for role, name in self._names.items()}
            if len(self.predictions) > 1:
                scores = [batch[name] for name in self.predictions]
                columns["prediction"] = dict(zip(self._order, scores, strict=True))
            elif self.predictions:
                columns["prediction"] = batch[self.predictions[0]]
            add_rows(
                state._native,
                state._shape,
                state._spelling,
                columns,
                key=tuple(batch[name] for name in self.by),
                **{role: batch[name] for role, name in self._others.items() if name is not None},
            )
        return state

    def merged(self, parts: Iterable[State]) -> State:
        total = self._empty.empty()
        for part in parts:
            total.merge(part)
        return total
