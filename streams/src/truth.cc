#include "tallymark/truth.h"

#include <algorithm>
#include <utility>

namespace tallymark {
namespace {

// A row whose lists have this many items, and whose numbers are all 0.
AnyRow StandInPrediction(const Settings& settings, size_t items) {
  AnyRow row;
  const auto columns = RowColumns(settings);
  for (const ColumnInfo& column : std::span(columns).subspan(1)) {
    const size_t numbers = column.NumbersIn(settings);
    row.numbers.resize(row.numbers.size() + (column.is_list ? items : numbers));
    if (column.is_list) row.lengths.push_back(static_cast<uint32_t>(items));
    if (numbers == 0) row.texts.emplace_back("?");
  }
  return row;
}

}  // namespace

RowHalves::RowHalves(const AnyAccumulator& like)
    : like_(like.Empty()),
      width_(like.task().columns.front().NumbersIn(like.settings())),
      is_list_(like.task().columns.front().is_list),
      has_parts_(like.task().columns.front().HasPartsIn(like.settings())),
      prediction_(StandInPrediction(like.settings(), 1)) {}

TruthView RowHalves::TruthOf(const AnyRow& row) const {
  if (truth_is_class()) return std::string_view(row.texts[0]);
  if (!is_list_ && !has_parts_) return row.numbers[0];
  return std::span<const double>(row.numbers).first(is_list_ ? row.lengths[0] : width_);
}

AnyTruth RowHalves::CopyTruthOf(const AnyRow& row) const {
  const TruthView truth = TruthOf(row);
  if (const auto* numbers = std::get_if<std::span<const double>>(&truth))
    return std::vector<double>(numbers->begin(), numbers->end());
  return truth_is_class() ? AnyTruth(row.texts[0]) : AnyTruth(row.numbers[0]);
}

void RowHalves::RemoveTruth(AnyRow& row) const {
  if (truth_is_class()) row.texts.erase(row.texts.begin());
  row.numbers.erase(row.numbers.begin(),
                    row.numbers.begin() + (is_list_ ? row.lengths[0] : width_));
  if (is_list_) row.lengths.erase(row.lengths.begin());
}

AnyRow RowHalves::Joined(TruthView truth, AnyRow prediction) const {
  auto& numbers = prediction.numbers;
  const size_t before = numbers.size();
  if (const auto* name = std::get_if<std::string_view>(&truth)) {
    prediction.texts.emplace(prediction.texts.begin(), *name);
  } else if (const auto* several = std::get_if<std::span<const double>>(&truth)) {
    numbers.insert(numbers.begin(), several->begin(), several->end());
  } else {
    // A length is not to be trusted beyond the numbers that are there.
    const size_t count = is_list_ && !prediction.lengths.empty()
                             ? std::min<size_t>(prediction.lengths[0], before)
                             : std::max<size_t>(width_, 1);
    numbers.insert(numbers.begin(), count, std::get<double>(truth));
  }
  if (is_list_) {
    prediction.lengths.insert(prediction.lengths.begin(),
                              static_cast<uint32_t>(numbers.size() - before));
  }
  return prediction;
}

AnyRow RowHalves::WithAnyTruth(AnyRow prediction) const {
  if (!truth_is_class()) return Joined(0.0, std::move(prediction));
  const std::vector<std::string>& classes = like_.settings().classes;
  return Joined(classes.empty() ? std::string_view("?") : classes.front(), std::move(prediction));
}

AnyRow RowHalves::WithAnyPrediction(TruthView truth) const {
  const auto* items = std::get_if<std::span<const double>>(&truth);
  return Joined(truth, is_list_ && items != nullptr
                           ? StandInPrediction(like_.settings(), items->size())
                           : prediction_);
}

std::optional<Rejection> RowHalves::CheckLabel(TruthView truth) const {
  const auto* several = std::get_if<std::span<const double>>(&truth);
  if (std::holds_alternative<std::string_view>(truth) != truth_is_class() ||
      (is_list_ && several == nullptr))
    return Rejection::kMalformed;
  if (!is_list_ && !truth_is_class() && (several != nullptr ? several->size() : 1) != width_)
    return Rejection::kUnequalLengths;
  return like_.Check(WithAnyPrediction(truth));
}

}  // namespace tallymark
