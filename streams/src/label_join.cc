#include "tallymark/label_join.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#include "absl/container/btree_set.h"
#include "absl/container/node_hash_map.h"
#include "tallymark/internal/status.h"
#include "tallymark/internal/window_grid.h"

namespace tallymark {
namespace {

using internal::Micros;

constexpr std::string_view kKind = "label_join";

// The numbers are those of the format.
enum class Stage : uint8_t { kPrediction = 0, kLabel = 1, kMatched = 2 };
// It is written in place of kPrediction for one that has a cluster.
constexpr uint64_t kClusteredStage = 3;
// These are written for a prediction and a label of several numbers, which come last, as a row.
constexpr uint64_t kWidePredictionStage = 4;
constexpr uint64_t kWideLabelStage = 5;

struct Event {
  Stage stage;
  Micros time;
  double value = 0;
  double weight = 0;
  SliceKey key = {};
  double cluster = NAN;  // NaN if it has none, which takes less room than an optional
  std::shared_ptr<const AnyRow> row = nullptr;  // if it is several numbers

  uint64_t WrittenStage() const {
    if (row != nullptr) return stage == Stage::kLabel ? kWideLabelStage : kWidePredictionStage;
    return std::isnan(cluster) ? static_cast<uint64_t>(stage) : kClusteredStage;
  }
  TruthView truth() const {
    return row != nullptr ? TruthView(std::span<const double>(row->numbers)) : TruthView(value);
  }
};

using Entry = std::pair<const std::string, Event>;

// Ids break ties, so that a restored join evicts as the original would have.
struct Older {
  bool operator()(const Entry* a, const Entry* b) const {
    return a->second.time != b->second.time ? a->second.time < b->second.time : a->first < b->first;
  }
};

using Queue = absl::btree_set<const Entry*, Older>;

// Times out of range stay out of range, for the windows to reject.
Micros ToMicros(absl::Time time) {
  return std::clamp(absl::ToUnixMicros(time), internal::kBeforeAnyTime, internal::kEndOfTime);
}

LabelJoin::AnySink ForOneNumber(LabelJoin::Sink sink) {
  if (!sink) return LabelJoin::AnySink(nullptr);
  return LabelJoin::AnySink(
      [sink = std::move(sink)](const Prediction& prediction, TruthView truth) {
        const double* number = std::get_if<double>(&truth);
        sink(prediction, number != nullptr ? *number : NAN);
      });
}

}  // namespace

class LabelJoin::Table {
 public:
  Table(const JoinOptions& join_options, AnySink sink)
      : options(join_options), sink_(std::move(sink)) {}

  void Add(std::string_view id, Event event) {
    if (internal::IsValidTime(event.time)) AdvanceTo(event.time);
    JoinCounts::Side& side = SideOf(event);
    ++side.received;
    const auto [entry, is_new] =
        entries_.try_emplace(absl::string_view(id.data(), id.size()), event);
    const Stage held = entry->second.stage;
    const bool near = absl::Microseconds(std::abs(event.time - entry->second.time)) <= options.wait;
    if (is_new) {
      ++side.pending;
      waiting_.insert(&*entry);
    } else if (held == event.stage || (held == Stage::kMatched && near)) {
      ++side.duplicate;
    } else if (near) {
      Match(*entry, event);
    } else {
      // Too far apart to be related. An id has one place, and a prediction has
      // the best claim to it, since its own label may still come.
      ++side.pending;
      (held == Stage::kMatched ? matched_ : waiting_).erase(&*entry);
      if (held != Stage::kPrediction) std::swap(event, entry->second);
      waiting_.insert(&*entry);
      if (event.stage == Stage::kLabel) Expire(event);
    }
    if (waiting_.size() > options.max_pending)
      Retire(TakeOldest(waiting_), &JoinCounts::Side::evicted);
    if (matched_.size() > options.max_pending) TakeOldest(matched_);
  }

  void AdvanceTo(Micros now) {
    // So a straggler still meets a half that comes right behind it.
    if (now <= clock_) return;
    clock_ = now;
    const Micros oldest = clock_ - absl::ToInt64Microseconds(options.wait + options.lateness);
    while (!matched_.empty() && (*matched_.begin())->second.time < oldest) TakeOldest(matched_);
    while (!waiting_.empty() && (*waiting_.begin())->second.time < oldest) {
      Expire(TakeOldest(waiting_));
    }
  }

  std::vector<std::string> Ids() const {
    std::vector<std::string> ids;
    for (const Queue* queue : {&waiting_, &matched_}) {
      for (const Entry* entry : *queue) ids.push_back(entry->first);
    }
    return ids;
  }

  void Encode(Encoder& out) const {
    out.Signed(clock_);
    for (const JoinCounts::Side& side : {counts.predictions, counts.labels}) {
      for (const uint64_t count : {side.matched, side.expired, side.evicted, side.duplicate})
        out.Unsigned(count);
    }
    out.Unsigned(entries_.size());
    for (const Queue* queue : {&waiting_, &matched_}) {
      for (const Entry* entry : *queue) {
        const Event& event = entry->second;
        out.Bytes(entry->first);
        out.Unsigned(event.WrittenStage());
        out.Signed(event.time);
        if (event.stage != Stage::kMatched) out.Double(event.value);
        if (event.stage == Stage::kPrediction) {
          out.Double(event.weight);
          event.key.Encode(out);
        }
        if (event.WrittenStage() == kClusteredStage) out.Double(event.cluster);
        if (event.row != nullptr) event.row->Encode(out);
      }
    }
  }

  void Decode(Decoder& in) {
    const auto time = [&] { return ToMicros(absl::FromUnixMicros(in.Signed())); };
    clock_ = time();
    for (JoinCounts::Side* side : {&counts.predictions, &counts.labels}) {
      for (uint64_t* count : {&side->matched, &side->expired, &side->evicted, &side->duplicate}) {
        side->received += * count = in.Unsigned();
      }
    }
    for (size_t count = in.Length(); count > 0 && in.ok(); --count) {
      const std::string id(in.Bytes());
      const uint64_t stage = in.Unsigned();
      Event event = {stage < kClusteredStage ? static_cast<Stage>(stage) : Stage::kPrediction,
                     time()};
      if (stage == kWideLabelStage) event.stage = Stage::kLabel;
      if (event.stage != Stage::kMatched) {
        event.value = in.Double();
        ++SideOf(event).received;
        ++SideOf(event).pending;
      }
      if (event.stage == Stage::kPrediction) {
        event.weight = in.Double();
        event.key = SliceKey::Decode(in);
        if (stage == kClusteredStage) event.cluster = in.Double();
      }
      if (stage > kClusteredStage) event.row = std::make_shared<AnyRow>(AnyRow::Decode(in));
      const auto [entry, is_new] = entries_.try_emplace(id, event);
      if (!is_new) return in.Fail("an id comes twice");
      (event.stage == Stage::kMatched ? matched_ : waiting_).insert(&*entry);
    }
  }

  const JoinOptions options;
  std::mutex mutex;  // for all else
  JoinCounts counts;

 private:
  JoinCounts::Side& SideOf(const Event& event) {
    return event.stage == Stage::kPrediction ? counts.predictions : counts.labels;
  }

  void Emit(const Event& prediction, TruthView truth) const {
    sink_.take(
        {absl::FromUnixMicros(prediction.time), prediction.value, prediction.key, prediction.weight,
         std::isnan(prediction.cluster) ? std::nullopt : std::optional(prediction.cluster),
         prediction.row},
        truth);
  }

  void Match(Entry& entry, const Event& second) {
    waiting_.erase(&entry);
    const Event first =
        std::exchange(entry.second, {Stage::kMatched, std::max(entry.second.time, second.time)});
    matched_.insert(&entry);
    --SideOf(first).pending;
    ++counts.predictions.matched;
    ++counts.labels.matched;
    first.stage == Stage::kPrediction ? Emit(first, second.truth()) : Emit(second, first.truth());
  }

  Event TakeOldest(Queue& queue) {
    const auto entry = entries_.find((*queue.begin())->first);
    queue.erase(queue.begin());
    Event event = std::move(entry->second);
    entries_.erase(entry);
    return event;
  }

  // Counts the end of an event's wait under `outcome`.
  void Retire(const Event& event, uint64_t JoinCounts::Side::*outcome) {
    --SideOf(event).pending;
    ++(SideOf(event).*outcome);
  }

  void Expire(const Event& event) {
    Retire(event, &JoinCounts::Side::expired);
    if (event.stage == Stage::kPrediction && options.default_label)
      Emit(event, *options.default_label);
  }

  AnySink sink_;
  Micros clock_ = internal::kBeforeAnyTime;
  absl::node_hash_map<std::string, Event> entries_;
  Queue waiting_;
  Queue matched_;
};

std::optional<double> JoinCounts::coverage() const {
  const uint64_t distinct = predictions.received - predictions.duplicate;
  if (distinct == 0) return std::nullopt;
  return static_cast<double>(predictions.matched) / static_cast<double>(distinct);
}

absl::StatusOr<LabelJoin> LabelJoin::Create(const JoinOptions& options, Sink sink) {
  return Create(options, ForOneNumber(std::move(sink)));
}

absl::StatusOr<LabelJoin> LabelJoin::Create(const JoinOptions& options, AnySink sink) {
  TALLYMARK_RETURN_IF_ERROR(internal::ToMicros("wait", options.wait).status());
  TALLYMARK_RETURN_IF_ERROR(internal::ToMicros("lateness", options.lateness).status());
  if (options.wait == absl::ZeroDuration())
    return absl::InvalidArgumentError("the wait must be longer than 0");
  if (options.max_pending == 0)
    return absl::InvalidArgumentError("the cap on pending events must be at least 1");
  if (!std::isfinite(options.default_label.value_or(0)))
    return absl::InvalidArgumentError("the default label must be finite");
  if (!sink.take) return absl::InvalidArgumentError("a join needs a sink");
  return LabelJoin(std::make_unique<Table>(options, std::move(sink)));
}

LabelJoin::LabelJoin(std::unique_ptr<Table> table) : table_(std::move(table)) {}
LabelJoin::LabelJoin(LabelJoin&& other) noexcept = default;
LabelJoin& LabelJoin::operator=(LabelJoin&& other) noexcept = default;
LabelJoin::~LabelJoin() = default;

void LabelJoin::AddPrediction(std::string_view id, const Prediction& prediction) {
  const std::lock_guard lock(table_->mutex);
  table_->Add(id,
              {Stage::kPrediction, ToMicros(prediction.time), prediction.value, prediction.weight,
               prediction.key, prediction.cluster.value_or(NAN), prediction.row});
}

void LabelJoin::AddLabel(std::string_view id, absl::Time time, double truth) {
  const std::lock_guard lock(table_->mutex);
  table_->Add(id, {Stage::kLabel, ToMicros(time), truth});
}

void LabelJoin::AddLabel(std::string_view id, absl::Time time, std::span<const double> truth) {
  auto row = std::make_shared<AnyRow>();
  row->Append(truth);
  const std::lock_guard lock(table_->mutex);
  table_->Add(id, {.stage = Stage::kLabel, .time = ToMicros(time), .row = std::move(row)});
}

void LabelJoin::AdvanceTo(absl::Time now) {
  const std::lock_guard lock(table_->mutex);
  table_->AdvanceTo(ToMicros(now));
}

JoinCounts LabelJoin::counts() const {
  const std::lock_guard lock(table_->mutex);
  return table_->counts;
}

std::vector<std::string> LabelJoin::Ids() const {
  const std::lock_guard lock(table_->mutex);
  return table_->Ids();
}

const JoinOptions& LabelJoin::options() const { return table_->options; }

std::string LabelJoin::Serialize() const {
  Encoder out;
  out.Signed(absl::ToInt64Microseconds(options().wait));
  out.Unsigned(options().max_pending);
  out.Unsigned(options().default_label ? 1 : 0);
  if (options().default_label) out.Double(*options().default_label);
  out.Signed(absl::ToInt64Microseconds(options().lateness));
  {
    const std::lock_guard lock(table_->mutex);
    table_->Encode(out);
  }
  return Seal({kKind, std::move(out).Finish()});
}

absl::StatusOr<LabelJoin> LabelJoin::Parse(std::string_view bytes, Sink sink) {
  return Parse(bytes, ForOneNumber(std::move(sink)));
}

absl::StatusOr<LabelJoin> LabelJoin::Parse(std::string_view bytes, AnySink sink) {
  TALLYMARK_ASSIGN_OR_RETURN(body, UnsealAs(kKind, bytes));
  Decoder in(body);
  JoinOptions options = {absl::Microseconds(in.Signed()), in.Unsigned()};
  if (in.Unsigned() != 0) options.default_label = in.Double();
  options.lateness = absl::Microseconds(in.Signed());
  TALLYMARK_ASSIGN_OR_RETURN(join, Create(options, std::move(sink)));
  join.table_->Decode(in);
  TALLYMARK_RETURN_IF_ERROR(in.Finish());
  if (join.Serialize() != bytes) return DamagedState("its encoding is not the canonical one");
  return std::move(join);
}

}  // namespace tallymark
