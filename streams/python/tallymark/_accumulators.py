"""The accumulator of each task. docs/interpret/metrics.md defines the metrics and their options."""

import inspect
import operator
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any, ClassVar, TypeAlias

import numpy as np

from . import _engine
from ._columns import Array, text_of
from ._engine import ColumnType, OptionType
from ._options import Keywords
from ._parts import names_in
from ._results import CalibrationCurve, PrecisionRecallCurve, Report, RocCurve
from ._rows import add_rows
from ._shape import Spelling
from ._state import Accumulator, State

Metrics: TypeAlias = str | Iterable[str] | None

_NO_CLUSTER: Any = object()
_TASKS = {task[0]: task[1:] for task in _engine.tasks()}
_THRESHOLD = Keywords(_engine.threshold_options())
# It says how labels are written, and so is no part of a state.
_POSITIVE = (
    "positive",
    OptionType.TEXT,
    "The positive label. All other labels are negative. Without it, labels are 0 and 1, or False "
    "and True.",
    None,
)


def _output_names(names: Any, option: str) -> list[str]:
    """A count stands for the names 0, 1 and so on."""
    if isinstance(names, str | set | bool):
        raise TypeError(f"{option} must list the names in order or count them, not be {names!r}")
    if not isinstance(names, Iterable):
        if not 1 <= operator.index(names) <= _engine.max_outputs:
            raise ValueError(f"{option} must count from 1 to {_engine.max_outputs}, not {names}")
        names = range(names)
    if not (texts := [text_of(name) for name in names]):
        raise ValueError(f"{option} needs at least one name")
    return texts


def _spelling(options: dict[str, Any]) -> Spelling:
    """Takes out of the options how the rows are written. Labels and classes may be of any type."""
    positive, classes = options.pop("positive", None), options.get("classes")
    if positive is not None and not text_of(positive):
        raise ValueError(f"positive={positive!r} stands for a missing value")
    if (ignore := options.get("ignore")) is not None:
        options["ignore"] = text_of(ignore)
    if isinstance(classes, str | int | set):
        raise TypeError(f"classes must list the classes in order, not be {classes!r}")
    if classes is not None:
        classes = options["classes"] = tuple(map(text_of, classes))
    if isinstance(options.get("levels"), Real):
        options["levels"] = [options["levels"]]
    for option in ("label_names", "outputs"):
        if (names := options.get(option)) is not None:
            options[option] = _output_names(names, option)
    return Spelling(None if positive is None else text_of(positive), classes)


def _cluster_column(cluster: Any) -> dict[str, Any]:
    return {} if cluster is _NO_CLUSTER else {"cluster": cluster}


class _OfTask(Accumulator):
    """A class that names its task gets that task's keywords, and their help."""

    _task: ClassVar[str]
    _keywords: ClassVar[Keywords]

    def __init_subclass__(cls, kind: str | None = None) -> None:
        super().__init_subclass__(kind)
        if kind is None:
            return

        def create(self: _OfTask, metrics: Metrics = None, **options: Any) -> None:
            """Makes an accumulator that has no rows yet."""
            _OfTask.__init__(self, metrics, **options)

        _, columns, declarations = _TASKS[kind]
        has_labels = columns[0][1] is ColumnType.LABEL
        cls._task = kind
        cls._keywords = Keywords([*declarations, *[_POSITIVE] * has_labels])
        create.__name__, create.__qualname__ = "__init__", f"{cls.__name__}.__init__"
        type.__setattr__(cls, "__init__", cls._keywords.describe(create))

    def __init__(self, metrics: Metrics = None, **options: Any) -> None:
        self._keywords.read(dict.fromkeys(options))  # refuses a keyword that the task lacks
        if isinstance(options.get("cluster"), str):
            raise TypeError("cluster must be True or False here; the ids go to add or evaluate")
        spelling = _spelling(options)
        is_state = isinstance(options.get("bins_from"), State)
        reference = options.pop("bins_from")._native if is_state else None
        read = self._keywords.read({"metrics": metrics, **options})
        self._hold(_engine.create(self._task, read, reference), spelling)


class _OneModel(_OfTask):
    def add(
        self, truth: Any, prediction: Any, weight: Any = None, cluster: Any = _NO_CLUSTER
    ) -> int:
        """Adds one row, or columns of them, and returns how many were accepted.

        A column is a list, or an array of NumPy, pandas, Polars, Arrow or PyTorch. Rows pair up
        by position. A row with a null or a value out of range is counted in `rejected`.

        If the accumulator has `classes`, the prediction is a 2-D array with one row per example
        and one column per class, in the order of `classes`. It may also be a mapping or a frame
        whose columns are named after the classes, as in "cat" or "prob_cat". The truth may then be
        one-hot. A binary prediction may be both columns of `predict_proba`.

        With `levels`, the prediction is a 2-D array or a frame with a column for each level. With
        `outputs`, both it and the truth have a column for each output.

        If it was made with `cluster=True`, `cluster` is each row's id, or one id for them all.
        """
        add_row = self._add_row if cluster is _NO_CLUSTER else None
        if add_row is not None and (accepted := add_row(truth, prediction, weight)) >= 0:
            return accepted
        columns = {"truth": truth, "prediction": prediction} | _cluster_column(cluster)
        return add_rows(self._native, self._shape, self._spelling, columns, weight)


class _TwoModels(_OfTask):
    def add(
        self, truth: Any, a: Any, b: Any, weight: Any = None, cluster: Any = _NO_CLUSTER
    ) -> int:
        """Adds rows with the predictions of two models, and returns how many were accepted.

        `a` is the baseline and `b` the candidate. A row that is bad for either is rejected.
        """
        columns = {"truth": truth, "prediction": a, "versus": b} | _cluster_column(cluster)
        return add_rows(self._native, self._shape, self._spelling, columns, weight)


def _curve(points: bytes, note: str, columns: int) -> tuple[Any, ...]:
    table: Array = np.frombuffer(points).reshape(-1, columns)
    return (*table.T.copy(), note)


class _WithCurves(_OneModel):
    def roc_curve(self, of_class: object = None) -> RocCurve:
        """The ROC curve. The accumulator must have the metric roc_auc.

        For a multiclass task it must have roc_auc_macro, and `of_class` is set against the rest.
        For a multilabel task it must have the same, and `of_class` is a label.
        """
        return RocCurve(*_curve(*self._native.roc(text_of(of_class)), 3))

    def precision_recall_curve(self, of_class: object = None) -> PrecisionRecallCurve:
        """The precision-recall curve. It needs the same metric as `roc_curve` does."""
        return PrecisionRecallCurve(*_curve(*self._native.precision_recall(text_of(of_class)), 3))


class _Classifier(_WithCurves):
    def calibration_curve(self) -> CalibrationCurve:
        """The calibration curve. The accumulator must have the metric "calibration"."""
        return CalibrationCurve(*_curve(*self._native.calibration(), 5))


class Regression(_OneModel, kind="regression"):
    """The errors of a regression model: by default mse, rmse, mae, mape, rmspe, rmsle and r2.

    For a model that predicts several numbers, `outputs` lists their names or counts them. That
    makes it a MultioutputRegression.
    """

    def __new__(cls, *_: Any, **options: Any) -> "Regression":
        has_several = cls is Regression and options.get("outputs") is not None
        return super().__new__(MultioutputRegression if has_several else cls)


# Help and editors read a class's signature from its __new__, where it has one.
vars(Regression.__new__)["__signature__"] = inspect.signature(Regression.__init__)


class MultioutputRegression(Regression, kind="multioutput_regression"):
    """The metrics of Regression as means over several outputs, and each output's figures.

    Truths and predictions have a row for each example and a column for each output.
    """


class PairedRegression(_TwoModels, kind="paired_regression"):
    """Compares two regression models on the same rows: mse_a, mse_b, mse_difference and so on."""


class PairedBinary(_TwoModels, kind="paired_binary"):
    """Compares two classifiers on the same rows, with differences, intervals and McNemar's test.

    Choosing "roc_auc" gives both areas, their difference and DeLong's test.
    """


class _TwoClasses(_Classifier):
    def at_threshold(self, threshold: float | None = None, **options: Any) -> Report:
        """The metrics of the confusion matrix at a threshold, which the report has as "threshold".

        Give the threshold, or one of `best`, `min_precision` and `max_fpr` to have it chosen.
        """
        return Report(
            self._native.at_threshold(_THRESHOLD.read({"threshold": threshold, **options}))
        )


_THRESHOLD.describe(_TwoClasses.at_threshold)


class Binary(_TwoClasses, kind="binary"):
    """The metrics of a two-class model: the confusion-matrix family, log loss, ROC AUC and more."""


class EstimatedBinary(_OfTask, kind="estimated_binary"):
    """What a two-class model's metrics should be, from its calibrated probabilities alone.

    Each figure is named as an estimate, such as "estimated_roc_auc", and answers to "roc_auc" too.
    """

    def add(self, prediction: Any, *, weight: Any = None) -> int:
        """Adds one score or a column of them, and returns how many were accepted.

        The weight goes by name, so that a truth and a score cannot pass for a score and a weight.
        """
        columns = {"prediction": prediction}
        return add_rows(self._native, self._shape, self._spelling, columns, weight)


class BinaryWithEstimate(_TwoClasses, kind="binary_with_estimate"):
    """The metrics of Binary, each beside its estimate, as in "roc_auc" and "estimated_roc_auc".

    In a Monitor with `wait`, a prediction counts in the estimates before its label has come.
    """


class Multiclass(_Classifier, kind="multiclass"):
    """The metrics of a model with any number of classes, from predicted labels or from scores.

    For scores, pass the class of each column as `classes`, such as a model's `classes_`.
    Label images and tokens are arrays of any shape, whose elements are the rows. Their scores have
    the classes on one more axis, the last. `ignore` names the void label, and "miou" is mean IoU.
    """


class Multilabel(_WithCurves, kind="multilabel"):
    """The metrics of a model that gives each row any number of labels, and each label's figures.

    Truths and scores have a row for each example and a column for each label. `label_names` lists
    the labels, or counts them. Without it, the first truths that are added name the labels.
    Truths may be a sparse matrix, or list the names of each row's labels.
    """

    def add(
        self, truth: Any, prediction: Any, weight: Any = None, cluster: Any = _NO_CLUSTER
    ) -> int:
        """Adds one row or many, and returns how many were accepted.

        Many are 2-D arrays, sparse matrices, frames or columns of lists. The columns of a frame are
        paired with the labels by name where the names show how, and otherwise in order.
        """
        if not (self._awaits_names() and (names := names_in(truth))):
            return super().add(truth, prediction, weight, cluster)
        first = self._named(names)
        accepted = first.add(truth, prediction, weight, cluster)
        self._become(first)
        return accepted

    def merge(self, other: State) -> None:
        """Adds the rows of `other`. A state with neither labels nor rows goes with any labels."""
        if not isinstance(other, Multilabel):
            super().merge(other)
        elif self._awaits_names() and (names := other._shape.parts["truth"]):
            self._become(self._named(names) + other)
            self._inherit(other)
        elif other._awaits_names() and (names := self._shape.parts["truth"]):
            super().merge(other._named(names))
        else:
            super().merge(other)

    def _awaits_names(self) -> bool:
        if self._shape.parts["truth"]:
            return False
        # Rows may be those of another thread, which is halfway through `_become`.
        return not (self.rows or self.rejected) or "_first_named" in vars(self)

    def _named(self, names: Sequence[str]) -> "Multilabel":
        native = self._native.with_list(self._shape.truths_option, names)
        named: Multilabel = self._wrap(native, self._spelling)
        return named

    def _become(self, named: "Multilabel") -> None:
        # Of threads that come here at once, the first one's state is kept.
        kept = vars(self).setdefault("_first_named", named._native)
        if kept is not named._native:
            kept.merge(named._native)
        self._hold(kept, self._spelling)


class Quantiles(_OneModel, kind="quantiles"):
    """The pinball loss, coverage and width of a quantile forecast, and each level's figures.

    The prediction has a row for each example and a column for each of `levels`, in their order.
    """
