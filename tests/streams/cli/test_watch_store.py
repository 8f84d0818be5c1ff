"""watch with a store: its pace, its joins and its checkpoints."""

import random
import signal

from harness import REGRESSION, wait_for
from stores import HOURLY, PASSWORD, OnPostgres, StoreTest, rows
from test_follow import HEADER, LogTest

DAILY = ["--time", "t", "--window", "1d"]


class Sqlite(StoreTest, LogTest):
    def setUp(self):
        super().setUp()
        self.target = ["--store", self.url, "--name", "ctr"]
        self.saved = [
            "watch",
            "app.log",
            *REGRESSION,
            *DAILY,
            *self.target,
            "--checkpoint",
            "state",
        ]

    def saved_rows(self):
        return self.json("history", self.url)["rows"]

    def assert_each_row_counts_once(self):
        self.run_command("history", self.url, "--window", "1d", "--save", "stored")
        once = self.state(HEADER + "".join(self.written), *REGRESSION, *DAILY)
        self.assertEqual(self.saved_rows(), len(self.written))
        self.assertEqual(self.bytes("stored"), once)

    def test_a_file_is_read_no_faster_than_the_store_takes_it(self):
        data = self.data(rows(600))
        self.run_command("watch", data, *HOURLY, *self.target, "--max-held", 50)
        self.assertEqual(
            self.json("history", self.url, "--window", "1h"), self.json("eval", data, *HOURLY)
        )

    def test_classes_meet_their_scores_in_another_run(self):
        rng = random.Random(1)
        pairs = [(i, rng.choice(["cat", "dog"]), rng.randrange(9) / 8) for i in range(50)]
        task = ["--task", "multiclass", "--truth", "y", "--score", "dog,cat"]
        header = "id,t,y,dog,cat"
        for half in (
            [(f"{i}.0", 9, y, "", "") for i, y, _ in pairs[::2]],
            [(i, 5, "", p, 1 - p) for i, _, p in pairs],
            [(i, 9, y, "", "") for i, y, _ in pairs[1::2]],
        ):
            flags = [*task, *DAILY, "--id", "id", "--wait", "1h", *self.target]
            self.run_command("watch", self.table(header, half), *flags)
        whole = self.table(header, [(i, 5, y, p, 1 - p) for i, y, p in pairs])
        stored, once = self.json("history", self.url), self.json("eval", whole, *task)
        for field in ("rows", "metrics", "confusion"):
            self.assertEqual(stored[field], once[field])

    def test_a_checkpoint_counts_each_row_once_through_kills_and_rotations(self):
        self.write(10, HEADER)
        self.run_command(*self.saved)
        first_checkpoint = self.bytes("state")
        for day, rotate in enumerate([self.rename, self.copy_and_truncate], start=1):
            before = self.saved_rows()
            self.write(2000)
            watcher = self.start("tallymark", *self.saved, "--follow", "--max-held", 200)
            wait_for(lambda before=before: self.saved_rows() > before)
            watcher.send_signal(signal.SIGKILL)
            watcher.wait(60)
            self.write(50)
            rotate(f"app.log-2024050{day}")
            self.write(50, HEADER)
        # The place is in the store, so even an old copy of the file leads to it.
        self.file(first_checkpoint, "state")
        self.run_command(*self.saved)
        self.assert_each_row_counts_once()

    def test_the_two_kinds_of_checkpoint_do_not_mix(self):
        self.write(10, HEADER)
        self.run_command("watch", "app.log", *REGRESSION, *DAILY, "--checkpoint", "state")
        self.assert_refused(self.saved, "not the checkpoint of a monitor with a --store")
        (self.folder / "state").unlink()
        self.run_command(*self.saved)
        alone = ["watch", "app.log", *REGRESSION, *DAILY, "--checkpoint", "state"]
        self.assert_refused(alone, "cannot resume", "store")


class Postgresql(OnPostgres, Sqlite):
    def test_it_waits_for_a_store_that_is_down_and_drops_nothing(self):
        self.write(5, HEADER)
        self.run_command(*self.saved)
        watcher = self.start("tallymark", *self.saved, "--follow", "--max-held", 20)
        self.write(5)
        self.catch_up()
        self.server.stop()
        try:
            self.write(300)
            while "waiting for the store" not in (line := watcher.line(watcher.stderr)):
                self.assertIsNone(watcher.poll(), line)
        finally:
            self.server.start()
        self.assertNotIn(PASSWORD, line + self.stop(watcher))
        self.assert_each_row_counts_once()
