"""gzip and zstd give the state of the plain file, or an error if any of it is lost."""

import gzip
import json
import random

from harness import REGRESSION, CommandTest

RNG = random.Random(1)
TEXT = b"y,p\n" + "".join(f"{RNG.random()},{RNG.random()}\n" for _ in range(9000)).encode()
# What the zstd command makes of "y,p\n" and a thousand lines of "1,3\n", with a checksum.
ZSTD = bytes.fromhex("28b52ffd045875000038792c700a312c3301009adf77468e6d37df")


def zstd(data):
    """A frame of blocks that are stored as they are."""
    frame = b"\x28\xb5\x2f\xfd\x00\x38"
    for start in range(0, len(data), 1 << 17):
        block = data[start : start + (1 << 17)]
        is_last = start + len(block) == len(data)
        frame += (len(block) << 3 | is_last).to_bytes(3, "little") + block
    return frame


class Compression(CommandTest):
    def test_files_pipes_and_joined_members(self):
        clean = self.state(TEXT, *REGRESSION)
        for pack in (gzip.compress, zstd):
            for data in (
                pack(TEXT),
                pack(TEXT[:65536]) + pack(TEXT[65536:99999]) + pack(TEXT[99999:]),
            ):
                self.assertEqual(self.state(data, *REGRESSION, "--threads", 2), clean)
                self.run_command("eval", "-", *REGRESSION, "--save", "piped", stdin=data)
                self.assertEqual(self.bytes("piped"), clean)
            wide = pack(TEXT.decode().encode("utf-16"))
            self.assertEqual(self.state(wide, *REGRESSION, "--encoding", "UTF-16"), clean)
        self.assertEqual(
            self.state(ZSTD, *REGRESSION), self.state("y,p\n" + "1,3\n" * 1000, *REGRESSION)
        )

    def test_json_lines(self):
        for text, rows in ((b'{"y": 1, "p": 2}\n', 1), (b"", 0)):
            data = self.file(gzip.compress(text), "log.jsonl.gz")
            self.assertEqual(self.json("eval", data, *REGRESSION)["rows"], rows)

    def test_damage_is_an_error(self):
        small = gzip.compress(b"y,p\n" + b"1,3\n" * 1000)
        for data in (small, ZSTD):
            cut = [data[:size] for size in range(4, len(data))]
            for damaged in [
                *cut,
                data[:-1] + bytes([data[-1] ^ 1]),
                data + b"1,2\n",
                data + data[:9],
            ]:
                self.assert_refused(
                    ["eval", self.file(damaged), *REGRESSION, "--skip-bad"],
                    "data.csv: the ",
                    " data ",
                )
        self.run_command("watch", self.file(small[:-1]), *REGRESSION, "--last", 5000, status=1)

    def test_memory_does_not_grow_with_what_is_unpacked(self):
        self.megabytes = 200
        rows = gzip.compress((b"1,2," + b"x" * 9995 + b"\n") * 1000)
        data = self.file(gzip.compress(b"y,p,note\n") + rows * 25)
        self.assertEqual(self.json("eval", data, *REGRESSION)["rows"], 25_000)

    def test_watch_takes_each_member_as_it_comes(self):
        watcher = self.start("tallymark", "watch", *REGRESSION, "--last", 1, "--format", "json")
        for text, error in ((b"y,p\n1,3\n", 2), (b"1,8\n", 7)):
            for byte in gzip.compress(text):
                watcher.send(bytes([byte]))
            self.assertEqual(json.loads(watcher.line())["metrics"]["mae"], error)

    def test_a_checkpoint_has_no_place_in_a_compressed_file(self):
        flags = [*REGRESSION, "--last", 5000, "--checkpoint", "state"]
        self.assert_refused(["watch", self.file(ZSTD), *flags], "--checkpoint", "compressed")
        self.run_command("watch", *flags, stdin=ZSTD)
        self.assertEqual(self.json("merge", "state")["rows"], 1000)
