#include "statistics/score_pairs.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "kernels/terms.h"
#include "statistics/bin_edges.h"
#include "statistics/bin_run.h"
#include "statistics/classifiers.h"
#include "tallymark/rejection.h"

namespace tallymark::statistics {

using internal::FixedWeight;
using KeyPair = std::array<uint64_t, 2>;

// A member of ScorePairs holds one, so it cannot be local to the file.
struct WeighedPair {
  KeyPair keys = {};
  std::array<FixedWeight, 2> weight = {};
};

namespace {

using KeyColumn = std::array<uint64_t, Block::kMaxRows>;

constexpr size_t kRowsInARun = 4096;

std::array<KeyColumn, 2> KeysOfBoth(const Block& block) {
  std::array<KeyColumn, 2> keys;
  for (size_t model = 0; model < keys.size(); ++model) {
    internal::ComputeKeys(block.column(1 + model), internal::HasProbabilityKeys(block.settings()),
                          keys[model].data());
  }
  return keys;
}

// kEveryOther[i] has runs of 2^i ones and as many zeros in turn.
constexpr std::array<uint64_t, 6> kEveryOther = {0x5555555555555555, 0x3333333333333333,
                                                 0x0f0f0f0f0f0f0f0f, 0x00ff00ff00ff00ff,
                                                 0x0000ffff0000ffff, 0x00000000ffffffff};

// Moves bit i of a 32-bit number to bit 2i.
uint64_t SpreadBits(uint64_t bits) {
  for (size_t step = 5; step-- > 0;) bits = (bits | bits << (1U << step)) & kEveryOther[step];
  return bits;
}

uint64_t EvenBits(uint64_t bits) {
  bits &= kEveryOther[0];
  for (size_t step = 0; step < 5; ++step)
    bits = (bits | bits >> (1U << step)) & kEveryOther[step + 1];
  return bits;
}

}  // namespace

// Pairs by rising keys, packed as a serialized state has them. A run never changes.
class ScorePairs::Run {
 public:
  class Reader {
   public:
    Reader(Decoder& in, size_t pairs) : in_(in), left_(pairs) { Next(); }

    bool done() const { return done_; }
    const WeighedPair& pair() const { return pair_; }

    void Next() {
      done_ = left_ == 0 || !in_.ok();
      if (done_) return;
      --left_;
      const uint64_t gap = in_.Unsigned();
      pair_.keys = {pair_.keys[0] + gap, (gap == 0 ? pair_.keys[1] : 0) + in_.Unsigned()};
      pair_.weight = {FixedWeight::Decode(in_), FixedWeight::Decode(in_)};
    }

   private:
    Decoder& in_;
    size_t left_;
    WeighedPair pair_;
    bool done_ = false;
  };

  class Writer {
   public:
    // The keys must rise. A pair without weight is left out.
    void Append(const WeighedPair& pair) {
      if (pair.weight[0].IsZero() && pair.weight[1].IsZero()) return;
      const uint64_t gap = pair.keys[0] - last_[0];
      out_.Unsigned(gap);
      out_.Unsigned(pair.keys[1] - (gap == 0 ? last_[1] : 0));
      for (const FixedWeight& weight : pair.weight) weight.Encode(out_);
      last_ = pair.keys;
      ++size_;
    }

    std::shared_ptr<const Run> Finish() && {
      return std::make_shared<const Run>(Run{std::move(out_).Finish(), size_});
    }

   private:
    Encoder out_;
    KeyPair last_ = {};
    size_t size_ = 0;
  };

  template <class Visit>
  void ForEach(Visit visit) const {
    Decoder in(bytes);
    for (Reader reader(in, size); !reader.done(); reader.Next()) visit(reader.pair());
  }

  // The sum of two runs or, if `subtracts`, their difference. It is null if that is negative.
  static std::shared_ptr<const Run> Combine(const Run& first, const Run& second, bool subtracts) {
    Decoder of_first(first.bytes);
    Decoder of_second(second.bytes);
    Reader ours(of_first, first.size);
    Writer writer;
    for (Reader theirs(of_second, second.size); !theirs.done(); theirs.Next()) {
      const WeighedPair& other = theirs.pair();
      for (; !ours.done() && ours.pair().keys < other.keys; ours.Next()) writer.Append(ours.pair());
      WeighedPair both = {other.keys};
      if (!ours.done() && ours.pair().keys == other.keys) {
        both = ours.pair();
        ours.Next();
      }
      for (const bool positive : {false, true}) {
        FixedWeight& weight = both.weight[positive];
        if (subtracts && weight < other.weight[positive]) return nullptr;
        weight = subtracts ? weight - other.weight[positive] : weight + other.weight[positive];
      }
      writer.Append(both);
    }
    for (; !ours.done(); ours.Next()) writer.Append(ours.pair());
    return std::move(writer).Finish();
  }

  std::string bytes;
  size_t size = 0;
};

void ScorePairs::Add(const Block& block) {
  if (past_budget_) return;
  const std::array<KeyColumn, 2> keys = KeysOfBoth(block);
  const std::span<const double> weights = block.weights();
  for (size_t row = 0; const double label : block.truths()) {
    unsorted_.push_back(
        {{keys[0][row], keys[1][row]}, weights.empty() ? 1 : weights[row], label != 0});
    ++row;
  }
  if (unsorted_.size() >= kRowsInARun) SortRows();
}

void ScorePairs::SortRows() {
  if (unsorted_.empty()) return;
  std::vector<Row> rows = std::exchange(unsorted_, {});
  std::ranges::sort(rows, {}, &Row::keys);
  Run::Writer writer;
  WeighedPair pair;
  for (const Row& row : rows) {
    if (row.keys != pair.keys) writer.Append(std::exchange(pair, {row.keys}));
    bool rounded = false;  // the histograms count such rows
    pair.weight[row.positive] += FixedWeight::From(row.weight, rounded);
  }
  writer.Append(pair);
  Push(std::move(writer).Finish());
}

void ScorePairs::Push(std::shared_ptr<const Run> run) {
  if (past_budget_ || run->size == 0) return;
  for (; !runs_.empty() && runs_.back()->size <= 2 * run->size; runs_.pop_back())
    run = Run::Combine(*runs_.back(), *run, /*subtracts=*/false);
  if (run->size > budget_) return GiveUp();
  runs_.push_back(std::move(run));
}

void ScorePairs::GiveUp() {
  past_budget_ = true;
  runs_.clear();
  unsorted_ = std::vector<Row>();
}

ScorePairs ScorePairs::Settled() const {
  ScorePairs all = *this;
  all.SortRows();
  while (all.runs_.size() > 1) {
    const auto last = all.runs_.end() - 1;
    std::shared_ptr<const Run> joined = Run::Combine(**(last - 1), **last, /*subtracts=*/false);
    all.runs_.erase(last - 1, all.runs_.end());
    all.Push(std::move(joined));
  }
  return all;
}

void ScorePairs::Merge(const ScorePairs& other) {
  if (other.past_budget_) GiveUp();
  for (const std::shared_ptr<const Run>& run : other.runs_) Push(run);
  if (past_budget_) return;
  unsorted_.insert(unsorted_.end(), other.unsorted_.begin(), other.unsorted_.end());
  if (unsorted_.size() >= kRowsInARun) SortRows();
}

absl::Status ScorePairs::Subtract(const ScorePairs& other) {
  *this = Settled();
  if (past_budget_) {
    return absl::FailedPreconditionError(
        "the pairs of scores have passed their budget of bins, which cannot be undone; use more "
        "bins, or narrow both states to metrics other than roc_auc");
  }
  const ScorePairs taken = other.Settled();
  if (!taken.past_budget_ && taken.runs_.empty()) return absl::OkStatus();
  std::shared_ptr<const Run> left;
  if (!taken.past_budget_ && !runs_.empty())
    left = Run::Combine(*runs_.front(), *taken.runs_.front(), /*subtracts=*/true);
  if (left == nullptr)
    return absl::FailedPreconditionError("the other state has rows that this one lacks");
  runs_.clear();
  Push(std::move(left));
  return absl::OkStatus();
}

bool ScorePairs::CouldHold(uint64_t rows) const {
  const ScorePairs all = Settled();
  if (all.runs_.empty()) return !all.past_budget_ || rows > budget_;
  const FixedWeight most = {absl::uint128(rows) * static_cast<uint64_t>(kMaxWeight), 0};
  FixedWeight total;
  all.runs_.front()->ForEach([&](const WeighedPair& pair) {
    if (!(most < total)) total += pair.weight[0] + pair.weight[1];
  });
  return all.runs_.front()->size <= rows && !(most < total);
}

void ScorePairs::Encode(Encoder& out) const {
  const ScorePairs all = Settled();
  out.Unsigned(all.past_budget_ ? 1 : 0);
  out.Unsigned(all.runs_.empty() ? 0 : all.runs_.front()->size);
  if (!all.runs_.empty()) out.Append(all.runs_.front()->bytes);
}

// What is not canonical in other ways shows when the state is encoded again.
void ScorePairs::Decode(Decoder& in) {
  GiveUp();
  past_budget_ = in.Unsigned() != 0;
  const size_t pairs = in.Length();
  if (pairs > budget_) return in.Fail("the pairs of scores do not match their budget");
  Run::Writer writer;
  std::optional<KeyPair> last;
  for (Run::Reader reader(in, pairs); !reader.done(); reader.Next()) {
    if (last && reader.pair().keys <= *last) return in.Fail("the pairs of scores are out of order");
    last = reader.pair().keys;
    writer.Append(reader.pair());
  }
  Push(std::move(writer).Finish());
}

std::vector<PairCell> ScorePairs::Cells() const {
  std::vector<PairCell> cells;
  for (const ScorePairs all = Settled(); const std::shared_ptr<const Run>& run : all.runs_) {
    cells.reserve(run->size);
    run->ForEach([&](const WeighedPair& pair) {
      cells.push_back({pair.keys, {pair.weight[0].Approximate(), pair.weight[1].Approximate()}});
    });
  }
  return cells;
}

void PairHistogram::Add(const Block& block) {
  const Settings& settings = block.settings();
  if (settings.bins == kExactBins) return;  // the pairs never pass their budget
  std::array<KeyColumn, 2> places = KeysOfBoth(block);
  for (KeyColumn& of_model : places) {
    if (settings.edges != nullptr) {
      KeyColumn scores;
      std::copy_n(of_model.begin(), block.size(), scores.begin());
      settings.edges->FindBins({scores.data(), block.size()}, of_model.data());
    } else {
      for (size_t row = 0; row < block.size(); ++row) of_model[row] >>= 32;
    }
  }
  KeyColumn keys;
  for (size_t row = 0; row < block.size(); ++row)
    keys[row] = SpreadBits(places[0][row]) << 1 | SpreadBits(places[1][row]);
  AddRows({keys.data(), block.size()}, block.truths(), block.weights());
}

std::vector<PairCell> PairHistogram::Cells() const {
  std::vector<PairCell> cells;
  for (const internal::Bin& bin : Bins()) {
    const uint64_t key = bin.key << shift();
    cells.push_back({{EvenBits(key >> 1), EvenBits(key)},
                     {bin.weight[0].Approximate(), bin.weight[1].Approximate()}});
  }
  return cells;
}

}  // namespace tallymark::statistics
