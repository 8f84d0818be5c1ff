#include "readers/wide_columns.h"

#include <algorithm>
#include <numeric>

#include "tallymark/class_columns.h"
#include "tallymark/errors.h"

namespace tallymark::readers {
namespace {

using text::Cat;
using text::Counted;
using ColumnNames = std::vector<std::string>;

ColumnNames SplitAtCommas(const std::string& names) {
  constexpr OptionInfo kNames = {.name = "columns", .type = OptionType::kList};
  return kNames.Read(names)->list();
}

std::string_view OptionFor(const ColumnInfo& column, const ColumnNaming& naming) {
  return column.name == "prediction" ? naming.prediction_option : column.name;
}

void WarnOfOrder(const ColumnNaming& naming, const std::optional<std::string>& warning) {
  if (warning && naming.hooks.on_warning) naming.hooks.on_warning(*warning);
}

// Scores of several classes take a column each, in the order of the classes' names, as a row has
// them.
absl::Status PlaceClassScores(const TaskInfo& task, const std::string& named,
                              const ColumnNaming& naming, NamedOptions& of_task, Schema& schema) {
  const OptionInfo& option = **std::ranges::find(task.options, "classes", &OptionInfo::name);
  const ColumnNames columns = SplitAtCommas(named);
  const OptionValue& classes = of_task.try_emplace(Cat(option.name), columns).first->second;
  TALLYMARK_ASSIGN_OR_RETURN(names, option.Read(classes));
  if (columns.size() == 1 && names.list().size() > 1) {
    schema.AddArray({.name = columns.front(),
                     .places = ScoreOrder(names.list()).places(),
                     .option = "score",
                     .parts_option = option.name},
                    names.list());
    return absl::OkStatus();
  }
  if (names.list().size() != columns.size()) {
    return absl::InvalidArgumentError(Cat("`classes` lists ", names.list().size(),
                                          ", but `score` names ",
                                          Counted(columns.size(), "column")));
  }
  if (columns.size() == 1) {
    return absl::InvalidArgumentError(
        "scores need at least 2 classes; name a column for each in `score`, or if one column has "
        "them all, list its `classes`");
  }
  // Without a header, a column's number says nothing of its class.
  const ClassColumns matched = naming.previews_others.dialect.has_header
                                   ? MatchClassColumns(columns, names.list())
                                   : ClassColumns{names.list()};
  WarnOfOrder(naming, matched.warning);
  for (const ScoreOrder order(matched.classes); const size_t place : order.places())
    schema.values.emplace_back(columns[place]);
  return absl::OkStatus();
}

// 0, 1, 2 and so on, for the entries of the first array in the column, if it has one.
absl::StatusOr<ColumnNames> NumberedEntries(const Preview& preview, const std::string& name,
                                            const OptionInfo& parts) {
  const std::optional<Preview::Column> column = preview.Of(name);
  std::vector<std::string_view> entries;
  for (size_t row = 0; column && row < column->first_cells.size() && entries.empty(); ++row) {
    if (column->first_cells[row].starts_with('{')) {
      return absl::InvalidArgumentError(Cat("the column ", text::Quoted(name),
                                            " holds objects, so list their keys in `", parts.name,
                                            "`"));
    }
    SplitArray(column->first_cells[row], entries);
  }
  ColumnNames numbers;
  for (size_t place = 0; place < entries.size(); ++place) numbers.push_back(Cat(place));
  return numbers;
}

// Those of the first column that names several, or else the numbers of an array's entries.
absl::StatusOr<ColumnNames> DefaultPartNames(const TaskInfo& task, const OptionInfo& parts,
                                             const ColumnNaming& naming) {
  std::vector<size_t> places;
  for (size_t place = 0; place < task.columns.size(); ++place) {
    if (task.columns[place].parts != &parts) continue;
    if (ColumnNames names = SplitAtCommas(naming.names[place]); names.size() > 1) return names;
    places.push_back(place);
  }
  TALLYMARK_ASSIGN_OR_RETURN(
      numbers, NumberedEntries(naming.previews_others, naming.names[places.back()], parts));
  return numbers.empty() ? ColumnNames{naming.names[places.front()]} : numbers;
}

class PartPlacer {
 public:
  PartPlacer(const TaskInfo& task, const ColumnNaming& naming, NamedOptions& of_task,
             Schema& schema)
      : task_(task), naming_(naming), of_task_(of_task), schema_(schema) {}

  absl::Status Place(size_t place) {
    const ColumnInfo& info = task_.columns[place];
    const std::string_view option = OptionFor(info, naming_);
    const ColumnNames columns = SplitAtCommas(naming_.names[place]);
    if (columns.size() == 1 && info.parts->type != OptionType::kList &&
        !of_task_.contains(info.parts->name)) {
      schema_.values.emplace_back(columns.front());
      return absl::OkStatus();
    }
    TALLYMARK_ASSIGN_OR_RETURN(parts, PartNames(*info.parts));
    if (columns.size() == 1) {
      std::vector<size_t> places(parts.size());
      std::iota(places.begin(), places.end(), 0);
      if (parts.size() == 1) {
        schema_.values.emplace_back(columns.front());
      } else {
        schema_.AddArray({.name = columns.front(),
                          .places = std::move(places),
                          .option = option,
                          .parts_option = info.parts->name},
                         parts);
      }
      return absl::OkStatus();
    }
    if (columns.size() != parts.size()) {
      return absl::InvalidArgumentError(
          Cat(names_by_default_ ? Cat("`truth` names ", Counted(parts.size(), "column"))
                                : Cat("`", info.parts->name, "` lists ", parts.size()),
              ", but `", option, "` names ", Counted(columns.size(), "column")));
    }
    // Without a header, a column's number says nothing of its part.
    const PartColumns matched = naming_.previews_others.dialect.has_header
                                    ? MatchPartColumns(columns, parts, truths_, info.parts->type)
                                    : PartColumns::InOrder(columns.size());
    WarnOfOrder(naming_, matched.warning);
    for (const size_t column : matched.places) schema_.values.emplace_back(columns[column]);
    if (place == 0) truths_ = columns;
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<ColumnNames> PartNames(const OptionInfo& option) {
    if (!of_task_.contains(option.name)) {
      if (option.type != OptionType::kList) {
        return absl::InvalidArgumentError(Cat("`task` ", task_.Predicts(), " needs `", option.name,
                                              "`, with one for each column of predictions"));
      }
      TALLYMARK_ASSIGN_OR_RETURN(defaults, DefaultPartNames(task_, option, naming_));
      of_task_[Cat(option.name)] = std::move(defaults);
      names_by_default_ = true;
    }
    TALLYMARK_ASSIGN_OR_RETURN(entries, option.Read(of_task_.find(option.name)->second));
    ColumnNames names = entries.list();
    for (const double number : entries.numbers()) names.push_back(OptionValue(number).ToString());
    if (names.empty()) return absl::InvalidArgumentError(Cat("`", option.name, "` is empty"));
    return names;
  }

  const TaskInfo& task_;
  const ColumnNaming& naming_;
  NamedOptions& of_task_;
  Schema& schema_;
  bool names_by_default_ = false;
  ColumnNames truths_;  // their columns, if each part has one
};

// Whether a name with commas in it is that of one column.
bool IsOneColumn(const std::string& name, const Preview& preview) {
  if (!preview.path) return true;
  const std::optional<Preview::Column> column = preview.Of(name);
  return column ? column->exists : name.find(", ") != std::string::npos;
}

// What to do instead of giving several columns where the task takes one.
std::string AdviceForSeveral(const TaskInfo& task, const ColumnInfo& column) {
  if (task.name != task.Predicts()) return "; two models or an estimate take one at a time";
  if (column.is_list) return "";
  if (column.type != ColumnType::kNumber)
    return "; for several labels a row, use `task` multilabel";
  return column.name == "truth"
             ? ""
             : "; name as many in `truth` for several outputs, or use `task` quantiles";
}

}  // namespace

absl::Status CheckIsOneColumn(std::string_view option, const std::string& name,
                              const Preview& preview, std::string_view advice) {
  const ColumnNames columns = SplitAtCommas(name);
  if (columns.size() < 2 || IsOneColumn(name, preview)) return absl::OkStatus();
  const std::optional<Preview::Column> first = preview.Of(columns.front());
  if (!first || !first->exists) return absl::OkStatus();
  return absl::InvalidArgumentError(
      Cat("`", option, "` names ", columns.size(), " columns, but takes one here", advice));
}

const TaskInfo& WithOutputs(const TaskInfo& task, const ColumnNaming& naming,
                            const NamedOptions& of_task) {
  const TaskInfo* variant = task.WithSeveralTruths();
  if (variant == nullptr || variant == &task) return task;
  const std::string& truth = naming.names.front();
  const bool has_several =
      of_task.contains(variant->columns.front().parts->name) ||
      (SplitAtCommas(truth).size() > 1 && !IsOneColumn(truth, naming.previews_truth));
  return has_several ? *variant : task;
}

absl::Status PlaceColumns(const TaskInfo& task, const ColumnNaming& naming, NamedOptions& of_task,
                          Schema& schema) {
  PartPlacer parts(task, naming, of_task, schema);
  for (size_t place = 0; place < task.columns.size(); ++place) {
    const ColumnInfo& info = task.columns[place];
    if (info.type == ColumnType::kClassScores && naming.prediction_option == "score") {
      TALLYMARK_RETURN_IF_ERROR(
          PlaceClassScores(task, naming.names[place], naming, of_task, schema));
    } else if (info.parts != nullptr && info.type != ColumnType::kClassScores) {
      TALLYMARK_RETURN_IF_ERROR(parts.Place(place));
    } else {
      TALLYMARK_RETURN_IF_ERROR(
          CheckIsOneColumn(OptionFor(info, naming), naming.names[place],
                           info.name == "truth" ? naming.previews_truth : naming.previews_others,
                           AdviceForSeveral(task, info)));
      schema.values.emplace_back(naming.names[place]);
    }
    if (place == 0) schema.truths = schema.values.size();
  }
  return absl::OkStatus();
}

}  // namespace tallymark::readers
