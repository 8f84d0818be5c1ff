"""Files as people save them give the clean file's state, or a message with the way out."""

import os
import pty
import select

from harness import BINARY, REGRESSION, CommandTest, wait_for


class Encodings(CommandTest):
    def test_a_named_encoding_gives_the_state_of_utf8(self):
        flags = ["--task", "binary", "--truth", "vérité", "--score", "p", "--positive", "sí"]
        flags += ["--by", "k"]
        # Long enough that characters straddle the chunks of a read.
        text = "vérité,p,k\r\n" + "sí,0.75,München\r\nno,0.5,£\r\n" * 9001
        clean = self.state(text, *flags)
        for name in ("windows-1252", "UTF-16", "UTF-16BE", "UTF-32", "GB18030", "utf-8"):
            with self.subTest(name):
                self.assertEqual(self.state(text.encode(name), *flags, "--encoding", name), clean)

    def test_a_pipe_may_break_within_a_character(self):
        flags = [*REGRESSION, "--last", 1, "--encoding", "UTF-16LE", "--format", "json"]
        watcher = self.start("tallymark", "watch", *flags)
        data = "y,p\r1,3\r1,8\r".encode("utf-16-le")
        watcher.send(data[:-7])
        self.assertIn('"mae":2', watcher.line().replace(" ", ""))
        watcher.send(data[-7:])
        self.assertIn('"mae":7', watcher.line().replace(" ", ""))

    def test_other_bytes_are_never_taken_for_utf8(self):
        classes = ["--task", "multiclass", "--truth", "y", "--pred", "p"]
        for contents, flags in [
            ("y,p\nsí,0.5\n".encode("latin-1"), [*BINARY, "--positive", "sí"]),
            ("y,p\ncafé,tea\n".encode("latin-1"), classes),
            (
                "é,p\n1,2\n".encode("latin-1"),
                ["--task", "regression", "--truth", "é", "--pred", "p"],
            ),
            ('{"y": 1, "p": 2, "k": "é"}'.encode("latin-1"), REGRESSION),
            ("y,p\n1,2\n".encode("utf-16"), REGRESSION),
            ("y,p\n1,2\n".encode("utf-16-le"), REGRESSION),
        ]:
            with self.subTest(contents):
                self.assert_refused(["eval", self.file(contents), *flags], "--encoding")
        data = self.file("y,p,k\n1,2,é\n".encode("latin-1"))
        self.assertIn("--encoding", self.run_command("eval", data, *REGRESSION, "--by", "k")[1])
        self.assertEqual(self.run_command("eval", data, *REGRESSION)[1], "")

    def test_a_wrong_encoding_is_refused(self):
        args = ["eval", "data.csv", *REGRESSION, "--skip-bad", "--encoding"]
        self.file(b"y,p\n1,2\xff\n")
        self.assert_refused([*args, "ascii"], "byte 8", "--encoding")
        self.file(b"y,p\n1,2\n1,3\n1,\xff\n")
        shown, _ = self.run_command("watch", *args[1:], "ascii", "--last", 1, status=1)
        self.assertEqual(shown.count("rows=1"), 2)
        self.file("y,p\n1,25".encode("utf-16")[:-1])
        self.assert_refused([*args, "UTF-16"], "byte 17")
        self.assert_refused([*args, "klingon"], "iconv -l", status=2)
        watch = ["watch", *args[1:], "latin1", "--last", 1, "--checkpoint", "s"]
        self.assert_refused(watch, "--checkpoint", status=2)


class Tables(CommandTest):
    def test_index_columns(self):
        clean = self.state("y,p\n1.5,2\n3,5\n", *REGRESSION)
        for text, flags in [
            (",y,p\n0,1.5,2\n1,3,5\n", []),  # pandas
            ('"","y","p"\n"1",1.5,2\n"2",3,5\n', []),  # R's write.csv
            ('"";"y";"p"\n"1";1,5;2\n"2";3;5\n', []),  # write.csv2
            ('"y"\t"p"\n"7"\t1.5\t2\n"12"\t3\t5\n', []),  # write.table
            ("y\tp\nMazda\t1.5\t2\nDatsun\t3\t5\n", ["--row-names"]),
        ]:
            with self.subTest(text):
                self.assertEqual(self.state(text, *REGRESSION, *flags), clean)

    def test_an_extra_cell_is_not_taken_for_a_name_in_silence(self):
        self.assert_refused(["eval", self.file("y,p\n1,1.5,2\n"), *REGRESSION], "--row-names")
        data = self.file('"y","p"\n"1",1.5,2\n')
        self.assertIn("--row-names", self.run_command("eval", data, *REGRESSION)[1])
        data = self.file('"id","y","p"\n"1",1,500,1400\n"2",3,4\n')
        self.assert_refused(["eval", data, *REGRESSION, "--skip-bad"], ":3", "first row")

    def test_other_formats_say_what_to_do(self):
        for contents, advice in [
            (b"PAR1\x15\x04", "tallymark[arrow]"),
            (b"PK\x03\x04\x14", "save it as CSV"),
            (b"\xd0\xcf\x11\xe0\xa1", "Excel"),
            (b"\xfd7zXZ\0", "xz -dc"),
            (b"y,p\n1,unknown\n", "--missing"),
            (b'"y" "p"\n"1" 1 2\n', "the separator must be"),
            (b'# export\n{"y": 1, "p": 2}\n', "JSON Lines start on line 2"),
            (b"y,p\n1,2,\n", "end the header so too"),
        ]:
            self.assert_refused(["eval", self.file(contents), *REGRESSION], advice)


class Ambiguities(CommandTest):
    def test_what_looks_misread_gets_a_warning(self):
        classes = ["--task", "multiclass", "--truth", "y", "--pred", "p"]
        labels = ["--labels", self.file("id,y\n01,1\n", "labels.csv"), "--id", "id"]
        for text, flags, warning in [
            ("y\tp\n1.234\t987\n", REGRESSION, "--decimal point"),
            ("y,p\n01,1\n02,2\n", classes, "spell them alike"),
            ("k,y,p\neu,1,2\nEU,1,2\n", [*REGRESSION, "--by", "k"], "two slices"),
            ("id,p\n1,0.9\n", [*BINARY, *labels, "--default-label", 0], "compared as text"),
        ]:
            self.assertIn(warning, self.run_command("eval", self.file(text), *flags)[1])
        data = self.file("y,p\n1.000000000000000000e+01,10\n")
        self.assertEqual(self.json("eval", data, *classes)["metrics"]["accuracy"], 1)


class Progress(CommandTest):
    def test_a_long_run_shows_progress_on_a_terminal_alone(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        shown = self.start("tallymark", "eval", "-", *REGRESSION, stderr=terminal)
        piped = self.start("tallymark", "eval", "-", *REGRESSION)
        seen = bytearray()

        def has_shown(text, feed=b""):
            for process in (piped, shown) if feed else ():
                process.send(feed)
            if select.select([screen], [], [], 0)[0]:
                seen.extend(os.read(screen, 4096))
            return text(seen)

        has_shown(bool, b"y,p\n")
        wait_for(lambda: has_shown(lambda text: text.count(b"lines read") > 2, b"1,2\n"))
        self.assertEqual(piped.communicate(timeout=30)[1], b"")
        self.assertNotIn(b"lines read", shown.communicate(timeout=30)[0])
        wait_for(lambda: has_shown(lambda text: text.endswith(b"      \r")))
