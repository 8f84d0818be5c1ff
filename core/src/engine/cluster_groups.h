#ifndef TALLYMARK_ENGINE_CLUSTER_GROUPS_H_
#define TALLYMARK_ENGINE_CLUSTER_GROUPS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "tallymark/internal/shared_statistics.h"

namespace tallymark::internal {

// The last statistic of a state with the option `cluster`. A hash deals the clusters into a fixed
// number of groups, and this keeps the state's other statistics again for each group.
class ClusterGroups final : public AnyStatistic {
 public:
  // It sorts after every other id.
  static constexpr std::string_view kId = "~cluster_groups";
  static constexpr size_t kGroups = 32;

  // The group of a cluster. Stored states depend on it, so it never changes.
  static size_t GroupOf(double cluster);
  // Null if the statistics are not those of a clustered state.
  static ClusterGroups* In(const Statistics& statistics);

  // Each group starts with these statistics, which have no rows. It leaves out a maximum, which
  // no jackknife can judge.
  explicit ClusterGroups(const Statistics& blank);

  // The group that gets the next blocks.
  void Select(size_t group) { selected_ = group; }
  // Its statistics, to which the caller is about to add this many rows without a block.
  Statistics& SelectedFor(uint64_t rows) {
    Group& group = GroupAt(selected_);
    group.rows += rows;
    return group.statistics.Mutable();
  }

  // The statistics that a group has, without rows.
  const Statistics& blank() const { return blank_.get(); }
  // How many groups have rows.
  size_t size() const { return groups_.size(); }
  // For each of those in turn, visits the merge of all the others.
  void LeaveEachOut(absl::FunctionRef<void(const Statistics&)> visit) const;

  // Takes the rows of `wider`, which has each of its statistics.
  void NarrowFrom(const ClusterGroups& wider);
  // As Subtract, but take(held, taken) does so for each statistic.
  absl::Status TakeOut(const ClusterGroups& other,
                       absl::FunctionRef<absl::Status(AnyStatistic&, AnyStatistic&)> take);
  bool IsPacked() const;
  void Pack();

  std::unique_ptr<AnyStatistic> Clone() const override;
  std::string_view id() const override { return kId; }
  void Add(const Block& block) override;
  void Merge(const AnyStatistic& other) override;
  absl::Status Subtract(const AnyStatistic& other) override;
  bool CouldHold(uint64_t rows) const override;
  void Encode(Encoder& out) const override;
  void Decode(Decoder& in) override;
  void Export(Sums& /*sums*/) const override {}
  void Describe(Report& /*report*/) const override {}
  std::span<const BudgetedHistogram> histograms() const override { return {}; }
  std::span<BudgetedHistogram> mutable_histograms() override { return {}; }

 private:
  struct Group {
    uint64_t rows;  // of positive weight, and never 0
    SharedStatistics statistics;
  };

  Group& GroupAt(size_t number);

  SharedStatistics blank_;
  std::map<size_t, Group> groups_;
  size_t selected_ = 0;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_CLUSTER_GROUPS_H_
