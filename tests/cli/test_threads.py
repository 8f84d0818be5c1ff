"""The quick reader of plain lines, on one thread or several, against the general reader."""

import random

from harness import BINARY, REGRESSION, CommandTest

ODD_NUMBERS = [
    "",
    "NA",
    " 0.5",
    "+0.5",
    '"0.5"',
    "1e-1",
    ".5",
    "1",
    "inf",
    "1e999",
    "x",
    "7",
    "0x1",
]
ODD_LABELS = ["", "true", "1.0", "01", "2", " 1", "10"]
ODD_TEXTS = ['"a,b"', '"a ""b"""', '""', " a ", "", "é", "a,b"]
# What keeps a thread from knowing where records start.
BREAKS = [
    '1,"two\n0,x,0.5,1,k\nlines",0.5,1,k',
    "",
    " ,,,,",
    '1,a"b,0.5,1,k',
    "1,a,0.5,1,k\r0,a,1,1,k",
]


class PlainLines(CommandTest):
    def write(self, seed, rows, oddness, breaks, end="\n"):
        rng = random.Random(seed)

        def cell(plain, odd):
            return rng.choice(odd) if rng.random() < oddness else plain

        def line():
            if rng.random() < breaks:
                return rng.choice(BREAKS)
            p, w = (cell(repr(rng.random()), ODD_NUMBERS) for _ in range(2))
            return f"{cell(rng.choice('01'), ODD_LABELS)},{cell('text', ODD_TEXTS)},{p},{w},k"

        return self.file(end.join(["y,note,p,w,k", *(line() for _ in range(rows))]))

    def assert_same(self, data, flags):
        flags = [data, *flags, "--weight", "w", "--format", "csv"]
        # With slices, every line goes through the general reader.
        general, warnings = self.run_command("eval", *flags, "--skip-bad", "--by", "k")
        total = general.splitlines()[1].removeprefix("total,,")
        refusal = self.run_command("eval", *flags, "--by", "k", status=1)
        for threads in (1, 2, 5):
            out, error = self.run_command("eval", *flags, "--skip-bad", "--threads", threads)
            self.assertEqual((out.splitlines()[1], error), (total, warnings), threads)
            self.assertEqual(
                self.run_command("eval", *flags, "--threads", threads, status=1), refusal
            )

    def test_small_files_of_odd_lines(self):
        for seed, end in enumerate(["\n", "\r\n", "\r"] * 2):
            with self.subTest(seed=seed):
                self.assert_same(
                    self.write(seed, 500, 0.1, 0.05, end), [BINARY, REGRESSION][seed % 2]
                )

    def test_files_that_threads_share(self):
        for seed, (oddness, breaks, end) in enumerate(
            [(2e-3, 0, "\n"), (2e-5, 0, "\r\n"), (1e-3, 1e-4, "\n")]
        ):
            with self.subTest(seed=seed):
                data = self.write(seed, 50_000, oddness, breaks, end)
                self.file(self.bytes(data) + b"\n1,a,last,1,k")
                self.assert_same(data, [BINARY, REGRESSION][seed % 2])

    def test_a_stretch_that_starts_within_quotes_is_not_counted(self):
        plain = "1,a,0.25\n" * 40_000
        data = self.file(f'y,note,p\n{plain}0,"{plain * 4}",0.5\n{plain}')
        self.assertEqual(self.json("eval", data, *BINARY, "--threads", 4)["rows"], 80_001)

    def test_the_file_still_has_one_decimal_mark(self):
        data = self.file("y;p\n" + "1;2\n" * 200_000 + "1;2.5\n" + "1;2\n" * 200_000 + "1;2,5\n")
        for threads in (1, 2):
            self.assert_refused(
                ["eval", data, *REGRESSION, "--threads", threads], ":400003:", "comma"
            )

    def test_a_warning_says_when_threads_are_not_used(self):
        data = self.table("y,p,k", [(1, 2, "a")])
        _, error = self.run_command("eval", data, *REGRESSION, "--by", "k", "--threads", 2)
        self.assertIn("one thread", error)
