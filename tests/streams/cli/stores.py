"""What the tests of the commands that use a store share."""

import random
import sys

from harness import BINARY, ROOT, CommandTest

sys.path.append(str(ROOT / "tests/support"))
from postgres import PASSWORD, Postgres

__all__ = ["HOURLY", "PASSWORD", "OnPostgres", "StoreTest", "rows"]

HOURLY = [*BINARY, "--time", "t", "--window", "1h", "--by", "region,model"]
MARCH_29 = 1711670400  # two days before Europe's clocks change


def rows(count, seed=1, start=MARCH_29, seconds=5 * 86400):
    rng = random.Random(seed)
    for _ in range(count):
        p = rng.random()
        keys = rng.choice(["eu", "us"]), rng.choice(["v1", "v2"])
        yield int(rng.random() < p), p, start + rng.randrange(seconds), *keys


class StoreTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.url = self.new_store()

    def new_store(self):
        return "sqlite:///quality.db"

    def data(self, table, name="data.csv"):
        return self.table("y,p,t,region,model", table, name)

    def store(self, table, *flags, name="ctr"):
        target = ["--store", self.url, "--name", name]
        return self.json("eval", self.data(table), *(flags or HOURLY), *target)


class OnPostgres:
    @classmethod
    def setUpClass(cls):
        cls.server = Postgres("fsync=off").__enter__()  # tests kill it, but not the machine
        cls.addClassCleanup(cls.server.__exit__)

    def new_store(self):
        return self.server.new_database()
