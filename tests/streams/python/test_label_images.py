"""Classes in arrays of any shape."""

import json
import pickle

import numpy as np
import pytest
import sklearn.metrics as sk
from tallymark import LastRows, Monitor, Multiclass, Sliced, Windowed

RANDOM = np.random.default_rng(0)
SHAPE = (3, 20, 16)
TRUTH, PREDICTION = RANDOM.integers(0, 5, SHAPE), RANDOM.integers(0, 6, SHAPE)
WEIGHT = RANDOM.random(SHAPE)


def filled(state, *values, **named):
    state = state.empty()
    state.add(*values, **named)
    return state


def names(array):
    return [str(value) for value in np.ravel(array).tolist()]


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", ">u2", "i4", "u4", "i8", "u8", "f2", "O", "U"])
@pytest.mark.parametrize(
    "view",
    [np.asarray, np.transpose, lambda a: a[0], lambda a: a[:, ::-2, 1:], lambda a: a[:, None]],
)
def test_any_type_and_layout_gives_the_bytes_of_names(dtype, view):
    truth, prediction = view(TRUTH.astype(dtype)), view(PREDICTION)
    blank = Multiclass(ignore=4)
    expected = filled(blank, names(view(TRUTH)), names(prediction))
    assert filled(blank, truth, prediction) == expected
    assert filled(blank, truth.tolist(), prediction.tolist()) == expected


@pytest.mark.parametrize("weight", [None, WEIGHT])
@pytest.mark.parametrize(("void", "dtype"), [(255, "u1"), (-100, "i8")])
def test_iou_is_that_of_scikit_learn(void, dtype, weight):
    truth = np.where(TRUTH == 3, void, TRUTH).astype(dtype)
    report = filled(Multiclass("miou", ignore=void), truth, PREDICTION, weight).compute()
    kept = TRUTH != 3
    weights = None if weight is None else weight[kept]
    each = sk.jaccard_score(truth[kept], PREDICTION[kept], average=None, sample_weight=weights)
    assert report["jaccard_macro"] == pytest.approx(each.mean(), rel=1e-12)
    for figures in (report.classes, pickle.loads(pickle.dumps(report)).classes):
        assert [one.jaccard for one in figures.values()] == pytest.approx(each, rel=1e-12)
    assert (report.rows, report.ignored) == (kept.sum(), (~kept).sum())


def test_released_lists_and_tables_stay_as_they_were():
    report = filled(Multiclass("all"), [0, 1], [0, 0]).compute()
    assert "jaccard_macro" not in report
    assert report.classes["0"] == (1, 0.5, 1, 2 / 3)
    assert "jaccard" not in report.to_json()
    report = filled(Multiclass("everything"), [0, 1], [0, 0]).compute()
    assert [each["jaccard"] for each in json.loads(report.to_json())["classes"]] == [0.5, 0]
    assert ">IoU<" in report.to_html()


def test_masks():
    truth, prediction = TRUTH > 2, PREDICTION > 2
    as_words = (np.where(mask, "true", "false").ravel() for mask in (truth, prediction))
    assert filled(Multiclass(), truth, prediction) == filled(Multiclass(), *as_words)
    as_numbers = filled(Multiclass(), 1 * truth, 1 * prediction)
    assert filled(Multiclass(), truth, 1 * prediction) == as_numbers
    assert filled(Multiclass(), 1.0 * truth, prediction) == as_numbers


def test_nulls_are_missing():
    for truth in (np.where(TRUTH == 0, np.nan, TRUTH), np.ma.masked_equal(TRUTH, 0)):
        state = filled(Multiclass(), truth, PREDICTION)
        assert state.rejected == {"missing": (TRUTH == 0).sum()}


@pytest.mark.parametrize("shape", [SHAPE, (3, 4), (1, 1), (0, 4)])
def test_scores_have_the_classes_last(shape):
    truth, scores = RANDOM.integers(0, 4, shape), RANDOM.normal(size=(*shape, 4))
    blank = Multiclass(classes=[3, 2, 1, 0], score_kind="logit")
    expected = filled(blank, names(truth), scores.reshape(-1, 4))
    assert filled(blank, truth, scores) == expected
    assert filled(blank, np.eye(4)[3 - truth], scores) == expected


def test_weights_keys_times_and_clusters_go_by_image_or_by_element():
    each = np.array([7, 9, 7])
    spread = np.broadcast_to(each[:, None, None], SHAPE)
    blank = Windowed(Sliced(Multiclass(ignore=0, cluster=True), "key"), "1s")
    for column in ("weight", "key", "time", "cluster"):
        others = {"weight": None, "key": "k", "time": 1, "cluster": 1}
        expected = filled(
            blank, names(TRUTH), names(PREDICTION), **others | {column: spread.ravel()}
        )
        for given in (each, each[:, None, None], spread):
            assert filled(blank, TRUTH, PREDICTION, **others | {column: given}) == expected


def test_other_containers_take_integers(tmp_path):
    recent = LastRows(Multiclass(), 100)
    assert filled(recent, TRUTH, PREDICTION) == filled(recent, names(TRUTH), names(PREDICTION))
    store = f"sqlite:///{tmp_path}/quality.db"
    with Monitor(Multiclass(), window="1h", wait="1h", store=store, name="pixels") as monitor:
        monitor.add(TRUTH[:2], PREDICTION[:2])
        ids = np.arange(TRUTH[2].size)
        monitor.add_prediction(ids, PREDICTION[2].ravel())
        monitor.add_label(ids, TRUTH[2].ravel())
        monitor.flush()
        assert monitor.total() == filled(Multiclass(), TRUTH, PREDICTION)


@pytest.mark.parametrize(
    ("classes", "truth", "prediction", "weight", "words"),
    [
        (None, TRUTH, PREDICTION.swapaxes(1, 2), None, r"\(3, 20, 16\), but .* \(3, 16, 20\)"),
        (None, TRUTH, PREDICTION.ravel(), None, "shape"),
        (None, TRUTH, PREDICTION[:, None], None, r"\(3, 1, 20, 16\)$"),
        (None, TRUTH[..., 0], WEIGHT, None, "scores need classes="),
        (None, TRUTH, WEIGHT, None, "fraction"),
        (None, np.eye(3)[[0, 2, 1, 1]], np.eye(3)[[0, 2, 2, 1]], None, "one-hot"),
        (
            None,
            *[np.moveaxis(np.eye(5, dtype=int)[TRUTH], -1, 1)] * 2,
            None,
            "one-hot along axis 1",
        ),
        (None, TRUTH, PREDICTION, WEIGHT[0], "weight has"),
        (None, TRUTH, PREDICTION, np.ones(16), "weight has"),
        (range(5), TRUTH, np.ones((3, 5, 20, 16)), None, r"movedim\(1, -1\)"),
        (range(5), TRUTH, PREDICTION, None, "without classes="),
        (range(5), TRUTH[0], PREDICTION[0], None, "without classes="),
        (range(16), TRUTH, PREDICTION, None, "without classes="),
        (range(16), TRUTH[0], PREDICTION[0], None, "one-hot"),
    ],
)
def test_what_does_not_fit_is_refused(classes, truth, prediction, weight, words):
    state = Multiclass(classes=classes)
    with pytest.raises(ValueError, match=words):
        state.add(truth, prediction, weight)
    assert state == state.empty()
