// Explanations and gaps as tables and as CSV, and the choice of what two states show.

#include "render/slices.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "render/formats.h"
#include "render/outline.h"
#include "tallymark/history.h"

namespace tallymark {
namespace render {
namespace {

using Cells = std::vector<std::string>;

constexpr OptionInfo kView = {
    .name = "view",
    .type = OptionType::kText,
    .help =
        "The slices ranked by one metric, or every metric of every slice. By default a table "
        "is ranked, CSV is full, and JSON has both.",
    .choices = "ranked full"};
constexpr OptionInfo kTop = {.name = "top",
                             .type = OptionType::kWhole,
                             .help = "For two states, the most slices in each list.",
                             .default_value = double{kListedSlices},
                             .min = 1};

std::string Brief(const std::optional<double>& value) {
  return value ? absl::StrFormat("%.4g", *value) : "-";
}

std::string Signed(const std::optional<double>& value) {
  return Cat(value > 0 ? "+" : "", Brief(value));
}

std::string ListingTable(const Explanation& why, const Outline::Listing& listing) {
  if (listing.slices.empty()) return Cat("\n", listing.title, "\n");
  const bool tested = !listing.of_mix && listing.slices.front()->q_value;
  std::vector<Cells> grid = {{"slice", listing.of_mix ? "weight a" : "rows a",
                              listing.of_mix ? "weight b" : "rows b", "a", "b", "effect", "share"}};
  if (tested) grid[0].insert(grid[0].end(), {"q-value", "verdict"});
  for (const SliceChange* slice : listing.slices) {
    const auto size = [&](uint64_t rows, double weight) {
      return listing.of_mix ? absl::StrFormat("%.3g%%", 100 * weight) : Cat(rows);
    };
    const std::optional<double> effect = listing.EffectOf(*slice);
    grid.push_back({slice->key.values().empty() ? "(overflow)" : KeyText(why.keys, slice->key),
                    size(slice->rows_a, slice->weight_a), size(slice->rows_b, slice->weight_b),
                    Brief(slice->a), Brief(slice->b), Signed(effect),
                    ShareText(why.ShareOf(effect))});
    if (tested)
      grid.back().insert(grid.back().end(),
                         {ChanceText(*slice->q_value), Cat(Name(slice->verdict))});
  }
  return Cat("\n", listing.title, "\n\n", Aligned(grid), listing.rest,
             listing.rest.empty() ? "" : "\n");
}

std::string NoteLines(const std::vector<std::string>& notes) {
  std::string text = notes.empty() ? "" : "\n";
  for (const std::string& note : notes) text += Cat("note: ", note, "\n");
  return text;
}

std::string ExplanationTable(const Explanation& why, size_t top, const OptionSpelling& spelling) {
  const Outline outline(why, top, spelling);
  std::vector<Cells> causes = {{"cause", "effect", "share"}};
  for (const auto& [name, effect, is_detail] : outline.causes)
    causes.push_back(
        {Cat(is_detail ? "  " : "", name), Signed(effect), ShareText(why.ShareOf(effect))});
  std::string text = Cat(why.metric.name, " ", outline.verdict, ": ", Brief(why.a), " in a, ",
                         Brief(why.b), " in b, ", Signed(why.b - why.a),
                         why.p_value ? Cat(" (p-value ", ChanceText(*why.p_value), ")") : "",
                         "\n\n", Aligned(causes));
  for (const Outline::Listing& listing : outline.listings) text += ListingTable(why, listing);
  return Cat(
      text, NoteLines(why.notes), "\nAll rows: ", AsTable(Breakdown<Comparison>{why.total}),
      Respell("\n`rank_by` chooses another metric, and `view` full shows every slice\n", spelling));
}

Sheets ExplanationSheets(const Explanation& why) {
  const auto sheet = [&](const SliceChange& of, std::optional<double> remainder, Cells notes) {
    return Sheet{
        {"metric", "verdict", "rows_a", "rows_b", "weight_a", "weight_b", "a", "b", "within", "mix",
         "remainder", "within_share", "mix_share", "p_value", "q_value"},
        {{Cat(why.metric.name), Cat(Name(of.verdict)), static_cast<double>(of.rows_a),
          static_cast<double>(of.rows_b), of.weight_a, of.weight_b, of.a, of.b, of.within, of.mix,
          remainder, why.ShareOf(of.within), why.ShareOf(of.mix), of.p_value, of.q_value}},
        std::move(notes)};
  };
  const SliceChange total = {
      {},    why.verdict, why.total.rows_a, why.total.rows_b,       1,          1,
      why.a, why.b,       why.within,       why.mix + why.turnover, why.p_value};
  Cells notes = why.notes;
  notes.insert(notes.end(), why.total.notes.begin(), why.total.notes.end());
  Breakdown<Sheet> sheets = {sheet(total, why.remainder, std::move(notes)), why.keys};
  for (const SliceChange& slice : why.slices) {
    Sheet line = sheet(slice, std::nullopt, slice.note.empty() ? Cells() : Cells{slice.note});
    if (slice.key.values().empty()) {
      sheets.overflow = std::move(line);
    } else {
      sheets.slices.emplace_back(slice.key, std::move(line));
    }
  }
  return {std::move(sheets)};
}

std::string GapsTable(const Gaps& gaps) {
  std::vector<Cells> grid = {{"metric", "gap", "ratio", "lowest", "in", "highest", "in"}};
  // Each note, and the metrics that have it.
  std::vector<std::pair<std::string, Cells>> remarks;
  for (const Gap& gap : gaps.metrics) {
    Cells& row = grid.emplace_back();
    row = {Cat(gap.info.name), Brief(gap.gap), Brief(gap.ratio)};
    for (const std::optional<Gap::End>* each : {&gap.lowest, &gap.highest}) {
      const std::optional<Gap::End>& end = *each;
      row.push_back(end ? Brief(end->value) : "-");
      if (end && end->interval)
        row.back() +=
            Cat(" [", Brief(end->interval->lower), ", ", Brief(end->interval->upper), "]");
      row.push_back(end ? Cat(KeyText(gaps.keys, end->key), " (", Counted(end->rows, "row"), ")")
                        : "");
    }
    if (gap.note.empty()) continue;
    row[0] += '*';
    auto same = std::ranges::find(remarks, gap.note, &std::pair<std::string, Cells>::first);
    if (same == remarks.end()) same = remarks.insert(same, {gap.note, {}});
    same->second.emplace_back(gap.info.name);
  }
  std::string footnotes = remarks.empty() ? "" : "\n";
  for (const auto& [note, names] : remarks)
    footnotes += Cat("* ", Join(names), ": ", Printable(note), "\n");
  return Cat("The widest gap and the least ratio among ", Counted(gaps.slices, "slice"), "\n\n",
             Aligned(grid), footnotes, NoteLines(gaps.notes));
}

Sheets GapsSheets(const Gaps& gaps) {
  Sheet sheet = {
      {"metric", "slices", "gap", "ratio", "overall", "gap_to_overall", "ratio_to_overall"},
      {},
      gaps.notes};
  for (const char* end : {"lowest", "highest"}) {
    for (const char* figure : {"", "_slice", "_rows", "_ci_lower", "_ci_upper"})
      sheet.columns.push_back(Cat(end, figure));
  }
  sheet.columns.emplace_back("note");
  for (const Gap& gap : gaps.metrics) {
    std::vector<Sheet::Cell>& row = sheet.rows.emplace_back();
    row = {Cat(gap.info.name),
           static_cast<double>(gap.slices),
           gap.gap,
           gap.ratio,
           gap.overall,
           gap.gap_to_overall,
           gap.ratio_to_overall};
    for (const std::optional<Gap::End>* each : {&gap.lowest, &gap.highest}) {
      const std::optional<Gap::End>& end = *each;
      const size_t after = row.size() + 5;
      if (end)
        row.insert(row.end(),
                   {end->value, KeyText(gaps.keys, end->key), static_cast<double>(end->rows)});
      if (end && end->interval) row.insert(row.end(), {end->interval->lower, end->interval->upper});
      row.resize(after);
    }
    row.emplace_back(gap.note);
  }
  return {{std::move(sheet)}};
}

}  // namespace

void RespellNotes(Explanation& why, const OptionSpelling& spelling) {
  RespellNotes(why.total, spelling);
  for (std::string& note : why.notes) note = Respell(note, spelling);
  for (SliceChange& slice : why.slices) slice.note = Respell(slice.note, spelling);
}

void RespellNotes(Gaps& gaps, const OptionSpelling& spelling) {
  for (std::string& note : gaps.notes) note = Respell(note, spelling);
  for (Gap& gap : gaps.metrics) gap.note = Respell(gap.note, spelling);
}

absl::StatusOr<Ranking> RankIfPossible(const Tally& a, const Tally& b,
                                       const ComparisonOptions& options) {
  const bool is_needed =
      options.explanation.rank_by || options.view == ComparisonOptions::View::kRanked;
  const auto keys_of = [&](const Tally& tally) {
    return options.explanation.by.value_or(tally.options().by);
  };
  if (!is_needed && (keys_of(a).empty() || keys_of(a) != keys_of(b))) return Ranking();
  absl::StatusOr<Explanation> why = ExplainChange(a, b, options.explanation);
  if (why.ok()) return Ranking{*std::move(why)};
  if (is_needed || !absl::IsFailedPrecondition(why.status())) return why.status();
  return Ranking{std::nullopt, std::string(Message(why.status()))};
}

}  // namespace render

OptionList ComparisonOptions::Declared() {
  static const auto* const kAll = [] {
    const OptionList shared = ExplanationOptions::Declared();
    auto* all = new std::vector<const OptionInfo*>(shared.begin(), shared.end());
    all->insert(all->end(), {&render::kTop, &render::kView});
    return all;
  }();
  return *kAll;
}

absl::StatusOr<ComparisonOptions> ComparisonOptions::From(const NamedOptions& options) {
  NamedOptions rest = options;
  TALLYMARK_ASSIGN_OR_RETURN(
      explanation, ExplanationOptions::From(TakeOptions(rest, ExplanationOptions::Declared())));
  TALLYMARK_ASSIGN_OR_RETURN(read, ReadOptions(rest, Declared()));
  ComparisonOptions own = {.explanation = std::move(explanation),
                           .top = static_cast<size_t>(ValueOf(render::kTop, read).number())};
  if (const OptionValue view = ValueOf(render::kView, read); view.has_value())
    own.view = view.text() == "full" ? View::kFull : View::kRanked;
  return own;
}

std::string Render(Explanation why, const RenderOptions& options, size_t top) {
  render::RespellNotes(why, options.spelling);
  if (options.format == Format::kJson) return render::AsJson({why.total}, why);
  if (options.format == Format::kCsv) return render::AsCsv(render::ExplanationSheets(why));
  return render::ExplanationTable(why, top, options.spelling);
}

std::string Render(Gaps gaps, const RenderOptions& options) {
  render::RespellNotes(gaps, options.spelling);
  if (options.format == Format::kJson) return render::AsJson(gaps);
  if (options.format == Format::kCsv) return render::AsCsv(render::GapsSheets(gaps));
  return render::GapsTable(gaps);
}

absl::StatusOr<std::string> RenderComparison(const Tally& a, const Tally& b,
                                             const ComparisonOptions& options,
                                             const RenderOptions& format) {
  using View = ComparisonOptions::View;
  const bool only_full =
      options.view == View::kFull || (!options.view && format.format == Format::kCsv);
  if (only_full && options.explanation.rank_by)
    return absl::InvalidArgumentError(
        "`rank_by` needs `view` ranked, since the full view ranks nothing");
  TALLYMARK_ASSIGN_OR_RETURN(ranking, only_full ? absl::StatusOr<render::Ranking>(render::Ranking())
                                                : render::RankIfPossible(a, b, options));
  if (ranking.why && (options.view || format.format == Format::kTable))
    return Render(*std::move(ranking.why), format, options.top);

  TALLYMARK_ASSIGN_OR_RETURN(kept_a, KeepKeys(a, options.explanation.by));
  TALLYMARK_ASSIGN_OR_RETURN(kept_b, KeepKeys(b, options.explanation.by));
  TALLYMARK_ASSIGN_OR_RETURN(compared, Compare(kept_a, kept_b));
  if (!ranking.why_not.empty()) compared.total.notes.push_back(ranking.why_not);
  if (!ranking.why) return Render(std::move(compared), format);
  render::RespellNotes(compared, format.spelling);
  render::RespellNotes(*ranking.why, format.spelling);
  return render::AsJson(compared, *ranking.why);
}

}  // namespace tallymark
