"""A real Prometheus, started on loopback, and promtool."""

import json
import math
import re
import socket
import subprocess
import time
import urllib.parse
from concurrent.futures import ThreadPoolExecutor

from harness import REGRESSION, ROOT, CommandTest, fetch, wait_for
from manual import all_blocks

RULES = ROOT / "streams/prometheus/rules.yml"


class Prometheus(CommandTest):
    def promtool(self, *args, stdin=None):
        done = subprocess.run(["promtool", *args], input=stdin, capture_output=True, check=False)
        self.assertEqual(done.returncode, 0, (done.stdout + done.stderr).decode())

    def scrape(self, addresses):
        """Starts Prometheus on these targets, and returns a function that queries it."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            listen = f"127.0.0.1:{free.getsockname()[1]}"
        targets = [address.removeprefix("http://") for address in addresses]
        config = {
            "global": {"scrape_interval": "1s"},
            "rule_files": [str(RULES)],
            "scrape_configs": [{"job_name": "model", "static_configs": [{"targets": targets}]}],
        }
        self.start(
            f"--config.file={self.file(json.dumps(config), 'config.yml')}",
            f"--web.listen-address={listen}",
            "--storage.tsdb.path=storage",
            "--log.level=error",
            installed="prometheus",
        )

        def query(expression):
            url = f"http://{listen}/api/v1/query?{urllib.parse.urlencode({'query': expression})}"
            return [
                (series["metric"], float(series["value"][1]))
                for series in json.loads(fetch(url))["data"]["result"]
            ]

        wait_for(lambda: query("sum(up)") == [({}, len(targets))])
        return query

    def test_rules(self):
        self.promtool("test", "rules", ROOT / "tests/streams/prometheus/rules_test.yml")

    def test_two_replicas_of_the_example_service(self):
        replicas = [self.start("docs/examples/example_service", 0).address() for _ in range(2)]

        def serve(request):
            replica, model, area = replicas[request % 3 == 0], f"v{1 + request % 2}", 40 + request
            price = float(
                fetch(f"{replica}/predict?id={request}&model={model}&area={area}", method="POST")
            )
            error = request % 7
            if request < 90:
                fetch(f"{replica}/feedback?id={request}&price={price + error}", method="POST")
            return error

        with ThreadPoolExecutor(4) as pool:
            errors = list(pool.map(serve, range(100)))[:90]
        self.promtool("check", "metrics", stdin=fetch(f"{replicas[0]}/metrics"))

        query = self.scrape(replicas)
        ((_, rmse),) = query(
            "sqrt(sum(tallymark_squared_error_total) / sum(tallymark_weight_total))"
        )
        self.assertAlmostEqual(rmse, math.sqrt(sum(e * e for e in errors) / 90), places=12)
        ((_, mae),) = query(
            f'tallymark_mae{{model="v1", window="1h", instance="{replicas[1].removeprefix("http://")}"}}'
        )
        self.assertAlmostEqual(mae, sum(errors[::6]) / 15, places=12)
        self.assertEqual(query('sum(tallymark_join_pending{side="prediction"})'), [({}, 10)])
        for expression in all_blocks("promql"):
            wait_for(lambda expression=expression: query(expression))

    def test_no_slice_name_breaks_a_scrape(self):
        names = [
            b'a"b',
            b"line\nbreak",
            b"back\\slash\\",
            b"\xff",
            b"\xfe",
            "\ufffdff".encode(),
            b"nul\0",
            b"",
            "żółć".encode(),
        ]
        watcher = self.start(
            "tallymark", "watch", *REGRESSION, "--last", 100, "--by", "9 key!,scope", "--listen", 0
        )
        address = watcher.address()
        watcher.send(
            b"9 key!,scope,y,p\n"
            + b"".join(b'"%s",x,1,2\n' % name.replace(b'"', b'""') for name in names)
        )
        wait_for(lambda: b'window="last_100"} 9' in fetch(f"{address}/metrics"))
        self.promtool("check", "metrics", stdin=fetch(f"{address}/metrics"))
        scraped = {
            labels.get("key_9_key_", "")
            for labels, _ in self.scrape([address])('tallymark_mae{scope="slice"}')
        }
        self.assertEqual(len(scraped), len(names))
        self.assertLessEqual({'a"b', "line\nbreak", "back\\slash\\", "żółć"}, scraped)

    def test_rate_has_the_first_rows_of_a_new_slice(self):
        watcher = self.start(
            "tallymark", "watch", *REGRESSION, "--last", 1000, "--by", "k", "--listen", 0
        )
        query = self.scrape([watcher.address()])
        watcher.send(b"k,y,p\n" + b"old,1,0\n" * 6)
        wait_for(lambda: query("sum(tallymark_rows_total)") == [({}, 6)])
        watcher.send(b"new,100,0\n")
        wait_for(lambda: query("sum(tallymark_rows_total)") == [({}, 7)])
        # Prometheus extrapolates each series by a part of a scrape, which a longer range dilutes.
        wait_for(lambda: query("count_over_time(tallymark_rows_total{k='new'}[1h]) >= 10"))
        ((_, rmse),) = query(
            "sqrt(sum(rate(tallymark_squared_error_total[1h]))"
            " / sum(rate(tallymark_weight_total[1h])))"
        )
        self.assertAlmostEqual(rmse, math.sqrt(10_006 / 7), delta=2)

    def test_counters_do_not_fall_after_a_kill(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        flags = [*REGRESSION, "--last", 10**6, "--checkpoint", "state", "--listen", port]
        query = None
        for _ in range(3):
            watcher = self.start("tallymark", "watch", *flags)
            address = watcher.address()
            query = query or self.scrape([address])
            self.await_scrape(query)
            watcher.send(b"y,p\n")
            # Rows keep coming until the kill, so each scrape has some that are not yet saved.
            self.await_scrape(query, lambda watcher=watcher: watcher.send(b"1,0\n"))
            watcher.send(b"1,0\n" * 100)
            shown = re.search(rb'rows_total\{scope="total"\} (\d+)', fetch(f"{address}/metrics"))
            watcher.kill()
            watcher.wait()
            self.assertGreaterEqual(self.json("merge", "state")["rows"], int(shown[1]))
        self.start("tallymark", "watch", *flags).address()
        self.await_scrape(query)
        self.assertEqual(query("sum(resets(tallymark_rows_total[1h]))"), [({}, 0)])
        self.assertGreater(query("tallymark_rows_total")[0][1], 0)

    def await_scrape(self, query, meanwhile=lambda: None):
        """Returns once a scrape that began after the call has succeeded."""
        now = time.time()
        wait_for(lambda: meanwhile() or query(f"timestamp(tallymark_rows_total) > {now}"))
