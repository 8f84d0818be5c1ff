#ifndef TALLYMARK_DYNAMIC_ANY_STATE_H_
#define TALLYMARK_DYNAMIC_ANY_STATE_H_

#include <optional>
#include <string>
#include <variant>

#include "dynamic/any_accumulator.h"
#include "tallymark/sliced.h"

namespace tallymark {

// An accumulator that is sliced or not, as chosen at run time. The members are
// Sliced's; without slices, keys are ignored. Mergeable.
class AnyState {
 public:
  using Row = AnyRow;

  explicit AnyState(AnyAccumulator whole) : held_(std::move(whole)) {}
  explicit AnyState(Sliced<AnyAccumulator> sliced) : held_(std::move(sliced)) {}

  static absl::StatusOr<AnyState> Parse(std::string_view bytes);

  template <class Key>
  bool Add(const Key& key, const AnyRow& row) {
    if (auto* sliced = std::get_if<Slices>(&held_)) return sliced->Add(key, row);
    return std::get<AnyAccumulator>(held_).Add(row);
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
  AnyAccumulator Total() const;
  AnyState Empty() const;
  void Compact();
  uint64_t rows() const;
  Rejections rejected() const;

  // Null unless it is of that layout.
  Sliced<AnyAccumulator>* slices() { return std::get_if<Slices>(&held_); }
  AnyAccumulator* whole() { return std::get_if<AnyAccumulator>(&held_); }

 private:
  using Slices = Sliced<AnyAccumulator>;

  std::variant<AnyAccumulator, Slices> held_;
};

}  // namespace tallymark

#endif  // TALLYMARK_DYNAMIC_ANY_STATE_H_
