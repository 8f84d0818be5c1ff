"""What is read from a state. Each is a plain value, apart from its source."""

import datetime as dt
import html
from collections.abc import Iterator, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _engine
from ._options import Keywords
from ._times import to_datetime

_TASKS_OF_QUERIES = {name for name, *_ in _engine.tasks() if _engine.takes_queries(name)}

# A slice's value, or a tuple of them if there are several keys.
SliceKey: TypeAlias = str | tuple[str, ...]

PAGE = Keywords(_engine.page_options())

_ENDS = ("_ci_lower", "_ci_upper")


def slice_key(values: tuple[str, ...]) -> SliceKey:
    return values[0] if len(values) == 1 else values


def in_notebook(page: str) -> str:
    """The page in a frame of its own, so that its styles stay out of the notebook."""
    style = "width: 100%; height: 560px; border: 0; resize: vertical"
    return f'<iframe sandbox style="{style}" srcdoc="{html.escape(page)}"></iframe>'


class Interval(NamedTuple):
    """A confidence interval. It measures sampling error, and not the error that bins cause."""

    lower: float
    upper: float
    standard_error: float
    effective_rows: float
    method: str


class _FourFigures(NamedTuple):
    support: float
    precision: float | None
    recall: float | None
    f1: float | None


class ClassFigures(_FourFigures):
    """A class's figures. It unpacks into four, and has its IoU beside them as `jaccard`."""

    jaccard: float | None = None


def _class_figures(*fields: Any) -> ClassFigures:
    figures = ClassFigures(*fields[:-1])
    figures.jaccard = fields[-1]
    return figures


class JoinSide(NamedTuple):
    """What became of the predictions, or of the labels. The last five add up to the first."""

    received: int
    matched: int
    pending: int
    expired: int
    evicted: int
    duplicate: int


class JoinCounts(NamedTuple):
    """The counts of a label join. The coverage is the share of predictions that met a label."""

    predictions: JoinSide
    labels: JoinSide
    coverage: float | None


def join_counts_of(fields: tuple[dict[str, int], dict[str, int], float | None]) -> JoinCounts:
    return JoinCounts(JoinSide(**fields[0]), JoinSide(**fields[1]), fields[2])


class Figures(Mapping[str, float | None]):
    """Metrics by name, with their `notes`, `intervals` and `wide_bounds`, as Report describes."""

    wide_bounds: Mapping[str, tuple[float, float]] = MappingProxyType({})

    def __init__(self, fields: dict[str, Any]) -> None:
        self.notes: dict[str, str] = {}
        self.intervals: dict[str, Interval | None] = {}
        self.wide_bounds = fields["wide_bounds"]
        self.baselines: dict[str, float] = {}
        self._values: dict[str, float | None] = {}
        self._aliases: dict[str, str] = {}
        for name, aliases, value, note, has_interval, interval, baseline in fields["metrics"]:
            self._values[name] = value
            self._aliases |= dict.fromkeys([name, *aliases.split()], name)
            if note:
                self.notes[name] = note
            if has_interval:
                self.intervals[name] = interval and Interval(*interval)
            if baseline is not None:
                self.baselines[name] = baseline

    def __getitem__(self, name: str) -> float | None:
        if name in self._aliases:
            return self._values[self._aliases[name]]
        for end, suffix in enumerate(_ENDS):
            metric = self._aliases.get(str(name).removesuffix(suffix))
            if metric in self.intervals:
                interval = self.intervals[metric]
                return interval and (interval.lower, interval.upper)[end]
        raise KeyError(f"the report has no {name!r}; it has {', '.join(self)}")

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def _lines(self) -> list[str]:
        lines = []
        width = max(map(len, self))
        for name, value in self.items():
            line = f"  {name:{width}}  {'None' if value is None else format(value, '.6g')}"
            if interval := self.intervals.get(name):
                line += f"  [{interval.lower:.6g}, {interval.upper:.6g}]"
            lines.append(f"{line}  {self.notes.get(name, '')}".rstrip())
        return lines

    def __repr__(self) -> str:
        return "\n".join(["<Figures", *self._lines()]) + ">"

    def _names_and_ends(self, output: str | None = None) -> list[str]:
        of = "" if output is None else f"[{output}]"
        ends = (name + of + end for name in self.intervals for end in _ENDS)
        return [*(name + of for name in self), *ends]


class Report(Figures):
    """The metrics of a state, by name. An undefined metric is None, and `notes` says why.

    Aliases work as keys too, and so do the ends of intervals, such as "rmse_ci_lower", and the
    figures of a label, level or output, such as "f1[cat]".

    Attributes:
        rows: How many rows were accepted.
        rejected: How many rows were rejected, by reason.
        ignored, clipped: With `ignore` and `clip`, how many rows each applied to; otherwise None.
        estimated: Whether all its figures are estimates, made without truths.
        estimated_rows: Where estimates stand beside realized figures, the rows that they are over.
        intervals: Each metric's confidence interval, if intervals were asked for.
        wide_bounds: The low and high bound of each metric that its bins leave in real doubt.
        baselines: For accuracy, the accuracy of always predicting the commonest class.
        classes: For a multiclass task, the figures of each class.
        confusion: For a multiclass task, the weight of each (truth, prediction) pair that was seen.
        outputs: The figures of each label, level or output, by its name as text.
        slices: For a Sliced state, the report of each slice.
        overflow: The report of the rows past `max_slices`, if there are any.
        windows: For a Windowed state, the report of each open window, with its `start` and `end`.
        label_coverage, provisional: For a monitor with `wait`, the share of predictions that have
            a label, and whether more may come. Other reports, and those of slices, have None.
    """

    # A pickled report has its figures and its JSON, but not the engine's result.
    _native: _engine.Result | None = None
    _json: str | None = None
    label_coverage: float | None = None
    provisional: bool | None = None
    ignored: int | None = None
    clipped: int | None = None
    estimated: bool = False
    estimated_rows: int | None = None
    outputs: Mapping[str, Figures] = MappingProxyType({})

    def __init__(self, native: _engine.Result) -> None:
        self._native = native
        fields = native.fields()
        self.task: str = fields["task"]
        self.rows: int = fields["rows"]
        self.rejected: dict[str, int] = fields["rejected"]
        self.ignored, self.clipped = fields["ignored"], fields["clipped"]
        self.estimated, self.estimated_rows = fields["estimated"], fields["estimated_rows"]
        self.confidence: float | None = fields["confidence"]
        super().__init__(fields)
        self.outputs = {name: Figures(own) for name, own in fields["outputs"]}

        self.classes = {name: _class_figures(*rest) for name, *rest in fields.get("classes", ())}
        names = list(self.classes)
        self.confusion: dict[tuple[str, str], float] = {
            (names[truth], names[called]): weight
            for truth, called, weight in fields.get("cells", ())
        }
        self.label_coverage, self.provisional = fields.get("labels", (None, None))
        self.by: tuple[str, ...] = fields.get("by", ())
        self.overflow = Report(fields["overflow"]) if "overflow" in fields else None
        self.start: dt.datetime | None = to_datetime(fields["start"]) if "start" in fields else None
        self.end: dt.datetime | None = to_datetime(fields["end"]) if "end" in fields else None

    @cached_property
    def slices(self) -> "dict[SliceKey, Report]":
        return {slice_key(key): Report(part) for key, part in self._result().slices()}

    @cached_property
    def windows(self) -> "list[Report]":
        return [Report(window) for window in self._result().windows()]

    def _result(self) -> _engine.Result:
        if self._native is None:
            raise ValueError("a report that was pickled keeps only its figures; pickle the state")
        return self._native

    def __getstate__(self) -> dict[str, Any]:
        parts = {"slices": self.slices, "windows": self.windows}
        kept = self.to_json() if self._native is not None else self._json
        return vars(self) | parts | {"_native": None, "_json": kept}

    def to_json(self) -> str:
        """The report as JSON, as `tallymark eval --format json` prints it."""
        return self._json or self._result().to_json()

    def to_csv(self) -> str:
        """The report as CSV, with a line for the whole and for each slice and window."""
        return self._result().to_csv()

    def to_html(self, **options: Any) -> str:
        """The report as one HTML page. The state's own `to_html` also draws its curves."""
        return self._result().to_html(PAGE.read(options))

    def _repr_html_(self) -> str | None:
        return None if self._native is None else in_notebook(self.to_html())

    def __getitem__(self, name: str) -> float | None:
        metric, _, rest = str(name).partition("[")
        output, is_closed, end = rest.rpartition("]")
        if is_closed and output in self.outputs:
            return self.outputs[output][metric + end]
        return super().__getitem__(name)

    def _set_apart(self) -> dict[str, int]:
        counts = {
            "ignored": self.ignored,
            "clipped": self.clipped,
            "estimated_rows": self.estimated_rows,
        }
        return {name: count for name, count in counts.items() if count is not None}

    def to_records(self) -> list[dict[str, Any]]:
        """A row for the whole and for each slice and window, ready for a DataFrame."""
        names = self._names_and_ends()
        for output, figures in self.outputs.items():
            names += figures._names_and_ends(output)
        taken = {"start", "end", "scope", "rows", "rejected", *self._set_apart(), *names}
        coverage = ["label_coverage", "provisional"] * (self.provisional is not None)
        taken.update(coverage)
        columns = [f"key_{name}" if name in taken else name for name in self.by]
        records = []
        for section in (self, *self.windows):
            parts: list[tuple[str, Any, Report]] = [("total", None, section)]
            parts += [("slice", key, part) for key, part in section.slices.items()]
            parts += [("overflow", None, section.overflow)] if section.overflow else []
            for scope, key, part in parts:
                record: dict[str, Any] = {}
                if self.windows:
                    record |= {"start": section.start, "end": section.end}
                if columns:
                    values = key if isinstance(key, tuple) else [key] * len(columns)
                    record |= {"scope": scope, **dict(zip(columns, values, strict=True))}
                record |= {"rows": part.rows, "rejected": sum(part.rejected.values())}
                record |= part._set_apart() | {name: getattr(section, name) for name in coverage}
                records.append(record | {name: part[name] for name in names})
        return records

    def __repr__(self) -> str:
        noun = "queries" if self.task in _TASKS_OF_QUERIES else "rows"
        counts = [f"{self.rows:,} {noun}", *(f"{n:,} {why}" for why, n in self.rejected.items())]
        counts += [f"{n:,} {how}" for how, n in self._set_apart().items() if n]
        counts += [f"{len(self.outputs):,} outputs"] * bool(self.outputs)
        counts += [f"{len(self.slices):,} slices"] * bool(self.by)
        counts += [f"{len(self.windows):,} windows"] * bool(self.windows)
        lines = [f"<Report: {self.task}, {', '.join(counts)}"]
        return "\n".join(lines + self._lines()) + ">"


PAGE.describe(Report.to_html)


class RocCurve(NamedTuple):
    """The points run from an infinite threshold down. If there are none, `note` says why."""

    threshold: NDArray[np.float64]
    fpr: NDArray[np.float64]
    tpr: NDArray[np.float64]
    note: str


class PrecisionRecallCurve(NamedTuple):
    """The points are in the same order as those of a RocCurve."""

    threshold: NDArray[np.float64]
    recall: NDArray[np.float64]
    precision: NDArray[np.float64]
    note: str


class CalibrationCurve(NamedTuple):
    """It has a point for each range (low, high] of probability that has rows."""

    low: NDArray[np.float64]
    high: NDArray[np.float64]
    weight: NDArray[np.float64]
    mean_probability: NDArray[np.float64]
    positive_rate: NDArray[np.float64]
    note: str


class Change(NamedTuple):
    """One metric in the baseline `a` and the candidate `b`. The difference is b minus a."""

    a: float | None
    b: float | None
    difference: float | None
    interval: Interval | None
    note: str


class Drift(NamedTuple):
    psi: float | None
    ks: float | None
    ks_low: float | None
    ks_high: float | None
    note: str


class Comparison(NamedTuple):
    metrics: dict[str, Change]
    drift: dict[str, Drift]
    notes: tuple[str, ...]


def comparison_of(fields: tuple[Any, Any, tuple[str, ...]]) -> Comparison:
    changes, drift, notes = fields
    return Comparison(
        {
            name: Change(of_a, of_b, difference, interval and Interval(*interval), note)
            for name, of_a, of_b, difference, interval, note in changes
        },
        {of: Drift(*figures) for of, *figures in drift},
        notes,
    )
