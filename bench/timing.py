"""Times sides that do the same work, and sees that they agree."""

import math
import statistics
import sys
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

Figures = Mapping[str, float | None]


class Timed(NamedTuple):
    seconds: float
    figures: Figures


def race(sides: Mapping[str, Callable[[], Figures]], rounds: int) -> dict[str, Timed]:
    """Each side's median over interleaved rounds, which passes over a slow first one."""
    times: dict[str, list[float]] = {name: [] for name in sides}
    figures = {}
    for _ in range(rounds):
        for name, side in sides.items():
            start = time.perf_counter()
            figures[name] = side()
            times[name].append(time.perf_counter() - start)
    return {name: Timed(statistics.median(times[name]), figures[name]) for name in sides}


def check(ours: Figures, peer: str, theirs: Figures, auc_tolerance: float = 1e-4) -> None:
    """A ratio means nothing unless both sides compute the same figures."""
    for name, value in theirs.items():
        own = ours[name]
        tolerance = auc_tolerance if name == "roc_auc" else 1e-6 if name == "f1" else 1e-9
        if own is None or value is None or not math.isclose(own, value, rel_tol=tolerance):
            sys.exit(f"{name} is {own}, but {value} for {peer}")


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")
