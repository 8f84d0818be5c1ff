#ifndef TALLYMARK_INTERNAL_WINDOW_GRID_H_
#define TALLYMARK_INTERNAL_WINDOW_GRID_H_

#include <cstdint>
#include <limits>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "tallymark/encoding.h"
#include "tallymark/window_options.h"

namespace tallymark::internal {

// Microseconds, and as a time since the Unix epoch.
using Micros = int64_t;

// The years 1 to 9999, which leaves room to add a few durations.
inline constexpr Micros kFirstTime = -62'135'596'800'000'000;
inline constexpr Micros kEndOfTime = 253'402'300'800'000'000;
inline constexpr Micros kBeforeAnyTime = kFirstTime - 1;

constexpr bool IsValidTime(Micros time) { return time >= kFirstTime && time < kEndOfTime; }

// Checks that a duration is a whole number of microseconds, from 0 to 1,000 years.
absl::StatusOr<Micros> ToMicros(std::string_view name, absl::Duration duration);

// The arithmetic of windows. A pane is the longest stretch of time that no
// window's edge divides.
class WindowGrid {
 public:
  static absl::StatusOr<WindowGrid> Create(const WindowOptions& options);

  Micros window() const { return window_; }
  Micros step() const { return step_; }
  Micros pane() const { return pane_; }
  WindowOptions options() const;

  Micros PaneStart(Micros time) const;
  // The end of the first window that holds `time`.
  Micros FirstEnd(Micros time) const;
  // The clock at which the last window that holds `time` closes.
  Micros Expiry(Micros time) const;
  // The end of the first window that is still open.
  Micros FirstOpenEnd(Micros clock) const { return FirstEnd(clock - lateness_); }

  // The span, if it is whole panes and no longer than the window.
  absl::StatusOr<Micros> Span(absl::Duration span) const;

  // The delay, if a window that far back is still open.
  absl::StatusOr<Micros> Delay(absl::Duration delay) const;

  absl::Status Match(const WindowGrid& other) const;
  void Encode(Encoder& out) const;
  static absl::StatusOr<WindowGrid> Decode(Decoder& in);

 private:
  WindowGrid(Micros window, Micros step, Micros lateness);

  Micros window_, step_, lateness_, pane_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_WINDOW_GRID_H_
