"""The frozen states, through the command and through a reader written from the format's page."""

import json
import struct
import zlib
from collections import Counter
from fractions import Fraction

from harness import ROOT, CommandTest

FROZEN = ROOT / "tests/frozen/v1"


class Reader:
    def __init__(self, data):
        self.data = data

    def take(self, size):
        taken, self.data = self.data[:size], self.data[size:]
        return taken

    def uint(self):
        (byte,) = self.take(1)
        return byte if byte < 128 else byte - 128 + (self.uint() << 7)

    def int(self):
        folded = self.uint()
        return folded >> 1 ^ -(folded & 1)

    def bytes(self):
        return self.take(self.uint())

    def name(self):
        return self.bytes().decode()

    def map(self, value):
        return {self.name(): value() for _ in range(self.uint())}

    def sum(self):
        negative, place, digits = self.uint(), self.int(), self.bytes()
        self.uint(), self.uint()
        return (-1) ** negative * int.from_bytes(digits, "little") * Fraction(256) ** place

    def weight(self):
        head = self.uint()
        if head % 2 == 0:
            return Fraction(head // 2)
        return int.from_bytes(self.bytes(), "little") * Fraction(256) ** (head // 2 - 16)


def mix(x):
    x = (x + 0x9E3779B97F4A7C15) % 2**64
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
    return x ^ x >> 31


def group_of(cluster):
    def bits(number):
        return int.from_bytes(struct.pack("<d", number), "little")

    if isinstance(cluster, int):
        return mix(bits(cluster)) % 32
    hashed = 0xCBF29CE484222325
    for byte in cluster.encode():
        hashed = (hashed ^ byte) * 0x100000001B3 % 2**64
    return mix(bits(0.5) + (mix(hashed) >> 12)) % 32


class Frozen(CommandTest):
    def read(self, name):
        data = (FROZEN / f"{name}.state").read_bytes()
        self.assertEqual(struct.unpack("<4sHQ", data[:14]), (b"\x89TLY", 1, len(data)))
        self.assertEqual(zlib.crc32(data[:-4]).to_bytes(4, "little"), data[-4:])
        contents = Reader(data[14:-4])
        kind, body = contents.name(), Reader(contents.bytes())
        state = {
            "task": kind,
            "options": body.map(lambda: Reader(body.bytes())),
            "metrics": [body.name() for _ in range(body.uint())],
            "rows": body.uint(),
            "rejected": body.map(body.uint),
        }
        counts = {"ignore": "ignored", "clip": "clipped"}
        counts = {count: body.uint() for name, count in counts.items() if name in state["options"]}
        state |= counts | {"statistics": body.map(lambda: Reader(body.bytes()))}
        report = self.json("merge", FROZEN / f"{name}.state")
        for field in ("task", "rows", "rejected", *counts):
            self.assertEqual(state[field], report[field])
        self.assertEqual(state["metrics"], sorted(report["metrics"]))
        return state, report["metrics"]

    def test_regression_follows_the_specification(self):
        state, metrics = self.read("regression-dirty")
        sums = {
            name: state["statistics"][name].sum()
            for name in ("weight", "absolute_error", "truth", "prediction")
        }
        self.assertEqual(float(sums["absolute_error"] / sums["weight"]), metrics["mae"])
        self.assertEqual(
            float((sums["prediction"] - sums["truth"]) / sums["weight"]), metrics["bias"]
        )

    def test_binary_follows_the_specification(self):
        state, metrics = self.read("binary-logit")
        self.assertEqual(state["options"]["score_kind"].name(), "logit")
        self.assertEqual(struct.unpack("<d", state["options"]["beta"].data), (1,))
        cells = [state["statistics"]["confusion"].sum() for _ in range(4)]
        self.assertEqual(
            list(map(float, cells)), [metrics[cell] for cell in ("tp", "fp", "fn", "tn")]
        )
        histogram = state["statistics"]["score_histogram"]
        histogram.uint(), histogram.uint()
        area = negatives = 0
        for _ in range(histogram.uint()):
            _, negative, positive = histogram.uint(), histogram.weight(), histogram.weight()
            area += positive * (negatives + negative / 2)
            negatives += negative
        self.assertEqual(float(area / negatives / (cells[0] + cells[2])), metrics["roc_auc"])

    def test_exact_and_fitted_bins_follow_the_specification(self):
        state, _ = self.read("binary-exact")
        self.assertEqual(state["options"]["bins"].uint(), 2**32 - 1)
        state, _ = self.read("binary-fitted")
        option, histogram = state["options"]["bins_from"], state["statistics"]["score_histogram"]
        edges = list(struct.unpack(f"<{option.uint()}d", option.data))
        self.assertEqual(edges, sorted(set(edges)))
        self.assertLessEqual(len(edges), state["options"]["bins"].uint() // 3)
        self.assertEqual(histogram.uint(), 0)
        histogram.uint()
        number = -1
        for _ in range(histogram.uint()):
            number += histogram.uint() + 1
            histogram.weight(), histogram.weight()
        self.assertIn(number, range(2 * len(edges) - 2, 2 * len(edges) + 1))

    def test_ignored_and_clipped_rows_follow_the_specification(self):
        state, _ = self.read("binary-ignore-clip")
        self.assertEqual(state["options"]["ignore"].name(), "-100")
        self.assertEqual(state["options"]["clip"].uint(), 1)
        self.assertEqual([state[count] for count in ("rows", "ignored", "clipped")], [4, 1, 2])

    def test_clusters_follow_the_specification(self):
        groups = self.read("binary-clustered")[0]["statistics"]["~cluster_groups"]
        found = {}
        for _ in range(groups.uint()):
            group, rows = groups.uint(), groups.uint()
            found[group] = rows
            self.assertEqual(sum(groups.sum() for _ in range(4)), rows)
            groups.uint(), groups.uint()
            bins = [(groups.uint(), groups.weight(), groups.weight()) for _ in range(groups.uint())]
            self.assertEqual(sum(negative + positive for _, negative, positive in bins), rows)
        clusters = [f"u{row % 5}" if row % 2 else row % 7 for row in range(60)]
        self.assertEqual(found, Counter(map(group_of, clusters)))

    def test_each_state_keeps_its_figures_and_its_bytes(self):
        expected = json.loads((FROZEN / "figures.json").read_text())
        self.assertEqual(set(expected), {path.stem for path in FROZEN.glob("*.state")})
        for name, metrics in expected.items():
            path = FROZEN / f"{name}.state"
            self.assertEqual(self.json("merge", path, "--save", "again")["metrics"], metrics)
            self.assertEqual(self.bytes("again"), path.read_bytes())
