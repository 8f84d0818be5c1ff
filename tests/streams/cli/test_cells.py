"""What the cells of a file mean: quotes, missing values, paths, arrays, ids and ignored labels."""

import bz2
import csv
import io
import json
import random
import re
import tarfile

from harness import BINARY, CLASSES, REGRESSION, CommandTest

PETS = ["--task", "multiclass", "--truth", "y", "--classes", "dog,cat", "--score"]


def json_lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


class Quotes(CommandTest):
    def test_a_tsv_gives_every_row_whether_it_quotes_or_not(self):
        rng = random.Random(1)
        words = ['"', '"so', 'ends"', "plain", '""', '"a" b', '8" disk', '"whole"', ""]
        rows = [
            (rng.choice(words), i, rng.choice(words), i * i, rng.choice(words)) for i in range(3000)
        ]
        clean = self.state("y,p\n" + "".join(f"{r[1]},{r[3]}\n" for r in rows), *REGRESSION)
        bare = "a\ty\tb\tp\tc\n" + "".join("\t".join(map(str, row)) + "\n" for row in rows)
        self.assertEqual(self.state(bare, *REGRESSION), clean)
        self.assertEqual(self.state(bare, *REGRESSION, "--quoting", "off"), clean)
        for separator in "\t,":
            quoted = io.StringIO()
            writer = csv.writer(quoted, delimiter=separator)
            writer.writerow("aybpc")
            writer.writerows(
                (f"{a}\n{separator}{b}", y, b, p, f"{c}\n{c}") for a, y, b, p, c in rows
            )
            self.assertEqual(self.state(quoted.getvalue(), *REGRESSION), clean)

    def test_rows_between_two_quotes(self):
        text = 'text,y,p\n"so it begins,1,2\nplain,2,4\nand ends",4,7\n'
        args = ["eval", self.file(text), *REGRESSION]
        self.assert_refused(args, ":2", "--quoting off")
        self.assertEqual(self.json(*args, "--quoting", "off")["rows"], 3)
        self.assertEqual(self.json(*args, "--quoting", "on")["rows"], 1)
        self.assertEqual(self.json(*args, "--skip-bad")["rejected"], {"malformed": 1})
        self.assertIn("--quoting off", self.run_command("eval", "data.csv", *CLASSES)[1])
        self.file(text.replace(",", "\t"))
        for flags in (REGRESSION, CLASSES):
            out, warning = self.run_command("eval", "data.csv", *flags)
            self.assertIn("3 rows", out)
            self.assertIn("first on line 2", warning)

    def test_a_bad_row_with_a_quote_takes_no_others_along(self):
        data = self.file('a,y,p,b\n1,1,2,"so\n1,2,4,x\nends",4,7,x\n')
        result = self.json("eval", data, *REGRESSION, "--skip-bad")
        self.assertEqual((result["rows"], result["rejected"]), (2, {"malformed": 1}))

    def test_without_quoting_a_key_keeps_its_quotes(self):
        data = self.file("k,y,p\n" + '"a",1,2\n' * 3)
        result = self.json("eval", data, *REGRESSION, "--by", "k", "--quoting", "off")
        self.assertEqual([each["key"] for each in result["slices"]], [{"k": '"a"'}])


class Missing(CommandTest):
    def counts(self, text, *flags):
        result = self.json("eval", self.file(text), *flags)
        return result["rows"], result["rejected"].get("missing", 0)

    def test_more_spellings_are_missing_numbers_but_stay_names(self):
        cells = ["n/a", "N/A", "#DIV/0!", "#N/A", "#VALUE!", "?", "-", ".", "None", "<NA>", "\\N"]
        text = "y,p\n1,1\n" + "".join(f"{cell},1\n" for cell in cells)
        self.assertEqual(self.counts(text, *REGRESSION), (1, 11))
        self.assertEqual(self.counts(text, *BINARY), (1, 11))
        self.assertEqual(self.counts(text, *BINARY, "--positive", 1), (12, 0))
        self.assertEqual(self.counts(text, *CLASSES), (12, 0))

    def test_given_spellings_replace_the_usual_ones(self):
        text = "y,p\nNA,NA\nEU,NA\nnone,EU\n,EU\n"
        self.assertEqual(self.counts(text, *CLASSES), (1, 3))
        self.assertIn("--missing", self.run_command("eval", "data.csv", *CLASSES)[1])
        self.assertEqual(self.counts(text, *CLASSES, "--missing", ""), (3, 1))
        self.assertEqual(self.counts(text, *CLASSES, "--missing", "None,-"), (2, 2))
        self.assertEqual(
            self.counts("y,p\nNA,1\nEU,0\n", *BINARY, "--positive", "NA", "--missing", ""), (2, 0)
        )
        self.assert_refused(["eval", self.file("y,p\nNA,1\n"), *REGRESSION, "--missing", ""], "NA")

    def test_a_number_may_be_missing(self):
        text = "y,p\n1.5,2\n1,2\n-999,2\n1,-999.0\n1,2\n"
        self.assertEqual(self.counts(text, *REGRESSION, "--missing", "-999"), (3, 2))

    def test_a_class_with_scores_is_never_missing(self):
        flags = [*CLASSES[:-2], "--score", "NA,EU"]
        self.assertEqual(self.counts("y,NA,EU\nNA,1,0\nEU,0,1\nnull,1,0\n", *flags), (2, 1))


class Layouts(CommandTest):
    def test_percentages(self):
        clean = self.state("y,p\n1,0.123\n0,0.07\n1,1\n", *BINARY)
        for text in ("y,p\n1,12.3%\n0,7%\n1,100%\n", "y;p\n1;12,3 %\n0;7\u00a0%\n1;1\n"):
            self.assertEqual(self.state(text, *BINARY), clean)
        for cell in ("%", "120%", "5%%"):
            self.assert_refused(["eval", self.file(f"y,p\n1,{cell}\n"), *BINARY], cell)

    def test_no_header(self):
        clean = self.state("y,p\n1.5,2\n4,7\n", *REGRESSION)
        flags = ["--task", "regression", "--truth", 1, "--pred", 2]
        for text in (
            "1.5,2\n4,7",
            "\ufeff\n1,5;2\r\n4;7\r\n",
            "1.5,2,a|b\n4,7,c\n",
            '1.5\t2\t"a, b\n4\t7\tc\n',
        ):
            self.assertEqual(self.state(text, *flags, "--no-header"), clean, text)
        self.assertEqual(self.json("eval", self.file(""), *flags, "--no-header")["rows"], 0)
        data = self.file("1,2\n4,7\n")
        self.assertIn("--no-header", self.run_command("eval", data, *flags)[1])
        self.assert_refused(["eval", data, *REGRESSION], "--no-header")
        self.assert_refused(["eval", data, *REGRESSION, "--no-header"], '"y"', "1, 2, 3")
        self.assert_refused(["eval", data, *flags[:-1], 3, "--no-header"], "no column 3")

    def test_a_file_without_a_header_resumes(self):
        flags = ["--task", "regression", "--truth", 1, "--pred", 2, "--no-header", "--last", 9]
        for rows in (2, 5):
            self.run_command("watch", self.file("1,2\n" * rows), *flags, "--checkpoint", "state")
            self.assertEqual(self.json("merge", "state")["rows"], rows)

    def test_paths_into_json(self):
        clean = self.state("y,p\n1,0.75\n0,0.5\n1,\n1,\n", *BINARY)
        for path, nest in [
            ("out.score", lambda p: {"out": {"other": [{}], "Score": p}}),
            ("probs[1]", lambda p: {"probs": [0, p, [2]]}),
            ("a.b[0].c.d", lambda p: {"a": {"b": [{"c.d": p}]}}),
            ("a.b", lambda p: {"a": {"b": 0.1}, "a.b": p}),
            ("a.b", lambda p: {"a.b": p, "a": {"b": 0.1}}),
        ]:
            rows = [nest(p) | {"y": y} for y, p in [(1, 0.75), (0, 0.5), (1, None)]]
            text = json_lines(*rows, {"y": 1, "out": None, "probs": [1], "a": 3})
            self.assertEqual(self.state(text, *BINARY[:-1], path), clean, path)
        data = self.file(json_lines({"y": 1, "p": [0.25, 0.75]}))
        self.assert_refused(["eval", data, *BINARY], '"p[1]"')
        self.assert_refused(["eval", data, *BINARY[:-1], "p[2]"], 'no line has the key "p[2]"')

    def test_an_entry_of_an_array_in_a_cell(self):
        text = 'y,p\n1,"[0.25, 0.75]"\n0,[0.5 0.5]\n1,[1]\n1,NA\n'
        clean = self.state("y,p[1],p\n1,0.75,x\n0,0.5,x\n1,,x\n1,,x\n", *BINARY[:-1], "p[1]")
        self.assertEqual(self.state(text, *BINARY[:-1], "p[1]"), clean)
        self.assert_refused(["eval", "data.csv", *BINARY], "[1] after the column")
        self.assert_refused(["eval", self.file("y,p\n1,1\n"), *BINARY[:-1], "p[1]"], "not an array")

    def test_objects_of_scores_are_read_by_name(self):
        clean = self.state("y,dog,cat\ncat,0.25,0.75\ndog,1,0\ndog,,\ncat,1,\n", *PETS, "dog,cat")
        rows = [
            ("cat", {"dog": 0.25, "cat": 0.75}),
            ("dog", {"P(Cat)": "0", "P(Dog)": 1}),
            ("dog", None),
            ("cat", {"cat": None, "dog": 1}),
        ]
        cells = [(y, json.dumps(p).replace('"', '""')) for y, p in rows]
        for text in (
            json_lines(*({"p": p, "y": y} for y, p in rows)),
            "y,p\n" + "".join(f'{y},"{cell}"\n' for y, cell in cells),
        ):
            self.assertEqual(self.state(text, *PETS, "p"), clean, text)
        for scores, cause in [
            ({"a": 1, "b": 0}, "a key for each"),
            ({"dog": 1}, "a key for each"),
            ({}, "a key for each"),
            ({"dog": [1], "cat": 0}, "not a JSON object like"),
        ]:
            data = self.file(json_lines({"y": "dog", "p": scores}))
            self.assert_refused(["eval", data, *PETS, "p"], cause)
        self.assert_refused(["eval", data, *BINARY], '"p.dog"')
        flags = ["--task", "multiclass", "--truth", "y", "--score", "p"]
        self.assert_refused(["eval", data, *flags], "--classes", status=2)

    def test_the_numbers_of_columns_are_not_classes(self):
        data = self.file("3,1,0,0\n2,0,1,0\n4,0,0,1\n")
        flags = ["--task", "multiclass", "--no-header", "--truth", 1, "--score", "2,3,4"]
        result = self.json("eval", data, *flags, "--classes", "3,2,4")
        self.assertEqual(result["metrics"]["accuracy"], 1)

    def test_a_label_that_comes_too_late_is_not_blamed_on_its_id(self):
        data = self.file("id,y,p,t\n1,,0.5,0\n1,1,,100\n")
        flags = ["--time", "t", "--window", "1h", "--id", "id", "--wait", "1m"]
        self.assertIn("within the --wait", self.run_command("watch", data, *BINARY, *flags)[1])

    def test_what_is_no_table_is_named(self):
        data = self.file("y,p\n1,2\n")
        for style in (tarfile.GNU_FORMAT, tarfile.PAX_FORMAT):
            with tarfile.open(self.folder / "all", "w:gz", format=style) as archive:
                archive.add(self.folder / data, "data.csv")
            self.assert_refused(["eval", "all", *REGRESSION], "tar archive")
        (self.folder / "all").write_bytes(bz2.compress(self.bytes(data), 1))
        self.assert_refused(["eval", "all", *REGRESSION], "bzip2 -dc")
        self.assert_refused(["eval", ".", *REGRESSION], "*.csv")

    def test_arrays_of_scores(self):
        clean = self.state("y,dog,cat\ncat,0.25,0.75\ndog,1,0\ndog,,\ncat,1,\n", *PETS, "dog,cat")
        rows = [("cat", [0.25, 0.75]), ("dog", [1, 0]), ("dog", None), ("cat", [1, None])]
        for text, column in [
            (json_lines(*({"p": p, "y": y} for y, p in rows)), "p"),
            (json_lines(*({"y": y, "o": {"p": p}} for y, p in rows)), "o.p"),
            ("y,p\n" + "".join(f'{y},"{json.dumps(p)}"\n' for y, p in rows), "p"),
            ('y,p\ncat,"[0.25\n 0.75]"\ndog,[1.  0. ]\ndog,\ncat,[ 1. nan]\n', "p"),
        ]:
            self.assertEqual(self.state(text, *PETS, column), clean, text)
        for cell, cause in [
            ("[1]", "1 score"),
            ("[]", "0 scores"),
            ("1", "not an array"),
            ("[0 7]", '"p[1]"'),
        ]:
            self.assert_refused(["eval", self.file(f"y,p\ncat,{cell}\n"), *PETS, "p"], ":2", cause)


class Ids(CommandTest):
    def test_a_whole_number_joins_however_it_was_saved(self):
        for ours, theirs, joins in [
            ("101", "101.0", True),
            ("-5.00", "-5", True),
            ("1e+05", "100000", True),
            ("9007199254740991.0", "9007199254740991", True),
            ("9007199254740993", "9007199254740992", False),
            ("9007199254740992.0", "9007199254740992", False),
            ("007", "7", False),
            ("1.10", "1.1", False),
            ("12e4", "120000", False),
        ]:
            labels = ["--labels", self.file(f"id,y\n{theirs},1\n", "labels.csv"), "--id", "id"]
            result = self.json("eval", self.file(f"id,p\n{ours},2\n"), *REGRESSION, *labels)
            self.assertEqual(result["rows"], joins, ours)
            data = self.file(f"t,id,y,p\n1,{ours},,2\n2,{theirs},1,\n")
            flags = ["--time", "t", "--window", "1m", "--id", "id", "--wait", "1m"]
            self.assertEqual(
                "rows=1" in self.run_command("watch", data, *REGRESSION, *flags)[0], joins
            )


class Rejections(CommandTest):
    def test_watch_fails_if_it_rejects_every_row(self):
        flags = [*BINARY, "--time", "t", "--window", "1m"]
        for row, cause in [
            ("1714521600000,1,0.5", "--time-unit"),
            ("1,1,", "missing"),
            ("1,spam,1", "--positive"),
        ]:
            _, error = self.run_command("watch", self.table("t,y,p", [[row]] * 2), *flags, status=1)
            self.assertRegex(error, f"every row was rejected, starting with data.csv:2: .*{cause}")
            self.run_command("watch", self.table("t,y,p", [[row], ["1,1,1"]]), *flags)
        self.run_command("watch", self.table("t,y,p", []), *flags)

    def test_a_default_label_blames_the_line_at_fault(self):
        flags = [
            "--time",
            "t",
            "--window",
            "1m",
            "--id",
            "id",
            "--wait",
            "1s",
            "--default-label",
            0,
        ]
        data = self.file("t,id,y,p\n1,a,,0.5\n2,b,,7\n500,c,,0.5\n501,c,-1,\n")
        _, error = self.run_command("watch", data, *BINARY, *flags)
        self.assertEqual(re.findall(r"data.csv:(\d+)", error), ["3"])

    def test_an_ignored_truth_needs_no_other_value(self):
        for flags, label, good in [
            (BINARY, "-1", "0,0.5,1"),
            (BINARY, "unsure", "0,0.5,1"),
            ([*BINARY, "--positive", "a"], "-100", "a,0.5,1"),
            (REGRESSION, "0", "1,0.5,1"),
            (CLASSES, "?", "a,a,1"),
            ([*CLASSES[:-2], "--score", "p,q"], "-100", "p,0.5,0.5"),
        ]:
            data = self.table("y,p,q", [[good], [label, 1, 0], [label, "", "x"], ["", 1, 0]] * 3)
            args = ["eval", data, *flags, "--ignore", label]
            result = self.json(*args)
            self.assertEqual(
                (result["rows"], result["ignored"], result["rejected"]),
                (3, 6, {"missing": 3}),
                label,
            )
            self.assertNotIn("negative", self.run_command(*args)[1])

    def test_an_ignored_label_in_another_file(self):
        labels = ["--labels", self.file("id,y\n1,cat\n2,-100\n", "labels.csv"), "--id", "id"]
        data = self.file("id,dog,cat\n1,0,1\n2,0,1\n")
        result = self.json("eval", data, *PETS, "dog,cat", *labels, "--ignore", -100)
        self.assertEqual((result["rows"], result["ignored"]), (1, 1))

    def test_a_probability_just_past_the_end(self):
        args = ["eval", self.table("y,p", [(0, 0.5), (1, 1.00001)] * 3), *BINARY]
        self.assert_refused(args, ":3", "--clip", "--threshold from 0.5 to 0")
        result = self.json(*args, "--clip")
        self.assertEqual((result["clipped"], result["metrics"]["brier"]), (3, 0.125))
