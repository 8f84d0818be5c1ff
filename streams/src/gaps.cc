#include "tallymark/gaps.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>

#include "tallymark/errors.h"
#include "tallymark/history.h"
#include "tallymark/measurement.h"
#include "tallymark/text.h"

namespace tallymark {
namespace gaps {
namespace {

using text::Cat;
using text::Counted;

constexpr OptionInfo kMetrics = {
    .name = "metrics",
    .type = OptionType::kList,
    .help = "The metrics to show. The default is all but counts, bounds and p-values."};
constexpr OptionInfo kBy = {
    .name = "by", .type = OptionType::kList, .help = "Keep only these keys of the slices."};
constexpr OptionInfo kMinRows = {.name = "min_rows",
                                 .type = OptionType::kWhole,
                                 .help = "The fewest rows of a slice that counts.",
                                 .default_value = 1.0,
                                 .min = 1};

// It is read from the counts, so that a state with the default metrics has it.
constexpr MetricInfo kSelectionRate = {"selection_rate", "(TP+FP)/N", "", Better::kNeither,
                                       "Selection rate"};

// Absent if the report has no such metric.
std::optional<MetricValue> ValueIn(const Report& report, std::string_view name) {
  if (const Report::Entry* entry = report.Find(name)) return *entry;
  if (name != kSelectionRate.name) return std::nullopt;
  double selected = 0, all = 0;
  for (const std::string_view cell : {"tp", "fp", "fn", "tn"}) {
    const Report::Entry* count = report.Find(cell);
    if (count == nullptr) return std::nullopt;
    all += count->value.value_or(0);
    if (cell == "fp") selected = all;
  }
  return all > 0 ? MetricValue{selected / all} : MetricValue();
}

absl::StatusOr<std::vector<MetricInfo>> ChooseMetrics(const Report& total,
                                                      const std::vector<std::string>& names) {
  std::vector<MetricInfo> all;
  if (total.Find(kSelectionRate.name) == nullptr && ValueIn(total, kSelectionRate.name))
    all.push_back(kSelectionRate);
  for (const Report::Entry& entry : total.metrics) all.push_back(entry.info);
  std::vector<MetricInfo> chosen;
  for (const std::string& name : names) {
    bool found = false;
    for (const MetricInfo& info : all) {
      if (!info.IsNamed(name) && (name.empty() || info.group != name)) continue;
      found = true;
      if (std::ranges::count(chosen, info.name, &MetricInfo::name) == 0) chosen.push_back(info);
    }
    if (found) continue;
    return absl::InvalidArgumentError(
        Cat("`metrics`: the state has no ", text::Quoted(name),
            name == kSelectionRate.name ? ", which needs tp, fp, fn and tn" : ""));
  }
  if (!names.empty()) return chosen;
  for (const MetricInfo& info : all) {
    const auto ends_with = [&](std::string_view suffix) { return info.name.ends_with(suffix); };
    if (!IsCount(info) && std::ranges::none_of(std::array{"_low", "_high", "_p"}, ends_with))
      chosen.push_back(info);
  }
  return chosen.empty() ? all : chosen;
}

std::optional<double> UnlessNan(double value) {
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

// The lesser over the greater, which means nothing if one is negative.
std::optional<double> RatioOf(double x, double y) {
  return std::min(x, y) < 0 ? std::nullopt : UnlessNan(std::min(x, y) / std::max(x, y));
}

using Slice = std::pair<SliceKey, Report>;

Gap GapIn(const MetricInfo& info, const Report& total, const std::vector<const Slice*>& slices,
          uint64_t min_rows) {
  Gap gap = {info, ValueIn(total, info.name)->value};
  for (const Slice* slice : slices) {
    const Gap::End end = {*ValueIn(slice->second, info.name), slice->first,
                          slice->second.RowsOf(info.name)};
    if (!end.value || end.rows < min_rows) continue;
    ++gap.slices;
    if (!gap.lowest ||
        std::pair(-*end.value, end.rows) > std::pair(-*gap.lowest->value, gap.lowest->rows))
      gap.lowest = end;
    if (!gap.highest ||
        std::pair(*end.value, end.rows) > std::pair(*gap.highest->value, gap.highest->rows))
      gap.highest = end;
  }
  MetricValue remarks;
  if (gap.slices < slices.size())
    remarks.Remark(Cat("undefined in ", Counted(slices.size() - gap.slices, "slice")));
  if (gap.slices < 2) {
    remarks.Remark("a gap needs two slices");
    gap.lowest = gap.highest = std::nullopt;
  } else {
    const double low = *gap.lowest->value;
    const double high = *gap.highest->value;
    gap.gap = UnlessNan(high - low);
    gap.ratio = RatioOf(low, high);
    if (gap.overall) {
      gap.gap_to_overall = UnlessNan(std::fmax(high - *gap.overall, *gap.overall - low));
      gap.ratio_to_overall = RatioOf(low, *gap.overall);
      if (const std::optional<double> other = RatioOf(high, *gap.overall); other && low >= 0)
        gap.ratio_to_overall = std::min(*other, gap.ratio_to_overall.value_or(1));
    }
    if (!gap.ratio) {
      remarks.Remark(low < 0     ? "no ratio, since a value is negative"
                     : high == 0 ? "no ratio, since every value is 0"
                                 : "every value is infinite");
    }
    for (const auto& [name, end] :
         {std::pair("lowest", &*gap.lowest), {"highest", &*gap.highest}}) {
      if (!end->note.empty() && gap.gap)
        remarks.Remark(Cat("in the ", name, " slice, ", end->note));
    }
  }
  gap.note = std::move(remarks.note);
  return gap;
}

}  // namespace
}  // namespace gaps

OptionList GapOptions::Declared() {
  static constexpr std::array kAll = {&gaps::kMetrics, &gaps::kBy, &gaps::kMinRows};
  return kAll;
}

absl::StatusOr<GapOptions> GapOptions::From(const NamedOptions& options) {
  TALLYMARK_ASSIGN_OR_RETURN(read, ReadOptions(options, Declared()));
  TALLYMARK_ASSIGN_OR_RETURN(keys, HistoryOptions::From({{"by", read["by"]}}));
  return GapOptions{ValueOf(gaps::kMetrics, read).list(), std::move(keys.by),
                    static_cast<uint64_t>(ValueOf(gaps::kMinRows, read).number())};
}

absl::StatusOr<Gaps> FindGaps(const Tally& tally, const GapOptions& options) {
  TALLYMARK_ASSIGN_OR_RETURN(kept, KeepKeys(tally, options.by));
  TALLYMARK_ASSIGN_OR_RETURN(result, kept.Compute());
  return FindGaps(result.whole.reports, {.metrics = options.metrics, .min_rows = options.min_rows});
}

absl::StatusOr<Gaps> FindGaps(const Breakdown<Report>& reports, const GapOptions& options) {
  if (options.by)
    return absl::InvalidArgumentError("`by` needs a state, since reports do not merge");
  if (reports.keys.empty())
    return absl::FailedPreconditionError("gaps need a state with slices, which `by` gives it");
  TALLYMARK_ASSIGN_OR_RETURN(metrics, gaps::ChooseMetrics(reports.total, options.metrics));
  std::vector<const gaps::Slice*> slices;
  size_t small = 0;
  for (const gaps::Slice& slice : reports.slices) {
    // Rows that still wait for their labels count, since estimates are over them.
    const uint64_t rows = std::max(slice.second.rows, slice.second.estimated_rows.value_or(0));
    if (rows == 0) continue;
    if (rows >= options.min_rows) {
      slices.push_back(&slice);
    } else {
      ++small;
    }
  }
  Gaps found = {reports.keys, slices.size()};
  for (const MetricInfo& info : metrics)
    found.metrics.push_back(gaps::GapIn(info, reports.total, slices, options.min_rows));
  if (small > 0) {
    found.notes.push_back(text::Cat("left out: ", text::Counted(small, "slice"),
                                    " with fewer than ", options.min_rows, " rows (`min_rows`)"));
  }
  if (reports.overflow && reports.overflow->rows > 0) {
    found.notes.push_back(text::Cat("left out: ", text::Counted(reports.overflow->rows, "row"),
                                    " past `max_slices`, whose slices may be further apart"));
  }
  return found;
}

}  // namespace tallymark
