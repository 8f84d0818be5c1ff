// The options of a FileReader: their declarations, and the rules between them.

#include "readers/input.h"

#include <algorithm>
#include <array>

#include "readers/transcoder.h"
#include "readers/wide_columns.h"
#include "tallymark/gathering.h"
#include "tallymark/times.h"

namespace tallymark {
namespace readers {
namespace {

using text::Cat;
using text::Quoted;

constexpr OptionInfo Text(std::string_view name, std::string_view help,
                          std::string_view choices = {}) {
  return {.name = name, .type = OptionType::kText, .help = help, .choices = choices};
}

constexpr OptionInfo kTruth =
    Text("truth",
         "The column of true values or labels. For several labels or outputs, it is a column for "
         "each, with commas between, or one column of arrays.");
constexpr OptionInfo kPred =
    Text("pred",
         "The column of predicted values or labels. For several labels, levels or outputs, it is a "
         "column for each, or one column of arrays.");
constexpr OptionInfo kScore =
    Text("score",
         "For a classifier or a ranking, the column of scores, in place of `pred`. A multiclass "
         "task has a "
         "column for each class, with commas between. They are named after the classes, unless "
         "`classes` lists those. With `classes`, it may also be one column of arrays or objects. A "
         "multilabel task has a column for each label. In a ranking, the highest score comes "
         "first, and -inf is for an item that was not retrieved.");
constexpr OptionInfo kEstimate = {
    .name = "estimate",
    .type = OptionType::kFlag,
    .help =
        "For two classes, estimate the metrics from calibrated probabilities, which needs no "
        "`truth`. With `truth`, the estimates stand beside the realized figures."};
constexpr OptionInfo kWeight = Text("weight", "The column of row weights, from 0 to 1e15.");
constexpr OptionInfo kCluster =
    Text("cluster",
         "The column that says which rows belong together, such as a user's id. Every metric then "
         "gets a jackknife interval that allows for that.");
constexpr OptionInfo kTime =
    Text("time", "The column of times: ISO 8601, dates like 1 May 2024, or Unix numbers.");
constexpr OptionInfo kId = Text("id", "The column that pairs a prediction with its label.");
constexpr OptionInfo kQuery =
    Text("query",
         "For ranking, the column that says which query each row is an item of. Without it, a row "
         "is a whole query, and `truth` and `score` are columns of arrays.");
constexpr OptionInfo kPositive =
    Text("positive", "For two classes, the positive label. All other labels are negative.");
constexpr OptionInfo kDefaultLabel =
    Text("default_label", "The truth of a prediction that gets no label.");
constexpr OptionInfo kDecimal =
    Text("decimal", "The decimal mark, for a file that could be read with either.", "point comma");
constexpr OptionInfo kEncoding = Text(
    "encoding", "The encoding of the text, such as windows-1252 or UTF-16. The default is UTF-8.");
constexpr OptionInfo kTimeFormat =
    Text("time_format",
         "The strftime pattern of times that are written another way, such as '%d/%m/%Y %H:%M'.");
constexpr OptionInfo kTimeUnit = {.name = "time_unit",
                                  .type = OptionType::kText,
                                  .help = "The unit of Unix numbers.",
                                  .default_value = "s",
                                  .choices = "s ms us ns"};
constexpr OptionInfo kRowNames = {
    .name = "row_names",
    .type = OptionType::kFlag,
    .help = "Each row starts with a name that the header lacks, as R writes them."};
constexpr OptionInfo kNoHeader = {
    .name = "no_header",
    .type = OptionType::kFlag,
    .help = "A CSV file has no header, so its columns are named 1, 2, 3 and so on."};
constexpr OptionInfo kQuoting = Text(
    "quoting", "Whether quotes enclose cells, for a file that could be read either way.", "on off");
constexpr OptionInfo kMissingValues = {
    .name = "missing",
    .type = OptionType::kList,
    .help =
        "The spellings of a missing value, in place of the usual ones such as NA. An empty cell is "
        "always missing, and an empty list adds nothing to that."};
constexpr OptionInfo kParquetConverter = {
    .name = "parquet_converter", .type = OptionType::kList, .separator = '\n'};
constexpr OptionInfo kSkipBad = {.name = "skip_bad",
                                 .type = OptionType::kFlag,
                                 .help = "Count bad rows and go on, as a monitor always does."};
constexpr OptionInfo kLabels = Text("labels", "Take the truths from this file, by `id`.");
constexpr OptionInfo kThreads = {.name = "threads",
                                 .type = OptionType::kWhole,
                                 .help = "Read each CSV file on this many threads.",
                                 .default_value = 1.0,
                                 .min = 1,
                                 .max = 256};
constexpr OptionInfo kFollow = {
    .name = "follow",
    .type = OptionType::kFlag,
    .help = "At the end of the file, wait for more rows, through rotation and truncation."};

// Every task has these two columns, or may have. Any other column is an option of its own name.
constexpr std::string_view kTruthColumn = "truth";
constexpr std::string_view kPredictionColumn = "prediction";

// The options that follow from the list of tasks.
struct TaskOptions {
  TaskOptions() {
    std::vector<std::string_view> names;
    for (const TaskInfo* each : Tasks()) {
      if (each->name == each->Predicts()) names.push_back(each->name);
      for (const ColumnInfo& column : each->columns) {
        if (column.name != kTruthColumn && column.name != kPredictionColumn &&
            std::ranges::count(columns, column.name, &OptionInfo::name) == 0)
          columns.push_back(Text(column.name, column.help));
      }
    }
    choices = text::Join(names, " ");
    task = Text("task", "What the model predicts.", choices);
    all = {&task, &kTruth, &kPred, &kScore};
    for (const OptionInfo& column : columns) all.push_back(&column);
    all.insert(all.end(), {&kQuery, &kEstimate, &kWeight, &kCluster, &kPositive, &kTime, &kTimeUnit,
                           &kTimeFormat, &kId, &kDefaultLabel, &kMissingValues, &kDecimal,
                           &kEncoding, &kNoHeader, &kQuoting, &kRowNames, &kSkipBad});
  }

  std::string choices;
  OptionInfo task;
  std::vector<OptionInfo> columns;
  std::vector<const OptionInfo*> all;
};

const TaskOptions& OfTasks() {
  static const TaskOptions options;
  return options;
}

absl::Status Refused(std::string_view why) { return absl::InvalidArgumentError(Cat(why)); }

std::optional<std::string> Given(const OptionInfo& option, const NamedOptions& own) {
  return own.contains(option.name) ? std::optional(ValueOf(option, own).text()) : std::nullopt;
}

const OptionInfo* OptionOf(const TaskInfo& task, std::string_view name) {
  const auto found = std::ranges::find(task.options, name, &OptionInfo::name);
  return found != task.options.end() ? *found : nullptr;
}

absl::StatusOr<const TaskInfo*> EstimatingTask(std::string_view predicts,
                                               std::span<const std::string_view> columns,
                                               const NamedOptions& own) {
  const bool has_truth = own.contains(kTruth.name);
  for (const OptionInfo* option : {&kId, &kLabels, &kPositive}) {
    if (!has_truth && own.contains(option->name))
      return Refused(Cat("`", option->name, "` is for labels, and so needs `truth`"));
  }
  const Estimate wanted = has_truth ? Estimate::kBeside : Estimate::kAlone;
  const auto task = std::ranges::find_if(Tasks(), [&](const TaskInfo* each) {
    return each->estimate == wanted && each->Predicts() == predicts;
  });
  if (task == Tasks().end()) return Refused(Cat("`estimate` is for `task` binary, not ", predicts));
  for (const std::string_view column : columns) {
    if (std::ranges::count((*task)->columns, column, &ColumnInfo::name) == 0)
      return Refused(Cat("`", column, "` does not go with `estimate`"));
  }
  return *task;
}

// The task for the columns that are named, and the file's name for each of them.
absl::StatusOr<const TaskInfo*> ChooseTask(const NamedOptions& own,
                                           std::vector<std::string>& names) {
  const std::optional<std::string> predicts = Given(OfTasks().task, own);
  if (!predicts)
    return Refused(Cat("say what the model predicts with `task`: ",
                       text::Join(text::Words(OfTasks().choices))));
  const TaskInfo& single = **FindTask(*predicts);
  const bool classifies = OptionOf(single, "score_kind") != nullptr;
  const std::optional<std::string> pred = Given(kPred, own);
  const std::optional<std::string> score = Given(kScore, own);
  if (score && pred && !classifies && single.columns.back().is_list)
    return Refused("give either `score` or `pred`, which mean the same here");
  if (score && !classifies && !single.columns.back().is_list)
    return Refused(
        Cat("`score` is for classifiers, as with `task` binary; ", *predicts, " takes `pred`"));
  if (classifies && pred.has_value() == score.has_value())
    return Refused("give either `score`, for scores, or `pred`, for predicted labels");
  if (!pred && !score &&
      std::ranges::count(single.columns, kPredictionColumn, &ColumnInfo::name) > 0)
    return Refused(Cat("name the column of predictions with `",
                       single.columns.back().is_list ? "score" : "pred", "`"));

  std::map<std::string_view, std::string> named;
  if (const auto truth = Given(kTruth, own)) named[kTruthColumn] = *truth;
  if (pred || score) named[kPredictionColumn] = pred ? *pred : *score;
  for (const OptionInfo& column : OfTasks().columns) {
    if (const auto name = Given(column, own)) named[column.name] = *name;
  }
  std::vector<std::string_view> columns;
  columns.reserve(named.size());
  for (const auto& [column, name] : named) columns.push_back(column);
  TALLYMARK_ASSIGN_OR_RETURN(task, ValueOf(kEstimate, own).flag()
                                       ? EstimatingTask(*predicts, columns, own)
                                       : FindTask(*predicts, columns));
  for (const ColumnInfo& column : task->columns) names.push_back(named[column.name]);
  return task;
}

absl::StatusOr<AnyAccumulator> MakeAccumulator(const NamedOptions& own, NamedOptions of_task,
                                               const Preview& preview, Schema& schema,
                                               const FileHooks& hooks) {
  ColumnNaming naming = {
      {}, (own.contains(kPred.name) ? kPred : kScore).name, preview, preview, hooks};
  if (preview.path && own.contains(kLabels.name)) naming.previews_truth.path = Given(kLabels, own);
  TALLYMARK_ASSIGN_OR_RETURN(chosen, ChooseTask(own, naming.names));
  const TaskInfo* task = &WithOutputs(*chosen, naming, of_task);
  if (own.contains(kPred.name) && OptionOf(*task, "score_kind") != nullptr) {
    for (const char* name : {"score_kind", "classes"}) {
      if (of_task.contains(name))
        return Refused(Cat("`", name, "` needs `score`, since `pred` gives labels"));
    }
    of_task["score_kind"] = Name(ScoreKind::kLabel);
  }
  TALLYMARK_RETURN_IF_ERROR(PlaceColumns(*task, naming, of_task, schema));
  if (const std::optional<std::string> cluster = Given(kCluster, own)) {
    schema.values.push_back(cluster);
    of_task[Cat(kCluster.name)] = true;
  }
  TALLYMARK_ASSIGN_OR_RETURN(like, AnyAccumulator::Create(task->name, of_task));
  TALLYMARK_RETURN_IF_ERROR(like.CheckUsed(of_task));
  return like;
}

absl::Status ReadSpelling(const NamedOptions& own, const TaskInfo& task, Schema& schema) {
  if (own.contains(kMissingValues.name))
    schema.missing = MissingValues(ValueOf(kMissingValues, own).list());
  schema.positive = Given(kPositive, own);
  if (schema.positive && task.columns.front().type != ColumnType::kLabel)
    return Refused(Cat("`positive` is for `task` binary, not ", task.Predicts()));
  if (schema.positive && schema.missing.HasName(Trimmed(*schema.positive)))
    return Refused(Cat("`positive`: ", Quoted(*schema.positive),
                       " stands for a missing value, so it cannot be a label; list the spellings "
                       "of one in `missing`"));
  if (const auto mark = Given(kDecimal, own))
    schema.decimal = mark == "comma" ? DecimalMark::kComma : DecimalMark::kPoint;

  for (const OptionInfo* option : {&kTimeUnit, &kTimeFormat}) {
    if (!schema.time && own.contains(option->name))
      return Refused(Cat("`", option->name, "` needs `time`"));
  }
  schema.times.unit = *ReadDuration("1" + ValueOf(kTimeUnit, own).text());
  const std::optional<std::string> pattern = Given(kTimeFormat, own);
  schema.times.numbers_are_unix = pattern == "%s" || Given(kTimeUnit, own) == "s";
  if (!pattern || pattern == "%s") return absl::OkStatus();
  if (own.contains(kTimeUnit.name)) return Refused("`time_unit` does not go with `time_format`");
  absl::StatusOr<TimeFormat> format = TimeFormat::Of(*pattern);
  if (format.ok()) schema.times.format = *format;
  return text::InContext("`time_format`", format.status());
}

absl::Status CheckQuery(const NamedOptions& own, const TaskInfo& task) {
  if (own.contains(kQuery.name)) TALLYMARK_RETURN_IF_ERROR(CheckTakesQueries(task));
  if (own.contains(GatherOptions::Declared().name) && !own.contains(kQuery.name))
    return Refused("`max_gathered` needs `query`");
  if (own.contains(kQuery.name) && own.contains(kId.name)) {
    return Refused(
        "`id` does not go with `query`; to join labels, give each query as one row of arrays");
  }
  return absl::OkStatus();
}

absl::StatusOr<Dialect> DialectOf(const NamedOptions& own) {
  Dialect dialect = {Given(kEncoding, own), ValueOf(kRowNames, own).flag(),
                     !ValueOf(kNoHeader, own).flag()};
  if (dialect.row_names && !dialect.has_header)
    return Refused("`row_names` does not go with `no_header`");
  if (const auto quoting = Given(kQuoting, own))
    dialect.quoting = quoting == "on" ? Quoting::kOn : Quoting::kOff;
  if (dialect.encoding &&
      (SameWord(*dialect.encoding, "utf-8") || SameWord(*dialect.encoding, "utf8")))
    dialect.encoding.reset();
  if (dialect.encoding)
    TALLYMARK_RETURN_IF_ERROR(
        text::InContext("`encoding`", Transcoder::From(*dialect.encoding).status()));
  return dialect;
}

// The default label is read as a cell of the column of truths would be.
absl::StatusOr<std::optional<MonitorOptions::Truth>> DefaultLabel(const NamedOptions& own,
                                                                  const AnyAccumulator& like,
                                                                  Schema schema) {
  using Truth = MonitorOptions::Truth;
  const std::optional<std::string> label = Given(kDefaultLabel, own);
  if (!label) return std::optional<Truth>();
  if (!schema.id) return Refused("`default_label` needs `id`");
  schema = schema.OfLabels();
  schema.id.reset();
  // It is one value, which stands for each part or item of a truth.
  schema.arrays.clear();
  schema.values.front() = "truth";
  std::fill(schema.values.begin() + 1, schema.values.end(), std::nullopt);
  const std::string cell =
      like.task().columns.front().is_list ? Cat("[", *label, "]") : Cat(Trimmed(*label));
  schema.decimal = DecimalMark::kPoint;
  Row row;
  if (RowDecoder(schema, like).Read({.cells = {cell}, .fault = {}}, row) ||
      (!row.values.lengths.empty() && row.values.lengths[0] != 1))
    return Refused(Cat("`default_label`: ", Quoted(*label), " is not a valid truth"));
  return std::optional(row.values.texts.empty() ? Truth(row.values.numbers[0])
                                                : row.values.texts[0]);
}

}  // namespace

absl::Status Input::CheckTimes(bool has_windows) const {
  if (schema.time.has_value() == has_windows) return absl::OkStatus();
  return Refused(Cat(has_windows ? "`window`" : "`time`",
                     " is for time windows, which need both `time` and `window`"));
}

}  // namespace readers

OptionList FileReader::Declared() { return readers::OfTasks().all; }

OptionList FileReader::DeclaredForReadInto() {
  static const std::array kAll = {&readers::kLabels, &readers::kThreads,
                                  &GatherOptions::Declared()};
  return kAll;
}

OptionList FileReader::DeclaredForFollow() {
  static constexpr std::array kAll = {&readers::kFollow};
  return kAll;
}

absl::StatusOr<FileReader> FileReader::Create(NamedOptions options, FileHooks hooks) {
  return CreateFor(std::nullopt, std::move(options), std::move(hooks));
}

absl::StatusOr<FileReader> FileReader::CreateFor(const std::optional<std::string>& path,
                                                 NamedOptions options, FileHooks hooks) {
  using namespace readers;
  std::vector<const OptionInfo*> declared = OfTasks().all;
  declared.insert(declared.end(), DeclaredForReadInto().begin(), DeclaredForReadInto().end());
  declared.insert(declared.end(), {&kFollow, &kParquetConverter});
  TALLYMARK_ASSIGN_OR_RETURN(own, ReadOptions(TakeOptions(options, declared), declared));
  Schema schema;
  schema.weight = Given(kWeight, own);
  schema.time = Given(kTime, own);
  schema.id = Given(kId, own);
  schema.query = Given(kQuery, own);
  TALLYMARK_ASSIGN_OR_RETURN(dialect, DialectOf(own));
  const Preview preview = {path, dialect, ValueOf(kParquetConverter, own).list()};
  TALLYMARK_ASSIGN_OR_RETURN(like,
                             MakeAccumulator(own, std::move(options), preview, schema, hooks));
  TALLYMARK_RETURN_IF_ERROR(CheckQuery(own, like.task()));
  if (schema.query) {
    TALLYMARK_RETURN_IF_ERROR(
        CheckIsOneColumn(kQuery.name, *schema.query, preview, "; join them into one id"));
  }
  TALLYMARK_RETURN_IF_ERROR(ReadSpelling(own, like.task(), schema));
  TALLYMARK_ASSIGN_OR_RETURN(default_label, DefaultLabel(own, like, schema));
  return FileReader(std::make_shared<const Input>(
      Input{like, dialect, schema, default_label, Given(kLabels, own), preview.converter,
            ValueOf(kSkipBad, own).flag(), static_cast<size_t>(ValueOf(kThreads, own).number()),
            ValueOf(kFollow, own).flag(), std::move(hooks),
            static_cast<size_t>(ValueOf(GatherOptions::Declared(), own).number())}));
}

const AnyAccumulator& FileReader::like() const { return input_->like; }

InputHints FileReader::hints() const {
  return {input_->schema.times.unit, input_->schema.positive, std::string(readers::kScore.name),
          /*rows_were_reported=*/true};
}

}  // namespace tallymark
