"""Writes scikit_learn.json: scikit-learn's figures for the example predictions.

Needs scikit-learn. The tests read only the file.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn import metrics

HERE = Path(__file__).resolve().parent
Column = NDArray[np.float64]


def regression(y: Column, p: Column, weight: Column | None) -> dict[str, float]:
    functions = {
        "mse": metrics.mean_squared_error,
        "rmse": metrics.root_mean_squared_error,
        "mae": metrics.mean_absolute_error,
        "mape": metrics.mean_absolute_percentage_error,
        "msle": metrics.mean_squared_log_error,
        "rmsle": metrics.root_mean_squared_log_error,
        "r2": metrics.r2_score,
        "explained_variance": metrics.explained_variance_score,
    }
    return {name: function(y, p, sample_weight=weight) for name, function in functions.items()}


def binary(y: Column, p: Column, weight: Column | None) -> dict[str, float]:
    called = (p >= 0.5).astype(float)
    of_labels = {
        "precision": metrics.precision_score,
        "recall": metrics.recall_score,
        "accuracy": metrics.accuracy_score,
        "error_rate": metrics.zero_one_loss,
        "balanced_accuracy": metrics.balanced_accuracy_score,
        "threat_score": metrics.jaccard_score,
        "f1": metrics.f1_score,
        "mcc": metrics.matthews_corrcoef,
        "kappa": metrics.cohen_kappa_score,
    }
    of_scores = {
        "log_loss": metrics.log_loss,
        "brier": metrics.brier_score_loss,
        "roc_auc": metrics.roc_auc_score,
        "average_precision": metrics.average_precision_score,
    }
    figures = {
        name: function(y, called, sample_weight=weight) for name, function in of_labels.items()
    }
    figures |= {name: function(y, p, sample_weight=weight) for name, function in of_scores.items()}
    cells = metrics.confusion_matrix(y, called, sample_weight=weight).ravel().tolist()
    ratios = metrics.class_likelihood_ratios(y, called, sample_weight=weight)
    figures |= zip(("tn", "fp", "fn", "tp", "lr_plus", "lr_minus"), [*cells, *ratios], strict=True)
    figures["fbeta"] = metrics.fbeta_score(y, called, beta=2, sample_weight=weight)
    return figures


def multiclass(y: Column, p: Column, weight: Column | None) -> dict[str, float]:
    called = p.argmax(axis=1)
    figures = {
        "accuracy": metrics.accuracy_score(y, called, sample_weight=weight),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, called, sample_weight=weight),
        "mcc": metrics.matthews_corrcoef(y, called, sample_weight=weight),
        "kappa": metrics.cohen_kappa_score(y, called, sample_weight=weight),
        "log_loss": metrics.log_loss(y, p, sample_weight=weight),
        "brier": metrics.brier_score_loss(y, p, sample_weight=weight),
        "top_k_accuracy": metrics.top_k_accuracy_score(y, p, sample_weight=weight),
        "roc_auc_macro": metrics.roc_auc_score(y, p, multi_class="ovr", sample_weight=weight),
        "average_precision_macro": metrics.average_precision_score(y, p, sample_weight=weight),
    }
    for average in ("macro", "micro", "weighted"):
        scores = metrics.precision_recall_fscore_support(
            y, called, average=average, sample_weight=weight
        )
        figures |= {
            f"{name}_{average}": scores[i] for i, name in enumerate(("precision", "recall", "f1"))
        }
    return figures


def main() -> None:
    cases: list[dict[str, Any]] = []
    for name, take, flags in [
        (
            "diabetes",
            regression,
            "--task regression --truth progression --pred predicted --metrics all",
        ),
        ("breast_cancer", binary, "--task binary --truth malignant --score probability --beta 2"),
        ("wine", multiclass, "--task multiclass --truth cultivar --score 0,1,2 --metrics all"),
    ]:
        file = f"docs/examples/data/{name}.csv"
        table = np.loadtxt(HERE.parents[1] / file, delimiter=",", skiprows=1)
        y, p, weight = table[:, 0], table[:, 1:-1].squeeze(), table[:, -1]
        for weights, more in [(None, []), (weight, ["--weight", "weight"])]:
            cases.append(
                {"file": file, "flags": flags.split() + more, "metrics": take(y, p, weights)}
            )
    figures = {"scikit_learn": sklearn.__version__, "cases": cases}
    (HERE / "scikit_learn.json").write_text(json.dumps(figures, indent=1) + "\n")


if __name__ == "__main__":
    main()
