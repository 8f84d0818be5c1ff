#ifndef TALLYMARK_STATISTICS_PER_OUTPUT_H_
#define TALLYMARK_STATISTICS_PER_OUTPUT_H_

// Keeps a statistic of two numbers once for each output of a model.

#include <algorithm>
#include <concepts>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "tallymark/errors.h"
#include "tallymark/extending/statistic.h"
#include "tallymark/internal/any_statistic.h"
#include "tallymark/internal/budgeted_histogram.h"
#include "tallymark/internal/joined.h"

namespace tallymark::internal {

// A value for each output, in the order of Settings::outputs. With kId and Add, a statistic.
template <class Value>
struct OutputList {
  OutputList() = default;
  explicit OutputList(const Settings& settings, const Value& blank = {})
      : each(settings.outputs.size(), blank) {}

  void Merge(const OutputList& other) {
    for (size_t i = 0; i < each.size(); ++i) each[i].Merge(other.each[i]);
  }
  absl::Status Subtract(const OutputList& other) {
    for (size_t i = 0; i < each.size(); ++i)
      TALLYMARK_RETURN_IF_ERROR(each[i].Subtract(other.each[i]));
    return absl::OkStatus();
  }
  bool CouldHold(uint64_t rows) const {
    return std::ranges::all_of(each, [&](const Value& value) { return value.CouldHold(rows); });
  }
  void Encode(Encoder& out) const {
    for (const Value& value : each) value.Encode(out);
  }
  void Decode(Decoder& in) {
    for (Value& value : each) value.Decode(in);
  }

  std::vector<Value> each;
};

inline constexpr std::string_view kPerOutputPrefix = "each_";

template <class S>
struct PerOutput : OutputList<S> {
  static constexpr std::string_view kId = kJoined<kPerOutputPrefix, S::kId>;
  static constexpr ScoreUse kScoreUse = ScoreUseOf<S>();

  PerOutput() = default;
  explicit PerOutput(const Settings& settings)
      : OutputList<S>(settings, BoxedStatistic<S>(settings).value) {}

  void Add(const Block& block) {
    block.ForEachPart([this](size_t output, const Block& part) { this->each[output].Add(part); });
  }

  const S& Of(size_t output) const { return this->each[output]; }
};

// The engine packs and subtracts histograms itself, and so needs them side by side as its own type.
template <std::derived_from<BudgetedHistogram> S>
struct PerOutput<S> : OutputList<BudgetedHistogram> {
  static constexpr std::string_view kId = kJoined<kPerOutputPrefix, S::kId>;
  static constexpr ScoreUse kScoreUse = ScoreUseOf<S>();

  PerOutput() = default;
  explicit PerOutput(const Settings& settings) : OutputList(settings, S(settings)) {}

  void Add(const Block& block) {
    block.ForEachPart([this](size_t output, const Block& part) {
      S typed;
      std::swap<BudgetedHistogram>(typed, each[output]);
      typed.Add(part);
      std::swap<BudgetedHistogram>(typed, each[output]);
    });
  }

  // A copy of a histogram shares its bins.
  S Of(size_t output) const {
    S typed;
    static_cast<BudgetedHistogram&>(typed) = each[output];
    return typed;
  }

  static std::span<BudgetedHistogram> OnlyHistograms(PerOutput& self) { return self.each; }
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_STATISTICS_PER_OUTPUT_H_
