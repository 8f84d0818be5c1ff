#include "cli/fleet.h"

#include <algorithm>

#include "cli/console.h"
#include "tallymark/prometheus.h"
#include "tallymark/store.h"

namespace tallymark::cli {

using text::Cat;

struct Fleet::Member {
  void Remember(const Alert& alert) {
    constexpr size_t kMostAlerts = 5;
    const std::lock_guard lock(mutex);
    alerts.insert(alerts.begin(), alert.message);
    alerts.resize(std::min(alerts.size(), kMostAlerts));
  }

  std::mutex mutex;
  std::vector<std::string> alerts;
  std::optional<Monitor> monitor;  // its hooks use the members above
  std::shared_ptr<PrometheusCollector> collector;
};

absl::StatusOr<std::shared_ptr<Fleet::Member>> Fleet::Open(const std::string& name) {
  const std::string place = Cat("monitor ", text::Quoted(name), ": ");
  std::vector<std::string> rules;
  for (const std::string& rule : rules_) {
    const absl::Status fit = ReadMonitor(url_, name, {rule}).status();
    if (absl::IsUnavailable(fit)) return fit;
    if (fit.ok()) {
      rules.push_back(rule);
      fitting_rules_.insert(rule);
    } else if (!fitting_rules_.contains(rule)) {
      misfits_.try_emplace(rule, Cat(place, text::Message(fit)));
      if (is_started_) Warn(Cat("no monitor so far fits an --alert; ", place, text::Message(fit)));
    }
  }
  auto member = std::make_shared<Member>();
  const MonitorHooks hooks = {
      .on_alert =
          [this, place, to = member.get()](const Alert& alert) {
            to->Remember(alert);
            has_alerted_ = true;
            Say(Cat("alert: ", place, alert.message));
          },
      .on_warning = [place](const std::string& warning) { Warn(place + warning); }};
  TALLYMARK_ASSIGN_OR_RETURN(monitor, ReadMonitor(url_, name, rules, hooks));
  member->monitor.emplace(std::move(monitor));
  TALLYMARK_ASSIGN_OR_RETURN(
      collector, PrometheusCollector::Create(*member->monitor, {.labels = {{"monitor", name}}}));
  member->collector = collector;
  return member;
}

absl::StatusOr<std::vector<std::string>> Fleet::Refresh() {
  TALLYMARK_ASSIGN_OR_RETURN(names, MonitorNames(url_));
  const std::lock_guard opening(opening_mutex_);
  for (const std::string& name : names) {
    if (Known(name) != nullptr) continue;
    absl::StatusOr<std::shared_ptr<Member>> member = Open(name);
    if (absl::IsUnavailable(member.status())) return member.status();
    const std::lock_guard lock(mutex_);
    if (!member.ok() && !members_.contains(name))
      Warn(Cat("cannot show the monitor ", text::Quoted(name), ": ",
               text::Message(member.status())));
    members_[name] = std::move(member);
  }
  return std::move(names);
}

absl::Status Fleet::Start() {
  TALLYMARK_ASSIGN_OR_RETURN(names, Refresh());
  const std::lock_guard opening(opening_mutex_);
  is_started_ = true;
  if (names.empty() && !rules_.empty())
    Warn("the store has no monitor yet, so the --alert rules cannot be checked until it has");
  for (const auto& [rule, why] : misfits_) {
    if (!fitting_rules_.contains(rule))
      return absl::InvalidArgumentError(Cat("no monitor of the store fits an --alert; ", why));
  }
  return absl::OkStatus();
}

std::shared_ptr<Fleet::Member> Fleet::Known(const std::string& name) {
  const std::lock_guard lock(mutex_);
  const auto found = members_.find(name);
  return found != members_.end() ? found->second.value_or(nullptr) : nullptr;
}

absl::StatusOr<std::shared_ptr<const Monitor>> Fleet::Find(const std::string& name) {
  const std::lock_guard lock(mutex_);
  TALLYMARK_ASSIGN_OR_RETURN(member, members_[name]);
  return std::shared_ptr<const Monitor>(member, &*member->monitor);
}

std::vector<std::string> Fleet::Alerts(const std::string& name) {
  const std::shared_ptr<Member> member = Known(name);
  if (member == nullptr) return {};
  const std::lock_guard lock(member->mutex);
  return member->alerts;
}

absl::StatusOr<std::string> Fleet::Metrics() {
  const absl::Status listed = Refresh().status();
  std::unique_lock lock(mutex_);
  const auto members = members_;
  lock.unlock();
  if (!listed.ok() && members.empty()) return listed;
  std::vector<prometheus::MetricFamily> families;
  for (const auto& [name, member] : members) {
    if (member.ok())
      std::ranges::move((*member)->collector->Collect(), std::back_inserter(families));
  }
  return PrometheusText(families);
}

}  // namespace tallymark::cli
