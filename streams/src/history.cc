#include "tallymark/history.h"

#include <algorithm>
#include <array>
#include <map>

#include "tally_held.h"
#include "tallymark/internal/calendar.h"
#include "tallymark/times.h"

namespace tallymark {

using internal::AnyState;
using text::Cat;

namespace {

constexpr OptionInfo kFrom = {.name = "from",
                              .type = OptionType::kText,
                              .help =
                                  "The start of the span, such as 2024-05-01 or 2024-05-01T12:00. "
                                  "The default is the first row."};
constexpr OptionInfo kTo = {
    .name = "to",
    .type = OptionType::kText,
    .help = "The end of the span, which is not part of it. The default takes in the last row."};
constexpr OptionInfo kRollUpWindow = {
    .name = "window",
    .type = OptionType::kText,
    .help = "Divide the span into windows, such as 1h, 1d, 1w (from Monday) or 1mo."};
constexpr OptionInfo kZone = {
    .name = "tz",
    .type = OptionType::kText,
    .help = "The time zone of the windows, and of times that give none, such as Europe/Paris.",
    .default_value = "UTC"};
constexpr OptionInfo kKeptKeys = {
    .name = "by",
    .type = OptionType::kList,
    .help =
        "The keys to keep slices by. The default is all of them, and an empty text keeps none."};

absl::StatusOr<absl::Time> ReadEnd(std::string_view name, const std::optional<std::string>& given,
                                   absl::TimeZone zone, absl::Time open) {
  if (!given) return open;
  absl::StatusOr<absl::Time> time = internal::ReadLocalTime(*given, zone);
  if (time.ok()) return time;
  const std::string_view why =
      absl::IsOutOfRange(time.status())
          ? "is outside the years 1 to 9999; a Unix number must be in seconds"
          : text::Message(time.status());
  return absl::InvalidArgumentError(Cat("`", name, "` ", text::Quoted(*given), " ", why));
}

// A front end that splits an empty text at its commas makes a list of one empty text.
bool MeansNoKeys(const OptionValue& by) {
  return by == "" || by == OptionValue::List() || by == OptionValue::List(1);
}

// Where each of the wanted keys is among those that the rows have.
absl::StatusOr<std::vector<size_t>> PlacesOf(const std::vector<std::string>& wanted,
                                             const std::vector<std::string>& keys) {
  std::vector<size_t> places;
  for (const std::string& key : wanted) {
    places.push_back(static_cast<size_t>(std::ranges::find(keys, key) - keys.begin()));
    if (places.back() < keys.size()) continue;
    return absl::InvalidArgumentError(
        Cat("`by` names ", text::Quoted(key), ", but the rows ",
            keys.empty() ? "have no slices"
                         : Cat("are sliced by ", text::Quoted(text::Join(keys), SIZE_MAX))));
  }
  return places;
}

absl::Status TooManyWindows() {
  return absl::ResourceExhaustedError(Cat("the span has more windows than the limit of ",
                                          kMaxOpenPanes,
                                          "; choose a longer `window` or a shorter span"));
}

void Include(std::optional<LabelCoverage>& sum, const std::optional<LabelCoverage>& labels) {
  if (labels) sum = sum.value_or(LabelCoverage()) += *labels;
}

Section SectionOfRows(const Tally& rows, std::optional<Period> period,
                      std::optional<LabelCoverage> labels) {
  return {std::move(rows.Compute().value().whole.reports), period, labels};
}

}  // namespace

OptionList HistoryOptions::Declared() {
  static constexpr std::array kAll = {&kFrom, &kTo, &kRollUpWindow, &kZone, &kKeptKeys};
  return kAll;
}

absl::StatusOr<HistoryOptions> HistoryOptions::From(const NamedOptions& options) {
  NamedOptions given = options;
  HistoryOptions own;
  if (const auto by = given.find(kKeptKeys.name); by != given.end() && MeansNoKeys(by->second)) {
    own.by.emplace();
    given.erase(by);
  }
  TALLYMARK_ASSIGN_OR_RETURN(read, ReadOptions(given, Declared()));
  for (const auto& [field, option] : {std::pair(&own.from, &kFrom),
                                      {&own.to, &kTo},
                                      {&own.window, &kRollUpWindow},
                                      {&own.tz, &kZone}}) {
    if (read.contains(option->name)) *field = ValueOf(*option, read).text();
  }
  if (read.contains(kKeptKeys.name)) own.by = ValueOf(kKeptKeys, read).list();
  return own;
}

std::optional<std::string> History::Widening() const {
  if (!is_widened) return std::nullopt;
  const auto end = [&](std::string_view word, absl::Time time) {
    const bool is_open = time == absl::InfinitePast() || time == absl::InfiniteFuture();
    return is_open ? std::string() : Cat(word, text::LocalTimeText(time, zone));
  };
  return Cat("the span was widened to run", end(" from ", span.start), end(" to ", span.end),
             ", since rows are kept in panes that cannot be divided");
}

Result History::Compute() const {
  Result result = {
      .whole = SectionOfRows(total, std::nullopt, labels), .watermark = newest, .zone = zone};
  if (!windows) return result;
  result.windows.emplace().reserve(windows->size());
  for (const PeriodRows& window : *windows)
    result.windows->push_back(SectionOfRows(window.state, window.period, window.labels));
  if (!windows->empty()) result.earliest = windows->front().period.start;
  return result;
}

Tally History::State() const {
  if (!windows || !fixed_window) return total;
  TallyOptions options = (timeless           ? *timeless
                          : windows->empty() ? total
                                             : windows->front().state)
                             .options();
  options.window = fixed_window;
  Tally state = Tally::Create(total.like(), options).value();
  for (const PeriodRows& window : *windows) {
    if (internal::RowsSeen(window.state) > 0)
      state.SetPane(window.period.start, window.state).IgnoreError();
  }
  if (timeless) state.SetPane(absl::InfinitePast(), *timeless).IgnoreError();
  if (newest) state.AdvanceTo(*newest, [](const Window<Tally>& /*none closes*/) {});
  return state;
}

struct HistoryBuilder::Parts {
  struct Rows {
    absl::Time end;
    AnyState state;
    std::optional<LabelCoverage> labels = std::nullopt;
  };

  // Checks rows that are about to be added, and counts them.
  absl::StatusOr<const AnyState*> Admit(const Tally& rows) {
    const AnyState* state = rows.held_->timeless();
    if (state == nullptr || rows.options().by != keys)
      return absl::FailedPreconditionError("a pane must have the history's keys, and no windows");
    TALLYMARK_RETURN_IF_ERROR(internal::SameOptions(like, rows.like()));
    TALLYMARK_RETURN_IF_ERROR(internal::CheckRowLimit(seen + internal::RowsSeen(rows)));
    seen += internal::RowsSeen(rows);
    return state;
  }

  absl::Status Cuts(std::string_view what, Period pane, std::string_view advice) const {
    return absl::InvalidArgumentError(
        Cat(what, " cuts through the rows from ", text::LocalTimeText(pane.start, zone), " to ",
            text::LocalTimeText(pane.end, zone), ", which are kept as one; ", advice));
  }

  // The window of a pane within the span. Without windows, there is one for all time.
  absl::StatusOr<Rows*> WindowOf(Period pane) {
    const Period window = calendar ? calendar->WindowAt(pane.start) : span;
    if (window.end < pane.end) {
      const absl::Duration length = pane.end - pane.start;
      return Cuts(
          "the edge of a window", pane,
          Cat("choose a `window` that is a multiple of ", DurationText(length),
              zone == absl::UTCTimeZone() ? ""
                                          : ", and leave out `tz` unless its offset is one too",
              length > absl::Hours(24) ? ", written in days" : "",
              ", or a span without these rows"));
    }
    if (windows.size() >= kMaxOpenPanes && !windows.contains(window.start)) return TooManyWindows();
    auto found = windows.find(window.start);
    if (found == windows.end())
      found = windows.emplace(window.start, Rows{window.end, blank}).first;
    // Panes mostly come in order, so the last window is likely to be whole.
    if (latest != nullptr && latest != &found->second) latest->state.Compact();
    return latest = &found->second;
  }

  // The length of the windows, if a Tally would have the same ones.
  std::optional<absl::Duration> FixedWindow() const {
    if (!calendar || !calendar->is_fixed()) return std::nullopt;
    const absl::Duration length = calendar->usual_length();
    for (const auto& [start, rows] : windows) {
      if (rows.end - start != length ||
          (start - absl::UnixEpoch()) % length != absl::ZeroDuration())
        return std::nullopt;
    }
    return length;
  }

  AnyAccumulator like;
  std::vector<std::string> keys;  // of the panes
  std::vector<size_t> places;     // of the kept keys among those
  size_t max_slices;
  AnyState blank;  // with the kept keys, and room for any number of slices
  AnyState timeless;
  Period span;
  absl::TimeZone zone;
  std::optional<internal::Calendar> calendar;
  std::map<absl::Time, Rows> windows = {};
  Rows* latest = nullptr;
  uint64_t seen = 0;
  bool is_widened = false;
  std::optional<absl::Time> newest = std::nullopt;
};

HistoryBuilder::HistoryBuilder(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
HistoryBuilder::HistoryBuilder(HistoryBuilder&& other) noexcept = default;
HistoryBuilder& HistoryBuilder::operator=(HistoryBuilder&& other) noexcept = default;
HistoryBuilder::~HistoryBuilder() = default;

absl::StatusOr<HistoryBuilder> HistoryBuilder::Create(const Tally& blank,
                                                      const HistoryOptions& options) {
  TALLYMARK_ASSIGN_OR_RETURN(zone, internal::ReadZone(options.tz.value_or("UTC")));
  TALLYMARK_ASSIGN_OR_RETURN(from, ReadEnd(kFrom.name, options.from, zone, absl::InfinitePast()));
  TALLYMARK_ASSIGN_OR_RETURN(to, ReadEnd(kTo.name, options.to, zone, absl::InfiniteFuture()));
  if (to <= from)
    return absl::InvalidArgumentError(
        "`to` must be later than `from`, and is not part of the span");
  std::optional<internal::Calendar> calendar;
  if (options.window) {
    TALLYMARK_ASSIGN_OR_RETURN(windows, internal::Calendar::Create(*options.window, zone));
    if (options.from && options.to && (to - from) / windows.usual_length() > int64_t{kMaxOpenPanes})
      return TooManyWindows();
    calendar = windows;
  }
  const TallyOptions layout = blank.options();
  TallyOptions kept = {.by = options.by.value_or(layout.by)};
  TALLYMARK_ASSIGN_OR_RETURN(places, PlacesOf(kept.by, layout.by));
  if (!kept.by.empty()) kept.max_slices = kMaxSlices;
  TALLYMARK_ASSIGN_OR_RETURN(empty, Tally::Create(blank.like(), kept));
  const AnyState& state = empty.held_->blank;
  return HistoryBuilder(std::make_unique<Parts>(Parts{blank.like(),
                                                      layout.by,
                                                      std::move(places),
                                                      layout.max_slices.value_or(0),
                                                      state,
                                                      state,
                                                      {from, to},
                                                      zone,
                                                      calendar}));
}

Period HistoryBuilder::span() const { return parts_->span; }

bool HistoryBuilder::WidenFor(Period pane) {
  Period& span = parts_->span;
  const auto cuts = [&](absl::Time end) { return pane.start < end && end < pane.end; };
  if (!cuts(span.start) && !cuts(span.end)) return false;
  span = {std::min(span.start, pane.start), std::max(span.end, pane.end)};
  return parts_->is_widened = true;
}

absl::Status HistoryBuilder::Add(const PeriodRows& pane, std::optional<absl::Time> newest) {
  const Period span = parts_->span;
  if (pane.period.end <= span.start || pane.period.start >= span.end) return absl::OkStatus();
  if (internal::RowsSeen(pane.state) == 0 && !(pane.labels && pane.labels->predictions > 0))
    return absl::OkStatus();
  if (pane.period.start < span.start || pane.period.end > span.end) {
    return parts_->Cuts(pane.period.start < span.start ? "`from`" : "`to`", pane.period,
                        "give one of those two times");
  }
  TALLYMARK_ASSIGN_OR_RETURN(rows, parts_->Admit(pane.state));
  TALLYMARK_ASSIGN_OR_RETURN(window, parts_->WindowOf(pane.period));
  window->state.MergeByKeys(*rows, parts_->places);
  Include(window->labels, pane.labels);
  parts_->newest = std::max(parts_->newest, newest);
  return absl::OkStatus();
}

absl::Status HistoryBuilder::AddTimeless(const Tally& rows) {
  if (parts_->span.start != absl::InfinitePast() || parts_->span.end != absl::InfiniteFuture())
    return absl::OkStatus();
  TALLYMARK_ASSIGN_OR_RETURN(state, parts_->Admit(rows));
  parts_->timeless.MergeByKeys(*state, parts_->places);
  return absl::OkStatus();
}

History HistoryBuilder::Finish() && {
  Parts& parts = *parts_;
  const auto with_cap = [](AnyState state, size_t max_slices) {
    state.SetMaxSlices(max_slices);
    return Tally(Tally::Held::Of(std::move(state)));
  };
  // The windows share one cap, so that they fit in one Tally.
  size_t window_cap = std::max(parts.max_slices, parts.timeless.slice_count());
  AnyState total = parts.timeless;
  std::optional<LabelCoverage> labels;
  for (const auto& [start, rows] : parts.windows) {
    internal::MergeChecked(total, rows.state);
    Include(labels, rows.labels);
    window_cap = std::max(window_cap, rows.state.slice_count());
  }
  const size_t total_cap = std::max(parts.max_slices, total.slice_count());
  History history = {.total = with_cap(std::move(total), total_cap),
                     .labels = labels,
                     .newest = parts.newest,
                     .fixed_window = parts.FixedWindow(),
                     .zone = parts.zone,
                     .span = parts.span,
                     .is_widened = parts.is_widened};
  if (!parts.calendar) return history;
  if (internal::RowsSeen(parts.timeless) > 0)
    history.timeless = with_cap(std::move(parts.timeless), window_cap);
  history.windows.emplace().reserve(parts.windows.size());
  for (auto& [start, rows] : parts.windows)
    history.windows->push_back(
        {{start, rows.end}, with_cap(std::move(rows.state), window_cap), rows.labels});
  return history;
}

namespace {

// Fails if the span, or its windows, would need the times of rows that have lost them.
absl::Status CheckTimesAreKept(const Tally& tally, const Tally& paneless,
                               const HistoryOptions& options, Period span) {
  if (!options.from && !options.to && !options.window) return absl::OkStatus();
  const TallyOptions layout = tally.options();
  if (!layout.window) {
    return absl::FailedPreconditionError(
        "the state has no time windows, so it takes no `from`, `to` or `window`");
  }
  if (paneless.rows() == 0) return absl::OkStatus();
  const std::string lost = "the rows of the state's closed windows no longer have their times";
  if (!layout.lateness || !tally.watermark()) return absl::FailedPreconditionError(lost);
  const absl::Duration since_epoch = *tally.watermark() - *layout.lateness - absl::UnixEpoch();
  const absl::Time open =
      absl::UnixEpoch() + absl::Floor(since_epoch, *layout.step) + *layout.step - *layout.window;
  if (span.start >= open) return absl::OkStatus();
  return absl::FailedPreconditionError(
      Cat(lost, "; give a `from` of ", TimeText(open), " or later, or keep the rows in a store"));
}

}  // namespace

absl::StatusOr<History> RollUp(const Tally& tally, const HistoryOptions& options) {
  TALLYMARK_ASSIGN_OR_RETURN(builder, HistoryBuilder::Create(tally, options));
  if (options.from || options.to)
    tally.ForEachPane([&](Period period, const Tally& /*rows*/) { builder.WidenFor(period); });
  const Period span = builder.span();
  const Tally paneless = tally.Paneless();
  TALLYMARK_RETURN_IF_ERROR(CheckTimesAreKept(tally, paneless, options, span));
  absl::Status status = builder.AddTimeless(paneless);
  // A state knows the time of no row but its newest.
  const std::optional<absl::Time> newest =
      tally.watermark() < span.end ? tally.watermark() : std::nullopt;
  tally.ForEachPane([&](Period period, const Tally& rows) {
    if (status.ok()) status = builder.Add({period, rows}, newest);
  });
  TALLYMARK_RETURN_IF_ERROR(status);
  return std::move(builder).Finish();
}

absl::StatusOr<Tally> KeepKeys(const Tally& tally,
                               const std::optional<std::vector<std::string>>& by) {
  if (!by) return tally.WithoutWindows();
  TALLYMARK_ASSIGN_OR_RETURN(history, RollUp(tally.WithoutWindows(), {.by = by}));
  return std::move(history.total);
}

}  // namespace tallymark
