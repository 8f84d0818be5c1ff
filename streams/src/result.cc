#include "tallymark/result.h"

#include <cmath>

#include "absl/numeric/int128.h"
#include "absl/strings/str_format.h"
#include "tallymark/text.h"
#include "tallymark/times.h"

namespace tallymark::text {

std::string KeyText(const std::vector<std::string>& names, const SliceKey& key) {
  std::vector<std::string> pairs;
  for (size_t i = 0; i < key.values().size(); ++i) {
    pairs.push_back(Cat(Printable(names[i]), "=", Quoted(key.values()[i], SIZE_MAX)));
  }
  return Join(pairs, " ");
}

std::string Rounded(const std::optional<double>& value) {
  if (!value) return "-";
  if (*value == std::trunc(*value) && std::abs(*value) < 1e15)
    return absl::StrFormat("%.0f", *value);
  return absl::StrFormat("%.6g", *value);
}

std::string RejectionsText(const Rejections& rejected) {
  std::vector<std::string> reasons;
  for (const auto& [reason, count] : rejected.Nonzero()) reasons.push_back(Cat(count, " ", reason));
  return Join(reasons);
}

std::vector<std::string> RowRemarks(const Report& report) {
  std::vector<std::string> remarks;
  if (report.rejected.total() > 0)
    remarks.push_back(Cat("rejected: ", RejectionsText(report.rejected)));
  if (report.ignored > uint64_t{0}) remarks.push_back(Cat(*report.ignored, " ignored"));
  if (report.clipped > uint64_t{0}) remarks.push_back(Cat(*report.clipped, " clipped"));
  if (report.IsEstimated())
    remarks.emplace_back("estimated from the probabilities, without truths");
  if (report.estimated_rows)
    remarks.push_back(Cat("estimates over ", Counted(*report.estimated_rows, "row")));
  return remarks;
}

std::string JoinText(const JoinCounts& counts) {
  const auto outcomes = [](const JoinCounts::Side& side) {
    std::vector<std::string> nonzero;
    side.ForEachOutcome([&](std::string_view outcome, uint64_t count) {
      if (count > 0) nonzero.push_back(Cat(count, " ", outcome));
    });
    return nonzero.empty() ? "none" : Join(nonzero);
  };
  return Cat("label coverage ", Rounded(counts.coverage()),
             " (predictions: ", outcomes(counts.predictions), "; labels: ", outcomes(counts.labels),
             ")");
}

std::string CoverageText(const LabelCoverage& labels) {
  std::string text =
      Cat(labels.labeled, " of ", Counted(labels.predictions, "prediction"), " labeled");
  // It is rounded down, so that 100% means all.
  if (labels.share())
    text += absl::StrFormat(
        " (%g%%)",
        static_cast<double>(absl::uint128(labels.labeled) * 1000 / labels.predictions) / 10);
  return labels.provisional ? text + ", provisional" : text;
}

std::string LocalTimeText(absl::Time time, absl::TimeZone zone) {
  if (zone == absl::UTCTimeZone()) return TimeText(time);
  return absl::FormatTime("%E4Y-%m-%dT%H:%M:%E*S%Ez", time, zone);
}

}  // namespace tallymark::text
