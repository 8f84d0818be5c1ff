#include "readers/row_decoder.h"

#include <algorithm>
#include <cmath>

#include "readers/times.h"
#include "tallymark/internal/status.h"

namespace tallymark::readers {

using internal::Cat;
using internal::Quoted;

RowDecoder::RowDecoder(const Schema& schema)
    : schema_(schema),
      columns_(schema.keys),
      truth_(Want(schema.truth)),
      prediction_(Want(schema.prediction)),
      rival_(Want(schema.rival)),
      weight_(Want(schema.weight)),
      time_(Want(schema.time)),
      id_(Want(schema.id)),
      numbers_(schema.decimal),
      true_labels_(schema.positive),
      predicted_labels_(schema.positive) {
  if (schema.has_class_scores)
    columns_.insert(columns_.end(), schema.settings.classes.begin(), schema.settings.classes.end());
}

RowDecoder::Column RowDecoder::Want(const std::optional<std::string>& name) {
  if (!name) return std::nullopt;
  columns_.push_back(*name);
  return columns_.size() - 1;
}

std::optional<Fault> RowDecoder::Read(const Record& record, Row& row) {
  row = {};
  if (!record.fault.empty())
    return Fault{Rejection::kMalformed, record.fault, record.fault_is_fatal};
  row.key = std::span(record.cells).first(schema_.keys.size());
  // Keys are kept as bytes, so such a one loses nothing, but it is not the name that was meant.
  for (const std::string_view key : *row.key) {
    if (!garbled_key_ && !internal::IsUtf8(key)) garbled_key_ = key;
  }
  std::optional<Fault> time_fault = ReadTimeOf(record, row);

  const auto has = [&](Column column) { return column && !IsMissing(record.cells[*column]); };
  const bool only_truth = schema_.halves && has(truth_) && !has(prediction_);
  const bool only_prediction = schema_.halves && has(prediction_) && !has(truth_);
  for (const Column column :
       {only_prediction ? Column() : truth_, only_truth ? Column() : prediction_, rival_,
        only_truth ? Column() : weight_, only_truth ? Column() : time_}) {
    if (column && !has(column)) return FaultIn(record, *column, Rejection::kMissing, "is missing");
  }
  for (size_t column = first_score_; column < columns_.size(); ++column) {
    if (!has(column)) return FaultIn(record, column, Rejection::kMissing, "is missing");
  }
  // An id such as NA is an id.
  if (id_ && (row.id = record.cells[*id_]).empty())
    return FaultIn(record, *id_, Rejection::kMissing, "is missing");
  if (time_fault) return time_fault;

  if (schema_.settings.task == Task::kMulticlass) return ReadClasses(record, row.classes.emplace());
  const bool binary = schema_.settings.task == Task::kBinary;
  if (truth_ && !only_prediction) {
    if (auto fault =
            ReadValue(record, *truth_, binary ? &true_labels_ : nullptr, row.truth.emplace()))
      return fault;
  }
  if (schema_.settings.paired) row.rival = 0;
  if (!prediction_ || only_truth) return std::nullopt;
  LabelReader* labels =
      schema_.settings.score_kind == ScoreKind::kLabel ? &predicted_labels_ : nullptr;
  if (auto fault = ReadValue(record, *prediction_, labels, row.prediction.emplace())) return fault;
  if (rival_) {
    if (auto fault = ReadValue(record, *rival_, labels, *row.rival)) return fault;
  }
  return weight_ ? ReadValue(record, *weight_, nullptr, row.weight) : std::nullopt;
}

std::optional<PlainScanner> RowDecoder::Scanner(const CsvLayout& layout) const {
  if (!truth_ || !prediction_ || columns_.size() != (weight_ ? 3 : 2) ||
      schema_.settings.score_kind == ScoreKind::kLabel)
    return std::nullopt;
  std::vector<PlainScanner::Role> roles(layout.width, PlainScanner::kUnused);
  for (const auto& [column, role] : {std::pair(truth_, PlainScanner::kTruth),
                                     {prediction_, PlainScanner::kPrediction},
                                     {weight_, PlainScanner::kWeight}}) {
    if (column && std::exchange(roles[layout.places[*column]], role) != PlainScanner::kUnused)
      return std::nullopt;
  }
  return PlainScanner(layout.separator, std::move(roles), numbers_,
                      schema_.settings.task == Task::kBinary ? &true_labels_ : nullptr);
}

std::optional<Fault> RowDecoder::ReadTimeOf(const Record& record, Row& row) {
  if (!time_ || IsMissing(record.cells[*time_])) return std::nullopt;
  const std::string_view cell = record.cells[*time_];
  const absl::StatusOr<absl::Time> time =
      schema_.time_format ? schema_.time_format->Read(cell) : ReadTime(cell, schema_.time_unit);
  if (!time.ok()) {
    const bool needs_format = !schema_.time_format && !absl::IsOutOfRange(time.status());
    return FaultIn(
        record, *time_, Rejection::kInvalidTime,
        Cat(internal::Message(time.status()),
            needs_format
                ? "; or give its order with --time-format, as in '%d/%m/%Y' or '%m/%d/%Y %H:%M'"
                : ""));
  }
  row.time = *time;
  earliest_ = std::min(earliest_, *time);
  latest_ = std::max(latest_, *time);
  return std::nullopt;
}

std::optional<Fault> RowDecoder::ReadClassName(const Record& record, size_t column,
                                               std::string& name) {
  if (!internal::IsUtf8(record.cells[column]))
    return FaultIn(record, column, Rejection::kMalformed, kNotUtf8);
  absl::StatusOr<std::string> read = ReadClass(record.cells[column], schema_.settings.classes);
  if (!read.ok())
    return FaultIn(record, column, Rejection::kUnknownLabel, internal::Message(read.status()));
  name = *std::move(read);
  if (!schema_.settings.classes.empty() || classes_.contains(name)) return std::nullopt;
  if (classes_.size() < kMaxClasses) {
    classes_.insert(name);
    return std::nullopt;
  }
  Fault fault = FaultIn(
      record, column, Rejection::kUnknownLabel,
      Cat("is past the limit of ", kMaxClasses, " classes; for quantities, use --task regression"));
  fault.fatal = true;
  return fault;
}

std::optional<Fault> RowDecoder::ReadClasses(const Record& record, ClassRow& row) {
  const std::vector<std::string>& known = schema_.settings.classes;
  for (const auto& [column, name] :
       {std::pair(truth_, &row.truth), {prediction_, &row.prediction}}) {
    if (!column) {
      *name = known.empty() ? "?" : known.front();
    } else if (auto fault = ReadClassName(record, *column, *name)) {
      return fault;
    }
  }
  row.scores.resize(known.size());
  for (size_t column = first_score_; column < columns_.size(); ++column) {
    if (auto fault = ReadValue(record, column, nullptr, row.scores[column - first_score_]))
      return fault;
  }
  return weight_ ? ReadValue(record, *weight_, nullptr, row.weight) : std::nullopt;
}

std::optional<Fault> RowDecoder::ReadValue(const Record& record, size_t column, LabelReader* labels,
                                           double& value) {
  const std::string_view cell = record.cells[column];
  if (!internal::IsUtf8(cell)) return FaultIn(record, column, Rejection::kMalformed, kNotUtf8);
  const absl::StatusOr<double> read = labels != nullptr ? labels->Read(cell) : numbers_.Read(cell);
  if (read.ok()) {
    value = *read;
    return std::nullopt;
  }
  Fault fault =
      FaultIn(record, column, labels != nullptr ? Rejection::kUnknownLabel : Rejection::kMalformed,
              internal::Message(read.status()));
  fault.fatal = absl::IsFailedPrecondition(read.status());
  return fault;
}

Fault RowDecoder::Explain(Rejection reason, const Record& record, const Row& row) const {
  // The column at fault, unless it is the weight's or the truth's.
  size_t scores = prediction_.value_or(0);
  const auto is_at_fault = [&](double score) {
    if (reason == Rejection::kInvalidProbability) return score < 0 || score > 1;
    return reason == Rejection::kInfinite ? std::isinf(score) : std::isnan(score);
  };
  if (rival_ && is_at_fault(*row.rival)) scores = *rival_;
  for (size_t column = first_score_; column < columns_.size(); ++column) {
    if (is_at_fault(row.classes->scores[column - first_score_])) scores = column;
  }
  switch (reason) {
    case Rejection::kInvalidWeight:
      return FaultIn(record, *weight_, reason,
                     "is not a weight from 0 to 1e15; rescale the weights");
    case Rejection::kInvalidProbability:
      return FaultIn(record, scores, reason,
                     "is not a probability from 0 to 1; for other scores pass --score-kind logit "
                     "or --score-kind raw");
    default:
      return FaultIn(record, std::isfinite(row.truth.value_or(0)) ? scores : *truth_, reason,
                     "is not a finite number");
  }
}

std::vector<std::string> RowDecoder::Doubts(const RecordReader& reader) const {
  std::vector<std::string> doubts;
  for (const auto& [column, labels] :
       {std::pair(truth_, &true_labels_), {prediction_, &predicted_labels_}}) {
    if (const auto doubt = labels->Doubt())
      doubts.push_back(Cat("column ", Quoted(columns_[*column]), ": ", *doubt));
  }
  if (garbled_key_) doubts.push_back(Cat("the key ", Quoted(*garbled_key_), " ", kNotUtf8));
  if (numbers_.DoubtsPoints() && reader.SuggestsDecimalComma()) {
    doubts.emplace_back(
        "points were read as decimal marks, though each could group thousands; confirm with "
        "--decimal point");
  }
  // Spreadsheets count days since 1900. Those counts, and dates such as 20240501,
  // pass for Unix times in 1970.
  for (const auto& [first, last] : {std::pair(30000, 60000), {19000101, 21000101}}) {
    if (!schema_.time_format && earliest_ <= latest_ && earliest_ >= absl::FromUnixSeconds(first) &&
        latest_ <= absl::FromUnixSeconds(last)) {
      doubts.emplace_back(
          "every time is in 1970; if these numbers are dates, write them as in 2024-05-01, or pass "
          "--time-format %Y%m%d");
    }
  }
  // Present times have ten digits or more, and land in 1970 if read in too small a unit.
  if (earliest_ <= latest_ && earliest_ >= absl::UnixEpoch() + 1'000'000'000 * schema_.time_unit &&
      latest_ < absl::UnixEpoch() + absl::Hours(24 * 365))
    doubts.emplace_back("every time is in 1970; check --time-unit");
  return doubts;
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
  return {reason, Cat("column ", Quoted(columns_[column]), ": ", Quoted(record.cells[column]), " ",
                      complaint)};
}

}  // namespace tallymark::readers
