#ifndef TALLYMARK_TASKS_RANKING_RANKED_BLOCK_H_
#define TALLYMARK_TASKS_RANKING_RANKED_BLOCK_H_

// What the metrics need of a block's queries: where their relevant items rank. Nothing here
// depends on the order in which a query's items came.

#include <cstddef>
#include <span>
#include <vector>

#include "tallymark/extending/block.h"

namespace tallymark::ranking {

// The retrieved items that have one score. An item with a score of its own is a tie of one.
struct Tie {
  size_t above;  // how many items have a higher score
  size_t size;
  size_t relevant;
  double gain;  // of all its items
};

struct RankedQuery {
  std::span<const Tie> ties;  // those with a relevant item, from the top down
  // Of each relevant item, retrieved or not, from the highest down. The highest is scaled to 1.
  std::span<const double> gains;
  size_t retrieved;  // how many items were; only counted if any item is relevant
};

class RankedBlock {
 public:
  explicit RankedBlock(const Block& block);

  // The one that the block's statistics share.
  static const RankedBlock& Of(const Block& block);

  RankedQuery query(size_t row) const {
    const Ends& before = ends_[row];
    const Ends& own = ends_[row + 1];
    return {std::span(ties_).subspan(before.ties, own.ties - before.ties),
            std::span(gains_).subspan(before.gains, own.gains - before.gains), own.retrieved};
  }
  // The most items in one query.
  size_t longest() const { return longest_; }

 private:
  struct Ends {
    size_t ties, gains, retrieved;
  };

  std::vector<Ends> ends_;  // zeros, and then those of each query
  std::vector<Tie> ties_;
  std::vector<double> gains_;
  size_t longest_ = 0;
};

}  // namespace tallymark::ranking

#endif  // TALLYMARK_TASKS_RANKING_RANKED_BLOCK_H_
