#ifndef TALLYMARK_WINDOW_OPTIONS_H_
#define TALLYMARK_WINDOW_OPTIONS_H_

#include <optional>

#include "absl/time/time.h"

namespace tallymark {

// Windows are [end - window, end), with ends at the multiples of the step since
// the Unix epoch. Each duration is a whole number of microseconds.
struct WindowOptions {
  absl::Duration window;
  // Shorter than the window for sliding windows. Unless set, the window itself.
  std::optional<absl::Duration> step = std::nullopt;
  // A window closes when the clock reaches its end plus this. With
  // absl::InfiniteDuration() none ever does, and rows may come in any order.
  absl::Duration lateness = absl::ZeroDuration();
};

}  // namespace tallymark

#endif  // TALLYMARK_WINDOW_OPTIONS_H_
