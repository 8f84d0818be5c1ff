"""Every metric that both have, on seeded data, against the installed scikit-learn."""

from functools import partial

import numpy as np
import pytest
import tallymark
from sklearn import metrics as sk

pytestmark = [
    pytest.mark.parametrize("weighted", [False, True]),
    pytest.mark.parametrize("seed", range(8)),
]


def draw(seed, weighted):
    rng = np.random.default_rng(seed)
    rows = int(rng.integers(100, 3000))
    weights = rng.integers(0, 4, rows) if seed % 2 else rng.lognormal(0, 1, rows)
    return rng, rows, weights if weighted else None


def assert_same(report, theirs):
    assert {name: report[name] for name in theirs} == pytest.approx(theirs, rel=1e-12, abs=1e-15)


def test_regression(seed, weighted):
    rng, rows, w = draw(seed, weighted)
    y = rng.lognormal(seed - 2, 1, rows)
    p = y * rng.lognormal(0, 0.4, rows)
    power = [-1, 0, 1, 1.3, 1.5, 2, 2.5, 3][seed]
    functions = {
        "mse": sk.mean_squared_error,
        "rmse": sk.root_mean_squared_error,
        "mae": sk.mean_absolute_error,
        "mape": sk.mean_absolute_percentage_error,
        "msle": sk.mean_squared_log_error,
        "rmsle": sk.root_mean_squared_log_error,
        "r2": sk.r2_score,
        "explained_variance": sk.explained_variance_score,
        "median_absolute_error": sk.median_absolute_error,
        "mean_pinball_loss": partial(sk.mean_pinball_loss, alpha=0.8),
        "mean_poisson_deviance": sk.mean_poisson_deviance,
        "mean_gamma_deviance": sk.mean_gamma_deviance,
        "mean_tweedie_deviance": partial(sk.mean_tweedie_deviance, power=power),
    }
    theirs = {name: function(y, p, sample_weight=w) for name, function in functions.items()}
    counted = slice(None) if w is None else w > 0
    ours = tallymark.Regression("all", quantile=0.8, tweedie_power=power)
    ours.add(y, p, w)
    assert_same(ours.compute(), theirs | {"max_error": sk.max_error(y[counted], p[counted])})


def test_binary(seed, weighted):
    rng, rows, w = draw(seed, weighted)
    p = rng.beta(2, 3, rows).round(2 + seed).clip(0.01, 0.99)
    y = rng.random(rows) < p
    of_labels = {
        "precision": sk.precision_score,
        "recall": sk.recall_score,
        "specificity": partial(sk.recall_score, pos_label=False),
        "npv": partial(sk.precision_score, pos_label=False),
        "accuracy": sk.accuracy_score,
        "error_rate": sk.zero_one_loss,
        "balanced_accuracy": sk.balanced_accuracy_score,
        "informedness": partial(sk.balanced_accuracy_score, adjusted=True),
        "jaccard": sk.jaccard_score,
        "f1": sk.f1_score,
        "fbeta": partial(sk.fbeta_score, beta=2),
        "mcc": sk.matthews_corrcoef,
        "kappa": sk.cohen_kappa_score,
    }
    of_scores = {
        "log_loss": sk.log_loss,
        "brier": sk.brier_score_loss,
        "roc_auc": sk.roc_auc_score,
        "average_precision": sk.average_precision_score,
    }
    called = p >= 0.4
    theirs = {name: function(y, called, sample_weight=w) for name, function in of_labels.items()}
    theirs |= {name: function(y, p, sample_weight=w) for name, function in of_scores.items()}
    theirs["normalized_entropy"] = 1 - sk.d2_log_loss_score(y, p, sample_weight=w)
    cells = sk.confusion_matrix(y, called, sample_weight=w).ravel()
    ratios = sk.class_likelihood_ratios(y, called, sample_weight=w)
    theirs |= zip(("tn", "fp", "fn", "tp", "lr_plus", "lr_minus"), [*cells, *ratios], strict=True)
    ours = tallymark.Binary("everything", threshold=0.4, beta=2)
    ours.add(y, p, w)
    assert_same(ours.compute(), theirs)


def test_multiclass(seed, weighted):
    rng, rows, w = draw(seed, weighted)
    count = 3 + 2 * seed  # past 10, the names "10" and "2" sort otherwise than the numbers
    p = rng.dirichlet(np.ones(count), rows + 500)
    y = np.array([rng.choice(count, p=row) for row in p])
    w = None if w is None else np.resize(w, len(y))
    of_labels = {
        "accuracy": sk.accuracy_score,
        "balanced_accuracy": sk.balanced_accuracy_score,
        "mcc": sk.matthews_corrcoef,
        "kappa": sk.cohen_kappa_score,
    } | {
        f"{name}_{average}": partial(getattr(sk, f"{name}_score"), average=average)
        for name in ("precision", "recall", "f1")
        for average in ("macro", "micro", "weighted")
    }
    of_scores = {
        "log_loss": sk.log_loss,
        "brier": sk.brier_score_loss,
        "top_k_accuracy": sk.top_k_accuracy_score,
        "roc_auc_macro": partial(sk.roc_auc_score, multi_class="ovr"),
        "average_precision_macro": sk.average_precision_score,
    }
    theirs = {name: f(y, p.argmax(axis=1), sample_weight=w) for name, f in of_labels.items()}
    labels, scores = tallymark.Multiclass(), tallymark.Multiclass("all", classes=range(count))
    labels.add(y, p.argmax(axis=1), w)
    scores.add(y, p, w)
    assert_same(labels.compute(), theirs)
    theirs |= {name: function(y, p, sample_weight=w) for name, function in of_scores.items()}
    assert_same(scores.compute(), theirs)
