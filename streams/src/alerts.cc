#include "tallymark/alerts.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "tallymark/errors.h"
#include "tallymark/times.h"

namespace tallymark {

using text::Cat;

namespace {

std::string Stripped(std::string_view text) {
  return std::string(absl::StripAsciiWhitespace({text.data(), text.size()}));
}

std::optional<double> FigureOf(const std::string& name, const Report& report) {
  if (name == "rows") return static_cast<double>(report.rows);
  const absl::StatusOr<double> value = report.Get(name);
  return value.ok() ? std::optional(*value) : std::nullopt;
}

}  // namespace

absl::StatusOr<AlertRules::Condition> AlertRules::ParseCondition(std::string_view text,
                                                                 const Report& sample) {
  const size_t sign = std::min(text.find_first_of("<>"), text.size());
  const bool or_equal = text.substr(sign).starts_with("<=") || text.substr(sign).starts_with(">=");
  const std::string_view number = text.substr(std::min(sign + (or_equal ? 2 : 1), text.size()));
  const double limit = text::ReadNumber(Stripped(number)).value_or(NAN);
  if (std::isnan(limit)) {
    return absl::InvalidArgumentError(
        Cat("`alerts`: ", text::Quoted(text), " is not a comparison such as 'rmse>3'"));
  }
  const std::string name = Stripped(text.substr(0, sign));
  if (const absl::Status known = sample.Get(name).status();
      name != "rows" && absl::IsNotFound(known))
    return absl::InvalidArgumentError(Cat("`alerts`: ", text::Message(known), "; see `metrics`"));
  return Condition{name, text[sign] == '>', or_equal, limit};
}

absl::StatusOr<AlertRules> AlertRules::Parse(const std::vector<std::string>& rules,
                                             const AnyAccumulator& like, uint64_t min_rows) {
  const Report sample = like.Empty().Compute();
  AlertRules alerts;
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

std::vector<Alert> AlertRules::Check(const Section& window) const {
  std::vector<Alert> alerts;
  for (const Part& part : PartsOf(window)) {
    const Report& report = *part.report;
    const auto holds = [&](const Condition& comparison) {
      const std::optional<double> value = FigureOf(comparison.name, report);
      if (!value || *value == comparison.limit) return value && comparison.or_equal;
      return (*value > comparison.limit) == comparison.above;
    };
    for (const Rule& rule : rules_) {
      if (report.rows < min_rows_ ||
          !std::all_of(rule.comparisons.begin(), rule.comparisons.end(), holds))
        continue;
      const std::string& name = rule.comparisons.front().name;
      const double value = *FigureOf(name, report);
      alerts.push_back(
          {rule.text, name, value, report.rows, part.scope, part.key, window.period,
           Cat(rule.text, ": ", name, " is ", text::Rounded(value), " over ",
               text::Counted(report.rows, "row"), part.scope == "total" ? "" : " of ",
               text::PartName(window, part),
               window.period ? Cat(" in the window to ", TimeText(window.period->end)) : "")});
    }
  }
  return alerts;
}

}  // namespace tallymark
