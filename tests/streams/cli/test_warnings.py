"""Each warning about the rows comes alike from eval, merge, report and watch."""

from harness import REGRESSION, CommandTest

LABELS = ["--task", "multiclass", "--truth", "y", "--pred", "p"]
NOW = 1_700_000_000


class Warnings(CommandTest):
    def from_each_command(self, rows, flags, *of_reader):
        data = self.table("y,p,k,t", rows)
        flags = [data, *flags, "--time", "t", "--window", "1d", *of_reader]
        return [
            self.run_command("eval", *flags, "--save", "state")[1],
            self.run_command("merge", "state")[1],
            self.run_command("report", "state", "--output", "page.html")[1],
            self.run_command("watch", *flags)[1],
        ]

    def assert_all_warn(self, warning, rows, flags, *of_reader):
        said = self.from_each_command(rows, flags, *of_reader)
        self.assertEqual(said, [said[0]] * 4)
        self.assertEqual(said[0].count(warning), 1, said[0])

    def test_names_against_numbers(self):
        self.assert_all_warn("names where", [("cat", 0, "", NOW), ("dog", 1, "", NOW)], LABELS)

    def test_scores_as_classes(self):
        self.assert_all_warn("use --score", [(1, 0.5, "", NOW)], LABELS)

    def test_keys_that_differ_in_case(self):
        rows = [(1, 2, key, NOW + 86400 * day) for day in range(5) for key in ("eu", "EU")]
        self.assert_all_warn("differ only in case", rows, [*REGRESSION, "--by", "k"])

    def test_keys_that_differ_in_spaces(self):
        for other in ("new\u00a0york", "new york\u00a0", "new york\u200b"):
            rows = [(1, 2, key, NOW) for key in ("new york", other)]
            self.assert_all_warn("differ only in spaces", rows, [*REGRESSION, "--by", "k"])

    def test_times_in_1970(self):
        self.assert_all_warn("--time-format '%Y%m'", [(1, 2, "", 202405)], REGRESSION)
        self.assert_all_warn("spreadsheet", [(1, 2, "", 45413)], REGRESSION)
        self.assert_all_warn("--time-unit", [(1, 2, "", 28_000_000)], REGRESSION)

    def test_ordinary_rows_give_none(self):
        self.assertEqual(
            self.from_each_command([(1, 2, "", 5), (1, 2, "", 6)], REGRESSION), [""] * 4
        )
