#ifndef TALLYMARK_PYTHON_ROWS_H_
#define TALLYMARK_PYTHON_ROWS_H_

// Adds columns, as tallymark/_columns.py prepares them, to a state.

#include <nanobind/ndarray.h>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "python/shared_state.h"

namespace tallymark::python {

// Of any type that a Column takes.
using Array = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
using Integers = nb::ndarray<const int64_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// A column of text: each row's index into the distinct values.
using Texts = std::pair<Integers, std::vector<std::string>>;

// Stands for a missing time.
inline constexpr int64_t kNoTime = INT64_MIN;

// What rows of any task have. The caller has seen that all columns have one length.
struct Places {
  std::optional<Array> weights;
  std::vector<Texts> keys;        // one for each name that the state is sliced by
  std::optional<Integers> times;  // microseconds
};

// These return how many rows were accepted.

size_t AddNumbers(Tally& tally, const Array& truths, const Array& predictions,
                  const std::optional<Array>& rivals, const Places& places);

size_t AddLabels(Tally& tally, const Texts& truths, const Texts& predictions, const Places& places);

// `scores` has a row for each truth, and a column for each of `order`.
size_t AddScores(Tally& tally, const Texts& truths, const Array& scores,
                 const std::vector<std::string>& order, const Places& places);

}  // namespace tallymark::python

#endif  // TALLYMARK_PYTHON_ROWS_H_
