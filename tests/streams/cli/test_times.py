"""The ways in which files write times."""

import datetime as dt

from harness import REGRESSION, CommandTest

DAILY = [*REGRESSION, "--time", "t", "--window", "1d"]


def table(cells):
    return "t,y,p\n" + "".join(f'"{cell}",1,2\n' for cell in cells)


class Forms(CommandTest):
    def starts(self, cells, *flags, window="1ms"):
        result = self.json("eval", self.file(table(cells)), *DAILY[:-1], window, *flags)
        return [each["start"] for each in result["windows"]]

    def test_forms_that_mean_one_thing(self):
        for time, cells in {
            "2024-05-01T00:00:00Z": [
                "2024/05/01", "2024/5/1", "2024.05.01", "2024-5-1", "2024-May-01", "2024-05",
                "1 May 2024", "01-MAY-2024", "01MAY2024", "May 1, 2024", "Wednesday, May 1st, 2024",
                "20240501", "20240501.0", "2024-122", "2024-W18-3", "2024W183", "2024-04-30T24:00",
                "2024-04-30T23:59:60Z", "2024-05-01 12:00 AM", "2024-05-01T02+02", "2024122T00Z",
            ],
            "2024-05-01T13:30:00Z": [
                "20240501T133000Z", "20240501T1530+0200", "202405011330", "20240501133000",
                "2024-05-01T13,5", "2024/05/01 1:30 PM", "Wed, 01 May 2024 13:30:00 GMT",
                "01/May/2024:06:30:00 -0700", "Wed May  1 13:30:00 UTC 2024", "01MAY2024:13:30:00",
                "2024-05-01T15:30+02:00[Europe/Paris]", "2024-05-01 15:30:00 +0200 CEST",
                "2024-05-01T10:30:00\u221203:00", "2024-05-01t13:30:00z", "May 1, 2024 at 1:30pm",
                "Wed May 01 2024 19:00:00 GMT+0530 (India Standard Time)",
            ],
            "2024-05-01T10:00:00.123Z": ["2024-05-01 10:00:00,123", "20240501T100000.1239999999"],
            "2024-09-03T00:00:00Z": ["3 Sept. 2024", "September 3 2024"],
        }.items():  # fmt: skip
            for cell in cells:
                self.assertEqual(self.starts([cell] * 2), [time], cell)

    def test_week_and_ordinal_dates_are_those_of_python(self):
        days = [dt.date(2014, 12, 20) + dt.timedelta(i) for i in range(2600)]
        clean = self.state(table(days), *DAILY)
        for pattern in ("%G-W%V-%u", "%Y-%j", "%Y%m%d", "%d %B %Y", "%a %b %d %Y"):
            self.assertEqual(self.state(table(d.strftime(pattern) for d in days), *DAILY), clean)

    def test_forms_that_could_mean_more_or_nothing(self):
        for cell in [
            "13/05/2024", "1 May 24", "01-May-24", "May 2024", "2024/05", "2024/13/01", "2023-366",
            "2024-W53-1", "2024-W18-8", "2024-05-01T24:01", "2024-05-01 10:00 CST", "31 Apr 2024",
            "2024-05-01 10.30", "2024-05-01-10", "2024-05-01T10:60", "2024-05-01T", "1 Ma 2024",
            "2024-05-01T10:00+25:00", "2024-05/01", "1 May 20245", "2024-05-01 10:00 +02:00 PM",
        ]:  # fmt: skip
            self.assert_refused(["eval", self.file(table([cell])), *DAILY], cell, "--time-format")

    def test_dates_and_counts_of_seconds_do_not_mix(self):
        for cells in ([20240501, 20240502, 20240231], [0, 60, 20240501]):
            args = ["eval", self.file(table(cells)), *DAILY, "--skip-bad"]
            self.assert_refused(args, ":4", "--time-format", "--time-unit")
        starts = self.starts([0, 60, 20240501], "--time-unit", "s", window="1d")
        self.assertEqual(starts, ["1970-01-01T00:00:00Z", "1970-08-23T00:00:00Z"])

    def test_a_number_in_another_unit(self):
        units = ["s", "ms", "us", "ns"]
        for power, unit in enumerate(units):
            cell = 1714521600 * 1000**power
            self.assertEqual(self.starts([cell], "--time-unit", unit), ["2024-05-01T00:00:00Z"])
            for other in set(units) - {unit}:
                args = ["eval", self.file(table([0, cell])), *DAILY, "--time-unit", other]
                self.assert_refused(args, ":3", "--time-unit")
        starts = self.starts([1714521600], "--time-unit", "ms", "--time-format", "%s")
        self.assertEqual(starts, ["1970-01-20T20:15:21.6Z"])


class Patterns(CommandTest):
    def test_spellings_of_one_time(self):
        hourly = [*REGRESSION, "--time", "t", "--window", "1h"]
        clean = self.state("t,y,p\n2024-04-03T17:00:00Z,1,2\n", *hourly)
        for cell, pattern in [
            ("2024-04-03 17:00", None),
            ("2024-04-03 19:00:00 +0200", None),
            ("03/04/2024 17:00", "%d/%m/%Y %H:%M"),
            ("4/3/24 5:00 PM", "%m/%d/%y %I:%M %p"),
            ("3 Apr 2024 12:00:00.000-05:00", "%d %b %Y %H:%M:%S.%f%z"),
            ("2024040317", "%Y%m%d%H"),
            ('"4/3/2024 17:00:00,000"', "%-m/%-d/%Y %T,%f"),
        ]:
            with self.subTest(cell):
                flags = ["--time-format", pattern] if pattern else []
                self.assertEqual(self.state(f"t,y,p\n{cell},1,2\n", *hourly, *flags), clean)

    def test_an_ambiguous_date_names_the_flag(self):
        data = self.file("t,y,p\n03/04/2024,1,2\n")
        self.assert_refused(["eval", data, *DAILY], ":2", "03/04/2024", "--time-format")

    def test_a_time_must_fit_its_pattern(self):
        for cell in ("03/04/24", "31/04/2024", "04/13/2024", "03/04/2024 9:00", "infinite-future"):
            data = self.file(f"t,y,p\n{cell},1,2\n")
            self.assert_refused(["eval", data, *DAILY, "--time-format", "%d/%m/%Y"], ":2", cell)

    def test_a_pattern_that_would_misread_is_refused(self):
        lacking = ["%d/%m", "%d/%M/%Y", "dd/mm/yyyy", "%F %I:%M", "%F %"]
        for pattern in [*lacking, "%F %T %Z", "%F %H:%M %p", "%F %H:%m", "%F %R:%s", "%Y-%m-%j"]:
            args = ["eval", "-", *DAILY, "--time-format", pattern]
            self.assert_refused(args, "--time-format", status=2)
