#include "cli/page/page.h"

#include <algorithm>

#include "cli/format.h"
#include "cli/page/sections.h"
#include "cli/page/style.h"

namespace tallymark::cli::page {
namespace {

using internal::Cat;

constexpr size_t kMostHeadlines = 6;

constexpr const char* kHead = R"(<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
)";

// Moves the chosen metric to the front.
absl::Status RankBy(const std::string& name, const Report& report, std::vector<Headline>& all) {
  const Report::Entry* entry = report.Find(name);
  std::vector<std::string_view> possible;
  for (auto headline = all.begin(); headline != all.end(); ++headline) {
    if (headline->worse == Worse::kNeither) continue;
    possible.push_back(headline->name);
    if (entry == nullptr || entry->info.name != headline->name) continue;
    std::rotate(all.begin(), headline, headline + 1);
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      Cat("--rank-by: ", internal::Quoted(name),
          " cannot rank the slices of this state; these can: ", internal::Join(possible)));
}

std::string Summary(const Result& result, const Settings& settings) {
  const Report& total = result.whole.reports.total;
  std::vector<std::string> facts = {
      Cat(settings.paired ? "two models, " : "", Name(total.task)),
      Cat(Figure(static_cast<double>(total.rows)), total.rows == 1 ? " row" : " rows")};
  if (total.rejected.total() > 0)
    facts.push_back(Cat("rejected: ", RejectionsText(total.rejected)));
  if (const absl::StatusOr<double> prevalence = total.Get("prevalence"); prevalence.ok())
    facts.push_back(Cat(Percent(*prevalence), " positive"));
  if (result.windows && !result.windows->empty()) {
    const auto text = [](absl::Time time) {
      return absl::FormatTime("%E4Y-%m-%d %H:%M", time, absl::UTCTimeZone());
    };
    facts.push_back(Cat("windows from ", text(result.windows->front().period->start), " to ",
                        text(result.windows->back().period->end), " UTC"));
  }
  if (total.confidence) facts.push_back(Cat(100 * *total.confidence, "% confidence intervals"));
  return internal::Join(facts, " · ");
}

}  // namespace

absl::StatusOr<std::string> Render(const Tally& tally, const Options& options) {
  const Result result = tally.Compute();
  const Report& total = result.whole.reports.total;
  const AnyAccumulator accumulator = tally.Total().Total();
  std::vector<Headline> headlines = HeadlinesOf(total);
  if (options.rank_by) TALLYMARK_RETURN_IF_ERROR(RankBy(*options.rank_by, total, headlines));
  headlines.resize(std::min(headlines.size(), kMostHeadlines));
  // With the chart of rows, these fill the same grid as the cards.
  const auto charted = std::span(headlines).first(std::min(headlines.size(), kMostHeadlines - 1));

  const Html body =
      Tag("header", Tag("h1", options.title) + Tag("p", Summary(result, accumulator.settings()))) +
      Cards(total, headlines) + Classification(accumulator, total) +
      CurveCharts(accumulator, total) +
      (result.windows ? OverTime(*result.windows, charted) : Html()) +
      WorstSlices(result.whole, headlines, options.min_rows) + AllMetrics(total) +
      Tag("footer", "Made with Tallymark " TALLYMARK_VERSION);
  const Html head =
      Html::Literal(kHead) + Tag("title", options.title) + Tag("style", Html::Literal(kStyle));
  return Cat(
      "<!DOCTYPE html>\n",
      Html::Element("html", {{"lang", "en"}}, Tag("head", head) + Tag("body", Tag("main", body)))
          .markup(),
      "\n");
}

}  // namespace tallymark::cli::page
