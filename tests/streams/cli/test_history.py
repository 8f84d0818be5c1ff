"""history and report, and the commands that write to a store."""

import collections
import datetime
import zoneinfo

from harness import BINARY, REGRESSION, CommandTest
from stores import HOURLY, PASSWORD, OnPostgres, StoreTest, rows


class Sqlite(StoreTest):
    def test_history_prints_and_saves_what_eval_does(self):
        first, second = list(rows(400)), [*rows(300, seed=2), (1, "NA", 1711000000, "eu", "v1")]
        self.assertEqual(self.store(first), self.json("eval", "data.csv", *HOURLY))
        self.store(second)
        both = self.data(first + second)
        for flags in (
            ["--window", "1h", "--by", "region,model"],
            ["--window", "1d", "--by", "model"],
        ):
            expected = self.json("eval", both, *BINARY, "--time", "t", *flags, "--save", "once")
            self.assertEqual(self.json("history", self.url, *flags, "--save", "read"), expected)
            self.assertEqual(self.bytes("read"), self.bytes("once"))
        self.assertEqual(
            self.json("history", self.url, "--by", ""), self.json("eval", both, *BINARY)
        )

    def test_days_of_a_zone(self):
        table = list(rows(500))
        self.store(table)
        paris = zoneinfo.ZoneInfo("Europe/Paris")
        days = collections.Counter(
            datetime.datetime.fromtimestamp(row[2], paris).day for row in table
        )
        flags = ["--from", "2024-03-31", "--to", "2024-04-02", "--tz", paris, "--window", "1d"]
        self.assertEqual(
            [
                (day["end"], day["rows"])
                for day in self.json("history", self.url, *flags)["windows"]
            ],
            [("2024-03-31T22:00:00Z", days[31]), ("2024-04-01T22:00:00Z", days[1])],
        )
        out, error = self.run_command("history", self.url, *flags, "--save", "s")
        self.assertIn("2024-03-31T00:00:00+01:00  2024-04-01T00:00:00+02:00", out)
        self.assertIn("no windows", error)

    def test_a_rerun_with_a_source_replaces_itself(self):
        self.store(rows(100), *HOURLY, "--source", "s3://logs/10:00/a@v1")
        for seed in (2, 3):
            table = rows(200, seed, seconds=86400 * (9 - 2 * seed))
            self.store(table, *HOURLY, "--source", "s3://logs/10:30/a@v1")
        self.run_command("history", self.url, "--window", "1h", "--save", "read")
        kept = self.data([*rows(100), *rows(200, 3, seconds=86400 * 3)])
        self.run_command("eval", kept, *HOURLY, "--save", "once")
        self.assertEqual(self.bytes("read"), self.bytes("once"))

    def test_a_failed_run_stores_nothing(self):
        self.store(rows(10))
        target = ["--store", self.url, "--name", "ctr"]
        bad = self.data([*rows(10), (1, "high", 0, "eu", "v1")])
        self.assert_refused(["eval", bad, *HOURLY, *target], "high")
        # The options are checked before any file is opened.
        self.assert_refused(
            ["eval", "absent.csv", *HOURLY, "--threshold", 0.9, *target], "threshold"
        )
        self.assertEqual(self.json("history", self.url)["rows"], 10)

    def test_watch_stores_rows_in_any_order(self):
        data = self.data(rows(500))
        self.run_command("watch", data, *HOURLY, "--store", self.url, "--name", "ctr")
        self.assertEqual(
            self.json("history", self.url, "--window", "1h"), self.json("eval", data, *HOURLY)
        )

    def test_windows_show_their_labels(self):
        now = int(datetime.datetime.now(datetime.timezone.utc).timestamp())
        flags = [*BINARY, "--time", "t", "--window", "1h", "--id", "id", "--wait", "2d"]
        flags += ["--store", self.url, "--name", "ctr"]
        for table in ([(i, "", 0.7, now) for i in range(4)], [(2, 1, "", now)]):
            self.run_command("watch", self.table("id,y,p,t", table), *flags)
        (window,) = self.json("history", self.url, "--window", "1d")["windows"]
        labels = {"predictions": 4, "labeled": 1, "coverage": 0.25, "provisional": True}
        self.assertEqual((window["rows"], window["labels"]), (1, labels))
        self.assertIn("fair sample", self.run_command("report", self.url, "--output", "-")[0])

    def test_names(self):
        self.store(rows(10))
        self.store(rows(20), name="second")
        self.assert_refused(["history", self.url], "ctr, second", status=2)
        self.assert_refused(["history", self.url, "--name", "third"], "third")
        page = self.run_command("report", self.url, "--name", "second", "--output", "-")[0]
        for text in ("<h1>second</h1>", "20 rows", "Over time"):
            self.assertIn(text, page)

    def test_watch_takes_a_class_as_the_default_label(self):
        log = self.file("id,y,p,t\n1,,cat,1711000000\n2,,dog,1711000001\n")
        flags = ["--task", "multiclass", "--truth", "y", "--pred", "p", "--time", "t"]
        join = ["--window", "1h", "--id", "id", "--wait", "1h", "--default-label", "cat"]
        window = self.json("watch", log, *flags, *join, "--store", self.url, "--name", "pets")
        self.assertEqual((window["rows"], window["metrics"]["accuracy"]), (2, 0.5))

    def test_a_span_widens_to_whole_panes_and_says_so(self):
        self.store(rows(2000))
        self.json("history", self.url, "--window", "1h", "--save", "hours")
        asked = ["--from", "2024-03-30T10:30", "--to", "2024-03-30T14:00:01"]
        whole = ["--from", "2024-03-30T10:00", "--to", "2024-03-30T15:00"]
        remark = "widened to run from 2024-03-30T10:00:00Z to 2024-03-30T15:00:00Z"
        for source in (self.url, "hours"):
            wide, exact = (self.run_command("history", source, *span) for span in (asked, whole))
            self.assertEqual(wide[0], exact[0])
            self.assertIn(remark, wide[1])
            self.assertNotIn("widened", exact[1])
            page, _ = self.run_command("report", source, *asked, "--output", "-")
            self.assertIn(remark, page)

    def test_bad_choices(self):
        self.store(rows(2000))
        for flags, cause in [
            (["--tz", "Mars/Olympus"], "--tz"),
            (["--by", "city"], "region, model"),
            (["--window", "10m"], "multiple of 1h"),
            (["--from", "2024-03-30", "--window", "1d", "--tz", "Asia/Kolkata"], "leave out --tz"),
        ]:
            self.assert_refused(["history", self.url, *flags], cause, status=2)


class Postgresql(OnPostgres, Sqlite):
    def test_watch_fails_if_it_is_stopped_before_its_rows_are_stored(self):
        flags = [*REGRESSION, "--time", "t", "--window", "1h", "--listen", 0]
        watcher = self.start("tallymark", "watch", *flags, "--store", self.url, "--name", "ctr")
        watcher.address()
        self.server.stop()
        self.addCleanup(self.server.start)
        watcher.send(b"y,p,t\n1,2,3\n")
        while "holds up to" not in watcher.line(watcher.stderr):
            self.assertIsNone(watcher.poll())
        watcher.terminate()
        error = watcher.communicate(timeout=100)[1].decode()
        self.assertEqual(watcher.returncode, 1)
        self.assertIn("not all rows are in the store", error)
        self.assertNotIn(PASSWORD, error)

    def test_no_message_has_the_password(self):
        data, url = self.data(rows(1)), self.url
        for args in [
            [url],
            ["history", url + "_absent"],
            ["history", url, url],
            ["history", url, "--format", url],
            ["history", url, f"--stor={url}"],
            ["history", "jdbc:" + url],
            ["history", url.removeprefix("postgresql://")],
            ["history", url.replace("postgresql", "mysql")],
            ["history", f"host=127.0.0.1 password={PASSWORD}"],
            ["serve", url, "--listen", url],
            ["merge", url],
            ["eval", url, *BINARY],
            ["eval", data, *BINARY, "--save", url],
            ["eval", data, *HOURLY, "--store", url, "--store", url, "--name", "a"],
            ["eval", data, *HOURLY, "--store", "ctr", "--name", url],
        ]:
            process = self.start("tallymark", *args)
            out, error = process.communicate(timeout=100)
            self.assertIn(process.returncode, (1, 2), args)
            self.assertNotIn(PASSWORD.encode(), out + error, args)


class States(CommandTest):
    def setUp(self):
        super().setUp()
        self.data = self.table("y,p,t,region,model", rows(300))
        self.run_command("eval", self.data, *HOURLY, "--save", "hourly")

    def test_a_state_rolls_up(self):
        flags = ["--window", "1d", "--by", "region"]
        self.assertEqual(
            self.json("history", "hourly", *flags),
            self.json("eval", self.data, *BINARY, "--time", "t", *flags),
        )
        months = self.json("history", "hourly", "--window", "1mo")["windows"]
        self.assertEqual([month["start"][:10] for month in months], ["2024-03-01", "2024-04-01"])
        page = self.run_command("report", "hourly", "--window", "1mo", "--output", "-")[0]
        self.assertIn("2 windows of 30d to 31d", page)

    def test_wrong_usage(self):
        store = ["--store", "sqlite:///quality.db"]
        for args, cause in [
            (["history", "hourly", "--name", "a"], "for a store"),
            (["history", "hourly", "--save", "hourly"], "overwrite"),
            (["eval", self.data, *HOURLY, *store], "--name"),
            (["eval", self.data, *HOURLY, "--source", "a"], "--store"),
            (["eval", self.data, *BINARY, *store, "--name", "a"], "--window"),
            (
                ["eval", self.data, *HOURLY, *store, "--name", "a", "--save", "quality.db"],
                "overwrite",
            ),
            (["history", "quality.db"], "sqlite:///quality.db"),
        ]:
            self.assert_refused(args, cause, status=2)

    def test_reading_makes_no_database(self):
        self.assert_refused(["history", "sqlite:///typo.db"], "typo.db")
        self.assertFalse((self.folder / "typo.db").exists())

    def test_save_spares_compressed_tables_and_parquet(self):
        for name in ("a.csv.gz", "a.jsonl.zst", "a.parquet"):
            self.file("a table", name)
            self.assert_refused(["eval", "--save", name, self.data, *BINARY], "overwrite", status=2)
