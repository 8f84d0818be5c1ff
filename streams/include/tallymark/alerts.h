#ifndef TALLYMARK_ALERTS_H_
#define TALLYMARK_ALERTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tallymark/any_accumulator.h"
#include "tallymark/result.h"

namespace tallymark {

// A rule that a window, or one slice of it, has met.
struct Alert {
  std::string rule;
  // The figure that the rule names first, and its value.
  std::string metric;
  double value;
  uint64_t rows;
  std::string_view scope;        // "total", "slice" or "overflow"
  SliceKey key;                  // of a slice
  std::optional<Period> period;  // of a time window
  // All of that in one line, such as: rmse>3: rmse is 4.2 over 120 rows of region="eu"
  std::string message;
};

// Rules to hold reports against. A Monitor checks each window that closes with them.
//
// A rule is one or more comparisons with commas between them, which must all hold: "rmse>3", or
// "recall<0.8,rows>=500". It may name any chosen metric, "rows", or an end of an interval, as in
// "rmse_ci_lower>3". No comparison holds for a figure that is undefined.
class AlertRules {
 public:
  // No rule fires on fewer than `min_rows` rows. Fails with kInvalidArgument for a rule that cannot
  // be read, or that names a metric which `like` lacks.
  static absl::StatusOr<AlertRules> Parse(const std::vector<std::string>& rules,
                                          const AnyAccumulator& like, uint64_t min_rows = 1);

  // An alert for each rule that the total, or a slice, meets.
  std::vector<Alert> Check(const Section& window) const;

  bool empty() const { return rules_.empty(); }

 private:
  struct Condition {
    std::string name;
    bool above;
    bool or_equal;
    double limit;
  };
  struct Rule {
    std::string text;
    std::vector<Condition> comparisons;
  };

  static absl::StatusOr<Condition> ParseCondition(std::string_view text, const Report& sample);

  std::vector<Rule> rules_;
  uint64_t min_rows_ = 1;
};

}  // namespace tallymark

#endif  // TALLYMARK_ALERTS_H_
