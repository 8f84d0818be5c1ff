#ifndef TALLYMARK_INTERNAL_STATE_H_
#define TALLYMARK_INTERNAL_STATE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tallymark/column.h"
#include "tallymark/options.h"
#include "tallymark/rejection.h"
#include "tallymark/report.h"
#include "tallymark/rows.h"

namespace tallymark::internal {

class AnyStatistic;
struct Catalog;
struct Config;
class FeatureSet;

std::span<const MetricInfo> MetricsOf(const Catalog& catalog);

// What the envelope of its states says that they are.
std::string KindOf(const Catalog& catalog);

// What an Accumulator holds, and all that it does: accumulator.h has the
// contracts. Two states that meet always have the same catalog.
class State {
 public:
  explicit State(const Catalog& catalog);
  static absl::StatusOr<State> Create(const Catalog& catalog, const RegressionOptions& options);
  static absl::StatusOr<State> Create(const Catalog& catalog, const BinaryOptions& options);
  static absl::StatusOr<State> Create(const Catalog& catalog, const MulticlassOptions& options);
  static absl::StatusOr<State> Parse(const Catalog& catalog, std::string_view bytes);

  State(const State& other);
  State(State&& other) noexcept;
  State& operator=(const State& other);
  State& operator=(State&& other) noexcept;
  ~State();

  bool Add(double truth, double prediction, double weight);
  // `rivals` are the second predictions of paired rows.
  size_t AddBatch(Column truths, Column predictions, Column weights, Column rivals = {});
  bool Add(const PairedRow& row);
  std::optional<Rejection> Check(const PairedRow& row) const;
  std::optional<Rejection> Check(double truth, double prediction, double weight) const;
  size_t AddBatch(std::span<const ClassRow> rows);
  std::optional<Rejection> Check(const ClassRow& row) const;
  void Reject(Rejection reason) { ++rejected_[reason]; }
  void Compact();

  absl::Status Merge(const State& other);
  absl::Status Subtract(const State& other);
  absl::StatusOr<State> Narrow(const std::vector<std::string>& metrics) const;
  State Empty() const { return State(config_); }

  Report Compute() const;
  Sums ComputeSums() const;
  std::string Serialize() const;

  // For FindStatistic.
  AnyStatistic* Find(std::string_view id) const;

  uint64_t rows() const { return rows_; }
  const Rejections& rejected() const { return rejected_; }
  const Settings& settings() const;

 private:
  struct Buffer;

  explicit State(std::shared_ptr<const Config> config);
  static absl::StatusOr<State> Create(absl::StatusOr<Config> config);

  size_t CountBatch(size_t rows, const Rejections& rejected);
  bool HasBufferedRows() const;
  void AddBufferedRowsOf(const State& source);
  void AddUnbuffered(double truth, double prediction, double weight, Column rival = {});
  void CountUnbufferedAdd();
  void AddToBuffer(double truth, double prediction, double weight);
  // Names a statistic that cannot belong to a state with this many rows.
  std::optional<std::string_view> ImpossibleStatistic() const;

  std::shared_ptr<const Config> config_;
  std::unique_ptr<FeatureSet> set_;
  // Accepted rows that rows_ counts and set_ has yet to see. A copy has none.
  std::unique_ptr<Buffer> buffer_;
  uint64_t rows_ = 0;
  Rejections rejected_;
  uint32_t unbuffered_adds_ = 0;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_STATE_H_
