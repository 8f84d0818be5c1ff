"""Metrics by slice and by window, against the group_by of Polars and DuckDB, and against river."""

import csv
import io
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import python_peers as peers
import tallymark
from timing import Figures, Later, compare

ROWS = 4_000_000
SINGLE_ROWS = 200_000
FIRST_KEY = "store-0"
ENGINES = ["streaming", "in-memory"]
RIVER_METRICS = ["mse", "rmse", "mae", "r2"]

Row = tuple[float, float, str, int]


def with_keys(frame: pl.DataFrame, slices: int) -> pl.DataFrame:
    names = pl.Series([f"store-{i}" for i in range(slices)])
    return frame.with_columns(k=names[np.random.default_rng(2).integers(0, slices, len(frame))])


def sliced(frame: pl.DataFrame) -> Figures:
    state = tallymark.Sliced(tallymark.Regression(), by="k")
    state.add(frame["y"], frame["p"], key=frame["k"])
    report = state.compute()
    return Later(lambda: report.slices[FIRST_KEY])


def windowed(frame: pl.DataFrame) -> Figures:
    state = tallymark.Windowed(tallymark.Regression(), "1m")
    state.add(frame["y"], frame["p"], time=frame["t"])
    report = state.compute()
    return Later(lambda: report.windows[0])


def rows_into_slices(rows: list[Row]) -> Figures:
    state = tallymark.Sliced(tallymark.Regression(RIVER_METRICS), by="k")
    for y, p, key, _ in rows:
        state.add(y, p, key=key)
    return state.compute().slices[FIRST_KEY]


def rows_into_windows(rows: list[Row]) -> Figures:
    state = tallymark.Windowed(tallymark.Sliced(tallymark.Regression(RIVER_METRICS), by="k"), "1h")
    for y, p, key, time in rows:
        state.add(y, p, key=key, time=time)
    return state.compute().slices[FIRST_KEY]


def by_command(command: Path, path: Path, flags: str) -> Figures:
    """Returns the figures of the first slice or window, which follow those of the total."""
    arguments = f"--task regression --truth y --pred p --format csv {flags}".split()
    output = subprocess.check_output([command, "eval", path, *arguments], text=True)
    lines = csv.DictReader(io.StringIO(output))
    next(lines)
    first = next(lines)
    return {name: float(first[name]) for name in ("mse", "mae", "mape", "rmspe", "rmsle", "r2")}


def compare_in_python(frame: pl.DataFrame) -> None:
    for slices in (100, 10_000):
        keyed = with_keys(frame, slices).drop("t")
        by_polars = partial(peers.groups_by_polars, keyed.lazy(), pl.col("k"))
        compare(
            f"Python, {slices:,} text keys",
            partial(sliced, keyed),
            {f"Polars, {engine}": partial(by_polars, engine) for engine in ENGINES}
            | {"DuckDB": peers.DuckDb(keyed).groups},
            ROWS,
        )
    by_polars = partial(peers.groups_by_polars, frame.lazy(), pl.col("t") // 60)
    compare(
        "Python, windows of 6,000 rows",
        partial(windowed, frame),
        {f"Polars, {engine}": partial(by_polars, engine) for engine in ENGINES},
        ROWS,
    )
    rows = with_keys(frame.head(SINGLE_ROWS), 100).select("y", "p", "k", "t").rows()
    river = {"river": partial(peers.keyed_rows_by_river, rows)}
    compare("Python, one row into `Sliced`", partial(rows_into_slices, rows), river, SINGLE_ROWS)
    compare("The same inside `Windowed`", partial(rows_into_windows, rows), river, SINGLE_ROWS)


def compare_command(frame: pl.DataFrame, command: Path, path: Path) -> None:
    for work, rows, flags, key in (
        ("100 text keys", with_keys(frame, 100).drop("t"), "--by k", pl.col("k")),
        ("windows of 6,000 rows", frame, "--time t --window 1m", pl.col("t") // 60),
    ):
        rows.write_csv(path)
        ours = partial(by_command, command, path, flags)
        by_polars = partial(peers.groups_by_polars, peers.scan(path, rows.schema), key)
        others = {f"Polars, {engine}": partial(by_polars, engine) for engine in ENGINES}
        compare(f"Command, {work}", ours, others, ROWS)
        two_threads = partial(by_command, command, path, f"{flags} --threads 2")
        compare("The same, `--threads 2`", two_threads, {"Itself on one": ours}, ROWS)


def run(frame: pl.DataFrame, command: Path, folder: Path) -> None:
    """The frame has the truths as y and the predictions as p. It gets 100 rows a second."""
    frame = frame.head(ROWS).with_columns(t=1_700_000_040 + pl.int_range(pl.len()) // 100)
    compare_in_python(frame)
    compare_command(frame, command, folder / "groups.csv")
