#ifndef TALLYMARK_SRC_MONITOR_NOTES_H_
#define TALLYMARK_SRC_MONITOR_NOTES_H_

// What a monitor in memory notes about its rows, beside their state.

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "tallymark/encoding.h"
#include "tallymark/result.h"

namespace tallymark::internal {

void EncodeTime(const std::optional<absl::Time>& time, Encoder& out);
std::optional<absl::Time> DecodeTime(Decoder& in);

// How many predictions each pane of time has, and how many of them have met their labels.
class PaneLabels {
 public:
  LabelCoverage& At(absl::Time pane_start) { return panes_[pane_start]; }
  // There is none for a period that starts before the counting did.
  std::optional<LabelCoverage> Of(Period period) const;

  // For a checkpoint that has rows up to this time, and no counts of them.
  void StartAfter(absl::Time time) { unknown_until_ = time; }
  void ForgetBefore(absl::Time time) { panes_.erase(panes_.begin(), panes_.lower_bound(time)); }

  void Encode(Encoder& out) const;
  void Decode(Decoder& in);

 private:
  std::map<absl::Time, LabelCoverage> panes_;
  std::optional<absl::Time> unknown_until_;
};

// Decides when late rows are too many to be stragglers, and words the warning.
class LateRows {
 public:
  // Notes one that was so far behind the watermark, when the monitor had `seen` rows in all. It
  // gives the warning once, when a hundred have come among ten thousand rows.
  std::optional<std::string> Note(absl::Duration behind, uint64_t seen);
  // The warning with all of them, if they are many and more have come since the last one.
  std::optional<std::string> Summary(uint64_t seen);

 private:
  std::string Tell();

  uint64_t count_ = 0;
  uint64_t told_ = 0;
  uint64_t seen_at_mark_ = 0;  // when the latest hundred began
  absl::Duration furthest_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_SRC_MONITOR_NOTES_H_
