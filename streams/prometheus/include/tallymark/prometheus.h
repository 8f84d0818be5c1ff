#ifndef TALLYMARK_PROMETHEUS_H_
#define TALLYMARK_PROMETHEUS_H_

// Metrics for Prometheus; docs/monitor/prometheus.md lists the families. Link
// tallymark::prometheus.

#include <prometheus/collectable.h>
#include <prometheus/metric_family.h>

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/time/clock.h"
#include "tallymark/breakdown.h"
#include "tallymark/label_join.h"
#include "tallymark/monitor.h"
#include "tallymark/recorder.h"
#include "tallymark/report.h"
#include "tallymark/times.h"
#include "tallymark/windowed.h"

namespace tallymark {

inline constexpr const char* kPrometheusContentType = "text/plain; version=0.0.4; charset=utf-8";

// Labels that every series has, such as monitor="ctr".
using ConstantLabels = std::map<std::string, std::string>;

// All that one scrape shows, as plain values.
struct Exposition {
  // Gauges, by the value of their `window` label.
  std::vector<std::pair<std::string, Breakdown<Report>>> windows;
  // Counters, over all rows since the start.
  Breakdown<Sums> sums;
  std::optional<JoinCounts> join = std::nullopt;
  std::map<std::string, LabelCoverage> labels = {};  // by the value of the `window` label
  std::optional<absl::Duration> newest_row_age = std::nullopt;
  std::optional<StoreStatus> store = std::nullopt;

  static Exposition Of(Monitor::View view, absl::Time now = absl::Now());

  // Each of these takes an accumulator, or a Sliced of them.
  template <class State>
  void AddWindow(std::string label, const State& state) {
    windows.emplace_back(std::move(label), ReportBySlice(state));
  }
  template <class State>
  void AddWindow(const Window<State>& window) {
    AddWindow(DurationText(window.end - window.start), window.state);
  }
  template <class State>
  void SetTotal(const State& state) {
    sums = BreakDown(state, [](const auto& accumulator) { return accumulator.ComputeSums(); });
  }

  // Any text is safe as the prefix, or as the name or value of a label or of a slice's key.
  std::vector<prometheus::MetricFamily> Families(std::string_view prefix = "tallymark",
                                                 const ConstantLabels& constant = {}) const;
};

// Prometheus takes the first sample of a series as its starting point, so rate() misses all that a
// counter has when it first appears. This shows a slice that is new since the last scrape with
// counters of zero, and its rows follow with the next one. Thread-safe.
class CounterStarts {
 public:
  // Give it the sums of each scrape. Those of the first stay as they are.
  void Apply(Breakdown<Sums>& sums);

 private:
  std::mutex mutex_;
  // The slices of the last scrape, where the overflow has a key without values.
  std::optional<absl::flat_hash_set<SliceKey, SliceKey::Hash, SliceKey::Equal>> shown_;
};

// The text format, for a service that has its own HTTP server. Families of one name are merged, so
// the families of several collectors can be put end to end.
std::string PrometheusText(const std::vector<prometheus::MetricFamily>& families);

struct CollectorOptions {
  // The spans to show, such as 5 minutes and an hour; unless set, the window.
  std::set<absl::Duration> spans = {};
  // Shows the spans that ended this long ago, at most the windows' lateness. If
  // labels take long, the newest spans are empty: set it to the join's wait.
  absl::Duration delay = absl::ZeroDuration();
  // If set, each scrape advances this join and shows its counts.
  LabelJoin* join = nullptr;
  // Each scrape advances the windows to this time, so that they close while no rows come. For a
  // Monitor that replays old rows, set it to null.
  std::function<absl::Time()> clock = absl::Now;
  // Starts each family's name. Collectors on one page need different prefixes, or, for
  // PrometheusText, different `labels`.
  std::string prefix = "tallymark";
  // How long a scrape waits for a Monitor's checkpoint to have the rows that it shows. Its counters
  // then do not fall after a crash, which Prometheus would take for a reset to zero.
  absl::Duration await_checkpoint = absl::ZeroDuration();
  ConstantLabels labels = {};
  // Set it if several processes of one store answer for one target, as the workers of a server do.
  // A new slice then skips the zeros of CounterStarts, since a second worker's would be a reset.
  bool shares_target = false;
};

// Shows the windows of a Monitor or of a Recorder, for a prometheus::Exposer or PrometheusText.
// Thread-safe. What it shows must outlive it, and nothing may Drain a recorder, which would reset
// the counters.
class PrometheusCollector final : public prometheus::Collectable {
 public:
  // Beside the spans, it shows the window that closed last, and the monitor's own label join.
  // Fails if a span cannot be read from the monitor's panes.
  static absl::StatusOr<std::shared_ptr<PrometheusCollector>> Create(Monitor& monitor,
                                                                     CollectorOptions options = {});

  // Fails if a span cannot be read from the recorder's panes.
  template <class State>
  static absl::StatusOr<std::shared_ptr<PrometheusCollector>> Create(
      Recorder<Windowed<State>>& recorder, CollectorOptions options = {}) {
    const Windowed<State> empty =
        recorder.Visit([](const Windowed<State>& windowed) { return windowed.Empty(); });
    if (options.spans.empty()) options.spans = {empty.options().window};
    for (const absl::Duration span : options.spans)
      TALLYMARK_RETURN_IF_ERROR(empty.Current(span, options.delay).status());
    const auto starts = std::make_shared<CounterStarts>();
    return std::make_shared<PrometheusCollector>([&recorder, options, starts] {
      Exposition exposition;
      const absl::Time now = options.clock();
      if (options.join != nullptr) {
        options.join->AdvanceTo(now);
        exposition.join = options.join->counts();
      }
      recorder.Visit([&](Windowed<State>& windowed) {
        windowed.AdvanceTo(now);
        for (const absl::Duration span : options.spans)
          exposition.AddWindow(*windowed.Current(span, options.delay));
        exposition.sums = windowed.TotalSums();
      });
      starts->Apply(exposition.sums);
      return exposition.Families(options.prefix, options.labels);
    });
  }

  explicit PrometheusCollector(std::function<std::vector<prometheus::MetricFamily>()> collect)
      : collect_(std::move(collect)) {}

  std::vector<prometheus::MetricFamily> Collect() const override { return collect_(); }

 private:
  std::function<std::vector<prometheus::MetricFamily>()> collect_;
};

}  // namespace tallymark

#endif  // TALLYMARK_PROMETHEUS_H_
