#include "tallymark/rows.h"

#include <algorithm>
#include <numeric>

namespace tallymark {

void NumericRow::Encode(Encoder& out) const {
  for (const double value : {truth, prediction, weight}) out.Double(value);
}

NumericRow NumericRow::Decode(Decoder& in) { return {in.Double(), in.Double(), in.Double()}; }

void PairedRow::Encode(Encoder& out) const {
  for (const double value : {truth, a, b, weight}) out.Double(value);
}

PairedRow PairedRow::Decode(Decoder& in) {
  return {in.Double(), in.Double(), in.Double(), in.Double()};
}

void ClassRow::Encode(Encoder& out) const {
  out.Bytes(truth);
  out.Bytes(prediction);
  out.Double(weight);
  out.Unsigned(scores.size());
  for (const double score : scores) out.Double(score);
}

ClassRow ClassRow::Decode(Decoder& in) {
  ClassRow row = {in.Bytes(), in.Bytes(), in.Double()};
  for (size_t count = in.Length(); count > 0 && in.ok(); --count) row.scores.push_back(in.Double());
  return row;
}

ScoreOrder::ScoreOrder(const std::vector<std::string>& classes) : places_(classes.size()) {
  std::iota(places_.begin(), places_.end(), 0);
  std::sort(places_.begin(), places_.end(),
            [&](size_t a, size_t b) { return classes[a] < classes[b]; });
}

ClassRow ScoreOrder::Row(ClassName truth, Column scores, Number weight) const {
  ClassRow row(std::move(truth), "", weight);
  if (scores.size() != places_.size()) return row;
  std::vector<double> given(scores.size());
  scores.Read(0, given.size(), given.data());
  row.scores.reserve(given.size());
  for (const size_t place : places_) row.scores.push_back(given[place]);
  return row;
}

}  // namespace tallymark
