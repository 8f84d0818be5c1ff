"""Past each limit there is a clear refusal, within a cap on memory."""

import itertools
import struct
import unittest
import zlib

from harness import REGRESSION, ROOT, SANITIZED, CommandTest

MAE = [*REGRESSION, "--metrics", "mae"]
CLASSES = ["--task", "multiclass", "--truth", "y", "--pred", "p", "--metrics", "accuracy"]


class Limits(CommandTest):
    megabytes = 300

    def refuses_endless(self, args, start, chunks, *causes):
        process = self.start("tallymark", *args)
        with self.assertRaises(BrokenPipeError):
            for chunk in itertools.chain([start], itertools.islice(chunks, 2000)):
                process.send(chunk)
        self.assertEqual(process.wait(60), 1)
        error = process.stderr.read().decode()
        for cause in causes:
            self.assertIn(cause, error)

    def test_a_line_without_end(self):
        for start in (b"", b"y,p\n1,", b'{"y": "'):
            chunks = itertools.repeat(b"7" * 65536)
            self.refuses_endless(["eval", "-", *MAE], start, chunks, "16 MiB")

    def test_a_quote_without_end(self):
        chunks = itertools.repeat(b"1,2\n" * 16384)
        self.refuses_endless(["eval", "-", *MAE], b'y,p\n"', chunks, ":2", "quote")

    def test_columns(self):
        def table(columns):
            return self.file(f"y,p{',' * (columns - 2)}\n1,2{',' * (columns - 2)}\n")

        self.assertEqual(self.json("eval", table(10**6), *MAE)["rows"], 1)
        self.assert_refused(["eval", table(10**6 + 1), *MAE], ":1", "1,000,000 columns")
        for start in ("1", '"1"'):
            data = self.file(f"y,p\n{start}{',' * 16_000_000}\n")
            self.assert_refused(["eval", data, *MAE], ":2", "1,000,000 columns")

    def test_json_depth(self):
        def line(depth):
            nested = "[" * (depth - 1) + "]" * (depth - 1)
            return self.file(f'{{"s": "\\"{"[" * 2000}", "x": {nested}, "y": 1, "p": 2}}')

        self.assertEqual(self.json("eval", line(1000), *MAE)["rows"], 1)
        for depth in (1001, 8_000_000):
            self.assert_refused(["eval", line(depth), *MAE], ":1", "1,000 levels")

    @unittest.skipIf(SANITIZED, "a million classes take minutes")
    def test_classes(self):
        self.megabytes = 700
        data = self.table("y,p", ((i, -i) for i in range(500_001)))
        self.assert_refused(["eval", data, *CLASSES, "--skip-bad"], ":500002", "1000000 classes")

    @unittest.skipIf(SANITIZED, "there is no cap")
    def test_running_out_of_memory_is_an_error(self):
        self.megabytes = 100
        data = self.table("y,p", ((i, -i) for i in range(400_000)))
        self.assert_refused(["eval", data, *CLASSES], "out of memory")

    def test_slices(self):
        data = self.table("k,y,p", ((i, 1, 2) for i in range(200_000)))
        result = self.json("eval", data, *MAE, "--by", "k")
        self.assertEqual((len(result["slices"]), result["overflow"]["rows"]), (10_000, 190_000))
        args = ["eval", data, *MAE, "--by", "k", "--max-slices", 10**7 + 1]
        self.assert_refused(args, "from 1 to 10000000", status=2)

    def test_panes(self):
        timed = [*MAE, "--time", "t", "--window"]
        self.assert_refused(["eval", "-", *timed, "2d", "--step", "1s"], "100000", status=2)
        self.assert_refused(["watch", *timed, "1s", "--lateness", "12d"], "1000000 panes", status=2)

    @unittest.skipIf(SANITIZED, "a million panes take minutes")
    def test_panes_that_rows_fill(self):
        timed = [*MAE, "--time", "t", "--window"]
        self.megabytes = 1500
        data = self.table("t,y,p", ((i, 1, 2) for i in range(10**6 + 1)))
        self.assert_refused(["eval", data, *timed, "1s", "--skip-bad"], "1000000 panes")

    @unittest.skipIf(SANITIZED, "a million slices take minutes")
    def test_an_id_as_the_key_of_windows(self):
        self.megabytes = 1500
        data = self.table("id,t,y,p", ((i, i, 1, 2) for i in range(1_200_000)))
        args = ["eval", data, *MAE, "--by", "id", "--time", "t", "--window", "1m"]
        self.assert_refused(args, "1000000 slices", '--by "id" is an id')

    def test_output_is_written_as_it_is_made(self):
        self.megabytes = 150
        data = self.table("t,y,p", ((1_700_000_000 + i, 1, 2) for i in range(15_000)))
        args = ["eval", data, *REGRESSION, "--metrics", "all", "--time", "t", "--window", "1s"]
        for form in ("table", "csv", "json"):
            self.assertIn("2023-11-15T02:23:20Z", self.run_command(*args, "--format", form)[0])

    def test_a_small_state_cannot_ask_for_countless_windows(self):
        flags = [*REGRESSION, "--time", "t", "--window", "1d", "--step", "1s"]
        data = self.file("t,y,p\n1,1,2\n")
        self.assert_refused(["eval", data, *flags, "--save", "state"], "longer --step")
        self.assertLess(len(self.bytes("state")), 2000)
        for command in (["merge"], ["report", "--output", "-"]):
            self.assert_refused([*command, "state"], "longer --step")

    def test_state_size(self):
        state = (ROOT / "tests/frozen/v1/regression-default.state").read_bytes()
        zeros = itertools.repeat(bytes(65536))
        self.refuses_endless(["merge", "-"], state, zeros, "trailing bytes")
        self.refuses_endless(
            ["merge", "-"], state[:6] + struct.pack("<Q", 2**32 + 1), zeros, "4 GiB"
        )
        claim = self.file(state[:6] + struct.pack("<Q", 2**32) + state[14:], "state")
        self.assert_refused(["merge", claim], "truncated")

    def test_no_number_in_a_state_can_ask_for_memory(self):
        flags = [
            "--task",
            "multiclass",
            "--truth",
            "y",
            "--score",
            "a,b",
            "--metrics",
            "roc_auc_macro",
        ]
        self.run_command("eval", self.file("y,a,b\na,1,0\n"), *flags, "--save", "state")
        covered = self.bytes("state")[:-4]
        for at in range(14, len(covered) - 5):
            huge = covered[:at] + b"\xff\xff\xff\xff\x0f" + covered[at + 5 :]
            process = self.start(
                "tallymark", "merge", self.file(huge + struct.pack("<I", zlib.crc32(huge)))
            )
            error = process.communicate(timeout=60)[1]
            self.assertIn(process.returncode, (0, 1), error)
            self.assertNotRegex(error, b"out of memory|checksum")
