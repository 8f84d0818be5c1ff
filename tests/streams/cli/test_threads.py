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
HEADER = "k,t,q,y,note,p,w"
# What keeps a thread from knowing where records start.
BREAKS = [
    'k0,1,1,1,"two\nk0,1,1,0,x,0.5,1\nlines",0.5,1',
    "",
    " ,,,,,,",
    '"",,,,"",,',
    'k0,1,1,1,a"b,0.5,1',
    "k0,1,1,1,a,0.5,1\rk0,1,1,0,a,1,1",
    HEADER,
]
ODD_KEYS = ['"k1"', " k2 ", "", "NA", "é", '"a,b"', '"a""b"', "\ufeffk1"]
ODD_TIMES = ["", "1e3", "-5", "12.5", '"70"', "1970-01-01T00:01:02.5Z", "1970-02-30T00:00:00", "x"]
WINDOWS = ["--by", "k", "--time", "t", "--window", "1m", "--step", "30s"]
JOBS = [
    BINARY,
    REGRESSION,
    [*REGRESSION, *WINDOWS],
    [*BINARY, "--positive", "1", "--by", "k,note", "--max-slices", 4],
    ["--task", "multiclass", "--truth", "y", "--pred", "k"],
    ["--task", "multiclass", "--truth", "y", "--score", "p,q", "--classes", "1,0", *WINDOWS],
    [*BINARY, "--versus", "q", "--by", "k"],
]


class PlainLines(CommandTest):
    def lines(self, seed, rows, oddness, breaks):
        rng = random.Random(seed)

        def cell(plain, odd):
            return rng.choice(odd) if rng.random() < oddness else plain

        def line():
            if rng.random() < breaks:
                return rng.choice(BREAKS)
            p, w, q = (cell(repr(rng.random()), ODD_NUMBERS) for _ in range(3))
            key, time = cell(f"k{rng.randrange(3)}", ODD_KEYS), cell(rng.randrange(200), ODD_TIMES)
            truth, note = cell(rng.choice("01"), ODD_LABELS), cell("text", ODD_TEXTS)
            return f"{key},{time},{q},{truth},{note},{p},{w}"

        return [HEADER, *(line() for _ in range(rows)), "k0,1,1,1,a,1,last"]

    def assert_same(self, lines, end, flags):
        def outcome(line_end, threads):
            args = ["eval", self.file(line_end.join(lines)), *flags, "--weight", "w"]
            args += ["--threads", threads]
            _, warnings = self.run_command(*args, "--skip-bad", "--save", "state")
            return self.bytes("state"), warnings, self.run_command(*args, status=1)

        # The quick reader takes only lines that end in LF.
        general = outcome("\r", 1)
        for threads in (1, 2, 5):
            self.assertEqual(outcome(end, threads), general, threads)

    def test_small_files_of_odd_lines(self):
        for seed, flags in enumerate(JOBS):
            with self.subTest(flags):
                self.assert_same(self.lines(seed, 500, 0.1, 0.05), ["\n", "\r\n"][seed % 2], flags)

    def test_files_that_threads_share(self):
        kinds = [(2e-3, 0, "\n"), (2e-5, 0, "\r\n"), (1e-3, 1e-4, "\n")]
        for seed, flags in enumerate(JOBS):
            oddness, breaks, end = kinds[seed % 3]
            with self.subTest(flags):
                self.assert_same(self.lines(seed, 16_000, oddness, breaks), end, flags)

    def test_slices_past_the_cap_do_not_depend_on_threads(self):
        data = self.table("y,p,k", [(1, 2.5, 150_000 // (200_001 - row)) for row in range(200_000)])
        flags = [data, *REGRESSION, "--by", "k", "--max-slices", 50]
        self.assertEqual(self.json("eval", *flags, "--threads", 3), self.json("eval", *flags))

    def test_a_repeated_header_is_not_read_as_classes(self):
        data = self.file("y,p\n" + "y,y\np,p\n" * 5 + "y,p\n")
        flags = ["--task", "multiclass", "--truth", "y", "--pred", "p"]
        self.assert_refused(["eval", data, *flags], ":12:", "repeats the header")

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
        _, error = self.run_command("eval", data, *REGRESSION, "--by", "y", "--threads", 2)
        self.assertIn("one thread", error)
