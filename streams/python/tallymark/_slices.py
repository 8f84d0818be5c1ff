"""Where a metric changed between two sliced states, and how far apart one state's slices are."""

import operator
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from . import _engine
from ._columns import checked
from ._options import Keywords
from ._results import Comparison, Interval, SliceKey, comparison_of, in_notebook, slice_key
from ._state import State

_EXPLANATION = Keywords(_engine.explanation_options())
_GAPS = Keywords(_engine.gap_options())
_TITLE = "What changed"
_TOP = 10


def _count(top: int) -> int:
    if operator.index(top) < 1:
        raise ValueError(f"top= must be at least 1, but is {top}")
    return top


def _natives(function: str, *states: State) -> list[_engine.State]:
    for state in states:
        if not isinstance(state, State):
            raise TypeError(
                f"{function} takes states, such as a Sliced, not {type(state).__name__}"
            )
    return [state._native for state in states]


class SliceChange(NamedTuple):
    """One slice in the baseline `a` and the candidate `b`.

    Attributes:
        key: It is None for the overflow.
        verdict: "worse", "better" or "changed" if it is beyond chance; otherwise "within_chance",
            "untested", "new" or "gone".
        weight_a, weight_b: Its share of each state's weight, or of the metric's denominator.
        within, mix: What it added to the metric of all rows by a change of its own value, and by a
            change of its weight.
        within_share, mix_share: Those, over the whole change.
        q_value: The p-value, adjusted for the number of slices that were tested.
        note: Why it was not tested.
    """

    key: SliceKey | None
    verdict: str
    rows_a: int
    rows_b: int
    weight_a: float
    weight_b: float
    a: float | None
    b: float | None
    within: float | None
    mix: float | None
    within_share: float | None
    mix_share: float | None
    p_value: float | None
    q_value: float | None
    note: str


class Explanation:
    """Where one metric changed from `a` to `b`. Print it for a summary.

    Attributes:
        within, mix, turnover, remainder: These add up to `difference`. They are the change within
            slices, the shift in their mix, the effect of slices in only one state, and what the
            slices' values do not explain.
        changed: The slices that changed beyond chance, with the largest effect first.
        slices: Those, and then all the others. `pandas.DataFrame(slices)` makes a table of them.
        tested: How many slices were tested.
        total: The comparison of every metric over all rows.
    """

    def __init__(self, native: _engine.Explanation) -> None:
        self._native = native
        fields = native.fields()
        self.by: tuple[str, ...] = fields["by"]
        self.metric: str = fields["metric"]
        self.verdict: str = fields["verdict"]
        self.a: float = fields["values"][0]
        self.b: float = fields["values"][1]
        self.p_value: float | None = fields["values"][2]
        self.difference = self.b - self.a
        causes: tuple[float, float, float, float] = fields["causes"]
        self.within, self.mix, self.turnover, self.remainder = causes
        self.slices = [
            SliceChange(slice_key(key) if key else None, *rest) for key, *rest in fields["slices"]
        ]
        self.tested: int = fields["counts"][0]
        self.changed = self.slices[: fields["counts"][1]]
        self.notes: tuple[str, ...] = fields["notes"]
        self.total: Comparison = comparison_of(fields["total"])

    def to_json(self) -> str:
        """It as JSON, as `tallymark compare --view ranked --format json` prints it."""
        return self._native.render("json", _TOP)

    def to_csv(self) -> str:
        """It as CSV, with a line for the total and for each slice."""
        return self._native.render("csv", _TOP)

    def to_html(self, *, title: str = _TITLE, top: int = _TOP) -> str:
        """It as one HTML page, with at most `top` slices in each list."""
        return self._native.to_html(checked(title), _count(top))

    def _repr_html_(self) -> str:
        return in_notebook(self.to_html())

    def __repr__(self) -> str:
        return self._native.render("table", _TOP).partition("\n\nAll rows: ")[0]


@_EXPLANATION.describe
def explain_change(a: State, b: State, **options: Any) -> Explanation:
    """Where a metric changed from the baseline `a` to the candidate `b`, which hold different rows.

    Both must be sliced by the same keys. To test the slices, both need `intervals=True`.
    """
    baseline, candidate = _natives("explain_change", a, b)
    return Explanation(baseline.explain_change(candidate, _EXPLANATION.read(options)))


@_EXPLANATION.describe
def compare_html(
    a: State, b: State, *, title: str = _TITLE, top: int = _TOP, **options: Any
) -> str:
    """One HTML page of what changed from `a` to `b`, and of where if they are sliced alike."""
    baseline, candidate = _natives("compare_html", a, b)
    return baseline.compare_html(candidate, _EXPLANATION.read(options), checked(title), _count(top))


class GapEnd(NamedTuple):
    """The slice in which a metric is lowest, or highest."""

    key: SliceKey
    value: float
    rows: int
    interval: Interval | None


class Gap(NamedTuple):
    """How far apart the slices are in one metric. What is undefined is None, and `note` says why.

    Attributes:
        gap, ratio: The highest less the lowest, and the lowest over the highest.
        gap_to_overall, ratio_to_overall: The widest gap, and the least ratio either way up, between
            a slice and all rows.
        slices: How many slices the metric is defined in.
    """

    lowest: GapEnd | None
    highest: GapEnd | None
    gap: float | None
    ratio: float | None
    overall: float | None
    gap_to_overall: float | None
    ratio_to_overall: float | None
    slices: int
    note: str


def _end_of(fields: tuple[Any, ...] | None) -> GapEnd | None:
    if fields is None:
        return None
    key, value, rows, interval = fields
    return GapEnd(slice_key(key), value, rows, interval and Interval(*interval))


class Gaps(Mapping[str, Gap]):
    """The gap of each metric, by name or alias. `notes` says which rows were left out."""

    def __init__(self, native: _engine.Gaps) -> None:
        self._native = native
        metrics, notes = native.fields()
        self.notes: tuple[str, ...] = notes
        self._gaps: dict[str, Gap] = {}
        self._aliases: dict[str, str] = {}
        for name, aliases, lowest, highest, *rest in metrics:
            self._gaps[name] = Gap(_end_of(lowest), _end_of(highest), *rest)
            self._aliases |= dict.fromkeys(aliases.split(), name)

    def __getitem__(self, name: str) -> Gap:
        return self._gaps[self._aliases.get(name, name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._gaps)

    def __len__(self) -> int:
        return len(self._gaps)

    def to_json(self) -> str:
        """The gaps as JSON, as `tallymark gaps --format json` prints them."""
        return self._native.render("json")

    def to_csv(self) -> str:
        """The gaps as CSV, with a line for each metric."""
        return self._native.render("csv")

    def __repr__(self) -> str:
        return self._native.render("table").rstrip("\n")


@_GAPS.describe
def gaps(state: State, **options: Any) -> Gaps:
    """The widest gap and the least ratio of each metric between the slices of a state."""
    return Gaps(_natives("gaps", state)[0].gaps(_GAPS.read(options)))
