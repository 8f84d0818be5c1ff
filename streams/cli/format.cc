#include "cli/format.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "tallymark/internal/text.h"

namespace tallymark::cli {

using internal::Cat;
using internal::Join;

std::vector<Part> PartsOf(const Section& section) {
  const Breakdown<Report>& reports = section.reports;
  std::vector<Part> parts = {{"total", {}, &reports.total}};
  for (const auto& [key, report] : reports.slices) parts.push_back({"slice", key, &report});
  if (reports.overflow) parts.push_back({"overflow", {}, &*reports.overflow});
  return parts;
}

std::string PartName(const Section& section, const Part& part) {
  if (part.scope == "overflow") return "(overflow)";
  std::vector<std::string> pairs;
  for (size_t i = 0; i < part.key.values().size(); ++i) {
    pairs.push_back(Cat(internal::Printable(section.reports.keys[i]), "=\"",
                        internal::Printable(part.key.values()[i]), "\""));
  }
  return Join(pairs, " ");
}

std::string TimeText(absl::Time time) {
  return absl::FormatTime("%E4Y-%m-%dT%H:%M:%E*SZ", time, absl::UTCTimeZone());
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

std::string JoinText(const JoinCounts& counts) {
  const auto fates = [](const JoinCounts::Side& side) {
    std::vector<std::string> nonzero;
    side.ForEachFate([&](std::string_view fate, uint64_t count) {
      if (count > 0) nonzero.push_back(Cat(count, " ", fate));
    });
    return nonzero.empty() ? "none" : Join(nonzero);
  };
  return Cat("label coverage ", Rounded(counts.coverage()),
             " (predictions: ", fates(counts.predictions), "; labels: ", fates(counts.labels), ")");
}

}  // namespace tallymark::cli
