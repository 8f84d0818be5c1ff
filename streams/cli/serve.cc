#include "absl/time/clock.h"
#include "cli/commands.h"
#include "cli/fleet.h"
#include "cli/server.h"
#include "tallymark/live_page.h"
#include "tallymark/prometheus.h"

namespace tallymark::cli {

absl::Status RunServe(Arguments arguments) {
  TALLYMARK_ASSIGN_OR_RETURN(options, BlamingUsage(MonitorOptions::From(arguments.options)));
  Fleet fleet(arguments.files.front(), options.alerts);
  TALLYMARK_RETURN_IF_ERROR(BlamingUsage(fleet.Start()));
  const LiveMonitors monitors = {.names = std::bind_front(&Fleet::Refresh, &fleet),
                                 .find = std::bind_front(&Fleet::Find, &fleet),
                                 .alerts = std::bind_front(&Fleet::Alerts, &fleet)};
  const auto page = [&](const Server::Fields& query) {
    LivePage made = RenderLivePage(monitors, query);
    return Server::Reply{std::move(made.html), "text/html; charset=utf-8", made.http_status,
                         LivePageHeaders()};
  };
  const auto metrics = [&](const Server::Fields& /*query*/) {
    absl::StatusOr<std::string> text = fleet.Metrics();
    if (text.ok()) return Server::Reply{*std::move(text), kPrometheusContentType};
    return Server::Reply{text::Cat(text::Message(text.status()), "\n"), "text/plain; charset=utf-8",
                         503};
  };
  StopOnSignals();
  TALLYMARK_ASSIGN_OR_RETURN(server,
                             Server::Start(*arguments.listen, {{"/", page}, {"/metrics", metrics}},
                                           Server::Hosts::kGuarded));
  // Rules must reach a new monitor even if nobody looks.
  for (absl::Time due = absl::Now(); !StopIsRequested(); absl::SleepFor(absl::Milliseconds(50))) {
    if (options.alerts.empty() || absl::Now() < due) continue;
    fleet.Refresh().IgnoreError();  // each monitor warns of a store that is down
    due = absl::Now() + absl::Seconds(2);
  }
  server.reset();
  return fleet.has_alerted() ? AlertFired() : absl::OkStatus();
}

}  // namespace tallymark::cli
