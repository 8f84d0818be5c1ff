#include "readers/row_decoder.h"

#include <algorithm>
#include <cmath>

#include "tallymark/errors.h"
#include "tallymark/ids.h"

namespace tallymark::readers {

using text::Cat;
using text::Quoted;

Place Row::place() const {
  return {SliceView(key),
          time != Events::kNoTime ? std::optional(absl::FromUnixMicros(time)) : std::nullopt};
}

Schema Schema::OfLabels() const {
  Schema labels = *this;
  std::fill(labels.values.begin() + static_cast<ptrdiff_t>(truths), labels.values.end(),
            std::nullopt);
  labels.weight = labels.time = std::nullopt;
  std::erase_if(labels.arrays, [&](const Array& array) { return array.first_value > 0; });
  labels.query.reset();
  labels.keys.clear();
  return labels;
}

Schema Schema::WithoutTruths() const {
  Schema others = *this;
  std::fill_n(others.values.begin(), truths, std::nullopt);
  std::erase_if(others.arrays, [&](const Array& array) { return array.first_value == 0; });
  return others;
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
    const bool is_truth = values_.empty();
    if (values_.size() == schema.truths) predictions_ = std::max<size_t>(numbers, 1);
    if (numbers == 0) {
      values_.push_back({ColumnType::kClass, Want(schema.values[values_.size()], Holds::kText),
                         blank_.texts.size(), is_truth});
      const auto scored = std::ranges::find_if_not(
          settings.classes, [&](const std::string& name) { return settings.Ignores(name); });
      blank_.texts.push_back(scored != settings.classes.end() ? *scored
                             : settings.Ignores("?")          ? "!"
                                                              : "?");
    }
    const ColumnType type = column.TypeIn(settings);
    const bool is_list = column.is_list && !schema.query;
    const bool is_text = type == ColumnType::kLabel || type == ColumnType::kCluster;
    const Holds holds = is_list ? Holds::kScores : is_text ? Holds::kText : Holds::kNumber;
    has_lists_ |= is_list;
    if (column.is_list) blank_.lengths.push_back(1);
    for (size_t k = 0; k < numbers; ++k) {
      values_.push_back({type, Want(schema.values[values_.size()], holds), blank_.numbers.size(),
                         is_truth, is_list});
      blank_.numbers.push_back(settings.IgnoredNumber() == 0.0 ? 1 : 0);
    }
  }
  weight_ = Want(schema.weight, Holds::kNumber);
  time_ = Want(schema.time, Holds::kTime);
  id_ = Want(schema.id, Holds::kText);
  query_ = Want(schema.query, Holds::kText);
  for (const Schema::Array& array : schema.arrays)
    arrays_.push_back({*Want(array.name, Holds::kScores)});
  size_t start = columns_.size();
  for (const Schema::Array& array : schema.arrays) {
    for (size_t k = 0; k < array.places.size(); ++k)
      values_[array.first_value + k].column = start + array.places[k];
    start += array.places.size();
  }
}

RowDecoder::Column RowDecoder::Want(const std::optional<std::string>& name, Holds holds) {
  if (!name) return std::nullopt;
  columns_.push_back({*name, holds});
  return columns_.size() - 1;
}

std::string RowDecoder::NameOf(size_t column) const {
  if (column < columns_.size()) return columns_[column].name;
  size_t entry = column - columns_.size();
  auto array = schema_.arrays.begin();
  for (; entry >= array->places.size(); ++array) entry -= array->places.size();
  return Cat(array->name, "[", entry, "]");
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
  const std::span<const Value> truths = std::span(values_).first(schema_.truths);
  const bool is_ignored =
      settings.ignore && std::ranges::any_of(truths, [&](const Value& value) {
        return value.column && !value.is_list && settings.Ignores(record.cells[*value.column]);
      });
  if (schema_.halves) {
    const auto is_there = [&](const Value& value) {
      return !IsMissing(value.type, record.cells[*value.column]);
    };
    const bool truth = is_ignored || std::ranges::any_of(truths, is_there);
    const bool prediction =
        std::ranges::any_of(std::span(values_).subspan(truths.size(), predictions_), is_there);
    row.has_truth = truth || !prediction;
    row.has_prediction = prediction || !truth;
  }
  if (std::optional<Fault> fault = FindMissing(record, row, is_ignored)) return fault;
  if (time_fault) return time_fault;
  if (id_) row.id = CanonicalId(record.cells[*id_]);
  if (is_ignored) {
    if (values_[0].type == ColumnType::kClass) {
      row.values.texts[0] = *settings.ignore;
    } else {
      row.values.numbers[0] = *settings.IgnoredNumber();
    }
    return std::nullopt;
  }

  for (const Value& value : values_) {
    if (!value.column || value.is_list || !(value.is_truth ? row.has_truth : row.has_prediction))
      continue;
    if (value.type == ColumnType::kCluster) {
      row.values.numbers[value.place] = Cluster(record.cells[*value.column]);
      continue;
    }
    LabelReader* labels = value.is_truth ? &true_labels_ : &predicted_labels_;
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
  if (has_lists_) {
    if (std::optional<Fault> fault = ReadLists(record, row)) return fault;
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
    const bool is_needed = value.is_truth ? row.has_truth : row.has_prediction;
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
    if (!value.column || value.type == ColumnType::kClass || has_lists_) continue;
    const double number = row.values.numbers[value.place];
    if (number >= 0 && number <= 1) continue;  // which saves trying each of many scores
    AnyRow alone = blank_;
    alone.numbers[value.place] = number;
    if (like_.Check(alone) == reason) return FaultIn(record, *value.column, reason, complaint);
  }
  if (weight_ && (!has_lists_ || reason == Rejection::kInvalidWeight))
    return FaultIn(record, *weight_, reason, complaint);
  return {reason, Cat("the row is rejected as ", Name(reason))};
}

std::vector<std::string> RowDecoder::Warnings(const RecordReader& reader) const {
  std::vector<std::string> warnings;
  for (const auto& [column, labels] :
       {std::pair(values_[0].column, &true_labels_),
        {values_[std::min(schema_.truths, values_.size() - 1)].column, &predicted_labels_}}) {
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
