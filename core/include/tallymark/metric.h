#ifndef TALLYMARK_METRIC_H_
#define TALLYMARK_METRIC_H_

// What a metric is, and helpers for writing one. docs/extending.md has examples.

#include <any>
#include <array>
#include <concepts>
#include <list>
#include <string_view>

#include "tallymark/options.h"
#include "tallymark/report.h"
#include "tallymark/statistic.h"

namespace tallymark {

// A metric has no state: it is a task, a name and a formula. The parameters of
// its static Compute are the statistics that it needs, by const reference. It
// may also take a Reading&.
template <class M>
concept Metric = requires {
  { M::kTask } -> std::convertible_to<Task>;
  { M::kInfo } -> std::convertible_to<MetricInfo>;
  &M::Compute;
};

struct RegressionMetric {
  static constexpr Task kTask = Task::kRegression;
};

struct BinaryMetric {
  static constexpr Task kTask = Task::kBinary;
};

struct MulticlassMetric {
  static constexpr Task kTask = Task::kMulticlass;
};

// What the formulas of one report share.
class Reading {
 public:
  explicit Reading(const Settings& settings) : settings_(settings) {}

  const Settings& settings() const { return settings_; }

  // The report's one Summary, made from `sources` when first asked for.
  template <class Summary, class... Sources>
  const Summary& Shared(const Sources&... sources) {
    for (const std::any& summary : summaries_) {
      if (const auto* found = std::any_cast<Summary>(&summary)) return *found;
    }
    return summaries_.emplace_back().emplace<Summary>(sources...);
  }

 private:
  const Settings& settings_;
  std::list<std::any> summaries_;
};

// sum / weight, rounded once; undefined without rows.
MetricValue Mean(const ExactSum& sum, const statistics::Weight& weight);

namespace internal {

// The statistic of a MeanLoss, but for the loss itself.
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

MetricValue MeanOfLosses(const LossTotal& losses, const statistics::Weight& weight);

}  // namespace internal

// The base of a metric that is the weighted mean of a loss. The derived struct
// has kInfo and
//
//   static double Loss(double truth, double prediction);
//
// A loss of NaN leaves the row out of this metric, and the note counts it. The
// losses are summed exactly; that each is the same everywhere is up to Loss.
//
// A binary loss gets the label and the score as given. It is offered only for
// probabilities, unless the derived struct has its own kScoreUse.
template <class Derived, Task ForTask = Task::kRegression>
struct MeanLoss {
  static constexpr Task kTask = ForTask;
  static constexpr ScoreUse kScoreUse = ScoreUse::kProbability;

  struct Total : internal::LossTotal {
    static constexpr std::string_view kId = Derived::kInfo.name;
    static constexpr ScoreUse kScoreUse = Derived::kScoreUse;

    void Add(const Block& block) {
      std::array<double, Block::kMaxRows> losses;
      const std::span<const double> truths = block.truths();
      const std::span<const double> predictions = block.predictions();
      for (size_t row = 0; row < truths.size(); ++row)
        losses[row] = Derived::Loss(truths[row], predictions[row]);
      AddLosses(block, {losses.data(), truths.size()});
    }
  };

  static MetricValue Compute(const Total& losses, const statistics::Weight& weight) {
    return internal::MeanOfLosses(losses, weight);
  }
};

}  // namespace tallymark

#endif  // TALLYMARK_METRIC_H_
