"""Label images against numpy.bincount, from the arrays to the confusion matrix."""

import itertools
import math
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import tallymark
from timing import print_head, print_row, rounded

SHAPE = (32, 512, 512)  # as many pixels as the other benchmarks have rows
ROUNDS = 5
# NumPy is given each of these sizes of chunk, and its best time counts.
CHUNKS = (1 << 14, 1 << 16, 1 << 18, math.prod(SHAPE))
VOID = {"uint8": 255, "int64": -100}


def images(kind: str, classes: int, dtype: str, ignores: bool) -> tuple[Any, Any]:
    """Noisy images are random. The others are squares, predicted 3 pixels off or with 20% noise."""
    random = np.random.default_rng(0)
    side = 1 if kind == "noisy" else 32
    coarse = (SHAPE[0], SHAPE[1] // side, SHAPE[2] // side)

    def enlarged(array: Any) -> Any:
        return array.repeat(side, axis=1).repeat(side, axis=2)

    truth = enlarged(random.integers(0, classes, coarse))
    prediction = np.roll(truth, (3, 3), axis=(1, 2))
    if kind == "speckled":
        prediction = np.where(random.random(SHAPE) < 0.2, random.integers(0, classes, SHAPE), truth)
    if ignores:
        truth = np.where(enlarged(random.random(coarse) < 0.1), VOID[dtype], truth)
    return truth.astype(dtype), prediction.astype(dtype)


def by_numpy(truth: Any, prediction: Any, classes: int, ignores: bool, chunk: int) -> Any:
    """It checks no range, and counts ignored pixels in a line of their own, which beats a mask."""
    truth, prediction = truth.ravel(), prediction.ravel()
    is_small = truth.dtype == np.uint8
    total = np.zeros((256 if is_small and ignores else classes + 1) * classes, np.int64)
    room: Any = np.empty(chunk, np.uint16 if is_small else np.int64)
    for start in range(0, truth.size, chunk):
        part = truth[start : start + chunk]
        if ignores and not is_small:
            part = np.minimum(part.view(np.uint64), classes, out=room.view(np.uint64)).view(
                np.int64
            )
        np.multiply(part, classes, out=room, dtype=room.dtype)
        room += prediction[start : start + chunk]
        counts = np.bincount(room)
        total[: counts.size] += counts
    return total.reshape(-1, classes)[:classes]


def by_tallymark(truth: Any, prediction: Any, ignore: int | None) -> tallymark.Multiclass:
    state = tallymark.Multiclass("miou", ignore=ignore)
    state.add(truth, prediction)
    return state


def nanoseconds(sides: list[Callable[[], object]]) -> list[float]:
    """Each side's least processor time for a pixel, over interleaved rounds."""
    best = [math.inf] * len(sides)
    for _, (place, side) in itertools.product(range(ROUNDS), enumerate(sides)):
        start = time.thread_time()
        side()
        best[place] = min(best[place], time.thread_time() - start)
    return [seconds * 1e9 / math.prod(SHAPE) for seconds in best]


def cells(kind: str, classes: int, dtype: str, ignores: bool) -> list[str]:
    pair = images(kind, classes, dtype, ignores)
    ours = partial(by_tallymark, *pair, VOID[dtype] if ignores else None)
    theirs = [partial(by_numpy, *pair, classes, ignores, chunk) for chunk in CHUNKS]
    matrix = {(str(t), str(p)): n for (t, p), n in np.ndenumerate(theirs[0]()) if n}
    if ours().compute().confusion != matrix:
        sys.exit(f"the confusion matrices of {kind} {dtype} images differ")
    own, *others = nanoseconds([ours, *theirs])
    return [f"{own:.2f}", rounded(min(others)), f"{min(others) / own:.1f}"]


def main() -> None:
    heads = ("ns/pixel", "`bincount`", "Speed ratio")
    print_head("Label images", *heads, "With `ignore`", *heads[1:])
    for dtype, kind, classes in itertools.product(VOID, ("noisy", "blocky", "speckled"), (21, 150)):
        both = (cell for ignores in (False, True) for cell in cells(kind, classes, dtype, ignores))
        print_row(f"`{dtype}`, {kind}, {classes} classes", *both)


if __name__ == "__main__":
    main()
