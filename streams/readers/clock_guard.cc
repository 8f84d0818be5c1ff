#include "readers/clock_guard.h"

#include <algorithm>
#include <cstdlib>

#include "tallymark/text.h"
#include "tallymark/times.h"

namespace tallymark::readers {
namespace {

// Fewer rows than this, or than two in five, are stragglers.
constexpr size_t kFewestBehind = 10;

absl::Duration WaitOf(const MonitorOptions& options) {
  return options.wait.value_or(absl::ZeroDuration());
}

}  // namespace

absl::Duration MaxAhead(const MonitorOptions& options) {
  const OptionList declared = MonitorOptions::Declared();
  const OptionInfo* option = *std::ranges::find(declared, "max_ahead", &OptionInfo::name);
  return options.max_ahead.value_or(*ReadDuration(option->Default().text()));
}

ClockGuard::ClockGuard(const Monitor& monitor, int64_t lead)
    : monitor_(monitor),
      max_ahead_(
          std::min(absl::ToInt64Microseconds(MaxAhead(monitor.options())), internal::kEndOfTime)),
      lead_(std::min(lead, internal::kEndOfTime)) {
  const MonitorOptions& options = monitor.options();
  if (!options.window || monitor.store_status()) return;
  const absl::Duration lateness = options.lateness.value_or(absl::ZeroDuration()) + WaitOf(options);
  if (lateness == absl::InfiniteDuration()) return;
  grid_ = *internal::WindowGrid::Create({*options.window, options.step, lateness});
  next_close_ = internal::kFirstTime;
}

bool ClockGuard::Closes(int64_t time) {
  if (const std::optional<absl::Time> watermark = monitor_.watermark()) {
    watermark_ = absl::ToUnixMicros(*watermark);
    next_close_ =
        grid_->FirstOpenEnd(*watermark_) + absl::ToInt64Microseconds(grid_->options().lateness);
  }
  // The monitor itself rejects a row that is ahead of the system's clock.
  return time >= next_close_ && time <= absl::ToUnixMicros(absl::Now()) + max_ahead_;
}

bool ClockGuard::IsOld(int64_t time) const {
  return time < absl::ToUnixMicros(absl::Now()) - max_ahead_;
}

std::optional<std::string> ClockGuard::Judge(int64_t time, std::span<const int64_t> next) {
  size_t behind = 0;
  int64_t lead = 0;
  int64_t most = 0;
  for (const int64_t other : next) {
    const int64_t expiry = grid_->Expiry(other);
    if (time - other <= max_ahead_ || expiry > time || expiry <= watermark_) continue;
    if (behind++ == 0) lead = time - other;
    most = std::max(most, time - other);
  }
  // Once a clock is known to run ahead, its lead is evidence enough, even at the end of the input.
  if (next.size() < kFewestBehind && behind == 0 && watermark_ && IsOld(time))
    most = lead = time - *watermark_;
  const bool is_known = lead_ > 0 && lead > max_ahead_ && std::abs(lead - lead_) <= max_ahead_;
  if (!is_known && (behind < kFewestBehind || 5 * behind < 2 * next.size())) return std::nullopt;
  lead_ = lead;
  const absl::Duration lateness = absl::Ceil(absl::Microseconds(most), absl::Minutes(1));
  return text::Cat(TimeText(absl::FromUnixMicros(time)), " is ",
                   DurationText(absl::Trunc(absl::Microseconds(lead), absl::Seconds(1))),
                   " ahead of the rows around it, so a clock seems to run ahead; `lateness` ",
                   DurationText(lateness), " would keep every row");
}

}  // namespace tallymark::readers
