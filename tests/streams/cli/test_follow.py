"""watch on a log that grows and is rotated: with --follow, and run again from a checkpoint."""

import gzip
import json
import os
import signal
import subprocess
import time

from harness import ROOT, CommandTest, wait_for
from test_compression import zstd
from test_watch import JOINED, TIMED

HEADER = "t,y,p\n"
SAVED = ["app.log", *TIMED, "--checkpoint", "state"]


class LogTest(CommandTest):
    """Writes rows that all differ, so that a lost row cannot hide a repeated one."""

    def setUp(self):
        super().setUp()
        self.log = self.folder / "app.log"
        self.written = []

    def append(self, text, name="app.log"):
        with (self.folder / name).open("a") as file:
            file.write(text)

    def lines(self, count):
        first = len(self.written)
        self.written += [f"{i // 10},{i * i},1\n" for i in range(first, first + count)]
        return "".join(self.written[first:])

    def write(self, count, header=""):
        self.append(header + self.lines(count))

    def rename(self, name="app.log.1"):
        self.log.rename(self.folder / name)

    def copy_and_truncate(self, name="app.log.1"):
        self.file(self.log.read_bytes(), name)
        os.truncate(self.log, 0)

    def rerun(self, *flags):
        return self.run_command("watch", *SAVED, *flags)[1]

    def follow(self, *flags):
        return self.start(
            "tallymark", "watch", *SAVED, "--follow", *flags, stdout=subprocess.DEVNULL
        )

    def saved_rows(self):
        return self.json("merge", "state")["rows"] if (self.folder / "state").exists() else 0

    def catch_up(self):
        wait_for(lambda: self.saved_rows() >= len(self.written))

    def stop(self, watcher):
        self.catch_up()
        watcher.terminate()
        error = watcher.communicate(timeout=60)[1].decode()
        self.assertEqual(watcher.returncode, 0, error)
        return error

    def assert_each_row_counts_once(self):
        whole = self.file(HEADER + "".join(self.written), "whole.csv")
        self.run_command("watch", whole, *TIMED, "--checkpoint", "one-pass")
        for name in ("state", "one-pass"):
            self.run_command("merge", name, "--save", f"{name}.rows")
        self.assertEqual(self.saved_rows(), len(self.written))
        self.assertEqual(self.bytes("state.rows"), self.bytes("one-pass.rows"))


class Reruns(LogTest):
    def setUp(self):
        super().setUp()
        self.write(500, HEADER)
        self.rerun()
        self.write(30)

    def test_the_rest_of_a_renamed_file_comes_first(self):
        self.rename()
        self.write(40, HEADER)
        self.assertEqual(self.rerun() + self.rerun(), "")
        self.assert_each_row_counts_once()

    def test_a_truncated_csv_file_keeps_its_header(self):
        self.copy_and_truncate()
        self.write(700)
        self.assertIn("has no header, so it takes that of the file before it", self.rerun())
        self.write(5)
        self.rerun()
        self.assert_each_row_counts_once()

    def test_a_buffered_writer_may_leave_one_row_in_several_copies(self):
        row = self.lines(1)
        for day, piece in enumerate([row[:2], "", row[2:5]], start=1):
            self.append(piece)
            self.copy_and_truncate(f"app.log-2024050{day}")
            self.rerun()
        self.append(row[5:])
        self.write(3)
        self.rerun()
        self.assert_each_row_counts_once()

    def test_several_rotations_with_gzip_and_zstd(self):
        self.file(gzip.compress(self.log.read_bytes()), "app.log.3.gz")
        self.log.unlink()
        self.file(zstd((HEADER + self.lines(40)).encode()), "app.log.2.zst")
        self.append(HEADER + self.lines(40), "app.log.1")
        self.write(40, HEADER)
        self.assertEqual(self.rerun() + self.rerun(), "")
        self.assert_each_row_counts_once()

    def test_a_new_file_may_have_its_columns_in_another_order(self):
        self.rename("app-2024-05-01.log")
        swapped = (",".join(reversed(line.split(","))) for line in self.lines(9).splitlines())
        self.append("p,y,t\n" + "\n".join(swapped) + "\n")
        self.rerun()
        self.assert_each_row_counts_once()

    def test_rows_of_a_file_that_is_gone_are_not_lost_in_silence(self):
        self.log.unlink()
        self.write(40, HEADER)
        self.assertIn("any rows after its line 501 are lost", self.rerun())
        self.assertEqual(self.saved_rows(), 540)


class Identity(LogTest):
    def test_two_files_with_the_same_first_row_are_two_files(self):
        opening = HEADER + "0,7,7\n"
        self.append(opening + "1,1,0\n")
        self.rerun()
        for number, rotate in enumerate([self.rename, self.copy_and_truncate]):
            rotate(f"app.log-2024050{number + 1}")
            self.append(opening + f"2,{number},0\n" * 3)
            self.rerun()
            self.assertEqual(self.saved_rows(), 6 + 4 * number)

    def test_a_renamed_file_is_not_taken_for_a_new_one_with_the_same_rows(self):
        self.append(HEADER + "0,7,7\n")
        self.rerun()
        self.rename()
        self.append(HEADER + "0,7,7\n")
        self.rerun()
        self.assertEqual(self.saved_rows(), 2)

    def test_files_that_were_rotated_before_the_first_run_are_left_alone(self):
        self.append(HEADER + "0,1,1\n", "app.log.1")
        self.write(20, HEADER)
        self.rerun()
        (self.folder / "app.log.1").rename(self.folder / "app.log.2")
        self.rename()
        self.write(20, HEADER)
        self.rerun()
        self.assert_each_row_counts_once()

    def test_a_log_that_is_restored_from_a_copy_resumes(self):
        self.write(20, HEADER)
        self.rerun()
        self.file(self.log.read_bytes(), "copy")
        (self.folder / "copy").replace(self.log)
        self.write(20)
        self.assertEqual(self.rerun(), "")
        self.assert_each_row_counts_once()


class Following(LogTest):
    def test_it_waits_for_the_file_and_follows_both_kinds_of_rotation(self):
        watcher = self.follow()
        self.assertIn("does not exist yet", watcher.line(watcher.stderr))
        self.write(50, HEADER)
        self.catch_up()
        self.rename("app.log-20240501")
        self.append(self.lines(5), "app.log-20240501")  # the writer has yet to reopen its log
        self.write(50, HEADER)
        self.catch_up()
        self.write(5)
        self.copy_and_truncate("app.log-20240502")
        self.write(80)
        self.assertNotIn("lost", self.stop(watcher))
        self.assert_each_row_counts_once()

    def test_half_a_line_waits_for_its_end(self):
        self.write(5, HEADER)
        self.append("0,12")
        watcher = self.follow()
        self.catch_up()
        self.append("34,1\n")
        self.written.append("0,1234,1\n")
        self.assertEqual(self.stop(watcher), "")
        self.assert_each_row_counts_once()

    def test_it_resumes_exactly_after_kill_and_rotation(self):
        self.write(3000, HEADER)
        for day, rotate in enumerate([self.rename, self.copy_and_truncate], start=1):
            before = self.saved_rows()
            watcher = self.follow()
            wait_for(lambda before=before: self.saved_rows() > before)
            self.write(1000)
            watcher.send_signal(signal.SIGKILL)
            watcher.wait(60)
            rotate(f"app.log-2024050{day}")
            self.write(1000, HEADER)
        self.stop(self.follow())
        self.assert_each_row_counts_once()

    def test_the_window_of_a_live_log_closes_without_another_row(self):
        self.append(f"{HEADER}{time.time()},3,0\n")
        flags = [*TIMED[:-1], "1s", "--follow", "--format", "json", "--alert", "rows<1"]
        watcher = self.start("tallymark", "watch", "app.log", *flags)
        self.assertEqual(json.loads(watcher.line())["metrics"]["mae"], 3)
        self.assertIn("alert: rows<1", watcher.line(watcher.stderr))

    def test_a_compressed_file_is_refused(self):
        data = self.file(gzip.compress(b"t,y,p\n1,2,3\n"), "app.log.gz")
        self.assert_refused(["watch", data, *TIMED, "--follow"], "--follow is for plain text")


class FrozenCheckpoints(LogTest):
    def restore(self, name):
        self.file((ROOT / f"tests/frozen/v1/checkpoint/{name}.state").read_bytes(), "state")

    def last_window(self):
        return self.json("watch", "app.log", *JOINED, "--checkpoint", "state")

    def test_one_of_the_first_release_resumes_across_a_rotation(self):
        self.restore("joined")
        self.append("t,id,y,p\n1,a,,10\n2,b,,20\n3,b,21,\n9,a,13,\n", "app.log.1")
        self.append("t,id,y,p\n50,c,,1\n")
        window = self.last_window()
        self.assertEqual((window["rows"], window["metrics"]["mae"]), (2, 2))
        self.assertEqual(window["stream"]["join"]["labels"]["received"], 2)

    def test_one_that_was_taken_after_a_truncation_knows_its_header(self):
        self.restore("truncated")
        self.append("3,b,21,\n9,a,13,\n50,c,,1\n")
        window = self.last_window()
        self.assertEqual((window["rows"], window["metrics"]["mae"]), (2, 2))
        self.assertEqual(window["stream"]["join"]["labels"]["received"], 2)

    def test_ids_that_wait_as_they_were_written_still_join(self):
        self.restore("ids")
        self.append('{"t":1,"id":"101.0","p":10}\n{"t":2,"id":"102.0","y":21}\n')
        self.append('{"t":3,"id":"1e+05","p":30}\n{"t":4,"id":"101.0","y":11}\n')
        self.run_command("watch", "app.log", *JOINED, "--checkpoint", "state")
        self.append('{"t":5,"id":102,"p":19}\n{"t":6,"id":100000,"y":33}\n{"t":50,"id":0,"p":1}\n')
        window = self.last_window()
        self.assertEqual((window["rows"], window["metrics"]["mae"]), (3, 2))


class Clocks(CommandTest):
    def replay(self, times, *flags):
        data = self.table("t,y,p", [(1714521600 + second, 1, 0) for second in times])
        out, error = self.run_command("watch", data, *TIMED, *flags, "--format", "json")
        windows = [json.loads(line) for line in out.splitlines()]
        return sum(each["rows"] for each in windows), windows[-1]["stream"]["rejected"], error

    def test_one_host_that_runs_ahead_makes_no_other_row_late(self):
        times = [i + (3600 if i % 4 == 3 else 0) for i in range(600)]
        rows, rejected, error = self.replay(times)
        self.assertEqual((rows, rejected), (450, {"future": 150}))
        self.assertIn("a clock seems to run ahead", error)
        lateness = error.split("--lateness ")[1].split()[0]
        self.assertEqual(self.replay(times, "--lateness", lateness), (600, {}, ""))

    def test_a_gap_in_the_traffic_is_no_fast_clock(self):
        self.assertEqual(self.replay([*range(200), *range(9000, 9200), 20000]), (401, {}, ""))

    def test_a_few_stragglers_are_late(self):
        times = [*range(50), 9000, 51, 52, *range(9001, 9200)]
        self.assertEqual(self.replay(times)[:2], (250, {"late": 2}))
