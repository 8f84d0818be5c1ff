#ifndef TALLYMARK_EXPLANATION_H_
#define TALLYMARK_EXPLANATION_H_

// Where a metric changed between two sliced states of different rows, such as last week's and this
// week's. docs/interpret/slices.md has the formulas.
//
//   absl::StatusOr<Explanation> why = ExplainChange(last_week, this_week, {.rank_by = "recall"});
//   for (const SliceChange& slice : why->Changed()) Investigate(slice.key);

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tallymark/comparison.h"
#include "tallymark/tally.h"

namespace tallymark {

struct ExplanationOptions {
  // The metric to explain. The default is the first headline metric that can be tested.
  std::optional<std::string> rank_by = std::nullopt;
  // The keys to keep. The default is all of them.
  std::optional<std::vector<std::string>> by = std::nullopt;
  // A slice is tested if it has this many rows in each state.
  uint64_t min_rows = 30;
  // Of the slices that are said to have changed, at most this share is expected to be chance.
  double false_discovery_rate = 0.05;

  // The declarations of these options, and the options from their values by name.
  static OptionList Declared();
  static absl::StatusOr<ExplanationOptions> From(const NamedOptions& options);
};

enum class Verdict {
  // These three are beyond chance.
  kWorse,
  kBetter,
  kChanged,  // for a metric that has no better direction, such as prevalence
  kWithinChance,
  kUntested,
  kNew,   // only b has rows
  kGone,  // only a has rows
};

// Such as "worse" or "within_chance".
std::string_view Name(Verdict verdict);

struct SliceChange {
  // It has no values for the overflow, which also takes the slices that may be in the other
  // state's.
  SliceKey key;
  Verdict verdict = Verdict::kUntested;
  uint64_t rows_a = 0, rows_b = 0;
  // Its share of each state's weight or, for a metric such as recall, of its denominator.
  double weight_a = 0, weight_b = 0;
  std::optional<double> a = std::nullopt, b = std::nullopt;
  // What it added to the metric of all rows by a change of its own value, and by a change of its
  // weight. They are absent if it has weight but no finite value.
  std::optional<double> within = std::nullopt, mix = std::nullopt;
  // If it was tested, the p-value of b less a, and the same adjusted for the number of tests.
  std::optional<double> p_value = std::nullopt, q_value = std::nullopt;
  std::string note = {};  // why it was not tested
};

struct Explanation {
  Comparison total;  // all the metrics, over all rows
  std::vector<std::string> keys = {};

  // The metric that is explained, over all rows.
  MetricInfo metric = {};
  double a = 0, b = 0;
  Verdict verdict = Verdict::kUntested;
  std::optional<double> p_value = std::nullopt;
  std::optional<double> standard_error = std::nullopt;  // of b less a

  // These four add up to b less a.
  double within = 0;    // the slices' own values changed
  double mix = 0;       // their weights changed
  double turnover = 0;  // slices are in only one state
  // What the slices' values do not explain. It is 0 for a mean, a ratio of sums or a root of one,
  // but not for ROC AUC or R², which also depend on how the slices lie to each other.
  double remainder = 0;

  double false_discovery_rate = 0;
  size_t tested = 0;
  size_t changed = 0;
  // Those that changed beyond chance come first, by the size of `within`. The others follow, by the
  // size of their whole effect.
  std::vector<SliceChange> slices = {};
  std::vector<std::string> notes = {};

  std::span<const SliceChange> Changed() const { return std::span(slices).first(changed); }
  // An effect over b less a, if that is not 0. It is negative for one that pulls the other way.
  std::optional<double> ShareOf(std::optional<double> effect) const;
};

// Windows are pooled. It fails as Compare does; with kInvalidArgument for options that do not fit
// the states; and with kFailedPrecondition if they are not sliced by the same keys, or the metric
// is not finite in both.
absl::StatusOr<Explanation> ExplainChange(const Tally& a, const Tally& b,
                                          const ExplanationOptions& options = {});

}  // namespace tallymark

#endif  // TALLYMARK_EXPLANATION_H_
