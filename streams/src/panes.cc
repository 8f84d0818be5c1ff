#include "tallymark/internal/panes.h"

#include <atomic>

namespace tallymark::internal {

void PaneLog::Record(Micros start) {
  constexpr size_t kRemembered = 32;
  static std::atomic<uint64_t> versions = 0;
  if (changes_.size() == 2 * kRemembered)
    changes_.erase(changes_.begin(), changes_.begin() + kRemembered);
  changes_.push_back({versions.fetch_add(1, std::memory_order_relaxed) + 1, start});
}

std::optional<std::span<const PaneLog::Change>> PaneLog::Since(uint64_t version) const {
  for (size_t seen = changes_.size(); seen > 0; --seen) {
    if (changes_[seen - 1].version == version) return std::span(changes_).subspan(seen);
  }
  return std::nullopt;
}

}  // namespace tallymark::internal
