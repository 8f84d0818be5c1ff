"""Truths and predictions of several numbers: columns for each, arrays, and lists."""

import json

from harness import CommandTest

LABELS = ["--task", "multilabel", "--truth", "cat,dog", "--score", "p_cat,p_dog"]
ARRAYS = ["--task", "multilabel", "--truth", "y", "--score", "p"]
NAMES = ["--label-names", "cat,dog"]
RANKING = ["--task", "ranking", "--truth", "y", "--score", "p"]
TABLE = "cat,dog,p_cat,p_dog\n1,0,0.9,0.2\n0,1,0.6,0.7\n0,0,0.1,0.4\n1,,0.5,0.5\n"
SCORES = [[0.9, 0.2], [0.6, 0.7], [0.1, 0.4], [0.5, 0.5]]
TRUTHS = [[1, 0], [0, 1], [0, 0], None]
QUERIES = [([2, 0, 1], [0.1, 0.9, 0.5]), ([0, 1], [0.3, 0.8]), ([0], [0.2])]


def lines(**columns):
    rows = zip(*columns.values(), strict=True)
    return "".join(json.dumps(dict(zip(columns, row, strict=True))) + "\n" for row in rows)


class Spellings(CommandTest):
    def test_every_spelling_of_labels_gives_one_state(self):
        wanted = self.state(TABLE, *LABELS)
        objects = [{"dog": dog, "cat": cat} for cat, dog in SCORES]
        for truths in (TRUTHS, [["cat"], ["dog"], [], None]):
            for scores in (SCORES, objects):
                self.assertEqual(self.state(lines(y=truths, p=scores), *ARRAYS, *NAMES), wanted)
        self.assertEqual(self.state(TABLE, *LABELS[:-1], "p_dog,p_cat"), wanted)
        self.assertEqual(self.state(TABLE, *LABELS[:3], "dog,cat", *LABELS[4:], *NAMES), wanted)
        self.assertEqual(self.state(TABLE, *LABELS, "--threads", 2), wanted)

    def test_the_labels_of_arrays_are_numbered_unless_named(self):
        text = lines(y=TRUTHS, p=SCORES)
        for path in (self.file(text), "-"):
            report = self.json("eval", path, *ARRAYS, stdin=text.encode())
            self.assertEqual([each["name"] for each in report["outputs"]], ["0", "1"])
            self.assertEqual(report["rows"], 3)

    def test_a_name_with_a_comma_is_one_column_if_the_file_has_it(self):
        flags = ["--task", "regression", "--truth", "a,b", "--pred", "pa,pb", "--metrics", "mae"]
        for text, mae in (('"a,b","pa,pb"\n1,3\n', 2), ("a,b,pa,pb\n1,1,2,8\n", 4)):
            for path in (self.file(text), "-"):
                report = self.json("eval", path, *flags, stdin=text.encode())
                self.assertEqual(report["metrics"]["mae"], mae)

    def test_lists_give_what_items_with_query_ids_do(self):
        items = [
            (at, *item) for at, query in enumerate(QUERIES) for item in zip(*query, strict=True)
        ]
        self.run_command(
            "eval", self.table("q,y,p", items), *RANKING, "--query", "q", "--save", "flat"
        )
        truths, scores = zip(*QUERIES, strict=True)
        self.assertEqual(self.state(lines(y=truths, p=scores), *RANKING), self.bytes("flat"))


class Faults(CommandTest):
    def test_counts_that_differ_are_named(self):
        path = self.file(TABLE)
        self.assert_refused(
            ["eval", path, *LABELS[:-1], "p_cat,p_dog,cat"],
            "--truth names 2 columns, but --score names 3",
            status=2,
        )
        quantiles = ["eval", path, "--task", "quantiles", "--truth", "cat", "--pred", "p_cat,p_dog"]
        self.assert_refused(quantiles, "--levels", status=2)
        self.assert_refused([*quantiles, "--levels", "0.1,0.5,0.9"], "lists 3", status=2)

    def test_a_bad_array_is_named(self):
        for flags, truth, scores, cause in (
            (ARRAYS + NAMES, [1, 0], [0.5], "has 1 value, but --label-names lists 2"),
            (ARRAYS + NAMES, [1, 0], [0.5, 7], '"p[1]"'),
            (RANKING, [1, 0], [0.5], 'has 1 item, but "y" has 2'),
            (RANKING, [1, 0], [0.5, "x"], '"p[1]"'),
            (RANKING, 1, 0.5, "--query"),
        ):
            self.assert_refused(["eval", self.file(lines(y=[truth], p=[scores])), *flags], cause)

    def test_columns_that_seem_to_be_in_another_order_get_a_warning(self):
        for header, warns in (("q95,q10", True), ("upper,lower", True), ("q5,q10", False)):
            path = self.table(f"y,{header}", [(1, 2, 3)])
            flags = ["--task", "quantiles", "--truth", "y", "--pred", header, "--levels", "0.1,0.9"]
            self.assertEqual("another order" in self.run_command("eval", path, *flags)[1], warns)


class Joins(CommandTest):
    def cases(self):
        yield ARRAYS + NAMES, TRUTHS[:3], SCORES[:3]
        yield RANKING, *map(list, zip(*QUERIES, strict=True))

    def test_labels_come_from_another_file(self):
        for flags, truths, scores in self.cases():
            whole = self.state(lines(y=[*truths[:2], [0] * len(truths[2])], p=scores), *flags)
            self.file(lines(id=[1, 0], y=truths[1::-1]), "labels")
            joined = ["--labels", "labels", "--id", "id", "--default-label", 0]
            self.assertEqual(self.state(lines(id=range(3), p=scores), *flags, *joined), whole)

    def test_halves_wait_in_a_checkpoint_or_a_store(self):
        for at, (flags, truths, scores) in enumerate(self.cases()):
            whole = self.json("eval", self.file(lines(y=truths, p=scores)), *flags)["metrics"]
            first = lines(id=[0, 1], t=[1, 2], p=scores[:2]) + lines(id=[2], t=[3], y=truths[2:])
            rest = lines(id=[0, 1], t=[4, 5], y=truths[:2]) + lines(id=[2], t=[6], p=scores[2:])
            watch = ["watch", "log", *flags, "--id", "id", "--time", "t", "--window", "1m"]
            watch += ["--wait", "1m", "--checkpoint", f"kept{at}"]
            for text in (first, first + rest):
                self.file(text, "log")
                self.run_command(*watch)
            self.assertEqual(self.json("merge", f"kept{at}")["metrics"], whole)

            store = ["--store", "sqlite:///store.db", "--name", f"model{at}"]
            self.run_command(*watch[:-2], *store)
            self.assertEqual(self.json("history", *store[1:])["metrics"], whole)

    def test_the_last_rows_may_be_lists(self):
        truths, scores = zip(*QUERIES, strict=True)
        last = self.json("eval", self.file(lines(y=truths[1:], p=scores[1:])), *RANKING)
        for count in (2, 3):
            log = self.file(lines(y=truths[:count], p=scores[:count]), "log")
            self.run_command("watch", log, *RANKING, "--last", 2, "--checkpoint", "kept")
        self.assertEqual(self.json("merge", "kept")["metrics"], last["metrics"])


class Mistakes(CommandTest):
    def test_several_columns_where_one_is_taken_say_what_to_do(self):
        for task, truth, others, advice in (
            ("regression", "cat,dog", "--pred p_cat,p_dog --versus p_dog,p_cat", "one at a time"),
            ("regression", "cat", "--pred p_cat,p_dog", "--task quantiles"),
            ("binary", "cat,dog", "--score p_cat,p_dog", "--task multilabel"),
            ("multiclass", "cat,dog", "--score p_cat,p_dog", "--task multilabel"),
            ("ranking", "cat", "--score p_cat --query dog,p_dog", "one id"),
        ):
            args = ["eval", self.file(TABLE), "--task", task, "--truth", truth, *others.split()]
            self.assert_refused(args, "names 2 columns", advice, status=2)

    def test_names_in_cells_must_be_listed(self):
        tags = ["eval", self.file(lines(y=[["fox"]], p=SCORES[:1])), *ARRAYS]
        for names in ([], NAMES):
            self.assert_refused(tags + names, 'the label "fox"', "--label-names")
        objects = self.file(lines(y=TRUTHS[:1], p=[{"cat": 0.5, "dog": 0.5}]))
        self.assert_refused(["eval", objects, *ARRAYS], "objects", "--label-names", status=2)

    def test_truths_that_move_without_their_predictions_are_warned_of(self):
        args = ["eval", self.file("a,b,u,v\n1,2,1,2\n"), "--task", "regression", "--outputs", "a,b"]
        self.assertEqual(self.run_command(*args, "--truth", "a,b", "--pred", "u,v")[1], "")
        warning = self.run_command(*args, "--truth", "b,a", "--pred", "v,u")[1]
        self.assertIn('"v" is paired with the truths\' "a" and not "b"', warning)
