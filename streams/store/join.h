#ifndef TALLYMARK_STORE_JOIN_H_
#define TALLYMARK_STORE_JOIN_H_

// The label join in a store. A prediction and a label pair up if their times are within the wait of
// each other. An id is kept for the wait after its time or its arrival, whichever is later, so that
// a backfill may bring old halves in any order.

#include <functional>
#include <span>
#include <string>

#include "monitor_backend.h"
#include "store/panes.h"

namespace tallymark::store {

// PostgreSQL cannot index much longer ones.
inline constexpr size_t kLongestId = 1000;

// A prediction or a label, on its way to the store.
struct Half {
  enum Kind { kPrediction, kLabel, kCorrection };

  static Half Prediction(std::string_view id, Micros time, const AnyRow& prediction,
                         const SliceView& key);
  static Half Label(std::string_view id, Micros time, TruthView truth, LabelMode mode);

  Kind kind;
  Micros time;
  std::string id;
  std::string values;  // encoded
};

// What the join works on, within a transaction that has locked the head.
struct JoinScope {
  Database& database;
  const Definition& monitor;
  Head& head;
  PaneChanges& changes;
  Micros now;
  Micros lateness;  // how much longer than the wait an id is kept
  // If it is set, each correction is made by itself. It moves `changes` into the panes, and returns
  // whether they took them.
  std::function<bool()> apply_now = nullptr;
};

void JoinHalves(const JoinScope& scope, std::span<const Half> halves);
// Settles some of the ids whose time is up.
void ExpireHalves(const JoinScope& scope);
// Whether there are any such ids. It needs no lock.
bool AnyHalfIsDue(Database& database, const Definition& monitor, Micros now);

}  // namespace tallymark::store

#endif  // TALLYMARK_STORE_JOIN_H_
