"""Selects a job's columns from a Spark frame, and says which class each score of a vector has."""

from collections.abc import Sequence
from typing import Any

from pyspark.sql import Column, DataFrame, functions
from pyspark.sql.types import NumericType

from ._job import Job
from ._paths import Path
from ._shape import label_of
from ._state import Accumulator
from ._warnings import warn_of_rows


def _column(name: str) -> Column:
    return functions.col(f"`{name.replace('`', '``')}`")


def _is_vector(kind: Any) -> bool:
    return bool(kind.simpleString() == "vector")


def _as_array(vector: Column) -> Column:
    from pyspark.ml.functions import vector_to_array

    return functions.when(vector.isNotNull(), vector_to_array(vector))


def _follow(frame: DataFrame, path: Path) -> Column:
    column = _column(path.column)
    for step in path.steps:
        kind = frame.select(column).schema[0].dataType
        if isinstance(step, int) and (_is_vector(kind) or kind.typeName() == "array"):
            column = functions.get(_as_array(column) if _is_vector(kind) else column, step)
        elif step in getattr(kind, "names", ()):
            column = column.getField(step)
        else:
            raise ValueError(
                f"there is no column {path.name!r}: {kind.simpleString()} has no {step!r}"
            )
    return column.alias(path.name)


def _indexed(field: Any) -> list[str]:
    """The label of each index, if StringIndexer made the column."""
    labels = field.metadata.get("ml_attr", {}).get("vals", [])
    return [label for label in labels if label != "__unknown"]


def _label_at(index: str, labels: Sequence[str]) -> Column:
    return functions.get(functions.array(*map(functions.lit, labels)), _column(index).cast("int"))


def _name_of(label: str) -> str:
    """StringIndexer writes the double 1 as "1.0"."""
    return label.removesuffix(".0") if label.removesuffix(".0").lstrip("-").isdigit() else label


def _order_of_labels(frame: DataFrame, truth: Path, classes: int) -> list[str]:
    """The labels by index, if another column of the frame is the truth's index."""
    value = _follow(frame, truth)
    is_number = isinstance(frame.select(value).schema[0].dataType, NumericType)
    orders = set()
    for field in frame.schema:
        if len(labels := _indexed(field)) == classes and isinstance(field.dataType, NumericType):
            # Nothing records which column an indexer read, and features are indexed too.
            differs = value.cast("string") != _label_at(field.name, labels)
            if frame.where(differs).select(functions.lit(1)).isEmpty():
                orders.add(tuple(map(_name_of, labels) if is_number else labels))
    if len(orders) > 1:
        raise ValueError(
            f"the frame has indexes of {truth.name!r} in several orders, {sorted(orders)}; "
            "drop those that the model was not trained on"
        )
    return list(orders.pop()) if orders else []


def _order_of_vectors(
    frame: DataFrame, truth: Path, like: Accumulator
) -> tuple[list[str], list[str] | None]:
    """The class of each place in a vector, and the labels to put for the truth's indexes."""
    given = list(like._spelling.score_order or like._shape.classes)
    places = [str(place) for place in range(len(given) or 2)]
    wanted = set(given) or {label_of(like._spelling.positive or "1")}

    def has_classes(order: list[str]) -> bool:
        return wanted <= set(order if given else map(label_of, order))

    if not truth.steps and (labels := _indexed(frame.schema[truth.column])):
        for order in (places, labels, [_name_of(label) for label in labels]):
            if has_classes(order):
                return order, None if order is places else order
        raise ValueError(f"{truth.name!r} is an index of {labels}, which are not {sorted(wanted)}")
    if order := _order_of_labels(frame, truth, len(places)):
        if not has_classes(order):
            raise ValueError(f"the vectors score {order}, which are not {sorted(wanted)}")
        return order, None
    if not given and not has_classes(places):
        raise ValueError(
            "the prediction is a vector, so positive= must be its place, 0 or 1, "
            "unless the frame has the column that StringIndexer made of the labels"
        )
    order = places if has_classes(places) else given
    if given and given != places:
        if like._spelling.score_order is None and order is not places:
            raise ValueError(
                "bytes do not keep the order of the classes; use Multiclass(classes=...)"
            )
        warn_of_rows(
            f"the scores in a vector were taken to be in the order {order}; to have the order "
            "read from the frame, keep the column that StringIndexer made of the labels"
        )
    return order, None


def select(frame: DataFrame, job: Job, like: Accumulator, truth: str | None) -> DataFrame:
    """The job's columns, in its order. A vector's scores are in the order of the label's index."""
    paths = {path.name: path for path in job.paths(frame.columns)}
    columns = {name: _follow(frame, path) for name, path in paths.items()}
    vectors = [f.name for f in frame.select(*columns.values()).schema if _is_vector(f.dataType)]
    columns |= {name: _as_array(columns[name]) for name in vectors}
    is_binary = like._shape.is_binary
    if vectors and truth not in vectors and (is_binary or like._shape.classes):
        order, labels = (
            _order_of_vectors(frame, paths[truth], like) if truth else (["0", "1"], None)
        )
        if truth and labels:
            columns[truth] = _label_at(truth, labels)
        if is_binary:
            places = [[*map(label_of, order)].index(label_of(like._spelling.positive or "1"))]
        else:
            places = [*map(order.index, like._shape.classes)]
        for name in vectors:
            scores, size = columns[name], 2 if is_binary else len(places)
            refusal = functions.raise_error(f"a vector in {name} does not have {size} scores")
            named = [scores[at].alias(order[at]) for at in places]
            columns[name] = functions.when(
                scores.isNotNull() & (functions.size(scores) != size), refusal
            ).otherwise(scores[places[0]] if is_binary else functions.struct(*named))
    # They are numbered, since mapInArrow takes no name with a dot.
    return frame.select(*(column.alias(f"_{at}") for at, column in enumerate(columns.values())))
