#ifndef TALLYMARK_HISTORY_H_
#define TALLYMARK_HISTORY_H_

// Rolls panes of time up into hours, days, weeks or months in any time zone, and into fewer keys.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tallymark/tally.h"

namespace tallymark {

struct HistoryOptions {
  // The span, in any form that ReadTime takes. A time without a zone is in `tz`. An end that is not
  // given is open, and one that falls within a pane moves outwards to take in all of that.
  std::optional<std::string> from = std::nullopt;
  std::optional<std::string> to = std::nullopt;
  // The windows to divide it into, such as "1h", "1d", "1w" or "1mo". Without it there are none.
  // Weeks start on Monday, but "7d" counts from 1 January 1970, a Thursday, as a Tally does.
  std::optional<std::string> window = std::nullopt;
  // The time zone of the windows, such as "Europe/Paris". The default is UTC.
  std::optional<std::string> tz = std::nullopt;
  // The keys to keep, which may be none. The default is all of them.
  std::optional<std::vector<std::string>> by = std::nullopt;

  // The declarations of these options, and the options from their values by name.
  static OptionList Declared();
  static absl::StatusOr<HistoryOptions> From(const NamedOptions& options);
};

// The rows of some time. The state has slices, if any, but no windows.
struct PeriodRows {
  Period period;
  Tally state;
  std::optional<LabelCoverage> labels = std::nullopt;  // if labels are joined by id
};

// The rows of a span of time, in all and window by window.
struct History {
  Tally total;
  std::optional<std::vector<PeriodRows>> windows = std::nullopt;  // in order, without empty ones
  std::optional<LabelCoverage> labels = std::nullopt;
  // The time of the span's newest row.
  std::optional<absl::Time> newest = std::nullopt;
  // The windows' length, if they are those of a Tally with that `window`.
  std::optional<absl::Duration> fixed_window = std::nullopt;
  // The part of the total that is in no window, because it has no time.
  std::optional<Tally> timeless = std::nullopt;
  absl::TimeZone zone = absl::UTCTimeZone();
  // The times that were read, of which an open end is infinite, and whether they are more than were
  // asked for.
  Period span = {absl::InfinitePast(), absl::InfiniteFuture()};
  bool is_widened = false;

  // If the span was widened, a remark that says to what.
  std::optional<std::string> Widening() const;
  Result Compute() const;
  // The state to save. It has the windows if they are fixed ones, and is otherwise the total.
  Tally State() const;
};

// Makes a History from panes, which may come in any order.
class HistoryBuilder {
 public:
  // The panes are like `blank`. Fails with kInvalidArgument for options that cannot be read.
  static absl::StatusOr<HistoryBuilder> Create(const Tally& blank, const HistoryOptions& options);

  HistoryBuilder(HistoryBuilder&& other) noexcept;
  HistoryBuilder& operator=(HistoryBuilder&& other) noexcept;
  ~HistoryBuilder();

  // The times to read. An open end is infinite.
  Period span() const;
  // Widens the span if an end of it cuts through this pane, and returns whether it did. Settle the
  // span before adding any pane, since a wider one may take in panes that were passed over.
  bool WidenFor(Period pane);

  // A pane outside the span is passed over. This fails with kInvalidArgument, and says what would
  // work, if an end of the span or of a window cuts through the pane.
  absl::Status Add(const PeriodRows& pane, std::optional<absl::Time> newest = std::nullopt);
  // Adds rejected rows that have no time. Only a span that is open at both ends has them.
  absl::Status AddTimeless(const Tally& rows);

  // Where the panes together have more slices than `max_slices`, that cap is raised to hold them.
  History Finish() &&;

 private:
  struct Parts;
  explicit HistoryBuilder(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

// The history in a state, in whole panes. It fails as HistoryBuilder does, and if times are asked
// of rows that no longer have any: those of a state without windows, or of windows that have
// closed.
absl::StatusOr<History> RollUp(const Tally& tally, const HistoryOptions& options = {});

// All of a state's rows, without windows, and sliced only by these keys if any are given.
absl::StatusOr<Tally> KeepKeys(const Tally& tally,
                               const std::optional<std::vector<std::string>>& by);

}  // namespace tallymark

#endif  // TALLYMARK_HISTORY_H_
