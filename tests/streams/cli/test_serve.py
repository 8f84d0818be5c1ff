"""serve, as HTTP clients, headless Chromium and a real Prometheus see it."""

import html
import re
import subprocess
import time
import urllib.error
import urllib.parse

import test_prometheus
from harness import BINARY, REGRESSION, fetch, wait_for
from stores import HOURLY, PASSWORD, OnPostgres, StoreTest, rows
from test_report import MARKUP


def answer(url, **options):
    try:
        return 200, fetch(url, **options).decode()
    except urllib.error.HTTPError as error:
        with error:
            return error.code, error.read().decode()


def recent(count, seed=1):
    return rows(count, seed, start=int(time.time()) - 7200, seconds=7200)


class ServeTest(StoreTest):
    def serve(self, *flags):
        self.process = self.start("tallymark", "serve", self.url, "--listen", 0, *flags)
        return self.process.address()


class Serve(ServeTest):
    promtool = test_prometheus.Prometheus.promtool
    scrape = test_prometheus.Prometheus.scrape

    def browse(self, url):
        browser = [
            "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-proxy-server",
            "--disable-background-networking", f"--user-data-dir={self.folder / 'profile'}",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--dump-dom", url,
        ]  # fmt: skip
        return subprocess.run(
            browser, capture_output=True, text=True, timeout=120, check=True
        ).stdout

    def test_a_browser_follows_the_links_and_the_form(self):
        self.store(rows(300))
        self.store(recent(50))
        self.store(recent(20), name=MARKUP)
        address = self.serve()

        def follow(page, label):
            links = {
                html.unescape(text): to
                for to, text in re.findall(r'<a href="(.*?)".*?>(.*?)</a>', page)
            }
            return self.browse(f"{address}/{html.unescape(links[label])}")

        page = self.browse(f"{address}/?name=ctr")
        self.assertIn("50 rows", page)
        self.assertIn('http-equiv="refresh"', page)
        page = follow(page, "All")
        self.assertIn("350 rows", page)
        other = follow(page, MARKUP)
        self.assertIn("20 rows", other)
        self.assertNotRegex(other, "<(script|img)")
        form = follow(page, "Other…")
        self.assertNotIn('http-equiv="refresh"', form)
        fields = dict(re.findall(r'<input[^>]* name="(.*?)" value="(.*?)"', form))
        fields |= {"from": "2024-03-01", "to": "2024-05-01", "window": "1mo", "tz": "Europe/Paris"}
        page = self.browse(f"{address}/?{urllib.parse.urlencode(fields)}")
        self.assertIn("300 rows · ", page)
        self.assertIn("2024-03-01 00:00 to 2024-05-01 00:00 Europe/Paris", page)

    def test_old_rows_show_without_a_choice_and_new_ones_come_in(self):
        self.store(rows(300))
        address = self.serve()
        self.assertRegex(answer(address)[1], r"300 rows.*windows of 1h")
        self.store(recent(7))
        self.assertIn("7 rows", answer(address)[1])

    def test_bad_requests(self):
        self.store(rows(2000))
        address = self.serve()
        for query, status, cause in [
            ("name=<b>", 404, "named &quot;&lt;b&gt;"),
            ("tz=/etc/hostname", 400, "Europe/Paris"),
            ("last=ever", 400, "duration"),
            ("from=yesterday", 400, "not a time"),
            ("last=all&window=1m", 400, "multiple of 1h"),
            ("from=2000-01-01&to=2030-01-01&window=1s", 400, "limit"),
            ("form=2024-01-01", 400, "none of name"),
            ("refresh=-1", 400, "seconds"),
        ]:
            got, page = answer(f"{address}/?{query}")
            self.assertEqual(got, status, query)
            self.assertIn(cause, page)
        self.assertEqual(answer(address, method="POST")[0], 405)
        for host, status in [
            ("example.com", 403),
            ("127.0.0.1.example.com:80", 403),
            ("localhost:1", 200),
            ("[::1]:1", 200),
        ]:
            self.assertEqual(answer(f"{address}/metrics", headers={"Host": host})[0], status)

    def test_prometheus_sees_each_monitor_as_all_its_writers_rows(self):
        tables = [list(recent(200, seed)) for seed in (1, 2)]
        flags = [*BINARY, "--time", "t", "--window", "1d", "--step", "1h"]
        for table in tables:
            self.store(table, *flags)
        expected = self.json("eval", self.data(tables[0] + tables[1]), *BINARY)["metrics"][
            "roc_auc"
        ]
        address = self.serve()
        query = self.scrape([address])
        ((_, auc),) = query('tallymark_roc_auc{monitor="ctr", window="1d"}')
        self.assertEqual(auc, expected)
        self.store(recent(5), *HOURLY, name="later")
        wait_for(lambda: query("sum(tallymark_store_up)") == [({}, 2)])
        self.promtool("check", "metrics", stdin=fetch(f"{address}/metrics"))

    def test_a_rule_applies_to_the_monitors_that_have_its_metric(self):
        self.store(rows(5))
        self.assert_refused(
            ["serve", self.url, "--listen", 0, "--alert", "rmse>1"], "rmse", status=2
        )
        flags = [*REGRESSION, "--time", "t", "--window", "1s"]
        self.store(rows(5), *flags, name="price")
        address = self.serve("--alert", "rmse>1")
        self.store([(9, 1, time.time() + 1, "", "")], *flags, name="price")
        self.assertRegex(
            self.process.line(self.process.stderr), 'alert: monitor "price": rmse>1: rmse is 8'
        )
        self.assertIn("rmse is 8", answer(f"{address}/?name=price")[1])
        self.process.terminate()
        self.assertEqual(self.process.wait(60), 3)


class Postgresql(OnPostgres, ServeTest):
    def test_it_outlives_the_database(self):
        address = self.serve()
        self.assertIn("No monitors yet", answer(address)[1])
        self.store(recent(30))
        self.assertIn("30 rows", answer(address)[1])
        self.server.stop()
        try:
            status, page = answer(address)
            self.assertEqual(status, 503)
            self.assertIn('http-equiv="refresh"', page)
            self.assertNotIn(PASSWORD, page)
            self.assertIn('store_up{monitor="ctr"} 0', answer(f"{address}/metrics")[1])
        finally:
            self.server.start()
        wait_for(lambda: "30 rows" in answer(address)[1])
        wait_for(lambda: 'store_up{monitor="ctr"} 1' in answer(f"{address}/metrics")[1])
        self.process.terminate()
        self.assertNotIn(PASSWORD.encode(), self.process.communicate(timeout=60)[1])
        self.assertEqual(self.process.returncode, 0)
