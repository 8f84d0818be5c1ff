// Making a monitor, passing on what its hooks get, and closing it.

#include <nanobind/stl/variant.h>

#include "python/shared_monitor.h"

namespace tallymark::python {
namespace {

MonitorHooks HooksInto(const std::shared_ptr<Inbox>& inbox, bool wants_windows) {
  const auto put = [inbox](const auto& notice) { inbox->Put(notice); };
  MonitorHooks hooks = {.on_alert = put, .on_warning = put, .hints = {.has_time_format = false}};
  if (wants_windows) hooks.on_window = put;
  return hooks;
}

SharedMonitor CreateMonitor(SharedState& like, const nb::dict& given,
                            const std::optional<MonitorOptions::Truth>& default_label,
                            bool wants_windows, const std::vector<std::string>& score_order,
                            const Hints& hints) {
  NamedOptions named = OptionsFrom(given);
  const NamedOptions of_store = TakeOptions(named, StoreOptions::Declared());
  MonitorOptions options = Require(MonitorOptions::From(named));
  if (default_label) options.SetDefaultTruth(*default_label);
  SharedMonitor made;
  if (!of_store.empty()) made.store = Require(StoreOptions::From(of_store));
  // The two together serve a source that has a bookmark, which Python does not offer.
  if (made.store && options.checkpoint)
    throw std::invalid_argument("store= already keeps the rows, so leave out checkpoint=");
  if (!score_order.empty()) made.order.emplace(score_order);
  MonitorHooks hooks = HooksInto(made.inbox, wants_windows);
  hooks.hints = HintsOf(hints);
  const AnyAccumulator accumulator = like.Copy().like();
  const ReleasedGil unlocked;
  made.monitor = std::make_shared<Monitor>(
      RequireStore(made.store ? OpenMonitor(accumulator, options, *made.store, std::move(hooks))
                              : Monitor::Create(accumulator, options, std::move(hooks))));
  return made;
}

SharedMonitor CreateReader(const std::string& url, const std::string& name,
                           const std::vector<std::string>& alerts, bool wants_windows) {
  SharedMonitor made = {.monitor = nullptr, .store = StoreOptions{url, name}, .takes_rows = false};
  const ReleasedGil unlocked;
  made.monitor = std::make_shared<Monitor>(
      RequireStore(ReadMonitor(url, name, alerts, HooksInto(made.inbox, wants_windows))));
  return made;
}

// An alert becomes a tuple of its fields, a window a Result, and a warning a text.
nb::object NoticeOf(const Inbox::Notice& notice) {
  if (const auto* warning = std::get_if<std::string>(&notice))
    return ToPython(Respell(*warning, KeywordFor));
  if (const auto* report = std::get_if<WindowReport>(&notice))
    return nb::cast(Result{.whole = report->window, .join = report->join});
  const auto& alert = std::get<Alert>(notice);
  return nb::make_tuple(ToPython(alert.message), ToPython(alert.rule), alert.metric, alert.value,
                        alert.baseline, alert.rows, alert.scope, ToPython(alert.key),
                        ToPython(alert.period));
}

void FlushRows(Monitor& monitor) {
  absl::Status status = monitor.options().checkpoint ? monitor.SaveCheckpoint() : absl::OkStatus();
  if (status.ok()) status = monitor.Flush();
  if (!status.ok()) RequireStore(absl::UnavailableError(status.message()));
}

void CloseMonitor(SharedMonitor& self) {
  if (!self.monitor || (!self.store && !self.monitor->options().checkpoint)) return;
  std::shared_ptr<Monitor> last = std::move(self.monitor);
  const ReleasedGil unlocked;
  last.reset();
}

// What a monitor needs now and then. A store has a thread of its own for the windows.
void Tend(SharedMonitor& self) {
  if (!self.monitor) return;
  self.Use([advances = self.is_live && !self.store](Monitor& monitor) {
    if (advances) monitor.Advance();
    if (monitor.options().checkpoint && monitor.CheckpointIsDue())
      Require(monitor.SaveCheckpoint());
  });
}

}  // namespace

void DefineMonitor(nb::module_& module) {
  const nb::exception<StoreError> store_error(module, "StoreError", PyExc_OSError);
  module.def("monitor_options", [] { return Declarations(MonitorOptions::Declared()); });
  module.def("store_options", [] { return Declarations(StoreOptions::Declared()); });
  module.def("create_monitor", CreateMonitor);
  module.def("read_monitor", CreateReader);
  module.def("monitor_names", [](const std::string& url) {
    const ReleasedGil unlocked;
    return RequireStore(MonitorNames(url));
  });
  module.def("add_to_store", [](SharedState& state, const nb::dict& options,
                                const std::optional<std::string>& source) {
    const StoreOptions store = Require(StoreOptions::From(OptionsFrom(options)));
    const Tally rows = state.Copy();
    const ReleasedGil unlocked;
    RequireStore(AddToStore(rows, store, source));
  });

  nb::class_<SharedMonitor> monitor(module, "Monitor");
  monitor.def_rw("takes_rows", &SharedMonitor::takes_rows);
  monitor.def_rw("is_live", &SharedMonitor::is_live);
  monitor.def("location", [](const SharedMonitor& self) -> nb::object {
    if (!self.store) return nb::none();
    return nb::make_tuple(ToPython(RedactedUrl(self.store->url)), ToPython(self.store->name));
  });
  monitor.def("notices", [](SharedMonitor& self) { return Each(self.inbox->Take(), NoticeOf); });
  monitor.def("advance_to", [](SharedMonitor& self, int64_t time) {
    self.Use([&](Monitor& each) { each.AdvanceTo(absl::FromUnixMicros(time)); });
  });
  monitor.def("finish", [](SharedMonitor& self) { self.Use(std::mem_fn(&Monitor::Finish)); });
  monitor.def("check_for_warnings",
              [](SharedMonitor& self) { self.Use(std::mem_fn(&Monitor::CheckForWarnings)); });
  monitor.def("flush", [](SharedMonitor& self) {
    if (self.monitor) self.Use(FlushRows);
  });
  monitor.def("tend", Tend);
  monitor.def("close", CloseMonitor);
  DefineMonitorAdding(monitor);
  DefineMonitorReading(module, monitor);
}

}  // namespace tallymark::python
