"""A query whose rows are apart is gathered or refused, and never scored as two."""

import json
import random
import subprocess
import time

from harness import CommandTest, wait_for

LISTS = ["--task", "ranking", "--truth", "y", "--score", "p", "--k", "3"]
FLAT = [*LISTS, "--query", "q"]
HEADER = "q,y,p,w,k,u,t"
PLACED = ["--weight", "w", "--by", "k", "--cluster", "u", "--time", "t", "--window", "1m"]
WATCH = ["watch", *FLAT, "--time", "t", "--window", "1m"]


def items(queries=40):
    """Sorted by query. A query's rows are a second apart, so some cross the end of a window."""
    rng = random.Random(1)
    return [
        (f"q{q}", rng.choice([0, 0, 1, 2]), rng.randrange(9) / 8, 1 + q % 3, "ab"[q % 2], q % 7, t)
        for q in range(queries)
        for t in range(8 * q, 8 * q + rng.randrange(2, 8))
    ]


def lines(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def text(rows):
    return f"{HEADER}\n{lines(rows)}"


def shuffled(rows):
    return random.Random(2).sample(rows, len(rows))


class Files(CommandTest):
    def counts(self, contents, *flags):
        report = self.json("eval", self.file(contents), *FLAT, *flags)
        return report["rows"], {why: n for why, n in report["rejected"].items() if n}

    def test_any_order_and_any_split_give_the_bytes_of_whole_queries(self):
        rows, whole = items(), {}
        for q, y, p, w, k, u, t in rows:
            query = whole.setdefault(q, {"y": [], "p": [], "w": w, "k": k, "u": u, "t": t})
            query["y"].append(y)
            query["p"].append(p)
        arrays = "".join(json.dumps(query) + "\n" for query in whole.values())
        mixed = shuffled(rows)
        objects = [dict(zip(HEADER.split(","), row, strict=True)) for row in mixed[50:]]
        self.table(HEADER, mixed[:50], "first.csv")
        self.file("".join(json.dumps(each) + "\n" for each in objects), "second.jsonl")
        for flags in ([], PLACED):
            expected = self.state(arrays, *LISTS, *flags)
            self.assertEqual(self.state(text(rows), *FLAT, *flags), expected)
            self.assertEqual(self.state(text(mixed), *FLAT, *flags), expected)
            self.run_command("eval", "first.csv", "second.jsonl", *FLAT, *flags, "--save", "two")
            self.assertEqual(self.bytes("two"), expected)

    def test_threads_cut_no_query(self):
        rows = [(*row, "x" * 100) for row in items(2500)]
        rows[7000] = (rows[7000][0], "", *rows[7000][2:])
        contents = f"{HEADER},unused\n{lines(rows)}"
        self.assertEqual(
            self.state(contents, *FLAT, "--by", "k", "--threads", 3, "--max-gathered", 1000),
            self.state(contents, *FLAT, "--by", "k"),
        )

    def test_past_the_limit_only_sorted_rows_are_taken(self):
        rows, few = items(), ["--max-gathered", 10]
        self.assertEqual(self.state(text(rows), *FLAT, *few), self.state(text(rows), *FLAT))
        apart = self.table(HEADER, [*rows, rows[0]])
        for flags in ([], ["--skip-bad"]):
            self.assert_refused(["eval", apart, *FLAT, *few, *flags], '"q0"', "--max-gathered")

    def test_ids(self):
        self.assertEqual(self.counts("q,y,p\n101,1,.1\n7,1,.5\n101.0,0,.9\n007,1,.5\n"), (3, {}))
        self.assertEqual(
            self.counts("q,y,p\na,1,.1\n,1,.5\nNA,1,.5\na,0,.9\n"), (1, {"missing": 2})
        )

    def test_a_bad_row_takes_its_query_along(self):
        good = "q,y,p\na,1,.1\na,0,.2\nb,1,.3\n{}\nc,1,.5\n"
        self.assertEqual(self.counts(good.format("b,,.4")), (2, {"missing": 1}))
        self.assert_refused(["eval", self.file(good.format("b,x,.4")), *FLAT], ":5:", "--skip-bad")
        for line, rejected in [("b,x,.4", 1), ("a,x,.4", 1), ("b,1", 1), ("c,1", 1), ("oops", 2)]:
            counts = self.counts(good.format(line), "--skip-bad")
            self.assertEqual(counts, (3 - rejected, {"malformed": rejected}), line)
        unsorted = self.file(good.format("oops") + "a,0,.7\n")
        self.assert_refused(["eval", unsorted, *FLAT, "--skip-bad"], "any query may lack a row")

    def test_rows_must_agree(self):
        rows = [("a", 1, 0.1, 1), ("a", 0, 0.2, 2), ("b", 1, 0.3, 1)]
        for flag in ("--weight", "--by", "--cluster"):
            self.assert_refused(
                ["eval", self.table("q,y,p,x", rows), *FLAT, flag, "x"], '"a"', flag
            )
            forward, backward = (
                self.state(f"q,y,p,x\n{lines(each)}", *FLAT, flag, "x", "--skip-bad")
                for each in (rows, rows[::-1])
            )
            self.assertEqual(forward, backward)
            self.assertEqual(self.json("merge", "state")["rows"], 1)

    def test_items_that_were_not_retrieved(self):
        found = self.json("eval", self.file("q,y,p\na,1,.5\na,1,-inf\n"), *FLAT)["metrics"]
        self.assertEqual((found["recall_at_3"], found["map"]), (0.5, 0.5))

    def test_output_counts_queries(self):
        data = self.table(HEADER, items())
        self.assertIn("40 queries", self.run_command("eval", data, *FLAT, "--save", "state")[0])
        self.assertIn("40 queries", self.run_command("report", "state", "--output", "-")[0])
        alert = [*WATCH, data, "--alert", "ndcg@3<2", "--min-rows", 1]
        self.assertIn("over 8 queries", self.run_command(*alert, status=3)[1])

    def test_misuse(self):
        data = self.table(HEADER, items())
        self.assert_refused(["eval", data, *LISTS], "--query")
        binary = ["--task", "binary", "--truth", "y", "--score", "p", "--query", "q"]
        self.assert_refused(["eval", data, *binary], "--query is for --task ranking", status=2)


class Streams(CommandTest):
    def assert_holds(self, source, rows):
        self.run_command("eval", self.table(HEADER, rows, "whole.csv"), *FLAT, "--save", "expected")
        self.assertEqual(
            *(self.json("merge", each)["metrics"] for each in (source, "expected")),
        )
        self.assertEqual(self.json("merge", source)["rows"], len({row[0] for row in rows}))

    def windows(self, contents):
        out, error = self.run_command(*WATCH, "--format", "json", stdin=contents.encode())
        return [json.loads(line) for line in out.splitlines()], error

    def test_windows_are_those_of_eval(self):
        timed = self.json("eval", self.table(HEADER, items()), *WATCH[1:])["windows"]
        watched, _ = self.windows(text(items()))
        self.assertEqual([each["metrics"] for each in watched], [each["metrics"] for each in timed])

    def test_a_query_that_comes_back_is_rejected(self):
        rows = "q,y,p,t\na,1,.1,1\n,1,1,1\na,0,.2,1\nb,1,.3,2\na,1,.4,3\nc,1,.5,4\nc,x,.6,4\n"
        (window,), error = self.windows(rows)
        self.assertEqual((window["rows"], window["metrics"]["mrr"]), (2, 0.75))
        self.assertEqual(window["stream"]["rejected"], {"malformed": 2, "missing": 1})
        self.assertIn('query "a" has already been scored', error)

    def test_a_checkpoint_within_a_query(self):
        rows = items(6)
        for end in range(1, len(rows) + 1, 2):
            self.run_command(*WATCH, self.table(HEADER, rows[:end]), "--checkpoint", "state")
        self.table(HEADER, [*rows, ("q0", *rows[-1][1:]), ("next", *rows[-1][1:])])
        _, error = self.run_command(*WATCH, "data.csv", "--checkpoint", "state")
        self.assert_holds("state", rows)
        self.assertIn('query "q0" has already been scored', error)
        self.assertIn('query "next" may have more rows', error)

    def test_a_kill_within_a_query(self):
        rows = items(6)
        cut = next(at for at, row in enumerate(rows) if row[0] == "q3") + 1
        follow = [*WATCH, self.table(HEADER, rows[:cut]), "--checkpoint", "state"]
        watcher = self.start("tallymark", *follow, "--follow", stdout=subprocess.DEVNULL)
        wait_for(lambda: (self.folder / "state").exists() and self.json("merge", "state")["rows"])
        watcher.kill()
        watcher.wait()
        with (self.folder / "data.csv").open("a") as log:
            log.write(lines([*rows[cut:], ("next", *rows[-1][1:])]))
        self.run_command(*follow)
        self.assert_holds("state", rows)

    def test_a_signal_leaves_no_part_of_a_query_in_a_store(self):
        store = f"sqlite:///{self.folder}/quality.db"
        now = int(time.time())
        watcher = self.start("tallymark", *WATCH, "--store", store, "--name", "search")
        watcher.send(f"q,y,p,t\na,1,.1,{now}\nb,1,.2,{now}\n,1,1,{now}\n".encode())
        self.assertIn("missing", watcher.line(watcher.stderr))
        watcher.terminate()
        self.assertIn('query "b" may have more rows', watcher.stderr.read().decode())
        self.assertEqual(watcher.wait(), 0)
        self.assertEqual(self.json("history", store)["rows"], 1)


class ItemTimes(CommandTest):
    FLAGS = ("--task", "ranking", "--query", "q", "--truth", "y", "--score", "p", "--time", "t")

    def watch(self, delay):
        rows = [
            (query, int(item == query % 4), item, 1714550400 + 60 * query + delay(query, item))
            for query in range(120)
            for item in range(4)
        ]
        return self.run_command("watch", self.table("q,y,p,t", rows), *self.FLAGS, "--window", "1h")

    def test_a_click_with_its_own_later_time_is_no_clock_that_runs_ahead(self):
        clicked_later = self.watch(lambda query, item: 1800 * (item == query % 4))
        self.assertEqual(clicked_later, (self.watch(lambda *_: 0)[0], ""))

    def test_a_whole_query_that_is_ahead_closes_no_window(self):
        out, warnings = self.watch(lambda query, _: 7200 * (query == 20))
        self.assertIn("a clock seems to run ahead", warnings)
        self.assertIn("rows=59", out)
        self.assertNotIn("late", out)

    def test_the_page_counts_queries(self):
        log = self.file("q,y,p,t\na,1,1,1714550400\nb,1,1,1714560400\n")
        self.run_command("eval", log, *self.FLAGS, "--window", "1h", "--by", "q", "--save", "state")
        self.run_command("report", "state", "--output", "page.html")
        self.assertIn(b">Queries<", self.bytes("page.html"))
        self.assertNotIn(b">Rows<", self.bytes("page.html"))
