#ifndef TALLYMARK_DYNAMIC_ANY_ACCUMULATOR_H_
#define TALLYMARK_DYNAMIC_ANY_ACCUMULATOR_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "dynamic/any_row.h"
#include "tallymark/binary.h"
#include "tallymark/multiclass.h"
#include "tallymark/paired.h"
#include "tallymark/regression.h"

namespace tallymark {

// An accumulator whose task is chosen at run time. The members are Accumulator's.
class AnyAccumulator {
 public:
  using Row = AnyRow;

  using Held = std::variant<Regression, Binary, Multiclass, PairedRegression, PairedBinary>;

  explicit AnyAccumulator(Held held) : held_(std::move(held)) {}

  static absl::StatusOr<AnyAccumulator> Parse(std::string_view bytes);

  bool Add(const AnyRow& row);
  std::optional<Rejection> Check(const AnyRow& row) const;
  void Reject(Rejection reason);
  absl::Status Merge(const AnyAccumulator& other);
  absl::Status Subtract(const AnyAccumulator& other);
  absl::StatusOr<AnyAccumulator> Narrow(const std::vector<std::string>& metrics) const;
  Report Compute() const;
  std::string Serialize() const;
  const Settings& settings() const;
  AccumulatorView view() const;
  Sums ComputeSums() const;
  AnyAccumulator Empty() const;
  void Compact();
  uint64_t rows() const;
  Rejections rejected() const;

  Held& held() { return held_; }

 private:
  absl::Status CheckSameTask(const AnyAccumulator& other) const;
  Held held_;
};

}  // namespace tallymark

#endif  // TALLYMARK_DYNAMIC_ANY_ACCUMULATOR_H_
