#ifndef TALLYMARK_SRC_ANY_STATE_H_
#define TALLYMARK_SRC_ANY_STATE_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "tallymark/any_accumulator.h"
#include "tallymark/sliced.h"

namespace tallymark::internal {

// An accumulator that is sliced or not, as chosen at run time. It is what a Tally or a Monitor
// keeps in each pane. The members are Sliced's; without slices, keys are ignored. Mergeable.
class AnyState {
 public:
  using Row = AnyRow;
  using Slices = Sliced<AnyAccumulator>;
  static constexpr bool kRejectedRowsMakeWindows = true;

  explicit AnyState(AnyAccumulator whole) : held_(std::move(whole)) {}
  explicit AnyState(Slices sliced) : held_(std::move(sliced)) {}
  static absl::StatusOr<AnyState> Parse(std::string_view bytes);
  static absl::StatusOr<AnyState> ParseAfter(EarlierParts& earlier, std::string_view bytes);

  template <class Key>
  bool Add(const Key& key, const AnyRow& row) {
    return slices() != nullptr ? slices()->Add(key, row) : whole()->Add(row);
  }
  template <class Key>
  size_t AddBatch(const Key& key, const Columns& columns, const Column& weights) {
    return slices() != nullptr ? slices()->AddBatch(key, columns, weights)
                               : whole()->AddBatch(columns, weights);
  }
  template <class Read>
  auto BreakDown(Read read) const {
    return std::visit([&](const auto& held) { return tallymark::BreakDown(held, read); }, held_);
  }

  std::optional<Rejection> Check(const AnyRow& row) const;
  void Reject(Rejection reason);
  void Reject(const SliceView& key, Rejection reason);
  absl::Status Merge(const AnyState& other);
  absl::StatusOr<AnyState> Narrow(const std::vector<std::string>& metrics) const;
  std::string Serialize() const;
  std::string SerializeAfter(EarlierParts& earlier) const;
  AnyAccumulator Total() const;
  AnyState Empty() const;
  void Compact();
  uint64_t rows() const;
  Rejections rejected() const;

  // As Tally::Replace.
  absl::Status Replace(const AnyState& removed, const AnyState& added);
  // Merges a state that has the same task and options, and any `max_slices`. Its keys must include
  // those of this one, and are at these places.
  void MergeByKeys(const AnyState& other, std::span<const size_t> places);
  // There must be no more slices than that.
  void SetMaxSlices(size_t max_slices);
  size_t slice_count() const { return slices() != nullptr ? slices()->slice_count() : 0; }

  // Each is null unless the state has that layout.
  Slices* slices() { return std::get_if<Slices>(&held_); }
  const Slices* slices() const { return std::get_if<Slices>(&held_); }
  AnyAccumulator* whole() { return std::get_if<AnyAccumulator>(&held_); }
  const AnyAccumulator* whole() const { return std::get_if<AnyAccumulator>(&held_); }

 private:
  std::variant<AnyAccumulator, Slices> held_;
};

// Forwards to the Running of the layout that is held.
template <>
class Running<AnyState> {
 public:
  Running(const AnyState& like, Detail detail);

  void Insert(int64_t place, const AnyState& part);
  void Erase(int64_t place, const AnyState& part);
  void MergeInto(AnyState& target);

  static void KeepSums(AnyState& state);
  static bool DependsOnOrder(const AnyState& state);

 private:
  // Just one is set.
  std::optional<Running<AnyAccumulator>> whole_;
  std::optional<Running<AnyState::Slices>> slices_;
};

// A StatusOr of a type that holds the value of another.
template <class Wrapper, class Held>
absl::StatusOr<Wrapper> Wrap(absl::StatusOr<Held> held) {
  if (!held.ok()) return held.status();
  return Wrapper(*std::move(held));
}

}  // namespace tallymark::internal

#endif  // TALLYMARK_SRC_ANY_STATE_H_
