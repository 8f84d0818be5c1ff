#ifndef TALLYMARK_RENDER_PAGE_SECTIONS_H_
#define TALLYMARK_RENDER_PAGE_SECTIONS_H_

// The sections of the page. One that does not apply is empty.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "render/formats.h"
#include "render/page/html.h"

namespace tallymark::render::page {

// A metric that the page puts first, and what it calls it.
struct Headline {
  std::string_view name;
  std::string_view label;
};

Html Cards(const Report& report, std::span<const Headline> headlines);
Html Classification(const AnyAccumulator* accumulator, const Report& report);
Html CurveCharts(const AnyAccumulator& accumulator, const Report& report);
Html OverTime(const std::vector<Section>& windows, std::span<const Headline> headlines,
              absl::TimeZone zone);
// The warning that labels may still come.
Html Provisional(const Result& result);
// By the first of the headlines.
Html WorstSlices(const Section& whole, std::span<const Headline> headlines, uint64_t min_rows,
                 const OptionSpelling& spelling);
Html GapsSection(const Section& whole, std::span<const Headline> headlines, uint64_t min_rows,
                 const OptionSpelling& spelling);
Html Outputs(const Report& report);
Html AllMetrics(const Report& report);

// All of them, under their heading.
absl::StatusOr<Html> Body(const History& history, const PageOptions& options);
// A whole page. `more_head` is what its head has beside the usual.
std::string Document(const std::string& title, const Html& body, const Html& more_head = {});

// What they share.

// "Rows", or "Queries" where a row is one.
std::string RowsHeading(const Report& report);
// Four digits, but counts in full and grouped.
std::string Figure(const std::optional<double>& value);
// Such as "0.81 to 0.86"; empty without an interval.
std::string IntervalText(const MetricValue& value);
// The figure, over its interval and any wide bounds.
Html WithInterval(const MetricValue& value);
// The higher this is, the worse the value.
double Badness(Better better, double value);
std::string Percent(double share);
// Such as "2024-05-01 12:00".
std::string MinuteText(absl::Time time, absl::TimeZone zone);

// A key without values is that of the overflow.
Html SliceName(const SliceKey& key);

Html Titled(const std::string& title, const std::string& lead, const Html& content);
// The first cell of a row is its heading.
Html Table(const std::vector<Html>& headings, const std::vector<std::vector<Html>>& rows);

}  // namespace tallymark::render::page

#endif  // TALLYMARK_RENDER_PAGE_SECTIONS_H_
