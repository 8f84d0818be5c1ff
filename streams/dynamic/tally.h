#ifndef TALLYMARK_DYNAMIC_TALLY_H_
#define TALLYMARK_DYNAMIC_TALLY_H_

#include <string>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "dynamic/any_state.h"
#include "dynamic/result.h"
#include "readers/row.h"
#include "tallymark/windowed.h"

namespace tallymark {

// Any state that the front ends save and merge: with time windows or without.
class Tally {
 public:
  explicit Tally(AnyState state) : held_(std::move(state)) {}
  explicit Tally(Windowed<AnyState> windows) : held_(std::move(windows)) {}

  static absl::StatusOr<Tally> Parse(std::string_view bytes);

  // For a row without a fault, and with a truth and a prediction.
  void Add(const readers::Row& row);
  void Reject(const readers::Row& row, Rejection reason);

  absl::Status Merge(const Tally& other);
  absl::StatusOr<Tally> Narrow(const std::vector<std::string>& metrics) const;
  std::string Serialize() const;

  // All rows, whatever their windows.
  AnyState Total() const;

  // Visits the open windows that have rows, in order. One row is in up to 100,000 windows, so this
  // fails with kResourceExhausted once they are out of proportion to the state's size.
  absl::Status ForEachWindow(absl::FunctionRef<void(Window<AnyState>)> visit) const;

  // Applies read(accumulator) to all rows and to each of those windows, slice by slice. It
  // returns a StatusOr, and may fail because of the options but never the rows.
  template <class Function,
            class T = typename std::invoke_result_t<Function, AnyAccumulator>::value_type>
  absl::StatusOr<ResultOf<T>> Read(Function read) const {
    TALLYMARK_RETURN_IF_ERROR(read(Empty().Total().Total()).status());
    const auto value = [&](const AnyAccumulator& each) { return read(each).value(); };
    if (const auto* state = std::get_if<AnyState>(&held_))
      return ResultOf<T>{{state->BreakDown(value)}};
    ResultOf<T> result = {{Total().BreakDown(value)}, std::vector<SectionOf<T>>()};
    TALLYMARK_RETURN_IF_ERROR(ForEachWindow([&](const Window<AnyState>& window) {
      result.windows->push_back({window.state.BreakDown(value), Period{window.start, window.end}});
    }));
    return result;
  }

  absl::StatusOr<Result> Compute() const;

  // Null unless it is of that layout.
  Windowed<AnyState>* windows() { return std::get_if<Windowed<AnyState>>(&held_); }
  AnyState* timeless() { return std::get_if<AnyState>(&held_); }

  Tally Empty() const;
  uint64_t rows() const;
  Rejections rejected() const;

 private:
  std::variant<AnyState, Windowed<AnyState>> held_;
};

// Counts a row in its window and slice, as far as they are known.
void RejectIn(AnyState& state, const readers::Row& row, Rejection reason);
void RejectIn(Windowed<AnyState>& windows, const readers::Row& row, Rejection reason);

}  // namespace tallymark

#endif  // TALLYMARK_DYNAMIC_TALLY_H_
