#include "cli/sheet.h"

namespace tallymark::cli {
namespace {

Sheet SheetOf(const Comparison& comparison) {
  Sheet sheet = {{"metric", "a", "b", "difference"}, {}, comparison.notes};
  if (comparison.confidence) sheet.columns.insert(sheet.columns.end(), {"ci_lower", "ci_upper"});
  sheet.columns.emplace_back("note");
  const auto add = [&](std::string name, std::optional<double> a, std::optional<double> b,
                       const MetricValue& change) {
    std::vector<Sheet::Cell>& row = sheet.rows.emplace_back();
    row = {std::move(name), a, b, change.value};
    if (change.interval) row.insert(row.end(), {change.interval->lower, change.interval->upper});
    row.resize(sheet.columns.size());
    row.back() = change.note;
  };
  const auto rows_a = static_cast<double>(comparison.rows_a);
  const auto rows_b = static_cast<double>(comparison.rows_b);
  add("rows", rows_a, rows_b, {rows_b - rows_a});
  for (const Comparison::Change& change : comparison.changes)
    add(std::string(change.info.name), change.a, change.b, change.difference);
  for (const Comparison::Drift& drift : comparison.drift) {
    add("psi of " + drift.of, {}, {}, drift.psi);
    add("ks of " + drift.of, {}, {}, drift.ks);
  }
  return sheet;
}

}  // namespace

Sheets SheetsOf(const Breakdown<Comparison>& compared) {
  Breakdown<Sheet> sheets = {SheetOf(compared.total), compared.keys};
  for (const auto& [key, slice] : compared.slices) sheets.slices.emplace_back(key, SheetOf(slice));
  return {{std::move(sheets)}};
}

}  // namespace tallymark::cli
