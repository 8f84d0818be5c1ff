#ifndef TALLYMARK_TASK_INFO_H_
#define TALLYMARK_TASK_INFO_H_

// What a task is: the columns of its rows, its options and its metrics. Containers, readers,
// renderers and front ends know a task only through this declaration.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "tallymark/option_info.h"
#include "tallymark/options.h"
#include "tallymark/report.h"

namespace tallymark {

struct AnyColumn;

namespace internal {
struct MetricFormulas;
struct RowRules;
}  // namespace internal

// What a column holds. A row with a value outside its column's range is rejected.
enum class ColumnType {
  kNumber,       // any finite number
  kLabel,        // 1 for a positive row and 0 for a negative one
  kProbability,  // from 0 to 1
  kScore,        // any number but NaN
  kClass,        // the name of a class
  kClassScores,  // a score for each class of the state
  kCluster,      // the number of a Cluster, as ids.h describes
};

struct ColumnInfo {
  std::string_view name;
  ColumnType type;
  std::string_view help = {};

  // A row has one value in a column, unless the column sets one of the next two. Each of its
  // numbers is then of the column's type.

  // An option that is a list, of names or of numbers. A row has a number here for each entry, and
  // these are the column's parts. While the list is empty, it has one.
  const OptionInfo* parts = nullptr;
  // Whether a row has a list here, of any length. A row's lists go item by item, so a row whose
  // lists differ in length is rejected.
  bool is_list = false;

  // The type in a state with these settings, since a classifier's score_kind narrows it. A kScore
  // may be a probability or a predicted label, and kClassScores may be a predicted class.
  ColumnType TypeIn(const Settings& settings) const;
  // How many numbers a row then has in the column. It is 0 for a column of texts, and 1 for one of
  // lists, which has as many for each item.
  size_t NumbersIn(const Settings& settings) const;
  // Whether it then has parts, be it only one.
  bool HasPartsIn(const Settings& settings) const;
  // The names of those parts, in their order: the entries of their option, as text.
  std::vector<std::string> PartsIn(const Settings& settings) const;
  // How many rows a batch has, going by this column of it.
  size_t RowsOf(const AnyColumn& column, const Settings& settings) const;
};

// The metrics that a task offers, in the order of its reports.
struct MetricTable {
  std::span<const MetricInfo> infos;
  // How many, from the first, are chosen by default. It never changes once it is released, so
  // that the default states of all releases merge.
  size_t defaults = 0;
  const internal::MetricFormulas* formulas = nullptr;  // one for each metric
  // How many, from the first, "all" chooses, if that is not every one. It is set when a released
  // task gains a metric, so that the states and checkpoints made with "all" keep working.
  size_t all = SIZE_MAX;

  constexpr MetricTable WithAllFixedAt(size_t count) const {
    return {infos, defaults, formulas, count};
  }
};

// Whether a task estimates figures without truths, as estimate.h describes.
enum class Estimate { kNone, kAlone, kBeside };

struct TaskInfo {
  // Its stored states carry this name, so it never changes.
  std::string_view name;
  std::string_view help = {};
  // The truth comes first, unless the task only estimates. Any row may also have a weight.
  std::span<const ColumnInfo> columns = {};
  // Without metrics, intervals, confidence and cluster, which every task has.
  OptionList options = {};
  MetricTable metrics = {};
  Task task = Task::kOther;

  // Most tasks leave the rest out.

  // The options that its states hold even at their defaults, with spaces between.
  std::string_view always_stored = {};
  // Sets the defaults that depend on other options, and checks the rules between options.
  absl::Status (*complete)(const NamedOptions& given, Settings& settings) = nullptr;
  // How it takes rows, unless they are two to four columns of numbers.
  const internal::RowRules* rows = nullptr;
  Estimate estimate = Estimate::kNone;

  // What the model predicts. That is its name, except that "paired_binary" gives "binary".
  std::string_view Predicts() const { return task == Task::kOther ? name : Name(task); }
  // Its own options, and those of every task.
  std::vector<const OptionInfo*> AllOptions() const;
  // Whether this is the name or an alias of one of its metrics, or the name of a group of them.
  bool HasMetric(std::string_view metric) const;
  // The task that is like this one, but has a truth for each of several outputs. That may be this
  // one itself. It is null if there is none.
  const TaskInfo* WithSeveralTruths() const;
};

// The columns of a state's rows: those of its task and then, with the option `cluster`, the
// cluster.
absl::InlinedVector<ColumnInfo, 5> RowColumns(const Settings& settings);

// Every task of the library.
std::span<const TaskInfo* const> Tasks();

// Fails with kInvalidArgument, listing the tasks, if none has this name.
absl::StatusOr<const TaskInfo*> FindTask(std::string_view name);

// The task that predicts this, and whose rows have exactly these columns, in any order. So
// "binary" with truth, prediction and versus gives "paired_binary". Fails with kInvalidArgument,
// naming a column that is lacking or has no place.
absl::StatusOr<const TaskInfo*> FindTask(std::string_view predicts,
                                         std::span<const std::string_view> columns);

}  // namespace tallymark

#endif  // TALLYMARK_TASK_INFO_H_
