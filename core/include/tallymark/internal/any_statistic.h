#ifndef TALLYMARK_INTERNAL_ANY_STATISTIC_H_
#define TALLYMARK_INTERNAL_ANY_STATISTIC_H_

// Statistics behind one interface, so that the engine merges and encodes them without knowing
// their types.

#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

#include "tallymark/extending/statistic.h"
#include "tallymark/internal/budgeted_histogram.h"

namespace tallymark::internal {

// A Statistic of any type. `other` always has the same type.
class AnyStatistic {
 public:
  virtual ~AnyStatistic() = default;
  virtual std::unique_ptr<AnyStatistic> Clone() const = 0;
  virtual std::string_view id() const = 0;
  virtual void Add(const Block& block) = 0;
  virtual void Merge(const AnyStatistic& other) = 0;
  virtual absl::Status Subtract(const AnyStatistic& other) = 0;
  virtual bool CouldHold(uint64_t rows) const = 0;
  virtual void Encode(Encoder& out) const = 0;
  virtual void Decode(Decoder& in) = 0;
  virtual void Export(Sums& sums) const = 0;
  virtual void Describe(Report& report) const = 0;

  // The histograms of a built-in statistic that holds nothing else. Any other statistic has none.
  virtual std::span<const BudgetedHistogram> histograms() const = 0;
  virtual std::span<BudgetedHistogram> mutable_histograms() = 0;
};

template <class S>
concept HasCutoff = std::is_same_v<decltype(S::cutoff), Cutoff>;

// A Statistic behind the AnyStatistic interface, with its optional members
// filled in.
template <Statistic S>
class BoxedStatistic final : public AnyStatistic {
 public:
  explicit BoxedStatistic(const Settings& settings) : value(Make(settings)) {}

  std::unique_ptr<AnyStatistic> Clone() const override {
    return std::make_unique<BoxedStatistic>(*this);
  }
  std::string_view id() const override {
    if constexpr (HasCutoff<S>) {
      return value.cutoff.id;
    } else {
      return S::kId;
    }
  }
  void Add(const Block& block) override { value.Add(block); }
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
    if constexpr (requires { value.Export(S::kId, sums); }) value.Export(id(), sums);
  }

  void Describe(Report& report) const override {
    if constexpr (requires { value.Describe(report); }) value.Describe(report);
  }

  std::span<const BudgetedHistogram> histograms() const override {
    return const_cast<BoxedStatistic*>(this)->mutable_histograms();
  }

  std::span<BudgetedHistogram> mutable_histograms() override {
    if constexpr (requires { S::OnlyHistograms(value); }) {
      return S::OnlyHistograms(value);
    } else {
      return {};
    }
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

// How the engine knows a type of statistic, and makes an empty one.
struct StatisticType {
  std::string_view id;
  std::unique_ptr<AnyStatistic> (*make)(const StatisticType& type, const Settings& settings);
  bool has_cutoff = false;
  uint32_t k = 0;  // of that Cutoff
};

template <Statistic S>
std::unique_ptr<AnyStatistic> MakeStatistic([[maybe_unused]] const StatisticType& type,
                                            const Settings& settings) {
  auto made = std::make_unique<BoxedStatistic<S>>(settings);
  if constexpr (HasCutoff<S>) made->value.cutoff = {type.k, type.id};
  return made;
}

template <Statistic S>
inline constexpr StatisticType kStatisticType = {S::kId, MakeStatistic<S>, HasCutoff<S>};

// The statistic within a box. Null if there is no box, or it holds another type.
template <Statistic S>
S* Unboxed(AnyStatistic* statistic) {
  auto* box = dynamic_cast<BoxedStatistic<S>*>(statistic);
  return box != nullptr ? &box->value : nullptr;
}

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_ANY_STATISTIC_H_
