#include "readers/row_decoder.h"

#include <algorithm>
#include <cmath>

#include "tallymark/errors.h"
#include "tallymark/ids.h"

namespace tallymark::readers {

using text::Cat;
using text::Quoted;

void Row::SetTruth(const Truth& truth) {
  if (const auto* name = std::get_if<std::string>(&truth)) {
    values.texts[0] = *name;
  } else {
    values.numbers[0] = std::get<double>(truth);
  }
}

Place Row::place() const {
  return {SliceView(key),
          time != Events::kNoTime ? std::optional(absl::FromUnixMicros(time)) : std::nullopt};
}

Schema Schema::OfLabels() const {
  Schema labels = *this;
  std::fill(labels.values.begin() + 1, labels.values.end(), std::nullopt);
  labels.weight = labels.time = labels.array = std::nullopt;
  labels.query.reset();
  labels.keys.clear();
  return labels;
}

Schema Schema::OfConverted() const {
  Schema converted = *this;
  converted.decimal = DecimalMark::kPoint;
  converted.missing = missing.BesideNulls();
  converted.times.may_be_typed = true;
  return converted;
}

RowDecoder::RowDecoder(const Schema& schema, AnyAccumulator like)
    : schema_(schema),
      like_(std::move(like)),
      numbers_(schema.decimal),
      times_(schema.times),
      true_labels_(schema.positive),
      predicted_labels_(schema.positive) {
  const Settings& settings = like_.settings();
  for (const std::string& key : schema.keys) Want(key, Holds::kText);
  for (const ColumnInfo& column : RowColumns(settings)) {
    const size_t numbers = column.NumbersIn(settings);
    if (numbers == 0) {
      values_.push_back({ColumnType::kClass, Want(schema.values[values_.size()], Holds::kText),
                         blank_.texts.size()});
      const auto scored = std::ranges::find_if_not(
          settings.classes, [&](const std::string& name) { return settings.Ignores(name); });
      blank_.texts.push_back(scored != settings.classes.end() ? *scored
                             : settings.Ignores("?")          ? "!"
                                                              : "?");
    }
    if (column.is_list && schema.query) blank_.lengths.push_back(1);
    const ColumnType type = column.TypeIn(settings);
    const Holds holds =
        type == ColumnType::kLabel || type == ColumnType::kCluster ? Holds::kText : Holds::kNumber;
    for (size_t k = 0; k < numbers; ++k) {
      values_.push_back({type, Want(schema.values[values_.size()], holds), blank_.numbers.size()});
      blank_.numbers.push_back(settings.IgnoredNumber() == 0.0 ? 1 : 0);
    }
  }
  weight_ = Want(schema.weight, Holds::kNumber);
  time_ = Want(schema.time, Holds::kTime);
  id_ = Want(schema.id, Holds::kText);
  query_ = Want(schema.query, Holds::kText);
  array_ = Want(schema.array, Holds::kScores);
  for (size_t k = 0; array_ && k < schema.array_places.size(); ++k)
    values_[k + 1].column = columns_.size() + schema.array_places[k];
}

RowDecoder::Column RowDecoder::Want(const std::optional<std::string>& name, Holds holds) {
  if (!name) return std::nullopt;
  columns_.push_back({*name, holds});
  return columns_.size() - 1;
}

std::string RowDecoder::NameOf(size_t column) const {
  return column < columns_.size() ? columns_[column].name
                                  : Cat(*schema_.array, "[", column - columns_.size(), "]");
}

std::optional<Fault> RowDecoder::Read(const Record& record, Row& row) {
  if (!array_ || !record.fault.empty()) return ReadCells(record, row);
  const std::optional<Fault> of_array = Spread(record);
  std::optional<Fault> fault = ReadCells(spread_, row);
  return fault && of_array ? of_array : fault;
}

// If the array is missing or bad, its entries are empty.
std::optional<Fault> RowDecoder::Spread(const Record& record) {
  const std::string_view cell = record.cells[*array_];
  const size_t scores = schema_.array_places.size();
  spread_.cells = record.cells;
  const bool is_array = SplitArray(cell, spread_.cells);
  const size_t found = spread_.cells.size() - columns_.size();
  if (found == scores) return std::nullopt;
  spread_.cells.resize(columns_.size());
  spread_.cells.resize(columns_.size() + scores);
  if (schema_.missing.HasValue(cell)) return std::nullopt;
  if (cell.starts_with('{')) {
    const absl::Status split =
        named_scores_.Split(cell, like_.settings().classes, schema_.array_places,
                            std::span(spread_.cells).last(scores));
    if (split.ok()) return std::nullopt;
    return FaultIn(record, *array_, Rejection::kMalformed, text::Message(split));
  }
  if (!is_array) {
    return FaultIn(record, *array_, Rejection::kMalformed,
                   "is not an array like [0.75, 0.25]; name a column for each class in `score`");
  }
  return FaultIn(record, *array_, Rejection::kUnequalLengths,
                 Cat("has ", text::Counted(found, "score"), ", but `classes` lists ", scores));
}

// A class that has a column of scores is never missing, though it be called NA.
bool RowDecoder::IsMissing(ColumnType type, std::string_view cell) const {
  if (type == ColumnType::kClass)
    return schema_.missing.HasName(cell) &&
           !std::ranges::binary_search(like_.settings().classes, cell);
  if (type == ColumnType::kCluster) return schema_.missing.HasName(cell);
  return type == ColumnType::kLabel && schema_.positive ? schema_.missing.HasName(cell)
                                                        : schema_.missing.HasValue(cell);
}

std::optional<Fault> RowDecoder::ReadCells(const Record& record, Row& row) {
  row.values = blank_;
  row.time = Events::kNoTime;
  row.key.clear();
  if (query_) ReadQuery(record, row);
  if (!record.fault.empty())
    return Fault{Rejection::kMalformed, record.fault, record.fault_is_fatal};
  row.key.assign(record.cells.begin(), record.cells.begin() + std::ssize(schema_.keys));
  // Keys are kept as bytes, so such a one loses nothing, but it is not the name that was meant.
  for (const std::string_view key : row.key) {
    if (!garbled_key_ && !text::IsUtf8(key)) garbled_key_ = key;
  }
  std::optional<Fault> time_fault = ReadTimeOf(record, row);
  const Settings& settings = like_.settings();
  const bool is_ignored =
      settings.ignore && values_[0].column && settings.Ignores(record.cells[*values_[0].column]);
  if (schema_.halves) {
    const bool truth = is_ignored || !IsMissing(values_[0].type, record.cells[*values_[0].column]);
    const bool prediction = !IsMissing(values_[1].type, record.cells[*values_[1].column]);
    row.has_truth = truth || !prediction;
    row.has_prediction = prediction || !truth;
  }
  if (std::optional<Fault> fault = FindMissing(record, row, is_ignored)) return fault;
  if (time_fault) return time_fault;
  if (id_) row.id = CanonicalId(record.cells[*id_]);
  if (is_ignored) {
    row.SetTruth(values_[0].type == ColumnType::kClass ? Truth(*settings.ignore)
                                                       : *settings.IgnoredNumber());
    return std::nullopt;
  }

  for (const Value& value : values_) {
    const bool is_truth = &value == values_.data();
    if (!value.column || !(is_truth ? row.has_truth : row.has_prediction)) continue;
    if (value.type == ColumnType::kCluster) {
      row.values.numbers[value.place] = Cluster(record.cells[*value.column]);
      continue;
    }
    LabelReader* labels = is_truth ? &true_labels_ : &predicted_labels_;
    std::optional<Fault> fault =
        value.type == ColumnType::kClass
            ? ReadClassName(record, *value.column, row.values.texts[value.place])
            : ReadNumber(record, *value.column, value.type == ColumnType::kLabel ? labels : nullptr,
                         row.values.numbers[value.place]);
    if (fault) return fault;
  }
  if (weight_ && row.has_prediction) {
    if (auto fault = ReadNumber(record, *weight_, nullptr, row.values.weight)) return fault;
  }
  const std::optional<Rejection> reason = like_.Check(row.values);
  return reason ? std::optional(Explain(*reason, record, row)) : std::nullopt;
}

// A label that comes alone needs no weight or time, and a row that is ignored needs only its place.
std::optional<Fault> RowDecoder::FindMissing(const Record& record, const Row& row,
                                             bool is_ignored) const {
  const auto lacks = [&](const Column& column, ColumnType type = ColumnType::kNumber) {
    return column && IsMissing(type, record.cells[*column]);
  };
  const auto missing = [&](const Column& column) {
    return FaultIn(record, *column, Rejection::kMissing, "is missing");
  };
  if (query_ && row.query.empty()) {
    Fault fault = missing(query_);
    if (!record.cells[*query_].empty())
      fault.message += "; if it is an id, list the spellings of a missing value in `missing`";
    return fault;
  }
  for (const Value& value : values_) {
    const bool is_needed = &value == values_.data() ? row.has_truth : row.has_prediction;
    if (is_ignored || !is_needed || !lacks(value.column, value.type)) continue;
    Fault fault = missing(value.column);
    const bool is_class = value.type == ColumnType::kClass;
    if ((is_class || value.type == ColumnType::kCluster) && !record.cells[*value.column].empty()) {
      fault.message += Cat("; if it is ", is_class ? "a class" : "an id",
                           ", list the spellings of a missing value in `missing`");
    }
    return fault;
  }
  if (row.has_prediction && !is_ignored && lacks(weight_)) return missing(weight_);
  if (row.has_prediction && lacks(time_)) return missing(time_);
  // An id such as NA is an id.
  if (id_ && record.cells[*id_].empty()) return missing(id_);
  return std::nullopt;
}

void RowDecoder::ReadQuery(const Record& record, Row& row) const {
  row.is_unreadable = !record.fault.empty();
  const std::vector<std::string_view>& cells = row.is_unreadable ? record.guesses : record.cells;
  row.query =
      *query_ < cells.size() && !schema_.missing.HasName(cells[*query_]) ? cells[*query_] : "";
}

std::optional<Fault> RowDecoder::ReadTimeOf(const Record& record, Row& row) {
  if (!time_ || schema_.missing.HasValue(record.cells[*time_])) return std::nullopt;
  const absl::StatusOr<absl::Time> time = times_.Read(record.cells[*time_]);
  if (time.ok()) {
    row.time = absl::ToUnixMicros(*time);
    return std::nullopt;
  }
  Fault fault = FaultIn(record, *time_, Rejection::kInvalidTime, text::Message(time.status()));
  fault.fatal = absl::IsFailedPrecondition(time.status());
  return fault;
}

std::optional<Fault> RowDecoder::ReadClassName(const Record& record, size_t column,
                                               std::string& name) {
  if (!text::IsUtf8(record.cells[column]))
    return FaultIn(record, column, Rejection::kMalformed, kNotUtf8);
  absl::StatusOr<std::string> read = ReadClass(record.cells[column], like_.settings().classes);
  if (!read.ok())
    return FaultIn(record, column, Rejection::kUnknownLabel, text::Message(read.status()));
  name = *std::move(read);
  if (!like_.settings().classes.empty() || classes_.contains(name)) return std::nullopt;
  if (classes_.size() < kMaxClasses) {
    classes_.insert(name);
    return std::nullopt;
  }
  Fault fault = FaultIn(
      record, column, Rejection::kUnknownLabel,
      Cat("is past the limit of ", kMaxClasses, " classes; for quantities, use `task` regression"));
  fault.fatal = true;
  return fault;
}

std::optional<Fault> RowDecoder::ReadNumber(const Record& record, size_t column,
                                            LabelReader* labels, double& value) {
  const std::string_view cell = record.cells[column];
  if (!text::IsUtf8(cell)) return FaultIn(record, column, Rejection::kMalformed, kNotUtf8);
  const absl::StatusOr<double> read = labels != nullptr ? labels->Read(cell) : numbers_.Read(cell);
  if (read.ok()) {
    value = *read;
    return std::nullopt;
  }
  Fault fault =
      FaultIn(record, column, labels != nullptr ? Rejection::kUnknownLabel : Rejection::kMalformed,
              text::Message(read.status()));
  fault.fatal = absl::IsFailedPrecondition(read.status());
  return fault;
}

// The value at fault is the first one that is rejected for this reason in an otherwise valid row.
Fault RowDecoder::Explain(Rejection reason, const Record& record, const Row& row) const {
  const std::string complaint =
      reason == Rejection::kInvalidWeight ? "is not a weight from 0 to 1e15; rescale the weights"
      : reason == Rejection::kInvalidProbability
          ? Cat("is not a probability from 0 to 1; ", ProbabilityAdvice(like_.settings()))
          : "is not a finite number";
  for (const Value& value : values_) {
    if (!value.column || value.type == ColumnType::kClass) continue;
    const double number = row.values.numbers[value.place];
    if (number >= 0 && number <= 1) continue;  // which saves trying each of many scores
    AnyRow alone = blank_;
    alone.numbers[value.place] = number;
    if (like_.Check(alone) == reason) return FaultIn(record, *value.column, reason, complaint);
  }
  if (weight_) return FaultIn(record, *weight_, reason, complaint);
  return {reason, Cat("the row is rejected as ", Name(reason))};
}

std::vector<std::string> RowDecoder::Warnings(const RecordReader& reader) const {
  std::vector<std::string> warnings;
  for (const auto& [column, labels] :
       {std::pair(values_[0].column, &true_labels_),
        {values_[std::min<size_t>(1, values_.size() - 1)].column, &predicted_labels_}}) {
    if (const auto warning = labels->Warning())
      warnings.push_back(Cat("column ", Quoted(NameOf(*column)), ": ", *warning));
  }
  if (garbled_key_) warnings.push_back(Cat("the key ", Quoted(*garbled_key_), " ", kNotUtf8));
  if (numbers_.PointsAreAmbiguous() && reader.SuggestsDecimalComma()) {
    warnings.emplace_back(
        "points were read as decimal marks, though each could group thousands; confirm with "
        "`decimal` point");
  }
  return warnings;
}

void RowDecoder::Encode(Encoder& out) const {
  numbers_.Encode(out);
  true_labels_.Encode(out);
  predicted_labels_.Encode(out);
}

void RowDecoder::Decode(Decoder& in) {
  numbers_.Decode(in);
  true_labels_.Decode(in);
  predicted_labels_.Decode(in);
}

Fault RowDecoder::FaultIn(const Record& record, size_t column, Rejection reason,
                          std::string_view complaint) const {
  return {reason, Cat("column ", Quoted(NameOf(column)), ": ", Quoted(record.cells[column]), " ",
                      complaint)};
}

}  // namespace tallymark::readers
