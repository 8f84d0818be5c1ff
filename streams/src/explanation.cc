#include "tallymark/explanation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

#include "tallymark/errors.h"
#include "tallymark/history.h"
#include "tallymark/measurement.h"
#include "tallymark/text.h"

namespace tallymark {
namespace explanation {
namespace {

using text::Cat;

constexpr OptionInfo kRankBy = {
    .name = "rank_by",
    .type = OptionType::kText,
    .help =
        "The metric whose change is traced to the slices. The default is the first headline "
        "metric that can be tested, such as log_loss or rmse."};
constexpr OptionInfo kBy = {
    .name = "by", .type = OptionType::kList, .help = "Keep only these keys of the slices."};
constexpr OptionInfo kMinRows = {
    .name = "min_rows",
    .type = OptionType::kWhole,
    .help = "The fewest rows, in each state, of a slice that is tested.",
    .default_value = 30.0,
    .min = 1};
constexpr OptionInfo kRate = {
    .name = "false_discovery_rate",
    .help = "For two states, the share of the slices said to have changed that may be chance.",
    .default_value = 0.05,
    .accepts = [](double rate) { return rate > 0 && rate < 1; },
    .range = "above 0 and below 1, such as 0.05"};

// A remainder that is this small beside the terms that left it comes from rounding.
constexpr double kRounding = 1e-12;

bool HasFiniteValue(const std::optional<double>& value) { return value && std::isfinite(*value); }

absl::StatusOr<MetricInfo> ChooseMetric(const Comparison& total,
                                        const std::optional<std::string>& name) {
  std::vector<const Comparison::Change*> usable;
  for (const Comparison::Change& change : total.changes) {
    if (!IsCount(change.info)) usable.push_back(&change);
  }
  if (usable.empty())
    return absl::FailedPreconditionError("the states share only counts, which grow with the rows");
  const auto preference = [](const Comparison::Change* change) {
    const int rank = change->info.headline;
    return std::tuple(!HasFiniteValue(change->a) || !HasFiniteValue(change->b),
                      change->info.better == Better::kNeither,
                      change->difference.interval_method.empty(),
                      rank > 0 ? rank : std::numeric_limits<int>::max());
  };
  const MetricInfo& usual = (*std::ranges::min_element(usable, {}, preference))->info;
  if (!name) return usual;
  for (const Comparison::Change& change : total.changes) {
    if (!change.info.IsNamed(*name)) continue;
    if (!IsCount(change.info)) return change.info;
    return absl::InvalidArgumentError(Cat("`rank_by`: ", change.info.name,
                                          " is a count, which grows with the rows; choose a metric "
                                          "such as ",
                                          usual.name));
  }
  return absl::InvalidArgumentError(Cat("`rank_by`: ", text::Quoted(*name),
                                        " is not a metric of both states, such as ", usual.name));
}

// One slice's rows in a and in b.
using Sides = std::array<AnyAccumulator, 2>;

// Rows that still wait for their labels count, since estimates are over them.
bool HasRows(const AnyAccumulator& slice) { return slice.rows() + slice.rejected().estimated > 0; }

// A slice that one state lacks may be in its overflow, so it joins the other's, under an empty key.
absl::StatusOr<std::map<SliceKey, Sides>> PairUp(const Breakdown<AnyAccumulator>& a,
                                                 const Breakdown<AnyAccumulator>& b) {
  const Sides blank = {a.total.Empty(), b.total.Empty()};
  std::map<SliceKey, Sides> pairs;
  for (const auto& [key, slice] : a.slices) pairs.try_emplace(key, blank).first->second[0] = slice;
  for (const auto& [key, slice] : b.slices) pairs.try_emplace(key, blank).first->second[1] = slice;
  Sides rest = {a.overflow.value_or(blank[0]), b.overflow.value_or(blank[1])};
  const std::array overflows = {HasRows(rest[0]), HasRows(rest[1])};
  for (auto pair = pairs.begin(); pair != pairs.end();) {
    const Sides& sides = pair->second;
    const std::array lacks = {!HasRows(sides[0]), !HasRows(sides[1])};
    const bool may_hide = (lacks[0] && overflows[0]) || (lacks[1] && overflows[1]);
    for (size_t side = 0; may_hide && side < 2; ++side)
      TALLYMARK_RETURN_IF_ERROR(rest[side].Merge(sides[side]));
    pair = may_hide || (lacks[0] && lacks[1]) ? pairs.erase(pair) : std::next(pair);
  }
  if (overflows[0] || overflows[1]) pairs.emplace(SliceKey(), std::move(rest));
  return pairs;
}

Verdict DirectionOf(Better better, double a, double b) {
  if (better == Better::kNeither) return Verdict::kChanged;
  const bool worse = better == Better::kLower    ? b > a
                     : better == Better::kHigher ? b < a
                                                 : std::abs(b) > std::abs(a);
  return worse ? Verdict::kWorse : Verdict::kBetter;
}

// Measures slices against the totals.
class Splitter {
 public:
  Splitter(const Measurement& a, const Measurement& b, uint64_t min_rows)
      : a_(a), b_(b), min_rows_(min_rows) {}

  SliceChange Split(const SliceKey& key, const Measurement& a, const Measurement& b) const {
    SliceChange slice = {.key = key,
                         .rows_a = a.rows,
                         .rows_b = b.rows,
                         .weight_a = WeightIn(a, a_),
                         .weight_b = WeightIn(b, b_),
                         .a = a.value,
                         .b = b.value};
    const bool is_small = std::min(a.rows, b.rows) < min_rows_;
    AddEffects(is_small, slice);
    if (a.rows == 0 || b.rows == 0) {
      slice.verdict = a.rows == 0 ? Verdict::kNew : Verdict::kGone;
    } else if (is_small) {
      slice.note = Cat("it has fewer than ", min_rows_, " rows in ", a.rows < b.rows ? "a" : "b");
    } else {
      MetricValue test = TestChange(a, b);
      slice.p_value = test.value;
      slice.note = std::move(test.note);
    }
    return slice;
  }

  bool HasWeights() const { return a_.weight && b_.weight; }

 private:
  double WeightIn(const Measurement& part, const Measurement& whole) const {
    if (!HasWeights()) return static_cast<double>(part.rows) / static_cast<double>(whole.rows);
    return *whole.weight > 0 ? std::max(0.0, *part.weight / *whole.weight) : 0;
  }

  // The value on the scale on which it pools. The difference of two squares is that of their roots
  // times their sum, so the totals differ on this scale by as much as on their own.
  double Pooling(double value) const {
    if (!a_.is_root) return value;
    const double sum = *a_.value + *b_.value;
    return sum > 0 ? value * (value / sum) : 0;
  }

  // This is Kitagawa's decomposition. Values count from the middle of the totals, so that a slice
  // that grows is blamed only for how far it is from the rest.
  void AddEffects(bool is_small, SliceChange& slice) const {
    const double w_a = slice.weight_a;
    const double w_b = slice.weight_b;
    if ((w_a > 0 && !HasFiniteValue(slice.a)) || (w_b > 0 && !HasFiniteValue(slice.b))) return;
    const double middle = Pooling(*a_.value) / 2 + Pooling(*b_.value) / 2;
    const double a = w_a > 0 ? Pooling(*slice.a) - middle : 0;
    const double b = w_b > 0 ? Pooling(*slice.b) - middle : 0;
    double weight = 0;
    // A value from a few rows is mostly noise, which the other state's weight must not magnify.
    if (w_a > 0 && w_b > 0) weight = is_small ? 2 * w_a * w_b / (w_a + w_b) : (w_a + w_b) / 2;
    slice.within = weight > 0 ? weight * (b - a) : 0;
    slice.mix = w_a == w_b ? 0 : (w_b - weight) * b - (w_a - weight) * a;
  }

  const Measurement& a_;
  const Measurement& b_;
  uint64_t min_rows_;
};

void Judge(Explanation& why) {
  std::vector<double> p_values;
  for (const SliceChange& slice : why.slices) {
    if (slice.p_value) p_values.push_back(*slice.p_value);
  }
  const std::vector<double> q_values = AdjustForFalseDiscoveries(p_values);
  for (SliceChange& slice : why.slices) {
    if (!slice.p_value) continue;
    slice.q_value = q_values[why.tested++];
    const bool changed = *slice.q_value <= why.false_discovery_rate;
    why.changed += changed ? 1 : 0;
    slice.verdict =
        changed ? DirectionOf(why.metric.better, *slice.a, *slice.b) : Verdict::kWithinChance;
  }
  std::ranges::stable_sort(why.slices, {}, [&](const SliceChange& slice) {
    const bool changed = slice.q_value && *slice.q_value <= why.false_discovery_rate;
    const double effect = slice.within.value_or(0) + (changed ? 0 : slice.mix.value_or(0));
    return std::pair(!changed, -std::abs(effect));
  });
}

void AddUp(Explanation& why) {
  double size = std::abs(why.a) + std::abs(why.b);
  for (const SliceChange& slice : why.slices) {
    const bool in_both = slice.rows_a > 0 && slice.rows_b > 0;
    why.within += slice.within.value_or(0);
    (in_both ? why.mix : why.turnover) += slice.mix.value_or(0);
    size += std::abs(slice.within.value_or(0)) + std::abs(slice.mix.value_or(0));
  }
  why.remainder = why.b - why.a - why.within - why.mix - why.turnover;
  if (std::abs(why.remainder) <= kRounding * size) why.remainder = 0;
}

void AddNotes(const Measurement& a, const Measurement& b, bool have_intervals, Explanation& why) {
  const std::string_view name = why.metric.name;
  const auto count = [&](auto test) { return std::ranges::count_if(why.slices, test); };
  if (IsEstimate(name)) {
    why.notes.emplace_back("no slice is tested, since an estimate has no interval");
  } else if (!have_intervals) {
    why.notes.emplace_back("no slice is tested, since that needs `intervals` in both states");
  } else if (a.interval_method.empty() || b.interval_method.empty()) {
    why.notes.push_back(Cat("no slice is tested, since ", name,
                            " has an interval only with `cluster`; `rank_by` chooses another "
                            "metric"));
  } else if (const auto untested = count(
                 [](const SliceChange& slice) { return slice.verdict == Verdict::kUntested; })) {
    why.notes.push_back(Cat("not tested: ", text::Counted(untested, "slice"),
                            " with too few rows (`min_rows`) or without an interval"));
  }
  if (why.remainder != 0) {
    why.notes.push_back(Cat(name,
                            " of all rows is not a mean of the slices' values, so their effects "
                            "are approximate and leave a remainder"));
  }
  if (const auto valueless = count([](const SliceChange& slice) { return !slice.within; })) {
    why.notes.push_back(Cat("the remainder includes ", text::Counted(valueless, "slice"),
                            " in which ", name, " is undefined or infinite"));
  }
  if (!a.weight || !b.weight)
    why.notes.emplace_back("slices count by their rows, since a state keeps no sum of weights");
  if (count([](const SliceChange& slice) { return slice.key.values().empty(); }) > 0) {
    why.notes.emplace_back(
        "the overflow counts as one slice, with those that may be in it; a larger `max_slices` "
        "tells them apart");
  }
}

absl::StatusOr<Measurement> MeasureTotal(const AnyAccumulator& total, std::string_view metric,
                                         std::string_view side) {
  TALLYMARK_ASSIGN_OR_RETURN(measured, Measure(total, metric));
  if (HasFiniteValue(measured.value)) return std::move(measured);
  return absl::FailedPreconditionError(
      Cat("the slices cannot be ranked, since ", metric, " has no finite value in ", side,
          measured.note.empty() ? "" : Cat(" (", measured.note, ")")));
}

absl::StatusOr<Explanation> Explain(const Tally& a, const Tally& b,
                                    const ExplanationOptions& options) {
  TALLYMARK_RETURN_IF_ERROR(kRate.Read(options.false_discovery_rate).status());
  TALLYMARK_ASSIGN_OR_RETURN(kept_a, KeepKeys(a, options.by));
  TALLYMARK_ASSIGN_OR_RETURN(kept_b, KeepKeys(b, options.by));
  const Breakdown<AnyAccumulator> of_a = kept_a.Slices();
  const Breakdown<AnyAccumulator> of_b = kept_b.Slices();
  TALLYMARK_ASSIGN_OR_RETURN(total, Compare(of_a.total, of_b.total));
  if (of_a.keys.empty() || of_a.keys != of_b.keys)
    return absl::FailedPreconditionError("to rank slices, both states need the same `by`");
  TALLYMARK_ASSIGN_OR_RETURN(metric, ChooseMetric(total, options.rank_by));
  TALLYMARK_ASSIGN_OR_RETURN(whole_a, MeasureTotal(of_a.total, metric.name, "a"));
  TALLYMARK_ASSIGN_OR_RETURN(whole_b, MeasureTotal(of_b.total, metric.name, "b"));

  Explanation why = {.total = std::move(total),
                     .keys = of_a.keys,
                     .metric = metric,
                     .a = *whole_a.value,
                     .b = *whole_b.value,
                     .p_value = TestChange(whole_a, whole_b).value,
                     .false_discovery_rate = options.false_discovery_rate};
  if (why.p_value) {
    why.verdict = *why.p_value <= why.false_discovery_rate
                      ? DirectionOf(metric.better, why.a, why.b)
                      : Verdict::kWithinChance;
    why.standard_error =
        std::hypot(whole_a.interval->standard_error, whole_b.interval->standard_error);
  }
  const Splitter splitter(whole_a, whole_b, options.min_rows);
  TALLYMARK_ASSIGN_OR_RETURN(pairs, PairUp(of_a, of_b));
  bool any_wide = whole_a.wide_bounds || whole_b.wide_bounds;
  for (const auto& [key, sides] : pairs) {
    TALLYMARK_ASSIGN_OR_RETURN(in_a, Measure(sides[0], metric.name));
    TALLYMARK_ASSIGN_OR_RETURN(in_b, Measure(sides[1], metric.name));
    if (in_a.rows + in_b.rows == 0) continue;
    why.slices.push_back(splitter.Split(key, in_a, in_b));
    any_wide = any_wide || in_a.wide_bounds || in_b.wide_bounds;
  }
  if (any_wide) {
    why.notes.push_back(Cat(metric.name,
                            " has wide bounds, so effects may be far off, and only a change beyond "
                            "those bounds can be found; `bins` exact narrows them"));
  }
  AddUp(why);
  Judge(why);
  AddNotes(whole_a, whole_b, a.like().settings().confidence && b.like().settings().confidence, why);
  return why;
}

}  // namespace
}  // namespace explanation

OptionList ExplanationOptions::Declared() {
  static constexpr std::array kAll = {&explanation::kRankBy, &explanation::kBy,
                                      &explanation::kMinRows, &explanation::kRate};
  return kAll;
}

absl::StatusOr<ExplanationOptions> ExplanationOptions::From(const NamedOptions& options) {
  TALLYMARK_ASSIGN_OR_RETURN(read, ReadOptions(options, Declared()));
  ExplanationOptions own = {
      .min_rows = static_cast<uint64_t>(ValueOf(explanation::kMinRows, read).number()),
      .false_discovery_rate = ValueOf(explanation::kRate, read).number()};
  if (const OptionValue metric = ValueOf(explanation::kRankBy, read); metric.has_value())
    own.rank_by = metric.text();
  TALLYMARK_ASSIGN_OR_RETURN(keys, HistoryOptions::From({{"by", read["by"]}}));
  own.by = std::move(keys.by);
  return own;
}

std::string_view Name(Verdict verdict) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"worse", "better", "changed", "within_chance", "untested", "new", "gone"});
  return kNames[static_cast<size_t>(verdict)];
}

std::optional<double> Explanation::ShareOf(std::optional<double> effect) const {
  if (!effect || a == b) return std::nullopt;
  return *effect == 0 ? 0 : *effect / (b - a);
}

absl::StatusOr<Explanation> ExplainChange(const Tally& a, const Tally& b,
                                          const ExplanationOptions& options) {
  return explanation::Explain(a, b, options);
}

}  // namespace tallymark
