#ifndef TALLYMARK_INTERNAL_BOXED_STATISTIC_H_
#define TALLYMARK_INTERNAL_BOXED_STATISTIC_H_

#include <algorithm>
#include <memory>
#include <type_traits>

#include "tallymark/internal/feature_set.h"
#include "tallymark/internal/state.h"

namespace tallymark::internal {

// A Statistic behind the AnyStatistic interface, with its optional members
// filled in.
template <Statistic S>
class BoxedStatistic final : public AnyStatistic {
 public:
  explicit BoxedStatistic(const Settings& settings) : value(Make(settings)) {}

  std::unique_ptr<AnyStatistic> Clone() const override {
    return std::make_unique<BoxedStatistic>(*this);
  }
  std::string_view id() const override { return S::kId; }
  void Merge(const AnyStatistic& other) override { value.Merge(Unbox(other)); }
  void Encode(Encoder& out) const override { value.Encode(out); }
  void Decode(Decoder& in) override { value.Decode(in); }

  absl::Status Subtract(const AnyStatistic& other) override {
    if constexpr (requires { value.Subtract(value); }) {
      return value.Subtract(Unbox(other));
    } else {
      return absl::FailedPreconditionError("it has no Subtract");
    }
  }

  bool CouldHold(uint64_t rows) const override {
    if constexpr (requires { value.CouldHold(rows); }) {
      return value.CouldHold(rows);
    } else {
      return true;
    }
  }

  void Export(Sums& sums) const override {
    if constexpr (requires { value.Export(S::kId, sums); }) value.Export(S::kId, sums);
  }

  void Describe(Report& report) const override {
    if constexpr (requires { value.Describe(report); }) value.Describe(report);
  }

  S value;

 private:
  static S Make(const Settings& settings) {
    if constexpr (!std::is_aggregate_v<S> && std::is_constructible_v<S, const Settings&>) {
      return S(settings);
    } else {
      return S();
    }
  }

  static const S& Unbox(const AnyStatistic& other) {
    return static_cast<const BoxedStatistic&>(other).value;
  }
};

// The statistic of a state that has no buffered rows, as a copy has none. Null
// if the state does not keep it.
template <Statistic S>
S* FindStatistic(const State& state) {
  auto* box = dynamic_cast<BoxedStatistic<S>*>(state.Find(S::kId));
  return box != nullptr ? &box->value : nullptr;
}

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_BOXED_STATISTIC_H_
