#ifndef TALLYMARK_WINDOWED_H_
#define TALLYMARK_WINDOWED_H_

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "tallymark/internal/parts.h"
#include "tallymark/internal/window_grid.h"
#include "tallymark/mergeable.h"
#include "tallymark/window_options.h"

namespace tallymark {

// The rows of [start, end). `state` has the bytes of a fresh State given them.
template <class State>
struct Window {
  absl::Time start;
  absl::Time end;
  State state;
};

// Tumbling or sliding windows in event time.
//
//   auto hourly = *Windowed<Regression>::Create({absl::Hours(1), absl::Minutes(1)});
//   hourly.Add(time, truth, prediction);
//   Report last_hour = hourly.Current().state.Compute();
//
// Rows are kept in panes, which are merged on reading, so a row that has left a
// window leaves no trace in it. Only panes with rows exist: gaps cost nothing.
//
// The clock is the latest time given to Add or AdvanceTo; the system's is never
// read. A row joins those of its windows that are still open, and is rejected as
// late if there is none. Times are from the year 1 to 9999. Mergeable and
// thread-compatible.
template <Mergeable State>
class Windowed {
  using Micros = internal::Micros;

 public:
  using Row = typename State::Row;
  static constexpr std::string_view kKind = "windowed";

  // Each pane gets the options of `like`.
  static absl::StatusOr<Windowed> Create(const WindowOptions& options,
                                         const State& like = State()) {
    TALLYMARK_ASSIGN_OR_RETURN(grid, internal::WindowGrid::Create(options));
    return Windowed(grid, internal::kBeforeAnyTime, like.Empty());
  }

  // These take the time, then the arguments of State's member. A row in the
  // newest pane takes constant time.
  template <class... Values>
  bool Add(absl::Time time, const Values&... values) {
    if (State* pane = PaneFor(absl::ToUnixMicros(time))) return pane->Add(values...);
    Reject(WhyNoPane(time));
    return false;
  }
  template <class... Columns>
  size_t AddBatch(absl::Time time, const Columns&... columns) {
    if (State* pane = PaneFor(absl::ToUnixMicros(time))) return pane->AddBatch(columns...);
    internal::RejectBatch(past_, WhyNoPane(time), columns...);
    return 0;
  }
  template <class... Why>
  void Reject(absl::Time time, const Why&... why) {
    State* pane = PaneFor(absl::ToUnixMicros(time));
    (pane != nullptr ? *pane : past_).Reject(why...);
  }

  // Counts a rejected row that belongs to no window.
  void Reject(Rejection reason) { past_.Reject(reason); }

  // Moves the clock on, so that windows close while no rows come. An earlier
  // time changes nothing.
  void AdvanceTo(absl::Time now) { Advance(Clamped(now)); }

  // The same, and first calls on_close(Window<State>) for each window that now
  // closes and has rows, in order. To see every window, call it before each Add.
  // Add and Merge close windows unannounced, and so does a Recorder.
  template <class OnClose>
  void AdvanceTo(absl::Time now, OnClose on_close) {
    if (Clamped(now) <= clock_) return;
    VisitWindows(grid_.FirstOpenEnd(Clamped(now)), on_close);
    AdvanceTo(now);
  }

  // One step of that. If a window with rows closes on the way to `now`, this moves the clock just
  // far enough to close the first such window, and returns it. Otherwise it changes nothing.
  std::optional<Window<State>> CloseNext(absl::Time now) {
    if (Clamped(now) <= clock_) return std::nullopt;
    auto window = FirstWindow(grid_.FirstOpenEnd(clock_), grid_.FirstOpenEnd(Clamped(now)));
    if (window) AdvanceTo(window->end + options().lateness);
    return window;
  }

  // Calls visit(Window<State>) for each open window that has rows, in order.
  template <class Visit>
  void ForEachOpenWindow(Visit visit) const {
    VisitWindows(kNever, visit);
  }

  // The first of those that ends after `time`, for a caller that may stop early.
  std::optional<Window<State>> NextOpenWindow(absl::Time time = absl::InfinitePast()) const {
    const Micros after =
        std::clamp(absl::ToUnixMicros(time), internal::kBeforeAnyTime, 2 * internal::kEndOfTime);
    return FirstWindow(std::max(grid_.FirstOpenEnd(clock_), grid_.FirstEnd(after)), kNever);
  }

  // The window that ends with the step that the clock is in.
  Window<State> Current() const { return Read(grid_.FirstEnd(clock_), grid_.window()); }

  // The last `span` of it, which must be a multiple of the step. With a delay, of
  // at most the lateness, it is the window that was current so long ago, with the
  // rows that have come since.
  absl::StatusOr<Window<State>> Current(absl::Duration span,
                                        absl::Duration delay = absl::ZeroDuration()) const {
    TALLYMARK_ASSIGN_OR_RETURN(length, grid_.Span(span));
    TALLYMARK_ASSIGN_OR_RETURN(behind, grid_.Delay(delay));
    return Read(grid_.FirstEnd(clock_ - behind), length);
  }

  // Every row there has been, in open windows or closed, and every rejection.
  State Total() const {
    State total = past_;
    for (const auto& [start, pane] : panes_) internal::MergeChecked(total, pane.state);
    return total;
  }

  // absl::InfinitePast() until a time has been given.
  absl::Time clock() const {
    return clock_ == internal::kBeforeAnyTime ? absl::InfinitePast() : absl::FromUnixMicros(clock_);
  }
  WindowOptions options() const { return grid_.options(); }
  // How many panes are in memory.
  size_t pane_count() const { return panes_.size(); }

  // Those of Total().
  uint64_t rows() const {
    uint64_t rows = past_.rows();
    for (const auto& [start, pane] : panes_) rows += pane.state.rows();
    return rows;
  }
  Rejections rejected() const {
    Rejections rejected = past_.rejected();
    for (const auto& [start, pane] : panes_) rejected += pane.state.rejected();
    return rejected;
  }

  // The same options and clock, and no rows.
  Windowed Empty() const { return Windowed(grid_, clock_, past_.Empty()); }

  void Compact() {
    for (const Micros start : busy_) {
      const auto pane = panes_.find(start);
      if (pane == panes_.end()) continue;
      pane->second.state.Compact();
      pane->second.busy = false;
    }
    busy_.clear();
  }

  // Pane by pane. The clock becomes the later of the two.
  absl::Status Merge(const Windowed& other) {
    TALLYMARK_RETURN_IF_ERROR(grid_.Match(other.grid_));
    TALLYMARK_RETURN_IF_ERROR(
        internal::CheckRowLimit(internal::RowsSeen(*this) + internal::RowsSeen(other)));
    // If this one succeeds, so will the others.
    TALLYMARK_RETURN_IF_ERROR(past_.Merge(other.past_));
    for (const auto& [start, theirs] : other.panes_) {
      const auto [ours, is_new] = panes_.try_emplace(start, theirs.state);
      if (!is_new) internal::MergeChecked(ours->second.state, theirs.state);
    }
    clock_ = std::max(clock_, other.clock_);
    Expire();
    return absl::OkStatus();
  }

  absl::StatusOr<Windowed> Narrow(const std::vector<std::string>& metrics) const {
    TALLYMARK_ASSIGN_OR_RETURN(past, past_.Narrow(metrics));
    Windowed narrow(grid_, clock_, std::move(past));
    for (const auto& [start, pane] : panes_)
      narrow.panes_.try_emplace(start, *pane.state.Narrow(metrics));
    narrow.Expire();
    return narrow;
  }

  std::string Serialize() const {
    const auto is_used = [](const auto& pane) { return internal::RowsSeen(pane.second.state) > 0; };
    Encoder out;
    grid_.Encode(out);
    out.Signed(clock_);
    out.Bytes(past_.Serialize());
    out.Unsigned(static_cast<uint64_t>(std::count_if(panes_.begin(), panes_.end(), is_used)));
    for (const auto& pane : panes_) {
      if (!is_used(pane)) continue;
      out.Signed(pane.first);
      out.Bytes(pane.second.state.Serialize());
    }
    return Seal({kKind, std::move(out).Finish()});
  }

  static absl::StatusOr<Windowed> Parse(std::string_view bytes) {
    TALLYMARK_ASSIGN_OR_RETURN(body, UnsealAs(kKind, bytes));
    Decoder in(body);
    TALLYMARK_ASSIGN_OR_RETURN(grid, internal::WindowGrid::Decode(in));
    const Micros clock = in.Signed();
    if (clock != internal::kBeforeAnyTime && !internal::IsValidTime(clock))
      in.Fail("its clock is out of range");
    internal::PartReader<State> parts(in);
    TALLYMARK_ASSIGN_OR_RETURN(past, parts.Next());
    Windowed windowed(grid, clock, std::move(past));
    Micros earliest = grid.PaneStart(internal::kFirstTime);
    for (size_t count = in.Length(); count > 0; --count) {
      const Micros start = in.Signed();
      TALLYMARK_ASSIGN_OR_RETURN(state, parts.Next());
      if (start < earliest || start > clock || start != grid.PaneStart(start) ||
          grid.Expiry(start) <= clock || internal::RowsSeen(state) == 0) {
        return DamagedState("a pane is out of place");
      }
      windowed.panes_.try_emplace(start, std::move(state));
      earliest = start + 1;
    }
    TALLYMARK_RETURN_IF_ERROR(in.Finish());
    windowed.Expire();
    return windowed;
  }

 private:
  static constexpr Micros kNever = std::numeric_limits<Micros>::max();

  struct Pane {
    explicit Pane(State initial) : state(std::move(initial)) {}
    State state;
    bool busy = false;  // whether it is in busy_
  };

  Windowed(const internal::WindowGrid& grid, Micros clock, State past)
      : grid_(grid), clock_(clock), past_(std::move(past)) {}

  static Micros Clamped(absl::Time time) {
    return std::min(absl::ToUnixMicros(time), internal::kEndOfTime - 1);
  }

  static Rejection WhyNoPane(absl::Time time) {
    return internal::IsValidTime(absl::ToUnixMicros(time)) ? Rejection::kLate
                                                           : Rejection::kInvalidTime;
  }

  void Advance(Micros now) {
    clock_ = std::max(clock_, now);
    if (clock_ >= next_expiry_) Expire();
  }

  void Expire() {
    while (!panes_.empty() && grid_.Expiry(panes_.begin()->first) <= clock_) {
      internal::MergeChecked(past_, panes_.begin()->second.state);
      panes_.erase(panes_.begin());
    }
    next_expiry_ = panes_.empty() ? kNever : grid_.Expiry(panes_.begin()->first);
  }

  // Null for a time that is late or out of range.
  State* PaneFor(Micros time) {
    if (!internal::IsValidTime(time)) return nullptr;
    Advance(time);
    auto pane = panes_.empty() ? panes_.end() : std::prev(panes_.end());
    const bool past_newest = pane == panes_.end() || time >= pane->first + grid_.pane();
    if (past_newest || time < pane->first) {
      if (grid_.Expiry(time) <= clock_) return nullptr;
      // Time has moved on, so most row buffers will not be needed again.
      if (past_newest) Compact();
      const Micros start = grid_.PaneStart(time);
      pane = panes_.lower_bound(start);
      if (pane == panes_.end() || pane->first != start)
        pane = panes_.try_emplace(pane, start, past_.Empty());
      next_expiry_ = std::min(next_expiry_, grid_.Expiry(time));
    }
    if (!std::exchange(pane->second.busy, true)) busy_.push_back(pane->first);
    return &pane->second.state;
  }

  Window<State> Read(Micros end, Micros span) const {
    Window<State> window = {absl::FromUnixMicros(end - span), absl::FromUnixMicros(end),
                            past_.Empty()};
    for (auto pane = panes_.lower_bound(end - span); pane != panes_.end() && pane->first < end;
         ++pane) {
      internal::MergeChecked(window.state, pane->second.state);
    }
    return window;
  }

  // The first window with rows that ends from `end` on and before `limit`. It leaps over gaps.
  std::optional<Window<State>> FirstWindow(Micros end, Micros limit) const {
    if (end >= limit) return std::nullopt;
    auto pane = panes_.lower_bound(end - grid_.window());
    while (pane != panes_.end() && pane->first < limit && pane->second.state.rows() == 0) ++pane;
    if (pane == panes_.end()) return std::nullopt;
    end = std::max(end, grid_.FirstEnd(pane->first));
    return end < limit ? std::optional(Read(end, grid_.window())) : std::nullopt;
  }

  template <class Visit>
  void VisitWindows(Micros limit, Visit& visit) const {
    for (Micros end = grid_.FirstOpenEnd(clock_);;) {
      std::optional<Window<State>> window = FirstWindow(end, limit);
      if (!window) return;
      end = absl::ToUnixMicros(window->end) + grid_.step();
      visit(*std::move(window));
    }
  }

  internal::WindowGrid grid_;
  Micros clock_;
  Micros next_expiry_ = kNever;   // of the oldest pane
  std::map<Micros, Pane> panes_;  // by start; each is in an open window
  std::vector<Micros> busy_;      // the panes added to since the last Compact
  State past_;                    // expired panes, and rejections without a pane
};

}  // namespace tallymark

#endif  // TALLYMARK_WINDOWED_H_
