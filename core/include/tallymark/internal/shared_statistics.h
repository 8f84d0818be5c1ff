#ifndef TALLYMARK_INTERNAL_SHARED_STATISTICS_H_
#define TALLYMARK_INTERNAL_SHARED_STATISTICS_H_

#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "tallymark/internal/any_statistic.h"
#include "tallymark/internal/shared.h"

namespace tallymark::internal {

// A state's statistics, in the order of their ids.
using Statistics = std::vector<std::unique_ptr<AnyStatistic>>;

// Statistics as a value. Copies share them until one of the copies writes.
class SharedStatistics {
 public:
  // The statistics must have no rows.
  explicit SharedStatistics(Statistics blank) : body_(new Body{.list = std::move(blank)}) {}

  // The statistics that this began with. They are kept, so this allocates nothing.
  SharedStatistics Blank() const { return SharedStatistics(IsBlank() ? body_ : body_->blank); }
  // Whether these are those, never written to.
  bool IsBlank() const { return !body_->blank; }

  const Statistics& get() const { return body_->list; }
  // The reference is good for writing only until this is next copied.
  Statistics& Mutable() {
    if (IsBlank() || !body_.IsOnlyOwner()) Unshare();
    return body_->list;
  }

 private:
  struct Body {
    std::atomic<size_t> owners = 1;
    Statistics list;
    Shared<Body> blank = {};
  };

  explicit SharedStatistics(Shared<Body> body) : body_(std::move(body)) {}

  void Unshare() {
    Statistics clones;
    clones.reserve(get().size());
    for (const auto& statistic : get()) clones.push_back(statistic->Clone());
    body_ = Shared<Body>(new Body{.list = std::move(clones), .blank = Blank().body_});
  }

  Shared<Body> body_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_SHARED_STATISTICS_H_
