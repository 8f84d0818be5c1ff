#include "tasks/ranking/statistics.h"

#include <algorithm>
#include <array>

#include "exact/double_bits.h"

namespace tallymark::ranking {
namespace {

// A number for each query of a block.
class PerQuery {
 public:
  explicit PerQuery(const Block& block) : size_(block.size()) {}
  std::span<double> all() { return {values_.data(), size_}; }
  double& operator[](size_t row) { return values_[row]; }

 private:
  std::array<double, Block::kMaxRows> values_;
  size_t size_;
};

struct BlockAucs {
  explicit BlockAucs(const Block& block) : terms(block), items(block) {
    AucTerms(block, terms.all(), items.all());
  }

  PerQuery terms, items;
};

template <class Test>
void CountLeftOut(const Block& block, statistics::LeftOut& left_out, Test is_left_out) {
  PerQuery flags(block);
  for (size_t row = 0; row < block.size(); ++row) {
    const bool flag = is_left_out(row);
    flags[row] = flag ? 1 : 0;
    left_out.rows += flag ? 1 : 0;
  }
  block.AddWeighted(flags.all(), left_out.weight);
}

}  // namespace

void AddTerms(const Block& block, TermsFunction terms, size_t k, ExactSum& sum) {
  PerQuery values(block);
  terms(block, k, values.all());
  for (double& value : values.all()) value = internal::IsNan(value) ? 0 : value;
  block.AddWeighted(values.all(), sum);
}

void AddTerms(const Block& block, TermsFunction terms, size_t k, internal::LossMoments& moments) {
  PerQuery values(block);
  terms(block, k, values.all());
  moments.AddLosses(block, values.all());
}

void NothingRelevant::Add(const Block& block) {
  CountLeftOut(block, *this, [&](size_t row) {
    return std::ranges::none_of(block.row(0, row), [](double truth) { return truth > 0; });
  });
}

void OneClass::Add(const Block& block) {
  BlockAucs aucs(block);
  CountLeftOut(block, *this, [&](size_t row) { return aucs.items[row] == 0; });
}

void AucItems::Add(const Block& block) { block.AddWeighted(BlockAucs(block).items.all(), total); }

void AucTotal::Add(const Block& block) {
  BlockAucs aucs(block);
  for (size_t row = 0; row < block.size(); ++row)
    aucs.terms[row] = aucs.items[row] > 0 ? aucs.items[row] * aucs.terms[row] : 0;
  block.AddWeighted(aucs.terms.all(), total);
}

void AucSpread::Add(const Block& block) {
  BlockAucs aucs(block);
  AddLosses(block, aucs.terms.all(), aucs.items.all());
}

}  // namespace tallymark::ranking
