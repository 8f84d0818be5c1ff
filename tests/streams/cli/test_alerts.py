"""Alert rules, and the warnings and refusals of a monitor, as watch gives them."""

import json

from harness import REGRESSION, CommandTest, wait_for

HOURLY = [*REGRESSION, "--time", "t", "--window", "1h"]
START = 1_714_521_600  # 2024-05-01
HOUR = 3600


class Alerts(CommandTest):
    def hours(self, errors, name="data.csv"):
        """A row for each hour of this mapping, with its error."""
        return self.table("t,y,p", [(START + h * HOUR, e, 0) for h, e in errors.items()], name)

    def watch(self, *args, status=3):
        out, error = self.run_command("watch", *args, "--format", "json", status=status)
        return [json.loads(line) for line in out.splitlines()], error

    def test_a_gap_of_a_year_fires_once(self):
        data = self.hours({0: 1, 24 * 365: 1})
        windows, error = self.watch(data, *HOURLY, "--step", "1m", "--alert", "rows<1")
        self.assertEqual(error.count("alert: "), 1)
        self.assertEqual(
            [each["start"] for each in windows if each["rows"] == 0], ["2024-05-01T00:01:00Z"]
        )

    def test_an_hour_of_only_nan_is_listed_and_fires(self):
        data = self.hours({0: 1, 1: "NaN", 2: 1})
        windows, error = self.watch(data, *HOURLY, "--alert", "rejected>0")
        self.assertEqual([each["rejected"] for each in windows], [{}, {"missing": 1}, {}])
        self.assertIn("rejected is 1 over 0 rows in the window to 2024-05-01T02:00:00Z", error)
        for form in ("table", "csv"):
            out, _ = self.run_command("watch", data, *HOURLY, "--format", form)
            self.assertEqual(out.count("2024-05-01T02:00:00Z"), 2)

    def test_baselines_and_streaks_last_from_run_to_run(self):
        self.run_command("eval", self.hours({0: 2}), *REGRESSION, "--save", "good,v1.state")
        rules = ["mae > saved(good,v1.state) + 1 for 2 windows", "mae > 2 * ago(1d)"]
        flags = [*HOURLY, "--checkpoint", "state", "--alert", rules[0], "--alert", rules[1]]
        self.watch(self.hours({0: 1, 23: 4, 24: 4}), *flags, status=0)
        _, error = self.watch(self.hours({0: 1, 23: 4, 24: 4, 25: 1}), *flags)
        self.assertIn(f"{rules[0]}: mae is 4, against a baseline of 2,", error)
        self.assertIn(f"{rules[1]}: mae is 4, against a baseline of 1,", error)

    def test_a_missing_baseline_is_refused(self):
        flags = [self.hours({0: 1}), *HOURLY, "--alert", "mae>saved(gone.state)"]
        self.assert_refused(["watch", *flags], "--alert", "gone.state")

    def test_the_lateness_in_the_warning_keeps_the_rows(self):
        rows = [(START + 10 * i + (2 * HOUR if i % 3 else 0), 1, 0) for i in range(900)]
        data = self.table("t,y,p", rows)
        _, error = self.watch(data, *HOURLY, status=0)
        warnings = [line for line in error.splitlines() if "clock may be ahead" in line]
        self.assertEqual(len(warnings), 2)
        self.assertIn("299 rows", warnings[1])
        self.assertIn("--lateness of 2h", warnings[1])
        windows, error = self.watch(data, *HOURLY, "--lateness", "2h", status=0)
        self.assertEqual((sum(each["rows"] for each in windows), error), (900, ""))

    def test_a_second_run_on_one_checkpoint_is_refused(self):
        flags = [*HOURLY, "--checkpoint", "state"]
        first = self.start("tallymark", "watch", *flags)
        wait_for((self.folder / "state").exists)
        (self.folder / "link").symlink_to("state")
        data = self.hours({0: 1})
        for name in ("state", "./link"):
            self.assert_refused(["watch", data, *HOURLY, "--checkpoint", name], "another process")
        first.kill()
        first.wait()
        self.run_command("watch", data, *flags)
        self.assertEqual(self.json("merge", "state")["rows"], 1)
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"state", "link", data})

    def test_an_id_as_the_key_is_held_to_the_limit(self):
        rows = 1_010_000
        data = self.table("t,k,y,p", ((START + i // 5000 * 60, i, 1, 0) for i in range(rows)))
        flags = [*REGRESSION, "--metrics", "mae", "--time", "t", "--window", "1m", "--by", "k"]
        # With a checkpoint, the open windows are not printed.
        _, error = self.run_command(
            "watch", data, *flags, "--lateness", "1d", "--checkpoint", "state"
        )
        self.assertEqual(error.count("is an id"), 1)
        self.assertIn("skipped 9999 rows as malformed", error)
