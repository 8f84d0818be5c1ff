"""The three kinds of bins on hard scores: their error, their speed and their memory."""

import ctypes
import statistics
import time
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import sklearn
import sklearn.metrics as sk
import tallymark
from hard_scores import SHAPES, Floats, draw
from timing import print_head, print_row, rounded

ROWS = 1_000_000
REFERENCE_ROWS = 50_000
AREA = ["roc_auc", "roc_auc_low", "roc_auc_high"]


class _Heap(ctypes.Structure):
    _fields_ = (("counts", ctypes.c_size_t * 10),)


def heap_in_use() -> int:
    """The hblkhd and uordblks of glibc's mallinfo2."""
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = _Heap
    counts = mallinfo2().counts
    return int(counts[4] + counts[7])


def kinds(shape: str) -> dict[str, tallymark.Binary]:
    return {
        "default": tallymark.Binary(AREA),
        "fitted": tallymark.Binary(AREA, bins_from=draw(shape, REFERENCE_ROWS, seed=1)[1]),
        "exact": tallymark.Binary(AREA, bins="exact"),
    }


def filled(like: tallymark.Binary, y: Floats, p: Floats) -> tallymark.Binary:
    state = like.empty()
    state.add(y, p)
    return state


def area(like: tallymark.Binary, y: Floats, p: Floats) -> list[float]:
    return [float(value or 0) for value in filled(like, y, p).compute().values()]


def errors() -> None:
    print_head("Scores", "Default: error", "Bounds", "Fitted: error", "Bounds", "Exact: error")
    for shape in SHAPES:
        for drift in (0, 0.5):
            y, p = draw(shape, ROWS, seed=2, drift=drift)
            truth = sk.roc_auc_score(y, p)
            cells = []
            for like in kinds(shape).values():
                value, low, high = area(like, y, p)
                cells += [f"{abs(value - truth):.1e}", f"±{(high - low) / 2:.1e}"]
            print_row(shape.title() + ", drifted" * bool(drift), *cells[:-1])


def median_times(sides: list[Callable[[], object]], rounds: int) -> list[float]:
    """Processor time, over interleaved rounds."""
    times: list[list[float]] = [[] for _ in sides]
    for _ in range(rounds):
        for side, own in zip(sides, times, strict=True):
            start = time.process_time()
            side()
            own.append(time.process_time() - start)
    return [statistics.median(own) for own in times]


def speeds() -> None:
    print_head(
        "Scores", "Default, ns/row", "Fitted", "Exact", "scikit-learn", "Speed ratio of exact"
    )
    for shape, rows in [*((shape, ROWS) for shape in SHAPES), ("smooth", 10 * ROWS)]:
        y, p = draw(shape, rows, seed=2)
        sides: list[Callable[[], object]] = [partial(area, k, y, p) for k in kinds(shape).values()]
        sides.append(partial(sk.roc_auc_score, y.astype(bool), p))
        times = [seconds * 1e9 / rows for seconds in median_times(sides, 5 if rows == ROWS else 3)]
        name = shape.title() + f", {rows:,} rows" * (rows != ROWS)
        print_row(name, *map(rounded, times), f"{times[3] / times[2]:.3g}")


def memory() -> None:
    print_head(
        "Scores",
        "Default, KB",
        "Fitted, KB",
        "Exact, bytes per distinct score",
        "The same, serialized",
    )
    for shape in SHAPES:
        y, p = draw(shape, ROWS, seed=2)
        used, distinct = {}, len(np.unique(p))
        for kind, like in kinds(shape).items():
            saved = like.to_bytes()
            del like
            before = heap_in_use()
            state = tallymark.from_bytes(saved)
            state.add(y, p)
            used[kind] = heap_in_use() - before
            size = len(state.to_bytes())
            del state
        sizes = [used["default"] / 1000, used["fitted"] / 1000, used["exact"] / distinct]
        print_row(shape.title(), *map(rounded, [*sizes, size / distinct]))


def main() -> None:
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", tallymark.RowsWarning)
        errors()
        speeds()
        memory()


if __name__ == "__main__":
    main()
