#ifndef TALLYMARK_WINDOWED_H_
#define TALLYMARK_WINDOWED_H_

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "tallymark/breakdown.h"
#include "tallymark/internal/panes.h"
#include "tallymark/internal/parts.h"
#include "tallymark/internal/shared.h"
#include "tallymark/internal/window_cache.h"
#include "tallymark/internal/window_grid.h"
#include "tallymark/mergeable.h"
#include "tallymark/report.h"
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
// Rows are kept in panes, and a window has the bytes of their merge, so a row that has left a
// window leaves no trace in it. Only panes with rows exist: gaps cost nothing.
//
// For accumulators and slices of them, a read starts from the last one of its kind, and pays only
// for the panes that have come, gone or changed since. A copy shares the panes and that work, so
// copying under a lock and reading outside it holds up writers only briefly.
//
// The clock is the latest time given to Add or AdvanceTo; the system's is never
// read. A row joins those of its windows that are still open, and is rejected as
// late if there is none. Times are from the year 1 to 9999. Mergeable and
// thread-compatible.
template <Mergeable State>
class Windowed {
  using Micros = internal::Micros;
  using ReadSeries = internal::ReadSeries;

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
    if (State* pane = PaneFor(absl::ToUnixMicros(time))) return counts_.Add(*pane, values...);
    Reject(WhyNoPane(time));
    return false;
  }
  template <class... Columns>
  size_t AddBatch(absl::Time time, const Columns&... columns) {
    if (State* pane = PaneFor(absl::ToUnixMicros(time))) return counts_.AddBatch(*pane, columns...);
    counts_.RejectBatch(past_.Mutable(), WhyNoPane(time), columns...);
    return 0;
  }
  template <class... Why>
  void Reject(absl::Time time, const Why&... why) {
    State* pane = PaneFor(absl::ToUnixMicros(time));
    counts_.Reject(pane != nullptr ? *pane : past_.Mutable(), why...);
  }

  // Counts a rejected row that belongs to no window.
  void Reject(Rejection reason) { counts_.Reject(past_.Mutable(), reason); }

  // Moves the clock on, so that windows close while no rows come. An earlier
  // time changes nothing.
  void AdvanceTo(absl::Time now) { Advance(Clamped(now)); }

  // The same, and first calls on_close(Window<State>) for each window that now
  // closes and has rows, in order. To see every window, call it before each Add.
  // Add and Merge close windows unannounced, and so does a Recorder.
  template <class OnClose>
  void AdvanceTo(absl::Time now, OnClose on_close) {
    if (Clamped(now) <= clock_) return;
    CompactBeforeClosing(now);
    VisitWindows(grid_.FirstOpenEnd(Clamped(now)), ReadSeries::kClosing, on_close);
    AdvanceTo(now);
  }

  // One step of that. If a window with rows closes on the way to `now`, this moves the clock just
  // far enough to close the first such window, and returns it. Otherwise it changes nothing.
  std::optional<Window<State>> CloseNext(absl::Time now) {
    if (Clamped(now) <= clock_) return std::nullopt;
    CompactBeforeClosing(now);
    auto window = FirstWindow(grid_.FirstOpenEnd(clock_), grid_.FirstOpenEnd(Clamped(now)),
                              ReadSeries::kClosing);
    if (window) AdvanceTo(window->end + options().lateness);
    return window;
  }

  // Calls visit(Window<State>) for each open window that has rows, in order.
  template <class Visit>
  void ForEachOpenWindow(Visit visit) const {
    VisitWindows(kNever, ReadSeries::kListing, visit);
  }

  // The first of those that ends after `time`, for a caller that may stop early.
  std::optional<Window<State>> NextOpenWindow(absl::Time time = absl::InfinitePast()) const {
    const Micros after =
        std::clamp(absl::ToUnixMicros(time), internal::kBeforeAnyTime, 2 * internal::kEndOfTime);
    return FirstWindow(std::max(grid_.FirstOpenEnd(clock_), grid_.FirstEnd(after)), kNever,
                       ReadSeries::kListing);
  }

  // The window that ends with the step that the clock is in.
  Window<State> Current() const {
    return Read(grid_.FirstEnd(clock_), {ReadSeries::kCurrent, grid_.window()});
  }

  // The last `span` of it, which must be a multiple of the step. With a delay, of
  // at most the lateness, it is the window that was current so long ago, with the
  // rows that have come since.
  absl::StatusOr<Window<State>> Current(absl::Duration span,
                                        absl::Duration delay = absl::ZeroDuration()) const {
    TALLYMARK_ASSIGN_OR_RETURN(length, grid_.Span(span));
    TALLYMARK_ASSIGN_OR_RETURN(behind, grid_.Delay(delay));
    return Read(grid_.FirstEnd(clock_ - behind), {ReadSeries::kCurrent, length, behind});
  }

  // Every row there has been, in open windows or closed, and every rejection.
  State Total() const {
    State total = *past_;
    cache_->MergeInto(total, panes_, kAllPanes, {ReadSeries::kTotal});
    return total;
  }

  // The same, for a reader that will not soon ask again. It keeps nothing for the next read, and so
  // needs no memory for each pane.
  State TotalOnce() const {
    State total = *past_;
    ForEachPane([&](const State& pane) { internal::MergeChecked(total, pane); });
    return total;
  }

  // The sums of Total(), slice by slice if it has slices. It is faster, since it merges no
  // histograms.
  Breakdown<Sums> TotalSums() const {
    State total = *past_;
    if constexpr (internal::CanRun<State>) internal::Running<State>::KeepSums(total);
    cache_->MergeInto(total, panes_, kAllPanes, {ReadSeries::kSums});
    return BreakDown(total, [](const auto& accumulator) { return accumulator.ComputeSums(); });
  }

  // absl::InfinitePast() until a time has been given.
  absl::Time clock() const {
    return clock_ == internal::kBeforeAnyTime ? absl::InfinitePast() : absl::FromUnixMicros(clock_);
  }
  WindowOptions options() const { return grid_.options(); }
  // How many panes are in memory.
  size_t pane_count() const { return panes_.map().size(); }
  // Calls visit(const State&) for each of them, in order.
  template <class Visit>
  void ForEachPane(Visit visit) const {
    for (const auto& [start, pane] : panes_.map()) visit(*pane.state);
  }
  // The same with visit(absl::Time start, absl::Time end, const State&).
  template <class Visit>
  void ForEachPaneWithTimes(Visit visit) const {
    for (const auto& [start, pane] : panes_.map())
      visit(absl::FromUnixMicros(start), absl::FromUnixMicros(start + grid_.pane()), *pane.state);
  }
  // The rows of closed windows, and the rejections that belong to no window.
  const State& paneless() const { return *past_; }

  // Makes these rows all that the pane at this time has, and moves the clock on to that time. If
  // the time is late or out of range, they are merged into paneless(). It fails as Merge does.
  absl::Status SetPane(absl::Time time, State rows) {
    TALLYMARK_RETURN_IF_ERROR(internal::SameOptions(*past_, rows));
    TALLYMARK_RETURN_IF_ERROR(
        internal::CheckRowLimit(internal::RowsSeen(*this) + internal::RowsSeen(rows)));
    counts_.Include(rows);
    const Micros micros = absl::ToUnixMicros(time);
    if (!internal::IsValidTime(micros) || grid_.Expiry(micros) <= clock_) {
      internal::MergeChecked(past_.Mutable(), rows);
      return absl::OkStatus();
    }
    Advance(micros);
    const Micros start = grid_.PaneStart(micros);
    if (const auto old = panes_.map().find(start); old != panes_.map().end())
      counts_.Exclude(*old->second.state);
    panes_.Erase(start);
    if (internal::RowsSeen(rows) == 0) return absl::OkStatus();
    rows.Compact();
    panes_.Share(start, {internal::SharedValue(std::move(rows))}, clock_);
    next_expiry_ = std::min(next_expiry_, grid_.Expiry(start));
    return absl::OkStatus();
  }

  // The start of the oldest of them, if there is one.
  std::optional<absl::Time> earliest() const {
    if (panes_.map().empty()) return std::nullopt;
    return absl::FromUnixMicros(panes_.map().begin()->first);
  }

  // Those of Total(), in constant time.
  uint64_t rows() const { return counts_.rows(); }
  Rejections rejected() const { return counts_.rejected(); }

  // The same options and clock, and no rows.
  Windowed Empty() const { return Windowed(grid_, clock_, past_->Empty()); }

  void Compact() { panes_.CompactUntil(kNever); }

  // Pane by pane. The clock becomes the later of the two.
  absl::Status Merge(const Windowed& other) {
    if (this == &other) return Merge(Windowed(other));
    TALLYMARK_RETURN_IF_ERROR(grid_.Match(other.grid_));
    TALLYMARK_RETURN_IF_ERROR(
        internal::CheckRowLimit(internal::RowsSeen(*this) + internal::RowsSeen(other)));
    // If this one succeeds, so will the others.
    TALLYMARK_RETURN_IF_ERROR(past_.Mutable().Merge(*other.past_));
    for (const auto& [start, theirs] : other.panes_.map()) {
      if (State* ours = panes_.Find(start, clock_)) {
        internal::MergeChecked(*ours, *theirs.state);
      } else {
        panes_.Share(start, theirs, clock_);
      }
    }
    counts_.Include(other);
    clock_ = std::max(clock_, other.clock_);
    Expire();
    panes_.CompactUntil(clock_);
    return absl::OkStatus();
  }

  absl::StatusOr<Windowed> Narrow(const std::vector<std::string>& metrics) const {
    TALLYMARK_ASSIGN_OR_RETURN(past, past_->Narrow(metrics));
    Windowed narrow(grid_, clock_, std::move(past));
    for (const auto& [start, pane] : panes_.map())
      narrow.panes_.Insert(start, *pane.state->Narrow(metrics), clock_);
    narrow.counts_ = counts_;
    narrow.Expire();
    return narrow;
  }

  std::string Serialize() const {
    internal::EarlierParts none;
    return SerializeAfter(none);
  }
  static absl::StatusOr<Windowed> Parse(std::string_view bytes) {
    internal::EarlierParts none;
    return ParseAfter(none, bytes);
  }

  // These two are for a container that holds this one.
  std::string SerializeAfter(internal::EarlierParts& earlier) const {
    const auto is_used = [](const auto& pane) {
      return internal::RowsSeen(*pane.second.state) > 0;
    };
    const auto& panes = panes_.map();
    Encoder out;
    grid_.Encode(out);
    out.Signed(clock_);
    out.Bytes(internal::SerializePart(*past_, earlier));
    out.Unsigned(static_cast<uint64_t>(std::count_if(panes.begin(), panes.end(), is_used)));
    for (const auto& pane : panes) {
      if (!is_used(pane)) continue;
      out.Signed(pane.first);
      out.Bytes(internal::SerializePart(*pane.second.state, earlier));
    }
    return Seal({kKind, std::move(out).Finish()});
  }

  static absl::StatusOr<Windowed> ParseAfter(internal::EarlierParts& earlier,
                                             std::string_view bytes) {
    TALLYMARK_ASSIGN_OR_RETURN(body, UnsealAs(kKind, bytes));
    Decoder in(body);
    TALLYMARK_ASSIGN_OR_RETURN(grid, internal::WindowGrid::Decode(in));
    const Micros clock = in.Signed();
    if (clock != internal::kBeforeAnyTime && !internal::IsValidTime(clock))
      in.Fail("its clock is out of range");
    internal::PartReader<State> parts(in, earlier);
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
      windowed.counts_.Include(state);
      windowed.panes_.Share(start, {internal::SharedValue(std::move(state))}, clock);
      earliest = start + 1;
    }
    TALLYMARK_RETURN_IF_ERROR(in.Finish());
    windowed.Expire();
    return windowed;
  }

 private:
  static constexpr Micros kNever = std::numeric_limits<Micros>::max();
  static constexpr internal::PaneRange kAllPanes = {std::numeric_limits<Micros>::min(), kNever};

  Windowed(const internal::WindowGrid& grid, Micros clock, State past)
      : grid_(grid), clock_(clock), panes_(grid.pane()), past_(std::move(past)) {
    counts_.Include(*past_);
  }

  static Micros Clamped(absl::Time time) {
    return std::min(absl::ToUnixMicros(time), internal::kEndOfTime - 1);
  }

  static Rejection WhyNoPane(absl::Time time) {
    return internal::IsValidTime(absl::ToUnixMicros(time)) ? Rejection::kLate
                                                           : Rejection::kInvalidTime;
  }

  void Advance(Micros now) {
    if (now <= clock_) return;
    clock_ = now;
    if (clock_ >= next_expiry_) Expire();
    panes_.CompactUntil(clock_);
  }

  // A pane that a closing window has read would have to be copied to be compacted. One that is
  // about to expire is not worth it, as with tumbling windows and no lateness.
  void CompactBeforeClosing(absl::Time now) {
    if (grid_.Expiry(clock_) > Clamped(now)) panes_.CompactUntil(Clamped(now));
  }

  void Expire() {
    const auto& panes = panes_.map();
    while (!panes.empty() && grid_.Expiry(panes.begin()->first) <= clock_) {
      internal::MergeChecked(past_.Mutable(), *panes.begin()->second.state);
      panes_.EraseOldest();
    }
    next_expiry_ = panes.empty() ? kNever : grid_.Expiry(panes.begin()->first);
  }

  // Null for a time that is late or out of range.
  State* PaneFor(Micros time) {
    if (!internal::IsValidTime(time)) return nullptr;
    Advance(time);
    if (State* newest = panes_.NewestIfAt(time, clock_)) return newest;
    const Micros expiry = grid_.Expiry(time);
    if (expiry <= clock_) return nullptr;
    const Micros start = grid_.PaneStart(time);
    if (State* pane = panes_.Find(start, clock_)) return pane;
    next_expiry_ = std::min(next_expiry_, expiry);
    return &panes_.Insert(start, past_->Empty(), clock_);
  }

  Window<State> Read(Micros end, ReadSeries series) const {
    const Micros start = end - series.span;
    Window<State> window = {absl::FromUnixMicros(start), absl::FromUnixMicros(end), past_->Empty()};
    cache_->MergeInto(window.state, panes_, {start, end}, series);
    return window;
  }

  // A State may ask that rows which were left out count too.
  static bool HasRows(const State& pane) {
    if constexpr (requires { requires State::kRejectedRowsMakeWindows; }) {
      return internal::RowsSeen(pane) > 0;
    } else {
      return pane.rows() > 0 || pane.rejected().estimated > 0;
    }
  }

  // The first window with rows that ends from `end` on and before `limit`. It leaps over gaps.
  std::optional<Window<State>> FirstWindow(Micros end, Micros limit, ReadSeries::Kind kind) const {
    if (end >= limit) return std::nullopt;
    const auto& panes = panes_.map();
    auto pane = panes.lower_bound(end - grid_.window());
    while (pane != panes.end() && pane->first < limit && !HasRows(*pane->second.state)) ++pane;
    if (pane == panes.end()) return std::nullopt;
    end = std::max(end, grid_.FirstEnd(pane->first));
    if (end >= limit) return std::nullopt;
    return Read(end, {kind, grid_.window()});
  }

  template <class Visit>
  void VisitWindows(Micros limit, ReadSeries::Kind kind, Visit& visit) const {
    for (Micros end = grid_.FirstOpenEnd(clock_);;) {
      std::optional<Window<State>> window = FirstWindow(end, limit, kind);
      if (!window) return;
      end = absl::ToUnixMicros(window->end) + grid_.step();
      visit(*std::move(window));
    }
  }

  internal::WindowGrid grid_;
  Micros clock_;
  Micros next_expiry_ = kNever;        // of the oldest pane
  internal::Panes<State> panes_;       // each is in an open window
  internal::SharedValue<State> past_;  // expired panes, and rejections without a pane
  internal::RowCounts counts_;
  std::shared_ptr<internal::WindowCache<State>> cache_ =
      std::make_shared<internal::WindowCache<State>>();
};

}  // namespace tallymark

#endif  // TALLYMARK_WINDOWED_H_
