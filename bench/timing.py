"""Times sides that do the same work, and sees that they agree."""

import math
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

Figures = Mapping[str, float | None]


class Later(Mapping[str, float | None]):
    """Figures that are picked out of a larger result only after the clock has stopped."""

    def __init__(self, pick: Callable[[], Figures]) -> None:
        self._pick = cache(pick)

    def __getitem__(self, name: str) -> float | None:
        return self._pick()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._pick())

    def __len__(self) -> int:
        return len(self._pick())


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


def check(
    ours: Figures, peer: str, theirs: Figures, auc_tolerance: float = 1e-4, tolerance: float = 1e-9
) -> None:
    """A ratio means nothing unless both sides compute the same figures."""
    for name, value in theirs.items():
        own = ours[name]
        allowed = auc_tolerance if name == "roc_auc" else 1e-6 if name == "f1" else tolerance
        if own is None or value is None or not math.isclose(own, value, rel_tol=allowed):
            sys.exit(f"{name} is {own}, but {value} for {peer}")


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def print_ratio(work: str, ours: float, peer: str, theirs: float) -> None:
    """Times are in nanoseconds a row."""
    print_row(work, rounded(ours), peer, rounded(theirs), f"{theirs / ours:.3g}")


def compare(
    work: str,
    ours: Callable[[], Figures],
    others: Mapping[str, Callable[[], Figures]],
    rows: int,
    rounds: int = 5,
    tolerance: float = 1e-9,
) -> None:
    """Prints a line for each peer, the fastest first."""
    results = race({"": ours, **others}, rounds)
    own = results.pop("")
    for peer, theirs in sorted(results.items(), key=lambda item: item[1].seconds):
        check(own.figures, peer, theirs.figures, auc_tolerance=1e-3, tolerance=tolerance)
        print_ratio(work, own.seconds * 1e9 / rows, peer, theirs.seconds * 1e9 / rows)
        work = ""
