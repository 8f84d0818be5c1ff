"""A real Prometheus, started on loopback, and promtool."""

import json
import math
import socket
import subprocess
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
