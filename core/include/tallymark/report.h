#ifndef TALLYMARK_REPORT_H_
#define TALLYMARK_REPORT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "tallymark/options.h"
#include "tallymark/rejection.h"

namespace tallymark {

// Which way a better model moves a metric.
enum class Better { kNeither, kLower, kHigher, kNearZero };

// How a metric is known. Its text must live as long as the program.
struct MetricInfo {
  std::string_view name;
  std::string_view formula = {};
  std::string_view aliases = {};  // other accepted names, with spaces between
  Better better = Better::kNeither;
  std::string_view title = {};  // what a chart calls it, such as "ROC AUC"
  // A page shows first the metrics that have a rank here, lowest rank first. 0 is no rank.
  int headline = 0;
  std::string_view group = {};  // a name that chooses this metric together with others

  std::vector<std::string_view> Aliases() const;
  bool IsNamed(std::string_view name_or_alias) const;
};

// A confidence interval: how far the metric may be from its value on all the rows
// that these were drawn from. That is sampling error, and has nothing to do with
// the binning error that the metrics ending in _low and _high bound.
struct Interval {
  double lower, upper;
  double standard_error;
  // As many rows of equal weight would be worth these. For the jackknife, the groups of clusters.
  double effective_rows;
};

// How the ends of an interval are named, after their metric.
inline constexpr std::string_view kLowerSuffix = "_ci_lower";
inline constexpr std::string_view kUpperSuffix = "_ci_upper";

// The name of a figure that is estimated without truths starts with this, as does a sum behind it.
inline constexpr std::string_view kEstimatePrefix = "estimated_";
constexpr bool IsEstimate(std::string_view name) { return name.starts_with(kEstimatePrefix); }

// The true value of a figure that is read from a histogram is certain to lie between these.
struct Bounds {
  double low, high;
};

// What a formula gives.
struct MetricValue {
  // Absent when the metric is undefined, as 0/0 is. It may be infinite.
  std::optional<double> value;
  // Why it is undefined or infinite, which rows it leaves out, or that its
  // bounds are wide. Usually empty.
  std::string note = {};
  // "wilson", "delong", "t" or "jackknife", if intervals were asked for and the metric has one.
  std::string_view interval_method = {};
  // Absent even then if the value is not finite, or the rows are too few or alike.
  std::optional<Interval> interval = std::nullopt;
  // For accuracy, that of always naming the commonest class.
  std::optional<double> baseline = std::nullopt;
  // Present if so many rows share a bin that the value should not be shown without them.
  std::optional<Bounds> wide_bounds = std::nullopt;

  static MetricValue Undefined(std::string_view why);

  // Adds to the note.
  void Remark(std::string_view remark);
};

// Each class's figures, and the confusion matrix.
struct ClassTable {
  struct Class {
    std::string name;
    double support;  // the weight of its rows
    std::optional<double> precision, recall, f1;
    std::optional<double> jaccard = std::nullopt;  // its intersection over union
  };
  struct Cell {
    size_t truth, prediction;  // indexes into `classes`
    double weight;
  };

  std::vector<Class> classes;  // those seen as truth or prediction, by name
  std::vector<Cell> cells;     // those that are not 0, by truth and then prediction
};

// An accumulator's metrics at one moment: a plain value, apart from its source.
struct Report {
  struct Entry : MetricValue {
    MetricInfo info;
  };

  // The figures of one output of a model that has several: a label, a quantile's level, or one of
  // a regression's targets. Each output of a report has the same metrics.
  struct Output {
    std::string name;  // the user's text
    std::vector<Entry> metrics = {};

    // The name under which Get and Find have one of its figures, such as "f1[cat]".
    std::string NameOf(const Entry& entry) const;
  };

  Task task = Task::kRegression;
  uint64_t rows = 0;  // accepted rows, those of weight 0 among them
  Rejections rejected;
  std::vector<Entry> metrics;
  // For a multiclass task, if a chosen metric keeps the confusion matrix.
  std::optional<ClassTable> classes = std::nullopt;

  std::optional<double> confidence = std::nullopt;  // of the intervals, if there are any
  const TaskInfo* task_info = nullptr;

  // Each is present if its option is on. Ignored rows are not among `rows`, but clipped ones are.
  std::optional<uint64_t> ignored = std::nullopt;
  std::optional<uint64_t> clipped = std::nullopt;
  // Where estimates stand beside realized figures, the rows that the estimates are over.
  std::optional<uint64_t> estimated_rows = std::nullopt;

  // In the order of their columns. It is empty unless a chosen metric has a figure for each.
  std::vector<Output> outputs = {};
  std::string_view output_kind = {};  // what the task calls one: "label", "level" or "output"

  // Whether a rendered table of its classes has their Jaccard index, as it does beside the mean.
  bool ShowsClassJaccard() const { return Find("jaccard_macro") != nullptr; }
  // Whether all its figures are estimates, made without truths.
  bool IsEstimated() const;
  // How many rows the figure of this name is over.
  uint64_t RowsOf(std::string_view name) const;

  // What the model predicts, such as "binary". A paired task gives the name of its single one.
  std::string_view TaskName() const;

  // The value of a metric, by name or alias, or an end of its interval, such as "rmse_ci_lower".
  // An output's figure is named as in "f1[cat]" and "f1[cat]_ci_lower". Fails with kNotFound if the
  // report has no such figure, and with kFailedPrecondition and the reason if it is undefined.
  absl::StatusOr<double> Get(std::string_view name) const;

  // Null if the report has no such metric.
  const Entry* Find(std::string_view name) const;

  // Calls visit(name, entry) for each metric, and then for each figure of each output.
  void ForEachFigure(absl::FunctionRef<void(std::string_view, const Entry&)> visit) const;
};

// An accumulator's additive sums, rounded to doubles. More rows never lower one:
// a signed sum comes as its positive and its negative part.
struct Sums {
  uint64_t rows = 0;
  Rejections rejected;
  std::vector<std::pair<std::string, double>> totals;
};

}  // namespace tallymark

#endif  // TALLYMARK_REPORT_H_
