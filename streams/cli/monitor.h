#ifndef TALLYMARK_CLI_MONITOR_H_
#define TALLYMARK_CLI_MONITOR_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "cli/flags.h"
#include "cli/input.h"
#include "cli/update.h"
#include "dynamic/tally.h"

namespace tallymark::cli {

// The windows of watch, of one kind or the other. Thread-compatible.
class Monitor {
 public:
  // Gets each window when it is due.
  using Emit = std::function<void(Update)>;

  // What /metrics shows, copied out so that the slow part needs no lock.
  struct View {
    std::vector<std::pair<std::string, AnyState>> windows;  // by name
    AnyState total;
    std::optional<JoinCounts> join = std::nullopt;
  };

  virtual ~Monitor() = default;

  // Adds a row, or counts its fault. Returns the fault if the row is left out.
  virtual std::optional<readers::Fault> Take(const readers::Row& row,
                                             const std::optional<readers::Fault>& fault) = 0;

  // Emits what is left at the end of input.
  virtual void Finish() = 0;

  virtual View Look() const = 0;
  virtual std::optional<JoinCounts> join_counts() const { return std::nullopt; }

  // What merges with other watchers'.
  virtual Tally State() const = 0;

  // All else that a checkpoint must keep.
  virtual void EncodeRest(Encoder& out) const = 0;

  // Takes over from a monitor with the same options. Call it before any row.
  virtual absl::Status Restore(std::string_view state, Decoder& rest) = 0;
};

// These fail with a UsageError.
absl::StatusOr<std::unique_ptr<Monitor>> MakeTimeMonitor(const WatchFlags& flags,
                                                         const Input& input, Monitor::Emit emit);
absl::StatusOr<std::unique_ptr<Monitor>> MakeCountMonitor(const WatchFlags& flags,
                                                          const Input& input, Monitor::Emit emit);

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_MONITOR_H_
