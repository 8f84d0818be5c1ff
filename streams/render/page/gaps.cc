// The section on the gaps between slices.

#include "tallymark/gaps.h"

#include "render/page/sections.h"
#include "render/slices.h"

namespace tallymark::render::page {

Html GapsSection(const Section& whole, std::span<const Headline> headlines, uint64_t min_rows,
                 const OptionSpelling& spelling) {
  GapOptions options = {.min_rows = min_rows};
  for (const Headline& headline : headlines) options.metrics.emplace_back(headline.name);
  absl::StatusOr<Gaps> gaps = FindGaps(whole.reports, options);
  if (!gaps.ok() || gaps->slices < 2) return {};
  RespellNotes(*gaps, spelling);
  const auto end_cell = [](const std::optional<Gap::End>& end) {
    return end ? Figure(end->value) + Tag("small", "key", SliceName(end->key)) : Html("–");
  };
  std::vector<std::vector<Html>> rows;
  rows.reserve(gaps->metrics.size());
  for (const Gap& gap : gaps->metrics) {
    rows.push_back({Html(gap.info.title.empty() ? gap.info.name : gap.info.title) +
                        (gap.note.empty() ? Html() : Tag("small", "note", gap.note)),
                    end_cell(gap.lowest), end_cell(gap.highest), Figure(gap.gap),
                    Figure(gap.ratio)});
  }
  std::string lead = Cat("The highest less the lowest, and the lowest over the highest, among ",
                         Counted(gaps->slices, "slice"));
  for (const std::string& note : gaps->notes) lead += Cat("; ", note);
  return Titled("Gaps between slices", lead + ".",
                Table({"Metric", "Lowest", "Highest", "Gap", "Ratio"}, rows));
}

}  // namespace tallymark::render::page
