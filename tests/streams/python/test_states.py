"""States as values, their results, and the manual's examples."""

import copy
import doctest
import math
import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import tallymark
from conftest import ROOT
from tallymark import Binary, Multiclass, PairedBinary, Regression, Sliced, Windowed


def test_sums_copies_and_files(tmp_path):
    parts = [Binary(positive="yes", beta=2) for _ in range(3)]
    whole = parts[0].empty()
    for part, row in zip(parts, [("yes", 0.9), ("no", 0.4), ("yes", 0.3)], strict=True):
        part.add(*row)
        whole.add(*row)
    assert sum(parts) == parts[2] + parts[1] + parts[0] == whole
    assert [part.rows for part in parts] == [1, 1, 1]
    for twin in (whole.copy(), copy.copy(whole), pickle.loads(pickle.dumps(whole))):
        twin.add("no", 0.1)
        assert (twin.rows, whole.rows) == (4, 3)
    whole.save(tmp_path / "s")
    assert tallymark.load(tmp_path / "s") == whole
    with pytest.raises(OSError, match="absent"):
        whole.save(tmp_path / "absent" / "s")
    whole.subtract(parts[0])
    assert whole == parts[1] + parts[2]
    assert repr(whole.narrow("f1")) == "<Binary: 2 rows, metrics: f1, positive='yes', beta=2.0>"


def test_undefined_is_none_and_bad_rows_warn():
    state = Binary(intervals=True)
    state.add([1, 0, -1], [0.9, 0.1, 0.1])
    with pytest.warns(tallymark.RowsWarning, match="1 as unknown_label.*positive="):
        report = state.compute()
    assert (report["lr_plus"], report["ppv"], report["roc_auc_ci_lower"]) == (math.inf, 1, None)
    assert Regression().compute()["r2"] is None
    assert "no rows" in Regression().compute().notes["r2"]


def test_results_are_the_commands(run, tmp_path):
    rng = np.random.default_rng(1)
    state = Binary("everything", intervals=True)
    state.add(rng.integers(0, 2, 200), rng.random(200))
    state.save(tmp_path / "s")
    theirs = run("merge", "s")
    assert dict(state.compute()) == theirs["metrics"]
    assert state.compute()["f1_ci_upper"] == theirs["intervals"]["f1"]["ci_upper"]
    best = run("threshold", "s", "--best", "cost", "--fn-cost", "1.5", "--prevalence", "0.1")
    assert dict(state.at_threshold(best="cost", fn_cost=1.5, prevalence=0.1)) == best["metrics"]
    for kind, curve, column in [
        ("roc", state.roc_curve(), "fpr"),
        ("pr", state.precision_recall_curve(), "precision"),
        ("calibration", state.calibration_curve(), "positive_rate"),
    ]:
        points = run("curve", "s", "--kind", kind)["points"]
        assert list(getattr(curve, column)) == [point[column] for point in points]
    change = tallymark.compare(state, state).metrics["f1"].interval
    assert change.upper == run("compare", "s", "s")["metrics"]["f1"]["interval"]["ci_upper"]


def test_windows_close_and_late_rows_are_counted():
    state = Windowed(Sliced(Regression("mae"), ["a", "rows"]), "1m", lateness="0s")
    state.add([1, 2], [0, 0], key=("x", [1, 2]), time=[10, 20])
    (closed,) = state.advance_to(60)
    assert closed.state.slices()["x", "2"].compute()["mae"] == 2
    assert state.add(1, 0, key={"a": "x", "rows": 1}, time=59) == 0
    state.add(5, 0, key=("y", 1), time=61)
    assert (state.current().state.rows, state.total().total().rejected) == (1, {"late": 1})
    with pytest.warns(tallymark.RowsWarning):
        table = pd.DataFrame(state.compute().to_records())
    assert list(table.columns) == [
        "start",
        "end",
        "scope",
        "a",
        "key_rows",
        "rows",
        "rejected",
        "mae",
    ]
    assert list(table.rows) == [3, 1, 1, 1, 1, 1]


def test_threads_may_share_states():
    values = np.arange(50_000.0)
    shared, other, expected = Regression(), Regression(), Regression()

    def work(turn):
        shared.add(values, values + turn)
        for row in range(200):
            shared.add(row, turn)
        shared.merge(other)
        other.empty().merge(shared)
        tallymark.compare(other, shared)
        return tallymark.from_bytes(shared.to_bytes()).rows

    with ThreadPoolExecutor(4) as pool:
        assert min(pool.map(work, range(40))) >= 50_200
    for turn in range(40):
        expected.add(values, values + turn)
        expected.add(range(200), [turn] * 200)
    assert shared == expected


@pytest.mark.parametrize("like", [Multiclass(classes=["b", "a"]), PairedBinary(), Regression()])
def test_bytes_say_what_they_are(like):
    for state in (like, Sliced(like, "k"), Windowed(like, "1d")):
        assert type(tallymark.from_bytes(state.to_bytes())) is type(state)


def test_the_examples_in_the_manual():
    assert doctest.testmod(tallymark) == (0, 5)
    pages = "\n".join(path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")])
    page = re.sub(r"^```.*", "", pages, flags=re.M)
    runner = doctest.DocTestRunner()
    failed, tried = runner.run(doctest.DocTestParser().get_doctest(page, {}, "manual", None, 0))
    assert (failed, tried > 25) == (0, True)
