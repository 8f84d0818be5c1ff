import json
import random
import signal
import time
import urllib.error

from harness import BINARY, REGRESSION, ROOT, CommandTest, fetch, wait_for

TIMED = [*REGRESSION, "--time", "t", "--window", "10s"]
JOINED = [*TIMED, "--id", "id", "--wait", "30s"]


class WatchTest(CommandTest):
    def watch(self, *args, **options):
        out, _ = self.run_command("watch", *args, "--format", "json", **options)
        return [json.loads(line) for line in out.splitlines()]

    def start_watch(self, *args):
        return self.start("tallymark", "watch", *args, "--format", "json")


class Windows(WatchTest):
    def test_a_slow_pipe_gets_each_window_as_it_closes(self):
        for opening, closing in [
            (b"t,y,p\r\n1,3,0\r\n", b"10,5,0\r"),
            (b'{"t":1,"y":3,"p":0}\n{"t":10,', b'"y":5,"p":0}\n'),
        ]:
            watcher = self.start_watch(*TIMED)
            watcher.send(opening)
            watcher.send(closing)
            self.assertEqual(json.loads(watcher.line())["metrics"]["mae"], 3)
            watcher.send_signal(signal.SIGTERM)
            self.assertEqual(json.loads(watcher.line())["metrics"]["mae"], 5)
            self.assertEqual(watcher.wait(30), 0)

    def test_bad_rows_are_counted_and_the_run_goes_on(self):
        rows = [
            (11, 1, 0),
            (25, 2, 0),
            (12, 9, 0),
            (4e9, 9, 0),
            ("soon", 9, 0),
            (26, "x", 0),
            (26, '"', 0),
            (27, "", 0),
            (28, 4, 0),
        ]
        first, last = self.watch(self.table("t,y,p", rows), *TIMED)
        self.assertEqual((first["stream"], last["metrics"]["mae"]), ({"rejected": {}}, 3))
        self.assertEqual(
            last["stream"]["rejected"],
            {"late": 1, "future": 1, "invalid_time": 1, "malformed": 2, "missing": 1},
        )

    def test_a_stray_quote_or_a_garbled_time_holds_nothing_up(self):
        watcher = self.start_watch(*TIMED)
        watcher.send(b't,y,p\n1,"1,0\n99999,oops,0\n' + b"2,1,0\n" * 30 + b"10,1,0\n")
        line = json.loads(watcher.line())
        self.assertEqual((line["rows"], line["stream"]["rejected"]), (30, {"malformed": 2}))

    def test_a_key_that_never_comes_is_an_error(self):
        out, error = self.run_command("watch", self.file('{"t":1,"p":2}'), *TIMED, status=1)
        self.assertIn("rows=0", out)
        self.assertIn('the key "y"', error)

    def test_last_rows_by_slice(self):
        data = self.table(
            "k,y,p", [("a", 1, 0), ("a", "", 0), ("b", 2, 0), ("b", 3, 0), ("b", 4, 0), ("c", 5, 0)]
        )
        lines = self.watch(data, *REGRESSION, "--last", 3, "--every", 2, "--by", "k")
        self.assertEqual([line["metrics"]["mae"] for line in lines], [1.5, 3, 4])
        self.assertEqual(
            [(s["key"]["k"], s["rows"]) for s in lines[-1]["slices"]], [("b", 2), ("c", 1)]
        )
        csv = self.run_command("watch", data, *REGRESSION, "--last", 2, "--format", "csv")[0]
        self.assertEqual([line.split(",")[0] for line in csv.splitlines()], ["rows", "2", "2", "2"])

    def test_unlabelled_predictions_take_the_default(self):
        rows = [(1, "a", "", 2), (2, "b", "", 4), ("", "a", 3, ""), (50, "c", "", 8)]
        first, last = self.watch(self.table("t,id,y,p", rows), *JOINED, "--default-label", "0")
        self.assertEqual((first["metrics"]["mae"], first["stream"]["join"]["coverage"]), (2.5, 0.5))
        self.assertEqual(last["metrics"]["mae"], 8)

    def test_a_late_pair_gets_a_warning(self):
        data = self.file("t,id,y,p\n140,a,1,2\n10,b,1,2\n")
        self.assertIn("counted as late", self.run_command("watch", data, *JOINED)[1])

    def test_alerts_need_their_rows(self):
        data = self.table(
            "t,k,y,p", [(1, "a", 9, 0), (11, "a", 4, 0), (12, "a", 4, 0), (13, "b", 0, 0)]
        )
        lines = self.watch(
            data, *TIMED, "--by", "k", "--alert", "mae >= 4", "--min-rows", 2, status=3
        )
        self.assertNotIn("alerts", lines[0])
        (alert,) = lines[1]["alerts"]
        self.assertIn('mae is 4 over 2 rows of k="a"', alert)
        self.assertEqual(
            len(self.watch(data, *TIMED, "--alert", "mae>4,rows>=2", "--alert", "r2<-9")), 2
        )

    def test_bad_usage(self):
        for flags, cause in [
            (REGRESSION, "with --window or with --last"),
            ([*TIMED, "--last", 3], "does not go with"),
            ([*REGRESSION, "--last", 0], "--last must be at least 1"),
            ([*REGRESSION, "--time", "t"], "--window"),
            ([*REGRESSION, "--time", "t", "--window", "10"], "--window must be a duration"),
            ([*TIMED, "--step", "1m"], "step is longer"),
            ([*TIMED, "--id", "id"], "--wait"),
            ([*TIMED, "--alert", "rmse"], "not a comparison"),
            ([*TIMED, "--alert", "smape>1"], "no metric"),
            ([*TIMED, "--listen", "http"], "HOST:PORT"),
        ]:
            self.assert_refused(["watch", *flags], cause, status=2)


class Checkpoints(WatchTest):
    def events(self, count):
        rng = random.Random(1)
        lines = ["t,id,k,y,p\n"]
        for i in range(count):
            pair = f"{rng.random()}," if i % 2 else f",{rng.random()}"
            lines.append(
                f"{i // 50 - rng.randrange(4)},{i // 2 - rng.randrange(50)},{i % 3},{pair}\n"
            )
        return "".join(lines)

    def test_a_growing_file_resumes_where_it_stopped(self):
        text = self.events(6000)
        full = "y,p\n" + "".join(f"{i * i % 97},0\n" for i in range(3000))
        for contents, flags in [
            (text, [*JOINED, "--by", "k"]),
            (full, [*REGRESSION, "--last", 700, "--every", 400]),
        ]:
            unbroken = self.watch(self.file(contents), *flags, "--checkpoint", "unbroken")
            resumed = []
            for end in (len(contents) // 3, len(contents) // 2 + 3, len(contents), len(contents)):
                resumed += self.watch(self.file(contents[:end]), *flags, "--checkpoint", "resumed")
            self.assertGreater(len(unbroken), 5)
            self.assertEqual(resumed, unbroken)
            self.assertEqual(self.bytes("resumed"), self.bytes("unbroken"))
            for name in ("unbroken", "resumed"):
                (self.folder / name).unlink()

    def test_a_join_in_a_file_survives_being_killed(self):
        flags = [self.file(self.events(100000)), *JOINED]
        self.watch(*flags, "--checkpoint", "unbroken")
        # Each run is held up by its unread output, so it dies in the middle of the file.
        for lines, how in [(20, signal.SIGKILL), (30, signal.SIGKILL), (10, signal.SIGTERM)]:
            watcher = self.start_watch(*flags, "--checkpoint", "resumed")
            for _ in range(lines):
                watcher.line()
            watcher.send_signal(how)
            watcher.communicate(timeout=60)
        self.assertGreater(self.json("merge", "resumed")["rows"], 0)
        self.watch(*flags, "--checkpoint", "resumed")
        self.assertEqual(self.bytes("resumed"), self.bytes("unbroken"))

    def test_a_pipe_keeps_windows_and_pending_joins(self):
        for how in (signal.SIGTERM, signal.SIGKILL):
            watcher = self.start_watch(*JOINED, "--checkpoint", how.name)
            watcher.send(b"t,id,y,p\n1,a,,10\n2,b,,20\n3,b,21,\n")
            wait_for(
                lambda name=how.name: (
                    (self.folder / name).exists() and self.json("merge", name)["rows"]
                )
            )
            watcher.send_signal(how)
            self.assertEqual(watcher.communicate(timeout=30)[0], b"")
            (line,) = self.watch(
                *JOINED, "--checkpoint", how.name, stdin=b"t,id,y,p\n9,a,13,\n50,c,,1\n"
            )
            self.assertEqual((line["rows"], line["metrics"]["mae"]), (2, 2))

    def test_what_does_not_fit_is_refused(self):
        text = self.events(2000)
        self.watch(self.file(text), *JOINED, "--checkpoint", "state")
        saved = self.bytes("state")
        for contents, flags, cause in [
            (text, [*JOINED, "--step", "5s"], "step"),
            (text, [*JOINED, "--metrics", "mae"], "metrics"),
            (text, [*JOINED, "--default-label", 0], "label join"),
            (text, [*REGRESSION, "--last", 5], "layout"),
            (text[:-100], JOINED, "cut or edited"),
            (text[:100], JOINED, "cut or edited"),
        ]:
            self.assert_refused(
                ["watch", self.file(contents), *flags, "--checkpoint", "state"], cause
            )
            self.assertEqual(self.bytes("state"), saved)
        self.assert_refused(["watch", *JOINED, "--checkpoint", "absent/state"], "cannot write")

    def test_the_frozen_checkpoint_resumes(self):
        self.file((ROOT / "tests/frozen/v1/checkpoint/joined.state").read_bytes(), "state")
        data = self.file("t,id,y,p\n1,a,,10\n2,b,,20\n3,b,21,\n9,a,13,\n50,c,,1\n")
        (line,) = self.watch(data, *JOINED, "--checkpoint", "state")
        self.assertEqual(
            (line["metrics"]["mae"], line["stream"]["join"]["labels"]["received"]), (2, 2)
        )


class Listening(WatchTest):
    def test_the_last_closed_window_is_shown_until_another_closes(self):
        watcher = self.start_watch(*TIMED, "--listen", 0)
        page = f"{watcher.address()}/metrics"
        watcher.send(b"t,y,p\n1,3,0\n10,5,0\n")
        wait_for(lambda: b'mae{scope="total",window="10s_closed"} 3' in fetch(page))
        watcher.send(b"30,5,0\n")
        wait_for(lambda: b'rows{scope="total",window="10s_closed"} 0' in fetch(page))

    def test_no_time_goes_into_compressing_a_page(self):
        watcher = self.start_watch(*TIMED, "--listen", 0)
        page = fetch(f"{watcher.address()}/metrics", headers={"Accept-Encoding": "br, gzip"})
        self.assertIn(b"# TYPE tallymark_rows_total counter", page)

    def test_the_states_of_a_fleet_merge_into_its_exact_auc(self):
        rng = random.Random(2)
        rows = [(int(time.time()) - 5, rng.randrange(2), rng.random()) for _ in range(600)]
        for worker in range(2):
            watcher = self.start_watch(*BINARY, "--time", "t", "--window", "1h", "--listen", 0)
            address = watcher.address()
            self.assertRegex(address, r"^http://127\.0\.0\.1:")
            watcher.send(self.bytes(self.table("t,y,p", rows[worker::2])))
            wait_for(
                lambda at=address: (
                    b'tallymark_rows_total{scope="total"} 300' in fetch(f"{at}/metrics")
                )
            )
            self.file(fetch(f"{address}/state"), f"{worker}.state")
        merged, whole = (
            self.json("merge", "0.state", "1.state"),
            self.json("eval", self.table("t,y,p", rows), *BINARY),
        )
        self.assertEqual(merged["metrics"], whole["metrics"])
        self.assertEqual(merged["windows"][0]["metrics"], whole["metrics"])

        with self.assertRaisesRegex(urllib.error.HTTPError, "405"):
            fetch(f"{address}/state", method="POST")
        self.assert_refused(
            ["watch", *TIMED, "--listen", address.removeprefix("http://")], "cannot listen"
        )
