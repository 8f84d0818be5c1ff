#include "support/laws.h"

#include "support/stream_rows.h"
#include "tallymark/binary.h"

#include "tallymark/regression.h"
#include "tallymark/sliced.h"
#include "tallymark/windowed.h"

namespace tallymark::test {

// No window closes, so no row is late, whatever the order.
const WindowOptions kSliding = {absl::Seconds(15), absl::Seconds(10), absl::InfiniteDuration()};

template <class Derived, Task ForTask>
struct ContainerSubject {
  static std::vector<StreamRow> Rows(Spread spread, size_t count, uint64_t seed) {
    return StreamRows({.task = ForTask}, spread, count, seed);
  }
  static void Add(auto& state, const StreamRow& row) {
    Derived::Route(row, [&](const auto&... place) {
      state.Add(place..., row.truth, row.prediction, row.weight);
    });
  }
  static void AddBatch(auto& state, std::span<const StreamRow> rows) {
    for (const StreamRow& row : rows) {
      Derived::Route(row, [&](const auto&... place) {
        state.AddBatch(place..., std::array{row.truth}, std::array{row.prediction},
                       std::array{row.weight});
      });
    }
  }
};

struct TimeWindows : ContainerSubject<TimeWindows, Task::kRegression> {
  static auto Make() { return *Windowed<Regression>::Create(kSliding); }
  static auto Mismatched() { return *Windowed<Regression>::Create({absl::Seconds(15)}); }
  static void Route(const StreamRow& row, auto add) { add(row.time); }
};

struct Slices : ContainerSubject<Slices, Task::kBinary> {
  static auto Make() {
    return *Sliced<Binary>::Create({{"region"}}, *Binary::Create({.bins = 50}));
  }
  static auto Mismatched() { return *Sliced<Binary>::Create({{"region"}}); }
  static void Route(const StreamRow& row, auto add) { add(row.key); }
};

struct WindowsOfSlices : ContainerSubject<WindowsOfSlices, Task::kBinary> {
  static auto Make() { return *Windowed<Sliced<Binary>>::Create(kSliding, Slices::Make()); }
  static auto Mismatched() {
    return *Windowed<Sliced<Binary>>::Create(kSliding, *Sliced<Binary>::Create({{"model"}}));
  }
  static void Route(const StreamRow& row, auto add) { add(row.time, SliceKey{row.key}); }
};

struct SlicesOfWindows : ContainerSubject<SlicesOfWindows, Task::kRegression> {
  static auto Make() {
    return *Sliced<Windowed<Regression>>::Create({{"region"}}, TimeWindows::Make());
  }
  static auto Mismatched() {
    return *Sliced<Windowed<Regression>>::Create({{"region"}, 7}, TimeWindows::Make());
  }
  static void Route(const StreamRow& row, auto add) { add(row.key, row.time); }
};

template <bool Fitted>
struct WindowsOfOtherBins : ContainerSubject<WindowsOfOtherBins<Fitted>, Task::kBinary> {
  static auto Make() {
    const BinaryOptions options = Fitted ? BinaryOptions{.bins_from = std::vector{0.1, 0.5, 0.9}}
                                         : BinaryOptions{.bins = kExactBins};
    return *Windowed<Sliced<Binary>>::Create(
        kSliding, *Sliced<Binary>::Create({{"region"}}, *Binary::Create(options)));
  }
  static auto Mismatched() { return WindowsOfSlices::Make(); }
  static void Route(const StreamRow& row, auto add) { add(row.time, SliceKey{row.key}); }
};

using Containers = testing::Types<TimeWindows, Slices, WindowsOfSlices, SlicesOfWindows,
                                  WindowsOfOtherBins<false>, WindowsOfOtherBins<true>>;
INSTANTIATE_TYPED_TEST_SUITE_P(Containers, Laws, Containers);

}  // namespace tallymark::test
