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

// Its gains are scaled so that the highest is 1.
struct RankedQuery {
  std::span<const Tie> ties;  // those with a relevant item, from the top down
  // The highest gains, retrieved or not, from the top down, as far as the state's largest k.
  std::span<const double> best;
  size_t relevant;   // how many items are, retrieved or not
  size_t retrieved;  // only counted for the whole list, and if any item is relevant
};

class RankedBlock {
 public:
  // The one that the block's statistics share. It has at least the ties that start in the top k.
  static const RankedBlock& Of(const Block& block, size_t k);

  RankedQuery query(size_t row) const {
    const Entry& before = entries_[row];
    const Entry& own = entries_[row + 1];
    return {std::span(ties_).subspan(before.ties_end, own.ties_end - before.ties_end),
            std::span(best_).subspan(before.best_end, own.best_end - before.best_end), own.relevant,
            own.retrieved};
  }
  // The most items in one query.
  size_t longest() const { return longest_; }

 private:
  struct Entry {
    size_t ties_end, best_end, relevant, retrieved;
  };

  void Rank(const Block& block, size_t k);

  size_t depth_ = 0;            // how many ranks from the top it has
  std::vector<Entry> entries_;  // zeros, and then one for each query
  std::vector<Tie> ties_;
  std::vector<double> best_;
  size_t longest_ = 0;
};

}  // namespace tallymark::ranking

#endif  // TALLYMARK_TASKS_RANKING_RANKED_BLOCK_H_
