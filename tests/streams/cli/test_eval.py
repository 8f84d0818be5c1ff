import csv
import io
import random

from harness import BINARY, REGRESSION, CommandTest


class Shards(CommandTest):
    def test_merged_shards_have_the_bytes_of_one_pass(self):
        rng = random.Random(1)
        rows = [(rng.randrange(2), rng.choice(["", *[rng.random()] * 50])) for _ in range(40000)]
        for flags in (REGRESSION, BINARY):
            whole = self.json("eval", self.table("y,p", rows), *flags, "--save", "whole")
            rng.shuffle(rows)
            for shard, part in enumerate([rows[:7], [], rows[7:30000], rows[30000:]]):
                self.run_command("eval", self.table("y,p", part), *flags, "--save", shard)
            self.assertEqual(self.json("merge", 3, 0, 2, 1, "--save", "merged"), whole)
            self.assertEqual(self.bytes("merged"), self.bytes("whole"))

    def test_merge_narrows_states_with_other_metrics(self):
        data = self.file("y,p\n1,2\n")
        self.run_command("eval", data, *REGRESSION, "--save", "a")
        self.run_command("eval", data, *REGRESSION, "--metrics", "mae,bias", "--save", "b")
        self.assert_refused(["merge", "a", "b"], "a and b", "differ in metrics")
        self.assertEqual(
            self.json("merge", "--metrics", "mae", "a", "-", stdin=self.bytes("b"))["metrics"],
            {"mae": 1},
        )
        self.assert_refused(["merge", "a", "b", "--metrics", "bias"], "a: ", "without bias")

    def test_merge_refuses_with_the_cause_and_keeps_the_old_file(self):
        data = self.file("y,p\n1,0.5\n")
        self.run_command("eval", data, *BINARY, "--save", "a")
        good = self.bytes("a")
        for flags, cause in [
            (REGRESSION, "task: binary and regression"),
            ([*BINARY, "--threshold", "0.3"], "threshold: 0.5 and 0.3"),
            ([*BINARY, "--score-kind", "raw"], "--score-kind"),
        ]:
            self.run_command("eval", data, *flags, "--save", "b")
            self.assert_refused(["merge", "a", "b", "--save", "a"], cause)
        self.assert_refused(["merge", self.file(good[:-3], "cut")], "cut: ", "truncated")
        self.assert_refused(["merge", data], "not a Tallymark state")
        self.assertEqual(self.bytes("a"), good)


class Reading(CommandTest):
    def test_forms_of_one_table(self):
        for text in [
            "\ufeffy,p\r\n1.5,2\r\n3,5\r\n",
            "y;p\r1,5;2\r3;5\r",
            'Export, "final\n\n Y |P\n1.5|2\n|\n3|5',
            '"","a\nb","y","p"\n1,"x,""y""","1.5",+2\n2,,3,5e0\n',
            "y,p,\n1.5,2,\n3,5\n",
            "y\tY\tp\n1.5\t9\t2\n3\t9\t5\n",
        ]:
            with self.subTest(text):
                result = self.json("eval", "-", *REGRESSION, stdin=text.encode())
                self.assertEqual((result["rows"], result["metrics"]["mae"]), (2, 1.25))

    def test_label_spellings(self):
        for yes, no, flags in [
            ("1", "0", []),
            ("+1", "-1", []),
            ("1.0", "0.0", []),
            ("TRUE", "False", []),
            ("Yes", "no", []),
            (" Spam", "ham", ["--positive", "spam"]),
            ("2.0", "1", ["--positive", "2"]),
        ]:
            data = self.table("y,p", [(yes, 0.9), (no, 0.8), (no, 0.1)])
            metrics = self.json("eval", data, *BINARY, *flags)["metrics"]
            self.assertEqual([metrics[cell] for cell in ("tp", "fp", "fn", "tn")], [1, 1, 0, 1])

    def test_refusals_name_the_place_and_the_cause(self):
        for text, flags, causes in [
            ("y,p\n1,2\n\n3,4kg\n", REGRESSION, ["data.csv:4", 'column "p"', "4kg", "--skip-bad"]),
            ("y,p\n1,1e999\n", REGRESSION, [":2", 'column "p"', "finite"]),
            ("y,p\n1,5,2\n", REGRESSION, ["3 cells"]),
            ("y,p,n\n1,5\n", REGRESSION, ["2 cells"]),
            ("y,p,n\n1,2,\n1,5,2,\n", REGRESSION, [":3", "4 cells"]),
            ("y,p\n1,2\ny,p\n", REGRESSION, ["repeats the header"]),
            ("y,forecast\n", REGRESSION, ['no column "p"', "forecast"]),
            ("y,p,p\n", REGRESSION, ["columns 2 and 3"]),
            ("", REGRESSION, ["empty"]),
            ("y;p\n1,234;2\n", [*REGRESSION, "--skip-bad"], ["ambiguous", "--decimal"]),
            ("y;p\n1,5;1.234\n", REGRESSION, ["thousands"]),
            ("y;p\n1.234;1,5\n", [*REGRESSION, "--skip-bad"], ["thousands"]),
            ("y,p,w\n1,2,-1\n", [*REGRESSION, "--weight", "w"], ['column "w"', "weight"]),
            ("y,p\n1,1.3\n", BINARY, ["--score-kind"]),
            ("y,p\n\x1b[2J,0.3\n", BINARY, ["--positive", "\\x1b[2J"]),
            ("y,p\n0,0.3\n-1,0.3\n", BINARY, ["both 0 and -1"]),
            ("y,p\n1,2\n".encode("utf-16"), REGRESSION, ["UTF-16"]),
            (b"\x1f\x8b\x08", REGRESSION, ["gzip"]),
        ]:
            with self.subTest(text):
                self.assert_refused(["eval", self.file(text), *flags, "--save", "s"], *causes)
                self.assertFalse((self.folder / "s").exists())
        self.assert_refused(["eval", "absent.csv", *REGRESSION], "absent.csv", "No such file")
        self.assert_refused(["eval", ".", *REGRESSION], "directory")

    def test_the_decimal_flag_settles_an_ambiguity(self):
        result = self.json("eval", self.file("y;p\n1,250;1\n"), *REGRESSION, "--decimal", "comma")
        self.assertEqual(result["metrics"]["mae"], 0.25)

    def test_skipped_rows_are_counted_and_announced(self):
        data = self.file("y,p\n1,0.9\nNA,0.1\n1,null\n1,7\nmaybe,0.2\n1,x\n1\n")
        self.assertEqual(
            self.json("eval", data, *BINARY, "--skip-bad")["rejected"],
            {"missing": 2, "invalid_probability": 1, "unknown_label": 1, "malformed": 2},
        )
        self.assertIn("2 rows as missing", self.run_command("eval", data, *BINARY, "--skip-bad")[1])

    def test_a_positive_label_that_never_comes_gets_a_warning(self):
        _, warning = self.run_command(
            "eval", self.file("y,p\nspam,0.9\n"), *BINARY, "--positive", "spma"
        )
        self.assertIn('no label is "spma"', warning)

    def test_scores_given_as_labels_are_refused(self):
        flags = ["--task", "binary", "--truth", "y", "--pred", "p", "--positive", "1"]
        self.assert_refused(["eval", self.file("y,p\n1,0.9\n"), *flags], "--score")

    def test_possible_misreadings_get_a_warning(self):
        labels = ["--task", "binary", "--truth", "y", "--pred", "p", "--positive", "true"]
        for text, flags, warning in [
            ("y,p\ntrue,1\nfalse,0\n", labels, 'column "p": no label is "true"'),
            ("y,p\ntrue,true\nN/A,true\nfalse,true\n", labels, 'negative: "N/A", "false"'),
            ("y;p\n1.234;900\n", REGRESSION, "--decimal point"),
            ("y,p\n1,2\n,\n", REGRESSION, "1 row in which every cell is empty"),
            ("y,p\n", ["data.csv", *REGRESSION], "given again"),
        ]:
            self.assertIn(warning, self.run_command("eval", self.file(text), *flags)[1])
        self.assertEqual(
            self.run_command("eval", self.file("y;p\n1.234;0.5\n"), *REGRESSION)[1], ""
        )


class Usage(CommandTest):
    def test_bad_usage_exits_with_2(self):
        data = self.file("y,p\n1,0.5\n")
        for args, cause in [
            ([], "Examples"),
            (["evaluate"], "evaluate"),
            (["eval", data], "--task"),
            (["eval", data, *REGRESSION, "--threshold", "1"], "--task binary"),
            (["eval", data, *REGRESSION, "--metrics", "auc"], "there are mse"),
            (["eval", data, *BINARY, "--pred", "p"], "either"),
            (["eval", data, *BINARY, "--threshold", "half"], "half"),
            (["eval", data, *BINARY, "--bins", "0"], "bins"),
            (["eval", data, *BINARY, "--save", data], "overwrite"),
            (["eval", data, *BINARY, "--save", self.file("y,p\n", "other.csv")], "overwrite"),
            (["eval", data, *BINARY, "--save", "-"], "needs a file"),
            (["eval", data, *BINARY, "--weight", ""], "empty"),
        ]:
            with self.subTest(args):
                self.assert_refused(args, cause, status=2)

    def test_every_help_has_an_example(self):
        for command in ([], ["eval"], ["merge"], ["metrics"], ["watch"]):
            self.assertIn("Example", self.run_command(*command, "--help")[0])

    def test_formats_agree(self):
        args = ["eval", self.file("y,p\n3,1.1\n3,\n3,2\n"), *REGRESSION]
        result = self.json(*args)
        self.assertEqual(result["notes"], {"r2": "undefined: the truth is constant"})
        (row,) = csv.DictReader(io.StringIO(self.run_command(*args, "--format", "csv")[0]))
        self.assertEqual(
            (float(row["rmse"]), row["r2"], row["rejected"]), (result["metrics"]["rmse"], "", "1")
        )
        table = self.run_command(*args)[0]
        self.assertRegex(table, r"2 rows; rejected: 1 missing")
        self.assertRegex(table, r"mae +1.45\n")

    def test_every_listed_name_and_alias_works(self):
        data = self.file("y,p,1\n1,0.5,0.5\n")
        listed = self.json("metrics")
        self.assertGreaterEqual(len(listed), 54)
        for metric in listed:
            multiclass = ["--task", "multiclass", "--truth", "y", "--score", "1,p"]
            flags = {
                "regression": REGRESSION,
                "binary": BINARY,
                "multiclass": multiclass,
                "multilabel": ["--task", "multilabel", "--truth", "y", "--score", "p"],
                "quantiles": ["--task", "quantiles", "--truth", "y", "--pred", "p"],
                "ranking": ["--task", "ranking", "--query", "y", "--truth", "y", "--score", "p"],
            }[metric["task"]]
            names = ",".join([metric["name"], *metric["aliases"]])
            self.assertEqual(
                list(self.json("eval", data, *flags, "--metrics", names)["metrics"]),
                [metric["name"].replace("_at_k", "_at_10")],
            )


class IgnoreAndClip(CommandTest):
    def test_each_format_shows_the_counts(self):
        data = self.file("k,y,p\na,1,1.00001\na,0,-1e-7\nb,-100,0.5\nb,1,0.25\n")
        args = ["eval", data, *BINARY, "--by", "k", "--ignore", "-100", "--clip"]
        table, said = self.run_command(*args, "--save", "state")
        self.assertEqual(said, "")
        self.assertIn("3 rows; 1 ignored; 2 clipped", table)
        self.assertRegex(table, r'slice +rows +ignored +clipped .*\nk="a" +2 +0 +2 ')
        result = self.json(*args)
        self.assertEqual((result["ignored"], result["clipped"], result["rejected"]), (1, 2, {}))
        self.assertEqual(result["metrics"]["brier"], 0.75**2 / 3)
        rows = csv.DictReader(io.StringIO(self.run_command(*args, "--format", "csv")[0]))
        counts = [(row["ignored"], row["clipped"]) for row in rows]
        self.assertEqual(counts, [("1", "2"), ("0", "2"), ("1", "0")])
        page = self.run_command("report", "state", "--output", "-")[0]
        self.assertIn("1 ignored · 2 clipped", page)

    def test_a_refused_probability_names_both_ways_out(self):
        args = ["eval", self.file("y,p\n1,1.00001\n"), *BINARY]
        self.assert_refused(args, "--clip", "--threshold from 0.5 to 0")
        args = ["eval", self.file("y,p\n1,7\n"), *BINARY, "--clip"]
        self.assert_refused(args, "within 0.01", "--score-kind logit")
