"""--estimate, alone and beside the realized figures. tests/streams/python checks the values."""

import json

from harness import BINARY, CommandTest, fetch, wait_for

ALONE = ["--task", "binary", "--score", "p", "--estimate"]
HOURLY = ["--time", "t", "--window", "1h", "--metrics", "accuracy"]
JOINED = [*BINARY, "--estimate", *HOURLY, "--id", "id", "--wait", "10m"]
# The first hour gets one of its two labels, and the second none.
LOG = "id,t,p,y\n1,0,0.75,\n2,1,0.25,\n1,2,,1\n3,3600,0.5,\n"


class Estimate(CommandTest):
    def test_every_format_marks_it(self):
        data = self.file("p\n0.75\n0.25\n")
        flags = ["eval", data, *ALONE, "--metrics", "accuracy", "--save", "s"]
        result = self.json(*flags)
        self.assertEqual((result["estimated"], result["metrics"]), (True, {"accuracy": 0.75}))
        self.assertIn("estimated_accuracy  0.75", self.run_command(*flags)[0])
        self.assertIn(",estimated_accuracy,", self.run_command(*flags, "--format", "csv")[0])
        self.run_command("report", "s", "--output", "page.html")
        self.assertIn(b"Accuracy (estimated)", self.bytes("page.html"))
        self.assertIn("estimated_accuracy", self.run_command("compare", "s", "s")[0])

    def test_threads_give_the_same_bytes(self):
        text = "p\n" + "".join(f"0.{row:05}\n" for row in range(20000))
        self.assertEqual(self.state(text, *ALONE), self.state(text, *ALONE, "--threads", "3"))

    def test_refusals(self):
        data = self.file("y,p\n1,0.75\n0,0.25\n")
        for flags, cause in [
            (["--score-kind", "raw"], "calibrated"),
            (["--versus", "p"], "--versus does not go with --estimate"),
            (["--positive", "1"], "needs --truth"),
            (["--intervals"], "an estimate has none"),
            (["--ignore", "2"], "not for an estimate"),
        ]:
            self.assert_refused(["eval", data, *ALONE, *flags], cause, status=2)
        regression = ["--task", "regression", "--pred", "p", "--estimate"]
        self.assert_refused(["eval", data, *regression], "--task binary", status=2)
        self.run_command("eval", data, *ALONE, "--save", "estimate")
        self.run_command("eval", data, *BINARY, "--save", "realized")
        self.assert_refused(["merge", "estimate", "realized"], "estimated_binary")
        self.assert_refused(["threshold", "estimate"], "is an estimate")
        rule = ["--alert", "accuracy<saved(estimate)"]
        self.assert_refused(["watch", data, *BINARY, "--last", 2, *rule], "estimates", status=2)

    def test_an_alert_names_the_estimate(self):
        data = self.file("t,p\n0,0.5\n")
        _, error = self.run_command(
            "watch", data, *ALONE, *HOURLY, "--alert", "accuracy<0.6", status=3
        )
        self.assertIn("estimated_accuracy is 0.5", error)

    def test_a_window_without_labels_is_shown_and_fires(self):
        self.run_command("eval", self.file("y,p\n1,0.9\n"), *BINARY, "--save", "validation")
        rule = ["--alert", "estimated_accuracy < saved(validation) - 0.3"]
        for store in ([], ["--store", "sqlite:///q.db", "--name", "m"]):
            out, error = self.run_command(
                "watch", self.file(LOG), *JOINED, *rule, *store, "--format", "json", status=3
            )
            windows = [json.loads(line) for line in out.splitlines()]
            self.assertEqual(
                [(each["rows"], each["estimated_rows"], each["metrics"]) for each in windows],
                [
                    (1, 2, {"accuracy": 1, "estimated_accuracy": 0.75}),
                    (0, 1, {"accuracy": None, "estimated_accuracy": 0.5}),
                ],
            )
            self.assertIn("estimated_accuracy is 0.5, against a baseline of 1, over 1 row", error)
            self.assertEqual(error.count("alert: "), 1)
        stored = self.json("history", "sqlite:///q.db", "--name", "m", "--window", "1h")
        self.assertEqual([each["estimated_rows"] for each in stored["windows"]], [2, 1])

    def test_a_checkpoint_keeps_estimates_that_wait_for_labels(self):
        flags = [*JOINED, "--checkpoint", "c", "--format", "json"]
        self.run_command("watch", self.file(LOG[: LOG.index("1,2,")]), *flags)
        out, _ = self.run_command("watch", self.file(LOG + "4,9000,0.5,\n"), *flags)
        first = json.loads(out.splitlines()[0])
        self.assertEqual((first["rows"], first["estimated_rows"]), (1, 2))

    def test_prometheus_has_the_estimate_before_any_label(self):
        watch = self.start("tallymark", "watch", *JOINED, "--listen", 0)
        url = watch.address() + "/metrics"
        watch.send(b"id,t,p,y\n1,0,0.75,\n")
        wait_for(lambda: b"\ntallymark_estimated_accuracy{" in fetch(url))
        self.assertNotIn(b"\ntallymark_accuracy{", fetch(url))
        self.assertIn(b'tallymark_estimated_confusion_tp_total{scope="total"} 0.75', fetch(url))
