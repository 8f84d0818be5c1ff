#include "tallymark/tally.h"

#include <map>

#include "named_options.h"
#include "partition.h"
#include "tally_held.h"
#include "tallymark/state_file.h"

namespace tallymark {

using internal::AnyLastRows;
using internal::AnyState;
using internal::AnyWindows;
using text::Cat;

namespace {

// A batch may go this far past the limit on parts before it is refused.
constexpr size_t kRowsBetweenChecks = size_t{1} << 15;

absl::Status Invalid(std::string_view message) { return absl::InvalidArgumentError(Cat(message)); }

absl::Status NotForLastRows(std::string_view what) {
  return absl::FailedPreconditionError(
      Cat("a state of the last rows cannot be ", what, ", but its current window can"));
}

absl::StatusOr<AnyState> BlankFor(const AnyAccumulator& like, const TallyOptions& options) {
  if (options.by.empty() && options.max_slices) return Invalid("`max_slices` needs `by`");
  if (options.by.empty()) return AnyState(like.Empty());
  return internal::Wrap<AnyState>(AnyState::Slices::Create(
      {options.by, options.max_slices.value_or(SliceOptions().max_slices)}, like));
}

absl::StatusOr<Report> ReportOf(const AnyAccumulator& accumulator) { return accumulator.Compute(); }

// A rejected row takes no place among the last rows, but it must not go unseen.
void ShowRejected(const Tally& tally, Result& result) {
  if (tally.options().last) result.whole.reports.total.rejected.counts = tally.rejected().counts;
}

}  // namespace

// Without a time a row is in no window, and Windowed counts it apart from them.
void internal::RejectIn(AnyWindows& windows, Rejection reason, const Place& place) {
  windows.Reject(place.time.value_or(absl::InfinitePast()), place.key, reason);
}

bool internal::AddToLastRows(AnyLastRows& last, const AnyState& blank, const SliceView& key,
                             const AnyRow& row) {
  const auto* slices = blank.slices();
  if (slices == nullptr) return last.Add(SliceKey(), row);
  if (key.values().size() == slices->options().keys.size()) return last.Add(SliceKey(key), row);
  last.Reject(Rejection::kMalformed);
  return false;
}

Tally::Held Tally::Held::Of(Layout layout) {
  const auto* windows = std::get_if<AnyWindows>(&layout);
  const auto* last = std::get_if<AnyLastRows>(&layout);
  AnyState blank = windows != nullptr ? windows->Empty().Total()
                   : last != nullptr  ? last->Current().Empty()
                                      : std::get<AnyState>(layout).Empty();
  AnyAccumulator like = blank.Total();
  return {std::move(layout), std::move(blank), std::move(like)};
}

AnyState Tally::Held::Pooled() const {
  if (const auto* windows = std::get_if<AnyWindows>(&layout)) return windows->Total();
  const auto* last = std::get_if<AnyLastRows>(&layout);
  return last != nullptr ? last->Current() : std::get<AnyState>(layout);
}

absl::StatusOr<size_t> Tally::Held::CountRows(const Events& events, bool needs_times) const {
  const absl::StatusOr<size_t> rows = like.CountRows(events.columns, events.weights);
  if (!rows.ok()) return Invalid(text::Message(rows.status()));
  const auto misfit = [&](std::string_view what, size_t size) {
    return Invalid(
        Cat("there are ", text::Counted(*rows, "row"), ", but ", text::Counted(size, what)));
  };
  if (const auto* slices = blank.slices()) {
    if (events.keys.size() != slices->options().keys.size()) {
      return Invalid(Cat("the rows need a column of keys for each of ",
                         text::Quoted(text::Join(slices->options().keys)), ", but have ",
                         events.keys.size()));
    }
    for (const TextColumn& keys : events.keys) {
      if (keys.size() != *rows) return misfit("key", keys.size());
    }
  }
  if (std::holds_alternative<AnyWindows>(layout) && events.times.size() != *rows &&
      (needs_times || !events.times.empty()))
    return misfit("time", events.times.size());
  return *rows;
}

Tally::Tally(Held held) : held_(std::make_unique<Held>(std::move(held))) {}
Tally::Tally(AnyAccumulator accumulator) : Tally(Held::Of(AnyState(std::move(accumulator)))) {}
Tally::Tally(const Tally& other) : Tally(*other.held_) {}
Tally::Tally(Tally&& other) noexcept = default;
Tally& Tally::operator=(const Tally& other) { return *this = Tally(other); }
Tally& Tally::operator=(Tally&& other) noexcept = default;
Tally::~Tally() = default;

absl::StatusOr<Tally> Tally::Create(const AnyAccumulator& like, const TallyOptions& options) {
  TALLYMARK_ASSIGN_OR_RETURN(blank, BlankFor(like, options));
  if (options.window && options.last) return Invalid("give either `window` or `last`, not both");
  if (!options.window && (options.step || options.lateness))
    return Invalid(
        Cat(options.step ? "`step`" : "`lateness`", " is for time windows, and needs `window`"));
  if (options.last) {
    TALLYMARK_ASSIGN_OR_RETURN(last, AnyLastRows::Create(*options.last, blank));
    return Tally(Held::Of(std::move(last)));
  }
  if (!options.window) return Tally(Held::Of(std::move(blank)));
  const absl::Duration lateness = options.lateness.value_or(absl::InfiniteDuration());
  TALLYMARK_ASSIGN_OR_RETURN(windows,
                             AnyWindows::Create({*options.window, options.step, lateness}, blank));
  return Tally(Held::Of(std::move(windows)));
}

absl::StatusOr<Tally> Tally::Create(NamedOptions options) {
  TALLYMARK_ASSIGN_OR_RETURN(own,
                             TallyOptions::From(TakeOptions(options, TallyOptions::Declared())));
  TALLYMARK_ASSIGN_OR_RETURN(
      like, internal::AccumulatorFrom(std::move(options), TallyOptions::Declared()));
  return Create(like, own);
}

absl::StatusOr<Tally> Tally::Parse(std::string_view bytes) {
  internal::EarlierParts none;
  return ParseAfter(none, bytes);
}

absl::StatusOr<Tally> Tally::ParseAfter(internal::EarlierParts& earlier, std::string_view bytes) {
  TALLYMARK_ASSIGN_OR_RETURN(envelope, Unseal(bytes));
  if (envelope.kind == internal::kCheckpointKind) {
    bytes = Decoder(envelope.body).Bytes();
    TALLYMARK_ASSIGN_OR_RETURN(within, Unseal(bytes));
    envelope = within;
  }
  const auto held = [](auto parsed) -> absl::StatusOr<Tally> {
    if (!parsed.ok()) return parsed.status();
    return Tally(Held::Of(*std::move(parsed)));
  };
  if (envelope.kind == AnyWindows::kKind) return held(AnyWindows::ParseAfter(earlier, bytes));
  if (envelope.kind == AnyLastRows::kKind) return held(AnyLastRows::ParseAfter(earlier, bytes));
  return held(AnyState::ParseAfter(earlier, bytes));
}

std::string Tally::Serialize() const {
  internal::EarlierParts none;
  return SerializeAfter(none);
}

std::string Tally::SerializeAfter(internal::EarlierParts& earlier) const {
  return std::visit([&](const auto& state) { return state.SerializeAfter(earlier); },
                    held_->layout);
}

absl::StatusOr<Tally> Tally::Load(const std::filesystem::path& path) {
  TALLYMARK_ASSIGN_OR_RETURN(bytes, ReadStateFile(path));
  absl::StatusOr<Tally> tally = Parse(bytes);
  if (!tally.ok()) return text::InContext(text::Printable(path.native()), tally.status());
  return tally;
}

absl::Status Tally::Save(const std::filesystem::path& path) const {
  return WriteStateFile(path, Serialize());
}

bool Tally::Add(const AnyRow& row, const Place& place) {
  if (AnyState* state = held_->timeless()) return state->Add(place.key, row);
  if (AnyLastRows* last = held_->last())
    return internal::AddToLastRows(*last, held_->blank, place.key, row);
  if (place.time) return held_->windows()->Add(*place.time, place.key, row);
  Reject(Rejection::kMissing, place);
  return false;
}

absl::StatusOr<size_t> Tally::AddBatch(const Events& events) {
  TALLYMARK_ASSIGN_OR_RETURN(rows, held_->CountRows(events, /*needs_times=*/true));
  if (AnyAccumulator* whole = accumulator()) return whole->AddBatch(events.columns, events.weights);
  internal::Partition partition(events, held_->blank, like());
  if (AnyState* state = held_->timeless()) return partition.AddTo(*state, 0, rows);
  size_t accepted = 0;
  if (held_->last() != nullptr) {
    for (size_t row = 0; row < rows; ++row)
      accepted += Add(partition.RowAt(row), {partition.KeyAt(row)}) ? 1 : 0;
    return accepted;
  }
  // Only a batch that could pass the limit needs a way back.
  TALLYMARK_ASSIGN_OR_RETURN(room, held_->Room(rows));
  const std::unique_ptr<Held> before = rows > room ? std::make_unique<Held>(*held_) : nullptr;
  AnyWindows& windows = *held_->windows();
  for (size_t first = 0; first < rows;) {
    if (internal::IsValidTime(events.times[first]))
      windows.AdvanceTo(absl::FromUnixMicros(events.times[first]));
    const size_t most = first + std::max<size_t>(room, kRowsBetweenChecks);
    const size_t end = partition.NextClosingRow(windows, first + 1, absl::InfiniteFuture(), most);
    accepted += partition.AddTo(windows, first, end);
    first = end;
    if (before == nullptr) continue;
    const absl::StatusOr<uint64_t> left = held_->Room();
    if (!left.ok()) {
      *held_ = std::move(*before);
      return left.status();
    }
    room = *left;
  }
  return accepted;
}

void Tally::Reject(Rejection reason, const Place& place) {
  if (AnyState* state = held_->timeless()) return state->Reject(place.key, reason);
  if (AnyLastRows* last = held_->last()) return last->Reject(reason);
  internal::RejectIn(*held_->windows(), reason, place);
}

absl::Status Tally::Merge(const Tally& other) {
  if (held_->last() != nullptr || other.held_->last() != nullptr) return NotForLastRows("merged");
  if (held_->layout.index() != other.held_->layout.index()) {
    return absl::FailedPreconditionError(
        "the states differ in layout: only one has time windows (`window`)");
  }
  if (this == &other) return Merge(Tally(other));
  if (AnyState* state = held_->timeless()) return state->Merge(*other.held_->timeless());
  return held_->windows()->Merge(*other.held_->windows());
}

absl::StatusOr<Tally> Tally::Narrow(const std::vector<std::string>& metrics) const {
  if (held_->last() != nullptr) return NotForLastRows("narrowed");
  if (const AnyState* state = held_->timeless()) {
    TALLYMARK_ASSIGN_OR_RETURN(narrow, state->Narrow(metrics));
    return Tally(Held::Of(std::move(narrow)));
  }
  TALLYMARK_ASSIGN_OR_RETURN(narrow, held_->windows()->Narrow(metrics));
  return Tally(Held::Of(std::move(narrow)));
}

Tally Tally::Empty() const {
  if (const AnyWindows* windows = held_->windows()) return held_->With(windows->Empty());
  if (const AnyLastRows* last = held_->last())
    return held_->With(*AnyLastRows::Create(last->size(), held_->blank));
  return held_->With(held_->blank);
}

void Tally::Compact() {
  if (AnyState* state = held_->timeless()) state->Compact();
  if (AnyWindows* windows = held_->windows()) windows->Compact();
}

uint64_t Tally::rows() const {
  return std::visit([](const auto& state) { return state.rows(); }, held_->layout);
}

Rejections Tally::rejected() const {
  return std::visit([](const auto& state) { return state.rejected(); }, held_->layout);
}

absl::StatusOr<Result> Tally::Compute() const {
  absl::StatusOr<Result> result = Read(ReportOf);
  if (result.ok()) ShowRejected(*this, *result);
  return result;
}

absl::StatusOr<LazyResult> Tally::ComputeLazily() const {
  absl::StatusOr<LazyResult> result = ReadLazily(ReportOf);
  if (result.ok()) ShowRejected(*this, result->head);
  return result;
}

AnyAccumulator Tally::Total() const { return held_->Pooled().Total(); }

Tally Tally::WithoutWindows() const { return held_->With(held_->Pooled()); }

Breakdown<AnyAccumulator> Tally::Slices() const {
  const auto copy = [](const AnyAccumulator& each) { return each; };
  const AnyState* state = held_->timeless();
  return state != nullptr ? state->BreakDown(copy) : held_->Pooled().BreakDown(copy);
}

Breakdown<AnyAccumulator> Tally::SlicesOnce() const {
  const AnyWindows* windows = held_->windows();
  return windows != nullptr ? held_->With(windows->TotalOnce()).Slices() : Slices();
}

std::optional<Window<Tally>> Tally::Current() const {
  if (!watermark()) return std::nullopt;
  return held_->With(held_->windows()->Current());
}

void Tally::AdvanceTo(absl::Time now, absl::FunctionRef<void(Window<Tally>)> on_close) {
  if (AnyWindows* windows = held_->windows())
    windows->AdvanceTo(now,
                       [&](Window<AnyState> window) { on_close(held_->With(std::move(window))); });
}

std::optional<absl::Time> Tally::watermark() const {
  const AnyWindows* windows = held_->windows();
  if (windows == nullptr || windows->clock() == absl::InfinitePast()) return std::nullopt;
  return windows->clock();
}

std::optional<absl::Time> Tally::earliest() const {
  return held_->windows() != nullptr ? held_->windows()->earliest() : std::nullopt;
}

size_t Tally::part_count() const {
  if (const AnyWindows* windows = held_->windows()) return windows->pane_count();
  const AnyState* state = held_->timeless();
  return state != nullptr ? state->slice_count() : 0;
}

const AnyAccumulator& Tally::like() const { return held_->like; }

TallyOptions Tally::options() const {
  TallyOptions options;
  if (const auto* slices = held_->blank.slices()) {
    options.by = slices->options().keys;
    options.max_slices = slices->options().max_slices;
  }
  if (const AnyWindows* windows = held_->windows()) {
    const auto [window, step, lateness] = windows->options();
    options.window = window;
    options.step = step;
    if (lateness != absl::InfiniteDuration()) options.lateness = lateness;
  }
  if (const AnyLastRows* last = held_->last()) options.last = last->size();
  return options;
}

AnyAccumulator* Tally::accumulator() {
  return held_->timeless() != nullptr ? held_->timeless()->whole() : nullptr;
}

absl::StatusOr<Breakdown<Comparison>> Compare(const Tally& a, const Tally& b) {
  const Breakdown<AnyAccumulator> of_a = a.Slices();
  const Breakdown<AnyAccumulator> of_b = b.Slices();
  TALLYMARK_ASSIGN_OR_RETURN(total, Compare(of_a.total, of_b.total));
  Breakdown<Comparison> compared = {std::move(total)};
  if (of_a.keys != of_b.keys) {
    compared.total.notes.emplace_back("the states differ in `by`, so only totals are compared");
    return compared;
  }
  // A slice that one state lacks has no rows there, unless they are in its overflow.
  std::map<SliceKey, std::pair<const AnyAccumulator*, const AnyAccumulator*>> pairs;
  for (const auto& [key, slice] : of_a.slices) pairs.try_emplace(key, &slice, &b.like());
  for (const auto& [key, slice] : of_b.slices)
    pairs.try_emplace(key, &a.like(), &b.like()).first->second.second = &slice;
  compared.keys = of_a.keys;
  for (const auto& [key, pair] : pairs) {
    if ((of_a.overflow && pair.first->rows() == 0) || (of_b.overflow && pair.second->rows() == 0))
      continue;
    Comparison& slice =
        compared.slices.emplace_back(key, *Compare(*pair.first, *pair.second)).second;
    slice.notes.clear();  // they are those of the total
  }
  if (of_a.overflow || of_b.overflow)
    compared.total.notes.emplace_back("rows past the cap on slices are compared only in the total");
  return compared;
}

}  // namespace tallymark
