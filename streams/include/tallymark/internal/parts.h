#ifndef TALLYMARK_INTERNAL_PARTS_H_
#define TALLYMARK_INTERNAL_PARTS_H_

// What the containers do alike with the states that they hold.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "tallymark/encoding.h"
#include "tallymark/internal/status.h"
#include "tallymark/mergeable.h"

namespace tallymark::internal {

template <class S>
uint64_t RowsSeen(const S& state) {
  return state.rows() + state.rejected().total();
}

// For a merge whose options and size have been checked.
template <class S>
void MergeChecked(S& state, const S& other) {
  state.Merge(other).IgnoreError();
}

template <class S>
absl::Status SameOptions(const S& a, const S& b) {
  return a.Empty().Merge(b.Empty());
}

// Counts all the rows of a batch as rejected.
template <class S, class... Columns>
void RejectBatch(S& state, Rejection reason, const Columns&... columns) {
  S batch = state.Empty();
  batch.AddBatch(columns...);
  for (uint64_t rows = RowsSeen(batch); rows > 0; --rows) state.Reject(reason);
}

// Reads the states within a container's bytes, and sees that they could have
// been in one: they have the same options, and not too many rows in all.
template <class S>
class PartReader {
 public:
  explicit PartReader(Decoder& in) : in_(in) {}

  absl::StatusOr<S> Next() {
    const std::string_view bytes = in_.Bytes();
    if (!in_.ok()) return in_.Finish();
    TALLYMARK_ASSIGN_OR_RETURN(part, S::Parse(bytes));
    if (!first_) first_ = part.Empty();
    if (!first_->Merge(part.Empty()).ok()) return DamagedState("its parts differ in their options");
    rows_ += RowsSeen(part);
    if (RowsSeen(part) > kMaxRows || rows_ > kMaxRows)
      return DamagedState("a count is out of range");
    return std::move(part);
  }

 private:
  Decoder& in_;
  std::optional<S> first_;
  uint64_t rows_ = 0;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_PARTS_H_
