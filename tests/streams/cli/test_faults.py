"""What goes wrong around the command never damages a saved state."""

import os
import random
import resource
import select
import signal
import socket
import subprocess
import time
import urllib.parse

from harness import BINARY, REGRESSION, CommandTest, fetch, wait_for

TIMED = [*REGRESSION, "--time", "t", "--window", "10s"]


def timed_rows(count, keys=3):
    rng = random.Random(1)
    return [
        (i // 40 - rng.randrange(3), i % keys, rng.random(), rng.random()) for i in range(count)
    ]


class FullDisk(CommandTest):
    def test_a_failed_save_keeps_the_old_state_and_leaves_nothing_behind(self):
        def fill_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        for command, flag in (("eval", "--save"), ("watch", "--checkpoint")):
            args = [command, "data.csv", *TIMED, flag, command]
            self.table("t,k,y,p", timed_rows(1000))
            self.run_command(*args)
            saved = self.bytes(command)
            self.table("t,k,y,p", timed_rows(2000))
            process = self.start("tallymark", *args, preexec_fn=fill_disk)
            self.assertIn(b"cannot write " + command.encode(), process.communicate(timeout=60)[1])
            self.assertEqual((process.returncode, self.bytes(command)), (1, saved))
        self.assertEqual(sorted(os.listdir(self.folder)), ["data.csv", "eval", "watch"])

        self.run_command(*args)
        self.run_command(*args[:-1], "unbroken")
        self.assertEqual(self.bytes("watch"), self.bytes("unbroken"))

    def test_lost_output_is_an_error(self):
        data = self.table("t,k,y,p", timed_rows(1000))
        for command in ("eval", "watch"):
            with open("/dev/full", "wb") as full:
                process = self.start("tallymark", command, data, *TIMED, stdout=full)
            self.assertIn(b"No space left", process.communicate(timeout=60)[1])
            self.assertEqual(process.returncode, 1)


class Interruptions(CommandTest):
    def test_a_closed_pipe_loses_no_row(self):
        args = ["watch", self.table("t,k,y,p", timed_rows(60_000)), *TIMED, "--by", "k"]
        args += ["--step", "1s", "--format", "json", "--checkpoint"]
        self.run_command(*args, "unbroken")
        # With a server, SIGPIPE is ignored and the write fails.
        for extra, status in (([], -signal.SIGPIPE), (["--listen", 0], 1)):
            watcher = self.start("tallymark", *args, "resumed", *extra)
            for _ in range(100):
                watcher.line()
            watcher.stdout.close()
            self.assertEqual(watcher.wait(60), status)
        self.assertGreater(self.json("merge", "resumed")["rows"], 0)
        self.run_command(*args, "resumed")
        self.assertEqual(self.bytes("resumed"), self.bytes("unbroken"))

    def test_100_kills_at_random_moments(self):
        rng = random.Random(2)
        args = ["watch", "data.csv", *TIMED, "--by", "k", "--lateness", "5s", "--checkpoint"]
        self.table("t,k,y,p", [])
        self.run_command(*args, "resumed")
        rows = kills = 0
        saved_when_killed = set()
        longest = 0.02
        # The file grows between runs. The delays adapt, so that most kills land within a run.
        while kills < 100:
            with open(self.folder / "data.csv", "a") as table:
                table.writelines(
                    f"{i // 400 - rng.randrange(20)},{i % 3},{rng.random()},{rng.random()}\n"
                    for i in range(rows, rows + 4000)
                )
            rows += 4000
            watcher = self.start("tallymark", *args, "resumed", stdout=subprocess.DEVNULL)
            time.sleep(rng.uniform(0, longest))
            watcher.kill()
            error = watcher.communicate(timeout=60)[1]
            self.assertIn(watcher.returncode, (0, -signal.SIGKILL), error)
            saved = self.json("merge", "resumed")["rows"]
            if watcher.returncode != 0:
                kills += 1
                saved_when_killed.add(saved)
            longest *= 0.8 if watcher.returncode == 0 else 1.1

        self.assertGreater(len(saved_when_killed), 10)
        self.run_command(*args, "resumed")
        self.run_command(*args, "unbroken")
        self.assertEqual(self.bytes("resumed"), self.bytes("unbroken"))

    def test_stuck_scrapers_do_not_hold_up_input(self):
        flags = [*REGRESSION, "--by", "k", "--last", 1100, "--format", "json", "--listen", 0]
        watcher = self.start("tallymark", "watch", *flags)
        address = watcher.address()
        # The page must be larger than the sockets' buffers.
        watcher.send(b"k,y,p\n" + b"".join(b"%04000d,1,2\n" % key for key in range(100)))
        wait_for(lambda: b'window="last_1100"} 100\n' in fetch(f"{address}/metrics"))
        self.assertGreater(len(fetch(f"{address}/metrics")), 8 << 20)

        for request in (b"", b"GET /met", b"GET /metrics HTTP/1.1\r\n\r\n"):
            scraper = socket.socket()
            self.addCleanup(scraper.close)
            scraper.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            scraper.settimeout(60)
            scraper.connect(("127.0.0.1", urllib.parse.urlsplit(address).port))
            scraper.sendall(request)
        self.assertEqual(scraper.recv(12), b"HTTP/1.1 200")

        watcher.send(b"a,1,2\n" * 1000)
        self.assertTrue(select.select([watcher.stdout], [], [], 60)[0])
        # Had the rows waited for the server to give up on the page, it would end short.
        with scraper.makefile("rb") as page:
            self.assertGreater(len(page.read()), 8 << 20)
        self.assertIn(b'"rows":1100', watcher.stdout.read(100))


class HugeCounts(CommandTest):
    def test_counts_are_right_at_1e15_rows_and_overflow_is_an_error(self):
        rows = [(i % 3 % 2, (i + 1) / 11, i % 2, i) for i in range(10)] + [("NA", 0, 0, 0)]
        data = self.table("y,p,k,t", rows)
        classes = ["--task", "multiclass", "--truth", "y", "--pred", "k"]
        for flags in (REGRESSION, [*BINARY, "--by", "k", "--time", "t", "--window", "5s"], classes):
            few = self.json("eval", data, *flags, "--save", "state")
            for _ in range(14):
                many = self.json("merge", *["state"] * 10, "--save", "state")
            self.assertEqual((many["rows"], many["rejected"]), (10**15, {"missing": 10**14}))
            for name, value in few["metrics"].items():
                expected = value * 10**14 if name in ("tp", "fp", "fn", "tn") else value
                self.assertAlmostEqual(many["metrics"][name], expected, places=14, msg=name)
            self.assertIn(
                "1000000000000000", self.run_command("merge", "state")[0].replace(",", "")
            )

            saved = self.bytes("state")
            self.assert_refused(["merge", *["state"] * 1000, "--save", "state"], "10^18 rows")
            self.assertEqual(self.bytes("state"), saved)
