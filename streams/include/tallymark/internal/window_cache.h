#ifndef TALLYMARK_INTERNAL_WINDOW_CACHE_H_
#define TALLYMARK_INTERNAL_WINDOW_CACHE_H_

// The running states behind the reads of a Windowed.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "tallymark/internal/panes.h"
#include "tallymark/internal/parts.h"
#include "tallymark/internal/running.h"

namespace tallymark::internal {

// The panes that start from `begin` up to `end`.
struct PaneRange {
  Micros begin = 0;
  Micros end = 0;
};

// Tells apart the series of reads that each move through the panes in small steps.
struct ReadSeries {
  enum Kind { kCurrent, kListing, kClosing, kTotal, kSums };

  Kind kind;
  Micros span = 0;
  Micros delay = 0;

  friend bool operator==(const ReadSeries&, const ReadSeries&) = default;
};

// The merge of a range of panes. It holds the panes that it has merged, so a writer must replace
// one to change it, and a change shows as one pane out and one in.
template <class State>
class WindowCursor {
 public:
  WindowCursor(const State& like, Detail detail) : running_(like, detail) {}

  // The panes may be those of any copy, older or newer. The range must not begin before the oldest
  // of them, since the log does not tell of those that expire.
  void MoveTo(const Panes<State>& panes, PaneRange range) {
    while (!held_.empty() && held_.begin()->first < range.begin) Drop(held_.begin());
    while (!held_.empty() && held_.rbegin()->first >= range.end) Drop(std::prev(held_.end()));
    if (const auto changes = panes.log().Since(version_)) {
      Match(panes, {range.begin, std::min(range_.begin, range.end)});
      Match(panes, {std::max(range_.end, range.begin), range.end});
      for (const PaneLog::Change& change : *changes)
        Match(panes, {std::max(change.start, range.begin), std::min(change.start + 1, range.end)});
    } else {
      Match(panes, range);
    }
    range_ = range;
    version_ = panes.log().version();
  }

  void MergeInto(State& target) { running_.MergeInto(target); }

 private:
  using Held = std::map<Micros, SharedValue<State>>;

  typename Held::iterator Drop(typename Held::iterator pane) {
    running_.Erase(pane->first, *pane->second);
    return held_.erase(pane);
  }

  // Within the range, holds just what `panes` has.
  void Match(const Panes<State>& panes, PaneRange range) {
    if (range.begin >= range.end) return;
    auto held = held_.lower_bound(range.begin);
    for (auto wanted = panes.map().lower_bound(range.begin);
         wanted != panes.map().end() && wanted->first < range.end; ++wanted) {
      const Micros start = wanted->first;
      const SharedValue<State>& state = wanted->second.state;
      while (held != held_.end() && held->first < start) held = Drop(held);
      if (held != held_.end() && held->first == start) {
        if (held->second.get() == state.get()) {
          ++held;
          continue;
        }
        held = Drop(held);
      }
      held_.emplace_hint(held, start, state);
      running_.Insert(start, *state);
    }
    while (held != held_.end() && held->first < range.end) held = Drop(held);
  }

  Held held_;
  Running<State> running_;
  PaneRange range_;
  uint64_t version_ = 0;
};

// Merges ranges of panes, with a cursor for each series of reads. A Windowed and its copies share
// one, so a read of a copy moves the cursor on for all. Thread-safe; only reads of the same series
// wait for each other.
template <class State>
class WindowCache {
 public:
  // The same as merging each pane of the range into `target`, in order. For the series kSums, the
  // histograms of `target` are then of no use.
  void MergeInto(State& target, const Panes<State>& panes, PaneRange range, ReadSeries series) {
    auto pane = panes.map().lower_bound(range.begin);
    const auto end = panes.map().lower_bound(range.end);
    if constexpr (CanRun<State>) {
      size_t count = 0;
      for (auto next = pane; next != end && count <= kFewPanes; ++next) ++count;
      if (count > kFewPanes)
        return MergeByCursor(target, panes, {pane->first, std::prev(end)->first + 1}, series);
    }
    for (; pane != end; ++pane) MergeChecked(target, *pane->second.state);
  }

 private:
  // So many are merged as fast as a cursor moves.
  static constexpr size_t kFewPanes = 3;
  static constexpr size_t kMaxSeries = 16;

  struct Slot {
    std::mutex mutex;
    std::unique_ptr<WindowCursor<State>> cursor;
  };

  struct Entry {
    ReadSeries series;
    Micros end;  // of the range that it read last
    std::shared_ptr<Slot> slot;
  };

  void MergeByCursor(State& target, const Panes<State>& panes, PaneRange range, ReadSeries series) {
    const std::shared_ptr<Slot> slot = SlotFor(series, range, panes.map().begin()->first);
    const std::lock_guard lock(slot->mutex);
    // It is out of its slot meanwhile, so that an exception cannot leave a half-moved one there.
    auto cursor = std::move(slot->cursor);
    if (cursor == nullptr) {
      cursor = std::make_unique<WindowCursor<State>>(
          target, series.kind == ReadSeries::kSums ? Detail::kSums : Detail::kEverything);
    }
    cursor->MoveTo(panes, range);
    cursor->MergeInto(target);
    slot->cursor = std::move(cursor);
  }

  // Also forgets the cursors that hold only panes from before `oldest`.
  std::shared_ptr<Slot> SlotFor(ReadSeries series, PaneRange range, Micros oldest) {
    std::list<Entry> forgotten;  // freed after the lock
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Slot> slot;
    size_t kept = 0;
    for (auto next = entries_.begin(); next != entries_.end();) {
      const auto entry = next++;
      if (entry->end > oldest && entry->series == series) {
        slot = entry->slot;
        entry->end = range.end;
        entries_.splice(entries_.begin(), entries_, entry);
      } else if (entry->end <= oldest || ++kept == kMaxSeries) {
        forgotten.splice(forgotten.end(), entries_, entry);
      }
    }
    if (slot != nullptr) return slot;
    return entries_.emplace_front(Entry{series, range.end, std::make_shared<Slot>()}).slot;
  }

  std::mutex mutex_;
  std::list<Entry> entries_;  // the latest used first
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_WINDOW_CACHE_H_
