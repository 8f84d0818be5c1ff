"""A Monitor in one process: its rows, labels, hooks, history and collector."""

import asyncio
import datetime as dt
import json
import pickle
import subprocess
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tallymark
from conftest import COMMAND
from postgres import PASSWORD
from tallymark import Binary, Monitor, Multiclass, Regression, Sliced, Windowed

MAY = 1714521600  # 2024-05-01T00:00:00Z
HOUR, DAY = 3600, 86400


def rows(count=600, span=3 * HOUR):
    random = np.random.default_rng(0)
    score = random.random(count)
    truth = (random.random(count) < score).astype(int)
    times = MAY + np.sort(random.integers(0, span, count))
    return truth, score, random.choice(["eu", "us"], count), times


def one_pass(truth, score, key):
    state = Sliced(Binary(), "region")
    state.add(truth, score, key=key)
    return state.to_bytes()


@pytest.fixture(params=[None, "sqlite://"], ids=["memory", "store"])
def make(request):
    made = []

    def make(like, **options):
        made.append(Monitor(like, store=request.param, name="m", **{"window": "1h", **options}))
        return made[-1]

    yield make
    for monitor in made:
        monitor.close()


def test_single_rows_and_columns_give_the_bytes_of_one_pass(make):
    truth, score, key, times = rows()
    monitor = make(Binary(), by="region", step="1m")
    for i in range(300):
        assert monitor.add(truth[i], score[i], key=key[i], time=int(times[i])) == 1
    assert monitor.add(truth[300:], score[300:], key=key[300:], time=times[300:]) == 300
    assert monitor.total().to_bytes() == one_pass(truth, score, key)
    window = monitor.current()
    inside = times >= window.start.timestamp()
    assert window.end - window.start == dt.timedelta(hours=1)
    assert window.state.to_bytes() == one_pass(truth[inside], score[inside], key[inside])
    assert (window.label_coverage, window.provisional) == (None, False)


def test_a_row_without_a_time_is_in_the_present_window(make):
    monitor = make(Regression("mae"), step="1m")
    assert monitor.current().state.rows == 0
    monitor.add(3, 1.0)
    monitor.add([1, 1], [3, 3], [1, 2])
    window = monitor.current()
    assert (window.state.rows, window.state.compute()["mae"]) == (3, 2)
    assert abs(window.end.timestamp() - time.time()) < 120


def test_labels_meet_predictions_in_either_order_and_by_any_spelling(make):
    monitor = make(Binary("accuracy", positive="spam"), by="region", wait="1h")
    name = uuid.uuid4()
    monitor.add_label(101.0, "spam", time=MAY)
    monitor.add_prediction("101", 0.9, key="eu", time=MAY)
    monitor.add_prediction(name, np.float32(0.9), key="us", time=MAY)
    monitor.add_prediction([1, 2], [0.1, 0.2], key="us", time=MAY)
    assert monitor.add_label([str(name), "1"], "ham", time=MAY + 60) == 2
    window = monitor.current()
    assert (window.predictions, window.labeled, window.label_coverage) == (4, 3, 0.75)
    slices = window.state.compute().slices
    assert (slices["eu"]["accuracy"], slices["us"]["accuracy"]) == (1, 0.5)
    assert monitor.join_counts().predictions.matched == 3


def test_a_window_is_provisional_while_labels_may_come(make):
    monitor = make(Binary(), wait="2d", step="1m")
    monitor.add_prediction("a", 0.5)
    window = monitor.current()
    assert (window.provisional, window.label_coverage) == (True, 0)


def test_bad_rows_are_counted(make):
    monitor = make(Regression(), wait="1h")
    assert monitor.add(float("nan"), 1) == monitor.add(None, 1) == 0
    assert monitor.add(1, 1, time=time.time() + DAY) == 0
    assert monitor.add_prediction(None, 1) == monitor.add_label("", 1) == 0
    assert sum(monitor.total().rejected.values()) == 5


def test_mistakes_are_refused_with_their_cause(make):
    monitor = make(Binary(), by="region")
    with pytest.raises(TypeError, match="needs key="):
        monitor.add(1, 0.5)
    with pytest.raises(ValueError, match="wait="):
        monitor.add_prediction("a", 0.5, key="eu")
    with pytest.raises(ValueError, match="2 rows"):
        monitor.add([1, 0], [0.5], key="eu")
    with pytest.raises(TypeError, match="pickled"):
        pickle.dumps(monitor)
    with pytest.raises(ValueError, match="auk"):
        make(Binary(), alerts=["auk<1"])
    with pytest.raises(TypeError, match="windows"):
        make(Binary(), windows="1h")
    monitor.add(1, 0.5, key="eu")
    monitor.close()
    with pytest.raises(ValueError, match="closed"):
        monitor.add(1, 0.5, key="eu")


def test_what_needs_a_store_says_so():
    with pytest.raises(ValueError, match="store="):
        Monitor(Multiclass(), window="1h", wait="1h")
    with pytest.raises(ValueError, match="store="):
        Monitor(Binary(), window="1h", wait="1h").add_label("a", 1, replace=True)
    with pytest.raises(ValueError, match="name="):
        Monitor(Binary(), window="1h", store="sqlite://")


def test_hooks_get_windows_and_alerts_and_may_use_the_monitor(make):
    alerts, windows = [], []
    monitor = make(
        Regression("mae"),
        by="region",
        alerts=["mae>2"],
        on_alert=lambda alert: alerts.append((alert, monitor.total().rows, monitor.flush())),
        on_window=windows.append,
    )
    monitor.add([5, 0, 0], [0, 0, 0], key=["eu", "us", "us"], time=MAY)
    monitor.add(0, 0, key="eu", time=MAY + HOUR)
    monitor.flush()
    ((alert, seen, _),) = alerts
    assert (alert.key, alert.metric, alert.value, alert.rows, seen) == ("eu", "mae", 5, 1, 4)
    assert (alert.start.timestamp(), alert.end.timestamp()) == (MAY, MAY + HOUR)
    assert [report.rows for report in windows] == [3]


def test_a_hook_that_fails_is_logged_and_loses_no_row(make, caplog):
    monitor = make(Regression(), alerts="mae>2", on_alert=lambda alert: 1 / 0)
    monitor.add(5, 0, time=MAY)
    assert monitor.add(5, 0, time=MAY + HOUR) == 1
    monitor.flush()
    assert "ZeroDivisionError" in caplog.text
    assert monitor.total().rows == 2


def test_an_async_hook_runs_on_its_loop_while_no_rows_come(make):
    async def serve():
        alerts = asyncio.Queue()
        monitor = make(Regression(), window="1s", alerts="mae>2", on_alert=alerts.put)
        monitor.add(5, 0)
        return await asyncio.wait_for(alerts.get(), 60)

    assert asyncio.run(serve()).value == 5


def test_threads_add_and_read_at_once(make):
    truth, score, key, _ = rows(2000)
    monitor = make(Binary(), by="region", wait="1h", step="1m")
    start = threading.Barrier(4)

    def work(worker):
        start.wait()
        for i in range(worker, len(truth), 4):
            monitor.add_prediction(i, score[i], key=key[i])
            monitor.add_label(len(truth) - 1 - i, truth[-1 - i])
            if i % 199 == 0:
                monitor.current()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert monitor.total().to_bytes() == one_pass(truth, score, key)


def test_the_last_rows_and_a_checkpoint(tmp_path):
    with Monitor(Regression(), last=2, checkpoint=tmp_path / "saved") as monitor:
        monitor.add([9, 1], [0, 0])
    with Monitor(Regression(), last=2, checkpoint=tmp_path / "saved") as monitor:
        monitor.add(3, 0)
        assert monitor.current().state.compute()["mae"] == 2


def test_classes_are_joined_and_corrected_by_another_monitor(store):
    like = Multiclass(["accuracy", "log_loss"], classes=["dog", "cat", "bird"])
    options = {"window": "1h", "step": "1m", "wait": "1d", "store": store, "name": "pets"}
    with Monitor(like, **options) as first, Monitor(like, **options) as second:
        first.add_prediction("a", np.array([0.7, 0.2, 0.1]))
        first.add_prediction(["b", "c"], [[0.1, 0.6, 0.3], [0.2, 0.3, 0.5]])
        first.flush()
        second.add_label(["a", "b", "c"], ["dog", "bird", "dog"])
        second.flush()
        second.add_label("b", "cat", replace=True)
        second.add_label("c", "bird")  # the first label stays
        second.flush()
        like.add(["dog", "cat", "dog"], [[0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.2, 0.3, 0.5]])
        assert first.total().to_bytes() == like.to_bytes()


def test_history_by_local_day_and_fewer_keys(store):
    truth, score, key, times = rows(span=3 * DAY)
    with Monitor(Binary(), window="1h", by="region", store=store, name="ctr") as monitor:
        monitor.add(truth[::-1], score[::-1], key=key[::-1], time=times[::-1])
    saved = Windowed(Sliced(Binary(), "region"), "1h")
    saved.add(truth, score, key=key, time=times)
    expected = Binary()
    inside = (times >= MAY + 22 * HOUR) & (times < MAY + 46 * HOUR)
    expected.add(truth[inside], score[inside])

    assert tallymark.monitor_names(store) == ["ctr"]
    span = {"start": "2024-05-02", "end": dt.date(2024, 5, 4), "window": "1d", "by": []}
    with tallymark.read_monitor(store, "ctr") as reader:
        for days in (
            reader.history(**span, tz="Europe/Paris"),
            tallymark.roll_up(saved, **span, tz="Europe/Paris"),
        ):
            assert [day.start.isoformat() for day in days] == [
                "2024-05-02T00:00:00+02:00",
                "2024-05-03T00:00:00+02:00",
            ]
            assert days[0].state.to_bytes() == expected.to_bytes()
            assert days.total.rows == sum(day.state.rows for day in days)
        (month,) = reader.history(window="1mo")
        assert month.state.to_bytes() == one_pass(truth, score, key)
        assert len(reader.history()) == len(set(times // HOUR))
        with pytest.raises(ValueError, match="takes no rows"):
            reader.add(1, 0.5, key="eu")
        with pytest.raises(ValueError, match="start="):
            reader.history("soon")
    assert monitor.total().rows == len(truth)  # a closed monitor can still be read


@pytest.mark.parametrize("classes", [[0, 1], ["none", "click"]])
def test_the_default_label_may_be_a_class(classes):
    like = Multiclass("accuracy", classes=classes)
    options = {"window": "1h", "wait": "1h", "default_label": classes[0]}
    with Monitor(like, **options, store="sqlite://", name="m") as monitor:
        monitor.add_prediction([1, 2, 3, 4], [[0.9, 0.1]] * 4, time=MAY)
        monitor.add_label(1, classes[1], time=MAY)
        monitor.flush()
        assert monitor.total().compute()["accuracy"] == 0.75
    with pytest.raises(ValueError, match="needs a store"):
        Monitor(like, **options)


def test_a_history_of_the_last_week_says_which_span_it_read():
    now = dt.datetime(2024, 5, 8, 12, 30, 15, tzinfo=dt.timezone.utc)
    start = now - dt.timedelta(days=7)
    with Monitor(Binary(), window="1h", step="1m", store="sqlite://", name="m") as monitor:
        for at in (start - dt.timedelta(minutes=1), start - dt.timedelta(seconds=1), now):
            monitor.add(1, 0.9, time=at)
        week = monitor.history(start, now, window="1d")
        assert (week.start, week.end) == (start.replace(second=0), now.replace(minute=31, second=0))
        assert [day.state.rows for day in week] == [1, 1]
        assert monitor.history(start).end is None


def test_a_history_gives_what_the_command_gives(run, tmp_path):
    truth, score, key, times = rows(span=3 * DAY)
    url = f"sqlite:///{tmp_path}/quality.db"
    with Monitor(Binary(), window="1h", by="region", wait="1h", store=url, name="ctr") as monitor:
        monitor.add_prediction(range(600), score, key=key, time=times)
        monitor.add_label(range(450), truth[:450], time=times[:450])
        days = monitor.history(window="1d")
    assert (days.predictions, days.label_coverage) == (600, 0.75)
    records = [row for row in days.compute().to_records() if row["scope"] == "total"]
    assert [row["label_coverage"] for row in records] == [
        each.label_coverage for each in (days, *days)
    ]
    printed = run("history", url, "--window", "1d", "--save", "days.state")
    assert json.loads(days.compute().to_json()) == printed
    assert days.state().to_bytes() == (tmp_path / "days.state").read_bytes()
    report = [COMMAND, "report", url, "--window", "1d", "--output", "-"]
    assert days.to_html(title="ctr") == subprocess.check_output(report, text=True)
    copied = pickle.loads(pickle.dumps(days))
    assert (copied.total, len(copied), copied.labeled) == (days.total, len(days), 450)
    with pytest.raises(ValueError, match="pickled"):
        copied.compute()


def test_a_batch_job_that_is_run_again_replaces_itself(store):
    for source, errors in [("monday", [9, 9, 9]), ("tuesday", [1]), ("monday", [3])]:
        state = Windowed(Regression(), "1h")
        state.add(errors, [0] * len(errors), time=MAY)
        tallymark.add_to_store(state, store, "price", source=source)
    with tallymark.read_monitor(store, "price") as reader:
        assert (reader.total().rows, reader.total().compute()["mae"]) == (2, 2)
    with pytest.raises(ValueError, match="window"):
        tallymark.add_to_store(Regression(), store, "price")
    with pytest.raises(ValueError, match="regression"):
        Monitor(Binary(), window="1h", store=store, name="price")
    with pytest.raises(ValueError, match="other"):
        tallymark.read_monitor(store, "other")


def test_rows_are_held_while_the_database_is_down(postgres):
    url = postgres.new_database()
    with Monitor(Regression(), window="1h", store=url, name="m", max_held=3) as monitor:
        postgres.stop()
        try:
            monitor.add(1, 0)
            for call in monitor.flush, monitor.total, monitor.close:
                with pytest.raises(tallymark.StoreError) as raised:
                    call()
                assert PASSWORD not in f"{raised.value} {monitor!r}"
            assert [monitor.add(1, 0) for _ in range(3)] == [1, 1, 0]
            error, held, dropped = monitor.store_status()
            assert (bool(error), held, dropped) == (True, 3, 1)
        finally:
            postgres.start()
        monitor.flush()
        assert (monitor.total().rows, monitor.store_status()) == (3, (None, 0, 1))
