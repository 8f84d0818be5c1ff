// How a state with the option `cluster` takes rows. Their last column is the cluster.

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "engine/cluster_groups.h"
#include "engine/config.h"
#include "engine/wide_rows.h"
#include "exact/double_bits.h"
#include "tallymark/internal/reordered_column.h"
#include "tallymark/internal/state.h"

namespace tallymark::internal {
namespace {

// A chunk stays in the cache, yet gives each group about a block of rows.
constexpr size_t kClusteredChunkRows = 16'384;
constexpr size_t kClusteredChunkValues = size_t{1} << 20;
// The rows without a valid cluster are sorted after the groups.
constexpr size_t kNoClusterGroup = ClusterGroups::kGroups;

// Only a number that a Cluster gives is valid. Past 2^53, ids that differ may have been rounded to
// one number.
std::optional<Rejection> FaultOfCluster(double cluster) {
  if (IsNan(cluster)) return Rejection::kMissing;
  if ((Bits(cluster) & ~kSignBit) >= Bits(0x1p53)) return Rejection::kMalformed;
  const bool is_hash = Bits(cluster) >= Bits(0.5) && Bits(cluster) < Bits(1);
  const bool is_whole =
      IsZero(cluster) || Bits(static_cast<double>(static_cast<int64_t>(cluster))) == Bits(cluster);
  return is_hash || is_whole ? std::nullopt : std::optional(Rejection::kMalformed);
}

// Such a row needs no cluster.
bool IsIgnoredAt(const Config& config, const AnyColumn& truths, size_t row) {
  if (config.columns.front().type == ColumnType::kClass) {
    Integers::Digits digits;
    return config.settings.Ignores(truths.ClassAt(row, digits));
  }
  return HasIgnoredTruth(config.settings, truths, row);
}

}  // namespace

std::optional<Rejection> State::CheckClustered(const AnyRow& row) const {
  if (row.numbers.empty()) return Rejection::kMalformed;
  const std::span<const double> values = std::span(row.numbers).first(row.numbers.size() - 1);
  const NumberRows& rules = config_->number_rows;
  if (values.size() != rules.width() || !row.texts.empty()) return Rejection::kMalformed;
  if (rules.Ignores(values[0])) return std::nullopt;
  if (const std::optional<Rejection> fault = FaultOfCluster(row.numbers.back())) return fault;
  return rules.IsGood(values, row.weight) ? std::nullopt : rules.Fault(values, row.weight);
}

std::optional<Rejection> State::CheckClustered(Columns columns, double weight) const {
  const std::optional<Rejection> fault = FaultOfCluster(*columns.back().numbers.doubles());
  if (fault && !IsIgnoredAt(*config_, columns.front(), 0)) return fault;
  columns.pop_back();
  return config_->number_rows.other_rules().check(settings(), columns, weight);
}

size_t State::AddToGroup(size_t group, const Columns& columns, Column weights, size_t rows) {
  return Feed(rows, [&](Statistics& statistics) {
    static_cast<ClusterGroups&>(*statistics.back()).Select(group);
    if (config_->number_rows.width() == 0)
      return config_->number_rows.other_rules().feed(settings(), columns, weights, rows,
                                                     statistics);
    std::array<Column, kMaxNumberColumns> numbers;
    std::ranges::transform(columns, numbers.begin(), &AnyColumn::numbers);
    return config_->number_rows.Feed(settings(), std::span(numbers).first(columns.size()), weights,
                                     statistics);
  });
}

size_t State::AddClustered(const Columns& columns, Column weights, size_t rows) {
  const Column& clusters = columns.back().numbers;
  Columns own(columns.begin(), columns.end() - 1);
  const auto group_of = [&](double cluster, size_t row) -> size_t {
    const std::optional<Rejection> fault = FaultOfCluster(cluster);
    if (!fault) return ClusterGroups::GroupOf(cluster);
    if (IsIgnoredAt(*config_, columns.front(), row)) return 0;
    Reject(*fault);
    return kNoClusterGroup;
  };
  if (rows == 0) return 0;
  if (rows == 1) {
    double cluster = 0;
    clusters.Read(0, 1, &cluster);
    const size_t group = group_of(cluster, 0);
    return group != kNoClusterGroup ? AddToGroup(group, own, weights, 1) : 0;
  }

  size_t widest = 1;
  for (const AnyColumn& column : own) widest = std::max(widest, column.NumberCount() / rows);
  const size_t chunk = std::clamp<size_t>(kClusteredChunkValues / widest, 1, kClusteredChunkRows);
  std::vector<ReorderedColumn> sorted(own.size());
  ReorderedColumn sorted_weights;
  std::vector<double> ids;
  std::vector<uint32_t> places;
  size_t accepted = 0;
  for (size_t first = 0; first < rows; first += chunk) {
    // A counting sort by group.
    ids.resize(std::min(chunk, rows - first));
    places.resize(ids.size());
    clusters.Read(first, ids.size(), ids.data());
    std::array<uint32_t, kNoClusterGroup + 1> sizes = {};
    for (size_t row = 0; row < ids.size(); ++row)
      ++sizes[places[row] = static_cast<uint32_t>(group_of(ids[row], first + row))];
    std::array<uint32_t, kNoClusterGroup + 1> ends = {};
    std::exclusive_scan(sizes.begin(), sizes.end(), ends.begin(), 0U);
    for (uint32_t& place : places) place = ends[place]++;
    for (size_t place = 0; place < own.size(); ++place) {
      const size_t width = config_->columns[place].NumbersIn(settings());
      sorted[place].Fill(columns[place], width, first, places);
    }
    sorted_weights.Fill(weights, 1, first, places);

    for (size_t group = 0; group < ClusterGroups::kGroups; ++group) {
      const size_t count = sizes[group];
      const size_t start = ends[group] - count;
      if (count == 0) continue;
      for (size_t place = 0; place < own.size(); ++place)
        own[place] = sorted[place].Rows(start, count);
      accepted += AddToGroup(group, own, sorted_weights.Rows(start, count).numbers, count);
    }
  }
  return accepted;
}

}  // namespace tallymark::internal
