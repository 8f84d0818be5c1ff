#ifndef TALLYMARK_SRC_ALERTS_RULES_H_
#define TALLYMARK_SRC_ALERTS_RULES_H_

// Alert rules as alerts.cc reads them from text, and alerts_tracker.cc applies them.

#include <set>

#include "absl/container/flat_hash_map.h"
#include "tallymark/alerts.h"

namespace tallymark {
namespace internal {

// The figures of a baseline that are defined, by PartId and name.
using Figures = absl::flat_hash_map<std::pair<std::string, std::string>, double>;

// Tells the total, each slice and the overflow apart.
std::string PartId(const Part& part);

struct AlertCondition {
  std::string name;
  bool above = false;
  bool or_equal = false;
  // The limit is the offset, plus the factor times the baseline if there is one.
  double offset = 0;
  double factor = 1;
  std::optional<absl::Duration> ago = std::nullopt;
  std::optional<Figures> saved = std::nullopt;

  bool has_baseline() const { return ago || saved; }
  // An end of an interval is compared with the baseline's metric itself.
  std::string BaselineName() const;
  bool Holds(double value, double baseline) const;
};

struct AlertRule {
  std::string text;
  std::vector<AlertCondition> conditions = {};
  uint64_t windows = 1;  // in a row
};

}  // namespace internal

struct AlertRules::Parsed {
  std::optional<double> FigureOf(const std::string& name, const Report& report) const;
  internal::Figures FiguresOf(const std::set<std::string>& names, const Section& section) const;

  std::vector<internal::AlertRule> rules;
  uint64_t min_rows = 1;
  std::optional<absl::Duration> step;  // between windows, if it is known
  uint64_t empty_windows_wanted = 0;
  // The figures that are needed of earlier windows, and for how long.
  std::set<std::string> earlier_names;
  absl::Duration longest_ago;
};

}  // namespace tallymark

#endif  // TALLYMARK_SRC_ALERTS_RULES_H_
