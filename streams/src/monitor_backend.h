#ifndef TALLYMARK_SRC_MONITOR_BACKEND_H_
#define TALLYMARK_SRC_MONITOR_BACKEND_H_

#include "tallymark/monitor.h"
#include "tallymark/truth.h"

namespace tallymark {

// Where a Monitor keeps its rows: in memory, or in a store. A member without a comment means what
// it does in monitor.h.
class Monitor::Backend {
 public:
  // What a monitor is made from. None of it ever changes.
  struct Setup {
    Tally blank;  // with the monitor's windows, which stay open for the wait and the lateness
    MonitorOptions options;
    MonitorHooks hooks;
    AlertRules alerts;
    absl::Duration max_ahead;
    RowHalves halves;

    // Fails with kInvalidArgument for options that are out of range or do not go together.
    static absl::StatusOr<Setup> Create(const AnyAccumulator& like, const MonitorOptions& options,
                                        MonitorHooks hooks);

    // Why a row cannot be taken, whatever its time.
    std::optional<Rejection> Check(const AnyRow& row, const SliceView& key) const;
  };

  explicit Backend(Setup made) : setup(std::move(made)) {}
  virtual ~Backend() = default;

  static Monitor Wrap(std::unique_ptr<Backend> backend) { return Monitor(std::move(backend)); }

  virtual AddResult Add(const AnyRow& row, const Place& place) = 0;
  virtual absl::StatusOr<size_t> AddBatch(const Events& events) = 0;
  virtual AddResult Reject(Rejection reason, const Place& place) = 0;
  virtual AddResult AddPrediction(std::string_view id, const AnyRow& prediction,
                                  const Place& place) = 0;
  virtual AddResult AddLabel(std::string_view id, TruthView truth, std::optional<absl::Time> time,
                             LabelMode mode) = 0;

  virtual void AdvanceTo(absl::Time time) = 0;
  virtual void Finish() = 0;
  virtual void CheckForWarnings() = 0;
  virtual absl::Status Flush() = 0;
  virtual std::optional<StoreStatus> store_status() const = 0;

  virtual Tally Current() const = 0;
  virtual std::optional<PeriodRows> CurrentWindow() const = 0;
  virtual Tally Total() const = 0;
  virtual Tally Snapshot() const = 0;
  virtual absl::StatusOr<History> ReadHistory(const HistoryOptions& options) const = 0;
  virtual std::optional<absl::Time> watermark() const = 0;
  virtual std::optional<JoinCounts> join_counts() const = 0;
  virtual std::vector<std::string> JoinIds() const { return {}; }
  virtual absl::StatusOr<View> Look(std::span<const absl::Duration> spans,
                                    absl::Duration delay) const = 0;

  virtual absl::Status SaveCheckpoint(const Bookmark& place, bool in_background) = 0;
  virtual bool CheckpointIsDue() const = 0;
  virtual void AwaitCheckpoint(absl::Duration patience) = 0;

  // Moves the watermark of a tally with time windows, without reading those that close.
  static void AdvanceQuietly(Tally& windows, absl::Time clock);

  const Setup setup;
  Bookmark bookmark;  // it never changes once the monitor is made

 protected:
  using CoverageOf = absl::FunctionRef<std::optional<LabelCoverage>(Period)>;

  // How many rows the events have, or why they do not fit. They need not have times.
  absl::StatusOr<size_t> CountRows(const Events& events) const;
  // Gives Add each row of events that fit and have times, and returns how many it took.
  size_t AddOneByOne(const Events& events);
  // The windows and sums of a tally whose panes stay a step longer than the monitor's windows do.
  absl::StatusOr<View> LookAt(const Tally& rows, std::span<const absl::Duration> spans,
                              absl::Duration delay, CoverageOf coverage_of) const;
};

namespace internal {

// Whether a monitor of such a state adds a row in two halves, as its prediction and its label come.
inline bool TakesHalves(const AnyAccumulator& like) {
  return like.task().estimate == Estimate::kBeside;
}

// As a message shows it.
std::string TruthText(const MonitorOptions::Truth& truth);

void EncodeBookmark(const Bookmark& place, Encoder& out);
Bookmark DecodeBookmark(Decoder& in);

}  // namespace internal
}  // namespace tallymark

#endif  // TALLYMARK_SRC_MONITOR_BACKEND_H_
