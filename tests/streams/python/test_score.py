"""`score` and `scorer`, against scikit-learn's functions and scorers."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
import sklearn
import sklearn.metrics as sk
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from tallymark import RowsWarning, score, scorer

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(240, 4))
NOISY = X[:, :3] + RANDOM.normal(size=(240, 3))
W = RANDOM.random(240)
TWO, THREE, LABELS = 1 * (NOISY[:, 0] > 0), NOISY.argmax(axis=1), 1 * (NOISY > 0)
P = 1 / (1 + np.exp(-X[:, 0]))
SOFT = np.exp(X[:, :3]) / np.exp(X[:, :3]).sum(axis=1, keepdims=True)
CALLED, WORDS = 1 * (P > 0.5), np.array(["ham", "spam", "eggs"])
NUMBERS = np.array([2, 10, 30])  # as text, they sort in another order


def macro(function):
    return partial(function, average="macro")


@pytest.mark.parametrize("weight", [None, W])
@pytest.mark.parametrize(
    ("metric", "truth", "prediction", "options", "theirs"),
    [
        ("roc_auc", TWO, P, {}, sk.roc_auc_score),
        ("roc_auc", 2 * TWO - 1, X[:, 0], {}, sk.roc_auc_score),
        ("roc_auc", WORDS[TWO], X[:, 0], {"positive": "spam"}, sk.roc_auc_score),
        ("average_precision", TWO > 0, X[:, 0], {}, sk.average_precision_score),
        ("f1", TWO, CALLED, {}, sk.f1_score),
        ("f1", 2 * TWO - 1, 2 * CALLED - 1, {}, sk.f1_score),
        (
            "f1",
            WORDS[TWO],
            WORDS[CALLED],
            {"positive": "ham"},
            partial(sk.f1_score, pos_label="ham"),
        ),
        ("fbeta", TWO, CALLED, {"beta": 2}, partial(sk.fbeta_score, beta=2)),
        ("log_loss", TWO, P, {}, sk.log_loss),
        ("log_loss", TWO, np.stack([1 - P, P], 1), {}, sk.log_loss),
        ("log_loss", WORDS[THREE], SOFT, {}, sk.log_loss),
        ("log_loss", NUMBERS[THREE], SOFT, {}, sk.log_loss),
        ("log_loss", np.eye(3)[THREE], SOFT, {}, sk.log_loss),
        ("f1_macro", csr_matrix(LABELS), csr_matrix(SOFT > 0.3), {}, macro(sk.f1_score)),
        ("accuracy", TWO > 0, CALLED, {}, sk.accuracy_score),
        ("accuracy", TWO, THREE, {}, sk.accuracy_score),
        ("accuracy", pd.Series(WORDS[TWO]), list(WORDS[CALLED]), {}, sk.accuracy_score),
        ("miou", TWO > 0, CALLED, {}, macro(sk.jaccard_score)),
        ("f1_macro", THREE, SOFT.argmax(axis=1), {}, macro(sk.f1_score)),
        ("top_k_accuracy", THREE, X[:, :3], {}, sk.top_k_accuracy_score),
        ("roc_auc_macro", THREE, SOFT, {}, partial(sk.roc_auc_score, multi_class="ovr")),
        ("roc_auc_macro", LABELS, X[:, :3], {}, sk.roc_auc_score),
        ("hamming_loss", pd.DataFrame(LABELS), 1 * (X[:, :3] > 0), {}, sk.hamming_loss),
        ("f1_macro", LABELS, 1 * (X[:, :3] > 0), {"task": "multilabel"}, macro(sk.f1_score)),
        ("rmse", NOISY[:, 0], X[:, 0], {}, sk.root_mean_squared_error),
        ("r2", NOISY, X[:, :3], {}, sk.r2_score),
        ("ndcg@2", LABELS + 1, SOFT, {}, partial(sk.ndcg_score, k=2)),
    ],
)
def test_score_is_scikit_learns(metric, truth, prediction, options, theirs, weight):
    ours = score(metric, truth, prediction, sample_weight=weight, **options)
    assert type(ours) is float
    assert ours == pytest.approx(theirs(truth, prediction, sample_weight=weight), rel=1e-12)


def test_an_area_is_exact_past_the_default_bins():
    truth, scores = RANDOM.integers(0, 2, 40_000), RANDOM.normal(size=40_000)
    assert score("roc_auc", truth, scores) == pytest.approx(sk.roc_auc_score(truth, scores), 1e-13)


def test_lists_images_quantiles_and_queries():
    assert score(["mae", "max_error"], [1, 2], [2, 5]) == {"mae": 2, "max_error": 3}
    assert score("miou", [[0, 1], [1, 255]], [[0, 1], [0, 0]], ignore=255) == 0.5
    assert score("accuracy", [[0, 1], [2, 2]], np.eye(3)[[[0, 1], [2, 0]]]) == 0.75
    assert score("coverage", [1, 5], [[0, 2], [0, 2]], levels=[0.1, 0.9]) == 0.5
    assert score("mrr", [0, 1, 1, 0], [2, 1, 2, 1], query=["a", "a", "b", "b"]) == 0.75
    tops = score(["top_k_accuracy"], THREE, SOFT, top_k=[1, 3])
    assert tops == {"top_1_accuracy": np.mean(SOFT.argmax(axis=1) == THREE), "top_3_accuracy": 1}


@pytest.mark.parametrize(
    ("metric", "truth", "prediction", "words"),
    [
        ("roc", TWO, P, "no metric 'roc'"),
        (["rmse", "f1"], TWO, P, "rmse is for regression, f1 is for binary"),
        ("roc_auc", [1, 1], [0.1, 0.2], "roc_auc is undefined: ."),
        ("mae", [], [], "undefined"),
        ("mae", [1, None], [1, 2], "1 missing"),
        ("roc_auc", THREE, P, "unknown_label"),
        ("recall", THREE, CALLED, "unknown_label"),
        ("f1", TWO, X[:, 0], "invalid_probability.*score_kind"),
        ("log_loss", WORDS[TWO], P, "positive="),
        ("f1_macro", THREE, P, "fractions"),
        ("log_loss", TWO, SOFT, "classes=range"),
        ("f1_macro", LABELS, LABELS, "task='multiclass' or task='multilabel'"),
    ],
)
def test_score_is_loud(metric, truth, prediction, words):
    with pytest.raises((TypeError, ValueError), match=words):
        score(metric, truth, prediction)


def test_two_masks_could_be_tables_of_labels():
    with pytest.warns(RowsWarning, match="subset_accuracy"):
        assert score("accuracy", [[1, 1], [0, 0]], [[1, 0], [0, 0]]) == 0.75


def test_rows_that_a_metric_leaves_out_give_a_warning():
    with pytest.warns(RowsWarning, match="mape"):
        assert score("mape", [0, 2], [1, 1]) == 0.5


OF_LABELS = {"accuracy": "accuracy", "f1_macro": "f1_macro", "miou": "jaccard_macro"}
OF_TWO = OF_LABELS | {"roc_auc": "roc_auc"}
OF_MANY = OF_LABELS | {"roc_auc_macro": "roc_auc_ovr", "neg_log_loss": "neg_log_loss"}
OF_ONES = {"f1": "f1", "average_precision": "average_precision"}


@pytest.mark.parametrize(
    ("model", "truth", "names"),
    [
        (LogisticRegression(), TWO, OF_TWO | OF_ONES | {"neg_brier": "neg_brier_score"}),
        (LogisticRegression(), WORDS[TWO], OF_TWO | {"neg_log_loss": "neg_log_loss"}),
        (RidgeClassifier(), TWO + 1, OF_TWO | {"f1": "f1"}),
        (KNeighborsClassifier(), TWO > 0, OF_TWO | OF_ONES),
        (LogisticRegression(), NUMBERS[THREE], OF_MANY | {"top_k_accuracy": "top_k_accuracy"}),
        (LogisticRegression(), WORDS[THREE], OF_MANY),
        (KNeighborsClassifier(), LABELS, {"f1_macro": "f1_macro", "roc_auc_macro": "roc_auc"}),
        (Ridge(), NOISY[:, 0], {"r2": "r2", "neg_mae": "neg_mean_absolute_error"}),
        (Ridge(), NOISY, {"r2": "r2", "neg_mse": "neg_mean_squared_error"}),
    ],
)
def test_scorer_is_scikit_learns(model, truth, names):
    ours = cross_validate(model, X, truth, cv=2, scoring=scorer(names), error_score="raise")
    theirs = cross_validate(model, X, truth, cv=2, scoring=names, error_score="raise")
    assert ours.keys() == theirs.keys()
    for name in names:
        assert ours[f"test_{name}"] == pytest.approx(theirs[f"test_{name}"], rel=1e-12), name


@pytest.mark.parametrize("routes", [False, True])
def test_a_search_with_weights(routes):
    with sklearn.config_context(enable_metadata_routing=routes):
        model, ours, theirs = (
            LogisticRegression(),
            scorer("log_loss"),
            sk.get_scorer("neg_log_loss"),
        )
        if routes:
            model.set_fit_request(sample_weight=True)
            ours, theirs = (each.set_score_request(sample_weight=True) for each in (ours, theirs))
        searches = [
            GridSearchCV(model, {"C": [0.001, 1]}, scoring=each, cv=2).fit(X, TWO, sample_weight=W)
            for each in (pickle.loads(pickle.dumps(ours)), theirs)
        ]
    assert searches[0].best_params_ == searches[1].best_params_ == {"C": 1}
    assert searches[0].best_score_ == pytest.approx(searches[1].best_score_, rel=1e-12)


def test_a_search_refits_by_one_of_several():
    search = GridSearchCV(Ridge(), {"alpha": [1e4, 1]}, scoring=scorer(["r2", "mae"]), cv=2)
    assert search.set_params(refit="neg_mae").fit(X, NOISY[:, 0]).best_params_ == {"alpha": 1}


def test_query_ids_are_routed_to_a_ranking_metric():
    model, queries = Ridge(), np.arange(240) // 10
    with sklearn.config_context(enable_metadata_routing=True):
        scoring = scorer("ndcg@3").set_score_request(query=True)
        folds = cross_validate(model, X, THREE, cv=2, scoring=scoring, params={"query": queries})
    ranked = model.fit(X[120:], THREE[120:]).predict(X[:120]).reshape(-1, 10)
    expected = sk.ndcg_score(THREE[:120].reshape(-1, 10), ranked, k=3)
    assert folds["test_score"][0] == pytest.approx(expected, rel=1e-12)
    with pytest.raises(ValueError, match="needs query ids"):
        scoring(model, X, THREE)


def test_a_scorers_options():
    model = LogisticRegression().fit(X, WORDS[TWO])
    called = model.predict_proba(X)[:, 0] >= 0.7
    ours = scorer("recall", positive="ham", threshold=0.7)(model, X, WORDS[TWO])
    assert ours == pytest.approx(sk.recall_score(TWO == 0, called))
    with pytest.warns(RowsWarning, match="precision is undefined"):
        assert np.isnan(scorer("precision", threshold=1)(model, X, WORDS[TWO]))
    with pytest.raises(ValueError, match="not among"):
        scorer("f1", positive="eggs")(model, X, WORDS[TWO])
    with pytest.raises(ValueError, match="two classes"):
        scorer("f1")(LogisticRegression().fit(X, THREE), X, THREE)
    with pytest.raises(ValueError, match="needs predict_proba"):
        scorer("log_loss")(RidgeClassifier().fit(X, TWO), X, TWO)
    with pytest.raises(ValueError, match="no metric"):
        scorer("neg_mean_squared")
    with pytest.raises(TypeError, match="treshold"):
        scorer("f1", treshold=0.2)


def test_calls_that_would_mislead_say_what_to_do():
    masks = THREE.reshape(4, 6, 10)
    for metric, truth, prediction, advice in [
        ("ndcg@5", TWO, P, "query="),
        ("roc_auc", LABELS, NOISY, "roc_auc_macro"),
        ("jaccard", masks > 0, masks > 1, "flatten masks"),
        ("miou", masks, np.zeros((4, 3, 6, 10)), "movedim"),
    ]:
        with pytest.raises(ValueError, match=advice):
            score(metric, truth, prediction)
    with pytest.raises(TypeError, match="f1_macro"):
        score("f1", THREE, THREE, average="macro")
    with pytest.warns(RowsWarning, match="ndcg is ndcg_at_10"):
        assert score("ndcg", [TWO], [P]) == pytest.approx(sk.ndcg_score([TWO], [P], k=10))
