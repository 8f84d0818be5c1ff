#include "monitor_notes.h"

#include <algorithm>

#include "tallymark/text.h"
#include "tallymark/times.h"

namespace tallymark::internal {
namespace {

constexpr uint64_t kEvidentlyLate = 100;
constexpr uint64_t kFewestLateToTell = 10;
constexpr uint64_t kRowsForEachLate = 100;

// To a duration that people would type.
absl::Duration RoundedUp(absl::Duration duration) {
  for (const absl::Duration unit : {absl::Hours(24), absl::Hours(1), absl::Minutes(1)}) {
    if (duration >= 3 * unit) return absl::Ceil(duration, unit);
  }
  return absl::Ceil(duration, absl::Seconds(1));
}

}  // namespace

void EncodeTime(const std::optional<absl::Time>& time, Encoder& out) {
  out.Unsigned(time ? 1 : 0);
  if (time) out.Signed(absl::ToUnixMicros(*time));
}

std::optional<absl::Time> DecodeTime(Decoder& in) {
  if (in.Unsigned() == 0) return std::nullopt;
  return absl::FromUnixMicros(in.Signed());
}

std::optional<LabelCoverage> PaneLabels::Of(Period period) const {
  if (period.start <= unknown_until_) return std::nullopt;
  LabelCoverage sum;
  for (auto pane = panes_.lower_bound(period.start);
       pane != panes_.end() && pane->first < period.end; ++pane)
    sum += pane->second;
  return sum;
}

void PaneLabels::Encode(Encoder& out) const {
  EncodeTime(unknown_until_, out);
  out.Unsigned(panes_.size());
  for (const auto& [start, pane] : panes_) {
    out.Signed(absl::ToUnixMicros(start));
    out.Unsigned(pane.predictions);
    out.Unsigned(pane.labeled);
  }
}

void PaneLabels::Decode(Decoder& in) {
  unknown_until_ = DecodeTime(in);
  for (size_t count = in.Length(); count > 0; --count) {
    LabelCoverage& pane = At(absl::FromUnixMicros(in.Signed()));
    pane = {in.Unsigned(), in.Unsigned()};
  }
}

std::optional<std::string> LateRows::Note(absl::Duration behind, uint64_t seen) {
  furthest_ = std::max(furthest_, behind);
  if (count_++ % kEvidentlyLate == 0) seen_at_mark_ = seen;
  const bool is_evident =
      count_ % kEvidentlyLate == 0 && seen - seen_at_mark_ <= kEvidentlyLate * kRowsForEachLate;
  return is_evident && told_ == 0 ? std::optional(Tell()) : std::nullopt;
}

std::optional<std::string> LateRows::Summary(uint64_t seen) {
  const bool are_many =
      told_ > 0 || (count_ >= kFewestLateToTell && count_ * kRowsForEachLate >= seen);
  return are_many && count_ > told_ ? std::optional(Tell()) : std::nullopt;
}

std::string LateRows::Tell() {
  told_ = count_;
  const std::string behind = DurationText(RoundedUp(furthest_));
  return text::Cat(count_, " rows so far came too late for their windows, up to ", behind,
                   " behind the newest time; one host's clock may be ahead, or the rows out of "
                   "order; a `lateness` of ",
                   behind, " would have kept them");
}

}  // namespace tallymark::internal
