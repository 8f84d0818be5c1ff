#ifndef TALLYMARK_READERS_CLOCK_GUARD_H_
#define TALLYMARK_READERS_CLOCK_GUARD_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "tallymark/internal/window_grid.h"
#include "tallymark/monitor.h"

namespace tallymark::readers {

// The monitor's `max_ahead`, or its default.
absl::Duration MaxAhead(const MonitorOptions& options);

// Finds the rows of a host whose clock runs ahead. The system's clock shows them only while the log
// is live, so in a replay the rows that come next must. Times are in microseconds.
class ClockGuard {
 public:
  static constexpr size_t kRowsAhead = 100;

  // `lead` is as lead() last gave it. The monitor must outlive this.
  ClockGuard(const Monitor& monitor, int64_t lead);

  // Whether a row of this time would close a window, and so must be judged.
  bool Doubts(int64_t time) { return time >= next_close_ && Closes(time); }
  // Why such a row is ahead of those that come next, if it is.
  std::optional<std::string> Judge(int64_t time, std::span<const int64_t> next);
  // Whether the time is too old for a row that was written just now.
  bool IsOld(int64_t time) const;

  int64_t lead() const { return lead_; }

 private:
  bool Closes(int64_t time);

  const Monitor& monitor_;
  std::optional<internal::WindowGrid> grid_;  // absent if no row can be late
  int64_t max_ahead_;
  int64_t lead_;
  std::optional<int64_t> watermark_;  // as Closes last saw it
  int64_t next_close_ = INT64_MAX;    // no window closes before it
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_CLOCK_GUARD_H_
