#include "tallymark/queries.h"

#include <algorithm>
#include <array>
#include <boost/mp11/algorithm.hpp>
#include <charconv>
#include <cmath>
#include <limits>

#include "absl/container/flat_hash_map.h"
#include "exact/default_float_mode.h"
#include "format/hash.h"
#include "tallymark/errors.h"
#include "tallymark/ids.h"
#include "tallymark/text.h"

namespace tallymark {
namespace {

// Reads a column from start to end as doubles, a block at a time.
class ItemCursor {
 public:
  explicit ItemCursor(const Column& column) : column_(column) {}

  double Next() {
    const size_t at = item_ % block_.size();
    if (at == 0)
      column_.Read(item_, std::min(block_.size(), column_.size() - item_), block_.data());
    ++item_;
    return block_[at];
  }

 private:
  const Column& column_;
  size_t item_ = 0;
  std::array<double, 512> block_;
};

std::vector<int64_t> RunsOfEqual(const auto& values, size_t size) {
  std::vector<int64_t> starts = {0};
  for (size_t item = 1; item < size; ++item) {
    if (values[item] != values[item - 1]) starts.push_back(static_cast<int64_t>(item));
  }
  if (size > 0) starts.push_back(static_cast<int64_t>(size));
  return starts;
}

// Which of a query's weights has it rejected, if one does: a missing one, and else an invalid one.
int BadnessOfShared(double value, bool is_weight) {
  return std::isnan(value) ? 2 : is_weight && (value < 0 || value > kMaxWeight) ? 1 : 0;
}

}  // namespace

absl::Status Items::Check(const Settings& settings) const {
  TALLYMARK_RETURN_IF_ERROR(CheckTakesQueries(*settings.task_info));
  const size_t wanted = RowColumns(settings).size();
  if (columns.size() != wanted) {
    return absl::InvalidArgumentError(
        text::Cat("the items have ", text::Counted(columns.size(), "column"), ", not ", wanted));
  }
  const size_t size = queries.size();
  bool fit = (!weights.present() || weights.size() == size) &&
             (times.empty() || times.size() == size) && (faults.empty() || faults.size() == size);
  for (const AnyColumn& column : columns)
    fit &= column.numbers.present() && !column.has_lists() && column.size() == size;
  for (const TextColumn& key : keys) fit &= key.size() == size;
  if (fit) return absl::OkStatus();
  return absl::InvalidArgumentError(text::Cat("each column must have one value for each of the ",
                                              text::Counted(size, "query id")));
}

bool TakesQueries(const TaskInfo& task) {
  return std::ranges::all_of(task.columns, &ColumnInfo::is_list);
}

absl::Status CheckTakesQueries(const TaskInfo& task) {
  if (TakesQueries(task)) return absl::OkStatus();
  std::vector<std::string_view> names;
  for (const TaskInfo* other : Tasks()) {
    if (TakesQueries(*other)) names.push_back(other->name);
  }
  return absl::InvalidArgumentError(
      text::Cat("`query` is for `task` ", text::Join(names, " or "), ", not ", task.Predicts()));
}

std::string_view RowsCalled(const TaskInfo* task, uint64_t count) {
  if (task != nullptr && TakesQueries(*task)) return count == 1 ? "query" : "queries";
  return count == 1 ? "row" : "rows";
}

template <class Function>
auto QueryIds::WithIntegers(Function function) const {
  constexpr size_t kFirst = internal::ColumnTypeIndex<bool>();
  return boost::mp11::mp_with_index<std::tuple_size_v<internal::ColumnTypes> - kFirst>(
      type_ - kFirst, [&](auto index) {
        using Integer = std::tuple_element_t<kFirst + index, internal::ColumnTypes>;
        return function(static_cast<const Integer*>(integers_));
      });
}

std::string QueryIds::Text(size_t item) const {
  if (texts_.present()) return CanonicalId(texts_[item]);
  return WithIntegers([&](const auto* ids) { return std::to_string(ids[item]); });
}

uint64_t QueryIds::Fingerprint(size_t item) const {
  if (texts_.present()) return internal::Scrambled(internal::Fnv1a(Text(item)));
  std::array<char, 24> digits;
  char* const end = WithIntegers([&](const auto* ids) {
    return std::to_chars(digits.data(), digits.data() + digits.size(), +ids[item]).ptr;
  });
  return internal::Scrambled(internal::Fnv1a({digits.data(), end}));
}

std::vector<int64_t> QueryIds::Runs() const {
  if (texts_.codes() != nullptr) return RunsOfEqual(texts_.codes(), size_);
  if (texts_.present()) return RunsOfEqual(texts_, size_);
  return WithIntegers([&](const auto* ids) { return RunsOfEqual(ids, size_); });
}

// The query of each run of items.
struct Queries::Grouping {
  // Calls visit(query, item, whether it is the query's first) for each item, in order.
  void ForEachItem(auto visit) const {
    size_t begun = 0;
    for (size_t run = 0; run < queries.size(); ++run) {
      const size_t query = queries[run];
      auto item = static_cast<size_t>(starts[run]);
      if (query == begun) visit(begun++, item++, true);
      for (; item < static_cast<size_t>(starts[run + 1]); ++item) visit(query, item, false);
    }
  }

  std::vector<int64_t> starts;
  std::vector<size_t> queries = {};
  size_t count = 0;
  std::vector<size_t> nameless = {};
};

Queries::Grouping Queries::Group(const QueryIds& ids) {
  Grouping grouping = {ids.Runs()};
  const size_t runs = grouping.starts.size() - 1;
  grouping.queries.reserve(runs);
  const auto number = [&](auto& numbers, auto id) {
    const auto [entry, is_new] = numbers.try_emplace(std::move(id), grouping.count);
    grouping.count += is_new ? 1 : 0;
    return entry->second;
  };
  if (!ids.texts_.present()) {
    ids.WithIntegers([&](const auto* integers) {
      const auto id_at = [&](int64_t item) { return integers[item]; };
      const auto starts = std::span(grouping.starts).first(runs);
      const bool ascend = std::ranges::is_sorted(starts, {}, id_at);
      absl::flat_hash_map<uint64_t, size_t> numbers;
      for (const int64_t item : starts) {
        grouping.queries.push_back(ascend ? grouping.count++
                                          : number(numbers, static_cast<uint64_t>(id_at(item))));
      }
    });
    return grouping;
  }

  constexpr size_t kUnknown = SIZE_MAX;
  const int32_t* codes = ids.texts_.value_count() <= 2 * ids.size() ? ids.texts_.codes() : nullptr;
  std::vector<size_t> of_code(codes != nullptr ? ids.texts_.value_count() : 0, kUnknown);
  absl::flat_hash_map<std::string, size_t> numbers;
  std::vector<int64_t> starts;
  starts.reserve(runs + 1);
  for (size_t run = 0; run < runs; ++run) {
    const int64_t first = grouping.starts[run];
    const auto item = static_cast<size_t>(first);
    size_t uncoded = kUnknown;
    size_t& query = codes != nullptr ? of_code[static_cast<size_t>(codes[item])] : uncoded;
    if (query == kUnknown && ids.texts_[item].empty()) {
      for (int64_t each = first; each < grouping.starts[run + 1]; ++each) {
        starts.push_back(each);
        grouping.nameless.push_back(grouping.count);
        grouping.queries.push_back(grouping.count++);
      }
      continue;
    }
    if (query == kUnknown) query = number(numbers, ids.Text(item));
    // Two spellings of an id may be side by side.
    if (!grouping.queries.empty() && grouping.queries.back() == query) continue;
    starts.push_back(first);
    grouping.queries.push_back(query);
  }
  starts.push_back(grouping.starts.back());
  grouping.starts = std::move(starts);
  return grouping;
}

absl::StatusOr<Queries> Queries::Gather(const Settings& settings, const Items& items) {
  if (absl::Status status = items.Check(settings); !status.ok()) return status;
  const internal::DefaultFloatMode mode;
  Queries queries(items.queries);
  const Grouping grouping = Group(items.queries);
  for (size_t place = 0; place < settings.task_info->columns.size(); ++place)
    queries.lists_.push_back(items.columns[place].numbers);
  if (grouping.count == grouping.queries.size()) {
    queries.offsets_ = grouping.starts;
  } else {
    queries.Sort(grouping);
  }

  for (const size_t query : grouping.nameless) queries.Reject(query, Rejection::kMissing);
  if (!items.faults.empty()) {
    grouping.ForEachItem([&](size_t query, size_t item, bool /*is_first*/) {
      if (items.faults[item]) queries.Reject(query, *items.faults[item]);
    });
  }
  if (items.weights.present()) queries.weights_ = queries.Shared(grouping, items.weights, true);
  if (settings.cluster)
    queries.clusters_ = queries.Shared(grouping, items.columns.back().numbers, false);
  queries.ShareKeys(grouping, items.keys);
  if (!items.times.empty()) {
    queries.times_.assign(grouping.count, std::numeric_limits<int64_t>::max());
    grouping.ForEachItem([&](size_t query, size_t item, bool /*is_first*/) {
      queries.times_[query] = std::min(queries.times_[query], items.times[item]);
    });
  }
  return queries;
}

void Queries::Sort(const Grouping& grouping) {
  offsets_.assign(grouping.count + 1, 0);
  firsts_.reserve(grouping.count);
  grouping.ForEachItem([&](size_t query, size_t item, bool is_first) {
    if (is_first) firsts_.push_back(static_cast<int64_t>(item));
    ++offsets_[query + 1];
  });
  for (size_t query = 0; query < grouping.count; ++query) offsets_[query + 1] += offsets_[query];
  for (const Column& list : lists_) {
    double* const sorted = sorted_.emplace_back(list.size()).data();
    std::vector<int64_t> next = offsets_;
    ItemCursor cursor(list);
    grouping.ForEachItem([&](size_t query, size_t /*item*/, bool /*is_first*/) {
      sorted[next[query]++] = cursor.Next();
    });
  }
}

// The value that the items of each query have in common.
std::vector<double> Queries::Shared(const Grouping& grouping, const Column& column,
                                    bool is_weight) {
  std::vector<double> shared(grouping.count), others(grouping.count);
  ItemCursor cursor(column);
  grouping.ForEachItem([&](size_t query, size_t /*item*/, bool is_first) {
    const double value = cursor.Next();
    if (!is_first && value == shared[query]) return;
    others[query] = value;
    if (is_first || BadnessOfShared(value, is_weight) > BadnessOfShared(shared[query], is_weight))
      shared[query] = value;
  });
  for (size_t query = 0; query < grouping.count; ++query) {
    if (shared[query] == others[query] || BadnessOfShared(shared[query], is_weight) > 0 ||
        fault(query))
      continue;
    Disagree(query, is_weight ? "weight" : "cluster",
             is_weight ? text::Cat(", as in ", shared[query], " and ", others[query]) : "");
  }
  return shared;
}

// A query whose items disagree is counted under the least of their values, whatever their order.
void Queries::ShareKeys(const Grouping& grouping, std::span<const TextColumn> keys) {
  for (const TextColumn& column : keys) {
    std::vector<std::string_view>& shared = keys_.emplace_back(grouping.count);
    grouping.ForEachItem([&](size_t query, size_t item, bool is_first) {
      const std::string_view value = column[item];
      if (!is_first && value == shared[query]) return;
      if (!is_first && !fault(query)) {
        Disagree(query, "by",
                 text::Cat(", as in ", text::Quoted(shared[query]), " and ", text::Quoted(value)));
      }
      if (is_first || value < shared[query]) shared[query] = value;
    });
  }
}

void Queries::Disagree(size_t query, std::string_view option, std::string_view values) {
  Reject(query, Rejection::kMalformed);
  if (!agreement_.ok()) return;
  agreement_ = absl::InvalidArgumentError(
      text::Cat("the rows of query ", text::Quoted(Id(query)), " differ in `", option, "`", values,
                ", but a query is scored whole, and so has only one"));
}

void Queries::Reject(size_t query, Rejection reason) {
  faults_.resize(size());
  faults_[query] = std::min(faults_[query].value_or(reason), reason);
}

void Queries::ForEachRun(absl::FunctionRef<bool(size_t, size_t)> add,
                         absl::FunctionRef<void(size_t)> reject) const {
  for (size_t first = 0, end = 0; first < size(); first = ++end) {
    while (end < size() && !fault(end)) ++end;
    if (end > first && !add(first, end - first)) return;
    if (end < size()) reject(end);
  }
}

std::optional<uint64_t> Queries::Fingerprint(size_t query) const {
  if (ids_.texts_.present() && ids_.texts_[First(query)].empty()) return std::nullopt;
  return ids_.Fingerprint(First(query));
}

Columns Queries::columns(size_t first, size_t count) const {
  Columns columns;
  for (size_t place = 0; place < lists_.size(); ++place) {
    columns.push_back(AnyColumn::Lists(were_apart() ? Column(sorted_[place]) : lists_[place],
                                       std::span(offsets_).subspan(first, count + 1)));
  }
  if (clusters_) columns.emplace_back(std::span(*clusters_).subspan(first, count));
  return columns;
}

Column Queries::weights(size_t first, size_t count) const {
  return weights_ ? Column(std::span(*weights_).subspan(first, count)) : Column();
}

AnyRow Queries::Row(size_t query) const {
  AnyRow row;
  std::vector<double> list(static_cast<size_t>(offsets_[query + 1] - offsets_[query]));
  for (const AnyColumn& column : columns(query, 1)) {
    if (!column.has_lists()) continue;
    column.numbers.Read(static_cast<size_t>(offsets_[query]), list.size(), list.data());
    row.AppendList(list);
  }
  if (clusters_) row.numbers.push_back((*clusters_)[query]);
  if (weights_) row.weight = (*weights_)[query];
  return row;
}

}  // namespace tallymark
