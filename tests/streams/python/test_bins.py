"""Exact and fitted bins on scores that defeat the default ones, against scikit-learn."""

import pickle
import sys

import numpy as np
import pandas as pd
import pytest
import tallymark
from conftest import ROOT
from sklearn import metrics as sk

sys.path.append(str(ROOT / "bench"))
from hard_scores import SHAPES, draw

AREAS = ["roc_auc", "roc_auc_low", "roc_auc_high", "average_precision"]


def filled(state, *columns):
    state.add(*columns)
    return state


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_exact_bins_give_the_figures_of_scikit_learn(shape, weighted):
    y, p = draw(shape, 30_000, seed=1)
    w = np.random.default_rng(2).lognormal(0, 1, len(y)) if weighted else None
    area = sk.roc_auc_score(y, p, sample_weight=w)
    # Gain is the curve of recall against the share of rows, where every row is a negative.
    each = np.ones(len(y)) if w is None else w
    share, recall, _ = sk.roc_curve(
        np.r_[y, 0 * y], np.r_[p, p], sample_weight=np.r_[each * y, each]
    )
    theirs = {
        "roc_auc": area,
        "gini": 2 * area - 1,
        "average_precision": sk.average_precision_score(y, p, sample_weight=w),
        "partial_auc": sk.roc_auc_score(y, p, sample_weight=w, max_fpr=0.3),
        "gain": np.interp(0.4, share, recall),
        "lift": np.interp(0.4, share, recall) / 0.4,
        "calibration_ratio": (each * p).sum() / (each * y).sum(),
    }
    state = tallymark.Binary(theirs, bins="exact", max_fpr=0.3, top_share=0.4)
    assert dict(filled(state, y, p, w).compute()) == pytest.approx(theirs, rel=1e-11)


@pytest.mark.parametrize("drift", [0, 0.5])
@pytest.mark.parametrize("shape", SHAPES)
def test_fitted_bins_stay_tight(shape, drift):
    _, reference = draw(shape, 20_000, seed=1)
    y, p = draw(shape, 60_000, seed=2, drift=drift)
    report = filled(tallymark.Binary(AREAS, bins_from=reference), y, p).compute()
    area = sk.roc_auc_score(y, p)
    assert report["roc_auc_low"] <= area <= report["roc_auc_high"] <= report["roc_auc_low"] + 4e-4
    assert report["roc_auc"] == pytest.approx(area, abs=1e-5)


def test_a_reference_is_scores_or_any_state_of_them(single_pass, tmp_path):
    y, p = draw("tied", 9000, seed=1)
    exact = filled(tallymark.Binary(bins="exact"), y, p)
    sliced = tallymark.Sliced(exact, by="k")
    sliced.add(y, p, key=y)
    fitted = filled(tallymark.Binary(bins_from=p), y, p)
    for reference in (exact, sliced, fitted, list(p), pd.Series(p[::-1])):
        assert filled(tallymark.Binary(bins_from=reference), y, p) == fitted
    assert pickle.loads(pickle.dumps(fitted)) == fitted
    assert "edges>" in repr(fitted) and "bins='exact'" in repr(exact)
    exact.save(tmp_path / "reference")
    flags = "--task binary --truth y --score p --bins-from reference"
    assert single_pass(pd.DataFrame({"y": y, "p": p}), flags) == fitted.to_bytes()


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"bins": "many"}, TypeError, "an integer or 'exact'"),
        ({"bins_from": "reference.state"}, TypeError, "a state or a column"),
        ({"bins_from": np.ones((3, 2))}, ValueError, "pass one column"),
        ({"bins_from": [0.5, None]}, ValueError, "1 missing value"),
        ({"bins_from": []}, ValueError, "no scores"),
        ({"bins_from": tallymark.Regression()}, ValueError, "task is regression"),
    ],
)
def test_refusals(options, error, cause):
    with pytest.raises(error, match=cause):
        tallymark.Binary(**options)


def test_wide_bounds_get_a_warning():
    state = filled(tallymark.Binary(AREAS), *draw("spiked", 80_000, seed=1))
    with pytest.warns(tallymark.RowsWarning, match="roc_auc has wide bounds.*bins_from="):
        report = state.compute()
    assert report.wide_bounds["roc_auc"] == (report["roc_auc_low"], report["roc_auc_high"])
    assert "only certain to lie between" in repr(report)
