"""--cluster, in each reader and container."""

import json
import random

from harness import BINARY, REGRESSION, CommandTest

FLAGS = [*BINARY, "--cluster", "u", "--metrics", "mcc,roc_auc", "--bins", 16]
RANDOM = random.Random(1)
# Each is a truth, a score, a user, a time and an id.
ROWS = [
    (RANDOM.randrange(2), RANDOM.random(), RANDOM.randrange(60), 1714521600 + 30 * i, i)
    for i in range(600)
]


def csv(rows):
    return "y,p,u,t,id\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


class Clusters(CommandTest):
    def test_each_reader_and_spelling_gives_the_same_groups(self):
        expected = self.state(csv(ROWS), *FLAGS)
        lines = "".join(json.dumps(dict(zip("ypu", row, strict=False))) + "\n" for row in ROWS)
        as_reals = csv((y, p, f'"{u}.0"', t, i) for y, p, u, t, i in ROWS)
        for text in (lines, as_reals, csv(ROWS).replace("\n", "\r")):
            self.assertEqual(self.state(text, *FLAGS), expected)
        self.assertEqual(self.state(csv(ROWS[::-1]), *FLAGS, "--threads", 2), expected)
        labels = self.table("id,y", [(row[4], row[0]) for row in ROWS], "labels.csv")
        self.assertEqual(self.state(csv(ROWS), *FLAGS, "--labels", labels, "--id", "id"), expected)

    def test_a_window_or_slice_has_the_intervals_of_its_rows_alone(self):
        windows = ["--time", "t", "--window", "2h", "--step", "1h"]
        found = self.json("eval", self.file(csv(ROWS)), *FLAGS, *windows)["windows"]
        alone = self.json("eval", self.file(csv(ROWS[240:480])), *FLAGS)
        self.assertEqual(alone["intervals"]["mcc"]["method"], "jackknife")
        self.assertEqual(found[3]["intervals"], alone["intervals"])

        flags = [*REGRESSION, "--cluster", "u"]
        found = self.json("eval", self.file(csv(ROWS)), *flags, "--by", "y")["slices"]
        alone = self.json("eval", self.file(csv(row for row in ROWS if row[0] == 0)), *flags)
        self.assertEqual(found[0]["intervals"], alone["intervals"])

    def test_a_checkpoint_keeps_the_clusters_of_waiting_predictions_and_last_rows(self):
        expected = self.json("eval", self.file(csv(ROWS)), *FLAGS)["intervals"]
        predictions = [("", *row[1:]) for row in ROWS]
        labels = [(row[0], "", "", ROWS[-1][3], row[4]) for row in ROWS]
        for name, flags, parts in (
            (
                "join",
                ["--id", "id", "--wait", "1d", "--time", "t", "--window", "1d"],
                [predictions, labels],
            ),
            ("last", ["--last", 600], [ROWS[:300], ROWS[300:]]),
        ):
            for part in parts:
                self.run_command(
                    "watch", *FLAGS, *flags, "--checkpoint", name, stdin=csv(part).encode()
                )
            self.assertEqual(self.json("merge", name)["intervals"], expected)

    def test_a_missing_id_and_too_few_clusters_are_explained(self):
        rows = [(1, 2, "ann"), (2, 5, "ann"), (3, 3, ""), (4, 1, "NA")]
        flags = [*REGRESSION, "--cluster", "u", "--metrics", "mae"]
        out, error = self.run_command("eval", self.table("y,p,u", rows), *flags)
        self.assertIn("the clusters are too few", out)
        self.assertIn('column "u"', error)
        out, _ = self.run_command("eval", self.table("y,p,u", [*rows, (1, 1, "bob")]), *flags)
        self.assertIn("only 2 groups", out)
        self.assert_refused(["eval", self.table("y,p", [(1, 2)]), *flags], '"u"')

    def test_exact_and_fitted_bins_take_clusters(self):
        flags = [self.file(csv(ROWS)), *BINARY, "--metrics", "roc_auc,gini", "--cluster", "u"]
        expected = self.json("eval", *flags)["intervals"]
        exact = self.json("eval", *flags, "--bins", "exact", "--save", "exact")
        self.assertEqual(exact["intervals"], expected)
        self.run_command("eval", *flags, "--bins-from", "exact", "--by", "y", "--save", "fitted")
        self.assertEqual(self.json("merge", "fitted")["intervals"], expected)
