"""What a Monitor's calls cost a request, against prometheus_client's Histogram, in one run.

The times are CPU time. That of the calling thread is what a request pays. That of the whole process
also has the monitor's own thread, which sends the rows and, with SQLite, does the database's work.
"""

import statistics
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import tallymark
from prometheus_client import Histogram
from timing import print_head, print_row, rounded

CALLS = 50_000
ROUNDS = 7
REGIONS = 10
PEER = "`Histogram.labels(...).observe`"


class Request(NamedTuple):
    id: str
    truth: int
    score: float
    region: str


class Cost(NamedTuple):
    """In nanoseconds a call."""

    thread: float
    process: float


def make_requests() -> list[Request]:
    random = np.random.default_rng(0)
    scores = random.random(CALLS)
    truths = (random.random(CALLS) < scores).astype(int)
    regions = [f"region-{number}" for number in random.integers(0, REGIONS, CALLS)]
    ids = [str(uuid.UUID(bytes=random.bytes(16))) for _ in range(CALLS)]
    return list(map(Request, ids, truths.tolist(), scores.tolist(), regions))


def observe(histogram: Histogram, requests: list[Request]) -> None:
    for _, _, score, region in requests:
        histogram.labels(region).observe(score)


def observe_children(children: dict[str, Histogram], requests: list[Request]) -> None:
    for _, _, score, region in requests:
        children[region].observe(score)


def add(monitor: tallymark.Monitor, requests: list[Request]) -> None:
    for _, truth, score, region in requests:
        monitor.add(truth, score, key=region)


def add_prediction(monitor: tallymark.Monitor, requests: list[Request]) -> None:
    for id, _, score, region in requests:
        monitor.add_prediction(id, score, key=region)


def add_label(monitor: tallymark.Monitor, requests: list[Request]) -> None:
    for id, truth, _, _ in requests:
        monitor.add_label(id, truth)


def cost_of(calls: Callable[[Any, list[Request]], None], on: Any, requests: list[Request]) -> Cost:
    process, thread = time.process_time_ns(), time.thread_time_ns()
    calls(on, requests)
    thread = time.thread_time_ns() - thread
    if isinstance(on, tallymark.Monitor):
        on.flush()
    return Cost(thread / CALLS, (time.process_time_ns() - process) / CALLS)


def one_round(requests: list[Request], folder: str) -> dict[str, Cost]:
    # The peer searches its buckets in turn, so it is faster with these than with its usual 15.
    histogram = Histogram("score", "", ["region"], buckets=[0.25, 0.5, 0.75], registry=None)
    costs = {PEER: cost_of(observe, histogram, requests)}
    children = {request.region: histogram.labels(request.region) for request in requests}
    costs["The same, with its children kept in a dict"] = cost_of(
        observe_children, children, requests
    )
    for place, store in [("in memory", None), ("with SQLite", f"sqlite:///{folder}/quality.db")]:
        with tallymark.Monitor(
            tallymark.Binary(),
            window="1h",
            step="1m",
            by="region",
            wait="1h",
            store=store,
            name="m",
        ) as monitor:
            for calls in add, add_prediction, add_label:
                costs[f"`{calls.__name__}`, {place}"] = cost_of(calls, monitor, requests)
            if (rows := monitor.total().rows) != 2 * CALLS:
                sys.exit(f"the monitor {place} has {rows} rows of {2 * CALLS}")
    return costs


def main() -> None:
    requests = make_requests()
    rounds = defaultdict(list)
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            for call, cost in one_round(requests, folder).items():
                rounds[call].append(cost)
    medians = {
        call: Cost(*map(statistics.median, zip(*costs, strict=True)))
        for call, costs in rounds.items()
    }
    print_head("Call", "ns in the caller", "Speed ratio", "ns in the whole process")
    for call, cost in medians.items():
        ratio = medians[PEER].thread / cost.thread
        print_row(call, rounded(cost.thread), f"{ratio:.3g}", rounded(cost.process))


if __name__ == "__main__":
    main()
