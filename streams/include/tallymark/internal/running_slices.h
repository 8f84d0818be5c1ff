#ifndef TALLYMARK_INTERNAL_RUNNING_SLICES_H_
#define TALLYMARK_INTERNAL_RUNNING_SLICES_H_

#include <cstddef>
#include <cstdint>
#include <map>

#include "absl/container/node_hash_map.h"
#include "tallymark/internal/running.h"
#include "tallymark/mergeable.h"
#include "tallymark/slice_key.h"

namespace tallymark {

template <Mergeable State>
class Sliced;

namespace internal {

// Keeps every slice of every part apart, with no cap. Which of them get in is decided on reading,
// since a part that leaves may make room for a slice that was in the overflow.
template <PlainAccumulator S>
class Running<Sliced<S>> {
 public:
  Running(const Sliced<S>& like, Detail detail)
      : empty_(like.overflow_.Empty()),
        detail_(detail),
        overflow_(empty_, detail),
        unkeyed_(empty_, detail) {}

  void Insert(int64_t place, const Sliced<S>& part) {
    parts_.emplace(place, &part);
    counts_.Include(part);
    if (RowsSeen(part.overflow_) > 0) overflow_.Insert(place, part.overflow_);
    if (RowsSeen(part.unkeyed_) > 0) unkeyed_.Insert(place, part.unkeyed_);
    for (const auto& [key, state] : part.slices_)
      slices_.try_emplace(key, empty_, detail_).first->second.Insert(place, state);
  }

  void Erase(int64_t place, const Sliced<S>& part) {
    parts_.erase(place);
    counts_.Exclude(part);
    if (RowsSeen(part.overflow_) > 0) overflow_.Erase(place, part.overflow_);
    if (RowsSeen(part.unkeyed_) > 0) unkeyed_.Erase(place, part.unkeyed_);
    for (const auto& [key, state] : part.slices_) {
      const auto slice = slices_.find(key);
      slice->second.Erase(place, state);
      if (slice->second.empty()) slices_.erase(slice);
    }
  }

  void MergeInto(Sliced<S>& target) {
    if (!target.HasRoomFor(slices_)) {
      for (auto part = parts_.begin(); !target.IsFull(); ++part) target.Admit(*part->second);
    }
    overflow_.MergeInto(target.overflow_);
    unkeyed_.MergeInto(target.unkeyed_);
    for (auto& [key, slice] : slices_) slice.MergeInto(*target.SliceFor(key));
    target.counts_.Include(counts_);
  }

  static void KeepSums(Sliced<S>& sliced) { Sliced<S>::ForEachPart(sliced, Running<S>::KeepSums); }

  static bool DependsOnOrder(const Sliced<S>& sliced) { return RowsSeen(sliced.overflow_) > 0; }

 private:
  S empty_;
  Detail detail_;
  std::map<int64_t, const Sliced<S>*> parts_;
  RowCounts counts_;
  absl::node_hash_map<SliceKey, Running<S>, SliceKey::Hash, SliceKey::Equal> slices_;
  Running<S> overflow_;
  Running<S> unkeyed_;
};

}  // namespace internal
}  // namespace tallymark

#endif  // TALLYMARK_INTERNAL_RUNNING_SLICES_H_
