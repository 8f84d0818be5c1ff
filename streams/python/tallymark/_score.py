"""A metric in one call."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, overload

from ._columns import as_array
from ._engine import ColumnType
from ._images import numbered_alike
from ._options import names_of
from ._results import Report
from ._task_choice import (
    Task,
    Values,
    check_shape,
    choose,
    completed,
    could_be_multilabel,
    tasks_with,
)
from ._warnings import warn_of_rows


class Figure(NamedTuple):
    value: float
    better: str  # "higher", "lower", "near_zero" or "neither"
    why_undefined: str | None


def figures(
    task: Task,
    metrics: Sequence[str],
    options: Mapping[str, Any],
    truth: Any,
    prediction: Any,
    **columns: Any,
) -> dict[str, Figure]:
    """One pass over rows that must all be valid. A name that stands for several gives them all."""
    if task.has_option("bins") and "bins_from" not in options:
        options = {"bins": "exact", **options}  # the rows are in memory, so there is room
    state = task.accumulator(metrics, **options)
    blank = state.empty()
    dtypes = {str(getattr(column, "dtype", "")) for column in (truth, prediction)}
    if task.truth.type is ColumnType.CLASS and dtypes & {"bool", "torch.bool"}:
        truth, prediction = numbered_alike(
            as_array(truth, "truth"), as_array(prediction, "prediction")
        )
    state.add(truth, prediction, **{k: v for k, v in columns.items() if v is not None})
    result, messages = state._native.compute(state._hints())
    if rejected := state.rejected:
        counts = ", ".join(f"{count:,} {reason}" for reason, count in rejected.items())
        raise ValueError("; ".join([f"some rows cannot be scored: {counts}", *messages]))
    warn_of_rows(*messages)
    report, found = Report(result), {}
    for metric in metrics:
        directions = blank.narrow(metric)._native.directions()
        if (own := report._aliases.get(metric)) is not None:
            directions = {own: directions[own]}
        for name, better in directions.items():
            if name.startswith(f"{metric}_at_") and "k" not in options:
                warn_of_rows(
                    f"{metric} is {name}, and not of the whole list; name a k, as {name} does"
                )
            value, note = report[name], report.notes.get(name, "")
            if value is not None and note:
                warn_of_rows(f"{name}: {note}")
            found[metric if len(directions) == 1 else name] = (
                Figure(math.nan, better, f"{name} is undefined: {note}")
                if value is None
                else Figure(value, better, None)
            )
    return found


def only(found: Mapping[str, float], metric: str) -> float:
    if len(found) > 1:
        raise ValueError(
            f"{metric} stands for {', '.join(found)}; name one of them, or pass [{metric!r}]"
        )
    return next(iter(found.values()))


@overload
def score(
    metrics: str, truth: Any, prediction: Any, weight: Any = None, **options: Any
) -> float: ...
@overload
def score(
    metrics: Iterable[str], truth: Any, prediction: Any, weight: Any = None, **options: Any
) -> dict[str, float]: ...
def score(
    metrics: str | Iterable[str],
    truth: Any,
    prediction: Any,
    weight: Any = None,
    *,
    task: str | None = None,
    query: Any = None,
    **options: Any,
) -> float | dict[str, float]:
    """Computes one metric as a float, or a list of them as a dict, from rows that are in memory.

    >>> score("roc_auc", [0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    0.75

    Areas and quantiles are exact. It raises ValueError if a row is invalid or a metric is
    undefined, and gives a RowsWarning if a metric leaves rows out.

    Args:
        truth, prediction, weight: As the `add` of the task's accumulator takes them.
        task: Needed only if the metrics and the data fit several tasks, which the error then lists.
        query: For a ranking metric over flat rows, the id of each row's query.
        options: Those of the task's accumulator, such as `threshold`, `positive` or `ignore`.
    """
    names = names_of(metrics, "metrics")
    options = {name: value for name, value in options.items() if value is not None}
    if weight is None:
        weight = options.pop("sample_weight", None)  # as scikit-learn calls it
    values = Values(truth, "truth"), Values(prediction, "prediction")
    tasks = [each for each in tasks_with(names, task) if query is None or each.truth.is_list]
    if not tasks:
        raise TypeError("query= is only for ranking metrics")
    if "average" in options:
        raise TypeError("average= is part of a metric's name here, as in f1_macro or f1_micro")
    chosen = choose(tasks, *values, options)
    check_shape(chosen, names[0], values[0], query is not None)
    if task is None and chosen.truth.type is ColumnType.CLASS and could_be_multilabel(*values):
        warn_of_rows(
            f"each element is scored as a pixel; pass task={chosen.name!r} if that is meant, or "
            "choose a multilabel metric, such as subset_accuracy"
        )
    options = completed(chosen, names, *values, options)
    found = figures(chosen, names, options, truth, prediction, weight=weight, query=query)
    for figure in found.values():
        if figure.why_undefined:
            raise ValueError(figure.why_undefined)
    plain = {name: figure.value for name, figure in found.items()}
    return only(plain, metrics) if isinstance(metrics, str) else plain
