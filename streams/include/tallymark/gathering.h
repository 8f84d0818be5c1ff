#ifndef TALLYMARK_GATHERING_H_
#define TALLYMARK_GATHERING_H_

// Adds items with query ids to a Tally or a Monitor, each query as one row. queries.h has the rules
// for the items of one query. This header sees to it that a query which comes in pieces is gathered
// or refused, and never scored as two.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "tallymark/monitor.h"
#include "tallymark/queries.h"
#include "tallymark/tally.h"

namespace tallymark {

// Remembers which queries have been added, in about 30 bytes each.
class QueryMemory {
 public:
  // It keeps this many of the latest ones.
  explicit QueryMemory(size_t capacity = SIZE_MAX) : capacity_(capacity) {}

  bool Has(uint64_t fingerprint) const { return known_.contains(fingerprint); }
  void Remember(uint64_t fingerprint);

  // Rejects the queries that it has as malformed. If there is any, it fails with kAlreadyExists,
  // and names the first.
  absl::Status RejectKnown(Queries& queries) const;
  void Remember(const Queries& queries);

  void Encode(Encoder& out) const;
  void Decode(Decoder& in);

 private:
  size_t capacity_;
  absl::flat_hash_set<uint64_t> known_;
  std::deque<uint64_t> in_order_;
};

// Where a query belongs. The place refers to the queries, and `key` is only room to work in.
Place PlaceOf(const Queries& queries, size_t query, std::vector<std::string_view>& key);

// Adds each query as a row, or counts its fault, and returns how many were accepted. They fail as
// AddBatch does.
absl::StatusOr<size_t> AddQueries(Tally& tally, const Queries& queries);
absl::StatusOr<size_t> AddQueries(Monitor& monitor, const Queries& queries);

// The same for items, which must be all that their queries have. If those of a query disagree, they
// fail with kInvalidArgument, and add nothing.
//
//   AddQueries(tally, {.queries = QueryIds(ids), .columns = {relevance, scores}, .keys =
//   {regions}});
absl::StatusOr<size_t> AddQueries(Tally& tally, const Items& items);
absl::StatusOr<size_t> AddQueries(Monitor& monitor, const Items& items);

// The most items of one query that are sure to be held while it comes in pieces.
inline constexpr size_t kMaxQueryItems = 1'000'000;

// Keeps items, in columns, until their queries are known to be whole.
class ItemBuffer {
 public:
  // For the task of `like`, with `keys` values in each key, and with times or without.
  ItemBuffer(const AnyAccumulator& like, size_t keys, bool timed);

  // The item has one number in each of the task's columns, and then any Cluster.
  void Append(std::string_view id, const AnyRow& item, std::span<const std::string_view> key,
              int64_t time);
  // Has the last query rejected, if there is one. That is the query of the last item with an id.
  void RejectLast(Rejection reason);
  void Clear();

  size_t size() const { return ids_.size(); }
  bool has_query() const { return named_ > 0; }
  // The id of the last query, or the empty text, and whether that is this id.
  std::string_view last_id() const;
  bool EndsWith(std::string_view id) const;
  // Calls visit(id, item, key, time, fault) for each item.
  using Visit =
      absl::FunctionRef<void(std::string_view, const AnyRow&, std::span<const std::string_view>,
                             int64_t, std::optional<Rejection>)>;
  void ForEach(Visit visit) const;
  // They are good until the buffer changes.
  Queries Gather() const;

  void Encode(Encoder& out) const;
  void Decode(Decoder& in);

 private:
  AnyAccumulator like_;
  bool timed_;
  TextDictionary names_;
  std::vector<int32_t> ids_;  // codes of the names
  size_t named_ = 0;          // how many items there are up to the last one with an id
  std::vector<std::vector<double>> columns_;
  std::vector<TextDictionary> keys_;
  std::vector<int64_t> times_;
  // These two are empty while every weight is 1, and while no item has a fault.
  std::vector<double> weights_;
  std::vector<std::optional<Rejection>> faults_;
};

struct GatherOptions {
  // The most items that are held. Past it, the queries so far are taken to be whole, and are added.
  // So items that are sorted by query may be any number.
  static constexpr size_t kDefaultMaxGathered = 20'000'000;
  size_t max_gathered = kDefaultMaxGathered;
  // If this is set, a query whose items disagree is counted as malformed, and is no failure. It
  // hears of the first one each time that queries are added.
  std::function<void(const std::string&)> on_disagreement = nullptr;

  // The declaration of `max_gathered`.
  static const OptionInfo& Declared();
};

// Gathers items that come in any order and in any number of calls, for a tally that must outlive
// it. It fails if a query comes back after it has been added, which takes `max_gathered` items.
class Gatherer {
 public:
  explicit Gatherer(Tally& tally, GatherOptions options = {});

  // These are as in ItemBuffer.
  void Add(std::string_view id, const AnyRow& item, std::span<const std::string_view> key,
           int64_t time);
  void RejectLast(Rejection reason);
  // The same for columns. It returns status(), or fails as Queries::Gather does.
  absl::Status Add(const Items& items);

  // Adds the queries that it holds, and returns status().
  absl::Status Finish();

  // The first failure, after which it adds nothing more.
  const absl::Status& status() const { return status_; }
  const ItemBuffer& held() const { return held_; }
  // Whether the items of some query that it has added were apart.
  bool were_apart() const { return were_apart_; }

 private:
  void MakeRoomFor(std::string_view id);
  void AddHeld(bool is_last);

  Tally& tally_;
  GatherOptions options_;
  ItemBuffer held_;
  QueryMemory added_;
  bool were_apart_ = false;
  absl::Status status_;
};

}  // namespace tallymark

#endif  // TALLYMARK_GATHERING_H_
