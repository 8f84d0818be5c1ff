"""Rows with query ids give the command's bytes, however they are cut, or else a clear error."""

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tallymark
import tallymark.dask
from query_rows import FLAGS, ITEMS, NAMES, PLACED, PLACED_FLAGS, parts
from tallymark import Ranking


def of_ids(ids):
    ranking = Ranking(k=2)
    ranking.add([1, 0, 2, 1], [0.1, 0.2, 0.3, 0.4], query=ids)
    return ranking


@pytest.mark.parametrize(
    "ids",
    [
        [5, 6, 5, 6],
        np.array([2**63, 2**63 + 1] * 2, np.uint64),
        np.array([5, 6, 5, 6], np.float32),
        np.array([0.5, 6, 0.5, 6]),
        np.array([5, 0, 6, 0, 5, 0, 6, 0], ">i2")[::2],
        ["101", "x", 101.0, "x"],
        ["101", "x", "101.0", "x"],
        pd.Series(["a", "b", "a", "b"], dtype="category"),
        pd.Series([5, 6, 5, 6], dtype="Int64"),
        pl.Series(["a", "b", "a", "b"]),
        pa.chunked_array([[5, 6], [5, 6]]),
    ],
)
def test_ids_of_any_type(ids):
    whole = Ranking(k=2)
    assert whole.add(np.array([[1, 2], [0, 1]]), np.array([[0.1, 0.3], [0.2, 0.4]])) == 2
    assert of_ids(ids) == whole


def test_lists_and_single_queries():
    lists, singly, named = Ranking(k=2), Ranking(k=2), Ranking(k=2)
    lists.add(pa.array([[1, 0, 2], [1]]), [[0.1, 0.2, 0.3], [0.4]])
    for query, (relevance, score) in enumerate([([1, 0, 2], [0.1, 0.2, 0.3]), ([1], [0.4])]):
        assert singly.add(np.array(relevance), np.array(score)) == 1
        assert named.add(relevance, score, query=query) == 1
    assert lists == singly == named == of_ids([1, 1, 1, 2])


def test_missing_and_inexact_ids():
    for ids in ([1, None, 1, None], np.array([1, np.nan, 1, np.nan]), pl.Series([1, None] * 2)):
        assert (of_ids(ids).rows, of_ids(ids).rejected) == (1, {"missing": 2})
    with pytest.raises(ValueError, match="too large to be exact"):
        of_ids(np.array([2**53, 2**53 + 1] * 2, float))
    with pytest.raises(ValueError, match="query has 3 rows"):
        of_ids([1, 2, 3])
    with pytest.raises(ValueError, match="query= is for flat columns"):
        Ranking().add(np.ones((2, 3)), np.ones((2, 3)), query=[1, 2])
    with pytest.raises(TypeError, match="takes no query="):
        tallymark.Sliced(tallymark.Binary(), "k").add([1], [0.5], key="a", query=[1])


def test_a_query_in_two_calls_is_refused():
    ranking = of_ids([1, 1, 2, 2])
    before = ranking.to_bytes()
    with pytest.raises(ValueError, match='query "2" has already been scored'):
        ranking.add([1, 1], [0.5, 0.5], query=["2.0", "3"])
    with pytest.raises(ValueError, match='query "3" differ in weight='):
        ranking.add([1, 1], [0.5, 0.5], query=[3, 3], weight=[1, 2])
    assert ranking.to_bytes() == before
    assert ranking.add([1, 1], [0.5, 0.5], query=[3, 3]) == 1


def test_containers_and_monitors(single_pass):
    like = Ranking(k=[2, 5], cluster=True)
    rows = ITEMS.sample(frac=1, random_state=0)
    given = {"query": rows.q, "weight": rows.w, "key": rows.k, "time": rows.t, "cluster": rows.u}
    windowed = tallymark.Windowed(tallymark.Sliced(like, "k"), "1h")
    windowed.add(rows.y, rows.p, **given)
    assert windowed.to_bytes() == single_pass(ITEMS, PLACED_FLAGS)

    with tallymark.Monitor(like, window="1h", lateness="1d", by="k") as monitor:
        assert monitor.add(rows.y, rows.p, **given) == windowed.rows
        assert monitor.total() == windowed.total()
        with pytest.warns(tallymark.RowsWarning, match="has already been scored"):
            assert monitor.add([1], [0.5], query=9, key="a", cluster=1, time=rows.t.max()) == 0
        assert monitor.total().rejected["malformed"] == 1


def test_relevance_that_comes_late():
    with tallymark.Monitor(Ranking(k=2), window="1h", wait="1h") as monitor:
        monitor.add_prediction(["a", "b"], [[0.1, 0.3], [0.2, 0.4]])
        monitor.add_label("b", [0, 1])
        monitor.add_label("a", [1, 2])
        assert monitor.total() == of_ids([1, 2, 1, 2])
        with pytest.raises(TypeError, match="one list"):
            monitor.add_prediction(["c", "c"], [0.1, 0.2], query=["c", "c"])


@pytest.mark.parametrize(("flags", "options"), [(FLAGS, {}), (PLACED_FLAGS, PLACED)])
def test_every_engine_gathers(flags, options, single_pass, tmp_path):
    expected = single_pass(ITEMS, flags)
    (tmp_path / "data").mkdir()
    for place, part in enumerate(parts(3)):
        pq.write_table(pa.table(part), tmp_path / "data" / f"{place}.parquet", row_group_size=50)
    frame = dd.from_pandas(pd.concat(parts(3), ignore_index=True), npartitions=5)
    for evaluate, source in [
        (tallymark.evaluate, ITEMS),
        (tallymark.evaluate, parts(7)),
        (tallymark.evaluate, pl.scan_parquet(tmp_path / "data")),
        (tallymark.evaluate, tmp_path / "data"),
        (tallymark.dask.evaluate, frame),
    ]:
        assert evaluate(source, Ranking(k=[2, 5]), **NAMES | options).to_bytes() == expected


def test_dask_arrays(single_pass):
    rows = pd.concat(parts(3))
    arrays = {
        name: da.from_array(rows[name].to_numpy(float, na_value=np.nan), 30) for name in "qyp"
    }
    state = tallymark.dask.evaluate(arrays, Ranking(k=[2, 5]), **NAMES)
    assert state.to_bytes() == single_pass(ITEMS, FLAGS)


def test_past_the_limit_only_sorted_rows_are_taken():
    in_order = [ITEMS[at : at + 7] for at in range(0, len(ITEMS), 7)]
    whole = tallymark.evaluate(ITEMS, Ranking(), **NAMES)
    assert tallymark.evaluate(in_order, Ranking(), **NAMES, max_gathered=20) == whole
    with pytest.raises(ValueError, match="sort the rows by query, or raise max_gathered="):
        tallymark.evaluate(parts(3), Ranking(), **NAMES, max_gathered=20)


def test_a_table_without_ids_must_have_lists():
    with pytest.raises(ValueError, match="query="):
        tallymark.evaluate(ITEMS, Ranking(), truth="y", prediction="p")
    whole = ITEMS.dropna().groupby("q").agg(list)
    assert tallymark.evaluate(whole, Ranking(), truth="y", prediction="p") == tallymark.evaluate(
        ITEMS.dropna(), Ranking(), **NAMES
    )
