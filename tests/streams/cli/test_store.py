"""A store loses nothing and counts nothing twice, whatever fails."""

import os
import random
import select
import socket
import subprocess
import threading
import time
from contextlib import suppress

from harness import BINARY, BUILD, SANITIZED, wait_for
from stores import MARCH_29, PASSWORD, OnPostgres, StoreTest

RUNS = 5 if SANITIZED else 100
ROWS = 60


def lines(rng):
    return [(MARCH_29 + rng.randrange(9000), rng.randrange(2), rng.random()) for _ in range(ROWS)]


class Writer:
    """Runs store_worker on its rows, as often as it takes."""

    def __init__(self, test, rows, *args):
        self.test, self.rows, self.args = test, rows, args
        self.flushed = 0
        self.process = None

    def start(self):
        self.process = self.test.start("tests/store_worker", *self.args)
        self.fed = 0
        first = self.process.line()
        self.test.assertTrue(first, self.process.stderr.read() if not first else "")
        self.test.assertGreaterEqual(int(first), self.flushed, "flushed rows were lost")

    def feed(self, until):
        text = "".join(f"{t} {y} {p!r}\n" for t, y, p in self.rows[self.fed : until])
        self.process.send(text.encode())
        self.fed = max(self.fed, until)

    def kill(self):
        self.process.kill()
        self.flushed = max([self.flushed, *map(int, self.process.communicate()[0].split())])

    def finish(self):
        self.feed(len(self.rows))
        error = self.process.communicate(timeout=90)[1]
        self.test.assertEqual(self.process.returncode, 0, error)


class OnSqlite(StoreTest):
    def assert_one_pass(self, name, writers):
        table = [(*row, writer.args[2]) for writer in writers for row in writer.rows]
        flags = [*BINARY, "--time", "t", "--window", "1h", "--by", "k", "--save", "expected"]
        self.run_command("eval", self.table("t,y,p,k", table), *flags)
        self.run_command("history", self.url, "--name", name, "--window", "1h", "--save", "found")
        self.assertTrue(self.bytes("found") == self.bytes("expected"), name)

    def restart_server(self):
        pass

    def test_killed_writers_end_in_the_bytes_of_one_pass(self):
        for seed in range(RUNS):
            rng, name = random.Random(seed), f"seed {seed}"
            writers = [
                Writer(self, lines(rng), self.url, name, "flushes"),
                Writer(self, lines(rng), self.url, name, "resumes", f"checkpoint{seed}"),
            ]
            for writer in writers:
                writer.start()
            crash = rng.randrange(3)
            for step in range(3):
                for writer in writers:
                    writer.feed(rng.randrange(10, 21) + 20 * step)
                time.sleep(rng.expovariate(300))
                if step == crash:
                    self.restart_server()
                victim = rng.choice(writers)
                victim.kill()
                victim.start()
            for writer in writers:
                writer.finish()
            self.assert_one_pass(name, writers)


class Cutter:
    """Passes connections on to a server, but hangs up before the answer to a delta's commit."""

    def __init__(self, port):
        self.port = port
        self.cuts = 0
        self.listener = socket.create_server(("127.0.0.1", 0))
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self):
        with suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                with client, socket.create_connection(("127.0.0.1", self.port)) as server:
                    self.relay(client, server)

    def relay(self, client, server):
        wrote = False
        while True:
            source = select.select([client, server], [], [])[0][0]
            data = source.recv(1 << 16)
            wrote |= source is client and b"INSERT INTO tallymark_writers" in data
            if source is server and b"COMMIT" in data and wrote:
                self.cuts += 1
                return
            if not data:
                return
            (server if source is client else client).sendall(data)


class OnPostgresql(OnPostgres, OnSqlite):
    def restart_server(self):
        self.server.stop()
        self.server.start()

    def test_the_library_tests(self):
        for program in ("store_test", "threads_test"):
            done = subprocess.run(
                [BUILD / "tests" / program, "--gtest_brief=1", "--gtest_filter=Store*"],
                env=os.environ | {"TALLYMARK_TEST_STORE": self.url},
                capture_output=True,
                text=True,
                check=False,
            )
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertGreater(
            int(self.server.sql("SELECT count(*) FROM tallymark_panes", self.url)), 0
        )

    def test_a_commit_whose_answer_is_lost_counts_once(self):
        cutter = Cutter(self.server.port)
        self.addCleanup(cutter.listener.close)
        port = cutter.listener.getsockname()[1]
        url = self.url.replace(f":{self.server.port}/", f":{port}/")
        rng = random.Random(1)
        writers = [
            Writer(self, lines(rng), url, "cut", "flushes"),
            Writer(self, lines(rng), url, "cut", "resumes", "checkpoint"),
        ]
        for writer in writers:
            writer.start()
            writer.finish()
        self.assertGreaterEqual(cutter.cuts, 2 * ROWS // 10)
        self.assert_one_pass("cut", writers)

    def test_a_monitor_that_is_newer_than_the_statistics_finds_ids_by_their_key(self):
        def watch(name, rows):
            flags = [*BINARY, "--time", "t", "--window", "1h", "--id", "id", "--wait", "1d"]
            log = self.table("id,y,p,t", rows)
            self.run_command("watch", log, *flags, "--store", self.url, "--name", name)

        def rows_read():
            query = (
                "SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relname LIKE '%events'"
            )
            return int(self.server.sql(query, self.url))

        watch("old", [(f"{i:032}", "", 0.5, MARCH_29) for i in range(20_000)])
        self.server.sql("ANALYZE", self.url)
        watch("new", [(f"{i:032}", "", 0.5, MARCH_29) for i in range(1000)])
        watch("new", [(f"{i:032}", 1, "", MARCH_29) for i in range(1000)])
        wait_for(lambda: rows_read() >= 1000)
        self.assertLess(rows_read(), 50_000)

    def test_a_wrong_password_is_named_but_not_shown(self):
        url = self.url.replace(PASSWORD, "wrong-word")
        error = self.run_command("history", url, "--name", "ctr", status=1)[1]
        self.assertIn("password authentication failed", error)
        self.assertNotIn("wrong-word", error)
