// The confusion matrix, and beside it the thresholds or the classes.

#include <algorithm>

#include "absl/strings/str_format.h"
#include "render/page/sections.h"
#include "tallymark/thresholds.h"

namespace tallymark::render::page {
namespace {

constexpr size_t kMostClasses = 12;

// Each cell is shaded by its share of its row.
Html Matrix(const std::vector<std::string>& classes, const std::vector<ClassTable::Cell>& cells) {
  std::vector<std::vector<double>> weights(classes.size(), std::vector<double>(classes.size()));
  std::vector<double> supports(classes.size());
  for (const auto& [truth, prediction, weight] : cells) {
    weights[truth][prediction] = weight;
    supports[truth] += weight;
  }
  std::vector<Html> headings = {Tag("small", "true ↓ predicted →")};
  std::vector<std::vector<Html>> rows;
  for (size_t truth = 0; truth < classes.size(); ++truth) {
    headings.emplace_back(classes[truth]);
    std::vector<Html>& row = rows.emplace_back(1, classes[truth]);
    for (size_t prediction = 0; const double weight : weights[truth]) {
      const double share = weight > 0 ? weight / supports[truth] : 0;
      row.push_back(Html::Element("div",
                                  {{"class", prediction++ == truth ? "right" : "wrong"},
                                   {"style", absl::StrFormat("--share:%.2f", share)}},
                                  Figure(weight) + Tag("small", Percent(share))));
    }
  }
  return Tag("div", "matrix", Table(headings, rows));
}

Html Panel(const std::string& title, const Html& content) {
  return Tag("div", "panel", Tag("h3", title) + content);
}

Html Thresholds(AccumulatorView view) {
  const std::initializer_list<std::pair<const char*, ThresholdRule>> rules = {
      {"In use", threshold::Own()},
      {"Best F1", threshold::BestFBeta{1}},
      {"Best informedness", threshold::BestInformedness()},
      {"Precision ≥ 0.9", threshold::MinPrecision{0.9}},
      {"FPR ≤ 0.01", threshold::MaxFpr{0.01}}};
  std::vector<std::vector<Html>> rows;
  for (const auto& [label, rule] : rules) {
    const absl::StatusOr<Report> there = AtThreshold(view, rule);
    if (!there.ok()) return {};
    const absl::StatusOr<double> at = there->Get("threshold");
    // In full, so that it can be used.
    std::vector<Html>& row = rows.emplace_back();
    row = {label, at.ok() ? Cat(*at) : "–"};
    for (const char* name : {"precision", "recall", "fpr"})
      row.emplace_back(Figure(there->Find(name)->value));
  }
  return Panel("Other thresholds, chosen on these rows",
               Table({"", "Threshold", "Precision", "Recall", "FPR"}, rows));
}

Html OfTwoClasses(const AnyAccumulator& accumulator) {
  const absl::StatusOr<Report> own = AtThreshold(accumulator, threshold::Own());
  if (!own.ok()) return {};
  const auto cell = [&](const char* name) { return own->Get(name).value(); };
  const Html matrix =
      Matrix({"positive", "negative"},
             {{0, 0, cell("tp")}, {0, 1, cell("fn")}, {1, 0, cell("fp")}, {1, 1, cell("tn")}});
  const bool scored = accumulator.settings().score_kind != ScoreKind::kLabel;
  return Panel(Cat("Confusion matrix", scored ? Cat(" at ", cell("threshold")) : ""), matrix) +
         Thresholds(accumulator);
}

Html CommonestMistakes(const ClassTable& table) {
  std::vector<ClassTable::Cell> cells = table.cells;
  std::erase_if(cells, [](const auto& cell) { return cell.truth == cell.prediction; });
  std::stable_sort(cells.begin(), cells.end(),
                   [](const auto& a, const auto& b) { return a.weight > b.weight; });
  std::vector<std::vector<Html>> rows;
  for (const auto& cell : std::span(cells).first(std::min(cells.size(), kMostClasses))) {
    rows.push_back({Distinct(table.classes[cell.truth].name),
                    Distinct(table.classes[cell.prediction].name), Figure(cell.weight)});
  }
  return Panel("Commonest mistakes", Table({"True", "Predicted", "Weight"}, rows));
}

Html OfManyClasses(const Report& report) {
  const ClassTable& table = report.classes.value();
  std::vector<std::string> names;
  names.reserve(table.classes.size());
  for (const ClassTable::Class& each : table.classes) names.push_back(Distinct(each.name));
  std::vector<ClassTable::Class> worst = table.classes;
  std::stable_sort(worst.begin(), worst.end(),
                   [](const auto& a, const auto& b) { return a.f1 < b.f1; });
  worst.resize(std::min(worst.size(), kMostClasses));
  std::vector<std::vector<Html>> rows;
  rows.reserve(worst.size());
  for (const ClassTable::Class& each : worst) {
    rows.push_back({Distinct(each.name), Figure(each.support), Figure(each.precision),
                    Figure(each.recall), Figure(each.f1)});
    if (report.ShowsClassJaccard()) rows.back().push_back(Figure(each.jaccard));
  }
  std::vector<Html> heads = {"Class", "Support", "Precision", "Recall", "F1"};
  if (report.ShowsClassJaccard()) heads.emplace_back("IoU");
  return (names.size() <= kMostClasses ? Panel("Confusion matrix", Matrix(names, table.cells))
                                       : CommonestMistakes(table)) +
         Panel(Cat("Lowest F1 first: ", worst.size(), " of ", names.size(), " classes"),
               Table(heads, rows));
}

}  // namespace

Html Classification(const AnyAccumulator* accumulator, const Report& report) {
  const Html panels = report.classes           ? OfManyClasses(report)
                      : accumulator != nullptr ? OfTwoClasses(*accumulator)
                                               : Html();
  return panels.empty() ? panels : Titled("Decisions", "", Tag("div", "panels", panels));
}

}  // namespace tallymark::render::page
