// Reads alert rules from their text.

#include "tallymark/alerts.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "alerts_rules.h"
#include "tallymark/errors.h"
#include "tallymark/tally.h"
#include "tallymark/times.h"

namespace tallymark {

using internal::AlertCondition;
using internal::AlertRule;
using text::Cat;

namespace {

constexpr double kLongestStreak = 100'000;

std::string Stripped(std::string_view text) {
  return std::string(absl::StripAsciiWhitespace({text.data(), text.size()}));
}

bool IsCount(std::string_view name) { return name == "rows" || name == "rejected"; }

template <class... Pieces>
absl::Status BadRule(std::string_view rule, const Pieces&... why) {
  return absl::InvalidArgumentError(Cat("`alerts`: ", text::Quoted(rule, SIZE_MAX), " ", why...));
}

// The rule with blanks in place of each output's name, as in "f1[a<b]", which may be any text.
std::string WithoutOutputs(std::string_view rule, const Report& sample) {
  std::string bare(rule);
  for (size_t open = bare.find('['); open != std::string::npos; open = bare.find('[', open + 1)) {
    size_t longest = 0;
    for (const Report::Output& output : sample.outputs) {
      if (rule.substr(open + 1).starts_with(output.name + ']'))
        longest = std::max(longest, output.name.size());
    }
    bare.replace(open + 1, longest, longest, ' ');
  }
  return bare;
}

// A comma within parentheses is part of a path.
std::vector<std::string_view> ComparisonsIn(std::string_view rule, const Report& sample) {
  const std::string bare = WithoutOutputs(rule, sample);
  std::vector<std::string_view> pieces;
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i < rule.size(); ++i) {
    depth += (bare[i] == '(' ? 1 : 0) - (bare[i] == ')' ? 1 : 0);
    if (bare[i] != ',' || depth > 0) continue;
    pieces.push_back(rule.substr(start, i - start));
    start = i + 1;
  }
  pieces.push_back(rule.substr(start));
  return pieces;
}

// A limit such as "1.25 * ago(1d) + 3", in its parts.
struct LimitText {
  double factor = 1;
  std::string function = {};  // none for a plain number
  std::string argument = {};
  double offset = 0;
};

std::optional<LimitText> SplitLimit(std::string_view limit) {
  const auto number = [](std::string_view digits) {
    return text::ReadNumber(Stripped(digits)).value_or(NAN);
  };
  const size_t open = limit.find('(');
  const size_t close = limit.rfind(')');
  if (open == std::string_view::npos || close == std::string_view::npos || close < open) {
    const double plain = number(limit);
    return std::isnan(plain) ? std::nullopt : std::optional(LimitText{.offset = plain});
  }
  LimitText parts = {.argument = Stripped(limit.substr(open + 1, close - open - 1))};
  std::string_view before = limit.substr(0, open);
  if (const size_t star = before.find('*'); star != std::string_view::npos) {
    parts.factor = number(before.substr(0, star));
    before.remove_prefix(star + 1);
  }
  parts.function = Stripped(before);
  std::string after = Stripped(limit.substr(close + 1));
  if (after.starts_with('*')) {
    const size_t sign = std::min(after.find_first_of("+-"), after.size());
    parts.factor *= number(after.substr(1, sign - 1));
    after.erase(0, sign);
  }
  if (after.starts_with('+') || after.starts_with('-')) {
    parts.offset = (after.front() == '-' ? -1 : 1) * number(after.substr(1));
    after.clear();
  }
  const bool is_known = parts.function == "ago" || parts.function == "saved";
  if (!is_known || !after.empty() || !std::isfinite(parts.factor + parts.offset))
    return std::nullopt;
  return parts;
}

class RuleReader {
 public:
  RuleReader(const AnyAccumulator& like, std::optional<TallyOptions> layout, uint64_t min_rows)
      : sample_(like.Empty().Compute()), layout_(std::move(layout)) {
    parsed_.min_rows = min_rows;
    if (layout_ && layout_->window) parsed_.step = layout_->step.value_or(*layout_->window);
  }

  absl::StatusOr<std::shared_ptr<const AlertRules::Parsed>> Read(
      const std::vector<std::string>& texts) && {
    for (const std::string& each : texts) {
      TALLYMARK_ASSIGN_OR_RETURN(rule, ReadRule(each));
      parsed_.empty_windows_wanted = std::max(parsed_.empty_windows_wanted, EmptyWindowsFor(rule));
      parsed_.rules.push_back(std::move(rule));
    }
    return std::make_shared<const AlertRules::Parsed>(std::move(parsed_));
  }

 private:
  absl::StatusOr<AlertRule> ReadRule(const std::string& whole) {
    AlertRule rule = {whole};
    std::string_view rest = whole;
    if (const size_t last = WithoutOutputs(whole, sample_).rfind(" for ");
        last != std::string_view::npos && rest.find(')', last) == std::string_view::npos) {
      const std::vector<std::string> words =
          absl::StrSplit(whole.substr(last + 5), ' ', absl::SkipEmpty());
      const bool is_count = words.size() == 1 ||
                            (words.size() == 2 && (words[1] == "windows" || words[1] == "window"));
      const double count = is_count ? text::ReadNumber(words[0]).value_or(0) : 0;
      if (!(count >= 1 && count <= kLongestStreak) || count != std::trunc(count)) {
        return BadRule(whole, "must end with a count of windows from 1 to ",
                       text::Rounded(kLongestStreak), ", as in 'rmse>3 for 5 windows'");
      }
      rule.windows = static_cast<uint64_t>(count);
      rest = rest.substr(0, last);
    }
    for (const std::string_view piece : ComparisonsIn(rest, sample_)) {
      TALLYMARK_ASSIGN_OR_RETURN(condition, ReadCondition(piece));
      rule.conditions.push_back(std::move(condition));
    }
    return rule;
  }

  absl::StatusOr<AlertCondition> ReadCondition(std::string_view piece) {
    const size_t sign = std::min(WithoutOutputs(piece, sample_).find_first_of("<>"), piece.size());
    const bool or_equal =
        piece.substr(sign).starts_with("<=") || piece.substr(sign).starts_with(">=");
    const std::optional<LimitText> limit =
        SplitLimit(piece.substr(std::min(sign + (or_equal ? 2 : 1), piece.size())));
    if (!limit) {
      return BadRule(piece,
                     "is not a comparison such as 'rmse>3', 'rmse>1.2*ago(1d)' or "
                     "'rmse>saved(FILE)+0.5'");
    }
    AlertCondition condition = {Stripped(piece.substr(0, sign)), piece[sign] == '>', or_equal,
                                limit->offset, limit->factor};
    if (const absl::Status known = sample_.Get(condition.name).status();
        !IsCount(condition.name) && absl::IsNotFound(known) &&
        !(condition.name == "estimated_rows" && sample_.estimated_rows))
      return absl::InvalidArgumentError(Cat("`alerts`: ", text::Message(known), "; see `metrics`"));
    // An alert on an estimate says so, whatever its rule calls the figure.
    if (const Report::Entry* entry = sample_.Find(condition.name);
        entry && IsEstimate(entry->info.name))
      condition.name = entry->info.name;
    if (limit->function == "ago") TALLYMARK_RETURN_IF_ERROR(ReadAgo(piece, *limit, condition));
    if (limit->function == "saved") TALLYMARK_RETURN_IF_ERROR(ReadSaved(piece, *limit, condition));
    return condition;
  }

  absl::Status ReadAgo(std::string_view piece, const LimitText& limit, AlertCondition& condition) {
    condition.ago = ReadDuration(limit.argument);
    if (condition.ago <= absl::ZeroDuration() || condition.ago > absl::Hours(24 * 366))
      return BadRule(piece, "needs a duration of up to a year, as in ago(1d) or ago(1w)");
    if (layout_ && !parsed_.step) return BadRule(piece, "needs time windows; see `window`");
    if (parsed_.step && *condition.ago % *parsed_.step != absl::ZeroDuration()) {
      return BadRule(piece, "must look back a multiple of ", DurationText(*parsed_.step),
                     ", which is the time between windows");
    }
    parsed_.earlier_names.insert(condition.BaselineName());
    parsed_.longest_ago = std::max(parsed_.longest_ago, *condition.ago);
    return absl::OkStatus();
  }

  absl::Status ReadSaved(std::string_view piece, const LimitText& limit,
                         AlertCondition& condition) const {
    if (limit.argument.empty()) return BadRule(piece, "needs the path of a saved state");
    const absl::StatusOr<Tally> state = Tally::Load(limit.argument);
    TALLYMARK_RETURN_IF_ERROR(text::InContext("`alerts`", state.status()));
    TALLYMARK_ASSIGN_OR_RETURN(result, state->WithoutWindows().Compute());
    const Breakdown<Report>& reports = result.whole.reports;
    std::string name = condition.BaselineName();
    if (reports.total.IsEstimated() && !IsEstimate(name) && !IsCount(name))
      return BadRule(piece, "is about a realized figure, but names a state of estimates");
    // An estimate may be held against the realized figure of a validation set.
    if (IsEstimate(name) && !reports.total.IsEstimated() && !reports.total.estimated_rows)
      name.erase(0, kEstimatePrefix.size());
    if (reports.total.TaskName() != sample_.TaskName()) {
      return BadRule(piece, "names a state of the task ", reports.total.TaskName(), ", and not ",
                     sample_.TaskName());
    }
    if (layout_ && !layout_->by.empty() && !reports.keys.empty() && layout_->by != reports.keys) {
      return BadRule(piece, "names a state that is sliced by ",
                     text::Quoted(text::Join(reports.keys)), ", but `by` is ",
                     text::Quoted(text::Join(layout_->by)));
    }
    if (const absl::Status has = reports.total.Get(name).status(); !IsCount(name) && !has.ok())
      return BadRule(piece, "finds no baseline in that state: ", text::Message(has));
    if (!parsed_.FigureOf(name, reports.total))
      return BadRule(piece, "names a state with fewer rows than `min_rows`");
    condition.saved.emplace();
    for (const auto& [place, value] : parsed_.FiguresOf({name}, result.whole))
      (*condition.saved)[{place.first, condition.BaselineName()}] = value;
    return absl::OkStatus();
  }

  // A gap may begin at an hour that was quiet the day before too, so a rule that looks back must
  // follow it that much longer.
  uint64_t EmptyWindowsFor(const AlertRule& rule) const {
    int64_t longer = 0;
    for (const AlertCondition& each : rule.conditions) {
      if (!IsCount(each.name) || (each.has_baseline() ? each.above : !each.Holds(0, 0))) return 0;
      if (each.ago && parsed_.step) longer = std::max(longer, *each.ago / *parsed_.step);
    }
    return rule.windows + static_cast<uint64_t>(longer);
  }

  const Report sample_;
  const std::optional<TallyOptions> layout_;
  AlertRules::Parsed parsed_;
};

}  // namespace

std::string internal::PartId(const Part& part) {
  Encoder out;
  out.Bytes(part.scope);
  part.key.Encode(out);
  return std::move(out).Finish();
}

std::string AlertCondition::BaselineName() const {
  for (const std::string_view suffix : {kLowerSuffix, kUpperSuffix}) {
    if (name.ends_with(suffix)) return name.substr(0, name.size() - suffix.size());
  }
  return name;
}

bool AlertCondition::Holds(double value, double baseline) const {
  const double limit = factor * baseline + offset;
  return value == limit ? or_equal : above ? value > limit : value < limit;
}

std::optional<double> AlertRules::Parsed::FigureOf(const std::string& name,
                                                   const Report& report) const {
  if (name == "rows") return static_cast<double>(report.rows);
  if (name == "rejected") return static_cast<double>(report.rejected.total());
  if (name == "estimated_rows" && report.estimated_rows)
    return static_cast<double>(*report.estimated_rows);
  if (report.RowsOf(name) < min_rows) return std::nullopt;
  const absl::StatusOr<double> value = report.Get(name);
  return value.ok() ? std::optional(*value) : std::nullopt;
}

internal::Figures AlertRules::Parsed::FiguresOf(const std::set<std::string>& names,
                                                const Section& section) const {
  internal::Figures figures;
  for (const Part& part : PartsOf(section)) {
    for (const std::string& name : names) {
      if (const std::optional<double> value = FigureOf(name, *part.report))
        figures[{internal::PartId(part), name}] = *value;
    }
  }
  return figures;
}

absl::StatusOr<AlertRules> AlertRules::Parse(const std::vector<std::string>& rules,
                                             const AnyAccumulator& like, uint64_t min_rows) {
  TALLYMARK_ASSIGN_OR_RETURN(parsed, RuleReader(like, std::nullopt, min_rows).Read(rules));
  AlertRules alerts;
  alerts.parsed_ = std::move(parsed);
  return alerts;
}

absl::StatusOr<AlertRules> AlertRules::Parse(const std::vector<std::string>& rules,
                                             const Tally& like, uint64_t min_rows) {
  TALLYMARK_ASSIGN_OR_RETURN(parsed, RuleReader(like.like(), like.options(), min_rows).Read(rules));
  AlertRules alerts;
  alerts.parsed_ = std::move(parsed);
  return alerts;
}

std::vector<Alert> AlertRules::Check(const Section& window) const {
  return AlertTracker(*this).Check(window);
}

bool AlertRules::empty() const { return !parsed_ || parsed_->rules.empty(); }

}  // namespace tallymark
