#include "cli/alerts.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_split.h"
#include "cli/console.h"
#include "cli/format.h"
#include "readers/cells.h"
#include "tallymark/internal/status.h"

namespace tallymark::cli {
namespace {

using internal::Cat;

std::optional<double> ValueOf(const std::string& name, const Report& report) {
  if (name == "rows") return static_cast<double>(report.rows);
  const absl::StatusOr<double> value = report.Get(name);
  return value.ok() ? std::optional(*value) : std::nullopt;
}

}  // namespace

absl::StatusOr<Alerts::Condition> Alerts::ParseCondition(std::string_view text,
                                                         const Report& sample) {
  const size_t sign = std::min(text.find_first_of("<>"), text.size());
  const bool or_equal = text.substr(sign).starts_with("<=") || text.substr(sign).starts_with(">=");
  const std::string_view number = text.substr(std::min(sign + (or_equal ? 2 : 1), text.size()));
  const std::optional<double> limit = readers::PlainNumber(readers::Trimmed(number));
  if (!limit || std::isnan(*limit)) {
    return UsageError(Cat("--alert: ", internal::Quoted(text),
                          " is not a comparison such as 'rmse>3'; mind the shell's quotes"));
  }
  const std::string name(readers::Trimmed(text.substr(0, sign)));
  if (const absl::Status known = sample.Get(name).status();
      name != "rows" && absl::IsNotFound(known)) {
    return UsageError(Cat("--alert: ", internal::Message(known), "; see --metrics"));
  }
  return Condition{name, text[sign] == '>', or_equal, *limit};
}

absl::StatusOr<Alerts> Alerts::Parse(const std::vector<std::string>& rules, uint64_t min_rows,
                                     const Report& sample) {
  Alerts alerts;
  alerts.min_rows_ = min_rows;
  for (const std::string& text : rules) {
    Rule& rule = alerts.rules_.emplace_back(Rule{text, {}});
    for (const absl::string_view piece : absl::StrSplit(text, ',')) {
      TALLYMARK_ASSIGN_OR_RETURN(comparison, ParseCondition({piece.data(), piece.size()}, sample));
      rule.comparisons.push_back(comparison);
    }
  }
  return alerts;
}

std::vector<std::string> Alerts::Check(const Section& window) const {
  std::vector<std::string> messages;
  for (const Part& part : PartsOf(window)) {
    const Report& report = *part.report;
    const auto holds = [&](const Condition& comparison) {
      const std::optional<double> value = ValueOf(comparison.name, report);
      if (!value || *value == comparison.limit) return value && comparison.or_equal;
      return (*value > comparison.limit) == comparison.above;
    };
    for (const Rule& rule : rules_) {
      if (report.rows < min_rows_ ||
          !std::all_of(rule.comparisons.begin(), rule.comparisons.end(), holds))
        continue;
      const std::string& name = rule.comparisons.front().name;
      messages.push_back(
          Cat(rule.text, ": ", name, " is ", Rounded(ValueOf(name, report)), " over ",
              internal::Counted(report.rows, "row"), part.scope == "total" ? "" : " of ",
              PartName(window, part),
              window.period ? Cat(" in the window to ", TimeText(window.period->end)) : ""));
    }
  }
  return messages;
}

}  // namespace tallymark::cli
