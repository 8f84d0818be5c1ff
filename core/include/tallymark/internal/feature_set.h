#ifndef TALLYMARK_INTERNAL_FEATURE_SET_H_
#define TALLYMARK_INTERNAL_FEATURE_SET_H_

// A Boost.Accumulators set as the rest of the engine sees it, so that merging
// and encoding are compiled once and only boost_features.h needs Boost.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "tallymark/extending/metric.h"

namespace tallymark::internal {

// A Statistic of any type. `other` always has the same type.
class AnyStatistic {
 public:
  virtual ~AnyStatistic() = default;
  virtual std::unique_ptr<AnyStatistic> Clone() const = 0;
  virtual std::string_view id() const = 0;
  virtual void Merge(const AnyStatistic& other) = 0;
  virtual absl::Status Subtract(const AnyStatistic& other) = 0;
  virtual bool CouldHold(uint64_t rows) const = 0;
  virtual void Encode(Encoder& out) const = 0;
  virtual void Decode(Decoder& in) = 0;
  virtual void Export(Sums& sums) const = 0;
  virtual void Describe(Report& report) const = 0;
};

using StatisticList = absl::InlinedVector<AnyStatistic*, 24>;

// Metrics are known by their index in the Catalog.
class FeatureSet {
 public:
  virtual ~FeatureSet() = default;
  virtual std::unique_ptr<FeatureSet> Clone() const = 0;

  // Switches on the statistics that these metrics need, and drops the others.
  virtual void Select(std::span<const size_t> metrics, const Settings& settings) = 0;

  // Those switched on, in an order that is the same for one catalog.
  virtual StatisticList Statistics() const = 0;

  virtual void Add(const Block& block) = 0;
  virtual MetricValue Compute(size_t metric, Reading& reading) const = 0;
};

// The metrics that one accumulator type offers.
struct Catalog {
  Task task;
  std::span<const MetricInfo> metrics;
  std::span<const ScoreUse> score_uses;  // for each metric
  size_t defaults;                       // how many, from the first, are the default
  std::unique_ptr<FeatureSet> (*make_set)();
  bool paired = false;  // whether a row has two predictions
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_FEATURE_SET_H_
