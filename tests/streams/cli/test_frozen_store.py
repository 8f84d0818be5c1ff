"""A store of the first schema must open, whole, in every release."""

import sqlite3
from contextlib import closing

from harness import BINARY, REGRESSION, ROOT
from stores import OnPostgres, StoreTest

DUMP = (ROOT / "tests/frozen/v1/store/sqlite.sql").read_text()

# `eval --source monday` gave the monitor "batch" these rows.
BATCH = [*BINARY, "--time", "t", "--window", "1h", "--by", "k"]
MONDAY = "y,p,t,k\n1,0.75,2024-04-01T10:00:00,eu\n0,0.5,2024-04-01T11:30:00,us\n"

# `watch`, with a checkpoint, gave the monitor "late" the row of id a, the prediction
# of b and the label of c. They wait for a century.
DAILY = [*REGRESSION, "--time", "t", "--window", "1d"]
LATE = [*DAILY, "--id", "id", "--wait", "36500d"]
HEADER = "id,y,p,t\n"


class OnSqlite(StoreTest):
    def setUp(self):
        super().setUp()
        self.change(DUMP)

    def change(self, script):
        with closing(sqlite3.connect(self.folder / "quality.db")) as database:
            database.executescript(script)

    def assert_holds(self, name, window, table, flags):
        self.run_command("history", self.url, "--name", name, "--window", window, "--save", "found")
        self.assertEqual(self.bytes("found"), self.state(table, *flags))

    def test_a_source_reads_and_is_replaced(self):
        self.assert_holds("batch", "1h", MONDAY, BATCH)
        rerun = MONDAY.replace("0.75", "0.25")
        target = ["--store", self.url, "--name", "batch", "--source", "monday"]
        self.run_command("eval", self.file(rerun), *BATCH, *target)
        self.assert_holds("batch", "1h", rerun, BATCH)

    def test_what_waits_is_joined(self):
        joined = HEADER + "a,3,2,2024-04-01\n"
        self.assertEqual(self.json("history", self.url, "--name", "late")["metrics"]["mae"], 1)
        rest = HEADER + "b,7,,2024-04-05\nc,,1,2024-04-05\na,9,,2024-04-05\n"
        self.run_command("watch", self.file(rest), *LATE, "--store", self.url, "--name", "late")
        self.assert_holds("late", "1d", joined + "b,7,5,2024-04-02\nc,4,1,2024-04-05\n", DAILY)

    def test_a_later_schema_is_refused(self):
        self.change("UPDATE tallymark_schema SET version = 99")
        self.assert_refused(["history", self.url, "--name", "batch"], "version 99", "upgrade")

    def test_a_damaged_pane_is_refused(self):
        self.change("UPDATE tallymark_panes SET state = substr(state, 1, 40)")
        self.assert_refused(["history", self.url, "--name", "batch"], "a pane cannot be read")

    def test_a_negative_age_is_refused(self):
        head = "00" * 4 + "01" + "00" * 14  # hourly_after is -1
        self.change(f"UPDATE tallymark_monitors SET (name, head) = (name,X'{head}')")
        target = ["--store", self.url, "--name", "batch"]
        self.assert_refused(["eval", self.file(MONDAY), *BATCH, *target], "head is damaged")

    def test_a_damaged_event_is_refused(self):
        self.change("UPDATE tallymark_events SET halves = substr(halves, 1, 3)")
        target = ["--store", self.url, "--name", "late"]
        label = self.file(HEADER + "b,7,,2024-04-05\n")
        self.assertIn("damaged", self.run_command("watch", label, *LATE, *target, status=1)[1])


class OnPostgresql(OnPostgres, OnSqlite):
    def change(self, script):
        self.server.sql(script.replace(",X'", ",'\\x").replace(" WITHOUT ROWID", ""), self.url)
