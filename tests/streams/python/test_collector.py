"""The collector for prometheus_client."""

import subprocess
import urllib.request

import pytest
from conftest import COMMAND
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.parser import text_string_to_metric_families
from tallymark import Binary, Monitor, Regression
from tallymark.prometheus import Collector

KEYS = ["eu", 'a "b"\\c', "é"]


def registry_of(monitor, **options):
    registry = CollectorRegistry()
    registry.register(Collector(monitor, **options))
    return registry


def series(page):
    return {
        (family.type, family.documentation, name, *sorted(labels.items())): value
        for family in text_string_to_metric_families(page.decode())
        for name, labels, value, *_ in family.samples
        if "newest_row_age" not in name
    }


def test_it_gives_the_series_of_the_command():
    flags = "watch --task binary --truth y --score p --by region --last 9 --listen 0"
    monitor = Monitor(Binary(), last=9, by="region")
    monitor.add([1, 0, 1] * 3, [0.9, 0.6, 0.3] * 3, key=sorted(KEYS * 3))
    ours = series(generate_latest(registry_of(monitor)))
    quoted = ['"{}"'.format(key.replace('"', '""')) for key in sorted(KEYS)]
    lines = [f"{row},{key}\n" for key in quoted for row in ("1,0.9", "0,0.6", "1,0.3")]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([COMMAND, *flags.split()], **pipes, encoding="utf-8") as command:
        try:
            address = command.stderr.readline().split()[-1].removesuffix("/metrics")
            command.stdin.write("y,p,region\n" + "".join(lines))
            command.stdin.flush()
            command.stdout.readline()  # the report of the nine rows
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            theirs = series(opener.open(f"{address}/metrics").read())
        finally:
            command.kill()
    assert len(ours) > 30
    assert ours == pytest.approx(theirs, rel=1e-15)  # prometheus-cpp writes 16 digits


def test_workers_of_one_store_never_show_a_counter_that_falls(tmp_path):
    options = {"window": "1h", "step": "1m", "by": "region", "wait": "1h", "name": "m"}
    options["store"] = f"sqlite:///{tmp_path}/quality.db"
    with Monitor(Regression(), **options) as first, Monitor(Regression(), **options) as second:
        registries = [registry_of(each, spans=["5m", "1h"]) for each in (first, second)]
        for registry in registries:
            assert registry.get_sample_value("tallymark_store_up") == 1
        first.add_prediction([1, 2], [5, 5], key="eu")
        first.add_label(1, 3)
        first.flush()
        for registry in registries:
            value, eu = registry.get_sample_value, {"scope": "slice", "region": "eu"}
            assert value("tallymark_rows_total", eu) == 1
            assert value("tallymark_mae", eu | {"window": "5m"}) == 2
            assert value("tallymark_window_label_coverage", {"window": "1h"}) == 0.5
    assert generate_latest(registries[0]) == b""


def test_options_are_checked_at_once_and_prefixes_keep_monitors_apart():
    monitor = Monitor(Regression(), window="1h", step="1m")
    with pytest.raises(ValueError, match="step"):
        Collector(monitor, spans="90s")
    registry = registry_of(monitor)
    with pytest.raises(ValueError, match="Duplicated"):
        registry.register(Collector(monitor))
    registry.register(Collector(monitor, prefix="price", labels={"model": 2}))
    assert registry.get_sample_value("price_rows_total", {"scope": "total", "model": "2"}) == 0
