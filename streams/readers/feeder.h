#ifndef TALLYMARK_READERS_FEEDER_H_
#define TALLYMARK_READERS_FEEDER_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "readers/clock_guard.h"
#include "readers/progress.h"
#include "readers/source.h"
#include "readers/stream_queries.h"

namespace tallymark::readers {

// How long a stray quote can hold up the rows behind it.
inline constexpr uint64_t kMaxRecordLines = 20;
inline constexpr absl::Duration kPollTime = absl::Milliseconds(50);

// Gives the rows of a stream to a Monitor, at a pace that its store can take, and saves its
// checkpoints.
class Feeder {
 public:
  // All but the progress must outlive this.
  Feeder(const Input& input, const Schema& schema, Monitor& monitor, const Progress& progress,
         const std::function<absl::Status()>& go_on);

  // Takes up the query that the last run left open. It must be called before any rows are given.
  absl::Status Resume();

  const Input& input() const { return input_; }
  const Schema& schema() const { return schema_; }
  // Until this is called, checkpoints keep the place of the last run.
  void TakePlacesFrom(std::function<LogPlace()> place) { place_ = std::move(place); }

  // Gives rows until the lines end or fail, and returns their status. `taken` hears the position
  // after each row.
  absl::Status Drain(Source& source, LineReader& lines,
                     absl::FunctionRef<void(const LineReader::Position&)> taken);
  // How long a read may now wait for input, unless it may wait for ever.
  std::optional<absl::Duration> patience() const { return patience_; }
  // For before each read. It asks go_on, and starts a checkpoint if one is due.
  absl::Status Tick();
  // For when all input has been read, of which the last was written at this time. With `follow`, it
  // closes windows by the clock if the input is live.
  void Idle(absl::Time written);

  // Saves the checkpoint, if there is one, and gives the store, if there is one, all rows so far.
  absl::Status Save();

  // Sums up a source that is done with.
  void Close(const Source& source);
  // Reports the open windows, or saves them.
  absl::Status End();

 private:
  // A row that has been read, to judge one before it.
  struct Held {
    Row row;
    std::vector<std::string> key;  // which the row's is a view of
    std::optional<Fault> fault;
    uint64_t line;
    LineReader::Position end;
  };

  bool Doubts(const Row& row, const std::optional<Fault>& fault);
  static void Hold(Source& source, const LineReader& lines, std::deque<Held>& held);
  void JudgeFirst(Source& source, LineReader& lines, std::deque<Held>& held);
  absl::Status Take(Source& source, const Row& row, std::optional<Fault> fault, uint64_t line);
  absl::Status TakeItem(Source& source, const Row& row, const std::optional<Fault>& fault,
                        uint64_t line);
  void NoteFault(Source& source, const Fault& fault, uint64_t line);
  void EndQueries();
  AddResult Give(const Row& row, const Place& place, const std::optional<Fault>& fault);
  absl::Status KeepPace();
  Bookmark Marked();

  const Input& input_;
  const Schema& schema_;
  Monitor& monitor_;
  const std::function<absl::Status()>& go_on_;
  Progress progress_;
  std::function<LogPlace()> place_;
  ClockGuard guard_;
  std::optional<absl::Duration> patience_;
  const RowHalves halves_{input_.like};
  AnyRow prediction_;
  std::optional<StreamQueries> queries_;  // if the rows are items
  std::string timed_query_;  // the last with a trusted time, which no further row can make later
  // The first release kept ids as they were written. These are those that its join still holds, by
  // their canonical forms.
  std::map<std::string, std::string> spellings_;

  bool has_store_;
  uint64_t rows_ = 0;  // in this run

  std::optional<absl::Time> newest_;  // the monitor's watermark, which a store is slow to give
  std::optional<uint64_t> rows_when_idle_;
  bool is_caught_up_ = false;          // whether it has waited for input since the last item
  std::optional<absl::Duration> lag_;  // of the rows behind the clock, if the input is live

  bool took_any_ = false;
  std::string first_fault_;
  absl::Status columns_;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_FEEDER_H_
