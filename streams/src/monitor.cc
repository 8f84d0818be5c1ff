// A Monitor passes each call on to the backend that keeps its rows.

#include "tallymark/monitor.h"

#include "monitor_backend.h"
#include "tallymark/times.h"

namespace tallymark {

std::string AddResult::Why() const {
  using text::Cat;
  if (dropped) return "the store takes no rows, and this process holds all that it may";
  if (!rejection) return "";
  if (rejection == Rejection::kLate)
    return Cat("the windows of ", TimeText(time), " have closed; see `lateness`");
  if (rejection == Rejection::kFuture)
    return Cat(TimeText(time), " is ahead of the clock; see `max_ahead`");
  if (rejection == Rejection::kMalformed)
    return "the row does not fit the task's columns or `by`, or is half a row without `wait`";
  return Cat("the row was rejected as ", Name(*rejection));
}

Monitor::Monitor(std::unique_ptr<Backend> backend) : backend_(std::move(backend)) {}
Monitor::Monitor(Monitor&& other) noexcept = default;
Monitor& Monitor::operator=(Monitor&& other) noexcept = default;
Monitor::~Monitor() = default;

AddResult Monitor::Add(const AnyRow& row, const Place& place) { return backend_->Add(row, place); }
absl::StatusOr<size_t> Monitor::AddBatch(const Events& events) {
  return backend_->AddBatch(events);
}
AddResult Monitor::Reject(Rejection reason, const Place& place) {
  return backend_->Reject(reason, place);
}

AddResult Monitor::AddPrediction(std::string_view id, double prediction, const Place& place,
                                 double weight) {
  return backend_->AddPrediction(id, AnyRow({prediction}, weight), place);
}
AddResult Monitor::AddPrediction(std::string_view id, const AnyRow& prediction,
                                 const Place& place) {
  return backend_->AddPrediction(id, prediction, place);
}
AddResult Monitor::AddLabel(std::string_view id, double truth, std::optional<absl::Time> time,
                            LabelMode mode) {
  return backend_->AddLabel(id, truth, time, mode);
}
AddResult Monitor::AddLabel(std::string_view id, std::string_view truth,
                            std::optional<absl::Time> time, LabelMode mode) {
  return backend_->AddLabel(id, truth, time, mode);
}
AddResult Monitor::AddLabel(std::string_view id, std::span<const double> truth,
                            std::optional<absl::Time> time, LabelMode mode) {
  return backend_->AddLabel(id, truth, time, mode);
}

void Monitor::AdvanceTo(absl::Time time) { backend_->AdvanceTo(time); }
void Monitor::Advance() { backend_->AdvanceTo(backend_->setup.hooks.clock()); }
void Monitor::Finish() { backend_->Finish(); }
void Monitor::CheckForWarnings() { backend_->CheckForWarnings(); }
absl::Status Monitor::Flush() { return backend_->Flush(); }
std::optional<StoreStatus> Monitor::store_status() const { return backend_->store_status(); }

Tally Monitor::Current() const { return backend_->Current(); }
std::optional<PeriodRows> Monitor::CurrentWindow() const { return backend_->CurrentWindow(); }
Tally Monitor::Total() const { return backend_->Total(); }
Tally Monitor::Snapshot() const { return backend_->Snapshot(); }
absl::StatusOr<History> Monitor::ReadHistory(const HistoryOptions& options) const {
  return backend_->ReadHistory(options);
}
std::optional<absl::Time> Monitor::watermark() const { return backend_->watermark(); }
std::optional<JoinCounts> Monitor::join_counts() const { return backend_->join_counts(); }
std::vector<std::string> Monitor::JoinIds() const { return backend_->JoinIds(); }
const AnyAccumulator& Monitor::like() const { return backend_->setup.blank.like(); }
const MonitorOptions& Monitor::options() const { return backend_->setup.options; }
absl::StatusOr<Monitor::View> Monitor::Look(std::span<const absl::Duration> spans,
                                            absl::Duration delay) const {
  return backend_->Look(spans, delay);
}

absl::Status Monitor::SaveCheckpoint(const Bookmark& bookmark) {
  return backend_->SaveCheckpoint(bookmark, /*in_background=*/false);
}
absl::Status Monitor::StartCheckpoint(const Bookmark& bookmark) {
  return backend_->SaveCheckpoint(bookmark, /*in_background=*/true);
}
bool Monitor::CheckpointIsDue() const { return backend_->CheckpointIsDue(); }
void Monitor::AwaitCheckpoint(absl::Duration patience) { backend_->AwaitCheckpoint(patience); }
const Bookmark& Monitor::bookmark() const { return backend_->bookmark; }

}  // namespace tallymark
