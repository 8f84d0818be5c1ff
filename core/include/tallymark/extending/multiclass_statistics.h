#ifndef TALLYMARK_EXTENDING_MULTICLASS_STATISTICS_H_
#define TALLYMARK_EXTENDING_MULTICLASS_STATISTICS_H_

// The statistics behind the multiclass metrics.

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tallymark/extending/loss_statistics.h"
#include "tallymark/extending/statistic.h"
#include "tallymark/internal/budgeted_histogram.h"

namespace tallymark::statistics {

// The weight of each pair of a true and a predicted class that has been seen.
class ClassConfusion {
 public:
  static constexpr std::string_view kId = "class_confusion";

  struct Cell {
    size_t truth, prediction;  // indexes into Matrix::classes
    const ExactSum* weight;
  };
  // A view, good until the statistic changes. Both lists are sorted.
  struct Matrix {
    std::vector<std::string_view> classes;
    std::vector<Cell> cells;
    std::shared_ptr<std::deque<ExactSum>> sums = nullptr;  // the weights that were made for it
  };
  Matrix Sorted() const;

  void Add(const Block& block);
  void Merge(const ClassConfusion& other);
  absl::Status Subtract(const ClassConfusion& other);
  bool CouldHold(uint64_t rows) const;
  void Encode(Encoder& out) const;
  void Decode(Decoder& in);
  void Export(std::string_view id, Sums& sums) const;
  void Describe(Report& report) const;

  // The engine adds labels that come as numbers through these. Classes are numbered as they come,
  // so no number reaches the encoding.
  uint32_t Number(std::string_view name);
  void Add(uint32_t truth, uint32_t prediction, double weight);
  // Adds counts[i] rows of weight 1 that have this truth and predictions[i].
  void AddCounts(uint32_t truth, std::span<const uint32_t> predictions,
                 std::span<const uint32_t> counts);
  // Prepares for counts in this many cells, of the classes that have been numbered.
  void ExpectCounts(size_t cells);

 private:
  using Pair = std::pair<uint32_t, uint32_t>;

  Pair PairLike(const Pair& pair, const ClassConfusion& other);
  void AddCount(Pair pair, uint64_t count);
  template <class Visit>
  void ForEachCount(Visit visit) const;

  std::vector<std::string> names_;
  absl::flat_hash_map<std::string, uint32_t> numbers_;
  absl::flat_hash_map<Pair, ExactSum> cells_;
  // A pair's weight is its cell plus its count. The counts are a square table of the first side_
  // classes, which is made only where it takes less memory than their cells would.
  std::vector<uint64_t> counts_;
  size_t side_ = 0;
};

// The weighted sum, over rows and classes, of (probability - 1 if true)^2.
struct SquaredClassError : MagnitudeSum {
  static constexpr std::string_view kId = "squared_class_error";
  static constexpr ScoreUse kScoreUse = ScoreUse::kProbabilityOrLogit;
  void Add(const Block& block);
};

// The rows whose probabilities add up to less than 0.99 or more than 1.01.
struct Unnormalized : LeftOut {
  static constexpr std::string_view kId = "unnormalized";
  static constexpr ScoreUse kScoreUse = ScoreUse::kProbabilityOrLogit;
  void Add(const Block& block);
};

// The weight of the rows whose true class is among the top_k by score.
struct TopKHits : MagnitudeSum {
  static constexpr std::string_view kId = "top_k_hits";
  static constexpr ScoreUse kScoreUse = ScoreUse::kRank;
  void Add(const Block& block);
};

// The same for one of several k, and what its standard error needs.
struct HitsAtK : MagnitudeSum {
  static constexpr std::string_view kId = "top_k_hits";
  static constexpr ScoreUse kScoreUse = ScoreUse::kRank;
  void Add(const Block& block);

  Cutoff cutoff;
};
struct HitSpreadAtK : internal::LossMoments {
  static constexpr std::string_view kId = "top_k_hit_spread";
  static constexpr ScoreUse kScoreUse = ScoreUse::kRank;
  void Add(const Block& block);

  Cutoff cutoff;
};

// For each class, in order, a histogram of its scores against the rest.
struct ClassHistograms {
  static constexpr std::string_view kId = "class_histograms";
  static constexpr ScoreUse kScoreUse = ScoreUse::kRank;

  ClassHistograms() = default;
  explicit ClassHistograms(const Settings& settings)
      : histograms(settings.classes.size(), internal::BudgetedHistogram(settings.bins)) {}

  void Add(const Block& block);
  void Merge(const ClassHistograms& other);
  absl::Status Subtract(const ClassHistograms& other);
  bool CouldHold(uint64_t rows) const;
  void Encode(Encoder& out) const;
  void Decode(Decoder& in);

  // For the engine. It does not take a derived type, which may hold more.
  static std::span<internal::BudgetedHistogram> OnlyHistograms(
      std::same_as<ClassHistograms> auto& self) {
    return self.histograms;
  }

  std::vector<internal::BudgetedHistogram> histograms;
};

}  // namespace tallymark::statistics

#endif  // TALLYMARK_EXTENDING_MULTICLASS_STATISTICS_H_
