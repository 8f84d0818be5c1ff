#include <tallymark/last_rows.h>
#include <tallymark/recorder.h>
#include <tallymark/regression.h>
#include <tallymark/sliced.h>
#include <tallymark/windowed.h>

#include <iostream>

using tallymark::Regression;

int main() {
  const absl::Time now = absl::FromUnixSeconds(1714564800);

  auto day = tallymark::Windowed<Regression>::Create({absl::Hours(24), absl::Minutes(1)}).value();
  day.Add(now - absl::Hours(2), 10.0, 4.0);
  day.Add(now, 10.0, 9.0);
  const tallymark::Report last_day = day.Current().state.Compute();
  const tallymark::Report last_hour = day.Current(absl::Hours(1)).value().state.Compute();

  auto recent = tallymark::LastRows<Regression>::Create(1000).value();
  recent.Add(10.0, 8.0);
  const tallymark::Report last_rows = recent.Current().Compute();

  auto slices = tallymark::Sliced<Regression>::Create({.keys = {"model", "region"}}).value();
  slices.Add(tallymark::SliceView{"v1", "eu"}, 10.0, 7.0);
  const tallymark::SliceKey v2_eu = {"v2", "eu"};  // a handle: make it once, use it anywhere
  slices.Add(v2_eu, 10.0, 9.0);

  tallymark::Recorder recorder(slices.Empty());
  recorder.Add(v2_eu, 10.0, 6.0);  // on any thread
  const tallymark::Breakdown<tallymark::Report> reports = recorder.Snapshot().Compute();

  for (const auto& report :
       {last_day, last_hour, last_rows, slices.Compute().total, reports.total}) {
    std::cout << report.Get("mae").value() << ' ';
  }
  std::cout << '\n';
}
