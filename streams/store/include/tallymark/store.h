#ifndef TALLYMARK_STORE_H_
#define TALLYMARK_STORE_H_

// Keeps monitors in SQLite or PostgreSQL, so that many processes make one exact result. Link
// tallymark::store; docs/monitor/store.md is the guide.
//
//   absl::StatusOr<Monitor> monitor = OpenMonitor(Binary(), {.window = absl::Hours(1)},
//                                                 {.url = "sqlite:///quality.db", .name = "ctr"});
//
// A URL is sqlite:///relative.db, sqlite:////absolute.db, sqlite:// for a database in memory, or
// postgresql://user:password@host/database. No message ever has the password. A bad URL or option
// fails with kInvalidArgument, a database that cannot be used with kUnavailable, an unknown name
// with kNotFound, and options other than the name's with kFailedPrecondition.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tallymark/history.h"
#include "tallymark/monitor.h"

namespace tallymark {

struct StoreOptions {
  std::string url;   // its name among named options is "store"
  std::string name;  // of the monitor, since a store holds any number of them

  // The most rows, predictions and labels that a process holds while the store takes none. Further
  // ones are counted as dropped. The default is a million.
  std::optional<uint64_t> max_held = std::nullopt;

  // How long after their windows have closed panes merge into hours (8 days unless set), merge into
  // UTC days, and are deleted (never unless set). An infinite one is never. The store keeps the
  // values that it was last given.
  std::optional<absl::Duration> hourly_after = std::nullopt;
  std::optional<absl::Duration> daily_after = std::nullopt;
  std::optional<absl::Duration> drop_after = std::nullopt;

  // The declarations of these options, and the options from their values by name. From fails unless
  // "store" and "name" are both there.
  static OptionList Declared();
  static absl::StatusOr<StoreOptions> From(const NamedOptions& options);
};

// A monitor whose rows go to a store, which is made if need be. It differs from one in memory so:
//
// - No call that adds waits for the database. A thread sends what is new about once a second, and
//   runs the hooks. Of the processes that have the same alert rules, one gets each alert, unless it
//   has on_window, and so reports every window and alert itself.
// - Its readers see the rows of every writer, after sending those of this process. While the store
//   cannot be reached, they give what they last read, and store_status() says why.
// - No row is late, and `lateness` only puts off the moment when a window is reported.
// - A label meets its prediction in the store, for any task.
// - After fork, the child starts with no rows of its own, and connects anew.
// - With `checkpoint`, rows are sent only when one is taken, in one transaction with the bookmark.
//   Flush then sends no others.
absl::StatusOr<Monitor> OpenMonitor(const AnyAccumulator& like, const MonitorOptions& options,
                                    const StoreOptions& store, MonitorHooks hooks = {});
// A monitor that the store already has, with the options that it has there. It writes nothing, so
// it drops any row that it is given, and reports the windows that close from now on to its own
// hooks.
absl::StatusOr<Monitor> ReadMonitor(const std::string& url, const std::string& name,
                                    const std::vector<std::string>& alerts = {},
                                    MonitorHooks hooks = {});

// The names of a store's monitors, in order.
absl::StatusOr<std::vector<std::string>> MonitorNames(const std::string& url);

// Adds the rows of a batch job, which are a tally with time windows, in one transaction. With a
// source, they replace the rows that were last given with that source. A tally without rows and
// without a source only checks that the store would take its like.
absl::Status AddToStore(const Tally& rows, const StoreOptions& store,
                        const std::optional<std::string>& source = std::nullopt);

// Whether the text is meant as a store's URL, and not as a path.
bool IsStoreUrl(std::string_view text);
// The URL without its password.
std::string RedactedUrl(std::string_view url);

}  // namespace tallymark

#endif  // TALLYMARK_STORE_H_
