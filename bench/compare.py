"""Tallymark against every peer, in one run. `./dev compare` prints the tables of the docs.

Usage: compare.py BUILD_FOLDER. Polars takes its one thread from POLARS_MAX_THREADS.
"""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import compare_bins
import compare_groups
import compare_labels
import compare_ranking
import numpy as np
import polars as pl
import python_peers as peers
import tallymark
from timing import Figures, compare, print_head, print_ratio, print_row, rounded

BUILD = Path(sys.argv[1])
ROWS = 8 << 20  # as in rows.h
SINGLE_ROWS = 200_000

# What is measured, its benchmark, the peer, and the peer's benchmark.
IN_CPP = [
    ("Seven regression metrics, batch", "regression/batch", "Boost loop", "boost/regression"),
    ("", "regression/batch", "Tuned Boost loop", "boost/tuned"),
    ("The same, one row a call", "regression/rows", "Boost loop", "boost/regression"),
    ("", "regression/rows", "Tuned Boost loop", "boost/tuned"),
    ("The same, weighted batch", "regression/weighted", "Weighted Boost loop", "boost/weighted"),
    ("", "regression/weighted", "The same, tuned", "boost/tuned_weighted"),
    ("The same, batches of 1", "regression/by_1", "Tuned Boost loop", "boost/tuned"),
    ("The same, batches of 32", "regression/by_32", "Tuned Boost loop", "boost/tuned"),
    ("The same, batches of 1,024", "regression/by_1024", "Tuned Boost loop", "boost/tuned"),
    ("The same, from `float`", "regression/floats", "Itself from `double`", "regression/batch"),
    ("The same, ten times the rows", "regression/ten_times", "Itself", "regression/batch"),
    ("MSE alone", "regression/mse", "Reading both columns", "read/columns"),
    ("MAE over 600 orders of magnitude", "regression/wide", "Term by term", "terms/wide"),
    ("All default binary metrics", "binary/batch", "Boost loop, no areas", "boost/binary"),
]
USES = ["merge", "serialize", "parse", "compute"]
READS = {
    "Regression: add a row, then read": "state/regression/add_and_read",
    "The same for the last 100,000 rows": "reading/last_rows/100000",
    "Binary with a full histogram: compute": "reading/full_histogram/compute",
    "The same: serialize": "reading/full_histogram/serialize",
    "The same: parse": "reading/full_histogram/parse",
    "Scrape of 100 slices and 60 panes": "reading/scrape/100/60/1000/iterations:5",
    "Scrape of 10 slices and 1,440 panes": "reading/scrape/10/1440/1000/iterations:5",
    "A writer's wait for a read of 10,000 slices": "reading/writer_held_up/iterations:10",
}
# A job, its benchmark, and the benchmark at ten times the size.
GROWTH = [
    ("6,000 tumbling windows", "tumbling/6000/1/0/10", "tumbling/60000/1/0/10"),
    ("6,000 steps of a window of 1,440", "sliding/6000/1440/0/10", "sliding/60000/14400/0/10"),
    ("20,000 open windows", "long_lateness/20000/1/43200/1", "long_lateness/200000/1/432000/1"),
    ("Merging 2,000 states of one pane", "merge_panes/2000", "merge_panes/20000"),
    ("Merging 2,000 states of one slice", "merge_slices/2000", "merge_slices/20000"),
]


def compare_in_cpp(folder: Path) -> dict[str, float]:
    """That program checks the figures itself. Returns nanoseconds an iteration, by benchmark."""
    command: list[str | Path] = [
        BUILD / "bench/tallymark_bench",
        "--benchmark_filter=^(boost|regression|binary|read|terms|state|reading)/",
        "--benchmark_repetitions=9",
        "--benchmark_min_time=0.2",
        f"--benchmark_out={folder / 'cpp.json'}",
    ]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    runs = json.loads((folder / "cpp.json").read_text())["benchmarks"]
    ns = {run["run_name"]: run["real_time"] for run in runs if run["name"].endswith("_median")}
    ns["regression/ten_times"] /= 10
    for work, ours, peer, theirs in IN_CPP:
        print_ratio(work, ns[ours] / ROWS, peer, ns[theirs] / ROWS)
    return ns


def in_batch(kind: Any, y: Any, p: Any) -> Figures:
    state = kind()
    state.add(y, p)
    return dict(state.compute())


def row_by_row(rows: list[tuple[float, float]]) -> Figures:
    state = tallymark.Regression(["mse", "rmse", "mae", "r2"])
    add = state.add
    for y, p in rows:
        add(y, p)
    return state.compute()


def by_command(path: Path, threads: int) -> Figures:
    flags = f"--task regression --truth y --pred p --format json --threads {threads}".split()
    output = subprocess.check_output([BUILD / "tallymark", "eval", path, *flags])
    return dict(json.loads(output)["metrics"])


def main(folder: Path) -> None:
    if pl.thread_pool_size() != 1:
        sys.exit("set POLARS_MAX_THREADS=1")
    print_head("Work", "ns/row", "Peer", "ns/row", "Speed ratio")
    ns = compare_in_cpp(folder)

    rng = np.random.default_rng(1)
    y = rng.lognormal(3, 1, ROWS)
    p = y * rng.lognormal(0, 0.2, ROWS)
    scores = 1 / (1 + np.exp(rng.normal(0, 2, ROWS)))
    labels = (rng.random(ROWS) < scores).astype(np.int64)
    frame = pl.DataFrame({"y": y, "p": p})
    database = peers.DuckDb(frame)
    engines = ["streaming", "in-memory"]
    compare(
        "Python, seven regression metrics",
        partial(in_batch, tallymark.Regression, y, p),
        {f"Polars, {engine}": partial(peers.by_polars, frame.lazy(), engine) for engine in engines}
        | {
            "DuckDB": database.regression,
            "torchmetrics": partial(peers.regression_by_torchmetrics, y, p),
            "scikit-learn": partial(peers.regression_by_scikit_learn, y, p),
        },
        ROWS,
    )
    by_torchmetrics = partial(peers.binary_by_torchmetrics, labels, scores)
    compare(
        "Python, all default binary metrics",
        partial(in_batch, tallymark.Binary, labels, scores),
        {
            "torchmetrics: F1, binned AUC": partial(by_torchmetrics, thresholds=100),
            "torchmetrics: F1, exact AUC": partial(by_torchmetrics, thresholds=None),
            "scikit-learn: cells, loss, AUC": partial(peers.binary_by_scikit_learn, labels, scores),
        },
        ROWS,
        rounds=3,
    )
    rows = frame.head(SINGLE_ROWS).rows()
    river = {"river": partial(peers.rows_by_river, rows)}
    compare("Python, four metrics, one row a call", partial(row_by_row, rows), river, SINGLE_ROWS)

    path = folder / "rows.csv"
    frame.write_csv(path)
    one_thread, scan = partial(by_command, path, 1), peers.scan(path, frame.schema)
    compare(
        "Command, CSV to seven regression metrics",
        one_thread,
        {f"Polars, {engine}": partial(peers.by_polars, scan, engine) for engine in engines}
        | {"DuckDB": partial(database.scan, path)},
        ROWS,
    )
    two_threads = partial(by_command, path, 2)
    compare("The same, `--threads 2`", two_threads, {"Itself on one": one_thread}, ROWS, 9)

    print_head("Work by slice or window", "ns/row", "Peer", "ns/row", "Speed ratio")
    compare_groups.run(frame, BUILD / "tallymark", folder)

    print_head("Read", "µs")
    for work, name in READS.items():
        print_row(work, rounded(ns[name] / 1e3))
    print_head("Job", "ms", "At ten times the size, ms")
    for job, *names in GROWTH:
        print_row(job, *(rounded(ns[f"reading/{name}"] / 1e6) for name in names))

    print_head("Default state", *(f"{use.capitalize()}, µs" for use in USES))
    for task in ("regression", "binary"):
        print_row(task.capitalize(), *(f"{ns[f'state/{task}/{use}'] / 1e3:,.1f}" for use in USES))

    compare_bins.main()
    compare_labels.main()
    compare_ranking.main()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
