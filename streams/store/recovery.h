#ifndef TALLYMARK_STORE_RECOVERY_H_
#define TALLYMARK_STORE_RECOVERY_H_

#include <algorithm>
#include <functional>
#include <optional>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace tallymark::store {

// Knows when a store is down, and when its writers may still be sending what they held meanwhile.
// Until they have, a prediction must not give up on its label, nor a rule judge a window.
class Recovery {
 public:
  // The clock must outlive this.
  explicit Recovery(const std::function<absl::Time()>& clock) : clock_(clock) {}

  // Takes the outcome of each use of the database.
  void Note(const absl::Status& status) {
    if (absl::IsUnavailable(status) && !down_since_) down_since_ = clock_();
    if (!status.ok() || !down_since_) return;
    // A store that keeps up takes a backlog in less time than that took to gather.
    const absl::Time now = clock_();
    caught_up_ = std::max(caught_up_, now + std::min(now - *down_since_ + kReconnect, kLongest));
    down_since_.reset();
  }

  bool is_down() const { return down_since_.has_value(); }
  bool IsOver() const { return !is_down() && clock_() >= caught_up_; }

 private:
  static constexpr absl::Duration kReconnect = absl::Seconds(3);
  static constexpr absl::Duration kLongest = absl::Minutes(5);

  const std::function<absl::Time()>& clock_;
  std::optional<absl::Time> down_since_;
  absl::Time caught_up_ = absl::InfinitePast();
};

}  // namespace tallymark::store

#endif  // TALLYMARK_STORE_RECOVERY_H_
