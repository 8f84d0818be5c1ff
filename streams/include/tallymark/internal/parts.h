#ifndef TALLYMARK_INTERNAL_PARTS_H_
#define TALLYMARK_INTERNAL_PARTS_H_

// What the containers do alike with the states that they hold.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "tallymark/encoding.h"
#include "tallymark/internal/state_access.h"
#include "tallymark/internal/status.h"
#include "tallymark/mergeable.h"

namespace tallymark::internal {

template <class S>
uint64_t RowsSeen(const S& state) {
  const Rejections& left_out = state.rejected();
  return state.rows() + left_out.total() + left_out.ignored + left_out.estimated;
}

// For a merge whose options and size have been checked.
template <class S>
void MergeChecked(S& state, const S& other) {
  if constexpr (PlainAccumulator<S> || std::same_as<S, State>) {
    // A copy shares its statistics, and so costs less than a merge.
    if (state.rows() == 0 && RowsSeen(state) == 0) {
      state = other;
      return;
    }
  }
  state.Merge(other).IgnoreError();
}

// The rows and rejections in all of a container's parts, so that asking does not walk them.
class RowCounts {
 public:
  uint64_t rows() const { return rows_; }
  const Rejections& rejected() const { return rejected_; }

  template <class S>
  void Include(const S& part) {
    rows_ += part.rows();
    rejected_ += part.rejected();
  }
  template <class S>
  void Exclude(const S& part) {
    rows_ -= part.rows();
    rejected_ -= part.rejected();
  }

  // These call the member of a part, and count what it did.
  template <class S, class... Values>
  bool Add(S& part, const Values&... values) {
    const uint64_t rows = part.rows();
    const Rejections rejected = part.rejected();
    const bool accepted = part.Add(values...);
    const uint64_t added = part.rows() - rows;
    rows_ += added;
    if (added == 0) [[unlikely]] {
      rejected_ += part.rejected();
      rejected_ -= rejected;
    }
    return accepted;
  }
  template <class S, class... Columns>
  size_t AddBatch(S& part, const Columns&... columns) {
    RowCounts before;
    before.Include(part);
    const size_t accepted = part.AddBatch(columns...);
    Include(part);
    Exclude(before);
    return accepted;
  }
  template <class S, class... Why>
  void Reject(S& part, const Why&... why) {
    const Rejections rejected = part.rejected();
    part.Reject(why...);
    rejected_ += part.rejected();
    rejected_ -= rejected;
  }

  // Counts all the rows of a batch as rejected.
  template <class S, class... Columns>
  void RejectBatch(S& part, Rejection reason, const Columns&... columns) {
    S batch = part.Empty();
    batch.AddBatch(columns...);
    const uint64_t rows = RowsSeen(batch);
    for (uint64_t row = 0; row < rows; ++row) part.Reject(reason);
    rejected_[reason] += rows;
  }

 private:
  uint64_t rows_ = 0;
  Rejections rejected_;
};

template <class S>
absl::Status SameOptions(const S& a, const S& b) {
  return a.Empty().Merge(b.Empty());
}

// A user's class that only inherits these members may have bytes of its own, and so is not one.
template <class S>
concept FollowsParts = requires(EarlierParts& earlier, std::string_view bytes) {
  { S::ParseAfter(earlier, bytes) } -> std::same_as<absl::StatusOr<S>>;
};

template <class S>
std::string SerializePart(const S& part, EarlierParts& earlier) {
  if constexpr (FollowsParts<S>) {
    return part.SerializeAfter(earlier);
  } else {
    return part.Serialize();
  }
}

template <class S>
absl::StatusOr<S> ParsePart(std::string_view bytes, EarlierParts& earlier) {
  if constexpr (FollowsParts<S>) {
    return S::ParseAfter(earlier, bytes);
  } else {
    return S::Parse(bytes);
  }
}

// Reads the states within a container's bytes, and sees that they could have
// been in one: they have the same options, and not too many rows in all.
template <class S>
class PartReader {
 public:
  PartReader(Decoder& in, EarlierParts& earlier) : in_(in), earlier_(earlier) {}

  absl::StatusOr<S> Next() {
    const std::string_view bytes = in_.Bytes();
    if (!in_.ok()) return in_.Finish();
    TALLYMARK_ASSIGN_OR_RETURN(part, ParsePart<S>(bytes, earlier_));
    if (!first_) first_ = part.Empty();
    if (!first_->Merge(part.Empty()).ok()) return DamagedState("its parts differ in their options");
    rows_ += RowsSeen(part);
    if (RowsSeen(part) > kMaxRows || rows_ > kMaxRows)
      return DamagedState("a count is out of range");
    return std::move(part);
  }

 private:
  Decoder& in_;
  EarlierParts& earlier_;
  std::optional<S> first_;
  uint64_t rows_ = 0;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_PARTS_H_
