// The figures of each label, level or output.

#include <algorithm>
#include <cmath>
#include <functional>

#include "absl/strings/ascii.h"
#include "render/page/sections.h"

namespace tallymark::render::page {
namespace {

constexpr size_t kMostOutputs = 50;
constexpr size_t kMostOutputFigures = 8;

// The place of the first figure that tells worse from better, going by rank.
std::optional<size_t> RankingFigure(const std::vector<Report::Entry>& figures) {
  std::optional<size_t> best;
  for (size_t place = 0; place < figures.size(); ++place) {
    const MetricInfo& info = figures[place].info;
    if (info.better == Better::kNeither) continue;
    const int rank = best ? figures[*best].info.headline : 0;
    if (!best || (info.headline > 0 && (rank == 0 || info.headline < rank))) best = place;
  }
  return best;
}

std::string_view HeadingOf(const MetricInfo& info) {
  return info.title.empty() ? info.name : info.title;
}

// Leaves as many as the page has room for, and says which those are.
std::string KeepWorst(std::vector<const Report::Output*>& outputs) {
  if (outputs.size() <= kMostOutputs) return "";
  std::string which = Cat("The first ", kMostOutputs, " of ", outputs.size());
  if (const std::optional<size_t> by = RankingFigure(outputs.front()->metrics)) {
    const MetricInfo& info = outputs.front()->metrics[*by].info;
    std::ranges::stable_sort(outputs, std::greater<>(), [&](const Report::Output* output) {
      const std::optional<double>& value = output->metrics[*by].value;
      return value ? Badness(info.better, *value) : -HUGE_VAL;
    });
    which = Cat("The worst ", kMostOutputs, " of ", outputs.size(), ", by ", info.name);
  }
  outputs.resize(kMostOutputs);
  return which + ". The JSON and CSV formats have them all.";
}

}  // namespace

Html Outputs(const Report& report) {
  if (report.outputs.empty()) return {};
  std::vector<const Report::Output*> shown;
  shown.reserve(report.outputs.size());
  for (const Report::Output& output : report.outputs) shown.push_back(&output);
  const std::string lead = KeepWorst(shown);
  std::string kind(report.output_kind);
  kind.front() = absl::ascii_toupper(static_cast<unsigned char>(kind.front()));

  Html tables;
  const size_t figures = shown.front()->metrics.size();
  for (size_t first = 0; first < figures; first += kMostOutputFigures) {
    const auto some = [&](const Report::Output* output) {
      return std::span(output->metrics)
          .subspan(first, std::min(kMostOutputFigures, figures - first));
    };
    std::vector<Html> headings = {kind};
    for (const Report::Entry& entry : some(shown.front()))
      headings.emplace_back(HeadingOf(entry.info));
    std::vector<std::vector<Html>> rows;
    for (const Report::Output* output : shown) {
      std::vector<Html>& row = rows.emplace_back(1, Tag("bdi", Distinct(output->name)));
      for (const Report::Entry& entry : some(output))
        row.push_back(Html::Element("span", {{"title", entry.note}}, WithInterval(entry)));
    }
    tables += Table(headings, rows);
  }
  return Titled(Cat("Each ", report.output_kind), lead, tables);
}

}  // namespace tallymark::render::page
