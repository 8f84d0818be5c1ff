#include "metrics/cuts.h"

namespace tallymark::internal {

Cuts::Cuts(const BudgetedHistogram& scores) : falling{{BinTable::kNoKey, {}, {}}} {
  const std::vector<Bin> bins = scores.Bins();
  falling.reserve(bins.size() + 1);
  for (auto bin = bins.rbegin(); bin != bins.rend(); ++bin) {
    falling.push_back({bin->key << scores.shift(), falling.back().tp + bin->weight[1],
                       falling.back().fp + bin->weight[0]});
  }
}

}  // namespace tallymark::internal
