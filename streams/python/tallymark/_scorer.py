"""Metrics for scikit-learn's model selection. It imports scikit-learn only to route metadata."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ._columns import as_array, text_of
from ._engine import ColumnType
from ._options import names_of
from ._score import Figure, figures, only
from ._shape import label_of
from ._task_choice import Task, Values, parts_shown, tasks_with
from ._warnings import warn_of_rows

_NEGATED = "neg_"
_SCORE_KINDS = {"predict": "label", "predict_proba": "probability", "decision_function": "raw"}


def _fits(task: Task, classes: Any, truth: Values) -> bool:
    """Whether a task is that of an estimator with these `classes_`."""
    if task.truth.is_list:
        return False
    if task.truth.type is ColumnType.CLASS:
        return not truth.is_wide
    if truth.is_wide != bool(task.truth.parts):
        return False
    return task.truth.type is not ColumnType.LABEL or truth.is_wide or len(classes) == 2


def _method(task: Task, metric: str, options: Mapping[str, Any], estimator: Any) -> str:
    """The estimator's method that gives what the metric needs, as scikit-learn would choose it."""
    if not task.has_option("score_kind"):
        return "predict"
    if "threshold" not in options and task.takes("label", metric, options):
        return "predict"
    methods = ["predict_proba"]
    if "threshold" not in options and task.takes("raw", metric, options):
        methods.insert(task.truth.type is ColumnType.CLASS, "decision_function")
    for method in methods:
        if hasattr(estimator, method):
            return method
    raise ValueError(f"{metric} needs {' or '.join(methods)}, which the estimator lacks")


def _positive_place(classes: Sequence[Any], positive: object) -> int:
    labels = [label_of(text_of(name)) for name in classes]
    if positive is None:
        return labels.index("1") if "1" in labels else len(labels) - 1
    if label_of(text_of(positive)) not in labels:
        raise ValueError(f"positive={positive!r} is not among the estimator's classes, {labels}")
    return labels.index(label_of(text_of(positive)))


def _read(
    task: Task, method: str, response: Any, classes: Any, given: Mapping[str, Any]
) -> tuple[Any, dict[str, Any]]:
    """A method's response as the task's prediction, and the options that say how to read it."""
    options = dict(given)
    if task.has_option("score_kind"):
        options["score_kind"] = _SCORE_KINDS[method]
    if task.truth.type is ColumnType.LABEL and task.truth.parts:
        if method != "predict" and isinstance(response, list):  # a table for each label
            places = (_positive_place(each, None) for each in classes)
            response = np.stack([p[:, k] for p, k in zip(response, places, strict=True)], axis=1)
    elif task.truth.type is ColumnType.LABEL:
        if len(classes) != 2 and (method == "decision_function" or "positive" not in options):
            raise ValueError(
                f"the metric is for two classes, but the estimator has {len(classes)}; "
                "choose a mean over classes, such as f1_macro or roc_auc_macro"
            )
        place = _positive_place(classes, options.get("positive"))
        options["positive"] = classes[place]
        if method == "predict_proba":
            response = as_array(response, method)[:, place]
        elif method == "decision_function" and place == 0:
            response = -as_array(response, method)
    elif task.truth.type is ColumnType.CLASS and method != "predict":
        options["classes"] = classes
        if (response := as_array(response, method)).ndim == 1:
            response = np.stack([-response, response], axis=1)
    return response, options


def _signed(name: str, figure: Figure, is_negated: bool) -> tuple[str, float]:
    """scikit-learn maximizes, and so a loss is negated, and named as its own losses are."""
    if figure.why_undefined:
        warn_of_rows(figure.why_undefined)
    if figure.better in ("lower", "near_zero"):
        loss = abs(figure.value) if figure.better == "near_zero" else figure.value
        return _NEGATED + name, -loss
    if is_negated:
        raise ValueError(f"{name} is not a loss, and so there is no {_NEGATED}{name}")
    return name, figure.value


class Scorer:
    """What `scorer` returns. scikit-learn calls it with an estimator, inputs and their truths."""

    def __init__(
        self, metrics: str | Iterable[str], task: str | None, options: Mapping[str, Any]
    ) -> None:
        self._is_single = isinstance(metrics, str)
        self._names = names_of(metrics, "metrics")
        self._task = task
        self._options = {name: value for name, value in options.items() if value is not None}
        self._requests: dict[str, bool | str | None] = {"sample_weight": None}
        # A mistake would otherwise show only as a NaN for every fold.
        if not self._names:
            raise ValueError("name at least one metric")
        tasks = [t for name in self._names for t in tasks_with([name.removeprefix(_NEGATED)], task)]
        for option in self._options:
            if option in ("score_kind", "classes"):
                raise TypeError(f"a scorer takes no {option}=, since the estimator shows it")
            if not any(each.has_option(option) for each in tasks):
                raise TypeError(f"unexpected keyword argument {option!r} for these metrics")

    def __call__(
        self, estimator: Any, inputs: Any, truth: Any, sample_weight: Any = None, query: Any = None
    ) -> Any:
        classes, values = getattr(estimator, "classes_", None), Values(truth, "truth")
        if classes is None and any(self._needs_classes(name) for name in self._names):
            classes = values.sorted_classes(self._options.get("ignore"))
        passes: dict[tuple[Task, str], list[str]] = defaultdict(list)
        for name in self._names:
            metric = name.removeprefix(_NEGATED)
            task = self._task_of(metric, classes, values, query is not None)
            passes[task, _method(task, metric, self._options_of(task, values), estimator)].append(
                metric
            )
        responses = {
            method: getattr(estimator, method)(inputs) for method in {m for _, m in passes}
        }
        scores: dict[str, float] = {}
        for (task, method), metrics in passes.items():
            given = self._options_of(task, values)
            prediction, options = _read(task, method, responses[method], classes, given)
            columns = {"weight": sample_weight, "query": query if task.truth.is_list else None}
            if task.truth.is_list and query is None and not values.is_wide:
                raise ValueError("a ranking metric needs query ids; see set_score_request")
            found = figures(task, metrics, options, truth, prediction, **columns)
            scores.update(_signed(k, v, _NEGATED + k in self._names) for k, v in found.items())
        return only(scores, self._names[0]) if self._is_single else scores

    def _needs_classes(self, name: str) -> bool:
        first = tasks_with([name.removeprefix(_NEGATED)], self._task)[0]
        return first.truth.type in (ColumnType.LABEL, ColumnType.CLASS)

    def _task_of(self, metric: str, classes: Any, truth: Values, has_queries: bool) -> Task:
        tasks = tasks_with([metric], self._task)
        tasks = [task for task in tasks if task.truth.is_list and has_queries] or tasks
        # An option such as `levels` or `k` tells between those that fit equally.
        return max(
            tasks,
            key=lambda task: (
                _fits(task, classes, truth),
                sum(map(task.has_option, self._options)),
            ),
        )

    def _options_of(self, task: Task, truth: Values) -> dict[str, Any]:
        own = {name: value for name, value in self._options.items() if task.has_option(name)}
        return parts_shown(task, truth) | own

    def set_score_request(
        self, *, sample_weight: bool | str | None = None, query: bool | str | None = None
    ) -> "Scorer":
        """Asks scikit-learn's metadata routing for weights or query ids, and returns the scorer."""
        self._requests = {"sample_weight": sample_weight} | ({"query": query} if query else {})
        return self

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=repr(self))
        for name, alias in self._requests.items():
            request.score.add_request(param=name, alias=alias)
        return request

    def _accept_sample_weight(self) -> bool:
        """A search asks this before it passes on the weights that it was fitted with."""
        return True

    def __repr__(self) -> str:
        options = {"task": self._task, **self._options} if self._task else self._options
        shown = [repr(self._names[0] if self._is_single else self._names)]
        return f"scorer({', '.join(shown + [f'{k}={v!r}' for k, v in options.items()])})"


def scorer(metrics: str | Iterable[str], *, task: str | None = None, **options: Any) -> Scorer:
    """Makes the `scoring=` argument of scikit-learn's `cross_validate` and `GridSearchCV`.

    With a list of metrics it gives a dict, and calls each method of the estimator at most once.
    Greater is always better, so a loss is negated, and its key is named as in "neg_log_loss". An
    undefined metric is NaN, with a RowsWarning.

    Args:
        options: Those of the task's accumulator. Unless `positive` names the positive class, it is
            1 if the estimator has that class, and otherwise the last of its two `classes_`. With
            `threshold`, labels come from `predict_proba` and not from `predict`.
    """
    return Scorer(metrics, task, options)
