#ifndef TALLYMARK_CLI_ALERTS_H_
#define TALLYMARK_CLI_ALERTS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "dynamic/result.h"

namespace tallymark::cli {

// The rules of watch --alert. A rule is comparisons, with commas between them,
// that must all hold: "rmse>3", or "recall<0.8,rows>=500". An end of an interval
// may stand for a metric, as in "rmse_ci_lower>3". No comparison holds for a figure
// that is undefined.
class Alerts {
 public:
  // A UsageError for a rule that cannot be read, or names a metric that `sample` lacks.
  static absl::StatusOr<Alerts> Parse(const std::vector<std::string>& rules, uint64_t min_rows,
                                      const Report& sample);

  // A message for each rule that the total, or a slice, meets.
  std::vector<std::string> Check(const Section& window) const;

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

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_ALERTS_H_
