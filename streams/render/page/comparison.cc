// The page of two states.

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "render/outline.h"
#include "render/page/sections.h"
#include "render/slices.h"

namespace tallymark {
namespace render::page {
namespace {

constexpr size_t kMostChangeCards = 6;

constexpr const char* kComparisonStyle = R"(
.detail { padding-left: 1.2em; color: var(--faint); font-weight: normal; }
.bar { position: relative; display: block; width: 24vw; min-width: 90px; max-width: 280px;
  height: 16px; margin: 2px 0 0 auto; }
.bar i { position: absolute; top: 2px; bottom: 2px; background: currentColor; }
.bar b { position: absolute; top: -4px; bottom: -4px; border-left: 1px solid var(--faint); }
.worse { color: #d55e00; } .better { color: var(--accent); } .neither { color: #999; }
)";

std::string SignedFigure(const std::optional<double>& value) {
  return Cat(value > 0 ? "+" : "", Figure(value));
}

std::string TitleOfMetric(const MetricInfo& info) {
  return Cat(info.title.empty() ? info.name : info.title);
}

// Draws effects on one scale, from one line at 0.
class EffectBars {
 public:
  EffectBars(const Explanation& why, const Outline& outline) : better_(why.metric.better) {
    for (const Outline::Cause& cause : outline.causes) Cover(cause.effect);
    for (const Outline::Listing& listing : outline.listings) {
      for (const SliceChange* slice : listing.slices) Cover(listing.EffectOf(*slice).value_or(0));
    }
  }

  Html Draw(std::optional<double> effect) const {
    const double span = high_ - low_;
    if (!effect || !(span > 0) || !std::isfinite(span)) return {};
    const auto percent = [&](double length) {
      return absl::StrFormat("%.2f%%", 100 * length / span);
    };
    const bool has_side = better_ == Better::kLower || better_ == Better::kHigher;
    const bool is_worse = (*effect > 0) == (better_ == Better::kLower);
    return Tag("span", "bar",
               Html::Element("i", {{"class", !has_side  ? "neither"
                                             : is_worse ? "worse"
                                                        : "better"},
                                   {"style", Cat("left:", percent(std::min(*effect, 0.0) - low_),
                                                 ";width:", percent(std::abs(*effect)))}}) +
                   Html::Element("b", {{"style", Cat("left:", percent(-low_))}}));
  }

 private:
  void Cover(double effect) {
    low_ = std::min(low_, effect);
    high_ = std::max(high_, effect);
  }

  Better better_;
  double low_ = 0, high_ = 0;
};

Html NoteList(const std::vector<std::string>& notes) {
  Html list;
  for (const std::string& note : notes) list += Tag("small", Cat("Note: ", note, "."));
  return list.empty() ? list : Tag("p", list);
}

Html ListingSection(const Explanation& why, const Outline::Listing& listing,
                    const EffectBars& bars) {
  if (listing.slices.empty()) return Titled(listing.title, "", {});
  const bool tested = !listing.of_mix && listing.slices.front()->q_value;
  const std::string size = listing.of_mix ? "Weight" : "Rows";
  const std::string metric = TitleOfMetric(why.metric);
  std::vector<Html> headings = {Join(why.keys, " · "), size + " in a", size + " in b",
                                metric + " in a", metric + " in b"};
  if (tested) headings.insert(headings.end(), {"Verdict", "q-value"});
  headings.insert(headings.end(), {"Effect", "Share", ""});
  std::vector<std::vector<Html>> rows;
  for (const SliceChange* slice : listing.slices) {
    const auto size_of = [&](uint64_t count, double weight) {
      return listing.of_mix ? Percent(weight) : Figure(static_cast<double>(count));
    };
    const std::optional<double> effect = listing.EffectOf(*slice);
    std::vector<Html>& row = rows.emplace_back();
    row = {SliceName(slice->key), size_of(slice->rows_a, slice->weight_a),
           size_of(slice->rows_b, slice->weight_b), Figure(slice->a), Figure(slice->b)};
    if (tested) row.insert(row.end(), {Name(slice->verdict), ChanceText(*slice->q_value)});
    row.insert(row.end(),
               {SignedFigure(effect), ShareText(why.ShareOf(effect)), bars.Draw(effect)});
  }
  return Titled(listing.title, "",
                Table(headings, rows) + (listing.rest.empty() ? Html() : Tag("p", listing.rest)));
}

Html ExplanationSections(const Explanation& why, size_t top, const OptionSpelling& spelling) {
  const Outline outline(why, top, spelling);
  const EffectBars bars(why, outline);
  std::vector<std::vector<Html>> causes;
  for (const auto& [name, effect, is_detail] : outline.causes) {
    std::string label = name;
    if (!is_detail) label[0] = absl::ascii_toupper(static_cast<unsigned char>(label[0]));
    causes.push_back({is_detail ? Tag("span", "detail", label) : Html(label), SignedFigure(effect),
                      ShareText(why.ShareOf(effect)), bars.Draw(effect)});
  }
  Html html = Titled(
      Cat(TitleOfMetric(why.metric), " ", outline.verdict),
      Cat("It went from ", Figure(why.a), " to ", Figure(why.b),
          why.p_value ? Cat(" (p-value ", ChanceText(*why.p_value), ")") : "",
          ". An effect is what a cause added to that, and its share is of the whole change, ",
          SignedFigure(why.b - why.a), "."),
      Table({"Cause", "Effect", "Share", ""}, causes));
  for (const Outline::Listing& listing : outline.listings)
    html += ListingSection(why, listing, bars);
  return html + NoteList(why.notes);
}

Html ChangeCards(const Comparison& total) {
  std::vector<const Comparison::Change*> shown;
  for (const Comparison::Change& change : total.changes) {
    if (change.info.headline > 0) shown.push_back(&change);
  }
  std::ranges::stable_sort(shown, {}, [](const auto* change) { return change->info.headline; });
  shown.resize(std::min(shown.size(), kMostChangeCards));
  Html cards;
  for (const Comparison::Change* change : shown) {
    const MetricValue& difference = change->difference;
    Html card = Tag("h3", TitleOfMetric(change->info)) + Tag("b", SignedFigure(difference.value));
    if (difference.interval) card += Tag("small", IntervalText(difference));
    card += Tag("small", Cat("a ", Figure(change->a), " → b ", Figure(change->b)));
    if (!difference.note.empty()) card += Tag("small", "note", difference.note);
    cards += Tag("div", "card", card);
  }
  return Tag("div", "cards", cards);
}

Html DriftSection(const Comparison& total) {
  if (total.drift.empty()) return {};
  const auto cell = [](const MetricValue& value) {
    return Figure(value.value) +
           (value.note.empty() ? Html() : Tag("small", "note prose", value.note));
  };
  std::vector<std::vector<Html>> rows;
  rows.reserve(total.drift.size());
  for (const Comparison::Drift& drift : total.drift)
    rows.push_back({Tag("bdi", Distinct(drift.of)), cell(drift.psi), cell(drift.ks)});
  return Titled("Drift", "A PSI below 0.1 is usually read as small, and one above 0.25 as large.",
                Table({"Distribution", "PSI", "KS"}, rows));
}

Html AllChanges(const Comparison& total) {
  std::vector<std::vector<Html>> rows;
  rows.reserve(total.changes.size());
  for (const Comparison::Change& change : total.changes) {
    const MetricValue& difference = change.difference;
    rows.push_back({change.info.name, Figure(change.a), Figure(change.b),
                    SignedFigure(difference.value) + Tag("small", IntervalText(difference)),
                    Tag("small", "note prose", difference.note)});
  }
  return Tag("details", Tag("summary", Cat("All ", Counted(rows.size(), "metric"))) +
                            Table({"Metric", "a", "b", "b − a", ""}, rows));
}

std::string ComparisonPage(const Comparison& total, const Html& explanation,
                           const PageOptions& options) {
  const std::string title = options.title.value_or("What changed");
  std::vector<std::string> facts = {
      Cat("Baseline (a): ", Figure(static_cast<double>(total.rows_a)), " rows"),
      Cat("candidate (b): ", Figure(static_cast<double>(total.rows_b)), " rows")};
  if (total.confidence)
    facts.push_back(Cat(Rounded(100 * *total.confidence), "% confidence intervals"));
  return Document(title,
                  Tag("header", Tag("h1", title) + Tag("p", Join(facts, " · "))) +
                      NoteList(total.notes) + ChangeCards(total) + explanation +
                      DriftSection(total) + AllChanges(total) +
                      Tag("footer", "Made with Tallymark " TALLYMARK_VERSION),
                  Tag("style", Html::Literal(kComparisonStyle)));
}

}  // namespace
}  // namespace render::page

std::string RenderPage(Explanation why, const PageOptions& page, size_t top) {
  render::RespellNotes(why, page.spelling);
  return render::page::ComparisonPage(
      why.total, render::page::ExplanationSections(why, top, page.spelling), page);
}

absl::StatusOr<std::string> RenderPage(const Tally& a, const Tally& b,
                                       const ComparisonOptions& options, const PageOptions& page) {
  if (options.view == ComparisonOptions::View::kFull)
    return absl::InvalidArgumentError("a page has no `view` full; a table, CSV or JSON has");
  TALLYMARK_ASSIGN_OR_RETURN(ranking, render::RankIfPossible(a, b, options));
  if (ranking.why) return RenderPage(*std::move(ranking.why), page, options.top);
  TALLYMARK_ASSIGN_OR_RETURN(total, Compare(a.Total(), b.Total()));
  if (!ranking.why_not.empty()) {
    total.notes.push_back(ranking.why_not);
  } else if (!options.explanation.by) {
    total.notes.emplace_back("to rank slices, both states need the same `by`");
  }
  render::RespellNotes(total, page.spelling);
  return render::page::ComparisonPage(total, {}, page);
}

}  // namespace tallymark
