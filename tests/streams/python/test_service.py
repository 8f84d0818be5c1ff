"""The example service under gunicorn, whose four workers are forked after the monitor is made."""

import contextlib
import os
import re
import runpy
import signal
import socket
import subprocess
import sys
import time

import pytest
import tallymark
from conftest import ROOT
from prometheus_client.parser import text_string_to_metric_families
from sklearn.metrics import roc_auc_score

EXAMPLES = ROOT / "docs/examples"
traffic = runpy.run_path(str(EXAMPLES / "traffic.py"))


def wait_for(condition, meanwhile=lambda: time.sleep(0.05)):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        meanwhile()


@contextlib.contextmanager
def service(log, **settings):
    """Gives its address, and at the end stops it as a deployment would."""
    with socket.create_server(("127.0.0.1", 0)) as listener, log.open("w") as output:
        flags = "docs.examples.service:app --preload -w 4 -k uvicorn_worker.UvicornWorker"
        assert f"gunicorn {flags}" in (EXAMPLES / "service.py").read_text()
        flags += f" --bind fd://{listener.fileno()} --timeout 180 --graceful-timeout 180"
        server = subprocess.Popen(
            [sys.executable, "-B", "-m", "gunicorn", *flags.split(), "--pythonpath", ROOT],
            cwd=log.parent,
            env=os.environ | {"HOME": str(log.parent), "OMP_NUM_THREADS": "1", **settings},
            stderr=output,
            pass_fds=[listener.fileno()],
            start_new_session=True,
        )
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    try:
        wait_for(lambda: log.read_text().count("startup complete") == 4 or server.poll())
        assert server.poll() is None, log.read_text()
        yield address
        server.terminate()
        assert server.wait(180) == 0
        assert "Traceback" not in log.read_text(), log.read_text()
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGKILL)
            server.wait()


def scraped_auc(labs):
    with labs.opener.open(f"{labs.address}/metrics") as response:
        families = text_string_to_metric_families(response.read().decode())
    return next(
        (
            sample.value
            for family in families
            for sample in family.samples
            if (sample.name, sample.labels.get("scope"), sample.labels.get("window"))
            == ("tallymark_roc_auc", "total", "1h")
        ),
        None,
    )


def test_the_workers_make_the_bytes_of_one_pass(postgres, tmp_path):
    store = postgres.new_database()
    with service(tmp_path / "log", STORE=store) as address:
        labs = traffic["main"](address)
        wait_for(lambda: labs.labels_to_other_workers > 0, lambda: labs.send(10))
        _, _, truths, risks, _ = zip(*labs.labeled, strict=True)
        wait_for(lambda: scraped_auc(labs) == pytest.approx(roc_auc_score(truths, risks)))
        while labs.waiting:  # these are still in the workers when they are told to stop
            labs.label(labs.waiting.pop())

    _, keys, truths, risks, _ = zip(*labs.labeled, strict=True)
    one_pass = tallymark.Sliced(tallymark.Binary(), "lab")
    one_pass.add(truths, risks, key=list(keys))
    with tallymark.read_monitor(store, "biopsy") as reader:
        assert reader.total().to_bytes() == one_pass.to_bytes()


def test_the_alert_fires_once_a_window_for_the_lab_that_broke(tmp_path):
    log = tmp_path / "log"

    def alerts():
        return re.findall(r"^ALERT (.*)\n", log.read_text(), re.MULTILINE)

    with service(log, STEP="1s", WAIT="3s") as address:
        labs = traffic["Labs"](address)
        labs.send(130)
        assert alerts() == []
        wait_for(lambda: "south" in str(alerts()), lambda: labs.send(20, broken_lab="south"))
    assert "north" not in str(alerts())
    assert len(set(alerts())) == len(alerts())


@pytest.mark.parametrize("page", ["README.md", "docs/monitor/python.md"])
def test_the_manual_quotes_the_example(page):
    def squeezed(code):
        return "\n".join(line.strip() for line in code.splitlines() if line.strip())

    snippets = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert snippets
    for snippet in snippets:
        for part in re.split(r"^\.\.\.$", snippet, flags=re.MULTILINE):
            assert squeezed(part) in squeezed((EXAMPLES / "service.py").read_text())
