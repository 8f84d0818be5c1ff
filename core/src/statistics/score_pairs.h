#ifndef TALLYMARK_STATISTICS_SCORE_PAIRS_H_
#define TALLYMARK_STATISTICS_SCORE_PAIRS_H_

// How the scores of two models go together. ScorePairs has that exactly while it fits the budget
// of bins, and PairHistogram has it on a grid after that.

#include <array>
#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "tallymark/extending/statistic.h"
#include "tallymark/internal/budgeted_histogram.h"

namespace tallymark::statistics {

// The rows that share a score of model a and one of model b, or a cell of the grid.
struct PairCell {
  std::array<uint64_t, 2> keys;  // in the order of the scores
  std::array<double, 2> weight;  // of the negative and the positive rows
};

// The weight of negative and of positive rows for each distinct pair of scores. Once there are more
// pairs than `bins`, it only records that.
class ScorePairs {
 public:
  static constexpr std::string_view kId = "score_pairs";
  static constexpr ScoreUse kScoreUse = ScoreUse::kRank;

  ScorePairs() = default;
  explicit ScorePairs(const Settings& settings) : budget_(settings.bins) {}

  void Add(const Block& block);
  void Merge(const ScorePairs& other);
  absl::Status Subtract(const ScorePairs& other);
  bool CouldHold(uint64_t rows) const;
  void Encode(Encoder& out) const;
  void Decode(Decoder& in);

  bool IsPastBudget() const { return Settled().past_budget_; }
  // By rising keys. There are none past the budget.
  std::vector<PairCell> Cells() const;

 private:
  class Run;
  struct Row {
    std::array<uint64_t, 2> keys;
    double weight;
    bool positive;
  };

  void SortRows();
  void Push(std::shared_ptr<const Run> run);
  void GiveUp();
  // The same pairs in one run, or in none.
  ScorePairs Settled() const;

  // Each run is less than half as long as the one before it. Copies share them.
  std::vector<std::shared_ptr<const Run>> runs_;
  std::vector<Row> unsorted_;
  uint32_t budget_ = kDefaultBins;
  bool past_budget_ = false;
};

// A histogram whose key has the bits of two scores' keys in turn, so that coarsening it halves the
// resolution of one model after the other. With fitted bins, it has those of the bins' numbers.
struct PairHistogram : internal::BudgetedHistogram {
  static constexpr std::string_view kId = "pair_histogram";
  static constexpr ScoreUse kScoreUse = ScoreUse::kRank;

  PairHistogram() = default;
  explicit PairHistogram(const Settings& settings) : BudgetedHistogram(settings.bins) {}

  void Add(const Block& block);

  std::vector<PairCell> Cells() const;

  static std::span<BudgetedHistogram> OnlyHistograms(std::same_as<PairHistogram> auto& self) {
    return {static_cast<BudgetedHistogram*>(&self), 1};
  }
};

}  // namespace tallymark::statistics

#endif  // TALLYMARK_STATISTICS_SCORE_PAIRS_H_
