#ifndef TALLYMARK_STATISTICS_BIN_RUN_H_
#define TALLYMARK_STATISTICS_BIN_RUN_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "format/varint.h"
#include "tallymark/encoding.h"
#include "tallymark/internal/bin_table.h"

namespace tallymark::internal {

// Bins by rising key, packed as a serialized state has them: each is the gap from the key before
// it, and two weights. That is 3 to 9 bytes for a typical bin. A run never changes.
//
// Readers and writers are templates on the type of a weight. FixedWeight suits any run, and
// uint64_t, which is several times faster, suits one that is_whole().
class BinRun {
 public:
  template <class Weight>
  class Reader;
  template <class Weight>
  class Writer;

  // Reads `bins` bins, whose keys must be below `end_key`.
  static BinRun Decode(Decoder& in, size_t bins, uint64_t end_key);

  size_t size() const { return size_; }
  std::string_view bytes() const { return bytes_; }
  const FixedWeight& total(bool positive) const { return totals_[positive]; }
  // Whether every weight is an integer, and they are so small that a few runs add up to below 2^63.
  bool is_whole() const { return is_whole_; }

  // Calls visit(const BasicBin<Weight>&) for each bin, with the faster type of weight if it can.
  template <class Visit>
  void ForEach(Visit visit) const;

  // Without the lowest `bits` bits of each key.
  BinRun Coarsened(int bits) const;

  static BinRun Sum(const BinRun& a, const BinRun& b);
  // Absent if b has weight that a lacks.
  static std::optional<BinRun> Difference(const BinRun& a, const BinRun& b);

 private:
  static constexpr uint64_t kWholeLimit = uint64_t{1} << 60;

  std::string bytes_;
  size_t size_ = 0;
  std::array<FixedWeight, 2> totals_ = {};
  bool is_whole_ = true;
};

// Calls `function` with a zero of the type of weight to use.
template <class Function>
auto WithWeightType(bool is_whole, Function function) {
  return is_whole ? function(uint64_t{0}) : function(FixedWeight());
}

template <>
class BinRun::Reader<uint64_t> {
 public:
  explicit Reader(const BinRun& run) : at_(run.bytes_.data()), end_(at_ + run.bytes_.size()) {}

  // The next bin, or past the last, an empty one with the key kNoKey.
  [[gnu::always_inline]] WholeBin Next() {
    if (at_ == end_) return {kNoKey, {}};
    key_ += TakeVarintAsWord(at_, end_) + 1;
    return {key_, {TakeVarint(at_) / 2, TakeVarint(at_) / 2}};
  }

 private:
  const char* at_;
  const char* end_;
  uint64_t key_ = kNoKey;
};

template <>
class BinRun::Reader<FixedWeight> {
 public:
  explicit Reader(const BinRun& run) : in_(run.bytes_), left_(run.size_) {}

  Bin Next() {
    if (left_ == 0) return {kNoKey, {}};
    --left_;
    key_ += in_.Unsigned() + 1;
    return {key_, {FixedWeight::Decode(in_), FixedWeight::Decode(in_)}};
  }

 private:
  Decoder in_;
  size_t left_;
  uint64_t key_ = kNoKey;
};

template <>
class BinRun::Writer<uint64_t> {
 public:
  // Both are only hints.
  explicit Writer(size_t expected_bins, size_t bytes_for_each = 4) {
    Grow(bytes_for_each * expected_bins + kMaxBinSize);
  }

  // Keys must rise, no bin may be empty, and the weights of each side must add up to below 2^63.
  [[gnu::always_inline]] void Append(const WholeBin& bin) {
    if (capacity_ - used_ < kMaxBinSize) [[unlikely]]
      Grow(2 * capacity_);
    char* const start = room_.get();
    char* at = PutVarintAsWord(bin.key - key_ - 1, start + used_);
    at = PutVarint(2 * bin.weight[0], at);
    at = PutVarint(2 * bin.weight[1], at);
    used_ = static_cast<size_t>(at - start);
    key_ = bin.key;
    totals_[0] += bin.weight[0];
    totals_[1] += bin.weight[1];
    ++size_;
  }

  BinRun Finish() &&;

 private:
  static constexpr size_t kMaxBinSize = 3 * kMaxVarintSize;

  void Grow(size_t capacity);

  std::unique_ptr<char[]> room_;  // not cleared, so that what is never used costs nothing
  size_t capacity_ = 0;
  size_t used_ = 0;
  size_t size_ = 0;
  uint64_t key_ = kNoKey;
  std::array<uint64_t, 2> totals_ = {};
};

template <>
class BinRun::Writer<FixedWeight> {
 public:
  explicit Writer(size_t /*expected_bins*/, size_t /*bytes_for_each*/ = 0) {}

  void Append(const Bin& bin);
  BinRun Finish() &&;

 private:
  Encoder out_;
  BinRun run_;
  uint64_t key_ = kNoKey;
};

template <class Visit>
void BinRun::ForEach(Visit visit) const {
  WithWeightType(is_whole_, [&]<class Weight>(Weight) {
    Reader<Weight> reader(*this);
    for (size_t left = size_; left > 0; --left) visit(reader.Next());
  });
}

// Given keys in rising order, tells how many would stay apart without their low bits.
class KeyCensus {
 public:
  void Add(uint64_t key) {
    // Two neighbours join once the highest bit in which they differ is dropped.
    if (keys_++ > 0) ++joined_[std::bit_width(key ^ previous_)];
    previous_ = key;
  }

  // The fewest bits to drop that leave at most `budget` keys, which must be 1 or more.
  int BitsToDrop(size_t budget) const {
    size_t bits = 0;
    for (size_t keys = keys_; keys > budget;) keys -= joined_[++bits];
    return static_cast<int>(bits);
  }

 private:
  std::array<size_t, 65> joined_ = {};
  size_t keys_ = 0;
  uint64_t previous_ = 0;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_STATISTICS_BIN_RUN_H_
