#ifndef TALLYMARK_EXTENDING_LOSS_STATISTICS_H_
#define TALLYMARK_EXTENDING_LOSS_STATISTICS_H_

// The statistics that can be kept of any loss. A loss is a struct with a kId,
// perhaps a kScoreUse, and
//
//   static void Compute(const Block& block, std::span<double> losses);
//
// which writes each row's loss, or NaN for a row outside its domain.

#include <array>
#include <span>
#include <string_view>

#include "tallymark/extending/statistic.h"
#include "tallymark/internal/joined.h"

namespace tallymark {
namespace internal {

struct LossTotal {
  statistics::SignedSum sum;
  statistics::LeftOut left_out;

  // Overwrites the losses.
  void AddLosses(const Block& block, std::span<double> losses);
  void Merge(const LossTotal& other);
  absl::Status Subtract(const LossTotal& other);
  bool CouldHold(uint64_t rows) const;
  void Encode(Encoder& out) const;
  void Decode(Decoder& in);
  void Export(std::string_view id, Sums& sums) const;
};

// For weight w and loss l, the sums of these over the loss's domain.
struct LossMoments : statistics::SumList {
  enum Index { kW, kWL, kWW, kWWL, kWWLL, kCount };

  LossMoments() : SumList(kCount) {}

  // With `factors`, each row's weight is first multiplied by its factor.
  void AddLosses(const Block& block, std::span<const double> losses,
                 std::span<const double> factors = {});
};

template <class Loss, class Totals>
struct OfLoss : Totals {
  static constexpr ScoreUse kScoreUse = ScoreUseOf<Loss>();

  void Add(const Block& block) {
    std::array<double, Block::kMaxRows> room;
    const std::span<double> losses(room.data(), block.size());
    Loss::Compute(block, losses);
    this->AddLosses(block, losses);
  }
};

inline constexpr std::string_view kSpreadSuffix = "_spread";

}  // namespace internal

namespace statistics {

// What the mean of a loss needs, beside Weight.
template <class Loss>
struct LossSum : internal::OfLoss<Loss, internal::LossTotal> {
  static constexpr std::string_view kId = Loss::kId;
};

// What the standard error of that mean needs.
template <class Loss>
struct LossSpread : internal::OfLoss<Loss, internal::LossMoments> {
  static constexpr std::string_view kId = internal::kJoined<Loss::kId, internal::kSpreadSuffix>;
};

}  // namespace statistics
}  // namespace tallymark

#endif  // TALLYMARK_EXTENDING_LOSS_STATISTICS_H_
