// What is read from a monitor: its windows, its history and its families for Prometheus.

#include <nanobind/stl/map.h>

#include "python/shared_monitor.h"
#include "tallymark/prometheus.h"
#include "tallymark/render.h"

namespace tallymark::python {
namespace {

// A monitor gives what it last read while its store is down. This follows each read.
void RequireFresh(const Monitor& monitor) {
  const std::optional<StoreStatus> status = monitor.store_status();
  if (status && !status->error.ok()) RequireStore(absl::UnavailableError(status->error.message()));
}

template <class Read>
auto ReadFresh(SharedMonitor& self, Read read) {
  return self.Use([&, advances = self.is_live](Monitor& monitor) {
    if (advances) monitor.Advance();
    auto found = read(monitor);
    RequireFresh(monitor);
    return found;
  });
}

nb::tuple WindowOf(const std::optional<Period>& period, Tally state,
                   const std::optional<LabelCoverage>& labels) {
  return nb::make_tuple(ToPython(period), SharedState(std::move(state)),
                        labels ? nb::object(nb::make_tuple(labels->predictions, labels->labeled,
                                                           labels->share(), labels->provisional))
                               : nb::none());
}

Tally BlankOf(const Monitor& monitor) {
  const MonitorOptions& options = monitor.options();
  return Require(Tally::Create(monitor.like(), {options.by, options.max_slices, options.window,
                                                options.step, std::nullopt, options.last}));
}

nb::tuple CurrentOf(SharedMonitor& self) {
  auto [window, is_timed] = ReadFresh(self, [](const Monitor& monitor) {
    if (monitor.options().last) return std::pair(PeriodRows{{}, monitor.Current()}, false);
    if (std::optional<PeriodRows> rows = monitor.CurrentWindow())
      return std::pair(*std::move(rows), true);
    // The monitor's own watermark stays, so that old rows may yet come.
    Tally blank = BlankOf(monitor);
    blank.AdvanceTo(absl::Now(), [](const auto& /*closed*/) {});
    Window<Tally> present = blank.Current().value();
    PeriodRows rows = {{present.start, present.end}, std::move(present.state)};
    if (monitor.options().wait) rows.labels = {.provisional = true};
    return std::pair(std::move(rows), true);
  });
  return WindowOf(is_timed ? std::optional(window.period) : std::nullopt, std::move(window.state),
                  window.labels);
}

using MaybeText = std::optional<std::string>;
// The fields of HistoryOptions.
using Span =
    std::tuple<MaybeText, MaybeText, MaybeText, MaybeText, std::optional<std::vector<std::string>>>;

std::string HistoryKeyword(std::string_view option) {
  return KeywordFor(option == "from" ? "start" : option == "to" ? "end" : option);
}

HistoryOptions OptionsOf(const Span& span, std::optional<absl::Duration> usual_window) {
  const auto& [from, to, window, tz, by] = span;
  return {from, to, window || !usual_window ? window : DurationText(*usual_window), tz, by};
}

// The whole span, its windows, and the history itself.
nb::tuple HistoryOf(History history) {
  nb::list windows;
  if (history.windows) {
    for (const PeriodRows& each : *history.windows)
      windows.append(WindowOf(each.period, each.state, each.labels));
  }
  const nb::tuple whole = WindowOf(std::nullopt, history.total, history.labels);
  return nb::make_tuple(whole, windows, std::move(history));
}

// A history never changes, so its readers need no lock.
void DefineHistory(nb::module_& module) {
  nb::class_<History> history(module, "History");
  history.def("compute", [](const History& self) {
    const WithoutGil unlocked;
    return self.Compute();
  });
  history.def("span", [](const History& self) {
    const auto end = [](absl::Time time) {
      const bool is_open = time == absl::InfinitePast() || time == absl::InfiniteFuture();
      return is_open ? std::nullopt : std::optional(absl::ToUnixMicros(time));
    };
    return nb::make_tuple(end(self.span.start), end(self.span.end));
  });
  history.def("state", [](const History& self) { return SharedState(self.State()); });
  history.def("to_html", [](const History& self, const nb::dict& options) {
    PageOptions page = Require(PageOptions::From(OptionsFrom(options)));
    page.spelling = KeywordFor;
    const WithoutGil unlocked;
    return Require(RenderPage(self, page));
  });
}

// Only its own monitor may run it.
struct Scraper {
  std::shared_ptr<PrometheusCollector> collector;
};

absl::Duration DurationOf(const std::string& name, std::string_view given) {
  const std::optional<absl::Duration> duration = ReadDuration(given);
  if (duration) return *duration;
  throw std::invalid_argument(
      text::Cat(name, "= must be a duration, such as 5m or 1h, but is ", text::Quoted(given)));
}

Scraper ScraperOf(SharedMonitor& self, const std::string& prefix, const ConstantLabels& labels,
                  const std::vector<std::string>& spans, std::string_view delay) {
  CollectorOptions options = {.delay = DurationOf("delay", delay),
                              .clock = nullptr,
                              .prefix = prefix,
                              .labels = labels,
                              .shares_target = self.store.has_value()};
  for (const std::string& span : spans) options.spans.insert(DurationOf("spans", span));
  if (!self.monitor) throw std::invalid_argument("the monitor is closed");
  return {self.Use([&](Monitor& monitor) {
    return RequireStore(PrometheusCollector::Create(monitor, options));
  })};
}

// Each family's name, help and type, and the labels and value of each of its series.
nb::tuple Scrape(SharedMonitor& self, const Scraper& scraper) {
  if (!self.monitor) return nb::tuple();
  // A monitor in memory that replays old rows must keep its watermark, or the rest would be late.
  const auto families = self.Use([&, advances = self.is_live || self.store](Monitor& monitor) {
    if (advances) monitor.Advance();
    return scraper.collector->Collect();
  });
  return Each(families, [](const prometheus::MetricFamily& family) {
    const bool is_counter = family.type == prometheus::MetricType::Counter;
    const nb::tuple series = Each(family.metric, [&](const prometheus::ClientMetric& metric) {
      nb::dict labels;
      for (const auto& [name, value] : metric.label) labels[ToPython(name)] = ToPython(value);
      return nb::make_tuple(labels, is_counter ? metric.counter.value : metric.gauge.value);
    });
    return nb::make_tuple(family.name, family.help, is_counter ? "counter" : "gauge", series);
  });
}

}  // namespace

void DefineMonitorReading(nb::module_& module, nb::class_<SharedMonitor>& monitor) {
  DefineHistory(module);
  monitor.def("blank", [](SharedMonitor& self) { return SharedState(self.Use(BlankOf)); });
  monitor.def("current", CurrentOf);
  monitor.def("total", [](SharedMonitor& self) {
    return SharedState(ReadFresh(self, std::mem_fn(&Monitor::Total)));
  });
  monitor.def("join_counts", [](SharedMonitor& self) {
    const std::optional<JoinCounts> counts = ReadFresh(self, std::mem_fn(&Monitor::join_counts));
    return counts ? ToPython(*counts) : nb::none();
  });
  monitor.def("store_status", [](SharedMonitor& self) -> nb::object {
    if (!self.store || !self.monitor) return nb::none();
    const StoreStatus status = self.Use(std::mem_fn(&Monitor::store_status)).value();
    const std::string error = Respell(text::Message(status.error), KeywordFor);
    return nb::make_tuple(status.error.ok() ? nb::none() : ToPython(error), status.held,
                          status.dropped);
  });
  monitor.def("history", [](SharedMonitor& self, const Span& span) {
    return HistoryOf(ReadFresh(self, [&](const Monitor& each) {
      return RequireStore(each.ReadHistory(OptionsOf(span, each.options().window)), HistoryKeyword);
    }));
  });
  module.def("roll_up", [](SharedState& state, const Span& span) {
    return HistoryOf(state.Read([&](const Tally& tally) {
      return Require(RollUp(tally, OptionsOf(span, tally.options().window)), HistoryKeyword);
    }));
  });

  const nb::class_<Scraper> scraper(module, "Scraper");
  monitor.def("scraper", ScraperOf);
  monitor.def("scrape", Scrape);
}

}  // namespace tallymark::python
