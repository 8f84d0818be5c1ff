#include "store/join.h"

#include <algorithm>
#include <deque>

namespace tallymark::store {
namespace {

std::string EncodedTruth(TruthView truth) {
  Encoder out;
  out.Unsigned(truth.index());
  if (const double* number = std::get_if<double>(&truth)) out.Double(*number);
  if (const auto* name = std::get_if<std::string_view>(&truth)) out.Bytes(*name);
  if (const auto* numbers = std::get_if<std::span<const double>>(&truth)) {
    out.Unsigned(numbers->size());
    for (const double number : *numbers) out.Double(number);
  }
  return std::move(out).Finish();
}

// It may refer to the bytes, or to `numbers`.
TruthView DecodeTruth(Decoder& in, std::vector<double>& numbers) {
  const uint64_t kind = in.Unsigned();
  if (kind == 0) return in.Double();
  if (kind == 1) return in.Bytes();
  numbers.clear();
  for (size_t count = in.Length(); count > 0 && in.ok(); --count) numbers.push_back(in.Double());
  return std::span<const double>(numbers);
}

// What the store has of one id. A half that has not come has no bytes.
struct Entry {
  std::string_view prediction = {}, label = {};
  Micros prediction_time = 0, label_time = 0;
  Micros kept_until = 0;
  bool took_default = false;
  // The truth with which the panes have its row, if they do. It follows from the rest when stored.
  std::string_view counted = {};

  bool empty() const { return prediction.empty() && label.empty(); }

  std::string Encoded() const {
    Encoder out;
    out.Bytes(prediction);
    out.Bytes(label);
    for (const Micros time : {prediction_time, label_time, kept_until}) out.Signed(time);
    out.Unsigned(took_default ? 1 : 0);
    return std::move(out).Finish();
  }
  static Entry Decode(Decoder& in) {
    return {in.Bytes(), in.Bytes(), in.Signed(), in.Signed(), in.Signed(), in.Unsigned() != 0};
  }
};

class Joiner {
 public:
  explicit Joiner(const JoinScope& scope)
      : scope_(scope),
        halves_(scope.monitor.blank.like()),
        grid_(scope.monitor.grid()),
        wait_(absl::ToInt64Microseconds(*scope.monitor.wait())),
        predictions_(scope.head.join.predictions),
        labels_(scope.head.join.labels) {
    if (const auto& label = scope.monitor.join->default_label)
      default_label_ = EncodedTruth(ViewOf(*label));
  }

  // The entry is good as long as this is.
  Entry Parse(std::string_view bytes) {
    Decoder in(kept_.emplace_back(bytes));
    Entry entry = Entry::Decode(in);
    if (!scope_.database.Check(in.Finish())) return {};
    if (!entry.prediction.empty() && !internal::IsValidTime(entry.prediction_time))
      scope_.database.Check(DamagedState("a prediction's time is out of range"));
    entry.counted = TruthOf(entry);
    return entry;
  }
  std::string_view Keep(std::string_view id) { return kept_.emplace_back(id); }

  void Take(Entry& entry, const Half& half) {
    half.kind == Half::kPrediction ? TakePrediction(entry, half) : TakeLabel(entry, half);
  }

  // Gives it the default label, or forgets it, if the time for that has come.
  void Age(Entry& entry) {
    if (!entry.empty() && entry.kept_until <= scope_.now) Forget(entry);
    if (!entry.empty() && Due(entry) <= scope_.now) GiveUp(entry);
  }

  // The ids must come in order, which is much the fastest for both databases.
  void Stage(std::string_view id, Entry& entry) {
    Count(entry);
    if (entry.empty()) return erased_.push_back(id);
    ids_.push_back(id);
    dues_.push_back(std::max<Micros>(Due(entry), 1));  // as the index needs
    entries_.emplace_back(kept_.emplace_back(entry.Encoded()));
  }

  void Write() {
    if (!ids_.empty()) {
      scope_.database.Run(
          {"INSERT OR REPLACE INTO tallymark_events VALUES ($1, $2, $3, $4)",
           "INSERT INTO tallymark_events SELECT $1, * FROM unnest($2, $3, $4)"
           " ON CONFLICT (monitor, id) DO UPDATE SET due = excluded.due, halves = excluded.halves"},
          {scope_.monitor.id, ids_, dues_, entries_});
    }
    if (!erased_.empty()) {
      scope_.database.Run({"DELETE FROM tallymark_events WHERE monitor = $1 AND id = $2",
                           "DELETE FROM tallymark_events WHERE monitor = $1 AND id = ANY($2)"},
                          {scope_.monitor.id, erased_});
    }
  }

 private:
  bool TakesHalves() const { return internal::TakesHalves(scope_.monitor.blank.like()); }
  bool IsNear(Micros a, Micros b) const { return std::abs(a - b) <= wait_; }
  Micros KeptUntil(Micros time) const {
    return std::max(time, scope_.now) + wait_ + scope_.lateness;
  }
  static bool Waits(const Entry& entry) {
    return !entry.prediction.empty() && entry.label.empty() && !entry.took_default;
  }
  // A backfilled prediction takes the default label at once, and its own label then corrects that.
  Micros Due(const Entry& entry) const {
    return Waits(entry) && !default_label_.empty() ? entry.prediction_time + wait_ + scope_.lateness
                                                   : entry.kept_until;
  }
  PaneCounts& CountsOf(const Entry& entry) {
    return scope_.changes.counts[grid_.PaneStart(entry.prediction_time)];
  }

  void TakePrediction(Entry& entry, const Half& half) {
    ++predictions_.received;
    // An id may be used again after the wait.
    const Micros held_time = entry.prediction.empty() ? entry.label_time : entry.prediction_time;
    if (!entry.empty() && !IsNear(held_time, half.time)) Forget(entry);
    if (!entry.prediction.empty()) {
      ++predictions_.duplicate;
      return;
    }
    entry.prediction = half.values;
    entry.prediction_time = half.time;
    entry.kept_until = KeptUntil(half.time);
    CountsOf(entry) += {.predictions = 1, .pending = 1};
    ++predictions_.pending;
    if (TakesHalves()) AddRow(scope_.changes.added, entry, EncodedTruth(0.0), RowPart::kEstimated);
    if (!entry.label.empty()) Pair(entry);
  }

  void TakeLabel(Entry& entry, const Half& half) {
    ++labels_.received;
    if (!entry.prediction.empty() && !IsNear(entry.prediction_time, half.time)) {
      ++labels_.expired;
      return;
    }
    if (entry.prediction.empty() && !IsNear(entry.label_time, half.time)) Forget(entry);
    if (!entry.label.empty()) {
      ++labels_.duplicate;  // this label, or the one that it corrects
      if (half.kind != Half::kCorrection || half.time < entry.label_time) return;
      entry.label = half.values;
      entry.label_time = half.time;
      return;
    }
    entry.label = half.values;
    entry.label_time = half.time;
    ++labels_.pending;
    if (entry.prediction.empty()) entry.kept_until = KeptUntil(half.time);
    if (!entry.prediction.empty()) Pair(entry);
  }

  void Pair(Entry& entry) {
    const bool took_default = std::exchange(entry.took_default, false);
    CountsOf(entry) += {.labeled = 1, .pending = took_default ? 0 : -1};
    --(took_default ? predictions_.expired : predictions_.pending);
    --labels_.pending;
    ++predictions_.matched;
    ++labels_.matched;
  }

  // Ends the wait of a prediction.
  void GiveUp(Entry& entry) {
    --predictions_.pending;
    ++predictions_.expired;
    --CountsOf(entry).pending;
    entry.took_default = true;
  }

  void Forget(Entry& entry) {
    if (Waits(entry)) GiveUp(entry);
    if (entry.prediction.empty() && !entry.label.empty()) {
      --labels_.pending;
      ++labels_.expired;
    }
    Count(entry);
    entry = {};
  }

  std::string_view TruthOf(const Entry& entry) const {
    if (entry.prediction.empty()) return {};
    return entry.took_default ? default_label_ : entry.label;
  }

  // Gives the panes the entry's row, or corrects the one that they have.
  void Count(Entry& entry) {
    const std::string_view truth = TruthOf(entry);
    if (truth == entry.counted) return;
    if (entry.counted.empty()) return AddRow(scope_.changes.added, entry, truth);
    if (scope_.apply_now) scope_.apply_now();
    AddRow(scope_.changes.replaced, entry, entry.counted);
    AddRow(scope_.changes.added, entry, truth);
    CountsOf(entry);
    if (scope_.apply_now && !scope_.apply_now()) entry.label = entry.counted;
  }

  void AddRow(Tally& rows, const Entry& entry, std::string_view label,
              RowPart part = RowPart::kRealized) {
    Decoder of_label(label), in(entry.prediction);
    AnyRow row = halves_.Joined(DecodeTruth(of_label, numbers_), AnyRow::Decode(in));
    if (TakesHalves()) row.part = part;
    key_.resize(in.Length());
    for (std::string_view& value : key_) value = in.Bytes();
    if (scope_.database.Check(of_label.Finish()) && scope_.database.Check(in.Finish()))
      rows.Add(row, {SliceView(key_), absl::FromUnixMicros(entry.prediction_time)});
  }

  const JoinScope& scope_;
  const RowHalves halves_;
  const internal::WindowGrid grid_;
  const Micros wait_;
  JoinCounts::Side& predictions_;
  JoinCounts::Side& labels_;
  std::string default_label_;
  std::vector<double> numbers_;
  std::vector<std::string_view> key_;
  std::deque<std::string> kept_;
  std::vector<std::string_view> ids_, entries_, erased_;
  std::vector<int64_t> dues_;
};

}  // namespace

Half Half::Prediction(std::string_view id, Micros time, const AnyRow& prediction,
                      const SliceView& key) {
  Encoder out;
  prediction.Encode(out);
  out.Unsigned(key.values().size());
  for (const std::string_view value : key.values()) out.Bytes(value);
  return {kPrediction, time, std::string(id), std::move(out).Finish()};
}

Half Half::Label(std::string_view id, Micros time, TruthView truth, LabelMode mode) {
  return {mode == LabelMode::kReplace ? kCorrection : kLabel, time, std::string(id),
          EncodedTruth(truth)};
}

void JoinHalves(const JoinScope& scope, std::span<const Half> halves) {
  if (halves.empty()) return;
  std::vector<const Half*> sorted;
  sorted.reserve(halves.size());
  for (const Half& half : halves) {
    sorted.push_back(&half);
    if (half.kind == Half::kPrediction) scope.head.newest = std::max(scope.head.newest, half.time);
  }
  std::ranges::stable_sort(sorted, {}, &Half::id);
  std::vector<std::string_view> ids;
  for (const Half* half : sorted) {
    if (ids.empty() || ids.back() != half->id) ids.emplace_back(half->id);
  }

  Joiner joiner(scope);
  std::vector<Entry> entries(ids.size());
  scope.database.Run({"SELECT id, halves FROM tallymark_events WHERE monitor = $1 AND id = $2",
                      // The limit has each id found by the index, whatever the statistics say.
                      "SELECT found.* FROM unnest($2) wanted, LATERAL (SELECT id, halves"
                      " FROM tallymark_events WHERE monitor = $1 AND id = wanted LIMIT 1) found"},
                     {scope.monitor.id, ids}, [&](const Record& record) {
                       const auto id = std::ranges::lower_bound(ids, record.Bytes(0));
                       if (id != ids.end())
                         entries[static_cast<size_t>(id - ids.begin())] =
                             joiner.Parse(record.Bytes(1));
                     });
  auto half = sorted.begin();
  for (size_t i = 0; i < ids.size(); ++i) {
    for (; half != sorted.end() && (*half)->id == ids[i]; ++half) joiner.Take(entries[i], **half);
    joiner.Stage(ids[i], entries[i]);
  }
  joiner.Write();
}

void ExpireHalves(const JoinScope& scope) {
  Joiner joiner(scope);
  std::map<std::string_view, Entry> due;
  scope.database.Run(
      "SELECT id, halves FROM tallymark_events WHERE monitor = $1 AND due > 0 AND due <= $2"
      " ORDER BY due LIMIT 20000",
      {scope.monitor.id, scope.now}, [&](const Record& record) {
        due.emplace(joiner.Keep(record.Bytes(0)), joiner.Parse(record.Bytes(1)));
      });
  for (auto& [id, entry] : due) {
    joiner.Age(entry);
    joiner.Stage(id, entry);
  }
  joiner.Write();
}

bool AnyHalfIsDue(Database& database, const Definition& monitor, Micros now) {
  return database
      .Integer(
          "SELECT due FROM tallymark_events WHERE monitor = $1 AND due > 0 AND due <= $2 ORDER BY "
          "due LIMIT 1",
          {monitor.id, now})
      .has_value();
}

}  // namespace tallymark::store
