// The sections that are charts: the curves, and metrics over time.

#include <algorithm>
#include <cmath>

#include "render/order.h"
#include "render/page/chart.h"
#include "render/page/sections.h"
#include "tallymark/curves.h"

namespace tallymark::render::page {
namespace {

// Past this many windows, dots would run together.
constexpr size_t kMostDots = 60;

Chart UnitSquare(std::string title, std::string x, std::string y, std::string caption) {
  return {std::move(title), std::move(caption), Axis::Around(std::move(x), 0, 1),
          Axis::Around(std::move(y), 0, 1)};
}

// Such as " Area 0.93."
std::string Mention(const Report& report, std::string_view label, std::string_view name) {
  const Report::Entry* entry = report.Find(name);
  return entry != nullptr && entry->value ? Cat(" ", label, " ", Figure(entry->value), ".") : "";
}

Html RankingCharts(const AnyAccumulator& accumulator, const Report& report) {
  std::vector<std::string> classes = NamesOfCurves(accumulator);
  SortNaturally(classes);
  const std::string which =
      classes.empty() ? ""
                      : Cat(report.outputs.empty() ? " Each class against the rest" : " Each label",
                            classes.size() > kMostLines
                                ? Cat(": the first ", kMostLines, " of ", classes.size())
                                : "",
                            ".");
  classes.resize(std::clamp<size_t>(classes.size(), 1, kMostLines));
  Chart roc =
      UnitSquare("ROC", "False positive rate", "Recall",
                 Cat("The dashed line is chance.", Mention(report, "Area", "roc_auc"), which));
  Chart pr = UnitSquare("Precision and recall", "Recall", "Precision",
                        Cat("As the threshold falls.",
                            Mention(report, "Average precision", "average_precision"), which));
  roc.guide = {{0, 0}, {1, 1}};
  for (const std::string& name : classes) {
    const auto roc_curve = RocCurve(accumulator, name);
    if (!roc_curve.ok()) return {};
    if (name.empty() && !roc_curve->note.empty())
      roc.caption += Cat(" Note: ", roc_curve->note, ".");
    const std::string label = name.empty() ? name : Distinct(name);
    std::vector<Point>& roc_line = roc.lines.emplace_back(label, 0).second;
    for (const RocPoint& point : roc_curve->points) roc_line.push_back({point.fpr, point.tpr});
    // In steps, as average precision is summed.
    std::vector<Point>& pr_line = pr.lines.emplace_back(label, 0).second;
    const auto pr_curve = PrecisionRecallCurve(accumulator, name);
    for (size_t i = 1; i < pr_curve->points.size(); ++i) {
      const PrecisionRecallPoint& point = pr_curve->points[i];
      pr_line.insert(pr_line.end(), {{pr_curve->points[i - 1].recall, point.precision},
                                     {point.recall, point.precision}});
    }
  }
  const auto mark = [&](Chart& chart, const char* x, const char* y) {
    if (!report.Get(x).ok() || !report.Get(y).ok()) return;
    chart.dots = {{*report.Get(x), *report.Get(y)}};
    chart.caption += " The dot is the threshold in use.";
  };
  mark(roc, "fpr", "recall");
  mark(pr, "recall", "precision");
  return Draw(roc) + Draw(pr);
}

Html CalibrationChart(const Curve<CalibrationPoint>& curve, const Report& report) {
  const bool binary = report.task == Task::kBinary;
  Chart chart = UnitSquare("Calibration", binary ? "Predicted probability" : "Top probability",
                           binary ? "Share positive" : "Accuracy",
                           Cat("On the dashed line, probabilities mean what they say.",
                               Mention(report, "Expected error", "ece")));
  chart.guide = {{0, 0}, {1, 1}};
  for (const CalibrationPoint& point : curve.points)
    chart.dots.push_back({point.mean_probability, point.positive_rate});
  chart.lines = {{"", chart.dots}};
  return Draw(chart);
}

double Seconds(const Section& window) {
  return absl::ToDoubleSeconds(window.period->start - absl::UnixEpoch());
}

Axis TimeAxis(const std::vector<Section>& windows, absl::TimeZone zone) {
  Axis axis = {Cat("Start of window (", zone.name(), ")"),
               Seconds(windows.front()),
               Seconds(windows.back()),
               {}};
  const bool whole_days = std::ranges::all_of(windows, [&](const Section& window) {
    const absl::Time start = window.period->start;
    return absl::FromCivil(absl::ToCivilDay(start, zone), zone) == start;
  });
  const char* format = whole_days                   ? "%E4Y-%m-%d"
                       : axis.high - axis.low < 600 ? "%H:%M:%E*S"
                                                    : "%m-%d %H:%M";
  for (const Section* window : {&windows.front(), &windows[windows.size() / 2], &windows.back()}) {
    // The middle one only where it has room.
    const double share = (Seconds(*window) - axis.low) / (axis.high - axis.low);
    if (axis.ticks.empty() || share == 1 || (share > 0.3 && share < 0.6)) {
      axis.ticks.emplace_back(Seconds(*window),
                              absl::FormatTime(format, window->period->start, zone));
    }
  }
  axis.ticks.erase(std::unique(axis.ticks.begin(), axis.ticks.end()), axis.ticks.end());
  return axis;
}

// read(window) gives a MetricValue.
template <class Read>
Html TimeChart(const std::vector<Section>& windows, const Axis& times, std::string_view title,
               bool from_zero, Read read) {
  Chart chart = {std::string(title), "", times, {}, {{}}};
  std::vector<Point>& line = chart.lines[0].second;
  std::vector<double> shown;
  for (size_t i = 0; i < windows.size(); ++i) {
    const MetricValue value = read(windows[i]);
    const Point point = {Seconds(windows[i]), value.value.value_or(NAN)};
    if (i > 0 && windows[i].period->start > windows[i - 1].period->end) line.push_back({0, NAN});
    line.push_back(point);
    if (!chart.provisional_from && windows[i].labels && windows[i].labels->provisional)
      chart.provisional_from = point.x;
    if (!std::isfinite(point.y)) continue;
    shown.push_back(point.y);
    if (!value.interval && !value.wide_bounds) continue;
    // A whisker spans both the interval and any wide bounds.
    Bounds ends = value.wide_bounds.value_or(Bounds{HUGE_VAL, -HUGE_VAL});
    if (value.interval)
      ends = {std::min(ends.low, value.interval->lower),
              std::max(ends.high, value.interval->upper)};
    chart.whiskers.push_back({point.x, ends.low, ends.high});
    shown.insert(shown.end(), {ends.low, ends.high});
    if (value.wide_bounds) chart.title = Cat(title, ", with wide bounds");
  }
  if (shown.empty()) return {};
  // A point between two gaps has no line to show it.
  const auto is_gap = [&](size_t i) { return i >= line.size() || !std::isfinite(line[i].y); };
  for (size_t i = 0; i < line.size(); ++i) {
    if (!is_gap(i) && (windows.size() <= kMostDots || (is_gap(i - 1) && is_gap(i + 1))))
      chart.dots.push_back(line[i]);
  }
  chart.y = Axis::Around("", from_zero ? 0 : std::ranges::min(shown), std::ranges::max(shown));
  if (chart.y.low < 0 && chart.y.high >= 0) chart.guide = {{chart.x.low, 0}, {chart.x.high, 0}};
  return Draw(chart);
}

// Months, and days in some zones, differ in length.
std::string LengthText(const std::vector<Section>& windows) {
  const auto length = [](const Section& window) {
    return window.period->end - window.period->start;
  };
  const auto [shortest, longest] = std::ranges::minmax_element(windows, {}, length);
  const auto text = [](absl::Duration each) {
    return DurationText(each > absl::Hours(48) && each % absl::Hours(24) != absl::ZeroDuration()
                            ? absl::Floor(each + absl::Hours(12), absl::Hours(24))
                            : each);
  };
  if (length(*shortest) == length(*longest)) return DurationText(length(*longest));
  const std::string low = text(length(*shortest));
  const std::string high = text(length(*longest));
  return low == high ? low : Cat(low, " to ", high);
}

}  // namespace

Html CurveCharts(const AnyAccumulator& accumulator, const Report& report) {
  Html charts = RankingCharts(accumulator, report);
  const auto calibration = CalibrationCurve(accumulator);
  if (calibration.ok()) charts += CalibrationChart(*calibration, report);
  if (charts.empty()) return charts;
  return Titled("Curves", "", Tag("div", "charts", charts));
}

Html OverTime(const std::vector<Section>& windows, std::span<const Headline> headlines,
              absl::TimeZone zone) {
  if (windows.empty()) return {};
  const Axis times = TimeAxis(windows, zone);
  Html charts;
  for (const Headline& headline : headlines) {
    charts += TimeChart(windows, times, headline.label, /*from_zero=*/false,
                        [&](const Section& window) -> MetricValue {
                          return *window.reports.total.Find(headline.name);
                        });
  }
  charts += TimeChart(windows, times, RowsHeading(windows.front().reports.total),
                      /*from_zero=*/true, [](const Section& window) {
                        return MetricValue{static_cast<double>(window.reports.total.rows)};
                      });
  charts +=
      TimeChart(windows, times, "Label coverage", /*from_zero=*/true, [](const Section& window) {
        return MetricValue{window.labels ? window.labels->share() : std::nullopt};
      });
  const std::optional<LabelCoverage>& latest = windows.back().labels;
  return Titled(
      "Over time",
      Cat(Counted(windows.size(), "window"), " of ", LengthText(windows), ".",
          windows.front().reports.total.confidence ? " Bars are confidence intervals." : "",
          latest && latest->provisional ? " The shaded ones are provisional." : ""),
      Tag("div", "charts", charts));
}

}  // namespace tallymark::render::page
