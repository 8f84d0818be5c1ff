#ifndef TALLYMARK_MONITOR_H_
#define TALLYMARK_MONITOR_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/time/clock.h"
#include "tallymark/alerts.h"
#include "tallymark/diagnostics.h"
#include "tallymark/history.h"
#include "tallymark/tally.h"

namespace tallymark {

// A monitor needs either `window` or `last`.
struct MonitorOptions {
  // Time windows of this length, which end a step apart. Unless it is set, the step is the window.
  std::optional<absl::Duration> window = std::nullopt;
  std::optional<absl::Duration> step = std::nullopt;
  // How long past its end a window stays open for rows that come out of order. The default is 0.
  std::optional<absl::Duration> lateness = std::nullopt;
  // A row this far ahead of the clock is rejected, because it would close every window and make all
  // later rows late. The default is 10 minutes.
  std::optional<absl::Duration> max_ahead = std::nullopt;

  // In place of time windows, the last so many rows. They are reported each time `every` more have
  // come, which by default is `last`.
  std::optional<size_t> last = std::nullopt;
  std::optional<size_t> every = std::nullopt;

  // The names that the rows are sliced by, and the cap on slices, as in SliceOptions.
  std::vector<std::string> by = {};
  std::optional<size_t> max_slices = std::nullopt;

  // Setting `wait` turns on the label join, and keeps each window open that much longer. These are
  // as in JoinOptions. Where a truth is several numbers, the default label stands for each.
  std::optional<absl::Duration> wait = std::nullopt;
  std::optional<size_t> max_pending = std::nullopt;
  std::optional<double> default_label = std::nullopt;
  // It takes the place of `default_label` where a truth is the name of a class.
  std::optional<std::string> default_class = std::nullopt;

  // Rules for each window that closes, and the fewest rows on which one fires, as in AlertRules.
  std::vector<std::string> alerts = {};
  std::optional<uint64_t> min_rows = std::nullopt;

  // The monitor resumes from this file, or makes it, and SaveCheckpoint writes it.
  std::optional<std::filesystem::path> checkpoint = std::nullopt;

  // The declarations of these options, and the options from their values by name.
  static OptionList Declared();
  static absl::StatusOr<MonitorOptions> From(const NamedOptions& options);

  // Whichever of `default_label` and `default_class` is set.
  using Truth = std::variant<double, std::string>;
  std::optional<Truth> DefaultTruth() const;
  void SetDefaultTruth(const Truth& truth);
};

// A window that has closed, with the counts of the whole stream up to then.
struct WindowReport {
  Section window;
  Rejections rejected;
  std::optional<JoinCounts> join = std::nullopt;
  std::vector<Alert> alerts = {};
};

// How a monitor reaches the program around it. The first three run on a thread whose call has
// closed a window, one at a time and in order. They hold no lock, so they may use the monitor and
// keep no writer or reader waiting; only Finish and a checkpoint wait for them.
//
// A row that closes a time window is added after the hooks have run. So a checkpoint taken in a
// hook lacks that row, and if a hook throws, the caller gets the exception and may add the row
// again.
struct MonitorHooks {
  std::function<void(const Alert&)> on_alert = nullptr;
  // It gets each window that has rows, before on_alert gets its alerts.
  std::function<void(const WindowReport&)> on_window = nullptr;
  // It gets each warning of diagnostics.h once.
  std::function<void(const std::string&)> on_warning = nullptr;
  InputHints hints = {.rows_were_reported = true};
  // The present time. It is called under the monitor's lock, and so must not use the monitor.
  std::function<absl::Time()> clock = absl::Now;
};

// Whether a row was taken. A row that was not has been counted under its reason.
struct AddResult {
  std::optional<Rejection> rejection = std::nullopt;
  absl::Time time = {};  // of a row that is late or too far ahead
  bool dropped = false;  // whether it found no room while a store took no rows

  explicit operator bool() const { return !rejection && !dropped; }
  // The reason as a sentence, or nothing if the row was taken.
  std::string Why() const;
};

// What a label does if its id already has one.
enum class LabelMode {
  kKeepFirst,  // it is counted as a duplicate
  kReplace,    // it corrects the first one, which needs a store
};

// How a monitor's rows are getting to its store.
struct StoreStatus {
  // The failure of the latest attempt to send or to read, or OK.
  absl::Status error = {};
  // The rows, predictions and labels that this process has yet to send.
  uint64_t held = 0;
  // Those for which a process found no room, as far as this one knows.
  uint64_t dropped = 0;
  // None is dropped while `held` stays within this.
  uint64_t max_held = 0;
};

// A source's place in its input. A checkpoint keeps it, so that the source can go on from the very
// row at which the checkpoint was taken. The monitor gives no field a meaning.
struct Bookmark {
  uint64_t offset = 0;
  uint64_t lines = 0;
  bool after_cr = false;
  // A reader of files knows its file again by these.
  uint64_t head_size = 0;
  uint64_t head_checksum = 0;
  uint64_t tail_checksum = 0;
  std::string other = {};
};

// Watches a model in production: windows, slices, labels that come later, alerts and checkpoints.
//
//   absl::StatusOr<Monitor> monitor = Monitor::Create(
//       Binary(), {.window = absl::Hours(1), .by = {"region"}, .alerts = {"roc_auc<0.7"}},
//       {.on_alert = [](const Alert& alert) { Page(alert.message); }});
//   monitor->Add({label, score}, {.key = "eu"});
//
// Any member may be called from any thread. A reader holds the lock only while it takes a cheap
// copy, and works on that.
//
// Windows close as the watermark, the latest time given so far, passes them. A row without a time
// gets the present one. While no rows come, call Advance now and then so that windows still close;
// each scrape of a PrometheusCollector does.
//
// Create makes a monitor in memory, and store.h makes one that many processes share.
class Monitor {
 public:
  // Each window and slice gets the options of `like`. Fails with kInvalidArgument for options that
  // are out of range or do not go together. It also fails if the checkpoint cannot be read or
  // written, is in use by another process, or was made with other options.
  static absl::StatusOr<Monitor> Create(const AnyAccumulator& like, const MonitorOptions& options,
                                        MonitorHooks hooks = {});
  // The options are "task", those of that task, and those of MonitorOptions.
  static absl::StatusOr<Monitor> Create(NamedOptions options, MonitorHooks hooks = {});

  Monitor(Monitor&& other) noexcept;
  Monitor& operator=(Monitor&& other) noexcept;
  // It waits for a checkpoint that is being written, but does not take one. With a store, it tries
  // to send the rows that it holds.
  ~Monitor();

  // Adds a row whose truth is known, as in Add({truth, prediction}). A row with a bad value may be
  // garbled, so its time closes no window, unless the value is merely missing.
  AddResult Add(const AnyRow& row, const Place& place = {});
  // The same for columns, as Tally::AddBatch takes them. Without times, all rows get the present.
  absl::StatusOr<size_t> AddBatch(const Events& events);
  // Counts a row that the caller has rejected, in its slice and window as far as they are known.
  // Unless the reason is kMissing, the row may be garbled, so its time does not move the watermark.
  AddResult Reject(Rejection reason, const Place& place = {});

  // The two halves of a row, which may come in either order within `wait` of each other. The row
  // belongs to the slice and the time of its prediction. Without `wait`, both are rejected as
  // malformed. The result is that of the half itself; join_counts() has the duplicates, and those
  // that expire.
  AddResult AddPrediction(std::string_view id, double prediction, const Place& place = {},
                          double weight = 1);
  AddResult AddLabel(std::string_view id, double truth,
                     std::optional<absl::Time> time = std::nullopt,
                     LabelMode mode = LabelMode::kKeepFirst);
  // The same for any task. The prediction is a row without its first column. With the option
  // `cluster` it ends with its cluster, as in AnyRow({score, Cluster("ann")}). The truth may be the
  // numbers of a column with parts or lists or, with a store, the name of a class.
  AddResult AddPrediction(std::string_view id, const AnyRow& prediction, const Place& place = {});
  AddResult AddLabel(std::string_view id, std::string_view truth,
                     std::optional<absl::Time> time = std::nullopt,
                     LabelMode mode = LabelMode::kKeepFirst);
  AddResult AddLabel(std::string_view id, std::span<const double> truth,
                     std::optional<absl::Time> time = std::nullopt,
                     LabelMode mode = LabelMode::kKeepFirst);

  // When it returns OK, the store, if there is one, has all the rows of this process. Otherwise the
  // monitor still holds them, and keeps trying.
  absl::Status Flush();
  // It has no value without a store.
  std::optional<StoreStatus> store_status() const;

  // Moves the watermark on to this time, or to the present. An earlier time changes nothing.
  void AdvanceTo(absl::Time time);
  void Advance();
  // For the end of a stream. Predictions that still wait take the default label, if there is one,
  // and the windows that are still open are reported as if they had closed. They are reported again
  // only if they get more rows.
  void Finish();
  // Gives on_warning any new warning about all rows so far. Finish does this too, and so do the
  // first, second, fourth and eighth window to close, and so on.
  void CheckForWarnings();

  // The rows of the window that the watermark is in, or the last rows. Call Compute on it.
  Tally Current() const;
  // The same with its times and labels. There is none with `last`, or before any time.
  std::optional<PeriodRows> CurrentWindow() const;
  // Every row there has been, in open windows or closed.
  Tally Total() const;
  // The open windows and all earlier rows, which merge with those of other monitors. With `last`,
  // it is Current().
  Tally Snapshot() const;
  // Any span of a store's rows. A monitor in memory has the times of its open windows only.
  absl::StatusOr<History> ReadHistory(const HistoryOptions& options = {}) const;
  // The latest time given so far, if there has been one.
  std::optional<absl::Time> watermark() const;
  std::optional<JoinCounts> join_counts() const;
  // The ids that a join in memory holds, as LabelJoin::Ids gives them.
  std::vector<std::string> JoinIds() const;
  const AnyAccumulator& like() const;
  const MonitorOptions& options() const;

  // All that a dashboard shows, as of one moment.
  struct View {
    // By name: each span, such as "15m", and the window that closed last, such as "1h_closed". With
    // `last` there is one, such as "last_1000".
    std::vector<std::pair<std::string, Breakdown<Report>>> windows;
    Breakdown<Sums> sums;  // over every row there has been
    std::optional<JoinCounts> join;
    std::map<std::string, LabelCoverage> labels = {};  // of those windows, with a label join
    std::optional<absl::Time> newest_row = std::nullopt;
    std::optional<StoreStatus> store = std::nullopt;
  };
  // The spans and the delay are as in Windowed::Current. With no spans, it shows the window.
  absl::StatusOr<View> Look(std::span<const absl::Duration> spans = {},
                            absl::Duration delay = absl::ZeroDuration()) const;

  // Replaces the checkpoint atomically, once the windows that have closed have been through the
  // hooks. Fails with kFailedPrecondition if there is no `checkpoint`.
  absl::Status SaveCheckpoint(const Bookmark& bookmark = {});
  // The same, but it writes on another thread, and returns the outcome of the save before.
  absl::Status StartCheckpoint(const Bookmark& bookmark = {});
  // Whether it is time for one. That is about once a second while rows come, and at once when a
  // window has closed, but never so often that saving takes more than a tenth of the time.
  bool CheckpointIsDue() const;
  // Makes one due at once, and waits until another thread has saved the rows so far, or for this
  // long. What was read before the call then survives a crash.
  void AwaitCheckpoint(absl::Duration patience);
  // That of the checkpoint from which this monitor resumed.
  const Bookmark& bookmark() const;

  // The library's own, and not for users.
  class Backend;

 private:
  class Core;
  explicit Monitor(std::unique_ptr<Backend> backend);

  std::unique_ptr<Backend> backend_;
};

}  // namespace tallymark

#endif  // TALLYMARK_MONITOR_H_
