#include "cli/page/page.h"

#include <algorithm>

#include "cli/console.h"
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

// Puts first the chosen metric, or else the first that can tell worse from better.
absl::Status RankBy(const std::optional<std::string>& name, const Report& report,
                    std::vector<Headline>& all) {
  const auto can_rank = [&](std::string_view metric) {
    return report.Find(metric) != nullptr && report.Find(metric)->info.better != Better::kNeither;
  };
  if (name && !can_rank(*name)) {
    return UsageError(Cat("--rank-by: ", internal::Quoted(*name),
                          " is not a loss or score of this state, such as ", all.front().name));
  }
  const std::string_view chosen = name ? report.Find(*name)->info.name : "";
  const auto is_first = [&](const Headline& each) {
    return name ? each.name == chosen : can_rank(each.name);
  };
  if (name && std::ranges::none_of(all, is_first)) all.push_back({chosen, chosen});
  if (const auto first = std::ranges::find_if(all, is_first); first != all.end())
    std::rotate(all.begin(), first, first + 1);
  return absl::OkStatus();
}

std::string Summary(const Result& result, const Settings& settings) {
  const Report& total = result.whole.reports.total;
  std::vector<std::string> facts = {
      Cat(Name(total.task), settings.paired ? ", model a against model b (--versus)" : ""),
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
  for (const auto& [metric, option] :
       {std::pair("mean_pinball_loss", Cat("quantile ", settings.quantile)),
        {"huber_loss", Cat("Huber delta ", settings.huber_delta)},
        {"mean_tweedie_deviance", Cat("Tweedie power ", settings.tweedie_power)},
        {"top_k_accuracy", Cat("top ", settings.top_k)}}) {
    if (total.Find(Cat(metric, settings.paired ? "_a" : "")) != nullptr) facts.push_back(option);
  }
  if (settings.beta != 1) facts.push_back(Cat("beta ", settings.beta));
  if (total.confidence) facts.push_back(Cat(100 * *total.confidence, "% confidence intervals"));
  return internal::Join(facts, " · ");
}

}  // namespace

absl::StatusOr<std::string> Render(const Tally& tally, const Options& options) {
  TALLYMARK_ASSIGN_OR_RETURN(result, tally.Compute());
  const Report& total = result.whole.reports.total;
  const AnyAccumulator accumulator = tally.Total().Total();
  std::vector<Headline> headlines = HeadlinesOf(total);
  TALLYMARK_RETURN_IF_ERROR(RankBy(options.rank_by, total, headlines));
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
