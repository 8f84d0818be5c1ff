"""eval with slices, windows and a file of labels."""

import csv
import io
import json
import random

from harness import BINARY, REGRESSION, CommandTest

DAILY = [*REGRESSION, "--time", "t", "--window", "1d"]


class Windows(CommandTest):
    def test_shards_of_sliced_windows_merge_into_one_pass(self):
        rng = random.Random(1)
        rows = [
            (
                rng.randint(-500, 500),
                rng.choice("abc"),
                rng.randrange(2),
                rng.choice(["", *[rng.random()] * 20]),
            )
            for _ in range(3000)
        ]
        flags = [*BINARY, "--by", "k", "--time", "t", "--window", "5m", "--step", "2m"]
        whole = self.json("eval", self.table("t,k,y,p", rows), *flags, "--save", "whole")
        for shard in range(3):
            self.run_command("eval", self.table("t,k,y,p", rows[shard::3]), *flags, "--save", shard)
        self.assertEqual(self.json("merge", 2, 0, 1, "--save", "merged"), whole)
        self.assertEqual(self.bytes("merged"), self.bytes("whole"))

        (window,) = (w for w in whole["windows"] if w["end"] == "1970-01-01T00:02:00Z")
        plain = self.json(
            "eval",
            self.table("t,k,y,p", [r for r in rows if -180 <= r[0] < 120 and r[1] == "b"]),
            *BINARY,
        )
        self.assertEqual(window["slices"][1], {"key": {"k": "b"}, **plain})
        narrow = self.json("merge", "whole", "--metrics", "f1")
        self.assertEqual(
            narrow["windows"][3]["slices"][0]["metrics"],
            {"f1": whole["windows"][3]["slices"][0]["metrics"]["f1"]},
        )

    def test_layouts_must_match(self):
        data = self.file("t,y,p\n1,1,2\n")
        self.run_command("eval", data, *DAILY, "--save", "daily")
        for flags, cause in [
            (REGRESSION, "time windows"),
            ([*DAILY, "--by", "y"], "slices"),
            ([*REGRESSION, "--time", "t", "--window", "1h"], "window: 1d and 1h"),
        ]:
            self.run_command("eval", data, *flags, "--save", "other")
            self.assert_refused(["merge", "daily", "other"], cause)

    def test_spellings_of_a_time(self):
        for cell, flags, day in [
            ("2024-05-01", [], "2024-05-01"),
            ("2024-05-01T23:59:59.999999999Z", [], "2024-05-01"),
            ("2024-05-01 23:30", [], "2024-05-01"),
            ("2024-05-01 23:30:00 UTC", [], "2024-05-01"),
            ("2024-05-01T23:30:00-01:00", [], "2024-05-02"),
            ("2024-05-01 00:30:00 +0100", [], "2024-04-30"),
            ("1066-10-14", [], "1066-10-14"),
            ("1714607999.9999999999", [], "2024-05-01"),
            ("-0.5", [], "1969-12-31"),
            ("1.7146e9", [], "2024-05-01"),
            ("1714607999999999999", ["--time-unit", "ns"], "2024-05-01"),
            ("1714608000000", ["--time-unit", "ms"], "2024-05-02"),
        ]:
            (window,) = self.json("eval", self.table("t,y,p", [(cell, 1, 2)]), *DAILY, *flags)[
                "windows"
            ]
            self.assertEqual(window["start"], f"{day}T00:00:00Z", cell)

    def test_dates_that_pass_for_unix_times_get_a_warning(self):
        for cell in (45413, 20240532):
            self.assertIn(
                "1970", self.run_command("eval", self.table("t,y,p", [(cell, 1, 2)]), *DAILY)[1]
            )

    def test_bad_times(self):
        for cell, cause in [
            ("03/04/2024", "ISO 8601"),
            ("03-04-24", "ISO 8601"),
            ("2024-02-30", "ISO 8601"),
            ("2024-05-01 13:00 PM", "ISO 8601"),
            ("1714608000000", "--time-unit"),
            ("inf", "years"),
        ]:
            data = self.table("t,y,p", [(cell, 1, 2)])
            self.assert_refused(["eval", data, *DAILY], cell, cause)
            self.assertEqual(
                self.json("eval", data, *DAILY, "--skip-bad")["rejected"], {"invalid_time": 1}
            )


class Slices(CommandTest):
    def test_the_total_stays_right_past_the_cap(self):
        data = self.table("k,y,p", [(k, k, 0) for k in range(5)])
        result = self.json("eval", data, *REGRESSION, "--by", "k", "--max-slices", "2")
        self.assertEqual(
            (len(result["slices"]), result["overflow"]["rows"], result["metrics"]["mae"]), (2, 3, 2)
        )

    def test_names_stay_text_in_every_format(self):
        data = self.file(b'k,y,p\n"=1+1,""x""",1,2\n\xff,1,2\n\x1b[2J,1,2\nNA,1,2\n-1,1,2\n')
        args = ["eval", data, *REGRESSION, "--by", "k"]
        keys = [part["key"]["k"] for part in self.json(*args)["slices"]]
        self.assertEqual(keys, ["\x1b[2J", "-1", '=1+1,"x"', "NA", "\ufffdff"])
        rows = list(csv.DictReader(io.StringIO(self.run_command(*args, "--format", "csv")[0])))
        self.assertEqual([row["k"] for row in rows[2:4]], ["-1", '\'=1+1,"x"'])
        self.assertIn('k="\\x1b[2J"', self.run_command(*args)[0])


class Labels(CommandTest):
    def test_labels_come_by_id_and_coverage_is_shown(self):
        scores = self.file("id,p\na,0.9\nb,0.8\nc,0.3\nd,0.6\n")
        labels = self.file(
            '{"id":"c","y":false}\n{"id":"a","y":true}\n{"id":"a","y":1}\n{"id":"z","y":1}\n',
            "labels.jsonl",
        )
        args = ["eval", scores, *BINARY, "--labels", labels, "--id", "id"]
        result = self.json(*args)
        self.assertEqual(
            (result["rows"], result["rejected"], result["join"]["coverage"]),
            (2, {"missing": 2}, 0.5),
        )
        self.assertEqual(
            [result["join"]["labels"][outcome] for outcome in ("matched", "expired", "duplicate")],
            [2, 1, 1],
        )
        self.assertEqual(self.json(*args, "--default-label", "no")["metrics"]["fp"], 2)

    def test_conflicting_labels_are_refused(self):
        labels = self.file("id,y\na,1\na,0\n", "labels.csv")
        self.assert_refused(
            ["eval", self.file("id,p\na,0.9\n"), *BINARY, "--labels", labels, "--id", "id"],
            "labels.csv:3",
            "another label",
        )


class JsonLines(CommandTest):
    def test_values(self):
        lines = [
            '\ufeff{"y": 1.5 , "p": "2", "x": [{"y": 9}]}',
            "",
            '{"P":5,"\\u0079":3}\r',
            '{"y":NaN,"p":1}',
            '{"y":null,"p":1}',
            "{}",
        ]
        result = self.json("eval", self.file("\n".join(lines)), *REGRESSION)
        self.assertEqual(
            (result["rows"], result["rejected"], result["metrics"]["mae"]),
            (2, {"missing": 3}, 1.25),
        )
        self.assertEqual(self.json("eval", self.file("", "empty.jsonl"), *REGRESSION)["rows"], 0)

    def test_refusals(self):
        good = json.dumps({"y": 1, "p": 2})
        for line, cause in [
            ('{"y":1,"p":2', "not one JSON object"),
            ('{"y":1 "p":2}', "not one JSON object"),
            ("[1,2]", "not one JSON object"),
            (good + good, "goes on after"),
            ('{"y":1,"y":2,"p":2}', "twice"),
            ('{"y":[1],"p":2}', "no single value"),
            ('{"y":1x,"p":2}', "not a number"),
        ]:
            with self.subTest(line):
                data = self.file(f"{good}\n{line}\n{good}\n")
                self.assert_refused(["eval", data, *REGRESSION], ":2: ", cause)
                self.assertEqual(self.json("eval", data, *REGRESSION, "--skip-bad")["rows"], 2)
        self.assert_refused(
            ["eval", self.file(good), *REGRESSION, "--by", "region"], 'no line has the key "region"'
        )
