#ifndef TALLYMARK_TESTS_SUPPORT_RANDOM_ROWS_H_
#define TALLYMARK_TESTS_SUPPORT_RANDOM_ROWS_H_

// Seeded rows. They come from integer arithmetic and basic IEEE operations
// alone, so they are the same on every platform; frozen states rely on that.

#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <utility>
#include <vector>

#include "tallymark/options.h"
#include "tallymark/rows.h"

namespace tallymark::test {

struct Row {
  double truth;
  double prediction;
  double weight = 1;
};

// The standard fixes what mt19937_64 gives, but not what its distributions do.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t Below(uint64_t end) { return engine_() % end; }
  int Between(int first, int last) {
    return first + static_cast<int>(Below(static_cast<uint64_t>(last - first) + 1));
  }
  double Uniform() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
  double Sign() { return Below(2) == 0 ? 1 : -1; }
  double Normal();
  // A full significand, with a binary exponent from `lowest` to `highest`.
  double Magnitude(int lowest, int highest);

  template <class T>
  void Shuffle(std::vector<T>& items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[Below(i)]);
  }

 private:
  std::mt19937_64 engine_;
};

// Each takes blocks down another path.
enum class Spread {
  kOrdinary,  // similar magnitudes, and no weights
  kWeighted,
  kWide,     // some tens of orders of magnitude
  kExtreme,  // from subnormal to overflowing
  kDirty,    // with zeros, zero weights and every kind of bad row
};

inline constexpr std::initializer_list<Spread> kSpreads = {
    Spread::kOrdinary, Spread::kWeighted, Spread::kWide, Spread::kExtreme, Spread::kDirty};

std::vector<Row> RandomRows(const Settings& settings, Spread spread, size_t count, uint64_t seed);

// Without scores, the classes are 0 to 4.
std::vector<ClassRow> RandomClassRows(const Settings& settings, Spread spread, size_t count,
                                      uint64_t seed);

std::vector<PairedRow> RandomPairedRows(const Settings& settings, Spread spread, size_t count,
                                        uint64_t seed);

struct Columns {
  explicit Columns(std::span<const Row> rows);
  std::vector<double> truths, predictions, weights;
};

template <class Accumulator>
Accumulator WithBatch(Accumulator accumulator, std::span<const Row> rows) {
  const Columns columns(rows);
  accumulator.AddBatch(columns.truths, columns.predictions, columns.weights);
  return accumulator;
}

// Deduced, so that a braced list always means numeric rows.
template <class Accumulator, std::same_as<ClassRow> Deduced>
Accumulator WithBatch(Accumulator accumulator, const std::vector<Deduced>& rows) {
  accumulator.AddBatch(rows);
  return accumulator;
}

template <class Accumulator, std::same_as<PairedRow> Deduced>
Accumulator WithBatch(Accumulator accumulator, const std::vector<Deduced>& rows) {
  const auto column = [&](double PairedRow::*part) {
    std::vector<double> values;
    values.reserve(rows.size());
    for (const PairedRow& row : rows) values.push_back(row.*part);
    return values;
  };
  accumulator.AddBatch(column(&PairedRow::truth), column(&PairedRow::a), column(&PairedRow::b),
                       column(&PairedRow::weight));
  return accumulator;
}

void AddOne(auto& accumulator, const PairedRow& row) {
  accumulator.Add(row.truth, row.a, row.b, row.weight);
}
void AddOne(auto& accumulator, const Row& row) {
  accumulator.Add(row.truth, row.prediction, row.weight);
}
void AddOne(auto& accumulator, const ClassRow& row) { accumulator.Add(row); }

}  // namespace tallymark::test

#endif  // TALLYMARK_TESTS_SUPPORT_RANDOM_ROWS_H_
