#include "tallymark/internal/bin_table.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <memory>
#include <utility>

#include "exact/double_bits.h"
#include "statistics/bin_run.h"
#include "statistics/sort_by_key.h"

namespace tallymark::internal {
namespace {

constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;  // 2^64 / phi
constexpr uint32_t kFullSlot = std::numeric_limits<uint32_t>::max();

size_t SlotsFor(size_t bins) { return bins + bins / 4 + 1; }

size_t Home(uint64_t key, size_t slots) {
  return key * kGoldenRatio >> (std::countl_zero(uint64_t{slots}) + 1);
}

}  // namespace

void BinTable::Reserve(size_t bins) {
  const size_t needed = SlotsFor(bins);
  if (bins == 0 || needed <= slots_.size()) return;
  BinTable larger;
  larger.slots_.resize(std::bit_ceil(needed), {kNoKey, {}});
  larger.rest_.resize(rest_.empty() ? 0 : larger.slots_.size());
  larger.size_ = size_;
  for (size_t from = 0; from < slots_.size(); ++from) {
    if (slots_[from].key == kNoKey) continue;
    const size_t to = larger.Probe(slots_[from].key);
    larger.slots_[to] = slots_[from];
    if (!rest_.empty()) larger.rest_[to] = rest_[from];
  }
  *this = std::move(larger);
}

// The slot that has the key, or the free one where it belongs.
inline size_t BinTable::Probe(uint64_t key) const {
  size_t index = Home(key, slots_.size());
  while (slots_[index].key != key && slots_[index].key != kNoKey)
    index = (index + 1) & (slots_.size() - 1);
  return index;
}

// The slot that has the key, which is added if need be.
inline size_t BinTable::Locate(uint64_t key) {
  if (slots_.empty()) Reserve(1);
  size_t index = Probe(key);
  if (slots_[index].key == key) return index;
  if (SlotsFor(++size_) > slots_.size()) [[unlikely]] {
    Reserve(size_);
    index = Probe(key);
  }
  slots_[index].key = key;
  return index;
}

void BinTable::AddUnits(std::span<const uint64_t> keys, int shift, std::span<const double> labels) {
  Reserve(std::min<size_t>(keys.size(), 1));
  for (size_t row = 0; row < keys.size(); ++row) {
    Slot* const slots = slots_.data();
    const size_t room = slots_.size();
    for (; row < keys.size(); ++row) {
      const uint64_t key = keys[row] >> shift;
      Slot& slot = slots[Home(key, room)];
      uint32_t& held = slot.count[Bits(labels[row]) >> kFractionBits & 1];  // of 0 or 1
      if (slot.key != key || held == kFullSlot) [[unlikely]] {
        AddUnitAway(key, !IsZero(labels[row]));
        break;  // the slots may have moved
      }
      ++held;
    }
  }
}

// A key that has come more often than the one in its home slot trades places with it, so that
// nearly all rows find theirs at once. No free slot lies between the two, so Probe finds both.
void BinTable::AddUnitAway(uint64_t key, bool positive) {
  const size_t index = Locate(key);
  AddAt(index, positive, {1, 0});
  const size_t home = Home(key, slots_.size());
  const auto rows = [&](size_t at) { return uint64_t{slots_[at].count[0]} + slots_[at].count[1]; };
  if (rows(index) <= rows(home)) return;
  std::swap(slots_[index], slots_[home]);
  if (!rest_.empty()) std::swap(rest_[index], rest_[home]);
}

void BinTable::Add(uint64_t key, bool positive, const FixedWeight& weight) {
  AddAt(Locate(key), positive, weight);
}

void BinTable::Add(const Bin& bin) {
  const size_t index = Locate(bin.key);
  for (const bool positive : {false, true}) AddAt(index, positive, bin.weight[positive]);
}

inline void BinTable::Add(const WholeBin& bin) {
  const size_t index = Locate(bin.key);
  std::array<uint32_t, 2>& count = slots_[index].count;
  const std::array<uint64_t, 2> sum = {count[0] + bin.weight[0], count[1] + bin.weight[1]};
  if ((sum[0] | sum[1]) <= kFullSlot) [[likely]] {
    count = {static_cast<uint32_t>(sum[0]), static_cast<uint32_t>(sum[1])};
    return;
  }
  for (const bool positive : {false, true}) AddAt(index, positive, Widened(bin.weight[positive]));
}

void BinTable::Add(const BinTable& other, int bits) {
  // The bins come in the order of their hashes, and would pile up in a table that had to grow on
  // the way. Keys that lose bits have other hashes.
  if (bits == 0) Reserve(size_ + other.size_);
  for (size_t index = 0; index < other.slots_.size(); ++index) {
    const Slot& slot = other.slots_[index];
    if (slot.key == kNoKey) continue;
    if (other.rest_.empty()) {
      Add(WholeBin{slot.key >> bits, {slot.count[0], slot.count[1]}});
    } else {
      Add(Bin{slot.key >> bits, other.BinAt(index).weight});
    }
  }
}

void BinTable::Add(const BinRun& run, int bits) {
  if (bits == 0) Reserve(size_ + run.size());
  run.ForEach([&](auto bin) {
    bin.key >>= bits;
    Add(bin);
  });
}

void BinTable::AddAt(size_t index, bool positive, const FixedWeight& weight) {
  uint32_t& count = slots_[index].count[positive];
  if (weight.fraction == 0 && weight.whole <= kFullSlot - count) {
    count += static_cast<uint32_t>(weight.whole);
    return;
  }
  if (rest_.empty()) rest_.resize(slots_.size());
  rest_[index][positive] += weight;
}

Bin BinTable::BinAt(size_t index) const {
  const Slot& slot = slots_[index];
  Bin bin = {slot.key, {{{slot.count[0], 0}, {slot.count[1], 0}}}};
  if (!rest_.empty()) {
    for (const bool positive : {false, true}) bin.weight[positive] += rest_[index][positive];
  }
  return bin;
}

BinRun BinTable::Sorted() const {
  // Every slot is copied and only those in use are kept, since a branch would often be
  // mispredicted.
  const std::unique_ptr<Slot[]> room(new Slot[2 * size_ + 1]);
  size_t kept = 0;
  for (const Slot& slot : slots_) {
    room[kept] = slot;
    kept += slot.key != kNoKey ? 1 : 0;
  }
  const std::span<Slot> sorted(room.get(), size_);
  SortByKey(sorted, std::span(room.get() + size_, size_));
  if (rest_.empty()) {
    BinRun::Writer<uint64_t> writer(size_);
    for (const Slot& slot : sorted) writer.Append({slot.key, {slot.count[0], slot.count[1]}});
    return std::move(writer).Finish();
  }
  BinRun::Writer<FixedWeight> writer(size_);
  for (const Slot& slot : sorted) writer.Append(BinAt(Probe(slot.key)));
  return std::move(writer).Finish();
}

}  // namespace tallymark::internal
