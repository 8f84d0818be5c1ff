"""Multilabel, quantiles and several outputs: their values, and each output's figures."""

import csv
import io
import random

import oracle
from harness import CommandTest, fetch, wait_for

LABELS = ["--task", "multilabel", "--truth", "a,b,c", "--score", "p,q,r"]
LEVELS = ["--task", "quantiles", "--truth", "a", "--pred", "p,q,r", "--levels", "0.5,0.9,0.1"]
OUTPUTS = ["--task", "regression", "--truth", "a,b,c", "--pred", "p,q,r"]
HEADER = "a,b,c,p,q,r,w"


def random_rows(truth, count=60):
    rng = random.Random(1)
    return [
        (
            *(truth(rng) for _ in range(3)),
            *(rng.randint(1, 10) / 10 for _ in range(3)),
            rng.uniform(0.1, 3),
        )
        for _ in range(count)
    ]


def label(rng):
    return int(rng.random() < 0.4)


def number(rng):
    return rng.randint(1, 12) / 10


class Values(CommandTest):
    def check(self, rows, flags, whole, each):
        args = ["eval", self.table(HEADER, rows), *flags, "--weight", "w", "--metrics", "all"]
        result = self.json(*args)
        self.assertEqual([output["name"] for output in result["outputs"]], list(each))
        for ours, exact in zip([result, *result["outputs"]], [whole, *each.values()], strict=True):
            self.assertEqual(set(ours["metrics"]), set(exact))
            for name, value in ours["metrics"].items():
                self.assertAlmostEqual(value, float(exact[name]), delta=4e-15, msg=name)

    def test_multilabel(self):
        rows = random_rows(label)
        whole, each = oracle.multilabel([(row[:3], row[3:6], row[6]) for row in rows])
        self.check(rows, LABELS, whole, dict(zip("abc", each, strict=True)))

    def test_quantiles(self):
        rows, levels = random_rows(number), [0.5, 0.9, 0.1]
        whole, each = oracle.quantiles([(row[0], row[3:6], row[6]) for row in rows], levels)
        self.check(rows, LEVELS, whole, dict(zip(map(str, levels), each, strict=True)))

    def test_several_outputs(self):
        rows = random_rows(number)
        each = [oracle.regression([(row[i], row[3 + i], row[6]) for row in rows]) for i in range(3)]
        self.check(rows, OUTPUTS, oracle.averaged(each), dict(zip("abc", each, strict=True)))


class Reach(CommandTest):
    def timed(self, rows, name="data.csv"):
        timed = [(*row, "xy"[i % 2], 600 * i) for i, row in enumerate(rows)]
        return self.table(f"{HEADER},k,t", timed, name)

    def test_slices_windows_the_store_the_report_and_compare(self):
        rows = random_rows(label, 24)
        data, half = self.timed(rows), self.timed(rows[::2], "half.csv")
        for flags, figure in [(LABELS, "f1[b]"), (LEVELS, "share_under[0.9]"), (OUTPUTS, "mae[b]")]:
            with self.subTest(flags[1]):
                flags = [*flags, "--metrics", "all"]
                layout = ["--by", "k", "--time", "t", "--window", "2h", "--step", "1h"]
                result = self.json("eval", data, *flags, *layout, "--save", "all")
                alone = self.json("eval", half, *flags, "--save", "half")
                self.assertEqual(result["slices"][0]["outputs"], alone["outputs"])
                watched = self.run_command("watch", data, *flags, *layout, "--format", "csv")[0]
                listed = self.run_command("merge", "all", "--format", "csv")[0]
                watched, listed = (
                    [line[figure] for line in csv.DictReader(io.StringIO(text)) if line["start"]]
                    for text in (watched, listed)
                )
                self.assertEqual(watched, listed)

                store = [f"sqlite:///{figure[:2]}.db", "--name", "m"]
                self.run_command("eval", data, *flags, *layout, "--store", *store)
                self.assertEqual(self.json("history", *store)["outputs"], result["outputs"])

                page = self.run_command("report", "all", "--output", "-")[0]
                self.assertIn(f"Each {result['output_kind']}", page)
                self.assertIn(figure, self.json("compare", "half", "all")["metrics"])

    def test_prometheus_has_a_gauge_for_each_label(self):
        flags = [*LABELS, "--label-names", 'x"y,b,c', "--by", "label", "--last", 9, "--listen", 0]
        watch = self.start("tallymark", "watch", *flags)
        address = f"{watch.address()}/metrics"
        watch.send(b"a,b,c,p,q,r,label\n1,1,0,0.9,0.1,0.1,k\n")
        wait_for(lambda: b"per_label" in fetch(address))
        self.assertRegex(
            fetch(address).decode(),
            r'tallymark_per_label_f1{scope="slice",label="k",window="[^"]*",key_label="x\\"y"} 1\n',
        )

    def test_a_name_stays_text_and_serves_an_alert(self):
        name = "<b>=x for 2]\x1b"
        data = self.file(f"{name},dog,p,q\n1,1,0.1,0.9\n0,1,0.9,0.9\n")
        flags = ["--task", "multilabel", "--truth", f"{name},dog", "--score", "p,q"]
        self.assertEqual(self.json("eval", data, *flags, "--save", "s")["outputs"][0]["name"], name)
        for args in (
            ["merge", "s"],
            ["merge", "s", "--format", "csv"],
            ["report", "s", "--output", "-"],
        ):
            self.assertNotIn("\x1b", self.run_command(*args)[0])
        self.assertIn("&lt;b&gt;=x", self.run_command("report", "s", "--output", "-")[0])

        rule = f"f1[{name}]<0.5,f1[dog]>=1"
        fired = self.json("watch", data, *flags, "--last", 2, "--alert", rule, status=3)
        self.assertEqual(len(fired["alerts"]), 1)
        self.assert_refused(
            ["watch", data, *flags, "--last", 2, "--alert", "f1[cow]<0.5"], "f1[cow]", status=2
        )
