// The path of a row through a monitor in memory.

#include "monitor_core.h"

#include <algorithm>

namespace tallymark {

using internal::AnyWindows;
using text::Cat;

namespace {

// A batch may pass the limit on slices by this many.
constexpr size_t kRowsBetweenSizeChecks = size_t{1} << 17;

// A time that is out of range is left for the windows to reject.
bool IsValid(absl::Time time) { return internal::IsValidTime(absl::ToUnixMicros(time)); }

// The time of such a row is not to be trusted with the watermark.
bool IsGarbled(Rejection fault) { return fault != Rejection::kMissing; }

}  // namespace

// Slices leave only with their panes, so full windows stay full until one closes.
bool Monitor::Core::HasRoom() {
  if (options.by.empty()) return true;
  if (windows()->clock() < full_until_) return false;
  const absl::Status size = rows.tally.CheckSize();
  if (size.ok()) return true;
  if (!full_until_) {
    Notify(Cat("rows are rejected as malformed until windows close, since ", text::Message(size)));
  }
  full_until_ = internal::NextClose(*windows());
  return false;
}

bool Monitor::Core::IsLate(absl::Time time) const {
  return IsValid(time) &&
         grid->Expiry(absl::ToUnixMicros(time)) <= absl::ToUnixMicros(windows()->clock());
}

void Monitor::Core::NoteLate(absl::Time time) {
  Notify(late_.Note(windows()->clock() - time, internal::RowsSeen(*windows())));
}

void Monitor::Core::RejectAt(Rejection reason, const Place& place) {
  internal::RejectIn(*windows(), reason, HasRoom() ? place : Place{.time = place.time});
}

template <class Key>
AddResult Monitor::Core::Put(absl::Time time, const Key& key, const AnyRow& row,
                             std::optional<Rejection> fault) {
  if (!HasRoom()) {
    RejectAt(fault.value_or(Rejection::kMalformed), {.time = time});
    return {fault.value_or(Rejection::kMalformed)};
  }
  if (windows()->Add(time, key, row)) {
    if (time > rows.newest) rows.newest = time;
    return {};
  }
  // The windows count a row that has no window as such, whatever its values are.
  if (!IsValid(time)) return {Rejection::kInvalidTime};
  if (!IsLate(time)) return {fault};
  NoteLate(time);
  return {Rejection::kLate, time};
}

LabelJoin::AnySink Monitor::Core::JoinSink() {
  return LabelJoin::AnySink([this](const Prediction& prediction, TruthView truth) {
    AnyRow row = setup.halves.Joined(
        truth, prediction.row ? *prediction.row : AnyRow({prediction.value}, prediction.weight));
    if (prediction.cluster) row.numbers.push_back(*prediction.cluster);
    if (internal::TakesHalves(blank.like())) row.part = RowPart::kRealized;
    pair_time_ = prediction.time;
    pair_result_ = Put(prediction.time, prediction.key, row, std::nullopt);
  });
}

std::optional<absl::Time> Monitor::Core::Admit(const std::optional<absl::Time>& time, Lock& lock) {
  if (checkpoint) checkpoint->NoteRows();
  if (!time) {
    AdvanceTo(hooks.clock(), lock);
    // The watermark is later than the present if the system's clock has been set back.
    return windows()->clock();
  }
  if (*time <= windows()->clock() || !IsValid(*time)) return time;
  if (*time > hooks.clock() + setup.max_ahead) {
    windows()->Reject(Rejection::kFuture);
    return std::nullopt;
  }
  AdvanceTo(*time, lock);
  return time;
}

bool Monitor::Core::Closes(const std::optional<absl::Time>& time) const {
  return time > windows()->clock() && *time >= internal::NextClose(*windows());
}

AddResult Monitor::Core::Reject(Rejection reason, const Place& place, Lock& lock) {
  if (checkpoint) checkpoint->NoteRows();
  if (options.last) {
    rows.tally.Reject(reason);
    rows.all.Reject(place.key, reason);
  } else if (IsGarbled(reason) && place.time > windows()->clock()) {
    windows()->Reject(reason);
  } else if (place.time && !Admit(place.time, lock)) {
    return {Rejection::kFuture, *place.time};
  } else {
    RejectAt(reason, place);
  }
  DeliverNotices(lock);
  return {reason};
}

AddResult Monitor::Core::Add(const AnyRow& row, const Place& place, Lock& lock) {
  const std::optional<Rejection> fault = setup.Check(row, place.key);
  if (options.last) {
    if (fault) return Reject(*fault, place, lock);
    if (checkpoint) checkpoint->NoteRows();
    rows.tally.Add(row, place);
    rows.all.Add(place.key, row);
    rows.newest = hooks.clock();
    if (++rows.unreported >= options.every.value_or(*options.last)) ReportLast(lock);
    return {};
  }
  if (fault && IsGarbled(*fault) && Closes(place.time)) return Reject(*fault, place, lock);
  const std::optional<absl::Time> time = Admit(place.time, lock);
  if (!time) return {Rejection::kFuture, *place.time};
  const AddResult result = Put(*time, place.key, row, fault);
  DeliverNotices(lock);
  return result;
}

AddResult Monitor::Core::AddHalf(std::optional<Rejection> fault, const Place& place,
                                 absl::FunctionRef<void(absl::Time)> add) {
  Lock lock(mutex);
  if (!join) fault = Rejection::kMalformed;
  if (fault && (options.last || (IsGarbled(*fault) && Closes(place.time))))
    return Reject(*fault, place, lock);
  const std::optional<absl::Time> time = Admit(place.time, lock);
  if (!time) return {Rejection::kFuture, *place.time};
  if (!IsValid(*time)) fault = Rejection::kInvalidTime;
  if (fault) {
    RejectAt(*fault, {place.key, time});
    DeliverNotices(lock);
    return {fault};
  }
  const JoinCounts::Side before = join->counts().predictions;
  pair_result_ = {};
  add(*time);
  const JoinCounts::Side after = join->counts().predictions;
  const auto pane_of = [&](absl::Time at) -> LabelCoverage& {
    return rows.labels.At(absl::FromUnixMicros(grid->PaneStart(absl::ToUnixMicros(at))));
  };
  if (after.received - after.duplicate > before.received - before.duplicate && !IsLate(*time)) {
    ++pane_of(*time).predictions;
    if (time > rows.newest) rows.newest = time;
  }
  if (after.matched > before.matched && !IsLate(pair_time_)) ++pane_of(pair_time_).labeled;
  const AddResult result = pair_result_;
  DeliverNotices(lock);
  return result;
}

AddResult Monitor::Core::Add(const AnyRow& row, const Place& place) {
  Lock lock(mutex);
  return Add(row, place, lock);
}

absl::StatusOr<size_t> Monitor::Core::AddBatch(const Events& events) {
  const Tally::Held& held = *blank.held_;
  TALLYMARK_ASSIGN_OR_RETURN(count, held.CountRows(events, /*needs_times=*/false));
  Events timed = events;
  internal::Partition partition(timed, held.blank, held.like);
  size_t accepted = 0;
  Lock lock(mutex);
  if (options.last) {
    for (size_t row = 0; row < count; ++row)
      accepted += Add(partition.RowAt(row), {partition.KeyAt(row)}, lock) ? 1 : 0;
    return accepted;
  }
  std::vector<int64_t> present;
  if (events.times.empty() && count > 0) {
    present.assign(count, absl::ToUnixMicros(*Admit(std::nullopt, lock)));
    timed.times = present;
  }
  for (size_t first = 0; first < count;) {
    // Only the first row of a run can close a window, so it is checked as a single row is.
    const Place place = {partition.KeyAt(first), absl::FromUnixMicros(timed.times[first])};
    const std::optional<Rejection> fault = setup.Check(partition.RowAt(first), place.key);
    const bool is_garbled = fault && IsGarbled(*fault) && Closes(place.time);
    if (is_garbled) Reject(*fault, place, lock);
    if (is_garbled || !Admit(place.time, lock)) {
      ++first;
      continue;
    }
    if (!HasRoom()) {
      RejectAt(fault.value_or(Rejection::kMalformed), place);
      ++first;
      continue;
    }
    AnyWindows& open = *windows();
    const absl::Time limit = std::max(hooks.clock() + setup.max_ahead, open.clock());
    const size_t end =
        partition.NextClosingRow(open, first + 1, limit, first + kRowsBetweenSizeChecks);
    const size_t taken = partition.AddTo(open, first, end);
    NoteTimes(partition, timed.times, first, end, taken == end - first);
    accepted += taken;
    first = end;
  }
  DeliverNotices(lock);
  return accepted;
}

void Monitor::Core::NoteTimes(internal::Partition& partition, std::span<const int64_t> times,
                              size_t first, size_t end, bool took_all) {
  int64_t newest = rows.newest ? absl::ToUnixMicros(*rows.newest) : internal::kBeforeAnyTime;
  const int64_t clock = absl::ToUnixMicros(windows()->clock());
  const int64_t oldest_open =
      grid->FirstOpenEnd(std::max(clock, internal::kFirstTime)) - grid->window();
  // Backwards, since the newest row is then usually the first to be checked.
  for (size_t row = end; row-- > first;) {
    const int64_t time = times[row];
    if (took_all) {
      newest = std::max(newest, time);
    } else if (time < oldest_open) {
      if (internal::IsValidTime(time)) NoteLate(absl::FromUnixMicros(time));
    } else if (time > newest && time <= clock &&
               !setup.Check(partition.RowAt(row), partition.KeyAt(row))) {
      newest = time;
    }
  }
  if (newest != internal::kBeforeAnyTime) rows.newest = absl::FromUnixMicros(newest);
}

AddResult Monitor::Core::Reject(Rejection reason, const Place& place) {
  Lock lock(mutex);
  return Reject(reason, place, lock);
}

AddResult Monitor::Core::AddPrediction(std::string_view id, const AnyRow& prediction,
                                       const Place& place) {
  AnyRow row = setup.halves.WithAnyTruth(prediction);
  const SliceKey key(place.key);
  return AddHalf(setup.Check(row, place.key), place, [&](absl::Time time) {
    const uint64_t duplicates = join->counts().predictions.duplicate;
    const bool has_cluster = blank.like().settings().cluster;
    if (prediction.lengths.empty() && prediction.numbers.size() == (has_cluster ? 2U : 1U)) {
      join->AddPrediction(id, {time, prediction.numbers[0], key, row.weight,
                               has_cluster ? std::optional(row.numbers.back()) : std::nullopt});
    } else {
      join->AddPrediction(id,
                          {.time = time, .key = key, .row = std::make_shared<AnyRow>(prediction)});
    }
    // A late row is counted as such once, when its label comes.
    if (!internal::TakesHalves(blank.like()) || IsLate(time) ||
        join->counts().predictions.duplicate > duplicates || !pair_result_)
      return;
    row.part = RowPart::kEstimated;
    pair_result_ = Put(time, key, row, std::nullopt);
  });
}

AddResult Monitor::Core::AddLabel(std::string_view id, TruthView truth,
                                  std::optional<absl::Time> time, LabelMode mode) {
  const double* number = std::get_if<double>(&truth);
  const bool needs_store =
      std::holds_alternative<std::string_view>(truth) || mode == LabelMode::kReplace;
  if (needs_store) {
    const Lock lock(mutex);
    if (!std::exchange(told_of_store_, true)) {
      Notify(
          "a label that replaces another, or that is a class's name, needs a `store`; this monitor "
          "has none, and rejects such labels as malformed");
    }
  }
  const std::optional<Rejection> fault =
      needs_store ? Rejection::kMalformed : setup.halves.CheckLabel(truth);
  return AddHalf(fault, {.time = time}, [&](absl::Time at) {
    number != nullptr ? join->AddLabel(id, at, *number)
                      : join->AddLabel(id, at, std::get<std::span<const double>>(truth));
  });
}

}  // namespace tallymark
