#ifndef TALLYMARK_TALLY_H_
#define TALLYMARK_TALLY_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tallymark/any_accumulator.h"
#include "tallymark/comparison.h"
#include "tallymark/errors.h"
#include "tallymark/event.h"
#include "tallymark/result.h"
#include "tallymark/windowed.h"

namespace tallymark {

// The most panes of time that a Monitor keeps open, or that a Tally takes rows into. In a
// Tally each slice of a pane counts as one.
inline constexpr size_t kMaxOpenPanes = 1'000'000;

// How a Tally divides its rows. With none of these, it is one accumulator.
struct TallyOptions {
  // The names that the rows are sliced by, and the cap on slices, as in SliceOptions.
  std::vector<std::string> by = {};
  std::optional<size_t> max_slices = std::nullopt;
  // Time windows, as in WindowOptions. Without a lateness no window ever closes, so rows may come
  // in any order.
  std::optional<absl::Duration> window = std::nullopt;
  std::optional<absl::Duration> step = std::nullopt;
  std::optional<absl::Duration> lateness = std::nullopt;
  // In place of time windows, it keeps only this many of the latest rows, as LastRows does. Such a
  // tally depends on the order of its rows, so it does not merge.
  std::optional<size_t> last = std::nullopt;

  // The declarations of these options, and the options from their values by name.
  static OptionList Declared();
  static absl::StatusOr<TallyOptions> From(const NamedOptions& options);
};

// A state whose task, slices and windows are all chosen at run time. It opens any saved state.
//
//   absl::StatusOr<Tally> daily = Tally::Create(
//       {{"task", "binary"}, {"metrics", "roc_auc"}, {"by", "region"}, {"window", "1d"}});
//   daily->Add({label, score}, {.key = "eu", .time = when});
//   absl::StatusOr<Result> result = daily->Compute();
//
// Its bytes are those of the same containers around the task's own type, such as
// Windowed<Sliced<Binary>>. It is a value, and thread-compatible. A copy is cheap, because it
// shares what has not changed, so a reader can copy a tally under a lock and read the copy outside
// it. Only with `last` does a copy take time for each row.
class Tally {
 public:
  using Row = AnyRow;

  // The accumulator, with its rows, and without slices or windows.
  explicit Tally(AnyAccumulator accumulator);

  // Each slice and window gets the options of `like`. These fail with kInvalidArgument for options
  // that are out of range or do not go together.
  static absl::StatusOr<Tally> Create(const AnyAccumulator& like, const TallyOptions& options);
  // The options are "task", those of that task, and those of TallyOptions.
  static absl::StatusOr<Tally> Create(NamedOptions options);

  // Opens a state of any task and layout, or the windows within a Monitor's checkpoint. It fails as
  // Accumulator::Parse does.
  static absl::StatusOr<Tally> Parse(std::string_view bytes);
  std::string Serialize() const;
  // The same for a file, as state_file.h reads and writes it. Errors name the file.
  static absl::StatusOr<Tally> Load(const std::filesystem::path& path);
  absl::Status Save(const std::filesystem::path& path) const;
  // These two are for the library's stores.
  static absl::StatusOr<Tally> ParseAfter(internal::EarlierParts& earlier, std::string_view bytes);
  std::string SerializeAfter(internal::EarlierParts& earlier) const;

  Tally(const Tally& other);
  Tally(Tally&& other) noexcept;
  Tally& operator=(const Tally& other);
  Tally& operator=(Tally&& other) noexcept;
  ~Tally();

  // Adds a row and returns true, or counts it as rejected and returns false. With time windows, a
  // row without a time is rejected as missing. A key or a time that it has no use for is ignored.
  bool Add(const AnyRow& row, const Place& place = {});
  // The same for each row in turn, but many times as fast. Returns how many were accepted. It fails
  // with kInvalidArgument, and adds nothing, if the columns do not fit the tally or each other. It
  // also adds nothing, and fails as CheckSize does, if the rows would take it past that limit.
  absl::StatusOr<size_t> AddBatch(const Events& events);
  // Fails with kResourceExhausted, and names the likely mistake, if its panes of time, or their
  // slices, are more than kMaxOpenPanes and more than `max_slices`. Add and Merge take any number,
  // so call this after them if the keys or times are a user's. It seldom has to count.
  absl::Status CheckSize();
  // Counts a row that the caller has rejected, in its slice and window as far as they are known.
  void Reject(Rejection reason, const Place& place = {});

  // These mean what they do in accumulator.h. Merging also needs the same slices and windows.
  absl::Status Merge(const Tally& other);
  absl::StatusOr<Tally> Narrow(const std::vector<std::string>& metrics) const;
  Tally Empty() const;
  void Compact();
  uint64_t rows() const;
  Rejections rejected() const;

  // The reports of all rows and of each open window that has rows, slice by slice. It fails only as
  // ForEachWindow does.
  absl::StatusOr<Result> Compute() const;
  // The same with read(accumulator) in place of each report. That returns a StatusOr, and may fail
  // because of the accumulator's options, but never because of its rows.
  template <class Function,
            class T = typename std::invoke_result_t<Function, AnyAccumulator>::value_type>
  absl::StatusOr<ResultOf<T>> Read(Function read) const {
    TALLYMARK_RETURN_IF_ERROR(read(like()).status());
    ResultOf<T> result = ReadHead<T>(read);
    TALLYMARK_RETURN_IF_ERROR(ForEachWindow([&](const Window<Tally>& window) {
      result.windows->push_back(ReadWindow<T>(window, read));
    }));
    return result;
  }

  // These two give the same, but read one window at a time. The result refers to this tally, which
  // must not change meanwhile. Any failure comes at once, and none while windows are visited.
  absl::StatusOr<LazyResult> ComputeLazily() const;
  template <class Function,
            class T = typename std::invoke_result_t<Function, AnyAccumulator>::value_type>
  absl::StatusOr<LazyResultOf<T>> ReadLazily(Function read) const {
    TALLYMARK_RETURN_IF_ERROR(read(like()).status());
    TALLYMARK_RETURN_IF_ERROR(CheckListing());
    return LazyResultOf<T>{ReadHead<T>(read), [this, read](typename LazyResultOf<T>::Visit visit) {
                             return VisitWindows([&](const Window<Tally>& window) {
                               return visit(ReadWindow<T>(window, read));
                             });
                           }};
  }

  // All its rows, as one accumulator that was given them all.
  AnyAccumulator Total() const;
  // All its rows, with their slices but without windows.
  Tally WithoutWindows() const;
  // The accumulators of those.
  Breakdown<AnyAccumulator> Slices() const;

  // Visits the open windows that have rows, if only rejected ones, in order. One row can be in
  // 100,000 windows, so this fails with kResourceExhausted once they are out of proportion to the
  // size of the state.
  absl::Status ForEachWindow(absl::FunctionRef<void(Window<Tally>)> visit) const;
  // The window that the watermark is in. There is none without time windows, or before any time.
  std::optional<Window<Tally>> Current() const;
  // Moves the watermark on, and visits each window that now closes and has rows, in order.
  void AdvanceTo(absl::Time now, absl::FunctionRef<void(Window<Tally>)> on_close);
  // How many panes of time it holds or, without windows, how many slices. A copy costs about that.
  size_t part_count() const;

  // The latest time that it has been given. There is none without time windows.
  std::optional<absl::Time> watermark() const;

  // A pane is the longest stretch of time that no window's edge divides. This visits those that
  // have rows, in order. The rows have slices, if any, but no windows.
  void ForEachPane(absl::FunctionRef<void(Period, const Tally& rows)> visit) const;
  // The rows that are in no pane: those of closed windows, and rejected ones without a time.
  // Without time windows, that is all of them.
  Tally Paneless() const;
  // Makes these rows, which have no windows, all that the pane at this time has, and moves the
  // watermark on to `start`. If that pane has closed, or the time is not valid, they are merged
  // into Paneless(). It fails as Merge does, and without time windows.
  absl::Status SetPane(absl::Time start, const Tally& rows);

  // Corrects the truths of some rows, in a tally without windows. `removed` has rows that it holds,
  // and `added` has them again as they should be. Both may have any `max_slices`. A failure
  // changes nothing, and is kNotFound if it is plain that the tally lacks those rows.
  //
  // The result has the bytes of one pass over the corrected rows, with two exceptions. It fails if
  // it lowers the error that max_error shows, since the next largest is not known. And a coarsened
  // histogram stays as coarse, though corrected errors or newly ignored rows might need fewer bins.
  absl::Status Replace(const Tally& removed, const Tally& added);

  // An accumulator with its task and options, and no rows.
  const AnyAccumulator& like() const;
  TallyOptions options() const;
  // The accumulator itself, or null if there are slices or windows.
  AnyAccumulator* accumulator();

 private:
  friend class HistoryBuilder;
  friend class Monitor;
  struct Held;

  explicit Tally(Held held);

  template <class T, class Function>
  Breakdown<T> ReadSlices(const Function& read) const {
    const Breakdown<AnyAccumulator> parts = SlicesOnce();
    Breakdown<T> read_parts = {read(parts.total).value(), parts.keys};
    read_parts.slices.reserve(parts.slices.size());
    for (const auto& [key, slice] : parts.slices)
      read_parts.slices.emplace_back(key, read(slice).value());
    if (parts.overflow) read_parts.overflow = read(*parts.overflow).value();
    return read_parts;
  }
  template <class T, class Function>
  ResultOf<T> ReadHead(const Function& read) const {
    ResultOf<T> head = {
        .whole = {ReadSlices<T>(read)}, .watermark = watermark(), .earliest = earliest()};
    if (options().window) head.windows.emplace();
    return head;
  }
  template <class T, class Function>
  static SectionOf<T> ReadWindow(const Window<Tally>& window, const Function& read) {
    return {window.state.ReadSlices<T>(read), Period{window.start, window.end}};
  }
  // Slices(), as Windowed::TotalOnce reads them.
  Breakdown<AnyAccumulator> SlicesOnce() const;
  // Fails if ForEachWindow would.
  absl::Status CheckListing() const;
  // Without a limit. It stops at the first failure.
  absl::Status VisitWindows(absl::FunctionRef<absl::Status(Window<Tally>)> visit) const;
  std::optional<absl::Time> earliest() const;

  std::unique_ptr<Held> held_;
};

// What changed from one state to another, in all and for each slice, with their windows pooled. It
// fails as the Compare of comparison.h does.
absl::StatusOr<Breakdown<Comparison>> Compare(const Tally& a, const Tally& b);

}  // namespace tallymark

#endif  // TALLYMARK_TALLY_H_
