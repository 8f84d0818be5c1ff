#ifndef TALLYMARK_TESTS_SUPPORT_OUTPUT_ROWS_H_
#define TALLYMARK_TESTS_SUPPORT_OUTPUT_ROWS_H_

// Random rows for the tasks whose models have several outputs.

#include <span>
#include <utility>
#include <vector>

#include "support/random_rows.h"
#include "tallymark/task_info.h"

namespace tallymark::test {

struct RowOfOutputs {
  std::vector<double> truths, predictions;
  double weight = 1;
};

// Each output's numbers are those of a row of `like`, which is regression or binary.
inline std::vector<RowOfOutputs> RandomOutputRows(Settings settings, Task like, Spread spread,
                                                  size_t count, uint64_t seed) {
  const size_t truths = settings.task_info->columns.front().NumbersIn(settings);
  settings.task = like;
  std::vector<RowOfOutputs> rows(count);
  for (size_t output = 0; output < settings.outputs.size(); ++output) {
    for (size_t i = 0; const Row& row : RandomRows(settings, spread, count, 100 * seed + output)) {
      if (output < truths) rows[i].truths.push_back(row.truth);
      rows[i].predictions.push_back(row.prediction);
      rows[i++].weight = row.weight;
    }
  }
  return rows;
}

template <class Accumulator>
Accumulator WithOutputRows(Accumulator state, std::span<const RowOfOutputs> rows) {
  std::vector<double> truths, predictions, weights;
  for (const RowOfOutputs& row : rows) {
    truths.insert(truths.end(), row.truths.begin(), row.truths.end());
    predictions.insert(predictions.end(), row.predictions.begin(), row.predictions.end());
    weights.push_back(row.weight);
  }
  state.AddBatch(truths, predictions, weights);
  return state;
}

// The part of a subject of laws.h that those tasks share.
template <class Derived, Task Like>
struct OutputsSubject {
  static constexpr bool kCoarsens = false;

  static std::vector<RowOfOutputs> Rows(Spread spread, size_t count, uint64_t seed) {
    return RandomOutputRows(Derived::Make().settings(), Like, spread, count, seed);
  }
  static void Add(auto& state, const RowOfOutputs& row) {
    AnyRow any;
    any.weight = row.weight;
    state.Add(any.Append(row.truths).Append(row.predictions));
  }
  static void AddBatch(auto& state, std::span<const RowOfOutputs> rows) {
    state = WithOutputRows(std::move(state), rows);
  }
};

// The rows of one output alone.
inline std::vector<Row> RowsOfOutput(std::span<const RowOfOutputs> rows, size_t output) {
  std::vector<Row> own;
  for (const auto& [truths, predictions, weight] : rows)
    own.push_back({truths[truths.size() > 1 ? output : 0], predictions[output], weight});
  return own;
}

}  // namespace tallymark::test

#endif  // TALLYMARK_TESTS_SUPPORT_OUTPUT_ROWS_H_
