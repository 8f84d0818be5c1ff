#include "statistics/bin_run.h"

#include <algorithm>
#include <optional>
#include <type_traits>
#include <utility>

#include "statistics/scratch_array.h"

namespace tallymark::internal {
namespace {

uint64_t WeightIf(bool kept, uint64_t weight) { return weight & (0 - uint64_t{kept}); }
FixedWeight WeightIf(bool kept, const FixedWeight& weight) { return kept ? weight : FixedWeight(); }

// Reads a weight. As an integer it is absent unless it is one, and small enough that the weights
// of any number of bins add up to below 2^63.
template <class Weight>
std::optional<Weight> DecodeWeight(Decoder& in) {
  if constexpr (std::is_same_v<Weight, FixedWeight>) {
    return FixedWeight::Decode(in);
  } else {
    constexpr uint64_t kOddOrLarge = ~uint64_t{0} << 32 | 1;
    const uint64_t head = in.Unsigned();
    return (head & kOddOrLarge) == 0 ? std::optional(head / 2) : std::nullopt;
  }
}

// Gives no run if a weight does not fit the type.
template <class Weight>
std::optional<BinRun> DecodeBins(Decoder& in, size_t bins, uint64_t end_key) {
  BinRun::Writer<Weight> writer(bins);
  uint64_t least_key = 0;
  FixedWeight total;
  for (size_t i = 0; i < bins && in.ok(); ++i) {
    const uint64_t gap = in.Unsigned();
    const std::optional<Weight> negative = DecodeWeight<Weight>(in);
    if (!negative) return std::nullopt;
    const std::optional<Weight> positive = DecodeWeight<Weight>(in);
    if (!positive) return std::nullopt;
    const BasicBin<Weight> bin = {least_key + gap, {*negative, *positive}};
    if (gap >= end_key - least_key) in.Fail("a bin's key is out of range");
    if (bin.IsEmpty()) in.Fail("a bin is empty");
    if constexpr (std::is_same_v<Weight, FixedWeight>) {
      // The top bits stay free, so that the run's totals cannot wrap around.
      total += *negative + *positive;
      if ((total.whole >> 124) != 0) in.Fail("a bin's weight is out of range");
    }
    writer.Append(bin);
    least_key = bin.key + 1;
  }
  return in.ok() ? std::move(writer).Finish() : BinRun();
}

}  // namespace

BinRun BinRun::Decode(Decoder& in, size_t bins, uint64_t end_key) {
  const Decoder start = in;
  if (std::optional<BinRun> run = DecodeBins<uint64_t>(in, bins, end_key)) return *std::move(run);
  in = start;
  return DecodeBins<FixedWeight>(in, bins, end_key).value_or(BinRun());
}

BinRun BinRun::Coarsened(int bits) const {
  if (size_ == 0 || bits == 0) return *this;
  return WithWeightType(is_whole_, [&]<class Weight>(Weight) {
    Reader<Weight> reader(*this);
    Writer<Weight> writer(size_);
    // Whether two neighbours join is hard to predict, so a block of them is joined without a
    // branch.
    std::array<BasicBin<Weight>, 64> block;
    BasicBin<Weight> joined = reader.Next();
    joined.key >>= bits;
    for (size_t left = size_ - 1; left > 0;) {
      const size_t count = std::min(left, block.size());
      size_t finished = 0;
      for (size_t i = 0; i < count; ++i) {
        BasicBin<Weight> bin = reader.Next();
        bin.key >>= bits;
        const bool joins = bin.key == joined.key;
        block[finished] = joined;
        finished += joins ? 0 : 1;
        for (const bool positive : {false, true})
          bin.weight[positive] += WeightIf(joins, joined.weight[positive]);
        joined = bin;
      }
      for (size_t i = 0; i < finished; ++i) writer.Append(block[i]);
      left -= count;
    }
    writer.Append(joined);
    return std::move(writer).Finish();
  });
}

BinRun BinRun::Sum(const BinRun& a, const BinRun& b) {
  return WithWeightType(a.is_whole_ && b.is_whole_, [&]<class Weight>(Weight) {
    Reader<Weight> a_bins(a), b_bins(b);
    Writer<Weight> writer(a.bytes_.size() + b.bytes_.size(), 1);
    BasicBin<Weight> of_a = a_bins.Next(), of_b = b_bins.Next();
    for (;;) {
      for (; of_a.key < of_b.key; of_a = a_bins.Next()) writer.Append(of_a);
      if (of_b.key == kNoKey) return std::move(writer).Finish();
      if (of_a.key == of_b.key) of_b.Add(std::exchange(of_a, a_bins.Next()));
      writer.Append(std::exchange(of_b, b_bins.Next()));
    }
  });
}

std::optional<BinRun> BinRun::Difference(const BinRun& a, const BinRun& b) {
  const auto subtract = [&]<class Weight>(Weight) -> std::optional<BinRun> {
    Reader<Weight> held_bins(a), taken_bins(b);
    Writer<Weight> writer(a.bytes_.size(), 1);
    BasicBin<Weight> taken = taken_bins.Next();
    for (BasicBin<Weight> held = held_bins.Next(); held.key != kNoKey; held = held_bins.Next()) {
      if (held.key == taken.key) {
        if (held.weight[0] < taken.weight[0] || held.weight[1] < taken.weight[1])
          return std::nullopt;
        held.Subtract(std::exchange(taken, taken_bins.Next()));
      }
      if (!held.IsEmpty()) writer.Append(held);
    }
    if (taken.key != kNoKey) return std::nullopt;
    return std::move(writer).Finish();
  };
  return WithWeightType(a.is_whole_ && b.is_whole_, subtract);
}

void BinRun::Writer<uint64_t>::Grow(size_t capacity) {
  std::unique_ptr<char[]> larger = ScratchArray<char>(capacity);
  std::copy_n(room_.get(), used_, larger.get());
  room_ = std::move(larger);
  capacity_ = capacity;
}

BinRun BinRun::Writer<uint64_t>::Finish() && {
  BinRun run;
  run.bytes_ = std::string(room_.get(), used_);
  run.size_ = size_;
  run.totals_ = {Widened(totals_[0]), Widened(totals_[1])};
  run.is_whole_ = totals_[0] < kWholeLimit && totals_[1] < kWholeLimit;
  return run;
}

void BinRun::Writer<FixedWeight>::Append(const Bin& bin) {
  out_.Unsigned(bin.key - key_ - 1);
  key_ = bin.key;
  for (const bool positive : {false, true}) {
    bin.weight[positive].Encode(out_);
    run_.totals_[positive] += bin.weight[positive];
    if (bin.weight[positive].fraction != 0 || run_.totals_[positive].whole >= kWholeLimit)
      run_.is_whole_ = false;
  }
  ++run_.size_;
}

BinRun BinRun::Writer<FixedWeight>::Finish() && {
  run_.bytes_ = std::move(out_).Finish();
  run_.bytes_.shrink_to_fit();
  return std::move(run_);
}

}  // namespace tallymark::internal
