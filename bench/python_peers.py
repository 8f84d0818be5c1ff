"""The same metrics by other libraries, each on one thread and with its checks turned off."""

from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import river.metrics
import sklearn
import sklearn.metrics as sk
import torch
import torchmetrics.functional as tm
from timing import Figures, Later

torch.set_num_threads(1)
sklearn.set_config(assume_finite=True, skip_parameter_validation=True)

# rmse is the root of mse, so the peers are spared it.
_SQL = """
    select {key} avg((y - p) * (y - p)) mse, avg(abs(y - p)) mae, avg(abs((y - p) / y)) mape,
        sqrt(avg((y - p) / y * ((y - p) / y))) rmspe, sqrt(avg(l * l)) rmsle,
        1 - mse / var_pop(y) r2
    from (select {key} y, p, ln((1 + y) / (1 + p)) l from {source}) group by all
"""


def _polars_terms() -> dict[str, pl.Expr]:
    y, p = pl.col("y"), pl.col("p")
    error = y - p
    return {
        "mse": error.pow(2).mean(),
        "mae": error.abs().mean(),
        "mape": (error / y).abs().mean(),
        "rmspe": (error / y).pow(2).mean().sqrt(),
        "rmsle": ((1 + y) / (1 + p)).log().pow(2).mean().sqrt(),
        "y_variance": y.var(ddof=0),
    }


_R2 = {"r2": 1 - pl.col("mse") / pl.col("y_variance")}


def by_polars(frame: pl.LazyFrame, engine: Any) -> Figures:
    query = frame.select(**_polars_terms()).with_columns(**_R2).drop("y_variance")
    return query.collect(engine=engine).row(0, named=True)


def groups_by_polars(frame: pl.LazyFrame, key: pl.Expr, engine: Any) -> Figures:
    """Computes every group, and returns the figures of the one with the least key."""
    query = frame.group_by(key.alias("k")).agg(**_polars_terms()).with_columns(**_R2)
    return _first_group(query.drop("y_variance").collect(engine=engine))


def _first_group(groups: pl.DataFrame) -> Figures:
    return Later(lambda: groups.sort("k").drop("k").row(0, named=True))


def scan(path: Path, schema: pl.Schema) -> pl.LazyFrame:
    return pl.scan_csv(path, schema=schema, quote_char=None)


class DuckDb:
    """Has the rows in a table of its own."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self._database = duckdb.connect(config={"threads": 1, "preserve_insertion_order": False})
        self._database.register("frame", frame)
        self._database.execute("set enable_progress_bar = false; create table rows as from frame")

    def regression(self, source: str = "rows") -> Figures:
        query = _SQL.format(key="", source=source)
        return dict(self._database.sql(query).pl().row(0, named=True))

    def groups(self) -> Figures:
        return _first_group(self._database.sql(_SQL.format(key="k,", source="rows")).pl())

    def scan(self, path: Path) -> Figures:
        options = "auto_detect = false, header = true, columns = {y: 'double', p: 'double'}"
        return self.regression(f"read_csv('{path}', {options})")


# Neither of these two has rmspe.


def regression_by_torchmetrics(truths: Any, predictions: Any) -> Figures:
    y, p = torch.from_numpy(truths), torch.from_numpy(predictions)
    return {
        "mse": tm.mean_squared_error(p, y).item(),
        "mae": tm.mean_absolute_error(p, y).item(),
        "mape": tm.mean_absolute_percentage_error(p, y).item(),
        "rmsle": tm.mean_squared_log_error(p, y).sqrt().item(),
        "r2": tm.r2_score(p, y).item(),
    }


def regression_by_scikit_learn(y: Any, p: Any) -> Figures:
    return {
        "mse": sk.mean_squared_error(y, p),
        "mae": sk.mean_absolute_error(y, p),
        "mape": sk.mean_absolute_percentage_error(y, p),
        "rmsle": sk.root_mean_squared_log_error(y, p),
        "r2": sk.r2_score(y, p),
    }


def binary_by_scikit_learn(y: Any, p: Any) -> Figures:
    cells = dict(zip(("tn", "fp", "fn", "tp"), sk.confusion_matrix(y, p >= 0.5).flat, strict=True))
    return cells | {"log_loss": sk.log_loss(y, p), "roc_auc": sk.roc_auc_score(y, p)}


def binary_by_torchmetrics(labels: Any, scores: Any, thresholds: int | None) -> Figures:
    y, p = torch.from_numpy(labels), torch.from_numpy(scores)
    return {
        "f1": tm.f1_score(p, y, "binary", validate_args=False).item(),
        "roc_auc": float(
            tm.classification.binary_auroc(p, y, None, thresholds, validate_args=False)
        ),
    }


def _river_metrics() -> dict[str, Any]:
    kinds = {"mse": "MSE", "rmse": "RMSE", "mae": "MAE", "r2": "R2"}
    return {name: getattr(river.metrics, kind)() for name, kind in kinds.items()}


def rows_by_river(rows: list[tuple[float, float]]) -> Figures:
    metrics = _river_metrics()
    mse, rmse, mae, r2 = (metric.update for metric in metrics.values())
    for y, p in rows:
        mse(y, p)
        rmse(y, p)
        mae(y, p)
        r2(y, p)
    return {name: metric.get() for name, metric in metrics.items()}


def keyed_rows_by_river(rows: list[tuple[float, float, str, int]]) -> Figures:
    """It has a set of metrics for each key, and is spared the times."""
    groups = {key: _river_metrics() for key in {row[2] for row in rows}}
    updates = {key: [metric.update for metric in group.values()] for key, group in groups.items()}
    for y, p, key, _ in rows:
        mse, rmse, mae, r2 = updates[key]
        mse(y, p)
        rmse(y, p)
        mae(y, p)
        r2(y, p)
    return {name: metric.get() for name, metric in groups[min(groups)].items()}
