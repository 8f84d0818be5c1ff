#include "tallymark/internal/bin_log.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "exact/double_bits.h"
#include "hwy/contrib/sort/vqsort.h"
#include "hwy/targets.h"
#include "statistics/bin_run.h"
#include "statistics/scratch_array.h"

namespace tallymark::internal {
namespace {

constexpr size_t kChunkRows = 2048;
constexpr size_t kBytesForEachKey = 14;
// With few distinct keys, this much room lets each sort take many rows.
constexpr size_t kSpareBytes = 256 << 10;

uint8_t SideOf(double label) { return Bits(label) >> kFractionBits & 1; }  // of 0 or 1
uint8_t SideOf(uint8_t label) { return label; }

// Each array is sorted, and ends with kNoKey. Which of them is next cannot be predicted, so the
// choice is made without a branch.
BinRun::Writer<uint64_t> WriteUnits(const uint64_t* negatives, const uint64_t* positives,
                                    size_t rows) {
  BinRun::Writer<uint64_t> writer(rows, /*bytes_for_each=*/9);
  WholeBin bin = {std::min(*negatives, *positives), {}};
  for (; rows > 0; --rows) {
    const uint64_t key = std::min(*negatives, *positives);
    const uint64_t is_positive = *positives < *negatives ? 1 : 0;
    if (key != bin.key) writer.Append(std::exchange(bin, {key, {}}));
    bin.weight[0] += 1 - is_positive;
    bin.weight[1] += is_positive;
    negatives += 1 - is_positive;
    positives += is_positive;
  }
  writer.Append(bin);
  return writer;
}

// Highway aborts if it is asked to sort pairs without vectors. Asking whether it has them is slow.
void SortPairs(std::vector<hwy::uint128_t>& pairs) {
  if (pairs.size() > kChunkRows && (hwy::SupportedTargets() & ~(HWY_SCALAR | HWY_EMU128)) != 0) {
    hwy::Sorter()(pairs.data(), pairs.size(), hwy::SortAscending());
  } else {
    std::ranges::sort(pairs, {}, [](const hwy::uint128_t& pair) { return pair.hi; });
  }
}

}  // namespace

void DistinctKeys::Add(std::span<const uint64_t> keys) {
  ranks_.resize(size_t{1} << kRegisterBits);
  uint8_t* const ranks = ranks_.data();
  for (uint64_t hash : keys) {
    for (int round = 0; round < 2; ++round) hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
    const auto rank = static_cast<uint8_t>(std::countl_zero(hash << kRegisterBits | 1U << 31) + 1);
    uint8_t& held = ranks[hash >> (64 - kRegisterBits)];
    if (rank > held) held = rank;
  }
}

size_t DistinctKeys::Estimate() const {
  constexpr int kMostRank = 33;
  uint64_t sum = 1;
  for (const uint8_t rank : ranks_) sum += uint64_t{1} << (kMostRank - rank);
  const uint64_t squared = ranks_.size() * ranks_.size();
  return (squared << kMostRank) * 72 / 100 / sum;
}

void BinLog::AddRows(std::span<const uint64_t> keys, std::span<const double> labels,
                     std::span<const double> weights) {
  Append(keys, labels, weights);
}

void BinLog::Add(std::shared_ptr<const BinRun> run) {
  for (; !runs_.empty() && runs_.back()->size() <= 3 * run->size(); runs_.pop_back())
    run = std::make_shared<const BinRun>(BinRun::Sum(*runs_.back(), *run));
  if (run->size() > 0) runs_.push_back(std::move(run));
}

void BinLog::Add(const BinLog& other) {
  for (const std::shared_ptr<const BinRun>& run : other.runs_) Add(run);
  for (const Chunk* chunk : other.Chunks())
    Append<uint8_t>(chunk->keys, chunk->labels, chunk->weights);
}

template <class Label>
void BinLog::Append(std::span<const uint64_t> keys, std::span<const Label> labels,
                    std::span<const double> weights) {
  for (size_t first = 0; first < keys.size();) {
    const size_t held = open_.keys.size();
    const size_t count = std::min(keys.size() - first, kChunkRows - held);
    // Room is a power of two, so that a full chunk has none to spare.
    const auto grow = [&](auto& column) {
      column.reserve(std::bit_ceil(held + count));
      column.resize(held, 1);
      column.resize(held + count, 1);
      return column.data() + held;
    };
    std::copy_n(&keys[first], count, grow(open_.keys));
    std::ranges::transform(labels.subspan(first, count), grow(open_.labels),
                           [](Label label) { return SideOf(label); });
    if (!weights.empty()) {
      std::copy_n(&weights[first], count, grow(open_.weights));
    } else if (!open_.weights.empty()) {
      grow(open_.weights);
    }
    first += count;
    if (held + count == kChunkRows) CloseChunk();
  }
}

void BinLog::CloseChunk() {
  const Chunk& chunk = *full_.emplace_back(std::make_shared<const Chunk>(std::exchange(open_, {})));
  distinct_.Add(chunk.keys);
  full_bytes_ += chunk.bytes();
  const size_t in_one_run = runs_.empty() ? 0 : runs_.front()->size();
  size_t run_bytes = 0;
  for (const std::shared_ptr<const BinRun>& run : runs_) run_bytes += run->bytes().size();
  // Weights take more room however they are kept. The log must be worth merging with the runs.
  const size_t allowed = std::max(kBytesForEachKey * std::max(distinct_.Estimate(), in_one_run),
                                  run_bytes + run_bytes / (chunk.weights.empty() ? 4 : 1));
  if (run_bytes + full_bytes_ > allowed + kSpareBytes) {
    runs_ = {Sorted()};
    full_.clear();
    full_bytes_ = 0;
  }
  open_.keys.reserve(kChunkRows);
  open_.labels.reserve(kChunkRows);
}

std::vector<const BinLog::Chunk*> BinLog::Chunks() const {
  std::vector<const Chunk*> chunks;
  chunks.reserve(full_.size() + 1);
  for (const std::shared_ptr<const Chunk>& chunk : full_) chunks.push_back(chunk.get());
  chunks.push_back(&open_);
  return chunks;
}

std::shared_ptr<const BinRun> BinLog::Sorted() const {
  const std::vector<const Chunk*> chunks = Chunks();
  const size_t rows = full_.size() * kChunkRows + open_.keys.size();
  const bool are_units =
      std::ranges::all_of(chunks, [](const Chunk* chunk) { return chunk->weights.empty(); });
  auto all = std::make_shared<const BinRun>(are_units ? SortedUnits(chunks, rows)
                                                      : SortedWeights(chunks, rows));
  for (auto run = runs_.rbegin(); run != runs_.rend(); ++run)
    all = all->size() == 0 ? *run : std::make_shared<const BinRun>(BinRun::Sum(**run, *all));
  return all;
}

BinRun BinLog::SortedUnits(std::span<const Chunk* const> chunks, size_t rows) {
  size_t positive_rows = 0;
  for (const Chunk* chunk : chunks) {
    for (const uint8_t label : chunk->labels) positive_rows += label;
  }
  if (rows == 0) return {};
  std::unique_ptr<uint64_t[]> room = ScratchArray<uint64_t>(rows + 2);
  uint64_t* const negatives = room.get();
  uint64_t* const positives = negatives + (rows - positive_rows) + 1;
  uint64_t* negatives_end = negatives;
  uint64_t* positives_end = positives;
  for (const Chunk* chunk : chunks) {
    for (size_t row = 0; const uint64_t key : chunk->keys) {
      const size_t is_positive = chunk->labels[row++];
      *negatives_end = *positives_end = key;
      negatives_end += 1 - is_positive;
      positives_end += is_positive;
    }
  }
  *negatives_end = *positives_end = kNoKey;
  const hwy::Sorter sort;
  sort(negatives, rows - positive_rows, hwy::SortAscending());
  sort(positives, positive_rows, hwy::SortAscending());
  BinRun::Writer<uint64_t> writer = WriteUnits(negatives, positives, rows);
  room.reset();  // so that the run can take its place
  return std::move(writer).Finish();
}

BinRun BinLog::SortedWeights(std::span<const Chunk* const> chunks, size_t count) {
  // A row's value is its weight, whose sign bit holds the label.
  std::vector<hwy::uint128_t> rows;
  rows.reserve(count);
  for (const Chunk* chunk : chunks) {
    for (size_t row = 0; row < chunk->keys.size(); ++row) {
      const double weight = chunk->weights.empty() ? 1 : chunk->weights[row];
      rows.push_back(
          {.lo = Bits(weight) | uint64_t{chunk->labels[row]} << 63, .hi = chunk->keys[row]});
    }
  }
  SortPairs(rows);

  BinRun::Writer<FixedWeight> writer(rows.size());
  Bin bin = {rows.front().hi, {}};
  for (const hwy::uint128_t& row : rows) {
    if (row.hi != bin.key) writer.Append(std::exchange(bin, {row.hi, {}}));
    bool rounded = false;
    bin.weight[row.lo >> 63] +=
        FixedWeight::From(std::bit_cast<double>(row.lo & ~kSignBit), rounded);
  }
  writer.Append(bin);
  return std::move(writer).Finish();
}

}  // namespace tallymark::internal
