import json
import random

from harness import CommandTest

LABELS = ["--task", "multiclass", "--truth", "y", "--pred", "p"]
SCORES = ["--task", "multiclass", "--truth", "y", "--score", "cat,dog,2"]


class Multiclass(CommandTest):
    def rows(self, count):
        rng = random.Random(1)
        return [
            (
                i,
                rng.choice("ab"),
                rng.choice(["cat", "Dog", "2.0"]),
                *(rng.random() for _ in range(3)),
            )
            for i in range(count)
        ]

    def test_classes_and_the_matrix(self):
        args = ["eval", self.file("y,p\n1,1.0\n1,b\nb,b\n,b\n"), *LABELS]
        result = self.json(*args)
        self.assertEqual(result["rejected"], {"missing": 1})
        self.assertEqual(
            result["classes"][1],
            {"class": "b", "support": 1, "precision": 0.5, "recall": 1, "f1": 2 / 3},
        )
        self.assertEqual(
            [tuple(cell.values()) for cell in result["confusion"]],
            [("1", "1", 1), ("1", "b", 1), ("b", "b", 1)],
        )
        self.assertRegex(self.run_command(*args)[0], r"predicted +1 +b\n1 +1 +1\nb +0 +1\n")
        self.assertIn(
            "two classes", self.run_command("eval", self.file("y,p\ncat,Cat\n"), *LABELS)[1]
        )

    def test_scores_given_as_classes_get_a_warning(self):
        out, warning = self.run_command("eval", self.file("y,p\n10,10.00\n0,0.83\n"), *LABELS)
        self.assertRegex(out, r"accuracy +0.5\n")
        self.assertIn('"0.83" counts as a class', warning)

    def test_score_columns_follow_their_names_or_else_their_order(self):
        for columns in ("prob_dog,prob_cat", "P(Dog),P(Cat)", "second,first"):
            data = self.file(f"y,{columns}\ncat,0.25,0.75\n")
            args = ["eval", data, *SCORES[:-1], columns]
            result = self.json(*args, "--classes", "cat,dog")
            self.assertEqual(result["metrics"]["accuracy"], columns != "second,first")
            self.assert_refused(args, '"cat"', "--classes")

    def test_one_class_has_no_auc(self):
        data = self.file("y,cat,dog,2\ncat,1,0,0\n")
        self.assertIsNone(
            self.json("eval", data, *SCORES, "--metrics", "all")["metrics"]["roc_auc_macro"]
        )

    def test_sliced_windows_of_shards_with_other_column_orders_merge(self):
        rows, more = (
            self.rows(300),
            ["--by", "k", "--time", "t", "--window", "1m", "--metrics", "all"],
        )
        self.run_command(
            "eval", self.table("t,k,y,cat,dog,2", rows), *SCORES, *more, "--save", "whole"
        )
        self.run_command(
            "eval", self.table("t,k,y,cat,dog,2", rows[::2]), *SCORES, *more, "--save", "a"
        )
        reversed_columns = self.table("2,dog,cat,y,k,t", [row[::-1] for row in rows[1::2]])
        self.run_command("eval", reversed_columns, *SCORES[:-1], "2,dog,cat", *more, "--save", "b")
        self.run_command("merge", "b", "a", "--save", "merged")
        self.assertEqual(self.bytes("merged"), self.bytes("whole"))

    def test_the_last_rows_resume_from_a_checkpoint(self):
        rows = self.rows(60)
        for count in (45, 60):
            data = self.table("t,k,y,cat,dog,2", rows[:count])
            out, _ = self.run_command(
                "watch", data, *SCORES, "--last", 30, "--checkpoint", "state", "--format", "json"
            )
        expected = self.json("eval", self.table("t,k,y,cat,dog,2", rows[30:]), *SCORES)
        self.assertEqual(json.loads(out)["metrics"], expected["metrics"])

    def test_labels_in_another_file(self):
        labels = [
            "--labels",
            self.file("id,y\n1,dog\n", "labels.csv"),
            "--id",
            "id",
            "--default-label",
            "cat",
        ]
        for text, flags in [
            ("id,cat,dog,2\n1,0,1,0\n2,0,1,0\n", SCORES),
            ("id,p\n1,dog\n2,dog\n", LABELS),
        ]:
            self.assertEqual(
                self.json("eval", self.file(text), *flags, *labels)["metrics"]["accuracy"], 0.5
            )

    def test_refusals(self):
        self.assert_refused(
            ["eval", self.file("y,cat,dog,2\nfish,1,0,0\n"), *SCORES], "fish", "--score"
        )
        self.assert_refused(
            ["eval", self.file("y,cat,dog,2\ncat,0,3,0\n"), *SCORES], 'column "dog"', "--score-kind"
        )
        for flags, cause in [
            ([*SCORES[:-1], "cat"], "at least 2"),
            ([*SCORES[:-1], "cat,cat"], "twice"),
            ([*LABELS, "--metrics", "log_loss"], "needs probabilities"),
            ([*LABELS, "--positive", "cat"], "--task binary"),
        ]:
            self.assert_refused(["eval", "data.csv", *flags], cause, status=2)
