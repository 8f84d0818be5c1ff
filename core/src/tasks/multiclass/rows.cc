// Decides which multiclass rows get in, and hands them to the statistics in blocks.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "engine/number_rows.h"
#include "exact/default_float_mode.h"
#include "exact/double_bits.h"
#include "statistics/workspace.h"
#include "tallymark/accumulator.h"
#include "tasks/multiclass/coded_labels.h"

namespace tallymark {
namespace internal {
namespace {

// A row, wherever it is kept. Its scores are in the order of the classes.
struct ClassRowView {
  std::string_view truth, prediction;
  std::span<const double> scores;
  double weight;
};

ClassRowView ViewOf(const ClassRow& row) {
  return {row.truth, row.prediction, row.scores, row.weight};
}

size_t IndexOf(const Settings& settings, std::string_view name) {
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
  const double runner_up = *top;
  logits.erase(top);
  const std::vector<double> others = Exponentials(logits, runner_up);
  std::array<double, kMaxLanes> sum = {std::accumulate(others.begin(), others.end(), 0.0)};
  const std::array<double, kMaxLanes> zeros = {};
  return Gap(own, runner_up) -
         *ComputeTerms(Term::kLogDistance, sum.data(), zeros.data(), 1, sum.data()).values;
}

// Gathers good rows into blocks.
class BlockBuilder {
 public:
  BlockBuilder(const Settings& settings, Statistics& statistics)
      : settings_(settings), statistics_(statistics) {}

  // Not inlined, so that its arithmetic stays within the caller's float mode.
  [[gnu::noinline]] void Add(const ClassRowView& row) {
    const size_t at = outcomes_.size();
    ClassOutcome& outcome =
        outcomes_.emplace_back(ClassOutcome{row.truth, row.prediction, 0, row.scores, row.scores});
    // Kernels need zeros up to the end of the last vector.
    if (at % kMaxLanes == 0) {
      for (BlockColumn* column : {&truths_, &predictions_, &weights_})
        std::fill_n(column->data() + at, kMaxLanes, 0);
    }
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
      predictions_[at] = LogOdds({row.scores.begin(), row.scores.end()}, outcome.true_index);
    }
  }

  // The clipped scores last until Flush.
  std::span<const double> Clip(std::span<const double> scores) {
    std::vector<double>& clipped = probabilities_.emplace_back(scores.size());
    std::ranges::transform(scores, clipped.begin(), Clipped);
    return clipped;
  }

  void Flush() {
    if (const size_t size = outcomes_.size(); size > 0) {
      Workspace work(settings_);
      work.Reset({truths_.data(), predictions_.data(), weights_.data(), size, outcomes_});
      AddBlock(work, statistics_);
    }
    outcomes_.clear();
    probabilities_.clear();
  }

 private:
  BlockColumn truths_, predictions_, weights_;
  const Settings& settings_;
  Statistics& statistics_;
  absl::InlinedVector<ClassOutcome, 1> outcomes_;
  std::vector<std::vector<double>> probabilities_;
};

bool IsIgnored(const Settings& settings, const ClassRowView& row) {
  return settings.ignore && settings.Ignores(row.truth);
}

bool IsNoProbability(double p) { return !IsBetweenZeroAnd(1, p); }

// Out of line, GCC would build the result in pieces, and stall on reading it back whole.
[[gnu::always_inline]] inline std::optional<Rejection> CheckClassRow(const Settings& settings,
                                                                     const ClassRowView& row) {
  const auto any_score = [&](auto test) {
    return std::any_of(row.scores.begin(), row.scores.end(), test);
  };
  const bool scored = !settings.classes.empty();
  if (row.scores.size() != settings.classes.size()) return Rejection::kUnequalLengths;
  if (IsIgnored(settings, row)) return std::nullopt;
  if (row.truth.empty() || (!scored && row.prediction.empty()) || IsNan(row.weight) ||
      any_score(IsNan))
    return Rejection::kMissing;
  if (!IsBetweenZeroAnd(kMaxWeight, row.weight)) return Rejection::kInvalidWeight;
  if (settings.score_kind == ScoreKind::kProbability && any_score([&](double p) {
        return IsNoProbability(p) && (!settings.clip || IsNoProbability(Clipped(p)));
      })) {
    return Rejection::kInvalidProbability;
  }
  if (scored && !std::binary_search(settings.classes.begin(), settings.classes.end(), row.truth))
    return Rejection::kUnknownLabel;
  return std::nullopt;
}

// view(row) gives a row, which must last as long as its block of Block::kMaxRows.
template <class View>
Intake FeedClassRows(const Settings& settings, size_t rows, View view, Statistics& statistics) {
  const DefaultFloatMode mode;
  Intake intake;
  BlockBuilder blocks(settings, statistics);
  for (size_t at = 0; at < rows; ++at) {
    ClassRowView row = view(at);
    if (const std::optional<Rejection> reason = CheckClassRow(settings, row)) {
      ++intake.rejected[*reason];
    } else if (IsIgnored(settings, row)) {
      ++intake.rejected.ignored;
    } else {
      if (settings.clip && std::ranges::any_of(row.scores, IsNoProbability)) {
        row.scores = blocks.Clip(row.scores);
        ++intake.clipped;
      }
      if (!IsZero(row.weight)) blocks.Add(row);
    }
    if ((at + 1) % Block::kMaxRows == 0) blocks.Flush();
  }
  blocks.Flush();
  return intake;
}

// Holds what a row's view cannot find in the columns as they are.
struct RowRoom {
  std::vector<double> scores;
  Integers::Digits truth, prediction;
};

ClassRowView ViewIn(const Settings& settings, const Columns& columns, size_t row, double weight,
                    RowRoom& rooms) {
  std::vector<double>& room = rooms.scores;
  const std::string_view truth = columns[0].ClassAt(row, rooms.truth);
  const AnyColumn& predicted = columns[1];
  const size_t width = settings.classes.size();
  if (width == 0) return {truth, predicted.ClassAt(row, rooms.prediction), {}, weight};
  if (predicted.order == nullptr && predicted.numbers.doubles() != nullptr)
    return {truth, {}, {predicted.numbers.doubles() + row * width, width}, weight};
  room.resize(2 * width);
  predicted.numbers.Read(row * width, width, room.data());
  if (predicted.order == nullptr) return {truth, {}, {room.data(), width}, weight};
  for (size_t k = 0; k < width; ++k) room[width + k] = room[predicted.order->places()[k]];
  return {truth, {}, {room.data() + width, width}, weight};
}

std::optional<Rejection> CheckClassColumns(const Settings& settings, const Columns& columns,
                                           double weight) {
  RowRoom room;
  return CheckClassRow(settings, ViewIn(settings, columns, 0, weight, room));
}

Intake FeedClassColumns(const Settings& settings, const Columns& columns, Column weights,
                        size_t rows, Statistics& statistics) {
  if (const std::optional<Intake> intake =
          FeedCodedLabels(settings, columns, weights, rows, statistics))
    return *intake;
  absl::InlinedVector<RowRoom, 1> rooms(std::min(rows, Block::kMaxRows));
  const auto view = [&](size_t row) {
    double weight = 1;
    if (weights.present()) weights.Read(row, 1, &weight);
    return ViewIn(settings, columns, row, weight, rooms[row % Block::kMaxRows]);
  };
  return FeedClassRows(settings, rows, view, statistics);
}

}  // namespace

std::optional<Rejection> CheckLabels(const Settings& settings, std::string_view truth,
                                     std::string_view prediction, double weight) {
  return CheckClassRow(settings, {truth, prediction, {}, weight});
}

}  // namespace internal

namespace multiclass {
extern constexpr internal::RowRules kRowRules = {internal::CheckClassColumns,
                                                 internal::FeedClassColumns};
}  // namespace multiclass

size_t ClassInput::AddBatch(std::span<const ClassRow> rows) {
  const auto view = [&](size_t row) { return internal::ViewOf(rows[row]); };
  return state_.AddWith(rows.size(), [&](internal::Statistics& statistics) {
    return internal::FeedClassRows(state_.settings(), rows.size(), view, statistics);
  });
}

std::optional<Rejection> ClassInput::Check(const ClassRow& row) const {
  if (state_.settings().cluster) return Rejection::kMalformed;
  return internal::CheckClassRow(state_.settings(), internal::ViewOf(row));
}

namespace {

AnyRow InCluster(AnyRow row, double cluster) {
  row.numbers.push_back(cluster);
  return row;
}

}  // namespace

bool ClassInput::Add(const ClassRow& row, Cluster cluster) {
  if (state_.settings().cluster) return state_.Add(InCluster(row, cluster));
  state_.Reject(Rejection::kMalformed);
  return false;
}

size_t ClassInput::AddBatch(std::span<const ClassRow> rows, const Clusters& clusters) {
  size_t accepted = 0;
  for (size_t row = 0; row < std::max(rows.size(), clusters.size()); ++row) {
    if (!state_.settings().cluster) {
      state_.Reject(Rejection::kMalformed);
    } else if (rows.size() != clusters.size()) {
      state_.Reject(Rejection::kUnequalLengths);
    } else if (state_.Add(InCluster(rows[row], clusters.data()[row]))) {
      ++accepted;
    }
  }
  return accepted;
}

std::optional<Rejection> ClassInput::Check(const ClassRow& row, Cluster cluster) const {
  return state_.settings().cluster ? state_.Check(InCluster(row, cluster)) : Rejection::kMalformed;
}

}  // namespace tallymark
