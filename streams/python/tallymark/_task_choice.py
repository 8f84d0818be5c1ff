"""Finds the task for some metrics and data, and the options that the data show.

It goes by what the tasks declare, and names none of them.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from . import _engine
from ._columns import as_array, as_texts, column_names, distinct, is_null, text_of
from ._engine import ColumnType
from ._images import Dimensions, dimensions, is_column
from ._lists import is_sparse
from ._shape import label_of
from ._state import State


class Column(NamedTuple):
    name: str
    type: ColumnType
    parts: str | None  # the option that lists them
    is_list: bool


class Task(NamedTuple):
    """A task whose rows are a truth and one prediction."""

    name: str
    truth: Column
    prediction: Column

    @property
    def accumulator(self) -> Any:
        return State._kinds[self.name]

    def has_option(self, name: str) -> bool:
        return name in self.accumulator._keywords.options

    def takes(self, score_kind: str, metric: str, options: Mapping[str, Any]) -> bool:
        """Whether the metric can be computed from this kind of score."""
        probe = {**options, "score_kind": score_kind}
        if self.truth.type is ColumnType.CLASS:
            probe["classes"] = None if score_kind == "label" else (0, 1)
        try:
            self.accumulator(metric, **probe)
        except ValueError:
            return False
        return True


def tasks_with(metrics: Sequence[str], wanted: str | None = None) -> list[Task]:
    """The tasks that have all these metrics, in the library's order. There is at least one."""
    if not metrics:
        raise ValueError("name at least one metric")
    each = []
    for metric in metrics:
        tasks = [
            Task(name, Column(*columns[0]), Column(*columns[1]))
            for name, predicts, columns in _engine.tasks_with(metric)
            if len(columns) == 2 and wanted in (None, name, predicts)
        ]
        if not tasks:
            where = "for one model" if wanted is None else f"in a task {wanted!r}"
            raise ValueError(
                f"there is no metric {metric!r} {where}; `tallymark metrics` lists them"
            )
        each.append(tasks)
    if shared := [task for task in each[0] if all(task in tasks for tasks in each)]:
        return shared
    owners = (
        f"{metric} is for {tasks[0].name}" for metric, tasks in zip(metrics, each, strict=True)
    )
    raise ValueError(f"no one task has all the metrics: {', '.join(owners)}")


class Values:
    """What a truth or a prediction looks like. Each fact is worked out only if it is asked for."""

    def __init__(self, values: Any, name: str) -> None:
        self.values, self.name = values, name
        self.column_names = column_names(values)

    @cached_property
    def shape(self) -> Dimensions:
        if self.column_names is not None:
            return (-1, len(self.column_names))
        shape = dimensions(self.values)
        if len(shape) == 1 and (array := as_array(self.values, self.name)).dtype.kind == "O":
            return shape + dimensions(next((row for row in array if not is_null(row)), 0))
        return shape

    @property
    def is_wide(self) -> bool:
        return not is_column(self.shape)

    @cached_property
    def _flat(self) -> Any:
        if is_sparse(self.values):
            return self.values.tocoo().data
        if isinstance(self.values, Mapping):
            return np.concatenate([as_array(part, self.name) for part in self.values.values()])
        flat = as_array(self.values, self.name).ravel()
        is_nested = flat.dtype.kind == "O" and flat.size > 0 and dimensions(flat[0])
        return np.concatenate([row for row in flat if not is_null(row)]) if is_nested else flat

    @cached_property
    def has_fractions(self) -> bool:
        flat = self._flat
        if flat.dtype.kind == "O":
            flat = np.array([value for value in flat if isinstance(value, float)])
        return flat.dtype.kind == "f" and bool(np.any(np.floor(flat) < flat))

    @cached_property
    def labels(self) -> set[str]:
        return set(as_texts(self._flat, self.name)[1]) - {""}

    def sorted_classes(self, ignore: object) -> list[Any]:
        """In the order of scikit-learn's `classes_`, which has 2 before 10."""
        return sorted(v for v in distinct(self._flat)[1] if text_of(v) not in ("", text_of(ignore)))


def _two_labels(values: Sequence[Values], options: Mapping[str, Any]) -> set[str] | None:
    """The labels, if they are among 0 and 1, or among -1 and 1."""
    if any(each.has_fractions for each in values):
        return None
    names = {name for each in values for name in each.labels} - {text_of(options.get("ignore"))}
    labels = set(map(label_of, names))
    return labels if labels <= {"0", "1"} or labels <= {"-1", "1"} else None


def _fits(task: Task, truth: Values, prediction: Values, options: Mapping[str, Any]) -> bool:
    if task.truth.is_list:  # any data could pass for lists, so they are never a guess
        return False
    if task.truth.type is ColumnType.CLASS:
        has_scores = len(prediction.shape) > len(truth.shape) or "classes" in options
        return has_scores or not (prediction.has_fractions or is_sparse(truth.values))
    if truth.is_wide != bool(task.truth.parts) or len(truth.shape) > 2:
        return False
    if task.truth.type is not ColumnType.LABEL:
        return prediction.is_wide == bool(task.prediction.parts)
    if prediction.is_wide and not truth.is_wide and prediction.shape[-1] != 2:
        return False
    are_scores = prediction.has_fractions or options.keys() & {"score_kind", "threshold"}
    return _two_labels([truth] if are_scores else [truth, prediction], options) is not None


def choose(
    tasks: Sequence[Task], truth: Values, prediction: Values, options: Mapping[str, Any]
) -> Task:
    """The first task that can take the data. If none can, its `add` will say why."""
    tasks = [task for task in tasks if all(map(task.has_option, options))] or tasks
    if len({(task.truth, task.prediction) for task in tasks}) > 1:
        fitting = [task for task in tasks if _fits(task, truth, prediction, options)]
        # Tasks that agree on what a row is also agree on the figure.
        if len({bool(task.truth.parts) for task in fitting}) > 1:
            choices = " or ".join(f"task={task.name!r}" for task in fitting)
            raise ValueError(
                "a row of the truth could be one example's labels, or a line of a label image; "
                f"pass {choices}"
            )
        if not fitting and truth.is_wide:  # it may be one-hot
            fitting = [task for task in tasks if task.truth.type is ColumnType.CLASS]
        tasks = fitting or tasks
    return tasks[0]


def check_shape(task: Task, metric: str, truth: Values, has_query: bool) -> None:
    """Refuses a truth that suggests another call, where `add` would take it or not say which."""
    if task.truth.is_list and not has_query and not truth.is_wide and len(truth.shape) < 2:
        raise ValueError(
            "flat columns need query=, the id of each row's query; for a single query, pass "
            "[truth] and [prediction]"
        )
    is_binary = task.truth.type is ColumnType.LABEL and not task.truth.parts
    if is_binary and truth.is_wide and truth.shape[1:] != (2,):  # two columns may be one-hot
        mean = f"{metric}_macro" if _engine.tasks_with(f"{metric}_macro") else "f1_macro"
        raise ValueError(
            f"{metric} is for one column of two classes, but the truth has several; flatten "
            f"masks, or choose a mean over labels or classes, such as {mean}"
        )


def could_be_multilabel(truth: Values, prediction: Values) -> bool:
    """Whether scikit-learn would take two masks for tables of labels."""
    is_table = truth.is_wide and len(truth.shape) == len(prediction.shape) == 2
    return is_table and _two_labels([truth, prediction], {}) is not None


def parts_shown(task: Task, truth: Values) -> dict[str, Any]:
    """The names of the labels or outputs, for a task that has several."""
    if task.truth.parts is None or len(truth.shape) != 2:
        return {}
    return {task.truth.parts: truth.column_names or range(truth.shape[1])}


def _classes_shown(truth: Values, prediction: Values, ignore: object) -> Sequence[Any]:
    count = prediction.shape[-1]
    if len(truth.shape) == len(prediction.shape) and truth.is_wide:  # it is one-hot
        return truth.column_names or range(count)
    shape = prediction.shape
    if shape[:-1] != truth.shape and shape[:1] + shape[2:] == truth.shape:
        return range(shape[1])  # for `add` to say that the classes go last
    classes = truth.sorted_classes(ignore)
    if len(classes) != count:
        raise ValueError(
            f"the scores' last axis has {count} classes, but the truth has {len(classes)}; "
            f"list the class of each score, as in classes=range({count})"
        )
    return classes


def completed(
    task: Task, metrics: Sequence[str], truth: Values, prediction: Values, given: Mapping[str, Any]
) -> dict[str, Any]:
    """The given options, and those that follow from the data without a guess."""
    options = parts_shown(task, truth) | dict(given)
    if task.truth.type is ColumnType.CLASS and "classes" not in options:
        has_scores = prediction.is_wide and (
            len(prediction.shape) > len(truth.shape)
            or not truth.is_wide
            or prediction.has_fractions
        )
        if has_scores:
            options["classes"] = _classes_shown(truth, prediction, options.get("ignore"))
        elif prediction.has_fractions:
            raise ValueError(
                "prediction must hold classes, or a score for each class, but has one column of "
                "fractions"
            )
    is_binary = task.truth.type is ColumnType.LABEL
    if is_binary and "positive" not in options and "-1" in (_two_labels([truth], options) or ()):
        options["positive"] = 1
    if not task.has_option("score_kind") or options.keys() & {"score_kind", "threshold", "clip"}:
        return options
    of_labels = [task.takes("label", metric, options) for metric in metrics]
    if all(of_labels) and "positive" in options and not prediction.has_fractions:
        # Beside a truth of "spam", a prediction of 1 can only be a probability.
        if prediction.labels & truth.labels or _two_labels([prediction], options) is None:
            options["score_kind"] = "label"
    elif not any(of_labels) and (is_binary or "classes" in options):
        # Only the order of the scores matters to such metrics, so any range will do.
        is_pair = prediction.is_wide and not task.prediction.parts and is_binary
        if not is_pair and all(task.takes("raw", metric, options) for metric in metrics):
            options["score_kind"] = "raw"
    return options
