#ifndef TALLYMARK_INTERNAL_PANES_H_
#define TALLYMARK_INTERNAL_PANES_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "tallymark/internal/shared.h"
#include "tallymark/internal/window_grid.h"

namespace tallymark::internal {

// Which panes were made or replaced of late, so that a reader need not compare them all.
class PaneLog {
 public:
  struct Change {
    uint64_t version;  // no other change in the process has it, so copies may diverge
    Micros start;
  };

  void Record(Micros start);

  // That of the latest change; 0 before the first.
  uint64_t version() const { return changes_.empty() ? 0 : changes_.back().version; }

  // The changes after that one. Absent if it was too long ago, or was made to another copy.
  std::optional<std::span<const Change>> Since(uint64_t version) const;

 private:
  std::vector<Change> changes_;
};

// The panes of a Windowed, by their starts. A copy shares each pane until one side writes to it, so
// whoever holds a pane's SharedValue has a state that never changes.
template <class State>
class Panes {
 public:
  struct Pane {
    SharedValue<State> state;
    bool is_busy = false;  // whether it waits to be compacted
  };
  using Map = std::map<Micros, Pane>;

  explicit Panes(Micros length) : length_(length) {}

  const Map& map() const { return map_; }
  const PaneLog& log() const { return log_; }

  // The newest pane, to write to, if it holds this time. Otherwise null.
  State* NewestIfAt(Micros time, Micros clock) {
    if (map_.empty()) return nullptr;
    auto& newest = *map_.rbegin();
    return time >= newest.first && time < newest.first + length_ ? &Open(newest, clock) : nullptr;
  }

  // The pane with this start, to write to. Null if there is none.
  State* Find(Micros start, Micros clock) {
    const auto pane = map_.find(start);
    return pane != map_.end() ? &Open(*pane, clock) : nullptr;
  }

  // These two add a pane, where there must be none. The second returns it, to write to.
  void Share(Micros start, const Pane& pane, Micros clock) {
    Pane& inserted = map_.emplace_hint(map_.end(), start, Pane{pane.state})->second;
    log_.Record(start);
    if (pane.is_busy) MarkBusy(start, inserted, clock);
  }
  State& Insert(Micros start, State state, Micros clock) {
    auto& pane = *map_.emplace_hint(map_.end(), start, Pane{SharedValue(std::move(state))});
    log_.Record(start);
    return Open(pane, clock);
  }

  // Takes out the pane with this start, if there is one.
  void Erase(Micros start) {
    if (map_.erase(start) > 0) log_.Record(start);
  }
  void EraseOldest() { map_.erase(map_.begin()); }

  // Compacts the panes that, at this time, are unlikely to be written to soon.
  void CompactUntil(Micros time) {
    for (; !busy_.empty() && busy_.top().first <= time; busy_.pop()) {
      const auto pane = map_.find(busy_.top().second);
      if (pane == map_.end()) continue;
      Mutable(*pane).Compact();
      pane->second.is_busy = false;
    }
  }

 private:
  using Entry = typename Map::value_type;
  using Due = std::pair<Micros, Micros>;  // when to compact a pane, and its start

  State& Mutable(Entry& pane) {
    if (pane.second.state.IsShared()) [[unlikely]]
      log_.Record(pane.first);
    return pane.second.state.Mutable();
  }

  State& Open(Entry& pane, Micros clock) {
    if (!pane.second.is_busy) [[unlikely]]
      MarkBusy(pane.first, pane.second, clock);
    return Mutable(pane);
  }

  // A pane is compacted when it ends. A late row undoes that, and so the pane then waits until it
  // is twice as old, lest a trickle of late rows have it packed and unpacked at every step.
  void MarkBusy(Micros start, Pane& pane, Micros clock) {
    const Micros end = start + length_;
    busy_.emplace(std::max(end, 2 * clock - end), start);
    pane.is_busy = true;
  }

  Micros length_;
  Map map_;
  PaneLog log_;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> busy_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_PANES_H_
