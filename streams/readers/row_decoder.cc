#include "readers/row_decoder.h"

#include <cmath>

#include "tallymark/internal/status.h"

namespace tallymark::readers {
namespace {

constexpr size_t kTruth = 0;
constexpr size_t kPrediction = 1;
constexpr size_t kWeight = 2;

}  // namespace

RowDecoder::RowDecoder(const Schema& schema)
    : settings_(schema.settings),
      columns_{schema.truth, schema.prediction},
      numbers_(schema.decimal),
      labels_(schema.positive) {
  if (schema.weight) columns_.push_back(*schema.weight);
}

std::optional<Fault> RowDecoder::Decode(const Record& record, Row& row) {
  if (!record.fault.empty()) return Fault{Rejection::kMalformed, record.fault};
  for (size_t column = 0; column < columns_.size(); ++column) {
    if (IsMissing(record.cells[column]))
      return FaultIn(record, column, Rejection::kMissing, "is missing");
  }
  const bool binary = settings_.task == Task::kBinary;
  if (auto fault = Read(record, kTruth, binary, row.truth)) return fault;
  if (auto fault = Read(record, kPrediction, binary && settings_.score_kind == ScoreKind::kLabel,
                        row.prediction))
    return fault;
  return columns_.size() > kWeight ? Read(record, kWeight, /*is_label=*/false, row.weight)
                                   : std::nullopt;
}

std::optional<Fault> RowDecoder::Read(const Record& record, size_t column, bool is_label,
                                      double& value) {
  const absl::StatusOr<double> read =
      is_label ? labels_.Read(record.cells[column]) : numbers_.Read(record.cells[column]);
  if (read.ok()) {
    value = *read;
    return std::nullopt;
  }
  Fault fault = FaultIn(record, column, is_label ? Rejection::kUnknownLabel : Rejection::kMalformed,
                        internal::Message(read.status()));
  fault.ambiguous = absl::IsFailedPrecondition(read.status());
  return fault;
}

Fault RowDecoder::Explain(Rejection reason, const Record& record, const Row& row) const {
  switch (reason) {
    case Rejection::kInvalidWeight:
      return FaultIn(record, kWeight, reason,
                     "is not a weight from 0 to 1e15; rescale the weights");
    case Rejection::kInvalidProbability:
      return FaultIn(record, kPrediction, reason,
                     "is not a probability from 0 to 1; for other scores pass --score-kind logit "
                     "or --score-kind raw");
    default:
      return FaultIn(record, std::isfinite(row.truth) ? kPrediction : kTruth, reason,
                     "is not a finite number");
  }
}

Fault RowDecoder::FaultIn(const Record& record, size_t column, Rejection reason,
                          std::string_view complaint) const {
  return {reason, internal::Cat("column ", internal::Quoted(columns_[column]), ": ",
                                internal::Quoted(record.cells[column]), " ", complaint)};
}

}  // namespace tallymark::readers
