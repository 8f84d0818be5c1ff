"""The accumulator of each task. docs/metrics.md defines the metrics and their options."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _engine
from ._columns import Array, text_of
from ._results import (
    CalibrationCurve,
    Change,
    Comparison,
    Drift,
    Interval,
    PrecisionRecallCurve,
    Report,
    RocCurve,
)
from ._rows import Spelling, add_rows
from ._state import Accumulator, count_of, names_of

Metrics: TypeAlias = str | Iterable[str] | None
ScoreKind: TypeAlias = Literal["probability", "logit", "raw", "label"]

_BINS = 16384


def _real(value: Any, option: str) -> Any:
    if value is not None and (isinstance(value, str) or not hasattr(value, "__float__")):
        raise TypeError(f"{option} must be a number, not {value!r}")
    return value if value is None else float(value)


def _curve(points: bytes, note: str, columns: int) -> tuple[Any, ...]:
    table: Array = np.frombuffer(points).reshape(-1, columns)
    return (*table.T.copy(), note)


class _OneModel(Accumulator):
    def add(self, truth: Any, prediction: Any, weight: Any = None) -> int:
        """Adds one row, or columns of them, and returns how many were accepted.

        A column is a list, or an array of NumPy, pandas, Polars, Arrow or PyTorch. Rows pair up
        by position. A row with a null or a value out of range is counted in `rejected`.
        """
        add_row = self._add_row
        if add_row is not None and (accepted := add_row(truth, prediction, weight)) >= 0:
            return accepted
        return add_rows(self._native, self._shape, self._spelling, truth, prediction, weight)


class _TwoModels(Accumulator):
    def add(self, truth: Any, a: Any, b: Any, weight: Any = None) -> int:
        """As for one model, with the predictions of two."""
        return add_rows(self._native, self._shape, self._spelling, truth, a, weight, versus=b)


class _OfNumbers(Accumulator):
    def __init__(
        self,
        metrics: Metrics = None,
        *,
        quantile: float = 0.5,
        huber_delta: float = 1,
        tweedie_power: float = 0,
        bins: int = _BINS,
        intervals: bool = False,
        confidence: float | None = None,
    ) -> None:
        """
        Args:
            metrics: Names or aliases, "default" or "all".
            quantile, huber_delta, tweedie_power: For the losses that have them.
            bins: The most distinct errors kept for their quantiles.
            intervals: Whether to give confidence intervals. `confidence` (0.95) implies it.
        """
        native = _engine.regression(
            isinstance(self, _TwoModels),
            names_of(metrics, "metrics"),
            _real(quantile, "quantile"),
            _real(huber_delta, "huber_delta"),
            _real(tweedie_power, "tweedie_power"),
            count_of(bins, "bins"),
            bool(intervals),
            _real(confidence, "confidence"),
        )
        self._hold(native, Spelling())


class _OfTwoClasses(Accumulator):
    def __init__(
        self,
        metrics: Metrics = None,
        *,
        positive: object = None,
        score_kind: ScoreKind = "probability",
        threshold: float | None = None,
        beta: float = 1,
        bins: int = _BINS,
        calibration_bins: int = 10,
        intervals: bool = False,
        confidence: float | None = None,
    ) -> None:
        """
        Args:
            metrics: Names or aliases, "default" or "all".
            positive: The positive label, all others being negative. Without it, labels are
                0 and 1, or False and True.
            score_kind: What a prediction is.
            threshold: A row is predicted positive from this score up: 0.5 for probabilities,
                and 0 for logits and raw scores.
            beta: The weight of recall in fbeta.
            bins: Areas and curves are exact up to this many distinct scores.
            calibration_bins: The ranges of probability, for the metric "calibration".
            intervals: Whether to give confidence intervals. `confidence` (0.95) implies it.
        """
        native = _engine.binary(
            isinstance(self, _TwoModels),
            names_of(metrics, "metrics"),
            str(score_kind),
            _real(threshold, "threshold"),
            _real(beta, "beta"),
            count_of(bins, "bins"),
            count_of(calibration_bins, "calibration_bins"),
            bool(intervals),
            _real(confidence, "confidence"),
        )
        if positive is not None and not text_of(positive):
            raise ValueError(f"positive={positive!r} stands for a missing value")
        self._hold(native, Spelling(positive=None if positive is None else text_of(positive)))


class _Curves(Accumulator):
    def roc_curve(self, of_class: object = None) -> RocCurve:
        """Needs roc_auc; or for a multiclass task roc_auc_macro, and a class."""
        return RocCurve(*_curve(*self._native.roc(text_of(of_class)), 3))

    def precision_recall_curve(self, of_class: object = None) -> PrecisionRecallCurve:
        """Needs what `roc_curve` does."""
        return PrecisionRecallCurve(*_curve(*self._native.precision_recall(text_of(of_class)), 3))

    def calibration_curve(self) -> CalibrationCurve:
        """Needs the metric "calibration"."""
        return CalibrationCurve(*_curve(*self._native.calibration(), 5))


class Regression(_OfNumbers, _OneModel, kind="regression"):
    """Regression errors: by default mse, rmse, mae, mape, rmspe, rmsle and r2."""


class PairedRegression(_OfNumbers, _TwoModels, kind="paired_regression"):
    """Two regressors on the same rows: mse_a, mse_b, mse_difference and so on, with intervals."""


class PairedBinary(_OfTwoClasses, _TwoModels, kind="paired_binary"):
    """Two classifiers on the same rows: differences with intervals, and McNemar's test."""


class Binary(_OfTwoClasses, _OneModel, _Curves, kind="binary"):
    """The confusion-matrix family, log loss, Brier score, ROC AUC and average precision."""

    def at_threshold(
        self,
        threshold: float | None = None,
        *,
        best: Literal["f1", "fbeta", "informedness", "cost"] | None = None,
        min_precision: float | None = None,
        max_fpr: float | None = None,
        beta: float | None = None,
        fp_cost: float | None = None,
        fn_cost: float | None = None,
        prevalence: float | None = None,
    ) -> Report:
        """The confusion metrics at a threshold, which the report has as "threshold".

        It is the one given, the `best` by some figure, that of the best recall within
        `min_precision` or `max_fpr`, or else the state's own. With a `prevalence`, the report
        also has precision_at_prevalence and npv_at_prevalence.
        """
        limits = {"threshold": threshold, "min_precision": min_precision, "max_fpr": max_fpr}
        rules = [(name, _real(at, name), None) for name, at in limits.items() if at is not None]
        best_rules = {
            "f1": ("fbeta", 1.0, None),
            "fbeta": ("fbeta", _real(beta, "beta"), None),
            "informedness": ("informedness", None, None),
            "cost": ("cost", _real(fp_cost, "fp_cost"), _real(fn_cost, "fn_cost")),
        }
        if best is not None:
            if best not in best_rules:
                raise ValueError(f"best must be one of {', '.join(best_rules)}, not {best!r}")
            rules.append(best_rules[best])
        if len(rules) > 1:
            raise ValueError("give only one of threshold, best, min_precision and max_fpr")
        if (beta is not None and best != "fbeta") or (
            {fp_cost, fn_cost} != {None} and best != "cost"
        ):
            raise ValueError("beta needs best='fbeta', and the costs need best='cost'")
        rule, a, b = rules[0] if rules else ("own", None, None)
        return Report(self._native.at_threshold(rule, a, b, _real(prevalence, "prevalence")))


class Multiclass(_Curves, kind="multiclass"):
    """Any number of classes, from predicted labels or from scores."""

    def __init__(
        self,
        metrics: Metrics = None,
        *,
        classes: Iterable[object] | None = None,
        score_kind: ScoreKind | None = None,
        top_k: int = 2,
        bins: int = _BINS,
        calibration_bins: int = 10,
        intervals: bool = False,
        confidence: float | None = None,
    ) -> None:
        """
        Args:
            classes: For scores, the class of each column, such as a model's `classes_`.
            score_kind: Probabilities if there are classes, and otherwise labels.
            top_k: The k of top_k_accuracy.

        The others are as for Binary.
        """
        if isinstance(classes, str | int | set):
            raise TypeError(f"classes must list the classes in order, not be {classes!r}")
        order = () if classes is None else tuple(map(text_of, classes))
        native = _engine.multiclass(
            names_of(metrics, "metrics"),
            order,
            str(score_kind or ("probability" if order else "label")),
            count_of(top_k, "top_k"),
            count_of(bins, "bins"),
            count_of(calibration_bins, "calibration_bins"),
            bool(intervals),
            _real(confidence, "confidence"),
        )
        self._hold(native, Spelling(score_order=order))

    def add(self, truth: Any, prediction: Any, weight: Any = None) -> int:
        """Adds one row, or columns of them, and returns how many were accepted.

        With `classes`, a prediction is a row of scores in that order. Scores may also come as a
        mapping or frame whose columns are named after the classes.
        """
        return add_rows(self._native, self._shape, self._spelling, truth, prediction, weight)


def compare(a: Accumulator, b: Accumulator) -> Comparison:
    """What changed between two states of different rows: differences, intervals and drift."""
    if not (isinstance(a, Accumulator) and isinstance(b, Accumulator)):
        raise TypeError("compare takes two accumulators, such as the total() of a sliced state")
    changes, drift, notes = a._native.compare(b._native)
    return Comparison(
        {
            name: Change(of_a, of_b, difference, interval and Interval(*interval), note)
            for name, of_a, of_b, difference, interval, note in changes
        },
        {of: Drift(*figures) for of, *figures in drift},
        notes,
    )
