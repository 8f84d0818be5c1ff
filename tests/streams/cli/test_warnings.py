"""Each warning about the rows comes alike from eval, merge and watch."""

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
            self.run_command("watch", *flags)[1],
        ]

    def assert_all_warn(self, warning, rows, flags, *of_reader):
        said = self.from_each_command(rows, flags, *of_reader)
        self.assertEqual(said, [said[0]] * 3)
        self.assertEqual(said[0].count(warning), 1, said[0])

    def test_names_against_numbers(self):
        self.assert_all_warn("names where", [("cat", 0, "", NOW), ("dog", 1, "", NOW)], LABELS)

    def test_scores_as_classes(self):
        self.assert_all_warn("use --score", [(1, 0.5, "", NOW)], LABELS)

    def test_keys_that_differ_in_case(self):
        rows = [(1, 2, key, NOW + 86400 * day) for day in range(5) for key in ("eu", "EU")]
        self.assert_all_warn("differ only in case", rows, [*REGRESSION, "--by", "k"])

    def test_times_in_1970(self):
        self.assert_all_warn("1970", [(1, 2, "", 20240501)], REGRESSION)
        self.assert_all_warn("--time-unit", [(1, 2, "", NOW)], REGRESSION, "--time-unit", "ms")

    def test_ordinary_rows_give_none(self):
        self.assertEqual(
            self.from_each_command([(1, 2, "", 5), (1, 2, "", 6)], REGRESSION), [""] * 3
        )
