#ifndef TALLYMARK_STATISTICS_BIN_EDGES_H_
#define TALLYMARK_STATISTICS_BIN_EDGES_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "statistics/bin_run.h"

namespace tallymark::internal {

// The edges of bins that are fitted to reference scores. A score that equals edge i has the bin
// 2i + 1 to itself, so a tie there is exact. Bin 2i has the scores between edges i - 1 and i.
class BinEdges {
 public:
  // At most a third as many edges as `bins`, so that the edges and all their bins take less room
  // than that budget would. They are spread evenly by weight, and a score that is heavier than that
  // step is always one. If the reference has no more scores than that, all are edges, so fitting to
  // the edges gives the same edges.
  //
  // The reference has score keys of the kind that `probability` says, and at least one bin.
  BinEdges(const BinRun& reference, bool probability, uint32_t bins);

  // The edges as scores, rising.
  std::vector<double> Scores() const;

  uint32_t bins() const { return static_cast<uint32_t>(2 * keys_.size() + 1); }
  void FindBins(std::span<const uint64_t> keys, uint64_t* bins) const;

  static bool HasOneKey(uint64_t bin) { return bin % 2 == 1; }
  // The ends of a bin, which belong to it.
  uint64_t LeastKey(uint64_t bin) const;
  uint64_t LastKey(uint64_t bin) const;

  friend bool operator==(const BinEdges& a, const BinEdges& b) { return a.keys_ == b.keys_; }

 private:
  // Unless the scores are probabilities, the last is that of infinity. So the bins can tell whether
  // a threshold above every score exists.
  std::vector<uint64_t> keys_;
  size_t fitted_ = 0;  // how many came from the reference
  bool probability_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_STATISTICS_BIN_EDGES_H_
