#ifndef TALLYMARK_ALERTS_H_
#define TALLYMARK_ALERTS_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tallymark/any_accumulator.h"
#include "tallymark/result.h"

namespace tallymark {

class Tally;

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
  // What that figure was in the saved state or earlier window, if it is compared with one.
  std::optional<double> baseline = std::nullopt;
};

// Rules to hold reports against. A Monitor checks each window that closes with them, and
// docs/monitor/alerts.md is the guide.
//
//   rmse > 3
//   recall < 0.8, rows >= 500                  all comparisons must hold
//   roc_auc < saved(validation.state) - 0.05   the same figure, and slice, of a saved state
//   rmse > 1.25 * ago(1w) for 3 windows        the window a week before, three times in a row
//
// A comparison may name any chosen metric, an end of its interval such as "rmse_ci_lower", "rows"
// or "rejected". None holds for a figure, or a baseline, that is undefined.
class AlertRules {
 public:
  // A metric of fewer than `min_rows` rows counts as undefined. Fails with kInvalidArgument for a
  // rule that cannot be read, or that names a metric which `like` or a saved state lacks, and as
  // Tally::Load does.
  static absl::StatusOr<AlertRules> Parse(const std::vector<std::string>& rules,
                                          const AnyAccumulator& like, uint64_t min_rows = 1);
  // The same for the windows of this tally, whose step and slices the baselines must fit.
  static absl::StatusOr<AlertRules> Parse(const std::vector<std::string>& rules, const Tally& like,
                                          uint64_t min_rows = 1);

  // An alert for each rule that the total, or a slice, meets in this window alone. Rules that look
  // at earlier windows need an AlertTracker.
  std::vector<Alert> Check(const Section& window) const;

  bool empty() const;

  // The library's own, and not for users.
  struct Parsed;

 private:
  friend class AlertTracker;

  std::shared_ptr<const Parsed> parsed_;
};

// Checks one window after another, and keeps what the rules need of them. A slice that had rows and
// now has none counts as having 0. While the total or a slice stays without rows, a rule fires on
// it only once. It is a value, and thread-compatible.
class AlertTracker {
 public:
  // Reads an earlier window. With none, the tracker remembers what it needs.
  using Earlier = std::function<std::optional<Section>(Period)>;

  explicit AlertTracker(AlertRules rules, Earlier earlier = nullptr);

  // The windows must come in order. One that is left out ends every streak.
  std::vector<Alert> Check(const Section& window);
  // How many windows without rows, at the start of a gap, it needs to see. It is 0 if no rule can
  // fire on one.
  uint64_t EmptyWindowsWanted() const;

  // The streaks and the remembered figures. They may be restored under other rules, and a rule
  // keeps its streak if its text is the same. A failure changes nothing.
  std::string Serialize() const;
  absl::Status Restore(std::string_view bytes);

 private:
  struct Streak {
    uint64_t windows = 0;
    bool fired_on_empty = false;
  };
  // What is known of the total, or of a slice.
  struct Watched {
    uint64_t empty_windows = 0;                  // in a row
    std::map<std::string, Streak> streaks = {};  // by the rule's text
  };
  class Round;

  AlertRules rules_;
  Earlier earlier_;
  std::optional<absl::Time> last_end_;
  std::map<std::string, Watched> watched_;
  // The encoded figures of each earlier window, by its end.
  std::map<absl::Time, std::shared_ptr<const std::string>> remembered_;
};

}  // namespace tallymark

#endif  // TALLYMARK_ALERTS_H_
