#ifndef TALLYMARK_OPTIONS_H_
#define TALLYMARK_OPTIONS_H_

// The options that shape a state. States merge only if theirs are equal.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tallymark/option_info.h"

namespace tallymark {

struct TaskInfo;
namespace internal {
class BinEdges;
}

// What a model predicts. A task that has no value here is kOther, and its TaskInfo names it.
enum class Task { kRegression, kBinary, kMulticlass, kOther };

// What a classifier's prediction is. It is declared, never guessed.
enum class ScoreKind {
  kProbability,  // of the positive class, in [0, 1]
  kLogit,        // its log-odds; may be infinite
  kRaw,          // any score that ranks rows; no log loss or Brier score
  kLabel,        // a predicted label, 0 or 1; confusion metrics only
};

std::string_view Name(Task task);
std::string_view Name(ScoreKind kind);
std::optional<ScoreKind> ScoreKindNamed(std::string_view name);

inline constexpr uint32_t kDefaultBins = 16384;
inline constexpr uint32_t kMaxBins = 1 << 24;
// As `bins`, it gives each distinct value a bin, however many there are. By name it is "exact".
inline constexpr uint32_t kExactBins = kUnlimited;
inline constexpr uint32_t kDefaultCalibrationBins = 10;
inline constexpr uint32_t kMaxCalibrationBins = 1000;
inline constexpr uint32_t kMaxClasses = 1'000'000;  // that have scores, or that one file names
inline constexpr uint32_t kMaxOutputs = 10'000;     // labels, levels or outputs of one model
inline constexpr double kDefaultConfidence = 0.95;
// How far outside 0 to 1 the option `clip` takes a probability. It covers a bfloat16's rounding.
inline constexpr double kClipMargin = 0.01;

struct RegressionOptions {
  // Names or aliases, in any order; "default" or an empty list for the default ones, "all" for
  // those that the task was first released with, and "everything" for every one.
  std::vector<std::string> metrics = {};
  // The quantile that the model predicts, from 0 to 1, for mean_pinball_loss.
  double quantile = 0.5;
  // The error past which huber_loss is linear.
  double huber_delta = 1;
  // For mean_tweedie_deviance: from -100 to 0, or from 1 to 100.
  double tweedie_power = 0;
  // The most distinct absolute errors kept for their quantiles, as for a binary task.
  uint32_t bins = kDefaultBins;
  // Whether to keep what confidence intervals need. Giving `confidence` implies it.
  bool intervals = false;
  std::optional<double> confidence = std::nullopt;  // kDefaultConfidence unless set
  // Any option of the task, by name. One that is given here overrides its field above.
  NamedOptions by_name = {};
  // Rows with this truth, such as -100, are counted apart and scored by nothing.
  OptionValue ignore = {};
  // Whether each row comes with its Cluster. Every metric then gets a jackknife interval.
  bool cluster = false;
};

struct BinaryOptions {
  // As for regression. The three lists leave out what the kind of score
  // cannot give.
  std::vector<std::string> metrics = {};
  ScoreKind score_kind = ScoreKind::kProbability;
  // A row is predicted positive when score >= threshold. Unless set, it is 0.5
  // for probabilities and 0 for logits and raw scores.
  std::optional<double> threshold = std::nullopt;
  // The weight of recall in fbeta.
  double beta = 1;
  // The most distinct scores kept for ROC AUC and average precision, from 2 to
  // kMaxBins, or kExactBins. Up to this many, both are exact; past it, they come with bounds.
  uint32_t bins = kDefaultBins;
  // Into how many equal parts calibration cuts the probabilities from 0 to 1.
  uint32_t calibration_bins = kDefaultCalibrationBins;
  // As for regression.
  bool intervals = false;
  std::optional<double> confidence = std::nullopt;
  NamedOptions by_name = {};
  OptionValue ignore = {};
  // Whether a probability within kClipMargin of the range is taken as 0 or 1, and counted.
  bool clip = false;
  bool cluster = false;  // as for regression
  // Scores to which the bins are fitted, such as those of a validation set. See fitted_bins.h.
  std::optional<std::vector<double>> bins_from = std::nullopt;
};

struct MulticlassOptions {
  // As for a binary task.
  std::vector<std::string> metrics = {};
  // For rows with scores, all the classes, in any order. For predicted labels, none.
  std::vector<std::string> classes = {};
  // Unless set, probabilities if there are classes. Logits go through softmax.
  std::optional<ScoreKind> score_kind = std::nullopt;
  // The k of top_k_accuracy.
  uint32_t top_k = 2;
  // For each class's histogram, as for a binary task.
  uint32_t bins = kDefaultBins;
  // As for a binary task.
  uint32_t calibration_bins = kDefaultCalibrationBins;
  bool intervals = false;
  std::optional<double> confidence = std::nullopt;
  NamedOptions by_name = {};
  OptionValue ignore = {};
  bool clip = false;
  bool cluster = false;
  // In place of top_k. Several, such as {1, 5}, give top_1_accuracy and top_5_accuracy.
  std::vector<uint32_t> top_ks = {};
};

// The same options by name, as AnyAccumulator takes them.
NamedOptions ByName(const RegressionOptions& options);
NamedOptions ByName(const BinaryOptions& options);
NamedOptions ByName(const MulticlassOptions& options);

// A state's options besides its metrics, checked and with defaults filled in.
// Those that the task lacks keep the values here.
struct Settings {
  Task task = Task::kRegression;
  ScoreKind score_kind = ScoreKind::kProbability;
  double threshold = 0.5;
  double beta = 1;
  uint32_t bins = kDefaultBins;
  uint32_t top_k = 2;
  std::vector<std::string> classes = {};  // sorted
  double quantile = 0.5;
  double huber_delta = 1;
  double tweedie_power = 0;
  uint32_t calibration_bins = kDefaultCalibrationBins;
  std::optional<double> confidence = std::nullopt;  // absent without intervals
  bool paired = false;                              // whether the task is one of paired.h
  const TaskInfo* task_info = nullptr;
  NamedOptions others = {};  // the options that have no field here
  std::optional<std::string> ignore = std::nullopt;
  bool clip = false;
  bool cluster = false;                                       // whether a row ends with its cluster
  std::shared_ptr<const internal::BinEdges> edges = nullptr;  // those that `bins_from` gave
  // For a model with several outputs, their names in the order of their columns, and what the task
  // calls one, such as "label".
  std::vector<std::string> outputs = {};
  std::string_view output_kind = {};

  // The value of any option of the task.
  OptionValue Get(const OptionInfo& option) const;

  // Whether a truth, as text, is the label to ignore. So is -100.0, if that label is -100.
  bool Ignores(std::string_view truth) const;
  // The truth that makes a row of numbers an ignored one. If the label is a word, this is a number
  // that stands in for it, which whoever reads the labels passes on.
  std::optional<double> IgnoredNumber() const;
};

// What a user can do about a probability that is rejected. It names options as errors.h describes.
std::string ProbabilityAdvice(const Settings& settings);

}  // namespace tallymark

#endif  // TALLYMARK_OPTIONS_H_
