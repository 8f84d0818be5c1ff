#include "cli/format.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "tallymark/internal/text.h"

namespace tallymark::cli {

using internal::Cat;
using internal::Join;

std::string KeyText(const std::vector<std::string>& names, const SliceKey& key) {
  std::vector<std::string> pairs;
  for (size_t i = 0; i < key.values().size(); ++i) {
    pairs.push_back(
        Cat(internal::Printable(names[i]), "=\"", internal::Printable(key.values()[i]), "\""));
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
