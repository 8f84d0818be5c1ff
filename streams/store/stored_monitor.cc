// A Monitor whose rows go to a store: checking each row, and opening the monitor.

#include <algorithm>

#include "file_claim.h"
#include "fork_guard.h"
#include "store/link.h"
#include "store/options.h"
#include "tallymark/state_file.h"

namespace tallymark {
namespace store {
namespace {

// The kind of a checkpoint whose rows and bookmark are in a store. It has only the writer's name.
constexpr std::string_view kWriterKind = "store-writer";

class StoredMonitor final : public Monitor::Backend {
 public:
  StoredMonitor(Setup made, Definition monitor, std::shared_ptr<Database> database,
                Link::Options options, std::unique_ptr<internal::FileClaim> claim)
      : Backend(std::move(made)),
        monitor_(std::move(monitor)),
        max_held_(options.max_held),
        reports_from_(options.reports_from),
        claim_(std::move(claim)),
        database_(std::move(database)),
        link_(std::make_unique<Link>(database_, monitor_, setup, std::move(options))) {
    link_->StartThread();
  }

  AddResult Add(const AnyRow& row, const Place& place) override {
    return Put(setup.Check(row, place.key), place, [&](Delta& delta, absl::Time time) {
      delta.rows.Add(row, {place.key, time});
    });
  }

  absl::StatusOr<size_t> AddBatch(const Events& events) override {
    TALLYMARK_ASSIGN_OR_RETURN(count, CountRows(events));
    const absl::Time now = setup.hooks.clock();
    Events timed = events;
    std::vector<int64_t> present;
    if (events.times.empty() && count > 0) {
      link().FollowClock();
      present.assign(count, absl::ToUnixMicros(now));
      timed.times = present;
    }
    const Micros limit = absl::ToUnixMicros(now + setup.max_ahead);
    if (std::ranges::none_of(timed.times, [&](Micros time) { return time > limit; })) {
      // A large batch is added apart, so that it keeps no other thread waiting.
      constexpr size_t kLarge = 1 << 16;
      std::optional<Tally> apart;
      absl::StatusOr<size_t> accepted = 0;
      if (count >= kLarge) accepted = apart.emplace(monitor_.blank).AddBatch(timed);
      if (!accepted.ok()) return accepted;
      const auto add = [&](Delta& delta) {
        if (apart) delta.rows.Merge(*apart).IgnoreError();
        if (!apart) accepted = delta.rows.AddBatch(timed);
      };
      if (link().outbox().Put(count, add)) return accepted;
    }
    return AddOneByOne(timed);
  }

  AddResult Reject(Rejection reason, const Place& place) override {
    return Put(reason, place, [](Delta&, absl::Time) {});
  }

  AddResult AddPrediction(std::string_view id, const AnyRow& prediction,
                          const Place& place) override {
    const auto fault = CheckHalf(id, setup.Check(setup.halves.WithAnyTruth(prediction), place.key));
    return Put(fault, place, [&](Delta& delta, absl::Time time) {
      delta.halves.push_back(Half::Prediction(id, absl::ToUnixMicros(time), prediction, place.key));
    });
  }

  AddResult AddLabel(std::string_view id, TruthView truth, std::optional<absl::Time> time,
                     LabelMode mode) override {
    const auto fault = CheckHalf(id, setup.halves.CheckLabel(truth));
    return Put(fault, {.time = time}, [&](Delta& delta, absl::Time at) {
      delta.halves.push_back(Half::Label(id, absl::ToUnixMicros(at), truth, mode));
    });
  }

  void AdvanceTo(absl::Time time) override { link().AdvanceTo(time); }

  void Finish() override {
    Sync(/*open_too=*/true).IgnoreError();  // on_warning and store_status() have it
    CheckForWarnings();
  }

  void CheckForWarnings() override {
    if (!setup.hooks.on_warning) return;
    const Replica now = link().Read();
    Result result = *now.rows().WithoutWindows().Compute();
    result.join = JoinCountsOf(now);
    result.watermark = now.rows().watermark();
    link().Warn(result);
  }

  absl::Status Flush() override { return Sync(/*open_too=*/false); }
  std::optional<StoreStatus> store_status() const override { return link().status(); }

  Tally Current() const override {
    std::optional<PeriodRows> window = CurrentWindow();
    return window ? std::move(window->state) : monitor_.blank.WithoutWindows();
  }

  std::optional<PeriodRows> CurrentWindow() const override {
    const Replica now = link().Read();
    std::optional<Window<Tally>> window = now.rows().Current();
    if (!window) return std::nullopt;
    const Period period = {window->start, window->end};
    return PeriodRows{period, std::move(window->state), now.Coverage(period, setup.hooks.clock())};
  }

  Tally Total() const override { return Snapshot().WithoutWindows(); }
  Tally Snapshot() const override { return link().Read().rows(); }
  absl::StatusOr<History> ReadHistory(const HistoryOptions& options) const override {
    return link().ReadHistory(options);
  }
  std::optional<absl::Time> watermark() const override { return Snapshot().watermark(); }
  std::optional<JoinCounts> join_counts() const override {
    return monitor_.wait() ? JoinCountsOf(link().Read()) : std::nullopt;
  }

  absl::StatusOr<Monitor::View> Look(std::span<const absl::Duration> spans,
                                     absl::Duration delay) const override {
    const Replica now = link().Read();
    const absl::Time present = setup.hooks.clock();
    TALLYMARK_ASSIGN_OR_RETURN(view, LookAt(now.rows(), spans, delay, [&](Period window) {
                                 return now.Coverage(window, present);
                               }));
    view.join = JoinCountsOf(now);
    if (internal::IsValidTime(now.head().newest))
      view.newest_row = absl::FromUnixMicros(now.head().newest);
    view.store = store_status();
    return std::move(view);
  }

  absl::Status SaveCheckpoint(const Bookmark& place, bool in_background) override {
    if (!link().has_bookmarks())
      return absl::FailedPreconditionError("this process has no `checkpoint`");
    Encoder out;
    internal::EncodeBookmark(place, out);
    link().outbox().Seal(std::move(out).Finish());
    if (!in_background) return link().Sync();
    link().WakeThread();
    return link().status().error;
  }

  bool CheckpointIsDue() const override {
    Outbox& outbox = link().outbox();
    return link().has_bookmarks() && outbox.OpenFor() >= std::chrono::milliseconds(750) &&
           !outbox.Oldest();
  }

  // A reader sees only what the store has.
  void AwaitCheckpoint(absl::Duration /*patience*/) override {}

 private:
  Link& link() const {
    link_->StartThread();
    return *link_;
  }

  absl::Status Sync(bool open_too) {
    if (max_held_ > 0 && !link().has_bookmarks()) link().outbox().Seal();
    return link().Sync(open_too);
  }

  std::optional<JoinCounts> JoinCountsOf(const Replica& replica) const {
    return monitor_.wait() ? std::optional(replica.head().join) : std::nullopt;
  }

  std::optional<Rejection> CheckHalf(std::string_view id,
                                     std::optional<Rejection> of_values) const {
    if (!monitor_.wait() || id.size() > kLongestId) return Rejection::kMalformed;
    return id.empty() ? Rejection::kMissing : of_values;
  }

  // Has `add` put a row, or half of one, in the outbox, unless it has a fault or finds no room.
  template <class AddGood>
  AddResult Put(std::optional<Rejection> fault, const Place& place, AddGood add) {
    Link& to_store = link();
    const absl::Time now = setup.hooks.clock();
    const absl::Time time = place.time.value_or(now);
    if (!place.time) to_store.FollowClock();
    const bool is_valid = internal::IsValidTime(absl::ToUnixMicros(time));
    const bool is_future = is_valid && time > now + setup.max_ahead;
    if (!is_valid) fault = Rejection::kInvalidTime;
    if (is_future) fault = Rejection::kFuture;
    const bool had_room = to_store.outbox().Put(1, [&](Delta& delta) {
      if (!fault) return add(delta, time);
      delta.rows.Reject(*fault, is_future || !is_valid ? Place() : Place{place.key, time});
    });
    if (!had_room) to_store.outbox().CountDropped();
    return {fault, time, !had_room};
  }

  // The parent sends the rows that it had. Its link may be in the middle of anything, and its
  // thread does not exist here, so the child leaves it untouched. The database sees to the fork
  // itself.
  void StartAfreshInChild() {
    [[maybe_unused]] const Link* abandoned = link_.release();
    link_ =
        std::make_unique<Link>(database_, monitor_, setup,
                               Link::Options{.max_held = max_held_, .reports_from = reports_from_});
  }

  const Definition monitor_;
  const uint64_t max_held_;
  const Micros reports_from_;
  const std::unique_ptr<internal::FileClaim> claim_;
  const std::shared_ptr<Database> database_;
  std::unique_ptr<Link> link_;
  const internal::ForkGuard fork_guard_{{.in_child = [this] { StartAfreshInChild(); }}};
};

// The name under which the process with this checkpoint writes, which the first run makes up.
absl::StatusOr<std::string> WriterOf(const std::filesystem::path& checkpoint) {
  const absl::StatusOr<std::string> bytes = ReadStateFile(checkpoint);
  if (absl::IsNotFound(bytes.status()) || (bytes.ok() && bytes->empty())) {
    std::string name = NewWriterName();
    TALLYMARK_RETURN_IF_ERROR(WriteStateFile(checkpoint, Seal({kWriterKind, name})));
    return name;
  }
  const absl::StatusOr<std::string_view> name =
      bytes.ok() ? UnsealAs(kWriterKind, *bytes) : bytes.status();
  if (name.ok()) return std::string(*name);
  return absl::FailedPreconditionError(text::Cat(
      "cannot resume from ", text::Printable(checkpoint.native()),
      ", which is not the checkpoint of a monitor with a `store`: ", text::Message(name.status())));
}

absl::Status CheckForStore(const MonitorOptions& options) {
  if (options.last) return absl::InvalidArgumentError("a `store` needs `window`, and not `last`");
  if (options.max_pending)
    return absl::InvalidArgumentError("`max_pending` is for a join in memory, not in a `store`");
  return absl::OkStatus();
}

}  // namespace
}  // namespace store

absl::StatusOr<Monitor> OpenMonitor(const AnyAccumulator& like, const MonitorOptions& options,
                                    const StoreOptions& store, MonitorHooks hooks) {
  using store::Definition;
  TALLYMARK_RETURN_IF_ERROR(store::CheckOptions(store));
  TALLYMARK_RETURN_IF_ERROR(store::CheckForStore(options));
  TALLYMARK_ASSIGN_OR_RETURN(setup,
                             Monitor::Backend::Setup::Create(like, options, std::move(hooks)));
  TALLYMARK_ASSIGN_OR_RETURN(
      wanted, Definition::Of(setup.blank, Definition::Join{options.wait, options.DefaultTruth()}));
  TALLYMARK_ASSIGN_OR_RETURN(database, store::Database::At(store.url, store::Access::kWrite));
  TALLYMARK_ASSIGN_OR_RETURN(monitor, store::Register(*database, store, wanted));

  store::Link::Options linked = {store::MaxHeld(store)};
  TALLYMARK_RETURN_IF_ERROR(database->Transact(store::Access::kRead, [&] {
    linked.reports_from = store::ReadHead(*database, monitor.id).newest;
  }));
  std::unique_ptr<internal::FileClaim> claim;
  Bookmark bookmark;
  if (options.checkpoint) {
    TALLYMARK_ASSIGN_OR_RETURN(taken, internal::FileClaim::Take(*options.checkpoint));
    TALLYMARK_ASSIGN_OR_RETURN(writer, store::WriterOf(*options.checkpoint));
    TALLYMARK_ASSIGN_OR_RETURN(last, store::Ledger(*database, monitor, {}).LastDelta(writer));
    Decoder in(last.bookmark);
    if (!last.bookmark.empty()) bookmark = internal::DecodeBookmark(in);
    TALLYMARK_RETURN_IF_ERROR(in.Finish());
    claim = std::move(taken);
    linked = {linked.max_held, writer, last.number, /*has_bookmarks=*/true, linked.reports_from};
  }
  auto backend = std::make_unique<store::StoredMonitor>(
      std::move(setup), std::move(monitor), std::move(database), linked, std::move(claim));
  backend->bookmark = std::move(bookmark);
  return Monitor::Backend::Wrap(std::move(backend));
}

absl::StatusOr<Monitor> ReadMonitor(const std::string& url, const std::string& name,
                                    const std::vector<std::string>& alerts, MonitorHooks hooks) {
  TALLYMARK_ASSIGN_OR_RETURN(database, store::Database::At(url, store::Access::kRead));
  TALLYMARK_ASSIGN_OR_RETURN(monitor, store::Find(*database, name));
  MonitorOptions options = monitor.options();
  options.alerts = alerts;
  TALLYMARK_ASSIGN_OR_RETURN(
      setup, Monitor::Backend::Setup::Create(monitor.blank.like(), options, std::move(hooks)));
  const store::Link::Options linked = {.max_held = 0,
                                       .reports_from = absl::ToUnixMicros(setup.hooks.clock())};
  return Monitor::Backend::Wrap(std::make_unique<store::StoredMonitor>(
      std::move(setup), std::move(monitor), std::move(database), linked, nullptr));
}

}  // namespace tallymark
