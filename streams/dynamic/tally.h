#ifndef TALLYMARK_DYNAMIC_TALLY_H_
#define TALLYMARK_DYNAMIC_TALLY_H_

#include <string>
#include <variant>
#include <vector>

#include "dynamic/any_state.h"
#include "dynamic/result.h"
#include "readers/row_decoder.h"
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

  // Applies read(accumulator) to all rows and to each open window, slice by slice.
  template <class Function>
  auto Read(Function read) const {
    ResultOf<std::invoke_result_t<Function, AnyAccumulator>> result = {{Total().BreakDown(read)}};
    if (const auto* windows = std::get_if<Windowed<AnyState>>(&held_)) {
      result.windows.emplace();
      windows->ForEachOpenWindow([&](const Window<AnyState>& window) {
        result.windows->push_back({window.state.BreakDown(read), Period{window.start, window.end}});
      });
    }
    return result;
  }

  // The same for a function that may fail, because of the options and never the rows.
  template <class Function,
            class T = typename std::invoke_result_t<Function, AnyAccumulator>::value_type>
  absl::StatusOr<ResultOf<T>> TryRead(Function read) const {
    TALLYMARK_RETURN_IF_ERROR(read(Total().Empty().Total()).status());
    return Read([&](const AnyAccumulator& each) { return read(each).value(); });
  }

  Result Compute() const {
    return Read([](const AnyAccumulator& each) { return each.Compute(); });
  }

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

Section ReportOn(const Window<AnyState>& window);

}  // namespace tallymark

#endif  // TALLYMARK_DYNAMIC_TALLY_H_
