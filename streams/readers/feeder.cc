#include "readers/feeder.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "tallymark/ids.h"

namespace tallymark::readers {
namespace {

using text::Cat;

// How long a row may take from its time to a live input, beyond what the last one took.
constexpr absl::Duration kWritersDelay = absl::Seconds(3);
constexpr absl::Duration kRetryTime = absl::Milliseconds(250);
// How long a live input must be quiet before its last query is taken to be whole.
constexpr absl::Duration kLastQueryWait = absl::Minutes(1);
constexpr uint64_t kMostRowsHeld = 100'000;

}  // namespace

Feeder::Feeder(const Input& input, const Schema& schema, Monitor& monitor, const Progress& progress,
               const std::function<absl::Status()>& go_on)
    : input_(input),
      schema_(schema),
      monitor_(monitor),
      go_on_(go_on),
      progress_(progress),
      guard_(monitor, progress.lead),
      has_store_(monitor.store_status().has_value()),
      newest_(monitor.watermark()) {
  for (const std::string& id : monitor.JoinIds()) {
    if (std::string canonical = CanonicalId(id); canonical != id)
      spellings_.try_emplace(std::move(canonical), id);
  }
}

absl::Status Feeder::Resume() {
  if (schema_.query) return queries_.emplace(input_, monitor_).Restore(progress_.queries);
  if (progress_.queries.empty()) return absl::OkStatus();
  return absl::FailedPreconditionError("the checkpoint was taken with `query`, and so needs it");
}

absl::Status Feeder::Drain(Source& source, LineReader& lines,
                           absl::FunctionRef<void(const LineReader::Position&)> taken) {
  std::deque<Held> held;
  while (!held.empty() || (source.Next() && lines.status().ok())) {
    if (held.empty() && !Doubts(source.row(), source.fault())) {
      TALLYMARK_RETURN_IF_ERROR(Take(source, source.row(), source.fault(), source.line()));
      taken(lines.position());
    } else {
      if (held.empty()) Hold(source, lines, held);
      const Held& first = held.front();
      if (Doubts(first.row, first.fault)) JudgeFirst(source, lines, held);
      TALLYMARK_RETURN_IF_ERROR(Take(source, first.row, first.fault, first.line));
      taken(first.end);
      held.pop_front();
    }
    // The rows that have been read are still given, since a pipe would lose them.
    if (absl::Status status = go_on_(); !status.ok() && !absl::IsCancelled(status)) return status;
    TALLYMARK_RETURN_IF_ERROR(KeepPace());
  }
  return lines.status();
}

// The time of a row with any other fault closes no window.
bool Feeder::Doubts(const Row& row, const std::optional<Fault>& fault) {
  return row.time != Events::kNoTime && (!fault || fault->reason == Rejection::kMissing) &&
         guard_.Doubts(row.time) && (row.query.empty() || row.query != timed_query_);
}

void Feeder::Hold(Source& source, const LineReader& lines, std::deque<Held>& held) {
  const Row& row = source.row();
  Held& copy = held.emplace_back(
      Held{row, {row.key.begin(), row.key.end()}, source.fault(), source.line(), lines.position()});
  copy.row.key.assign(copy.key.begin(), copy.key.end());
}

void Feeder::JudgeFirst(Source& source, LineReader& lines, std::deque<Held>& held) {
  Held& first = held.front();
  // A pipe that replays a log may be empty for a moment.
  patience_ = guard_.IsOld(first.row.time) ? kPollTime : absl::ZeroDuration();
  while (held.size() <= ClockGuard::kRowsAhead && source.Next() && lines.status().ok())
    Hold(source, lines, held);
  patience_.reset();
  lines.Retry();
  std::vector<int64_t> next;
  int64_t time = first.row.time;  // a query has the earliest of its rows'
  for (const Held& other : held) {
    if (&other == &first || other.fault || !other.row.has_prediction) continue;
    next.push_back(other.row.time);
    if (queries_ && other.row.query == first.row.query) time = std::min(time, other.row.time);
  }
  if (std::optional<std::string> why = guard_.Judge(time, next))
    first.fault = Fault{Rejection::kFuture, *std::move(why)};
}

// Adds a row, or counts its fault.
absl::Status Feeder::Take(Source& source, const Row& row, std::optional<Fault> fault,
                          uint64_t line) {
  if (queries_) return TakeItem(source, row, fault, line);
  Place place = row.place();
  // A label without a time of its own comes at the watermark.
  if (!fault && schema_.time && !place.time &&
      !(place.time = has_store_ ? newest_ : monitor_.watermark()))
    fault = {Rejection::kMissing, "the label has no time, and no row before it had one"};
  const AddResult result = Give(row, place, fault);
  if (result.dropped) return absl::FailedPreconditionError("the monitor's store takes no rows");
  ++rows_;
  if (result.rejection && !(fault && fault->reason == result.rejection)) {
    fault = {*result.rejection,
             Cat(result.Why(), result.rejection == Rejection::kFuture ? " and `time_unit`" : "")};
  }
  if (!fault || fault->reason == Rejection::kMissing) newest_ = std::max(newest_, place.time);
  took_any_ |= !fault;
  if (fault) NoteFault(source, *fault, line);
  return absl::OkStatus();
}

absl::Status Feeder::TakeItem(Source& source, const Row& row, const std::optional<Fault>& fault,
                              uint64_t line) {
  queries_->Take(row, fault ? std::optional(fault->reason) : std::nullopt);
  if (queries_->has_dropped())
    return absl::FailedPreconditionError("the monitor's store takes no rows");
  ++rows_;
  is_caught_up_ = false;
  if (!fault && schema_.time && row.query != timed_query_) timed_query_ = row.query;
  newest_ = std::max(newest_, queries_->newest());
  if (fault) NoteFault(source, *fault, line);
  return absl::OkStatus();
}

void Feeder::NoteFault(Source& source, const Fault& fault, uint64_t line) {
  if (first_fault_.empty()) first_fault_ = source.Locate(fault, line);
  if (!source.Skip(fault, line)) return;
  input_.Warn(Cat(source.Locate(fault, line), " (counted as ", Name(fault.reason),
                  queries_ ? " with any query that it names" : "", ", like any more such rows)"));
}

AddResult Feeder::Give(const Row& row, const Place& place, const std::optional<Fault>& fault) {
  if (fault) return monitor_.Reject(fault->reason, place);
  if (!schema_.id) return monitor_.Add(row.values, place);
  const auto spelling = spellings_.find(row.id);
  const std::string& id = spelling == spellings_.end() ? row.id : spelling->second;
  AddResult result;
  if (row.has_prediction) {
    prediction_ = row.values;
    halves_.RemoveTruth(prediction_);
    result = monitor_.AddPrediction(id, prediction_, place);
  }
  if (!row.has_truth || result.dropped || result.rejection == Rejection::kFuture) return result;
  const AddResult label =
      std::visit([&](auto truth) { return monitor_.AddLabel(id, truth, place.time); },
                 halves_.TruthOf(row.values));
  return label ? result : label;
}

absl::Status Feeder::KeepPace() {
  if (!has_store_) return absl::OkStatus();
  const StoreStatus store = *monitor_.store_status();
  // The next row may be both a prediction and a label.
  return store.held + 2 > std::min(store.max_held, kMostRowsHeld) ? Save() : absl::OkStatus();
}

// It waits for a store that is down, until the caller gives up.
absl::Status Feeder::Save() {
  for (bool is_first = true;; is_first = false) {
    absl::Status saved =
        monitor_.options().checkpoint ? monitor_.SaveCheckpoint(Marked()) : monitor_.Flush();
    if (!has_store_ || !absl::IsUnavailable(saved)) return saved;
    const absl::Status status = go_on_();
    if (absl::IsCancelled(status)) return text::InContext("not all rows are in the store", saved);
    TALLYMARK_RETURN_IF_ERROR(status);
    if (is_first) input_.Warn(Cat("waiting for the store: ", text::Message(saved)));
    absl::SleepFor(kRetryTime);
  }
}

Bookmark Feeder::Marked() {
  if (place_) progress_.log = place_();
  progress_.lead = guard_.lead();
  if (queries_) progress_.queries = queries_->Save();
  return progress_.Marked();
}

absl::Status Feeder::Tick() {
  TALLYMARK_RETURN_IF_ERROR(go_on_());
  if (!monitor_.CheckpointIsDue()) return absl::OkStatus();
  absl::Status before = monitor_.StartCheckpoint(Marked());
  return has_store_ && absl::IsUnavailable(before) ? absl::OkStatus() : before;
}

// The rows of a live input were written at about their own times, and those of a replay were not.
void Feeder::Idle(absl::Time written) {
  is_caught_up_ = true;
  const std::optional<absl::Time> open =
      queries_ && input_.follow ? queries_->open_time() : std::nullopt;
  const std::optional<absl::Time> newest = std::max(newest_, open);
  if (!input_.follow || !newest) return;
  if (std::exchange(rows_when_idle_, rows_) != rows_) {
    lag_ = std::max(written - *newest, absl::ZeroDuration());
    if (lag_ > MaxAhead(monitor_.options())) lag_.reset();
  }
  if (!lag_) return;
  const absl::Time now = absl::Now() - *lag_ - kWritersDelay;
  // A query that may go on keeps its windows open.
  const bool waits = open && absl::Now() - written < kLastQueryWait;
  if (open && !waits) {
    queries_->Close();
    newest_ = newest;
  }
  monitor_.AdvanceTo(waits ? std::min(now, *open) : now);
}

void Feeder::Close(const Source& source) {
  source.Summarize();
  columns_.Update(source.CheckColumns());
}

// A signal may come within a query. If all input had been read by then, that query is taken to be
// whole, unless the next run could add the rest of it to the same store.
void Feeder::EndQueries() {
  if (monitor_.options().checkpoint) {
    queries_->WarnOfOpen();
  } else if (go_on_().ok() || (is_caught_up_ && !has_store_)) {
    queries_->Close();
  } else {
    queries_->Abandon();
  }
  queries_->Summarize();
  took_any_ = queries_->took_any() || queries_->is_open();
  if (first_fault_.empty()) first_fault_ = queries_->first_fault();
}

absl::Status Feeder::End() {
  if (queries_) EndQueries();
  if (monitor_.options().checkpoint) {
    monitor_.CheckForWarnings();
  } else {
    monitor_.Finish();
  }
  TALLYMARK_RETURN_IF_ERROR(Save());
  if (!schema_.halves) TALLYMARK_RETURN_IF_ERROR(columns_);
  // With a join, labels may simply not have come yet.
  if (!columns_.ok()) input_.Warn(Cat(text::Message(columns_)));
  if (took_any_ || first_fault_.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(Cat("every row was rejected, starting with ", first_fault_));
}

}  // namespace tallymark::readers
