"""Every way to give several numbers a row, or a list, gives one state."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.sparse
import tallymark
import tallymark.dask
from tallymark import Monitor, Multilabel, Quantiles, Ranking, Regression, Sliced, Windowed

RNG = np.random.default_rng(3)
NAMES = ["cat", "dog", "fox"]
SCORED = [f"p_{name}" for name in NAMES]
Y, P = 1 * (RNG.random((700, 3)) < 0.4), RNG.random((700, 3))
KEYS, TIMES = RNG.choice(["a", "b", "c"], 700), RNG.integers(0, 300, 700)
LENGTHS = RNG.integers(0, 9, 700)
RELEVANCE = [RNG.integers(0, 3, length).tolist() for length in LENGTHS]
RANKED = [RNG.random(length).tolist() for length in LENGTHS]
LIST_COLUMNS = [
    list,
    pd.Series,
    pl.Series,
    pa.array,
    lambda rows: pa.chunked_array([pa.array([rows[0], *rows])[1:300], pa.array(rows[299:])]),
    lambda rows: [row if row is None else np.array(row) for row in rows],
]


def added(like, *columns, **named):
    state = like.empty()
    state.add(*columns, **named)
    return state.to_bytes()


def labels(**options):
    return Multilabel(label_names=NAMES, **options)


@pytest.mark.filterwarnings("ignore:prediction has no column names")
def test_labels_in_any_form():
    wanted = added(labels(), Y, P)
    frame, scores = pd.DataFrame(Y, columns=NAMES), pd.DataFrame(P, columns=SCORED)
    named = [[name for name, has in zip(NAMES, row, strict=True) if has] for row in Y]
    for truth in (
        Y.astype(bool),
        np.asfortranarray(Y),
        frame[NAMES[::-1]],
        pl.from_pandas(frame),
        dict(frame),
        scipy.sparse.coo_matrix(Y),
        scipy.sparse.csc_array(Y),
        *(column(rows) for column in LIST_COLUMNS[:4] for rows in (Y.tolist(), named)),
    ):
        for prediction in (P, scores[SCORED[::-1]], pa.array(P.tolist())):
            assert added(labels(), truth, prediction) == wanted
    assert added(Multilabel(), frame, scores) == wanted
    single = labels()
    assert sum(single.add(*row) for row in zip(Y, P.tolist(), strict=True)) == len(Y)
    assert single.to_bytes() == wanted


@pytest.mark.parametrize("column", LIST_COLUMNS)
def test_lists_in_any_form_with_a_null(column):
    single = Ranking()
    for row in zip(RELEVANCE, RANKED, strict=True):
        single.add(*map(np.array, row)) if row[0] else single.add([[]], [[]])
    single.add([None], [0.5])
    assert (single.rows, single.rejected) == (700, {"missing": 1})
    given = column([*RELEVANCE, None]), column([*RANKED, [0.5]])
    assert added(Ranking(), *given) == single.to_bytes()


def test_a_sparse_matrix_is_never_dense_all_at_once(monkeypatch):
    monkeypatch.setattr(tallymark._rows, "_DENSE_VALUES", 100)
    sizes = []

    class Watched(scipy.sparse.csr_array):
        def toarray(self):
            sizes.append(self.shape[0])
            return super().toarray()

    for like, named in (
        (labels(), {"weight": P[:, 0]}),
        (Windowed(Sliced(labels(), "k"), "1m"), {"key": KEYS, "time": TIMES}),
    ):
        assert added(like, Watched(Y), P, **named) == added(like, Y, P, **named)
    assert max(sizes) == 33


@pytest.mark.parametrize(
    ("like", "truth", "prediction"),
    [(labels(cluster=True), Y.tolist(), P.tolist()), (Ranking(cluster=True), RELEVANCE, RANKED)],
)
def test_slices_windows_and_clusters_take_a_batch_as_they_take_its_rows(like, truth, prediction):
    single = Windowed(Sliced(like, "k"), "1m")
    for at, key in enumerate(KEYS):
        rows = truth[at : at + 1], prediction[at : at + 1]
        single.add(*rows, key=key, time=TIMES[at], cluster=at % 50)
    whole = added(single, truth, prediction, key=KEYS, time=TIMES, cluster=np.arange(700) % 50)
    assert whole == single.to_bytes()


@pytest.mark.parametrize(
    ("like", "truth", "prediction"),
    [
        (labels(), Y.tolist(), P.tolist()),
        (Quantiles(levels=[0.1, 0.5, 0.9]), Y[:, 0].tolist(), P.tolist()),
        (Regression(outputs=3), Y.tolist(), P.tolist()),
        (Ranking(), RELEVANCE, RANKED),
    ],
)
@pytest.mark.parametrize("store", [None, "sqlite://"])
def test_a_monitor_joins_halves(like, truth, prediction, store):
    with Monitor(like, window="1h", wait="1h", store=store, name="model") as monitor:
        monitor.add_label(range(20, 350), truth[20:350], time=5)
        monitor.add_prediction(range(20, 700), prediction[20:], time=6)
        monitor.add_label(range(350, 700), truth[350:], time=7)
        for at in range(20):
            assert monitor.add_prediction(at, prediction[at], time=8) == 1
            assert monitor.add_label(at, truth[at], time=9) == 1
        monitor.flush()
        assert monitor.total().to_bytes() == added(like, truth, prediction)


def test_tables_give_the_state_of_the_command(single_pass, tmp_path):
    frame = pd.DataFrame(np.hstack([Y, P]), columns=NAMES + SCORED).assign(k=KEYS, id=range(700))
    pq.write_table(pa.table(frame), tmp_path / "rows.parquet", row_group_size=3)
    for like, task in ((Multilabel(), "multilabel --score"), (Regression(), "regression --pred")):
        wanted = single_pass(frame, f"--task {task} {','.join(SCORED)} --truth cat,dog,fox --by k")
        named = {"truth": NAMES, "prediction": SCORED[::-1], "by": "k"}
        for source in (frame, pl.from_pandas(frame).lazy(), tmp_path / "rows.parquet"):
            assert tallymark.evaluate(source, like, **named).to_bytes() == wanted
        assert tallymark.dask.evaluate(dd.from_pandas(frame, 3), like, **named).to_bytes() == wanted
        apart = {"labels": frame[["id", *NAMES]][::-1], "id": "id"}
        assert (
            tallymark.evaluate(frame.drop(columns=NAMES), like, **apart, **named).to_bytes()
            == wanted
        )


def test_tables_of_lists():
    table, named = (
        pa.table({"y": RELEVANCE, "p": RANKED, "id": range(700)}),
        {"truth": "y", "prediction": "p"},
    )
    wanted = added(Ranking(), RELEVANCE, RANKED)
    assert tallymark.evaluate(table, Ranking(), **named).to_bytes() == wanted
    apart = {"labels": table.drop("p"), "id": "id"}
    assert tallymark.evaluate(table.drop("y"), Ranking(), **apart, **named).to_bytes() == wanted


def test_a_flat_column_of_a_table_is_not_taken_for_one_row():
    table = {"y": [1, 0, 1], "p": [0.5, 0.2, 0.1]}
    for like, cause in ((Ranking(), "query="), (labels(), "label_names= lists 3")):
        with pytest.raises(ValueError, match=cause):
            tallymark.evaluate(table, like, truth="y", prediction="p")


@pytest.mark.parametrize(
    ("like", "truth", "prediction", "cause"),
    [
        (labels(), Y, P[:, :2], "label_names= lists 3"),
        (labels(), Y, P[:5], "truth has 700 rows, but prediction has 5"),
        (labels(), [[1, 0, 1], [1]], P[:2], "has 1 values in row 1"),
        (labels(), [["cat"], ["cow"]], P[:2], "'cow'"),
        (labels(), Y, dict(zip("uvw", P.T, strict=True)), "has the keys"),
        (Quantiles(), Y[:, 0], P, "levels="),
        (Regression(), Y, P, "outputs="),
    ],
)
def test_a_misfit_is_refused(like, truth, prediction, cause):
    with pytest.raises(ValueError, match=cause):
        like.add(truth, prediction)
    assert like.rows == 0


def test_a_bad_number_rejects_its_row_by_reason():
    state = labels(clip=True)
    truths = [[1, 0, None], [1, 0, np.inf], [1, 0, 2], [1, 0, 1], [1, 0, 1], [1, 0, 1]]
    scores = [[0.5] * 3] * 3 + [[0.5, 0.5, 2], [0.5, 0.5, 1.001], [0.5] * 3]
    assert state.add(truths, scores, [1, 1, 1, 1, 1, -1]) == 1
    reasons = "missing", "infinite", "unknown_label", "invalid_probability", "invalid_weight"
    assert state.rejected == dict.fromkeys(reasons, 1)


def test_truths_that_move_without_their_predictions_are_warned_of():
    truths = pd.DataFrame(Y, columns=NAMES)[NAMES[::-1]]
    for scores in (P, P.tolist(), pd.DataFrame(P, columns=["u", "v", "w"])):
        with pytest.warns(tallymark.RowsWarning, match="give both in"):
            Multilabel(label_names=NAMES).add(truths, scores)
    table = truths.assign(u=P[:, 0], v=P[:, 1], w=P[:, 2])
    with pytest.warns(tallymark.RowsWarning, match="give both in"):
        tallymark.evaluate(
            table, Multilabel(label_names=NAMES), truth=NAMES[::-1], prediction=["u", "v", "w"]
        )


def test_mistaken_shapes_say_what_to_do():
    with pytest.warns(tallymark.RowsWarning, match="query of its own"):
        Ranking().add(Y[:, :1], P[:, :1])
    with pytest.raises(ValueError, match='score_kind="label"'):
        Multilabel(label_names=NAMES).add([["cat"], []], [["dog"], []])
    with pytest.raises(ValueError, match="each of the query's items"):
        Monitor(Ranking(), window="1h", wait="1m").add_label("a", 1)
