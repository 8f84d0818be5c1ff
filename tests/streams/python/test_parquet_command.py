"""The package's command reads Parquet, and gives the state that CSV and Python give."""

import datetime as dt
import json
import os
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tallymark

REGRESSION = "--task regression --truth y --pred p"


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    package = os.path.dirname(os.path.dirname(tallymark.__file__))
    monkeypatch.setenv("PYTHONPATH", os.path.abspath(package))
    monkeypatch.chdir(tmp_path)


def run(line, status=0):
    launch = [sys.executable, "-B", "-c", "import _tallymark_command as c; c.main()"]
    done = subprocess.run([*launch, *line.split()], capture_output=True, text=True, timeout=120)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def state(line):
    run(f"eval {line} --save state")
    with open("state", "rb") as file:
        return file.read()


def write(name="data.parquet", **columns):
    pq.write_table(pa.table(columns), name, row_group_size=30_000)


def test_typed_columns_give_the_bytes_of_python():
    rng = np.random.default_rng(1)
    rows = 70_000

    def with_nulls(values, kind=None):
        return pa.array(values, kind, mask=rng.random(rows) < 0.05)

    write(
        y=with_nulls(rng.random(rows) < 0.5),
        out=pa.StructArray.from_arrays([with_nulls(rng.random(rows, np.float32))], ["p"]),
        w=pa.array([Decimal(i % 7) / 4 for i in range(rows)]),
        k=with_nulls(rng.choice(["NA", 'a "b",\nc', "é"], rows)).dictionary_encode(),
        f=with_nulls(rng.choice([1.0, 1e-5, np.nan], rows)),
        t=with_nulls(rng.integers(-(10**14), 10**14, rows), pa.timestamp("ns", "Asia/Kolkata")),
        unused=pa.array([[{"a": b"\xff"}]] * rows),
    )
    options = {"weight": "w", "by": ["k", "f"], "time": "t", "window": "1d"}
    expected = tallymark.evaluate(
        "data.parquet", tallymark.Binary(), truth="y", prediction="out.p", **options
    )
    flags = "--task binary --truth y --score out.p --weight w --by k,f --time t --window 1d"
    assert state(f"data.parquet {flags}") == expected.to_bytes()


def test_parquet_mixes_with_csv_whatever_that_needs(tmp_path):
    flags = f"{REGRESSION} --time t --window 1d --decimal comma --time-format %d.%m.%Y"
    (tmp_path / "a.csv").write_text("t;y;p\n01.05.2024;1,5;2\n31.12.9999;0,25;1\n;;\n;1;\n")
    times = [dt.datetime(2024, 5, 1), dt.datetime(9999, 12, 31), None]
    table = pa.table({"t": times, "y": [1.5, 0.25, None], "p": [2, 1, None]})
    pq.write_table(table, "int96", use_deprecated_int96_timestamps=True)
    pq.write_table(table.set_column(0, "t", table["t"].cast("date32")), "dates")
    assert state(f"a.csv int96 dates {flags}") == state(f"a.csv a.csv a.csv {flags}")


def test_lists_of_scores_and_labels_in_another_file(tmp_path):
    (tmp_path / "a.csv").write_text("y,dog,cat\nNA,0.25,0.75\ndog,1,0\ndog,,\ndog,1,\n")
    flags = "--task multiclass --truth y --classes dog,NA --score"
    clean = state(f"a.csv {flags} dog,cat")
    write("labels.parquet", id=[4.0, 3.0, 2.0, 1.0, None], y=["dog", "dog", "dog", "NA", "NA"])
    for kind in (pa.list_(pa.float32()), pa.large_list(pa.float64())):
        write(id=[1, 2, 3, 4], p=pa.array([[0.25, 0.75], [1, 0], None, [1, None]], kind))
        for scores in ("p", "P[0],p[1]"):
            assert state(f"data.parquet --labels labels.parquet --id id {flags} {scores}") == clean


def test_a_folder_with_partitions():
    pq.write_to_dataset(pa.table({"K": ["a", "b"], "Y": [1, 2], "p": [2, 5]}), "set", ["K"])
    result = json.loads(run(f"eval set {REGRESSION} --by k --format json"))
    assert [each["metrics"]["mae"] for each in result["slices"]] == [1, 3]


def test_errors_name_the_file_and_the_row(tmp_path):
    write(k=["a\nb"] * 70_000, y=[1] * 70_000, p=[0.5] * 69_999 + [7.0], s=[{"a": 1}] * 70_000)
    binary = "eval data.parquet --task binary --truth y --by k --score"
    assert 'data.parquet: row 70000: column "p": "7"' in run(f"{binary} p", 1)
    assert "data.parquet: there is no column 'q'" in run(f"{binary} q", 1)
    assert '"s.a"' in run(f"{binary} s", 1)
    assert "--checkpoint" in run(f"watch data.parquet {REGRESSION} --last 5 --checkpoint c", 1)
    path = tmp_path / "data.parquet"
    path.write_bytes(path.read_bytes()[:-20])
    assert "data.parquet: " in run(f"{binary} p --skip-bad", 1)


def test_without_pyarrow_it_says_how_to_get_it(tmp_path, monkeypatch):
    write(y=[1], p=[2])
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['pyarrow'] = None")
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}:{os.environ['PYTHONPATH']}")
    assert "pip install 'tallymark[arrow]'" in run(f"eval data.parquet {REGRESSION}", 1)


def test_structs_of_scores_periods_and_spaces_give_the_bytes_of_python():
    scores = [{"p_é": 0.25, "p_cat": 0.75}, {"p_é": 1.0, "p_cat": 0.0}, None, {"p_cat": 1.0}]
    write(
        y=["cat", "é", "cat", "cat"] * 2,
        p=scores * 2,
        k=["EU", "EU  ", " ", ' "a"'] * 2,
        m=pa.array(pd.period_range("2021", periods=8, freq="Y").array),
    )
    like = tallymark.Multiclass(classes=["é", "cat"])
    flags = "--task multiclass --truth y --score p --classes é,cat --time m --window 1d --by k,m"
    expected = tallymark.evaluate(
        "data.parquet", like, truth="y", prediction="p", time="m", window="1d", by=["k", "m"]
    )
    assert ("EU  ", "2022") in expected.total().slices()
    assert state(f"data.parquet {flags}") == expected.to_bytes()
    # Without a list or a struct, rows take the reader's fast path.
    write(y=[1, 2, 3], p=["1", " 2 ", "4"], k=["a", "a ", "a "])
    result = json.loads(run(f"eval data.parquet {REGRESSION} --by k --format json"))
    assert [(each["key"]["k"], each["rows"]) for each in result["slices"]] == [("a", 1), ("a ", 2)]


def test_the_package_runs_as_the_command():
    write(y=[1], p=[3])
    line = f"-B -m tallymark eval data.parquet {REGRESSION} --format json"
    output = subprocess.check_output([sys.executable, *line.split()], timeout=120)
    assert json.loads(output)["metrics"]["mae"] == 2
