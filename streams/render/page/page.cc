
#include <algorithm>
#include <map>

#include "absl/strings/str_replace.h"
#include "render/formats.h"
#include "render/page/sections.h"
#include "render/page/style.h"
#include "tallymark/queries.h"

namespace tallymark {
namespace render::page {
namespace {

constexpr size_t kMostHeadlines = 6;

constexpr OptionInfo kTitle = {.name = "title",
                               .type = OptionType::kText,
                               .help = "The heading of the page.",
                               .default_value = "Model quality"};
constexpr OptionInfo kRankBy = {
    .name = "rank_by",
    .type = OptionType::kText,
    .help = "The metric that finds the worst slices. The default is the first one on the page."};
constexpr OptionInfo kMinRows = {.name = "min_rows",
                                 .type = OptionType::kWhole,
                                 .help = "The fewest rows of a slice that is ranked.",
                                 .default_value = 30.0,
                                 .min = 1};

constexpr const char* kHead = R"(<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
)";

Headline HeadlineOf(const MetricInfo& info) {
  return {info.name, info.title.empty() ? info.name : info.title};
}

// The report's metrics that have a rank, in its order. If none has one, it gives them all.
std::vector<Headline> HeadlinesOf(const Report& report) {
  std::multimap<int, Headline> ranked;
  for (const Report::Entry& entry : report.metrics)
    ranked.emplace(entry.info.headline, HeadlineOf(entry.info));
  if (ranked.count(0) < ranked.size()) ranked.erase(0);
  std::vector<Headline> headlines;
  for (const auto& [rank, headline] : ranked) headlines.push_back(headline);
  return headlines;
}

// Puts first the chosen metric, or else the first that can tell worse from better.
absl::Status RankBy(const std::optional<std::string>& name, const Report& report,
                    std::vector<Headline>& all) {
  const auto can_rank = [&](std::string_view metric) {
    const auto entry = std::ranges::find_if(
        report.metrics, [&](const Report::Entry& each) { return each.info.IsNamed(metric); });
    return entry != report.metrics.end() && entry->info.better != Better::kNeither;
  };
  if (name && !can_rank(*name)) {
    return absl::InvalidArgumentError(Cat("`rank_by`: ", Quoted(*name),
                                          " is not a loss or score of this state, such as ",
                                          all.front().name));
  }
  const std::string_view chosen = name ? report.Find(*name)->info.name : "";
  const auto is_first = [&](const Headline& each) {
    return name ? each.name == chosen : can_rank(each.name);
  };
  if (name && std::ranges::none_of(all, is_first))
    all.push_back(HeadlineOf(report.Find(chosen)->info));
  if (const auto first = std::ranges::find_if(all, is_first); first != all.end())
    std::rotate(all.begin(), first, first + 1);
  return absl::OkStatus();
}

// The options that shape the report's metrics, such as "quantile 0.9".
void AddOptionFacts(const Report& report, const Settings& settings,
                    std::vector<std::string>& facts) {
  for (const OptionInfo* option : settings.task_info->options) {
    const OptionValue value = settings.Get(*option);
    const auto is_shaped = [&](const Report::Entry& entry) { return option->Shapes(entry.info); };
    if (std::ranges::any_of(report.metrics, is_shaped) &&
        (!option->harmless_if_unused || value != option->Default()))
      facts.push_back(
          Cat(absl::StrReplaceAll(Cat(option->name), {{"_", " "}}), " ", value.ToString()));
  }
}

// Its counts are written as the page's others are.
std::string CoverageFact(const LabelCoverage& labels) {
  const std::string grouped = Cat(Figure(static_cast<double>(labels.labeled)), " of ",
                                  Figure(static_cast<double>(labels.predictions)));
  return absl::StrReplaceAll(CoverageText(labels),
                             {{Cat(labels.labeled, " of ", labels.predictions), grouped}});
}

std::string Summary(const Result& result, const AnyAccumulator* rows) {
  const Report& total = result.whole.reports.total;
  const std::string_view task =
      total.task_info != nullptr ? total.task_info->name : total.TaskName();
  std::vector<std::string> facts = {
      absl::StrReplaceAll(Cat(task), {{"_", " "}}),
      Cat(Figure(static_cast<double>(total.rows)), " ", RowsCalled(total.task_info, total.rows))};
  for (std::string& remark : RowRemarks(total)) facts.push_back(std::move(remark));
  if (const absl::StatusOr<double> prevalence = total.Get("prevalence"); prevalence.ok())
    facts.push_back(
        Cat(Percent(*prevalence), " positive", total.IsEstimated() ? " (estimated)" : ""));
  if (result.windows && !result.windows->empty()) {
    const auto text = [&](absl::Time time) { return MinuteText(time, result.zone); };
    facts.push_back(Cat("windows from ", text(result.windows->front().period->start), " to ",
                        text(result.windows->back().period->end), " ", result.zone.name()));
  }
  if (result.whole.labels) facts.push_back(CoverageFact(*result.whole.labels));
  if (rows != nullptr) AddOptionFacts(total, rows->settings(), facts);
  if (total.confidence) facts.push_back(Cat(100 * *total.confidence, "% confidence intervals"));
  return Join(facts, " · ");
}

absl::StatusOr<std::vector<Headline>> ChooseHeadlines(const Report& total,
                                                      const PageOptions& options) {
  if (total.metrics.empty())
    return absl::FailedPreconditionError("the report has no metric to show");
  std::vector<Headline> headlines = HeadlinesOf(total);
  TALLYMARK_RETURN_IF_ERROR(RankBy(options.rank_by, total, headlines));
  headlines.resize(std::min(headlines.size(), kMostHeadlines));
  return headlines;
}

// All that the charts over time need of a window.
Section Charted(const Section& window, std::span<const Headline> headlines) {
  const Report& total = window.reports.total;
  Report kept = {.rows = total.rows, .rejected = {}, .metrics = {}, .confidence = total.confidence};
  kept.task_info = total.task_info;
  kept.metrics.reserve(headlines.size());
  for (const Headline& headline : headlines) kept.metrics.push_back(*total.Find(headline.name));
  return {{std::move(kept)}, window.period, window.labels};
}

std::string TitleOf(const PageOptions& options) {
  return options.title.value_or(kTitle.Default().text());
}

absl::StatusOr<Html> BodyOf(Result result, const AnyAccumulator* rows, const PageOptions& options,
                            const std::optional<std::string>& remark = std::nullopt) {
  Prepare(result.whole, {.spelling = options.spelling});
  const Report& total = result.whole.reports.total;
  const uint64_t min_rows =
      options.min_rows.value_or(static_cast<uint64_t>(kMinRows.Default().number()));
  TALLYMARK_ASSIGN_OR_RETURN(headlines, ChooseHeadlines(total, options));
  // With the chart of rows, these fill the same grid as the cards.
  const auto charted = std::span(headlines).first(std::min(headlines.size(), kMostHeadlines - 1));

  return Tag("header", Tag("h1", TitleOf(options)) + Tag("p", Summary(result, rows)) +
                           (remark ? Tag("p", Cat("Note that ", *remark, ".")) : Html())) +
         Provisional(result) + Cards(total, headlines) + Classification(rows, total) +
         Outputs(total) + (rows != nullptr ? CurveCharts(*rows, total) : Html()) +
         (result.windows ? OverTime(*result.windows, charted, result.zone) : Html()) +
         WorstSlices(result.whole, headlines, min_rows, options.spelling) +
         GapsSection(result.whole, headlines, min_rows, options.spelling) + AllMetrics(total) +
         Tag("footer", "Made with Tallymark " TALLYMARK_VERSION);
}

}  // namespace

absl::StatusOr<Html> Body(const History& history, const PageOptions& options) {
  Result result =
      History{.total = history.total, .labels = history.labels, .zone = history.zone}.Compute();
  TALLYMARK_ASSIGN_OR_RETURN(headlines, ChooseHeadlines(result.whole.reports.total, options));
  if (history.windows) {
    result.windows.emplace();
    // The page shows no slice of a window.
    for (const auto& [period, state, labels] : *history.windows)
      result.windows->push_back(Charted({{state.Total().Compute()}, period, labels}, headlines));
  }
  const AnyAccumulator rows = history.total.Total();
  return BodyOf(std::move(result), &rows, options, history.Widening());
}

std::string Document(const std::string& title, const Html& body, const Html& more_head) {
  const Html head =
      Html::Literal(kHead) + more_head + Tag("title", title) + Tag("style", Html::Literal(kStyle));
  return Cat(
      "<!DOCTYPE html>\n",
      Html::Element("html", {{"lang", "en"}}, Tag("head", head) + Tag("body", Tag("main", body)))
          .markup(),
      "\n");
}

}  // namespace render::page

OptionList PageOptions::Declared() {
  static constexpr std::array kAll = {&render::page::kTitle, &render::page::kRankBy,
                                      &render::page::kMinRows};
  return kAll;
}

absl::StatusOr<PageOptions> PageOptions::From(const NamedOptions& options) {
  TALLYMARK_ASSIGN_OR_RETURN(read, ReadOptions(options, Declared()));
  PageOptions own = {
      .title = ValueOf(render::page::kTitle, read).text(),
      .min_rows = static_cast<uint64_t>(ValueOf(render::page::kMinRows, read).number())};
  if (const OptionValue metric = ValueOf(render::page::kRankBy, read); metric.has_value())
    own.rank_by = metric.text();
  return own;
}

absl::StatusOr<std::string> RenderPage(const Tally& tally, const PageOptions& options) {
  TALLYMARK_ASSIGN_OR_RETURN(lazy, tally.ComputeLazily());
  Result& result = lazy.head;
  TALLYMARK_ASSIGN_OR_RETURN(headlines,
                             render::page::ChooseHeadlines(result.whole.reports.total, options));
  const auto keep = [&](const Section& window) {
    result.windows->push_back(render::page::Charted(window, headlines));
    return absl::OkStatus();
  };
  TALLYMARK_RETURN_IF_ERROR(lazy.for_each_window(keep));
  const AnyAccumulator rows = tally.Total();
  return RenderPage(std::move(result), &rows, options);
}

absl::StatusOr<std::string> RenderPage(Result result, const AnyAccumulator* rows,
                                       const PageOptions& options) {
  TALLYMARK_ASSIGN_OR_RETURN(body, render::page::BodyOf(std::move(result), rows, options));
  return render::page::Document(render::page::TitleOf(options), body);
}

absl::StatusOr<std::string> RenderPage(const History& history, const PageOptions& options) {
  TALLYMARK_ASSIGN_OR_RETURN(body, render::page::Body(history, options));
  return render::page::Document(render::page::TitleOf(options), body);
}

}  // namespace tallymark
