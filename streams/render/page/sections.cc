// The sections that any task has in figures, and what all sections share.

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "render/formats.h"
#include "render/page/html.h"
#include "render/page/sections.h"
#include "tallymark/queries.h"

namespace tallymark::render::page {
namespace {

constexpr size_t kMostSlices = 10;

// It must not pass for the words that the table has in place of a key, or for two values.
std::string KeyValue(const std::string& value) {
  const bool misleads = value == "empty" || value == "all rows" || value == "past the cap" ||
                        value.find("·") != std::string::npos;
  return misleads ? Quoted(value, SIZE_MAX) : Distinct(value);
}

Html WideBounds(const MetricValue& value) {
  if (!value.wide_bounds) return {};
  return Tag("small", "note",
             Cat("anywhere from ", Figure(value.wide_bounds->low), " to ",
                 Figure(value.wide_bounds->high)));
}

}  // namespace

Html WithInterval(const MetricValue& value) {
  return Figure(value.value) + WideBounds(value) +
         (value.interval ? Tag("small", IntervalText(value)) : Html());
}

double Badness(Better better, double value) {
  return better == Better::kHigher ? -value : better == Better::kNearZero ? std::abs(value) : value;
}

std::string Figure(const std::optional<double>& value) {
  if (!value) return "–";
  if (std::isinf(*value)) return *value > 0 ? "∞" : "-∞";
  if (std::abs(*value) < 1000 || std::abs(*value) >= 1e15) return absl::StrFormat("%.4g", *value);
  std::string digits = absl::StrFormat("%.0f", *value);
  for (size_t end = digits.size(); end > (*value < 0 ? 4 : 3);) digits.insert(end -= 3, 1, ',');
  return digits;
}

std::string IntervalText(const MetricValue& value) {
  if (!value.interval) return "";
  return Cat(Figure(value.interval->lower), " to ", Figure(value.interval->upper));
}

std::string Percent(double share) { return absl::StrFormat("%.3g%%", 100 * share); }

std::string MinuteText(absl::Time time, absl::TimeZone zone) {
  return absl::FormatTime("%E4Y-%m-%d %H:%M", time, zone);
}

Html SliceName(const SliceKey& key) {
  if (key.values().empty()) return Tag("em", "past the cap");
  Html name;
  for (const std::string& value : key.values())
    name += Html(name.empty() ? "" : " · ") +
            (value.empty() ? Tag("em", "empty") : Tag("bdi", KeyValue(value)));
  return name;
}

Html Titled(const std::string& title, const std::string& lead, const Html& content) {
  return Tag("section", Tag("h2", title) + (lead.empty() ? Html() : Tag("p", lead)) + content);
}

Html Table(const std::vector<Html>& headings, const std::vector<std::vector<Html>>& rows) {
  Html head;
  for (const Html& heading : headings) head += Tag("th", heading);
  Html body;
  for (const std::vector<Html>& row : rows) {
    Html cells = Tag("th", row.front());
    for (const Html& cell : std::span(row).subspan(1)) cells += Tag("td", cell);
    body += Tag("tr", cells);
  }
  return Tag("div", "scroll", Tag("table", Tag("thead", Tag("tr", head)) + Tag("tbody", body)));
}

Html Cards(const Report& report, std::span<const Headline> headlines) {
  Html cards;
  for (const Headline& headline : headlines) {
    const MetricValue& value = *report.Find(headline.name);
    Html card = Tag("h3", headline.label) + Tag("b", Figure(value.value));
    if (value.interval) card += Tag("small", IntervalText(value));
    if (value.baseline) card += Tag("small", Cat("commonest class ", Figure(value.baseline)));
    if (!value.note.empty()) card += Tag("small", "note", value.note);
    cards += Tag("div", "card", card);
  }
  return Tag("div", "cards", cards);
}

Html Provisional(const Result& result) {
  const auto is_provisional = [](const Section& section) {
    return section.labels && section.labels->provisional;
  };
  if (!is_provisional(result.whole)) return {};
  std::string which;
  if (result.windows) {
    const auto first = std::ranges::find_if(*result.windows, is_provisional);
    if (first != result.windows->end())
      which = Cat(" That goes for the totals, and for the windows from ",
                  MinuteText(first->period->start, result.zone), " on.");
  }
  return Tag("p", "warning", Tag("strong", "Provisional. ") + kProvisionalWarning + which);
}

std::string RowsHeading(const Report& report) {
  std::string heading(RowsCalled(report.task_info, 2));
  heading.front() = absl::ascii_toupper(static_cast<unsigned char>(heading.front()));
  return heading;
}

Html WorstSlices(const Section& whole, std::span<const Headline> headlines, uint64_t min_rows,
                 const OptionSpelling& spelling) {
  if (whole.reports.keys.empty()) return {};
  const Headline& by = headlines.front();
  const Better better = whole.reports.total.Find(by.name)->info.better;
  const auto badness = [&](const Part& part) {
    return Badness(better, *part.report->Find(by.name)->value);
  };
  std::vector<Part> parts = PartsOf(whole);
  const Part total = parts.front();
  parts.erase(parts.begin());
  const size_t unranked = std::erase_if(parts, [&](const Part& part) {
    return part.report->RowsOf(by.name) < min_rows || !part.report->Find(by.name)->value;
  });
  std::stable_sort(parts.begin(), parts.end(),
                   [&](const Part& a, const Part& b) { return badness(a) > badness(b); });
  std::string lead = Cat(by.label,
                         better == Better::kHigher     ? ", lowest"
                         : better == Better::kNearZero ? ", furthest from 0"
                                                       : ", highest",
                         " first: ", std::min(parts.size(), kMostSlices), " of ",
                         Counted(parts.size() + unranked, "slice"), ".");
  if (unranked > 0) {
    lead += Cat(" Not ranked: ", unranked, " with fewer than ", min_rows,
                Respell(" rows (`min_rows`) or without that figure.", spelling));
  }
  parts.resize(std::min(parts.size(), kMostSlices));
  parts.push_back(total);

  std::vector<Html> headings = {Join(whole.reports.keys, " · "), RowsHeading(whole.reports.total)};
  for (const Headline& headline : headlines) headings.emplace_back(headline.label);
  std::vector<std::vector<Html>> rows;
  for (const Part& part : parts) {
    std::vector<Html>& row = rows.emplace_back();
    row = {part.scope == "total" ? Tag("em", "all rows") : SliceName(part.key),
           Figure(static_cast<double>(part.report->rows))};
    for (const Headline& headline : headlines)
      row.push_back(WithInterval(*part.report->Find(headline.name)));
  }
  return Titled(better == Better::kNeither ? "Slices" : "Worst slices", lead,
                Table(headings, rows));
}

Html AllMetrics(const Report& report) {
  std::vector<std::vector<Html>> rows;
  for (const Report::Entry& entry : report.metrics) {
    rows.push_back({entry.info.name, WithInterval(entry),
                    Tag("span", "prose",
                        entry.info.formula +
                            (entry.note.empty() ? Html() : Tag("small", "note", entry.note)))});
  }
  return Tag("details", Tag("summary", Cat("All ", Counted(rows.size(), "metric"))) +
                            Table({"Metric", "Value", Tag("span", "prose", "Definition")}, rows));
}

std::string Html::Escaped(std::string_view text) {
  return absl::StrReplaceAll(Printable(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

Html Html::Literal(const char* markup) {
  Html html;
  html.markup_ = markup;
  return html;
}

Html Html::Void(const char* name, Attributes attributes) {
  Html html;
  html.markup_ = Cat("<", name);
  for (const auto& [key, value] : attributes)
    html.markup_ += Cat(" ", key, "=\"", Escaped(value), "\"");
  html.markup_ += '>';
  return html;
}

Html Html::Element(const char* name, Attributes attributes, const Html& content) {
  Html html = Void(name, attributes);
  html.markup_ += Cat(content.markup_, "</", name, ">");
  return html;
}

}  // namespace tallymark::render::page
