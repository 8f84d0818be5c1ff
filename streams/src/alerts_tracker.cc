// Applies alert rules to one window after another. docs/reference/format.md specifies the bytes.

#include <algorithm>

#include "alerts_rules.h"
#include "tallymark/encoding.h"
#include "tallymark/errors.h"
#include "tallymark/queries.h"
#include "tallymark/times.h"

namespace tallymark {

using internal::AlertCondition;
using internal::AlertRule;
using internal::Figures;
using text::Cat;

namespace {

constexpr std::string_view kTrackerKind = "alerts";

bool HasNoRows(const Report& report) {
  return report.rows == 0 && report.rejected.total() == 0 && report.rejected.estimated == 0;
}

std::string EncodeFigures(const Figures& figures) {
  const std::map<Figures::key_type, double> sorted(figures.begin(), figures.end());
  Encoder out;
  out.Unsigned(sorted.size());
  for (const auto& [place, value] : sorted) {
    out.Bytes(place.first);
    out.Bytes(place.second);
    out.Double(value);
  }
  return std::move(out).Finish();
}

Figures DecodeFigures(std::string_view bytes) {
  Decoder in(bytes);
  Figures figures;
  for (size_t count = in.Length(); count > 0; --count) {
    const Figures::key_type place{in.Bytes(), in.Bytes()};
    figures[place] = in.Double();
  }
  return figures;
}

}  // namespace

// The check of one window.
class AlertTracker::Round {
 public:
  Round(const AlertTracker& tracker, const Section& window)
      : tracker_(tracker), parsed_(*tracker.rules_.parsed_), window_(window) {}

  // Returns what is known of the part after this window.
  Watched Check(const Part& part, const std::string& id, const Watched& before) {
    const bool is_empty = HasNoRows(*part.report);
    Watched after = {is_empty ? before.empty_windows + 1 : 0};
    for (const AlertRule& rule : parsed_.rules) {
      const auto holds = [&](const AlertCondition& condition) {
        const std::optional<double> value = parsed_.FigureOf(condition.name, *part.report);
        if (!value || !condition.has_baseline()) return value && condition.Holds(*value, 0);
        const std::optional<double> baseline = Baseline(condition, id);
        return baseline && condition.Holds(*value, *baseline);
      };
      const auto found = before.streaks.find(rule.text);
      Streak streak = found != before.streaks.end() ? found->second : Streak();
      streak.windows = std::ranges::all_of(rule.conditions, holds) ? streak.windows + 1 : 0;
      streak.fired_on_empty &= is_empty;
      if (streak.windows >= rule.windows && !streak.fired_on_empty) {
        Fire(rule, part, id);
        streak.fired_on_empty = is_empty;
      }
      if ((streak.windows > 0 && rule.windows > 1) || streak.fired_on_empty)
        after.streaks[rule.text] = streak;
    }
    return after;
  }

  std::vector<Alert> alerts() && { return std::move(alerts_); }

 private:
  Figures ReadEarlier(absl::Duration ago) const {
    if (!window_.period) return {};
    const Period then = {window_.period->start - ago, window_.period->end - ago};
    if (tracker_.earlier_) {
      const std::optional<Section> section = tracker_.earlier_(then);
      return section ? parsed_.FiguresOf(parsed_.earlier_names, *section) : Figures();
    }
    const auto found = tracker_.remembered_.find(then.end);
    return found != tracker_.remembered_.end() ? DecodeFigures(*found->second) : Figures();
  }

  std::optional<double> Baseline(const AlertCondition& condition, const std::string& id) {
    if (!condition.has_baseline()) return std::nullopt;
    if (condition.ago && !earlier_.contains(*condition.ago))
      earlier_[*condition.ago] = ReadEarlier(*condition.ago);
    const Figures& figures = condition.ago ? earlier_[*condition.ago] : *condition.saved;
    const auto found = figures.find(Figures::key_type(id, condition.BaselineName()));
    return found != figures.end() ? std::optional(found->second) : std::nullopt;
  }

  void Fire(const AlertRule& rule, const Part& part, const std::string& id) {
    const AlertCondition& first = rule.conditions.front();
    const uint64_t rows = part.report->RowsOf(first.name);
    const double value = *parsed_.FigureOf(first.name, *part.report);
    const std::optional<double> baseline = Baseline(first, id);
    const Report::Entry* const entry = part.report->Find(first.name);
    const std::optional<Bounds> bounds = entry != nullptr ? entry->wide_bounds : std::nullopt;
    alerts_.push_back(
        {rule.text, first.name, value, rows, part.scope, part.key, window_.period,
         Cat(rule.text, ": ", first.name, " is ", text::Rounded(value),
             bounds ? Cat(" (anywhere from ", text::Rounded(bounds->low), " to ",
                          text::Rounded(bounds->high), ")")
                    : "",
             baseline ? Cat(", against a baseline of ", text::Rounded(baseline), ",") : "",
             " over ", rows, " ", RowsCalled(part.report->task_info, rows),
             part.scope == "total" ? "" : " of ", text::PartName(window_, part),
             window_.period ? Cat(" in the window to ", TimeText(window_.period->end)) : ""),
         baseline});
  }

  const AlertTracker& tracker_;
  const AlertRules::Parsed& parsed_;
  const Section& window_;
  std::map<absl::Duration, Figures> earlier_;
  std::vector<Alert> alerts_;
};

AlertTracker::AlertTracker(AlertRules rules, Earlier earlier)
    : rules_(std::move(rules)), earlier_(std::move(earlier)) {}

uint64_t AlertTracker::EmptyWindowsWanted() const {
  return rules_.empty() ? 0 : rules_.parsed_->empty_windows_wanted;
}

std::vector<Alert> AlertTracker::Check(const Section& window) {
  if (rules_.empty()) return {};
  const AlertRules::Parsed& parsed = *rules_.parsed_;
  const std::optional<Period>& period = window.period;
  if (period && last_end_ &&
      period->end - *last_end_ > parsed.step.value_or(period->end - period->start)) {
    for (auto& [id, watched] : watched_) {
      for (auto& [rule, streak] : watched.streaks) streak.windows = 0;
    }
  }

  Round round(*this, window);
  std::map<std::string, Watched> next;
  for (const Part& part : PartsOf(window)) {
    const std::string id = internal::PartId(part);
    const auto known = watched_.extract(id);
    Watched after = round.Check(part, id, known ? known.mapped() : Watched());
    if (!after.streaks.empty() || (part.scope == "slice" && EmptyWindowsWanted() > 0))
      next[id] = std::move(after);
  }
  // The rest have gone silent. That says nothing of a slice if all have, or if its rows may be in
  // the overflow.
  const bool tells = !HasNoRows(window.reports.total) && !window.reports.overflow;
  const Report nothing;
  for (const auto& [id, before] : watched_) {
    Decoder in(id);
    if (in.Bytes() != "slice" || before.empty_windows >= EmptyWindowsWanted()) continue;
    const Part part = {"slice", SliceKey::Decode(in), &nothing};
    if (part.key.values().size() != window.reports.keys.size()) continue;
    Watched& after = next[id] = tells ? round.Check(part, id, before) : before;
    if (tells) continue;
    for (auto& [rule, streak] : after.streaks) streak.windows = 0;
    // An id given as a key overflows every window, and must not be remembered for good.
    after.empty_windows += window.reports.overflow ? 1 : 0;
  }
  watched_ = std::move(next);

  if (period) last_end_ = period->end;
  if (period && !earlier_ && !parsed.earlier_names.empty()) {
    remembered_[period->end] = std::make_shared<const std::string>(
        EncodeFigures(parsed.FiguresOf(parsed.earlier_names, window)));
  }
  if (period)
    remembered_.erase(remembered_.begin(),
                      remembered_.upper_bound(period->end - parsed.longest_ago));
  return std::move(round).alerts();
}

std::string AlertTracker::Serialize() const {
  Encoder out;
  out.Unsigned(last_end_ ? 1 : 0);
  if (last_end_) out.Signed(absl::ToUnixMicros(*last_end_));
  out.Unsigned(watched_.size());
  for (const auto& [id, watched] : watched_) {
    out.Bytes(id);
    out.Unsigned(watched.empty_windows);
    out.Unsigned(watched.streaks.size());
    for (const auto& [rule, streak] : watched.streaks) {
      out.Bytes(rule);
      out.Unsigned(streak.windows);
      out.Unsigned(streak.fired_on_empty ? 1 : 0);
    }
  }
  out.Unsigned(remembered_.size());
  for (const auto& [end, figures] : remembered_) {
    out.Signed(absl::ToUnixMicros(end));
    out.Bytes(*figures);
  }
  return Seal({kTrackerKind, std::move(out).Finish()});
}

absl::Status AlertTracker::Restore(std::string_view bytes) {
  TALLYMARK_ASSIGN_OR_RETURN(body, UnsealAs(kTrackerKind, bytes));
  Decoder in(body);
  AlertTracker read(rules_, earlier_);
  if (in.Unsigned() != 0) read.last_end_ = absl::FromUnixMicros(in.Signed());
  for (size_t parts = in.Length(); parts > 0; --parts) {
    Watched& watched = read.watched_[std::string(in.Bytes())];
    watched.empty_windows = in.Unsigned();
    for (size_t streaks = in.Length(); streaks > 0; --streaks) {
      Streak& streak = watched.streaks[std::string(in.Bytes())];
      streak = {in.Unsigned(), in.Unsigned() != 0};
    }
  }
  for (size_t windows = in.Length(); windows > 0; --windows) {
    const absl::Time end = absl::FromUnixMicros(in.Signed());
    read.remembered_[end] = std::make_shared<const std::string>(in.Bytes());
  }
  TALLYMARK_RETURN_IF_ERROR(in.Finish());
  *this = std::move(read);
  return absl::OkStatus();
}

}  // namespace tallymark
