"""Jackknife intervals, against statsmodels, and the same clusters from every kind of column."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import statsmodels.api as sm
import tallymark
from scipy import special, stats

NAMES = {"truth": "y", "prediction": "p"}


def errors_of_users(rng, users, rows):
    return rng.normal(size=rows) + rng.normal(size=users.max() + 1)[users]


def intervals(errors, users):
    """Ours and statsmodels', for the mean absolute error."""
    state = tallymark.Regression("mae", cluster=True)
    state.add(errors, np.zeros(len(errors)), cluster=users)
    model = sm.OLS(abs(errors), np.ones(len(errors)))
    return state.compute().intervals["mae"], model.fit(
        cov_type="cluster", cov_kwds={"groups": users}
    )


def test_equal_clusters_in_groups_of_their_own_give_the_cluster_robust_error():
    rng = np.random.default_rng(0)
    ids = [0, 1]
    for user in range(2, 40):  # keeps those that start a group
        tried = np.array([*ids, user])
        if intervals(rng.normal(size=len(tried)), tried)[0].effective_rows == len(tried):
            ids.append(user)
    users = np.repeat(ids, 6)
    ours, theirs = intervals(errors_of_users(rng, users, len(users)), users)
    assert ours.effective_rows == len(ids) > 15
    assert ours.standard_error == pytest.approx(theirs.bse[0], rel=1e-9)
    reach = stats.t.ppf(0.975, len(ids) - 1) * theirs.bse[0] / theirs.params[0]
    assert (ours.lower, ours.upper) == pytest.approx(theirs.params[0] * np.exp([-reach, reach]))


def test_many_unequal_clusters_give_it_on_average():
    rng = np.random.default_rng(1)
    ratios = []
    for _ in range(100):
        users = np.repeat(np.arange(400), rng.geometric(0.2, 400))
        ours, theirs = intervals(errors_of_users(rng, users, len(users)), users)
        ratios.append(ours.standard_error / theirs.bse[0])
    assert np.mean(ratios) == pytest.approx(1, abs=0.04)
    assert np.std(ratios) < 0.16


@pytest.mark.parametrize(("bins", "tolerance"), [(16384, 0), (200, 0.1)])
@pytest.mark.parametrize(("name", "level"), [("median", 0.5), ("p90", 0.9)])
def test_a_quantile_has_woodruffs_interval(name, level, bins, tolerance):
    rng = np.random.default_rng(3)
    users = np.repeat(np.arange(300), 5)
    errors = abs(errors_of_users(rng, users, len(users)))
    metric = f"{name}_absolute_error"
    state = tallymark.Regression(metric, bins=bins, cluster=True)
    state.add(errors, 0 * errors, cluster=users)
    ours = state.compute().intervals[metric]

    within = 1.0 * (errors <= np.quantile(errors, level))
    reach = stats.t.ppf(0.975, 31) * intervals(within, users)[0].standard_error
    shares = special.expit(special.logit(level) + np.array([-reach, reach]) / (level - level**2))
    expected = np.quantile(errors, shares, method="inverted_cdf")
    assert (ours.lower, ours.upper) == pytest.approx(expected, rel=tolerance)


def frame_of(ids):
    rng = np.random.default_rng(2)
    users = [None, *(ids[at] for at in rng.integers(0, len(ids), 199))]
    rows = {"y": rng.integers(0, 2, 200), "p": rng.random(200), "q": rng.random(200)}
    return pd.DataFrame(rows | {"u": pd.Series(users, dtype=object), "id": range(200)})


@pytest.mark.parametrize(
    "ids", [range(-9, 40), range(2**62, 2**62 + 40), ["ann", "é", "007", "7", "a b"]]
)
def test_every_kind_of_column_gives_the_commands_bytes(ids, single_pass):
    frame = frame_of(ids)
    expected = single_pass(frame, "--task binary --truth y --score p --cluster u")
    users = frame.u.tolist()
    for column in (users, frame.u, pd.Series(pd.array(users)), pa.array(users), pl.Series(users)):
        state = tallymark.Binary(cluster=True)
        assert state.add(frame.y, frame.p, cluster=column) == 199
        assert state.to_bytes() == expected
    state = tallymark.Binary(cluster=True)
    state.add(frame.y[1:100], frame.p[1:100], cluster=np.array(users[1:100]))
    for row in [0, *range(100, 200)]:
        state.add(frame.y[row], frame.p[row], cluster=users[row])
    assert state.to_bytes() == expected
    assert (
        tallymark.evaluate(frame, tallymark.Binary(), cluster="u", **NAMES).to_bytes() == expected
    )


@pytest.mark.parametrize(
    ("flags", "like", "names"),
    [
        ("regression --pred p --ignore 1", tallymark.Regression(ignore=1), {}),
        ("regression --pred p --ignore 0", tallymark.Regression(ignore=0), {}),
        ("binary --score p --versus q", tallymark.PairedBinary(), {"versus": "q"}),
        ("multiclass --pred y", tallymark.Multiclass(), {"prediction": "y"}),
        (
            "multiclass --score p,q --classes 1,0",
            tallymark.Multiclass(classes=[1, 0]),
            {"prediction": ["p", "q"]},
        ),
    ],
)
def test_every_task_takes_clusters(flags, like, names, single_pass):
    frame = frame_of(range(40))
    expected = single_pass(frame, f"--task {flags} --truth y --cluster u")
    assert tallymark.evaluate(frame, like, cluster="u", **NAMES | names).to_bytes() == expected
    labels = {"labels": frame, "id": "id"}
    if like._shape.options["ignore"] is None:
        joined = tallymark.evaluate(frame, like, cluster="u", **NAMES | names | labels)
        assert joined.to_bytes() == expected


def test_a_monitor_keeps_the_cluster_of_a_prediction(tmp_path):
    frame = frame_of(range(40))[1:]
    like = tallymark.Binary(cluster=True)
    expected = tallymark.evaluate(frame, like, cluster="u", **NAMES).to_bytes()
    for place in ({}, {"store": f"sqlite:///{tmp_path}/quality.db", "name": "m"}):
        with tallymark.Monitor(like, window="1h", wait="1h", **place) as monitor:
            monitor.add(frame.y[:50], frame.p[:50], cluster=frame.u[:50])
            for row in frame[50:].itertuples():
                monitor.add_prediction(row.id, row.p, cluster=row.u)
            if place:
                monitor.add_label(frame.id[50:], 1 - frame.y[50:])
                monitor.flush()
            monitor.add_label(frame.id[50:], frame.y[50:], replace=bool(place))
            monitor.flush()
            assert monitor.total().to_bytes() == expected
            with pytest.raises(TypeError, match="needs cluster="):
                monitor.add_prediction("x", 0.5)


def test_a_call_that_does_not_fit_the_state_says_so():
    with pytest.raises(TypeError, match="needs cluster="):
        tallymark.Binary(cluster=True).add(1, 0.5)
    with pytest.raises(TypeError, match="make the accumulator with cluster=True"):
        tallymark.Binary().add(1, 0.5, cluster="ann")
    with pytest.raises(TypeError, match="True or False"):
        tallymark.Binary(cluster="user")
    with pytest.raises(ValueError, match="cluster has 1 rows"):
        tallymark.Binary(cluster=True).add([0, 1], [0.5, 0.5], cluster=["ann"])
