#ifndef TALLYMARK_QUERIES_H_
#define TALLYMARK_QUERIES_H_

// A task whose columns are lists, such as ranking, takes a whole query as one row. Tables more
// often have a row for each item, with the id of its query. This gathers those into the former.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "tallymark/column.h"
#include "tallymark/options.h"
#include "tallymark/rejection.h"
#include "tallymark/rows.h"
#include "tallymark/task_info.h"

namespace tallymark {

// Whether all of a task's columns are lists, so that its rows can be gathered from items.
bool TakesQueries(const TaskInfo& task);
// Fails with kInvalidArgument if they are not, and names the tasks that take queries.
absl::Status CheckTakesQueries(const TaskInfo& task);

// What so many rows of a task are called: "query" or "queries" if it takes those, and otherwise
// "row" or "rows". The task may be null.
std::string_view RowsCalled(const TaskInfo* task, uint64_t count);

// A view of the query id of each item: a container of integers or of texts. It owns nothing.
//
// Ids are compared as CanonicalId has them, so 101 and "101.0" are one query. The empty text is a
// missing id.
class QueryIds {
 public:
  explicit QueryIds(TextColumn texts) : texts_(texts), size_(texts.size()) {}
  template <internal::Contiguous Range, std::integral Integer = std::remove_cvref_t<
                                            decltype(*std::data(std::declval<Range&>()))>>
  explicit QueryIds(const Range& integers)
      : integers_(std::data(integers)),
        type_(internal::ColumnTypeIndex<Integer>()),
        size_(std::size(integers)) {}

  size_t size() const { return size_; }
  // An item's id as canonical text.
  std::string Text(size_t item) const;
  // A hash of that text, which is the same in every run.
  uint64_t Fingerprint(size_t item) const;
  // The first item of each run of items whose ids are written alike, and then size().
  std::vector<int64_t> Runs() const;

 private:
  friend class Queries;

  // Calls the function with a pointer to the integers.
  template <class Function>
  auto WithIntegers(Function function) const;

  TextColumn texts_;
  const void* integers_ = nullptr;
  size_t type_ = 0;
  size_t size_;
};

// Items in columns, with a value for each item in each. It owns nothing.
struct Items {
  QueryIds queries;
  Columns columns;  // those of the task, flat, and then any Clusters
  Column weights = {};
  std::vector<TextColumn> keys = {};
  std::span<const int64_t> times = {};  // INT64_MIN stands for a missing one
  // Why the caller has rejected each item, if it has rejected any.
  std::span<const std::optional<Rejection>> faults = {};

  // Fails with kInvalidArgument unless they have the columns of these settings, all of one length.
  absl::Status Check(const Settings& settings) const;
};

// The queries of some items, in the order of their first items. These are the rules:
//
// - The items of a query may be anywhere among the others.
// - A query has the earliest time of its items.
// - Its items must agree on its weight, its cluster and its slice. If not, it is malformed.
// - A bad item, or one that lacks a value, has its whole query rejected.
// - An item without an id is a query of its own, which is rejected as missing.
//
// It refers to the items, and copies none of them if those of each query are together.
class Queries {
 public:
  // It fails as Items::Check does.
  static absl::StatusOr<Queries> Gather(const Settings& settings, const Items& items);

  size_t size() const { return offsets_.size() - 1; }
  // Whether the items of some query were apart.
  bool were_apart() const { return !sorted_.empty(); }
  // Fails with kInvalidArgument, and names the first such query, if any has items that disagree.
  const absl::Status& agreement() const { return agreement_; }

  // The id of a query as text, and a hash of it. A query that has no id has no hash.
  std::string Id(size_t query) const { return ids_.Text(First(query)); }
  std::optional<uint64_t> Fingerprint(size_t query) const;

  // A query with a fault must be counted as rejected, and not added. One without may still be
  // rejected when it is added, for a value that is missing or out of range.
  std::optional<Rejection> fault(size_t query) const {
    return faults_.empty() ? std::nullopt : faults_[query];
  }
  // Gives a query a fault. Where it has several, the first of Rejection counts.
  void Reject(size_t query, Rejection reason);
  bool has_faults() const { return !faults_.empty(); }

  // In order, calls add(first, count) for each run of queries without a fault, and reject(query)
  // for each of the others. It stops if `add` returns false.
  void ForEachRun(absl::FunctionRef<bool(size_t, size_t)> add,
                  absl::FunctionRef<void(size_t)> reject) const;

  // The arguments of AddBatch for `count` queries from `first` on. They refer to this.
  Columns columns(size_t first, size_t count) const;
  Column weights(size_t first, size_t count) const;
  // For each name that the rows are sliced by, the value of each query.
  const std::vector<std::vector<std::string_view>>& keys() const { return keys_; }
  // Empty if the items have no times.
  std::span<const int64_t> times() const { return times_; }
  // The argument of Add for one query.
  AnyRow Row(size_t query) const;

 private:
  struct Grouping;

  explicit Queries(const QueryIds& ids) : ids_(ids) {}

  static Grouping Group(const QueryIds& ids);
  size_t First(size_t query) const {
    return static_cast<size_t>(firsts_.empty() ? offsets_[query] : firsts_[query]);
  }
  void Sort(const Grouping& grouping);
  std::vector<double> Shared(const Grouping& grouping, const Column& column, bool is_weight);
  void ShareKeys(const Grouping& grouping, std::span<const TextColumn> keys);
  void Disagree(size_t query, std::string_view option, std::string_view values);

  QueryIds ids_;
  std::vector<int64_t> offsets_;
  std::vector<Column> lists_;
  // These two are empty if the items of each query are together.
  std::vector<std::vector<double>> sorted_;
  std::vector<int64_t> firsts_;
  std::optional<std::vector<double>> weights_, clusters_;
  std::vector<std::vector<std::string_view>> keys_;
  std::vector<int64_t> times_;
  std::vector<std::optional<Rejection>> faults_;
  absl::Status agreement_;
};

}  // namespace tallymark

#endif  // TALLYMARK_QUERIES_H_
