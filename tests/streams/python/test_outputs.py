"""Multilabel, quantiles and several outputs, against scikit-learn."""

import inspect
import pickle

import numpy as np
import pytest
import tallymark
from sklearn import metrics
from tallymark import _engine

rng = np.random.default_rng(1)
ROWS = 600
WEIGHTS = rng.uniform(0.1, 3, ROWS)
any_weights = pytest.mark.parametrize("weight", [None, WEIGHTS])


def each(report, metric):
    return [figures[metric] for figures in report.outputs.values()]


def close(expected):
    return pytest.approx(expected, rel=1e-12, abs=1e-14)


@any_weights
@pytest.mark.parametrize("kind", ["probability", "logit", "raw", "label"])
def test_multilabel(kind, weight):
    truth = rng.random((ROWS, 4)) < [0.5, 0.2, 0.05, 0.3]
    logits = (2 * truth - 1 + rng.normal(0, 2, truth.shape)).round(1)
    scores = {"probability": 1 / (1 + np.exp(-logits)), "label": logits >= 0}.get(kind, logits)
    options = {"threshold": 0.7} if kind == "raw" else {}
    predicted = logits >= options.get("threshold", 0)
    state = tallymark.Multilabel("all", label_names=4, score_kind=kind, **options)
    assert state.add(truth, scores, weight) == ROWS
    report = state.compute()

    given = {"sample_weight": weight}
    assert report["hamming_loss"] == close(metrics.hamming_loss(truth, predicted, **given))
    assert report["subset_accuracy"] == close(metrics.accuracy_score(truth, predicted, **given))
    for average in ("micro", "macro", "samples", None):
        expected = metrics.precision_recall_fscore_support(
            truth, predicted, average=average, zero_division=0, **given
        )
        for name, value in zip(("precision", "recall", "f1"), expected, strict=False):
            assert (report[f"{name}_{average}"] if average else each(report, name)) == close(value)
    assert each(report, "support") == close(expected[3])
    for name in ("roc_auc", "average_precision") * (kind != "label"):
        area = getattr(metrics, f"{name}_score")
        assert report[f"{name}_macro"] == close(area(truth, scores, **given))
        assert each(report, name) == close(area(truth, scores, average=None, **given))


@any_weights
def test_quantiles(weight):
    levels = [0.5, 0.95, 0.05]
    truth = rng.poisson(6, ROWS)
    predicted = rng.integers(-1, 2, (ROWS, 3)) + np.array([6, 10, 2])
    state = tallymark.Quantiles(levels=levels, intervals=True)
    state.add(truth, predicted, weight)
    report = state.compute()
    losses = [
        metrics.mean_pinball_loss(truth, column, alpha=level, sample_weight=weight)
        for level, column in zip(levels, predicted.T, strict=True)
    ]
    assert each(report, "mean_pinball_loss") == close(losses)
    assert report["mean_pinball_loss"] == close(np.mean(losses))
    covered = (predicted[:, 2] <= truth) & (truth <= predicted[:, 1])
    assert report["coverage"] == close(np.average(covered, weights=weight))
    assert report["coverage_ci_lower"] < report["coverage"] < report["coverage_ci_upper"]
    assert report["share_under[0.95]_ci_lower"] == report.outputs["0.95"]["share_under_ci_lower"]


@any_weights
def test_several_outputs(weight):
    truth = rng.lognormal(0, 1, (ROWS, 3)) * [1, 10, 100]
    predicted = truth * rng.lognormal(0, 0.3, truth.shape)
    state = tallymark.Regression("all", outputs=["x", "y", "z"])
    state.add(truth, predicted, weight)
    report = state.compute()
    for name, theirs in {
        "mse": metrics.mean_squared_error,
        "rmse": metrics.root_mean_squared_error,
        "mae": metrics.mean_absolute_error,
        "mape": metrics.mean_absolute_percentage_error,
        "msle": metrics.mean_squared_log_error,
        "rmsle": metrics.root_mean_squared_log_error,
        "r2": metrics.r2_score,
        "explained_variance": metrics.explained_variance_score,
        "mean_pinball_loss": metrics.mean_pinball_loss,
        **({"median_absolute_error": metrics.median_absolute_error} if weight is None else {}),
    }.items():
        given = {"y_true": truth, "y_pred": predicted, "sample_weight": weight}
        assert report[name] == close(theirs(**given, multioutput="uniform_average")), name
        assert each(report, name) == close(theirs(**given, multioutput="raw_values")), name


def test_the_interval_of_a_mean_over_outputs_allows_for_their_correlation():
    truth, predicted = rng.normal(size=(2, ROWS))
    alone = tallymark.Regression("mae", intervals=True)
    alone.add(truth, predicted)
    twice = tallymark.Regression("mae", outputs=2, intervals=True)
    twice.add(np.c_[truth, truth], np.c_[predicted, predicted])
    assert twice.compute().intervals == alone.compute().intervals


def test_a_report_keeps_its_outputs_in_records_and_pickles():
    state = tallymark.Regression("mae", outputs=["a[0]", 7])
    state.add([[1, 2]], [[2, 5]])
    state = pickle.loads(pickle.dumps(state))
    assert isinstance(state, tallymark.MultioutputRegression)
    report = pickle.loads(pickle.dumps(state.compute()))
    assert report.to_records() == [
        {"rows": 1, "rejected": 0, "mae": 2, "mae[a[0]]": 1, "mae[7]": 3}
    ]
    with pytest.raises(KeyError):
        report["mae[8]"]


def test_keywords():
    assert type(tallymark.Regression(outputs=None)) is tallymark.Regression
    assert {"outputs", "bins"} <= inspect.signature(tallymark.Regression).parameters.keys()
    assert tallymark.Quantiles(levels=0.5).to_bytes() == tallymark.Quantiles().to_bytes()
    for outputs in ([], 0, 10**9):
        with pytest.raises(ValueError, match="outputs"):
            tallymark.Regression(outputs=outputs)


def test_a_repr_shows_the_levels():
    assert "levels=(0.1, 0.9)" in repr(tallymark.Quantiles(levels=[0.1, 0.9]))
    assert "levels=(0.25,)" in repr(tallymark.Quantiles(levels=np.float32(0.25)))


def test_a_subclass_of_regression_takes_outputs():
    class Errors(tallymark.Regression):
        pass

    assert Errors(outputs=2).to_bytes() == tallymark.Regression(outputs=2).to_bytes()


def test_a_multilabel_state_without_labels_or_rows_merges_either_way():
    part = tallymark.Multilabel()
    part.add({"cat": [1, 0], "dog": [1, 1]}, [[0.9, 0.2], [0.1, 0.7]])
    blank = tallymark.Multilabel()
    assert blank + part == part + blank == part
    with pytest.raises(ValueError, match="threshold"):
        blank.merge(tallymark.Multilabel(label_names=3, threshold=0.9))
    blank += part
    assert blank.add(["cat"], [0.9, 0.2]) == 1
    assert (blank.rows, part.rows) == (3, 2)
    one_label = tallymark.Multilabel()
    one_label.add([[1]], [[0.5]])
    with pytest.raises(ValueError, match="label_names"):
        one_label.merge(part)


def test_every_task_has_a_class_that_the_package_names():
    for task, *_ in _engine.tasks():
        assert tallymark.State._kinds[task].__name__ in tallymark.__all__
