#include "tallymark/gathering.h"

#include <algorithm>

#include "tallymark/errors.h"
#include "tallymark/text.h"

namespace tallymark {
namespace {

Events EventsOfQueries(const Queries& queries, size_t first, size_t count) {
  Events events = {queries.columns(first, count), queries.weights(first, count)};
  for (const std::vector<std::string_view>& key : queries.keys())
    events.keys.emplace_back(std::span(key).subspan(first, count));
  if (!queries.times().empty()) events.times = queries.times().subspan(first, count);
  return events;
}

// The queries keep their order, on which the cap on slices and the closing of windows depend.
template <class Target>
absl::StatusOr<size_t> AddInRuns(Target& target, const Queries& queries) {
  size_t accepted = 0;
  std::vector<std::string_view> key;
  absl::Status status;
  queries.ForEachRun(
      [&](size_t first, size_t count) {
        const absl::StatusOr<size_t> added =
            target.AddBatch(EventsOfQueries(queries, first, count));
        accepted += added.value_or(0);
        status = added.status();
        return status.ok();
      },
      [&](size_t query) { target.Reject(*queries.fault(query), PlaceOf(queries, query, key)); });
  TALLYMARK_RETURN_IF_ERROR(status);
  return accepted;
}

template <class Target>
absl::StatusOr<size_t> GatherAndAdd(Target& target, const Items& items) {
  TALLYMARK_ASSIGN_OR_RETURN(queries, Queries::Gather(target.like().settings(), items));
  TALLYMARK_RETURN_IF_ERROR(queries.agreement());
  return AddQueries(target, queries);
}

}  // namespace

void QueryMemory::Remember(uint64_t fingerprint) {
  if (!known_.insert(fingerprint).second || capacity_ == SIZE_MAX) return;
  in_order_.push_back(fingerprint);
  if (in_order_.size() <= capacity_) return;
  known_.erase(in_order_.front());
  in_order_.pop_front();
}

void QueryMemory::Remember(const Queries& queries) {
  if (known_.empty()) known_.reserve(std::min(capacity_, queries.size()));
  for (size_t query = queries.size() - std::min(capacity_, queries.size()); query < queries.size();
       ++query) {
    if (const std::optional<uint64_t> fingerprint = queries.Fingerprint(query))
      Remember(*fingerprint);
  }
}

absl::Status QueryMemory::RejectKnown(Queries& queries) const {
  absl::Status status;
  for (size_t query = 0; query < queries.size() && !known_.empty(); ++query) {
    const std::optional<uint64_t> fingerprint = queries.Fingerprint(query);
    if (!fingerprint || !Has(*fingerprint)) continue;
    queries.Reject(query, Rejection::kMalformed);
    if (!status.ok()) continue;
    status = absl::AlreadyExistsError(
        text::Cat("query ", text::Quoted(queries.Id(query)), " has already been scored"));
  }
  return status;
}

void QueryMemory::Encode(Encoder& out) const {
  std::vector<uint64_t> all(in_order_.begin(), in_order_.end());
  if (capacity_ == SIZE_MAX) {
    all.assign(known_.begin(), known_.end());
    std::ranges::sort(all);
  }
  out.Unsigned(all.size());
  for (const uint64_t fingerprint : all) out.Unsigned(fingerprint);
}

void QueryMemory::Decode(Decoder& in) {
  for (size_t left = in.Length(); left > 0; --left) Remember(in.Unsigned());
}

Place PlaceOf(const Queries& queries, size_t query, std::vector<std::string_view>& key) {
  key.clear();
  for (const std::vector<std::string_view>& values : queries.keys()) key.push_back(values[query]);
  Place place = {SliceView(key)};
  if (!queries.times().empty() && queries.times()[query] != Events::kNoTime)
    place.time = absl::FromUnixMicros(queries.times()[query]);
  return place;
}

absl::StatusOr<size_t> AddQueries(Tally& tally, const Queries& queries) {
  // In several runs, a later one could pass the limit on panes after the others have been added.
  if (!queries.has_faults() || !tally.options().window) return AddInRuns(tally, queries);
  Tally draft = tally;
  TALLYMARK_ASSIGN_OR_RETURN(accepted, AddInRuns(draft, queries));
  tally = std::move(draft);
  return accepted;
}

absl::StatusOr<size_t> AddQueries(Monitor& monitor, const Queries& queries) {
  return AddInRuns(monitor, queries);
}

absl::StatusOr<size_t> AddQueries(Tally& tally, const Items& items) {
  return GatherAndAdd(tally, items);
}

absl::StatusOr<size_t> AddQueries(Monitor& monitor, const Items& items) {
  return GatherAndAdd(monitor, items);
}

const OptionInfo& GatherOptions::Declared() {
  static constexpr OptionInfo kMaxGathered = {
      .name = "max_gathered",
      .type = OptionType::kWhole,
      .help =
          "With `query`, the most rows that are held to gather queries whose rows are apart. Rows "
          "that are sorted by query may be any number.",
      .default_value = static_cast<double>(GatherOptions::kDefaultMaxGathered),
      .min = 1,
      .max = 1e9};
  return kMaxGathered;
}

Gatherer::Gatherer(Tally& tally, GatherOptions options)
    : tally_(tally),
      options_(std::move(options)),
      held_(tally.like(), tally.options().by.size(), tally.options().window.has_value()),
      status_(CheckTakesQueries(tally.like().task())) {}

void Gatherer::Add(std::string_view id, const AnyRow& item, std::span<const std::string_view> key,
                   int64_t time) {
  if (status_.ok() && held_.size() >= options_.max_gathered) MakeRoomFor(id);
  if (status_.ok()) held_.Append(id, item, key, time);
}

void Gatherer::MakeRoomFor(std::string_view id) {
  const bool may_go_on = id.empty() ? held_.has_query() : held_.EndsWith(id);
  if (may_go_on && held_.size() < options_.max_gathered + kMaxQueryItems) return;
  if (!held_.EndsWith(id)) return AddHeld(/*is_last=*/false);
  status_ = absl::ResourceExhaustedError(
      text::Cat("query ", text::Quoted(id), " has too many rows to hold; check `query`, or raise ",
                "`max_gathered`"));
}

void Gatherer::RejectLast(Rejection reason) { held_.RejectLast(reason); }

absl::Status Gatherer::Add(const Items& items) {
  TALLYMARK_RETURN_IF_ERROR(items.Check(tally_.like().settings()));
  const TallyOptions layout = tally_.options();
  const std::vector<int64_t> runs = items.queries.Runs();
  if (items.keys.size() < layout.by.size() ||
      (layout.window && items.times.size() != items.queries.size()))
    return absl::InvalidArgumentError("the items lack the keys or the times of this tally");
  std::vector<std::vector<double>> numbers;
  for (const AnyColumn& column : items.columns)
    column.numbers.Read(0, column.size(), numbers.emplace_back(column.size()).data());
  std::vector<double> weights(items.weights.size());
  if (!weights.empty()) items.weights.Read(0, weights.size(), weights.data());

  AnyRow item;
  item.numbers.resize(numbers.size());
  std::vector<std::string_view> key(items.keys.size());
  for (size_t run = 0, at = 0; run + 1 < runs.size(); ++run) {
    for (const std::string id = items.queries.Text(at); at < static_cast<size_t>(runs[run + 1]);
         ++at) {
      for (size_t place = 0; place < numbers.size(); ++place)
        item.numbers[place] = numbers[place][at];
      if (!weights.empty()) item.weight = weights[at];
      for (size_t place = 0; place < key.size(); ++place) key[place] = items.keys[place][at];
      Add(id, item, key, items.times.empty() ? Events::kNoTime : items.times[at]);
      if (!items.faults.empty() && items.faults[at] && !id.empty()) RejectLast(*items.faults[at]);
    }
  }
  return status_;
}

absl::Status Gatherer::Finish() {
  if (status_.ok()) AddHeld(/*is_last=*/true);
  return status_;
}

void Gatherer::AddHeld(bool is_last) {
  Queries queries = held_.Gather();
  were_apart_ |= queries.were_apart();
  const absl::Status agreement = queries.agreement();
  if (const absl::Status known = added_.RejectKnown(queries); !known.ok()) {
    status_ = absl::ResourceExhaustedError(
        text::Cat(text::Message(known),
                  " without some of its rows, since they are too far apart to gather ", "within ",
                  options_.max_gathered, " rows; sort the rows by query, or raise `max_gathered`"));
  } else if (!agreement.ok() && !options_.on_disagreement) {
    status_ = agreement;
  } else {
    if (!agreement.ok()) options_.on_disagreement(std::string(text::Message(agreement)));
    status_ = AddQueries(tally_, queries).status();
    status_.Update(tally_.CheckSize());
    if (!is_last) added_.Remember(queries);
  }
  held_.Clear();
}

}  // namespace tallymark
