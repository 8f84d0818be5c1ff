"""Classes in arrays of any shape, such as label images and batches of tokens.

Each element is a row, so these functions only flatten the arrays, once their shapes agree.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._columns import Array, Texts, as_array, as_numbers, as_texts, column_names, is_tensor

Dimensions = tuple[int, ...]


def dimensions(values: Any) -> Dimensions:
    """The shape of an array, or of nested lists going by their first entries. A frame has none."""
    if isinstance(values, list | tuple):
        return (len(values), *(dimensions(values[0]) if values else ()))
    if isinstance(values, str | int | float) or column_names(values) is not None:
        return ()
    if hasattr(values, "shape"):
        return tuple(values.shape)
    return tuple(getattr(values, "__array_interface__", {}).get("shape", ()))  # as Pillow's have


def is_column(shape: Dimensions) -> bool:
    return len(shape) < 2 or shape[1:] == (1,)


def as_classes(values: Any, name: str) -> Array | Texts:
    """A column of classes. The engine takes integers as they are, which is fastest."""
    dtype = getattr(values, "dtype", None)
    is_whole = isinstance(dtype, np.dtype) and dtype.kind in "iub"
    if (is_whole or is_tensor(values)) and (array := as_array(values, name)).ndim == 1:
        if array.dtype.kind in "iu":
            return as_numbers(array, name)
        if array.dtype.kind == "b":
            return array.astype(np.int32), ["false", "true"]
    return as_texts(values, name)


def _is_one_hot(array: Array, axis: int) -> bool:
    if array.dtype.kind not in "iubf" or array.size == 0 or array.shape[axis] < 2:
        return False
    # The first line along the axis settles it for nearly any image.
    line = array[tuple(slice(None) if place == axis else 0 for place in range(array.ndim))]
    if np.count_nonzero(line) != 1:
        return False
    return bool(((array == 1).sum(axis) == 1).all() and ((array == 0) | (array == 1)).all())


def without_fractions(array: Array, name: str) -> Array:
    """A mask is often kept as floats, and so are scores, which must not pass for classes."""
    if array.dtype.kind != "f":
        return array
    if np.any(is_fraction := np.floor(array) < array):
        raise ValueError(
            f"{name} must hold classes, but has the fraction {array[is_fraction][0]}; for scores, "
            "make the accumulator with classes=, or pass the class of the highest score"
        )
    return array.astype(np.int64) if np.all(np.abs(array) < np.float64(2**53)) else array


def _labels(truth: Array, prediction: Array) -> tuple[Array, Array]:
    if truth.shape != prediction.shape:
        hint = ""
        if prediction.ndim == truth.ndim + 1:
            hint = "; scores need classes="
        elif truth.ndim == prediction.ndim + 1:
            hint = "; a one-hot truth needs classes="
        raise ValueError(
            f"truth has the shape {truth.shape}, but prediction has {prediction.shape}"
            + hint * (truth.squeeze().shape != prediction.squeeze().shape)
        )
    for axis in {1, truth.ndim - 1}:
        if _is_one_hot(truth, axis) and _is_one_hot(prediction, axis):
            raise ValueError(
                f"truth and prediction look one-hot along axis {axis}, and a one-hot truth needs "
                "classes=; if each element is a class of its own row, flatten both arrays"
            )
    truth, prediction = (
        without_fractions(truth.ravel(), "truth"),
        without_fractions(prediction.ravel(), "prediction"),
    )
    return numbered_alike(truth, prediction)


def numbered_alike(truth: Array, prediction: Array) -> tuple[Array, Array]:
    """Beside numbers, False and True are the classes 0 and 1."""
    if truth.dtype.kind == "b" and prediction.dtype.kind in "iuf":
        return truth.astype(np.uint8), prediction
    if prediction.dtype.kind == "b" and truth.dtype.kind in "iuf":
        return truth, prediction.astype(np.uint8)
    return truth, prediction


def _scores(truth: Array, scores: Array, classes: tuple[str, ...]) -> tuple[Array, Array]:
    count = len(classes)
    if scores.shape == (*truth.shape, count):
        if truth.dtype.kind == "b" and "true" not in classes:
            truth = truth.astype(np.uint8)
        return without_fractions(truth.ravel(), "truth"), scores.reshape(-1, count)
    if scores.shape == truth.shape and scores.shape[-1] == count and scores.dtype.kind == "f":
        return truth.reshape(-1, count), scores.reshape(-1, count)  # a one-hot truth
    hint = ""
    if scores.shape[1] == count and (
        scores.shape[2:] == truth.shape[1:] or scores.shape == truth.shape
    ):
        hint = "; move the classes to the last axis, as scores.movedim(1, -1) does in PyTorch"
    elif scores.shape == truth.shape:
        hint = "; for predicted labels, make the accumulator without classes="
    raise ValueError(
        f"truth has the shape {truth.shape}, so the scores of {count} classes must have the shape "
        f"{(*truth.shape, count)}, but they have {scores.shape}{hint}"
    )


def flattened(
    columns: Mapping[str, Any], classes: tuple[str, ...]
) -> tuple[Mapping[str, Any], Dimensions]:
    """A multiclass task's columns with a row for each element, and the shape that those had.

    Plain columns, and a one-hot truth beside a table of scores, come back as they are, with ().
    """
    of_truth, of_prediction = dimensions(columns["truth"]), dimensions(columns["prediction"])
    if not classes:
        if is_column(of_truth) and len(of_prediction) < 3:
            return columns, ()
    elif len(of_prediction) < 3:
        could_be_scores = of_prediction[-1:] == (len(classes),)
        if could_be_scores or is_column(of_truth) or of_truth != of_prediction:
            return columns, ()
    truth, prediction = (as_array(columns[name], name) for name in ("truth", "prediction"))
    image = prediction.shape[:-1] if classes else truth.shape
    flat = _scores(truth, prediction, classes) if classes else _labels(truth, prediction)
    others = {
        name: for_elements(values, name, image)
        for name, values in columns.items()
        if name not in ("truth", "prediction")
    }
    return {"truth": flat[0], "prediction": flat[1], **others}, image


def for_elements(values: Any, name: str, image: Dimensions) -> Any:
    """Weights, keys or the like for such rows, with one for each element or for each image."""
    if not image or len(dimensions(values)) < 2:
        return values
    array = as_array(values, name)
    if array.ndim != len(image) or any(
        size not in (1, wanted) for size, wanted in zip(array.shape, image, strict=True)
    ):
        raise ValueError(f"truth has the shape {image}, but {name} has {array.shape}")
    is_for_each_image = array.size == len(array)
    return np.broadcast_to(
        array, (image[0], *array.shape[1:]) if is_for_each_image else image
    ).ravel()
