#ifndef TALLYMARK_SLICED_H_
#define TALLYMARK_SLICED_H_

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "tallymark/breakdown.h"
#include "tallymark/internal/parts.h"
#include "tallymark/internal/running_slices.h"
#include "tallymark/mergeable.h"
#include "tallymark/slice_key.h"
#include "tallymark/slice_options.h"

namespace tallymark {
namespace internal {
class AnyState;
}  // namespace internal

// A state for each slice of the rows, such as a model version or a segment.
//
//   auto by_region = *Sliced<Binary>::Create({.keys = {"region"}});
//   by_region.Add("eu", label, score);
//
// Once there are max_slices, the rows of any other slice go to the overflow
// slice; a key with the wrong number of values is malformed. The total is always
// right. Below the cap, the bytes depend only on the rows; past it, which slices
// got in depends on their order, and a merged slice may lack rows that went to a
// part's overflow. Mergeable and thread-compatible.
template <Mergeable State>
class Sliced {
 public:
  using Row = typename State::Row;
  static constexpr std::string_view kKind = "sliced";

  // Each slice gets the options of `like`.
  static absl::StatusOr<Sliced> Create(SliceOptions options, const State& like = State()) {
    TALLYMARK_RETURN_IF_ERROR(internal::Validate(options));
    return Sliced(std::make_shared<const SliceOptions>(std::move(options)), like.Empty(),
                  like.Empty());
  }

  // These take a SliceKey or a SliceView, then the arguments of State's member.
  template <class Key, class... Values>
  bool Add(const Key& key, const Values&... values) {
    if (State* slice = SliceFor(key)) return counts_.Add(*slice, values...);
    Reject(Rejection::kMalformed);
    return false;
  }
  template <class Key, class... Columns>
  size_t AddBatch(const Key& key, const Columns&... columns) {
    const size_t slices = slices_.size();
    State* slice = SliceFor(key);
    if (slice == nullptr) {
      counts_.RejectBatch(unkeyed_, Rejection::kMalformed, columns...);
      return 0;
    }
    const size_t accepted = counts_.AddBatch(*slice, columns...);
    // A batch of no rows must not use up a slice.
    if (slices_.size() > slices && internal::RowsSeen(*slice) == 0) Erase(key);
    return accepted;
  }
  template <class Key, class... Why>
  void Reject(const Key& key, const Why&... why) {
    State* slice = SliceFor(key);
    counts_.Reject(slice != nullptr ? *slice : unkeyed_, why...);
  }

  // Counts a rejected row whose slice is not known.
  void Reject(Rejection reason) { counts_.Reject(unkeyed_, reason); }

  template <class... Values>
  std::optional<Rejection> Check(const Values&... values) const {
    return overflow_.Check(values...);
  }

  // Null if there is no such slice. Good until this is assigned to or destroyed.
  const State* Find(const SliceView& key) const {
    const auto slice = slices_.find(key);
    return slice != slices_.end() ? &slice->second : nullptr;
  }

  // Without the overflow slice.
  size_t slice_count() const { return slices_.size(); }
  const State& overflow() const { return overflow_; }
  const SliceOptions& options() const { return *options_; }

  // All rows: the bytes of one State that was given them all.
  State Total() const {
    State total = overflow_.Empty();
    ForEachPart(*this, [&](const State& part) { internal::MergeChecked(total, part); });
    return total;
  }

  template <class Read>
  auto BreakDown(Read read) const {
    Breakdown<decltype(read(overflow_))> breakdown = {read(Total()), options_->keys};
    breakdown.slices.reserve(slices_.size());
    for (const Slice* slice : Sorted())
      breakdown.slices.emplace_back(slice->first, read(slice->second));
    if (internal::RowsSeen(overflow_) > 0) breakdown.overflow = read(overflow_);
    return breakdown;
  }

  // A Breakdown<Report>, if State is an accumulator.
  auto Compute() const { return ReportBySlice(*this); }

  // Those of Total(), in constant time.
  uint64_t rows() const { return counts_.rows(); }
  Rejections rejected() const { return counts_.rejected(); }

  Sliced Empty() const { return Sliced(options_, overflow_.Empty(), overflow_.Empty()); }

  void Compact() {
    ForEachPart(*this, [](State& part) { part.Compact(); });
  }

  absl::Status Merge(const Sliced& other) {
    if (this == &other) return Merge(Sliced(other));
    TALLYMARK_RETURN_IF_ERROR(internal::Match(*options_, *other.options_));
    TALLYMARK_RETURN_IF_ERROR(
        internal::CheckRowLimit(internal::RowsSeen(*this) + internal::RowsSeen(other)));
    // If this one succeeds, so will the others.
    TALLYMARK_RETURN_IF_ERROR(unkeyed_.Merge(other.unkeyed_));
    internal::MergeChecked(overflow_, other.overflow_);
    if (!IsFull() && !HasRoomFor(other.slices_)) Admit(other);
    // Slices that are containers themselves may give another overflow in another order.
    if (IsFull() && !internal::PlainAccumulator<State>) {
      for (const Slice* slice : other.Sorted())
        internal::MergeChecked(*SliceFor(slice->first), slice->second);
    } else {
      for (const auto& [key, state] : other.slices_) internal::MergeChecked(*SliceFor(key), state);
    }
    counts_.Include(other);
    return absl::OkStatus();
  }

  absl::StatusOr<Sliced> Narrow(const std::vector<std::string>& metrics) const {
    TALLYMARK_ASSIGN_OR_RETURN(overflow, overflow_.Narrow(metrics));
    Sliced narrow(options_, std::move(overflow), *unkeyed_.Narrow(metrics));
    for (const auto& [key, state] : slices_) narrow.slices_.emplace(key, *state.Narrow(metrics));
    narrow.counts_ = counts_;
    return narrow;
  }

  std::string Serialize() const {
    internal::EarlierParts none;
    return SerializeAfter(none);
  }
  static absl::StatusOr<Sliced> Parse(std::string_view bytes) {
    internal::EarlierParts none;
    return ParseAfter(none, bytes);
  }

  // These two are for a container that holds this one.
  std::string SerializeAfter(internal::EarlierParts& earlier) const {
    Encoder out;
    internal::Encode(*options_, out);
    out.Bytes(internal::SerializePart(overflow_, earlier));
    out.Bytes(internal::SerializePart(unkeyed_, earlier));
    const std::vector<const Slice*> slices = Sorted();
    out.Unsigned(slices.size());
    for (const Slice* slice : slices) {
      slice->first.Encode(out);
      out.Bytes(internal::SerializePart(slice->second, earlier));
    }
    return Seal({kKind, std::move(out).Finish()});
  }

  static absl::StatusOr<Sliced> ParseAfter(internal::EarlierParts& earlier,
                                           std::string_view bytes) {
    TALLYMARK_ASSIGN_OR_RETURN(body, UnsealAs(kKind, bytes));
    Decoder in(body);
    auto options = std::make_shared<const SliceOptions>(internal::DecodeSliceOptions(in));
    internal::PartReader<State> parts(in, earlier);
    TALLYMARK_ASSIGN_OR_RETURN(overflow, parts.Next());
    TALLYMARK_ASSIGN_OR_RETURN(unkeyed, parts.Next());
    if (unkeyed.rows() > 0) in.Fail("it has rows in no slice");
    Sliced sliced(options, std::move(overflow), std::move(unkeyed));
    SliceKey previous;
    for (size_t count = in.Length(); count > 0; --count) {
      const SliceKey key = SliceKey::Decode(in);
      TALLYMARK_ASSIGN_OR_RETURN(state, parts.Next());
      if (!(previous < key) || key.values().size() != options->keys.size() || sliced.IsFull() ||
          internal::RowsSeen(state) == 0)
        in.Fail("a slice is out of place");
      sliced.counts_.Include(state);
      sliced.slices_.emplace(key, std::move(state));
      previous = key;
    }
    TALLYMARK_RETURN_IF_ERROR(in.Finish());
    return sliced;
  }

 private:
  friend class internal::AnyState;
  friend class internal::Running<Sliced>;
  using Slice = std::pair<const SliceKey, State>;

  Sliced(std::shared_ptr<const SliceOptions> options, State overflow, State unkeyed)
      : options_(std::move(options)), overflow_(std::move(overflow)), unkeyed_(std::move(unkeyed)) {
    counts_.Include(overflow_);
    counts_.Include(unkeyed_);
  }

  // Null if the key has the wrong number of values.
  State* SliceFor(const SliceKey& key) { return FindOrInsert(key); }
  State* SliceFor(const SliceView& key) { return FindOrInsert(key); }

  template <class Key>
  State* FindOrInsert(const Key& key) {
    if (const auto slice = slices_.find(key); slice != slices_.end()) return &slice->second;
    if (key.values().size() != options_->keys.size()) return nullptr;
    return IsFull() ? &overflow_ : &slices_.emplace(SliceKey(key), overflow_.Empty()).first->second;
  }

  void Erase(const SliceKey& key) { slices_.erase(key); }
  void Erase(const SliceView& key) { slices_.erase(key); }

  size_t Room() const { return options_->max_slices - slices_.size(); }
  bool IsFull() const { return slices_.size() >= options_->max_slices; }

  // Whether every key of this map has a slice, or could have one.
  template <class Map>
  bool HasRoomFor(const Map& map) const {
    const auto is_new = [&](const auto& entry) { return !slices_.contains(entry.first); };
    return map.size() <= Room() ||
           static_cast<size_t>(std::count_if(map.begin(), map.end(), is_new)) <= Room();
  }

  // Makes empty slices for the other's keys, the least first, while there is room.
  void Admit(const Sliced& other) {
    std::vector<const SliceKey*> keys;
    for (const Slice& slice : other.slices_) {
      if (!slices_.contains(slice.first)) keys.push_back(&slice.first);
    }
    const size_t admitted = std::min(keys.size(), Room());
    std::nth_element(keys.data(), keys.data() + admitted, keys.data() + keys.size(),
                     [](const SliceKey* a, const SliceKey* b) { return *a < *b; });
    for (size_t i = 0; i < admitted; ++i) slices_.emplace(*keys[i], overflow_.Empty());
  }

  std::vector<const Slice*> Sorted() const {
    std::vector<const Slice*> sorted;
    sorted.reserve(slices_.size());
    for (const Slice& slice : slices_) sorted.push_back(&slice);
    std::sort(sorted.begin(), sorted.end(),
              [](const Slice* a, const Slice* b) { return a->first < b->first; });
    return sorted;
  }

  template <class Self, class Visit>
  static void ForEachPart(Self& self, Visit visit) {
    visit(self.overflow_);
    visit(self.unkeyed_);
    for (auto& slice : self.slices_) visit(slice.second);
  }

  std::shared_ptr<const SliceOptions> options_;
  absl::node_hash_map<SliceKey, State, SliceKey::Hash, SliceKey::Equal> slices_;
  State overflow_;
  State unkeyed_;  // only rejections
  internal::RowCounts counts_;
};

}  // namespace tallymark

#endif  // TALLYMARK_SLICED_H_
