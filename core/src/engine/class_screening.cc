#include "engine/class_screening.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "exact/default_float_mode.h"
#include "exact/double_bits.h"
#include "statistics/workspace.h"

namespace tallymark::internal {
namespace {

size_t IndexOf(const Settings& settings, const std::string& name) {
  return static_cast<size_t>(
      std::lower_bound(settings.classes.begin(), settings.classes.end(), name) -
      settings.classes.begin());
}

// a - b, where equal infinities are 0 apart.
double Gap(double a, double b) { return a == b ? 0 : a - b; }

// e^(logit - top) for each.
std::vector<double> Exponentials(std::span<const double> logits, double top) {
  std::vector<double> values(Padded(logits.size()));
  std::transform(logits.begin(), logits.end(), values.begin(),
                 [top](double logit) { return Gap(logit, top); });
  ComputeTerms(Term::kExponential, values.data(), values.data(), logits.size(), values.data());
  values.resize(logits.size());
  return values;
}

std::vector<double> Softmax(std::span<const double> logits) {
  std::vector<double> values =
      Exponentials(logits, *std::max_element(logits.begin(), logits.end()));
  const double total = std::accumulate(values.begin(), values.end(), 0.0);
  for (double& value : values) value /= total;
  return values;
}

// The log-odds of one class against the rest, from which its log loss needs no
// clipping: its logit, less ln(sum of e^logit) over the others.
double LogOdds(std::vector<double> logits, size_t index) {
  const double own = logits[index];
  logits.erase(logits.begin() + static_cast<ptrdiff_t>(index));
  const auto top = std::max_element(logits.begin(), logits.end());
  const double rival = *top;
  logits.erase(top);
  const std::vector<double> others = Exponentials(logits, rival);
  std::array<double, kMaxLanes> sum = {std::accumulate(others.begin(), others.end(), 0.0)};
  const std::array<double, kMaxLanes> zeros = {};
  return Gap(own, rival) -
         *ComputeTerms(Term::kLogDistance, sum.data(), zeros.data(), 1, sum.data()).values;
}

// Gathers good rows into blocks.
class BlockBuilder {
 public:
  BlockBuilder(const Settings& settings, FeatureSet& set) : settings_(settings), set_(set) {}

  // Not inlined, so that its arithmetic stays within the caller's float mode.
  [[gnu::noinline]] void Add(const ClassRow& row) {
    const size_t at = outcomes_.size();
    ClassOutcome& outcome =
        outcomes_.emplace_back(ClassOutcome{row.truth, row.prediction, 0, row.scores, row.scores});
    truths_[at] = 1;
    weights_[at] = row.weight;
    predictions_[at] = row.truth == row.prediction ? 1 : 0;
    if (!row.scores.empty()) {
      // The first of equal scores, so a tie goes to the name that sorts first.
      outcome.prediction = settings_.classes[static_cast<size_t>(
          std::max_element(row.scores.begin(), row.scores.end()) - row.scores.begin())];
      outcome.true_index = IndexOf(settings_, row.truth);
      predictions_[at] = row.scores[outcome.true_index];
    }
    if (settings_.score_kind == ScoreKind::kLogit) {
      outcome.scores = probabilities_.emplace_back(Softmax(row.scores));
      predictions_[at] = LogOdds(row.scores, outcome.true_index);
    }
    if (outcomes_.size() == Block::kMaxRows) Flush();
  }

  void Flush() {
    const size_t size = outcomes_.size();
    if (size == 0) return;
    for (size_t row = size; row < Padded(size); ++row)
      truths_[row] = predictions_[row] = weights_[row] = 0;
    Workspace work(settings_);
    work.Reset({truths_.data(), predictions_.data(), weights_.data(), size, outcomes_});
    set_.Add(Block(work));
    outcomes_.clear();
    probabilities_.clear();
  }

 private:
  BlockColumn truths_, predictions_, weights_;
  const Settings& settings_;
  FeatureSet& set_;
  absl::InlinedVector<ClassOutcome, 1> outcomes_;
  std::vector<std::vector<double>> probabilities_;
};

}  // namespace

std::optional<Rejection> CheckClassRow(const Settings& settings, const ClassRow& row) {
  const auto any_score = [&](auto test) {
    return std::any_of(row.scores.begin(), row.scores.end(), test);
  };
  const bool scored = !settings.classes.empty();
  if (row.scores.size() != settings.classes.size()) return Rejection::kUnequalLengths;
  if (row.truth.empty() || (!scored && row.prediction.empty()) || IsNan(row.weight) ||
      any_score(IsNan))
    return Rejection::kMissing;
  if (!IsBetweenZeroAnd(kMaxWeight, row.weight)) return Rejection::kInvalidWeight;
  if (settings.score_kind == ScoreKind::kProbability &&
      any_score([](double p) { return !IsBetweenZeroAnd(1, p); })) {
    return Rejection::kInvalidProbability;
  }
  if (scored && !std::binary_search(settings.classes.begin(), settings.classes.end(), row.truth))
    return Rejection::kUnknownLabel;
  return std::nullopt;
}

Rejections Feed(const Settings& settings, std::span<const ClassRow> rows, FeatureSet& set) {
  const DefaultFloatMode mode;
  Rejections rejected;
  BlockBuilder blocks(settings, set);
  for (const ClassRow& row : rows) {
    if (const std::optional<Rejection> reason = CheckClassRow(settings, row)) {
      ++rejected[*reason];
    } else if (!IsZero(row.weight)) {
      blocks.Add(row);
    }
  }
  blocks.Flush();
  return rejected;
}

}  // namespace tallymark::internal
