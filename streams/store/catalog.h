#ifndef TALLYMARK_STORE_CATALOG_H_
#define TALLYMARK_STORE_CATALOG_H_

// The schema, and each monitor's own row in it. docs/reference/store-schema.md has the tables.

#include <algorithm>
#include <limits>
#include <optional>
#include <string>

#include "store/database.h"
#include "tallymark/internal/window_grid.h"
#include "tallymark/store.h"

namespace tallymark::store {

using internal::Micros;
inline constexpr Micros kHour = 3'600'000'000;
inline constexpr Micros kDay = 24 * kHour;

// What a monitor's name stands for.
struct Definition {
  struct Join {
    std::optional<absl::Duration> wait;
    std::optional<MonitorOptions::Truth> default_label;
  };

  int64_t id = 0;
  Tally blank;  // it has the windows, which never close
  // A batch job says nothing of labels, so this is unknown until a monitor has opened the name.
  std::optional<Join> join = std::nullopt;

  static absl::StatusOr<Definition> Of(const Tally& like, std::optional<Join> join);

  internal::WindowGrid grid() const;
  std::optional<absl::Duration> wait() const { return join ? join->wait : std::nullopt; }
  MonitorOptions options() const;
};

// The part of a monitor's row that writers change.
struct Head {
  static constexpr Micros kUntidy = std::numeric_limits<Micros>::min();
  static constexpr Micros kNever = internal::kEndOfTime - internal::kFirstTime;

  // The number of transactions that have written to the monitor. Each pane has that of its last.
  int64_t version = 0;
  // The version at which rows were last taken out, which a reader cannot see from the panes.
  int64_t rewritten = 0;
  Micros newest = internal::kBeforeAnyTime;  // the time of a row or a prediction
  Micros tidied = kUntidy;                   // the `open_from` for which TidyPanes has done all
  int64_t dropped = 0;
  JoinCounts join = {};
  // As in StoreOptions.
  Micros hourly_after = kNever, daily_after = kNever, drop_after = kNever;

  Micros YoungestAge() const { return std::min({hourly_after, daily_after, drop_after}); }
};

// Makes the tables and the monitor if need be. Returns what the store has, if that fits `wanted`.
absl::StatusOr<Definition> Register(Database& database, const StoreOptions& options,
                                    const Definition& wanted);
absl::StatusOr<Definition> Find(Database& database, const std::string& name);
absl::StatusOr<std::vector<std::string>> Names(Database& database);

// These are for the work of a transaction.
Head ReadHead(Database& database, int64_t monitor);
// Waits for the monitor's other writers, and keeps them waiting until the transaction ends. The
// result has the version of this transaction.
Head LockHead(Database& database, int64_t monitor);
void WriteHead(Database& database, int64_t monitor, const Head& head);

}  // namespace tallymark::store

#endif  // TALLYMARK_STORE_CATALOG_H_
