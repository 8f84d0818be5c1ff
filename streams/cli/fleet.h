#ifndef TALLYMARK_CLI_FLEET_H_
#define TALLYMARK_CLI_FLEET_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "tallymark/monitor.h"

namespace tallymark::cli {

// A reader for each monitor of a store, with the alert rules that fit it. Thread-safe.
class Fleet {
 public:
  Fleet(std::string url, std::vector<std::string> rules)
      : url_(std::move(url)), rules_(std::move(rules)) {}

  // Opens the monitors that the store has. Fails with kInvalidArgument if a rule fits none of them.
  absl::Status Start();
  // Lists the store's monitors, and opens those that are new.
  absl::StatusOr<std::vector<std::string>> Refresh();

  absl::StatusOr<std::shared_ptr<const Monitor>> Find(const std::string& name);
  // The messages of a monitor's latest alerts, the newest first.
  std::vector<std::string> Alerts(const std::string& name);
  // The text for Prometheus. While the store is down, it says so for the monitors that it knows.
  absl::StatusOr<std::string> Metrics();
  bool has_alerted() const { return has_alerted_; }

 private:
  struct Member;

  absl::StatusOr<std::shared_ptr<Member>> Open(const std::string& name);
  std::shared_ptr<Member> Known(const std::string& name);

  const std::string url_;
  const std::vector<std::string> rules_;
  std::atomic<bool> has_alerted_ = false;

  std::mutex opening_mutex_;  // held for a whole refresh, and guards these
  std::set<std::string> fitting_rules_;
  std::map<std::string, std::string> misfits_;  // why a rule does not fit some monitor
  bool is_started_ = false;

  std::mutex mutex_;
  std::map<std::string, absl::StatusOr<std::shared_ptr<Member>>> members_;
};

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_FLEET_H_
