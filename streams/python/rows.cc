#include "python/rows.h"

#include <boost/mp11/algorithm.hpp>
#include <cmath>
#include <span>

namespace tallymark::python {
namespace {

// `count` of the values, from the one at `first`.
Column ColumnOf(const Array& array, size_t first, size_t count) {
  Column column;
  boost::mp11::mp_for_each<internal::ColumnTypes>([&]<class T>(T /*unused*/) {
    if (array.dtype() == nb::dtype<T>())
      column = std::span(static_cast<const T*>(array.data()) + first, count);
  });
  if (!column.present()) throw std::invalid_argument("a column's type is not supported");
  return column;
}

Column ColumnOf(const std::optional<Array>& array) {
  return array ? ColumnOf(*array, 0, array->size()) : Column();
}

double At(const Column& column, size_t row) {
  double value = 1;  // of an absent weight
  if (column.present()) column.Read(row, 1, &value);
  return value;
}

const std::string& At(const Texts& texts, size_t row) {
  return texts.second.at(static_cast<size_t>(texts.first(row)));
}

// make_row(row, weight) gives an AnyRow.
template <class MakeRow>
size_t AddEach(Tally& tally, size_t rows, const Places& places, MakeRow make_row) {
  const Column weights = ColumnOf(places.weights);
  std::vector<std::string_view> values(places.keys.size());
  size_t accepted = 0;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t i = 0; i < values.size(); ++i) values[i] = At(places.keys[i], row);
    const SliceView key(values);
    const AnyRow made = make_row(row, At(weights, row));
    if (!places.times) {
      accepted += Present(tally.timeless()).Add(key, made);
    } else if (const int64_t time = (*places.times)(row); time != kNoTime) {
      accepted += Present(tally.windows()).Add(absl::FromUnixMicros(time), key, made);
    } else {
      Present(tally.windows()).Reject(absl::InfinitePast(), key, Rejection::kMissing);
    }
  }
  return accepted;
}

}  // namespace

size_t AddNumbers(Tally& tally, const Array& truths, const Array& predictions,
                  const std::optional<Array>& rivals, const Places& places) {
  const Column y = ColumnOf(truths, 0, truths.size());
  const Column a = ColumnOf(predictions, 0, predictions.size());
  const Column b = ColumnOf(rivals);
  if (places.times || !places.keys.empty()) {
    return AddEach(tally, y.size(), places, [&](size_t row, double weight) {
      return rivals ? AnyRow(PairedRow(At(y, row), At(a, row), At(b, row), weight))
                    : AnyRow(NumericRow(At(y, row), At(a, row), weight));
    });
  }
  const Column weights = ColumnOf(places.weights);
  return std::visit(
      [&]<class One>(One& accumulator) -> size_t {
        if constexpr (std::is_same_v<typename One::Row, NumericRow>) {
          return accumulator.AddBatch(y, a, weights);
        } else if constexpr (std::is_same_v<typename One::Row, PairedRow>) {
          return accumulator.AddBatch(y, a, b, weights);
        } else {
          throw std::invalid_argument("a multiclass state takes classes");
        }
      },
      WholeOf(tally).held());
}

size_t AddLabels(Tally& tally, const Texts& truths, const Texts& predictions,
                 const Places& places) {
  return AddEach(tally, truths.first.size(), places, [&](size_t row, double weight) {
    return AnyRow(ClassRow(At(truths, row), At(predictions, row), weight));
  });
}

size_t AddScores(Tally& tally, const Texts& truths, const Array& scores,
                 const std::vector<std::string>& order, const Places& places) {
  const ScoreOrder columns(order);
  return AddEach(tally, truths.first.size(), places, [&](size_t row, double weight) {
    return AnyRow(
        columns.Row(At(truths, row), ColumnOf(scores, row * order.size(), order.size()), weight));
  });
}

}  // namespace tallymark::python
